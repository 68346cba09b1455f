question: What does a poor hash do to a cuckoo filter's kick chains?

keys:
  count: 50k
  prefix: "order:"

# Each has room for all the keys. Keys with the same hash compete for the same 8 slots, and their kicks go in circles.
filters:
  - {type: cuckoo, name: 64-bit hash, fingerprint_bits: 12, growth: none}
  - {type: cuckoo, name: 15-bit hash, fingerprint_bits: 12, growth: none, hash_bits: 15}
  - {type: cuckoo, name: 13-bit hash, fingerprint_bits: 12, growth: none, hash_bits: 13}
  - {type: cuckoo, name: no hash, fingerprint_bits: 12, growth: none, hash: identity}     # the key's last 8 bytes

fill:
  steps: 50
  probes: 100k
  # copies: 4                # adding each key several times does the same to a good hash
