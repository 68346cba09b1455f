question: With my own keys and recorded traffic, plus an attack, what reaches the database?

# The two files are made up: 400 products, and a minute of requests. Paths are relative to this file, so point them at
# your own. docs/your-own-data.md lists the forms that they can take.

keys:
  file: data/products.csv
  column: id               # by name or number. Leave it out for one key a line
  prefix: "product:"       # the table holds 123, and the cache is asked for product:123

trace:                     # requests for keys that are not in the table are the real penetration traffic
  file: data/requests.csv
  format: csv              # or lines, twitter, meta-kvcache, oracle-general, redis-monitor
  column: key
  time_column: time
  op_column: op

filters:
  - {type: none}
  - {type: bloom, fpr: 1%}

events:                    # its ids are made to look like the real ones
  - {type: attack, at: 20s, for: 20s, rate: 500/s, ids: fresh}

setups:
  - {name: plain}
  - {name: null-cache, cache: {null_ttl: 60s}}
