# Run `gnuplot peak.gp` in this folder to draw peak.svg again.
set encoding utf8
name = "peak"
array bar_name[9]
array bar_text[9]
array bar_end[9]
bar_name[1] = "plain: no filter"
bar_text[1] = "31,160"
bar_end[1] = 31160.000
bar_name[2] = "plain: bitmap"
bar_text[2] = "888"
bar_end[2] = 888.00000
bar_name[3] = "plain: bloom"
bar_text[3] = "1,200"
bar_end[3] = 1200.0000
bar_name[4] = "plain: cuckoo"
bar_text[4] = "950"
bar_end[4] = 950.00000
bar_name[5] = "null caching: no filter"
bar_text[5] = "32,281"
bar_end[5] = 32281.000
bar_name[6] = "null caching: bitmap"
bar_text[6] = "888"
bar_end[6] = 888.00000
bar_name[7] = "null caching: bloom"
bar_text[7] = "1,274"
bar_end[7] = 1274.0000
bar_name[8] = "null caching: cuckoo"
bar_text[8] = "954"
bar_end[8] = 954.00000
$data << END
value,low,high,reference,limit,bound,colour
31160,31160,31160,NaN,8000,0,7829367
888,888,888,NaN,8000,0,10066227
1200,1200,1200,NaN,8000,0,29362
950,950,950,NaN,8000,0,13983232
32281,32281,32281,NaN,8000,0,7829367
888,888,888,NaN,8000,0,10066227
1274,1274,1274,NaN,8000,0,29362
954,954,954,NaN,8000,0,13983232
END
bars = 8; dots = 0; names_width = 193
goal = NaN
x_label = "Database load (queries a second)"
x_low = 0.0000000
x_high = 38892.771
set xrange [x_low:x_high]
unset logscale x
set xtics ()
set xtics add ("0" 0)
set xtics add ("10k" 10000)
set xtics add ("20k" 20000)
set xtics add ("30k" 30000)
keys = 1
array key_name[2]
array key_left[2]
array key_line[2]
array key_colour[2]
array key_dash[2]
array key_marker[2]
array key_width[2]
key_name[1] = "the database\0047s limit"
key_left[1] = 16; key_line[1] = 1
key_colour[1] = 0x000000; key_dash[1] = 2; key_marker[1] = 0; key_width[1] = 1.3
array remark[5]
remarks = 0
heading = "Load on the database in its busiest interval"
key_lines = 1; width = 860; height = 354; body_top = 40; body_bottom = 318

# What every plot shares: the terminal, the heading and the legend. filterbench puts the variables and the data before
# this file, and the plot's own script after it. Lengths are in pixels from the top left corner.
if (!exists("png")) { png = 0 }
if (png) {
    set terminal pngcairo size 2 * width, 2 * height noenhanced font "sans-serif,9.5" fontscale 2 linewidth 2 dashlength 1
    set output name . ".png"
    dot = 1.9
} else {
    set terminal svg size width, height noenhanced font "sans-serif,13" background "white"
    set output name . ".svg"
    dot = 0.7
}
letters(size) = sprintf(",%g", png ? size * 0.73 : size)
across_at(x) = 1.0 * x / width
down_at(y) = 1 - 1.0 * y / height

set datafile separator comma
unset key
set border 3 linecolor rgb "#888888"
set tics nomirror out scale 0.5 textcolor rgb "#333333"
set xtics offset 0, 0.35
set ytics offset 0.4, 0
set style line 90 linecolor rgb "#e6e6e6" linewidth 1 dashtype 1
set errorbars 0.7
set clip two

set label 1 heading at screen across_at(16), down_at(20) font letters(16)
do for [i = 1:keys] {
    y = down_at(body_bottom + 20 * key_line[i] - 8)
    x = key_left[i]
    if (key_width[i] > 0) {
        set arrow 100 + i from screen across_at(x), y to screen across_at(x + 28), y nohead \
            linecolor rgb key_colour[i] dashtype key_dash[i] linewidth key_width[i]
    }
    if (key_marker[i] > 0) {
        set label 200 + i "" at screen across_at(x + 14), y point pointtype key_marker[i] pointsize dot \
            linecolor rgb key_colour[i] front
    }
    set label 100 + i key_name[i] at screen across_at(x + 34), y
}
do for [i = 1:remarks] {
    set label 300 + i remark[i] at screen across_at(16), down_at(body_bottom + 20 * (key_lines + i) - 6) \
        textcolor rgb "#58636d" font letters(12)
}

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
