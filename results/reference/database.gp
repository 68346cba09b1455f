# Run `gnuplot database.gp` in this folder to draw database.svg again.
set encoding utf8
name = "database"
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
array curve_colour[11]
array curve_dash[11]
array curve_marker[11]
array curve_width[11]
curve_colour[1] = 0x777777; curve_dash[1] = 1; curve_marker[1] = 0; curve_width[1] = 5
curve_colour[2] = 0x999933; curve_dash[2] = 1; curve_marker[2] = 0; curve_width[2] = 2
curve_colour[3] = 0x0072b2; curve_dash[3] = 1; curve_marker[3] = 0; curve_width[3] = 2
curve_colour[4] = 0xd55e00; curve_dash[4] = 1; curve_marker[4] = 0; curve_width[4] = 2
curve_colour[5] = 0x000000; curve_dash[5] = 2; curve_marker[5] = 0; curve_width[5] = 1.3
first[1] = 1; last[1] = 5
curve_colour[6] = 0x777777; curve_dash[6] = 1; curve_marker[6] = 0; curve_width[6] = 5
curve_colour[7] = 0x999933; curve_dash[7] = 1; curve_marker[7] = 0; curve_width[7] = 2
curve_colour[8] = 0x0072b2; curve_dash[8] = 1; curve_marker[8] = 0; curve_width[8] = 2
curve_colour[9] = 0xd55e00; curve_dash[9] = 1; curve_marker[9] = 0; curve_width[9] = 2
curve_colour[10] = 0x000000; curve_dash[10] = 2; curve_marker[10] = 0; curve_width[10] = 1.3
first[2] = 6; last[2] = 10
$data << END
x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,30539,30539,30539,NaN,0,0
16.5,31014,31014,31014,NaN,0,0
17.5,30798,30798,30798,NaN,0,0
18.5,30829,30829,30829,NaN,0,0
19.5,31110,31110,31110,NaN,0,1
20.5,30575,30575,30575,NaN,0,0
21.5,30961,30961,30961,NaN,0,0
22.5,30795,30795,30795,NaN,0,0
23.5,30739,30739,30739,NaN,0,0
24.5,30529,30529,30529,NaN,0,1
25.5,30745,30745,30745,NaN,0,0
26.5,30629,30629,30629,NaN,0,0
27.5,31058,31058,31058,NaN,0,0
28.5,30930,30930,30930,NaN,0,0
29.5,30787,30787,30787,NaN,0,1
30.5,30818,30818,30818,NaN,0,0
31.5,30639,30639,30639,NaN,0,0
32.5,30803,30803,30803,NaN,0,0
33.5,30763,30763,30763,NaN,0,0
34.5,31112,31112,31112,NaN,0,1
35.5,30729,30729,30729,NaN,0,0
36.5,30767,30767,30767,NaN,0,0
37.5,31019,31019,31019,NaN,0,0
38.5,31160,31160,31160,NaN,0,0
39.5,31014,31014,31014,NaN,0,1
40.5,881,881,881,NaN,0,0
41.5,819,819,819,NaN,0,0
42.5,784,784,784,NaN,0,0
43.5,812,812,812,NaN,0,0
44.5,843,843,843,NaN,0,1
45.5,802,802,802,NaN,0,0
46.5,777,777,777,NaN,0,0
47.5,766,766,766,NaN,0,0
48.5,758,758,758,NaN,0,0
49.5,825,825,825,NaN,0,1
50.5,813,813,813,NaN,0,0
51.5,849,849,849,NaN,0,0
52.5,856,856,856,NaN,0,0
53.5,774,774,774,NaN,0,0
54.5,786,786,786,NaN,0,1
55.5,815,815,815,NaN,0,0
56.5,843,843,843,NaN,0,0
57.5,796,796,796,NaN,0,0
58.5,821,821,821,NaN,0,0
59.5,770,770,770,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,810,810,810,NaN,0,0
16.5,846,846,846,NaN,0,0
17.5,810,810,810,NaN,0,0
18.5,835,835,835,NaN,0,0
19.5,861,861,861,NaN,0,1
20.5,831,831,831,NaN,0,0
21.5,804,804,804,NaN,0,0
22.5,837,837,837,NaN,0,0
23.5,802,802,802,NaN,0,0
24.5,797,797,797,NaN,0,1
25.5,785,785,785,NaN,0,0
26.5,794,794,794,NaN,0,0
27.5,888,888,888,NaN,0,0
28.5,840,840,840,NaN,0,0
29.5,862,862,862,NaN,0,1
30.5,800,800,800,NaN,0,0
31.5,805,805,805,NaN,0,0
32.5,794,794,794,NaN,0,0
33.5,875,875,875,NaN,0,0
34.5,840,840,840,NaN,0,1
35.5,820,820,820,NaN,0,0
36.5,802,802,802,NaN,0,0
37.5,789,789,789,NaN,0,0
38.5,853,853,853,NaN,0,0
39.5,818,818,818,NaN,0,1
40.5,831,831,831,NaN,0,0
41.5,802,802,802,NaN,0,0
42.5,798,798,798,NaN,0,0
43.5,810,810,810,NaN,0,0
44.5,838,838,838,NaN,0,1
45.5,819,819,819,NaN,0,0
46.5,803,803,803,NaN,0,0
47.5,773,773,773,NaN,0,0
48.5,761,761,761,NaN,0,0
49.5,850,850,850,NaN,0,1
50.5,861,861,861,NaN,0,0
51.5,859,859,859,NaN,0,0
52.5,875,875,875,NaN,0,0
53.5,803,803,803,NaN,0,0
54.5,815,815,815,NaN,0,1
55.5,816,816,816,NaN,0,0
56.5,855,855,855,NaN,0,0
57.5,829,829,829,NaN,0,0
58.5,846,846,846,NaN,0,0
59.5,803,803,803,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,1133,1133,1133,NaN,0,0
16.5,1134,1134,1134,NaN,0,0
17.5,1119,1119,1119,NaN,0,0
18.5,1166,1166,1166,NaN,0,0
19.5,1172,1172,1172,NaN,0,1
20.5,1145,1145,1145,NaN,0,0
21.5,1127,1127,1127,NaN,0,0
22.5,1117,1117,1117,NaN,0,0
23.5,1104,1104,1104,NaN,0,0
24.5,1133,1133,1133,NaN,0,1
25.5,1097,1097,1097,NaN,0,0
26.5,1107,1107,1107,NaN,0,0
27.5,1200,1200,1200,NaN,0,0
28.5,1139,1139,1139,NaN,0,0
29.5,1184,1184,1184,NaN,0,1
30.5,1088,1088,1088,NaN,0,0
31.5,1103,1103,1103,NaN,0,0
32.5,1064,1064,1064,NaN,0,0
33.5,1163,1163,1163,NaN,0,0
34.5,1153,1153,1153,NaN,0,1
35.5,1128,1128,1128,NaN,0,0
36.5,1093,1093,1093,NaN,0,0
37.5,1096,1096,1096,NaN,0,0
38.5,1178,1178,1178,NaN,0,0
39.5,1121,1121,1121,NaN,0,1
40.5,831,831,831,NaN,0,0
41.5,802,802,802,NaN,0,0
42.5,798,798,798,NaN,0,0
43.5,810,810,810,NaN,0,0
44.5,838,838,838,NaN,0,1
45.5,819,819,819,NaN,0,0
46.5,803,803,803,NaN,0,0
47.5,773,773,773,NaN,0,0
48.5,761,761,761,NaN,0,0
49.5,850,850,850,NaN,0,1
50.5,861,861,861,NaN,0,0
51.5,859,859,859,NaN,0,0
52.5,875,875,875,NaN,0,0
53.5,803,803,803,NaN,0,0
54.5,815,815,815,NaN,0,1
55.5,816,816,816,NaN,0,0
56.5,855,855,855,NaN,0,0
57.5,829,829,829,NaN,0,0
58.5,846,846,846,NaN,0,0
59.5,803,803,803,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,882,882,882,NaN,0,0
16.5,905,905,905,NaN,0,0
17.5,879,879,879,NaN,0,0
18.5,879,879,879,NaN,0,0
19.5,919,919,919,NaN,0,1
20.5,883,883,883,NaN,0,0
21.5,861,861,861,NaN,0,0
22.5,895,895,895,NaN,0,0
23.5,862,862,862,NaN,0,0
24.5,850,850,850,NaN,0,1
25.5,839,839,839,NaN,0,0
26.5,840,840,840,NaN,0,0
27.5,950,950,950,NaN,0,0
28.5,905,905,905,NaN,0,0
29.5,917,917,917,NaN,0,1
30.5,860,860,860,NaN,0,0
31.5,860,860,860,NaN,0,0
32.5,853,853,853,NaN,0,0
33.5,940,940,940,NaN,0,0
34.5,891,891,891,NaN,0,1
35.5,878,878,878,NaN,0,0
36.5,846,846,846,NaN,0,0
37.5,841,841,841,NaN,0,0
38.5,909,909,909,NaN,0,0
39.5,875,875,875,NaN,0,1
40.5,831,831,831,NaN,0,0
41.5,802,802,802,NaN,0,0
42.5,798,798,798,NaN,0,0
43.5,810,810,810,NaN,0,0
44.5,838,838,838,NaN,0,1
45.5,819,819,819,NaN,0,0
46.5,803,803,803,NaN,0,0
47.5,773,773,773,NaN,0,0
48.5,761,761,761,NaN,0,0
49.5,850,850,850,NaN,0,1
50.5,861,861,861,NaN,0,0
51.5,859,859,859,NaN,0,0
52.5,875,875,875,NaN,0,0
53.5,803,803,803,NaN,0,0
54.5,815,815,815,NaN,0,1
55.5,816,816,816,NaN,0,0
56.5,855,855,855,NaN,0,0
57.5,829,829,829,NaN,0,0
58.5,846,846,846,NaN,0,0
59.5,803,803,803,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,8000,NaN,NaN,NaN,0,0
1.5,8000,NaN,NaN,NaN,0,0
2.5,8000,NaN,NaN,NaN,0,0
3.5,8000,NaN,NaN,NaN,0,0
4.5,8000,NaN,NaN,NaN,0,1
5.5,8000,NaN,NaN,NaN,0,0
6.5,8000,NaN,NaN,NaN,0,0
7.5,8000,NaN,NaN,NaN,0,0
8.5,8000,NaN,NaN,NaN,0,0
9.5,8000,NaN,NaN,NaN,0,1
10.5,8000,NaN,NaN,NaN,0,0
11.5,8000,NaN,NaN,NaN,0,0
12.5,8000,NaN,NaN,NaN,0,0
13.5,8000,NaN,NaN,NaN,0,0
14.5,8000,NaN,NaN,NaN,0,1
15.5,8000,NaN,NaN,NaN,0,0
16.5,8000,NaN,NaN,NaN,0,0
17.5,8000,NaN,NaN,NaN,0,0
18.5,8000,NaN,NaN,NaN,0,0
19.5,8000,NaN,NaN,NaN,0,1
20.5,8000,NaN,NaN,NaN,0,0
21.5,8000,NaN,NaN,NaN,0,0
22.5,8000,NaN,NaN,NaN,0,0
23.5,8000,NaN,NaN,NaN,0,0
24.5,8000,NaN,NaN,NaN,0,1
25.5,8000,NaN,NaN,NaN,0,0
26.5,8000,NaN,NaN,NaN,0,0
27.5,8000,NaN,NaN,NaN,0,0
28.5,8000,NaN,NaN,NaN,0,0
29.5,8000,NaN,NaN,NaN,0,1
30.5,8000,NaN,NaN,NaN,0,0
31.5,8000,NaN,NaN,NaN,0,0
32.5,8000,NaN,NaN,NaN,0,0
33.5,8000,NaN,NaN,NaN,0,0
34.5,8000,NaN,NaN,NaN,0,1
35.5,8000,NaN,NaN,NaN,0,0
36.5,8000,NaN,NaN,NaN,0,0
37.5,8000,NaN,NaN,NaN,0,0
38.5,8000,NaN,NaN,NaN,0,0
39.5,8000,NaN,NaN,NaN,0,1
40.5,8000,NaN,NaN,NaN,0,0
41.5,8000,NaN,NaN,NaN,0,0
42.5,8000,NaN,NaN,NaN,0,0
43.5,8000,NaN,NaN,NaN,0,0
44.5,8000,NaN,NaN,NaN,0,1
45.5,8000,NaN,NaN,NaN,0,0
46.5,8000,NaN,NaN,NaN,0,0
47.5,8000,NaN,NaN,NaN,0,0
48.5,8000,NaN,NaN,NaN,0,0
49.5,8000,NaN,NaN,NaN,0,1
50.5,8000,NaN,NaN,NaN,0,0
51.5,8000,NaN,NaN,NaN,0,0
52.5,8000,NaN,NaN,NaN,0,0
53.5,8000,NaN,NaN,NaN,0,0
54.5,8000,NaN,NaN,NaN,0,1
55.5,8000,NaN,NaN,NaN,0,0
56.5,8000,NaN,NaN,NaN,0,0
57.5,8000,NaN,NaN,NaN,0,0
58.5,8000,NaN,NaN,NaN,0,0
59.5,8000,NaN,NaN,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,30585,30585,30585,NaN,0,0
16.5,31167,31167,31167,NaN,0,0
17.5,31053,31053,31053,NaN,0,0
18.5,31226,31226,31226,NaN,0,0
19.5,31698,31698,31698,NaN,0,1
20.5,31405,31405,31405,NaN,0,0
21.5,31948,31948,31948,NaN,0,0
22.5,31797,31797,31797,NaN,0,0
23.5,31707,31707,31707,NaN,0,0
24.5,31559,31559,31559,NaN,0,1
25.5,31788,31788,31788,NaN,0,0
26.5,31637,31637,31637,NaN,0,0
27.5,32069,32069,32069,NaN,0,0
28.5,31987,31987,31987,NaN,0,0
29.5,31865,31865,31865,NaN,0,1
30.5,31928,31928,31928,NaN,0,0
31.5,31676,31676,31676,NaN,0,0
32.5,31822,31822,31822,NaN,0,0
33.5,31798,31798,31798,NaN,0,0
34.5,32180,32180,32180,NaN,0,1
35.5,31733,31733,31733,NaN,0,0
36.5,31815,31815,31815,NaN,0,0
37.5,32099,32099,32099,NaN,0,0
38.5,32281,32281,32281,NaN,0,0
39.5,32062,32062,32062,NaN,0,1
40.5,2011,2011,2011,NaN,0,0
41.5,1759,1759,1759,NaN,0,0
42.5,1646,1646,1646,NaN,0,0
43.5,1629,1629,1629,NaN,0,0
44.5,1615,1615,1615,NaN,0,1
45.5,1460,1460,1460,NaN,0,0
46.5,1426,1426,1426,NaN,0,0
47.5,1355,1355,1355,NaN,0,0
48.5,1335,1335,1335,NaN,0,0
49.5,1369,1369,1369,NaN,0,1
50.5,1319,1319,1319,NaN,0,0
51.5,1287,1287,1287,NaN,0,0
52.5,1299,1299,1299,NaN,0,0
53.5,1175,1175,1175,NaN,0,0
54.5,1163,1163,1163,NaN,0,1
55.5,1137,1137,1137,NaN,0,0
56.5,1161,1161,1161,NaN,0,0
57.5,1121,1121,1121,NaN,0,0
58.5,1138,1138,1138,NaN,0,0
59.5,1049,1049,1049,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,810,810,810,NaN,0,0
16.5,846,846,846,NaN,0,0
17.5,810,810,810,NaN,0,0
18.5,835,835,835,NaN,0,0
19.5,861,861,861,NaN,0,1
20.5,831,831,831,NaN,0,0
21.5,804,804,804,NaN,0,0
22.5,837,837,837,NaN,0,0
23.5,802,802,802,NaN,0,0
24.5,797,797,797,NaN,0,1
25.5,785,785,785,NaN,0,0
26.5,794,794,794,NaN,0,0
27.5,888,888,888,NaN,0,0
28.5,839,839,839,NaN,0,0
29.5,862,862,862,NaN,0,1
30.5,800,800,800,NaN,0,0
31.5,805,805,805,NaN,0,0
32.5,794,794,794,NaN,0,0
33.5,875,875,875,NaN,0,0
34.5,840,840,840,NaN,0,1
35.5,820,820,820,NaN,0,0
36.5,802,802,802,NaN,0,0
37.5,789,789,789,NaN,0,0
38.5,853,853,853,NaN,0,0
39.5,818,818,818,NaN,0,1
40.5,831,831,831,NaN,0,0
41.5,802,802,802,NaN,0,0
42.5,798,798,798,NaN,0,0
43.5,810,810,810,NaN,0,0
44.5,838,838,838,NaN,0,1
45.5,819,819,819,NaN,0,0
46.5,803,803,803,NaN,0,0
47.5,773,773,773,NaN,0,0
48.5,761,761,761,NaN,0,0
49.5,850,850,850,NaN,0,1
50.5,861,861,861,NaN,0,0
51.5,859,859,859,NaN,0,0
52.5,875,875,875,NaN,0,0
53.5,803,803,803,NaN,0,0
54.5,815,815,815,NaN,0,1
55.5,816,816,816,NaN,0,0
56.5,855,855,855,NaN,0,0
57.5,829,829,829,NaN,0,0
58.5,846,846,846,NaN,0,0
59.5,803,803,803,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,1135,1135,1135,NaN,0,0
16.5,1140,1140,1140,NaN,0,0
17.5,1126,1126,1126,NaN,0,0
18.5,1181,1181,1181,NaN,0,0
19.5,1184,1184,1184,NaN,0,1
20.5,1166,1166,1166,NaN,0,0
21.5,1155,1155,1155,NaN,0,0
22.5,1154,1154,1154,NaN,0,0
23.5,1130,1130,1130,NaN,0,0
24.5,1162,1162,1162,NaN,0,1
25.5,1131,1131,1131,NaN,0,0
26.5,1155,1155,1155,NaN,0,0
27.5,1232,1232,1232,NaN,0,0
28.5,1191,1191,1191,NaN,0,0
29.5,1217,1217,1217,NaN,0,1
30.5,1143,1143,1143,NaN,0,0
31.5,1158,1158,1158,NaN,0,0
32.5,1120,1120,1120,NaN,0,0
33.5,1216,1216,1216,NaN,0,0
34.5,1215,1215,1215,NaN,0,1
35.5,1185,1185,1185,NaN,0,0
36.5,1159,1159,1159,NaN,0,0
37.5,1171,1171,1171,NaN,0,0
38.5,1274,1274,1274,NaN,0,0
39.5,1204,1204,1204,NaN,0,1
40.5,930,930,930,NaN,0,0
41.5,883,883,883,NaN,0,0
42.5,886,886,886,NaN,0,0
43.5,906,906,906,NaN,0,0
44.5,945,945,945,NaN,0,1
45.5,908,908,908,NaN,0,0
46.5,896,896,896,NaN,0,0
47.5,866,866,866,NaN,0,0
48.5,846,846,846,NaN,0,0
49.5,933,933,933,NaN,0,1
50.5,934,934,934,NaN,0,0
51.5,938,938,938,NaN,0,0
52.5,945,945,945,NaN,0,0
53.5,882,882,882,NaN,0,0
54.5,882,882,882,NaN,0,1
55.5,877,877,877,NaN,0,0
56.5,912,912,912,NaN,0,0
57.5,882,882,882,NaN,0,0
58.5,918,918,918,NaN,0,0
59.5,852,852,852,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,870,870,870,NaN,0,0
1.5,816,816,816,NaN,0,0
2.5,866,866,866,NaN,0,0
3.5,757,757,757,NaN,0,0
4.5,811,811,811,NaN,0,1
5.5,871,871,871,NaN,0,0
6.5,811,811,811,NaN,0,0
7.5,839,839,839,NaN,0,0
8.5,803,803,803,NaN,0,0
9.5,813,813,813,NaN,0,1
10.5,803,803,803,NaN,0,0
11.5,829,829,829,NaN,0,0
12.5,820,820,820,NaN,0,0
13.5,807,807,807,NaN,0,0
14.5,803,803,803,NaN,0,1
15.5,883,883,883,NaN,0,0
16.5,908,908,908,NaN,0,0
17.5,879,879,879,NaN,0,0
18.5,884,884,884,NaN,0,0
19.5,919,919,919,NaN,0,1
20.5,888,888,888,NaN,0,0
21.5,864,864,864,NaN,0,0
22.5,899,899,899,NaN,0,0
23.5,866,866,866,NaN,0,0
24.5,854,854,854,NaN,0,1
25.5,842,842,842,NaN,0,0
26.5,847,847,847,NaN,0,0
27.5,954,954,954,NaN,0,0
28.5,914,914,914,NaN,0,0
29.5,922,922,922,NaN,0,1
30.5,874,874,874,NaN,0,0
31.5,874,874,874,NaN,0,0
32.5,861,861,861,NaN,0,0
33.5,954,954,954,NaN,0,0
34.5,906,906,906,NaN,0,1
35.5,892,892,892,NaN,0,0
36.5,863,863,863,NaN,0,0
37.5,851,851,851,NaN,0,0
38.5,927,927,927,NaN,0,0
39.5,890,890,890,NaN,0,1
40.5,844,844,844,NaN,0,0
41.5,820,820,820,NaN,0,0
42.5,812,812,812,NaN,0,0
43.5,832,832,832,NaN,0,0
44.5,856,856,856,NaN,0,1
45.5,833,833,833,NaN,0,0
46.5,823,823,823,NaN,0,0
47.5,790,790,790,NaN,0,0
48.5,773,773,773,NaN,0,0
49.5,865,865,865,NaN,0,1
50.5,874,874,874,NaN,0,0
51.5,875,875,875,NaN,0,0
52.5,887,887,887,NaN,0,0
53.5,824,824,824,NaN,0,0
54.5,825,825,825,NaN,0,1
55.5,826,826,826,NaN,0,0
56.5,869,869,869,NaN,0,0
57.5,840,840,840,NaN,0,0
58.5,855,855,855,NaN,0,0
59.5,815,815,815,NaN,0,1


x,y,low,high,reference,bound,marked
0.5,8000,NaN,NaN,NaN,0,0
1.5,8000,NaN,NaN,NaN,0,0
2.5,8000,NaN,NaN,NaN,0,0
3.5,8000,NaN,NaN,NaN,0,0
4.5,8000,NaN,NaN,NaN,0,1
5.5,8000,NaN,NaN,NaN,0,0
6.5,8000,NaN,NaN,NaN,0,0
7.5,8000,NaN,NaN,NaN,0,0
8.5,8000,NaN,NaN,NaN,0,0
9.5,8000,NaN,NaN,NaN,0,1
10.5,8000,NaN,NaN,NaN,0,0
11.5,8000,NaN,NaN,NaN,0,0
12.5,8000,NaN,NaN,NaN,0,0
13.5,8000,NaN,NaN,NaN,0,0
14.5,8000,NaN,NaN,NaN,0,1
15.5,8000,NaN,NaN,NaN,0,0
16.5,8000,NaN,NaN,NaN,0,0
17.5,8000,NaN,NaN,NaN,0,0
18.5,8000,NaN,NaN,NaN,0,0
19.5,8000,NaN,NaN,NaN,0,1
20.5,8000,NaN,NaN,NaN,0,0
21.5,8000,NaN,NaN,NaN,0,0
22.5,8000,NaN,NaN,NaN,0,0
23.5,8000,NaN,NaN,NaN,0,0
24.5,8000,NaN,NaN,NaN,0,1
25.5,8000,NaN,NaN,NaN,0,0
26.5,8000,NaN,NaN,NaN,0,0
27.5,8000,NaN,NaN,NaN,0,0
28.5,8000,NaN,NaN,NaN,0,0
29.5,8000,NaN,NaN,NaN,0,1
30.5,8000,NaN,NaN,NaN,0,0
31.5,8000,NaN,NaN,NaN,0,0
32.5,8000,NaN,NaN,NaN,0,0
33.5,8000,NaN,NaN,NaN,0,0
34.5,8000,NaN,NaN,NaN,0,1
35.5,8000,NaN,NaN,NaN,0,0
36.5,8000,NaN,NaN,NaN,0,0
37.5,8000,NaN,NaN,NaN,0,0
38.5,8000,NaN,NaN,NaN,0,0
39.5,8000,NaN,NaN,NaN,0,1
40.5,8000,NaN,NaN,NaN,0,0
41.5,8000,NaN,NaN,NaN,0,0
42.5,8000,NaN,NaN,NaN,0,0
43.5,8000,NaN,NaN,NaN,0,0
44.5,8000,NaN,NaN,NaN,0,1
45.5,8000,NaN,NaN,NaN,0,0
46.5,8000,NaN,NaN,NaN,0,0
47.5,8000,NaN,NaN,NaN,0,0
48.5,8000,NaN,NaN,NaN,0,0
49.5,8000,NaN,NaN,NaN,0,1
50.5,8000,NaN,NaN,NaN,0,0
51.5,8000,NaN,NaN,NaN,0,0
52.5,8000,NaN,NaN,NaN,0,0
53.5,8000,NaN,NaN,NaN,0,0
54.5,8000,NaN,NaN,NaN,0,1
55.5,8000,NaN,NaN,NaN,0,0
56.5,8000,NaN,NaN,NaN,0,0
57.5,8000,NaN,NaN,NaN,0,0
58.5,8000,NaN,NaN,NaN,0,0
59.5,8000,NaN,NaN,NaN,0,1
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
y_label = "Database load (queries a second), log scale"
y_low = 627.48497
y_high = 77103.206
set yrange [y_low:y_high]
set logscale y
set ytics ()
set ytics add ("1k" 1000)
set ytics add ("3k" 3000)
set ytics add ("10k" 10000)
set ytics add ("30k" 30000)
keys = 5
array key_name[6]
array key_left[6]
array key_line[6]
array key_colour[6]
array key_dash[6]
array key_marker[6]
array key_width[6]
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
key_name[5] = "the database\0047s limit"
key_left[5] = 406; key_line[5] = 1
key_colour[5] = 0x000000; key_dash[5] = 2; key_marker[5] = 0; key_width[5] = 1.3
array remark[5]
remarks = 0
heading = "Load on the database"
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
