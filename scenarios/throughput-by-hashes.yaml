question: What does each further hash cost a Bloom filter in time?

keys:
  count: 500k

filters:
  - type: bloom
    bits_per_key: 16
    hashes: [1, 2, 4, 6, 8, 11, 16]

# A lookup of a key that exists tests every position; one of an absent key mostly stops early.
speed:
  hit_ratio: [0%, 100%]
  repeats: 3
  lookups: 300k
