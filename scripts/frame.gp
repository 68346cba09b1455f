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
marker_size(line_width) = line_width > 2 ? dot * (0.6 + line_width / 5.0) : dot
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
        set label 200 + i "" at screen across_at(x + 14), y point pointtype key_marker[i] pointsize marker_size(key_width[i]) \
            linecolor rgb key_colour[i] front
    }
    set label 100 + i key_name[i] at screen across_at(x + 34), y
}
do for [i = 1:remarks] {
    set label 300 + i remark[i] at screen across_at(16), down_at(body_bottom + 20 * (key_lines + i) - 6) \
        textcolor rgb "#58636d" font letters(12)
}
