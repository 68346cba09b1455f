# Run `gnuplot failed.gp` in this folder to draw failed.svg again.
set encoding utf8
name = "failed"
array panel_name[3]
array event_panel[129]
array event_start[129]
array event_end[129]
array event_name[129]
array event_line[129]
panel_name[1] = "plain"
event_panel[1] = 1; event_start[1] = 15; event_end[1] = 40
event_name[1] = "attack"
event_line[1] = 0
panel_name[2] = "null caching"
event_panel[2] = 2; event_start[2] = 15; event_end[2] = 40
event_name[2] = "attack"
event_line[2] = 0
panels = 2; across = 1; events = 2; bands = 1
array first[3]
array last[3]
array curve_colour[9]
array curve_dash[9]
array curve_marker[9]
array curve_width[9]
curve_colour[1] = 0x777777; curve_dash[1] = 1; curve_marker[1] = 0; curve_width[1] = 5
curve_colour[2] = 0x999933; curve_dash[2] = 1; curve_marker[2] = 0; curve_width[2] = 2
curve_colour[3] = 0x0072b2; curve_dash[3] = 1; curve_marker[3] = 0; curve_width[3] = 2
curve_colour[4] = 0xd55e00; curve_dash[4] = 1; curve_marker[4] = 0; curve_width[4] = 2
first[1] = 1; last[1] = 4
curve_colour[5] = 0x777777; curve_dash[5] = 1; curve_marker[5] = 0; curve_width[5] = 5
curve_colour[6] = 0x999933; curve_dash[6] = 1; curve_marker[6] = 0; curve_width[6] = 2
curve_colour[7] = 0x0072b2; curve_dash[7] = 1; curve_marker[7] = 0; curve_width[7] = 2
curve_colour[8] = 0xd55e00; curve_dash[8] = 1; curve_marker[8] = 0; curve_width[8] = 2
first[2] = 5; last[2] = 8
$data << END
x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0.5076823,0.5076823,0.5076823,NaN,0,0
16.5,0.73665956,0.73665956,0.73665956,NaN,0,0
17.5,0.8033214,0.8033214,0.8033214,NaN,0,0
18.5,0.82143267,0.82143267,0.82143267,NaN,0,0
19.5,0.78996015,0.78996015,0.78996015,NaN,0,1
20.5,0.82613708,0.82613708,0.82613708,NaN,0,0
21.5,0.80150303,0.80150303,0.80150303,NaN,0,0
22.5,0.76555981,0.76555981,0.76555981,NaN,0,0
23.5,0.7847876,0.7847876,0.7847876,NaN,0,0
24.5,0.79294036,0.79294036,0.79294036,NaN,0,1
25.5,0.82472958,0.82472958,0.82472958,NaN,0,0
26.5,0.81872372,0.81872372,0.81872372,NaN,0,0
27.5,0.8302994,0.8302994,0.8302994,NaN,0,0
28.5,0.80420118,0.80420118,0.80420118,NaN,0,0
29.5,0.83334761,0.83334761,0.83334761,NaN,0,1
30.5,0.8329246,0.8329246,0.8329246,NaN,0,0
31.5,0.82610325,0.82610325,0.82610325,NaN,0,0
32.5,0.84293989,0.84293989,0.84293989,NaN,0,0
33.5,0.83370574,0.83370574,0.83370574,NaN,0,0
34.5,0.82910748,0.82910748,0.82910748,NaN,0,1
35.5,0.85999022,0.85999022,0.85999022,NaN,0,0
36.5,0.85289042,0.85289042,0.85289042,NaN,0,0
37.5,0.84908133,0.84908133,0.84908133,NaN,0,0
38.5,0.82374396,0.82374396,0.82374396,NaN,0,0
39.5,0.8514245,0.8514245,0.8514245,NaN,0,1
40.5,0.62677842,0.62677842,0.62677842,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0.50955207,0.50955207,0.50955207,NaN,0,0
16.5,0.74109453,0.74109453,0.74109453,NaN,0,0
17.5,0.8106514,0.8106514,0.8106514,NaN,0,0
18.5,0.83292264,0.83292264,0.83292264,NaN,0,0
19.5,0.8066367,0.8066367,0.8066367,NaN,0,1
20.5,0.85011818,0.85011818,0.85011818,NaN,0,0
21.5,0.82982721,0.82982721,0.82982721,NaN,0,0
22.5,0.79439333,0.79439333,0.79439333,NaN,0,0
23.5,0.81262916,0.81262916,0.81262916,NaN,0,0
24.5,0.82298996,0.82298996,0.82298996,NaN,0,1
25.5,0.85428947,0.85428947,0.85428947,NaN,0,0
26.5,0.847463,0.847463,0.847463,NaN,0,0
27.5,0.85895792,0.85895792,0.85895792,NaN,0,0
28.5,0.83459995,0.83459995,0.83459995,NaN,0,0
29.5,0.86342216,0.86342216,0.86342216,NaN,0,1
30.5,0.86343286,0.86343286,0.86343286,NaN,0,0
31.5,0.85628639,0.85628639,0.85628639,NaN,0,0
32.5,0.87227575,0.87227575,0.87227575,NaN,0,0
33.5,0.86312593,0.86312593,0.86312593,NaN,0,0
34.5,0.85836776,0.85836776,0.85836776,NaN,0,1
35.5,0.88855014,0.88855014,0.88855014,NaN,0,0
36.5,0.88211101,0.88211101,0.88211101,NaN,0,0
37.5,0.88007406,0.88007406,0.88007406,NaN,0,0
38.5,0.85495773,0.85495773,0.85495773,NaN,0,0
39.5,0.88150997,0.88150997,0.88150997,NaN,0,1
40.5,0.68161298,0.68161298,0.68161298,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,0,0,0,NaN,0,0
1.5,0,0,0,NaN,0,0
2.5,0,0,0,NaN,0,0
3.5,0,0,0,NaN,0,0
4.5,0,0,0,NaN,0,1
5.5,0,0,0,NaN,0,0
6.5,0,0,0,NaN,0,0
7.5,0,0,0,NaN,0,0
8.5,0,0,0,NaN,0,0
9.5,0,0,0,NaN,0,1
10.5,0,0,0,NaN,0,0
11.5,0,0,0,NaN,0,0
12.5,0,0,0,NaN,0,0
13.5,0,0,0,NaN,0,0
14.5,0,0,0,NaN,0,1
15.5,0,0,0,NaN,0,0
16.5,0,0,0,NaN,0,0
17.5,0,0,0,NaN,0,0
18.5,0,0,0,NaN,0,0
19.5,0,0,0,NaN,0,1
20.5,0,0,0,NaN,0,0
21.5,0,0,0,NaN,0,0
22.5,0,0,0,NaN,0,0
23.5,0,0,0,NaN,0,0
24.5,0,0,0,NaN,0,1
25.5,0,0,0,NaN,0,0
26.5,0,0,0,NaN,0,0
27.5,0,0,0,NaN,0,0
28.5,0,0,0,NaN,0,0
29.5,0,0,0,NaN,0,1
30.5,0,0,0,NaN,0,0
31.5,0,0,0,NaN,0,0
32.5,0,0,0,NaN,0,0
33.5,0,0,0,NaN,0,0
34.5,0,0,0,NaN,0,1
35.5,0,0,0,NaN,0,0
36.5,0,0,0,NaN,0,0
37.5,0,0,0,NaN,0,0
38.5,0,0,0,NaN,0,0
39.5,0,0,0,NaN,0,1
40.5,0,0,0,NaN,0,0
41.5,0,0,0,NaN,0,0
42.5,0,0,0,NaN,0,0
43.5,0,0,0,NaN,0,0
44.5,0,0,0,NaN,0,1
45.5,0,0,0,NaN,0,0
46.5,0,0,0,NaN,0,0
47.5,0,0,0,NaN,0,0
48.5,0,0,0,NaN,0,0
49.5,0,0,0,NaN,0,1
50.5,0,0,0,NaN,0,0
51.5,0,0,0,NaN,0,0
52.5,0,0,0,NaN,0,0
53.5,0,0,0,NaN,0,0
54.5,0,0,0,NaN,0,1
55.5,0,0,0,NaN,0,0
56.5,0,0,0,NaN,0,0
57.5,0,0,0,NaN,0,0
58.5,0,0,0,NaN,0,0
59.5,0,0,0,NaN,0,1
END
x_label = "Time"
x_low = 0.0000000
x_high = 59.500000
set xrange [x_low:x_high]
unset logscale x
set xtics ()
set xtics add ("0" 0)
set xtics add ("5 s" 5)
set xtics add ("10 s" 10)
set xtics add ("15 s" 15)
set xtics add ("20 s" 20)
set xtics add ("25 s" 25)
set xtics add ("30 s" 30)
set xtics add ("35 s" 35)
set xtics add ("40 s" 40)
set xtics add ("45 s" 45)
set xtics add ("50 s" 50)
set xtics add ("55 s" 55)
y_label = "Reads that failed"
y_low = 0.0000000
y_high = 1.0331978
set yrange [y_low:y_high]
unset logscale y
set ytics ()
set ytics add ("0" 0)
set ytics add ("50%%" 0.5)
set ytics add ("100%%" 1)
keys = 4
array key_name[5]
array key_left[5]
array key_line[5]
array key_colour[5]
array key_dash[5]
array key_marker[5]
array key_width[5]
key_name[1] = "no filter"
key_left[1] = 16; key_line[1] = 1
key_colour[1] = 0x777777; key_dash[1] = 1; key_marker[1] = 0; key_width[1] = 5
key_name[2] = "bitmap"
key_left[2] = 131; key_line[2] = 1
key_colour[2] = 0x999933; key_dash[2] = 1; key_marker[2] = 0; key_width[2] = 2
key_name[3] = "bloom"
key_left[3] = 225; key_line[3] = 1
key_colour[3] = 0x0072b2; key_dash[3] = 1; key_marker[3] = 0; key_width[3] = 2
key_name[4] = "cuckoo"
key_left[4] = 312; key_line[4] = 1
key_colour[4] = 0xd55e00; key_dash[4] = 1; key_marker[4] = 0; key_width[4] = 2
array remark[5]
remarks = 0
heading = "The share of reads that failed"
key_lines = 1; width = 860; height = 506; body_top = 40; body_bottom = 470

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
            with points pointtype curve_marker[i] pointsize dot linecolor rgb curve_colour[i], \
        for [i = first[panel]:(bands ? 0 : last[panel])] $data index i - 1 using "x":(only(column("y"), column("bound") * column("marked") > 0)) \
            with points pointtype 10 pointsize 1.4 * dot linecolor rgb curve_colour[i]

    unset label
    unset arrow
    unset object
}
unset multiplot
