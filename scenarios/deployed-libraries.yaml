question: What do deployed libraries deliver when configured for 1%, at 1 to 10 times their capacity?

# Each twin sets the same bits as the real library; see docs/twins.md. Put in your own
# key count, prefix and rate, and the results are those of your production filter.

keys:
  count: 100k                     # today's rows, and so every filter's capacity
  prefix: "student:"
  growth: [1, 1.5, 2, 3, 5, 10]   # the rows that it ends up holding

filters:
  - {type: guava, fpr: 1%}            # never grows: overfilling is silent
  - {type: redisson, fpr: 1%}         # the same, and above its target from the start
  - {type: redisbloom-bf, fpr: 1%}    # BF.RESERVE: adds layers, and pays in memory
  - name: bf-nonscaling               # keeps its rate by refusing keys, which then test absent
    type: redisbloom-bf
    fpr: 1%
    expansion: 0
  - {type: redisbloom-cf}             # CF.RESERVE has no rate to set; each new table adds to it

accuracy:
  probes: 1M

report:
  x: keys.growth
