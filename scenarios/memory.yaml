question: How much memory do a hash set, a bitmap and a Bloom filter take for dense and for sparse ids?

# A million ids, drawn from an ever wider range. A bitmap pays for every id that could exist,
# a hash set for the bytes of those that do, and a Bloom filter only for the rate.
keys:
  count: 1M
  layout: random
  range: [1M, 4M, 16M, 64M, 256M, 1G]

filters:
  - type: exact
  - type: bitmap
  - type: bloom
    fpr: 1%

accuracy:
  probes: 500k
