question: How fast is each filter as its table outgrows the CPU's caches?

keys:
  count: [10k, 100k, 1M, 10M]     # add 100M to leave the last-level cache far behind

filters:
  - {type: bitmap}
  - {type: bloom, bits_per_key: 12, hash: mix64}
  - {type: blocked-bloom, bits_per_key: 12, hash: mix64}
  - {type: cuckoo, fingerprint_bits: 12, hash: mix64}

speed:
  hit_ratio: 50%
  repeats: 3
  lookups: 500k
