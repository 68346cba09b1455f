# One figure for each case. $data has a row for each, with these columns:
#   value       the figure                low, high   its interval, or the range of the seeds
#   reference   the model's value         limit       what it should stay under
#   colour      its filter's              bound       1 if the value is only the most that it can be
set lmargin at screen across_at(names_width)
set rmargin at screen across_at(width - 28)
set tmargin at screen down_at(body_top + 4)
set bmargin at screen down_at(body_bottom - 60)
set yrange [bars + 0.6:0.4]
unset ytics
set grid xtics back linestyle 90
set label 2 x_label at screen across_at((names_width + width - 28) / 2), down_at(body_bottom - 20) center
do for [i = 1:bars] {
    set label 400 + i bar_name[i] at graph 0, first i right offset -0.8, 0
    set label 500 + i bar_text[i] at first bar_end[i], first i offset 1.2, 0 front
}
if (goal == goal) { set arrow 1 from first goal, graph 0 to first goal, graph 1 nohead dashtype 3 linewidth 2 linecolor rgb "#117733" }

row(unused) = int(column(0)) + 1
only(value, test) = test ? value : NaN
plot $data using (only(column("value"), !dots && column("bound") == 0)):(row(0)):(x_low):"value":(row(0) - 0.33):(row(0) + 0.33):"colour" \
        with boxxyerror fillstyle solid 1 noborder linecolor rgb variable, \
    $data using (only(x_low, dots)):(row(0)):(column("value") - x_low):(0) \
        with vectors nohead dashtype 3 linecolor rgb "#bbbbbb", \
    $data using (only(column("value"), dots && column("bound") == 0)):(row(0)):"colour" \
        with points pointtype 7 pointsize 1.5 * dot linecolor rgb variable, \
    $data using (only(column("value"), column("bound") > 0)):(row(0)):"colour" \
        with points pointtype 10 pointsize 1.5 * dot linecolor rgb variable, \
    $data using (only(column("value"), column("high") > column("low"))):(row(0)):"low":"high" \
        with xerrorbars pointtype -1 linecolor rgb "#222222", \
    $data using "reference":(row(0)) with points pointtype 6 pointsize 1.3 * dot linecolor rgb "#000000", \
    $data using "limit":(row(0) - 0.5):(0):(1) with vectors nohead dashtype 2 linewidth 1.3 linecolor rgb "#000000"
