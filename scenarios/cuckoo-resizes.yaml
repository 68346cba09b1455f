question: What does it cost when a cuckoo filter outgrows its capacity?

keys:
  count: 600k

filters:
  # Doubles and reads every key again: a pause and a scan of the database, but the rate stays low.
  - {type: cuckoo, name: rehash, capacity: 25k, fingerprint_bits: 12, growth: rehash}
  # Adds a table: no pause, but each table adds to the rate and to the time of a lookup.
  - {type: cuckoo, name: chain, capacity: 25k, fingerprint_bits: 12, growth: chain}

fill:
  steps: 48
  probes: 300k

report:
  y: bytes
  x: keys
