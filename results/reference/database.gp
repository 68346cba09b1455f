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
15.5,30883,30883,30883,NaN,0,0
16.5,30484,30484,30484,NaN,0,0
17.5,30792,30792,30792,NaN,0,0
18.5,30576,30576,30576,NaN,0,0
19.5,31168,31168,31168,NaN,0,1
20.5,31005,31005,31005,NaN,0,0
21.5,30636,30636,30636,NaN,0,0
22.5,30634,30634,30634,NaN,0,0
23.5,30474,30474,30474,NaN,0,0
24.5,30627,30627,30627,NaN,0,1
25.5,30863,30863,30863,NaN,0,0
26.5,30996,30996,30996,NaN,0,0
27.5,30830,30830,30830,NaN,0,0
28.5,30966,30966,30966,NaN,0,0
29.5,31012,31012,31012,NaN,0,1
30.5,30860,30860,30860,NaN,0,0
31.5,31151,31151,31151,NaN,0,0
32.5,31217,31217,31217,NaN,0,0
33.5,31135,31135,31135,NaN,0,0
34.5,30883,30883,30883,NaN,0,1
35.5,30681,30681,30681,NaN,0,0
36.5,31192,31192,31192,NaN,0,0
37.5,30971,30971,30971,NaN,0,0
38.5,30941,30941,30941,NaN,0,0
39.5,31266,31266,31266,NaN,0,1
40.5,894,894,894,NaN,0,0
41.5,822,822,822,NaN,0,0
42.5,793,793,793,NaN,0,0
43.5,809,809,809,NaN,0,0
44.5,827,827,827,NaN,0,1
45.5,806,806,806,NaN,0,0
46.5,791,791,791,NaN,0,0
47.5,774,774,774,NaN,0,0
48.5,758,758,758,NaN,0,0
49.5,823,823,823,NaN,0,1
50.5,822,822,822,NaN,0,0
51.5,848,848,848,NaN,0,0
52.5,861,861,861,NaN,0,0
53.5,771,771,771,NaN,0,0
54.5,783,783,783,NaN,0,1
55.5,822,822,822,NaN,0,0
56.5,831,831,831,NaN,0,0
57.5,793,793,793,NaN,0,0
58.5,826,826,826,NaN,0,0
59.5,774,774,774,NaN,0,1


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
15.5,1139,1139,1139,NaN,0,0
16.5,1125,1125,1125,NaN,0,0
17.5,1118,1118,1118,NaN,0,0
18.5,1164,1164,1164,NaN,0,0
19.5,1176,1176,1176,NaN,0,1
20.5,1147,1147,1147,NaN,0,0
21.5,1125,1125,1125,NaN,0,0
22.5,1114,1114,1114,NaN,0,0
23.5,1104,1104,1104,NaN,0,0
24.5,1131,1131,1131,NaN,0,1
25.5,1097,1097,1097,NaN,0,0
26.5,1112,1112,1112,NaN,0,0
27.5,1199,1199,1199,NaN,0,0
28.5,1139,1139,1139,NaN,0,0
29.5,1187,1187,1187,NaN,0,1
30.5,1087,1087,1087,NaN,0,0
31.5,1110,1110,1110,NaN,0,0
32.5,1071,1071,1071,NaN,0,0
33.5,1160,1160,1160,NaN,0,0
34.5,1152,1152,1152,NaN,0,1
35.5,1133,1133,1133,NaN,0,0
36.5,1090,1090,1090,NaN,0,0
37.5,1106,1106,1106,NaN,0,0
38.5,1167,1167,1167,NaN,0,0
39.5,1128,1128,1128,NaN,0,1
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
16.5,904,904,904,NaN,0,0
17.5,880,880,880,NaN,0,0
18.5,878,878,878,NaN,0,0
19.5,920,920,920,NaN,0,1
20.5,883,883,883,NaN,0,0
21.5,861,861,861,NaN,0,0
22.5,895,895,895,NaN,0,0
23.5,859,859,859,NaN,0,0
24.5,852,852,852,NaN,0,1
25.5,840,840,840,NaN,0,0
26.5,840,840,840,NaN,0,0
27.5,948,948,948,NaN,0,0
28.5,906,906,906,NaN,0,0
29.5,918,918,918,NaN,0,1
30.5,860,860,860,NaN,0,0
31.5,861,861,861,NaN,0,0
32.5,854,854,854,NaN,0,0
33.5,940,940,940,NaN,0,0
34.5,889,889,889,NaN,0,1
35.5,880,880,880,NaN,0,0
36.5,848,848,848,NaN,0,0
37.5,840,840,840,NaN,0,0
38.5,911,911,911,NaN,0,0
39.5,870,870,870,NaN,0,1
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
15.5,30929,30929,30929,NaN,0,0
16.5,30637,30637,30637,NaN,0,0
17.5,31047,31047,31047,NaN,0,0
18.5,30974,30974,30974,NaN,0,0
19.5,31760,31760,31760,NaN,0,1
20.5,31838,31838,31838,NaN,0,0
21.5,31622,31622,31622,NaN,0,0
22.5,31638,31638,31638,NaN,0,0
23.5,31447,31447,31447,NaN,0,0
24.5,31659,31659,31659,NaN,0,1
25.5,31895,31895,31895,NaN,0,0
26.5,31994,31994,31994,NaN,0,0
27.5,31830,31830,31830,NaN,0,0
28.5,32007,32007,32007,NaN,0,0
29.5,32084,32084,32084,NaN,0,1
30.5,31977,31977,31977,NaN,0,0
31.5,32196,32196,32196,NaN,0,0
32.5,32237,32237,32237,NaN,0,0
33.5,32173,32173,32173,NaN,0,0
34.5,31956,31956,31956,NaN,0,1
35.5,31684,31684,31684,NaN,0,0
36.5,32240,32240,32240,NaN,0,0
37.5,32046,32046,32046,NaN,0,0
38.5,32037,32037,32037,NaN,0,0
39.5,32332,32332,32332,NaN,0,1
40.5,2012,2012,2012,NaN,0,0
41.5,1759,1759,1759,NaN,0,0
42.5,1668,1668,1668,NaN,0,0
43.5,1646,1646,1646,NaN,0,0
44.5,1608,1608,1608,NaN,0,1
45.5,1458,1458,1458,NaN,0,0
46.5,1444,1444,1444,NaN,0,0
47.5,1363,1363,1363,NaN,0,0
48.5,1333,1333,1333,NaN,0,0
49.5,1371,1371,1371,NaN,0,1
50.5,1313,1313,1313,NaN,0,0
51.5,1285,1285,1285,NaN,0,0
52.5,1300,1300,1300,NaN,0,0
53.5,1177,1177,1177,NaN,0,0
54.5,1164,1164,1164,NaN,0,1
55.5,1134,1134,1134,NaN,0,0
56.5,1164,1164,1164,NaN,0,0
57.5,1119,1119,1119,NaN,0,0
58.5,1143,1143,1143,NaN,0,0
59.5,1047,1047,1047,NaN,0,1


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
15.5,1141,1141,1141,NaN,0,0
16.5,1131,1131,1131,NaN,0,0
17.5,1125,1125,1125,NaN,0,0
18.5,1179,1179,1179,NaN,0,0
19.5,1188,1188,1188,NaN,0,1
20.5,1168,1168,1168,NaN,0,0
21.5,1153,1153,1153,NaN,0,0
22.5,1150,1150,1150,NaN,0,0
23.5,1130,1130,1130,NaN,0,0
24.5,1160,1160,1160,NaN,0,1
25.5,1131,1131,1131,NaN,0,0
26.5,1160,1160,1160,NaN,0,0
27.5,1230,1230,1230,NaN,0,0
28.5,1191,1191,1191,NaN,0,0
29.5,1220,1220,1220,NaN,0,1
30.5,1142,1142,1142,NaN,0,0
31.5,1165,1165,1165,NaN,0,0
32.5,1127,1127,1127,NaN,0,0
33.5,1214,1214,1214,NaN,0,0
34.5,1214,1214,1214,NaN,0,1
35.5,1190,1190,1190,NaN,0,0
36.5,1156,1156,1156,NaN,0,0
37.5,1181,1181,1181,NaN,0,0
38.5,1263,1263,1263,NaN,0,0
39.5,1211,1211,1211,NaN,0,1
40.5,930,930,930,NaN,0,0
41.5,883,883,883,NaN,0,0
42.5,886,886,886,NaN,0,0
43.5,906,906,906,NaN,0,0
44.5,945,945,945,NaN,0,1
45.5,908,908,908,NaN,0,0
46.5,896,896,896,NaN,0,0
47.5,866,866,866,NaN,0,0
48.5,847,847,847,NaN,0,0
49.5,933,933,933,NaN,0,1
50.5,934,934,934,NaN,0,0
51.5,938,938,938,NaN,0,0
52.5,945,945,945,NaN,0,0
53.5,883,883,883,NaN,0,0
54.5,882,882,882,NaN,0,1
55.5,877,877,877,NaN,0,0
56.5,912,912,912,NaN,0,0
57.5,882,882,882,NaN,0,0
58.5,919,919,919,NaN,0,0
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
16.5,907,907,907,NaN,0,0
17.5,880,880,880,NaN,0,0
18.5,883,883,883,NaN,0,0
19.5,920,920,920,NaN,0,1
20.5,888,888,888,NaN,0,0
21.5,864,864,864,NaN,0,0
22.5,899,899,899,NaN,0,0
23.5,863,863,863,NaN,0,0
24.5,856,856,856,NaN,0,1
25.5,843,843,843,NaN,0,0
26.5,847,847,847,NaN,0,0
27.5,953,953,953,NaN,0,0
28.5,915,915,915,NaN,0,0
29.5,923,923,923,NaN,0,1
30.5,874,874,874,NaN,0,0
31.5,875,875,875,NaN,0,0
32.5,862,862,862,NaN,0,0
33.5,954,954,954,NaN,0,0
34.5,904,904,904,NaN,0,1
35.5,894,894,894,NaN,0,0
36.5,865,865,865,NaN,0,0
37.5,850,850,850,NaN,0,0
38.5,929,929,929,NaN,0,0
39.5,885,885,885,NaN,0,1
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
y_low = 627.43544
y_high = 77253.308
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
