# y against x, in panels that share their axes. $data has a block for each curve, with these columns:
#   x, y        where it goes             low, high   its interval, or the range of the seeds
#   reference   the model's value         bound       1 if y is only the most that it can be
#   marked      1 if it has a marker
left = 92
down = (panels + across - 1) / across
gap = 76
panel_width = (width - left - 28.0 + gap) / across
panel_height = (body_bottom - body_top - 30.0) / down
name_height = panels > 1 ? 28 : 4

set grid xtics ytics back linestyle 90
set label 2 x_label at screen across_at((left + width - 24) / 2), down_at(body_bottom - 20) center
set label 3 y_label at screen across_at(18), down_at((body_top + body_bottom - 50) / 2) center rotate by 90
only(value, test) = test ? value : NaN

set multiplot
do for [panel = 1:panels] {
    x = left + (panel - 1) % across * panel_width
    y = body_top + (panel - 1) / across * panel_height
    set lmargin at screen across_at(x)
    set rmargin at screen across_at(x + panel_width - gap)
    set tmargin at screen down_at(y + name_height)
    set bmargin at screen down_at(y + panel_height - 30)
    if (panels > 1) { set label 4 panel_name[panel] at screen across_at(x), down_at(y + 15) font letters(14) }

    do for [i = 1:events] {
        if (event_panel[i] == panel) {
            set object i rectangle from first event_start[i], graph 0 to first event_end[i], graph 1 behind \
                fillcolor rgb "#f0e442" fillstyle transparent solid 0.16 noborder
            set arrow 400 + i from first event_start[i], graph 0 to first event_start[i], graph 1 nohead back \
                linecolor rgb "#997700"
            set label 400 + i event_name[i] at first event_start[i], graph 1 offset 0.4, -0.5 - 0.8 * event_line[i] \
                front textcolor rgb "#6b5400" font letters(12)
        }
    }

    plot for [i = first[panel]:(bands ? last[panel] : 0)] $data index i - 1 using "x":"low":"high" \
            with filledcurves fillcolor rgb curve_colour[i] fillstyle transparent solid 0.22 noborder, \
        for [i = first[panel]:(bands ? 0 : last[panel])] $data index i - 1 using "x":(only(column("y"), column("high") > column("low") && column("marked") > 0)):"low":"high" \
            with yerrorbars pointtype -1 linecolor rgb curve_colour[i], \
        for [i = first[panel]:(bands ? 0 : last[panel])] $data index i - 1 \
            using "x":(only(column("reference"), column("marked") > 0)) \
            with linespoints pointtype 6 pointsize 1.6 * dot dashtype 3 linecolor rgb curve_colour[i], \
        for [i = first[panel]:last[panel]] $data index i - 1 using "x":"y" \
            with lines linewidth curve_width[i] dashtype curve_dash[i] linecolor rgb curve_colour[i], \
        for [i = first[panel]:last[panel]] $data index i - 1 \
            using "x":(only(column("y"), curve_marker[i] > 0 && column("marked") > column("bound"))) \
            with points pointtype curve_marker[i] pointsize marker_size(curve_width[i]) linecolor rgb curve_colour[i], \
        for [i = first[panel]:(bands ? 0 : last[panel])] $data index i - 1 using "x":(only(column("y"), column("bound") * column("marked") > 0)) \
            with points pointtype 10 pointsize 1.4 * dot linecolor rgb curve_colour[i]

    unset label
    unset arrow
    unset object
}
unset multiplot
