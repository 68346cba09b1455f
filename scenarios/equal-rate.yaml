question: For the same false-positive rate, which design takes the least memory?

keys:
  count: 300k

# No filter can take less than log2(1 / rate) bits a key; the plot shows that bound.
filters:
  - type: [bloom, blocked-bloom, counting-bloom, scalable-bloom, cuckoo, quotient, xor, fuse, ribbon]
    fpr: [3%, 1%, 0.1%, 0.01%]

accuracy:
  probes: auto           # until each rate is known to within 10%
