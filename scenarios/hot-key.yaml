question: How many queries does one hot key cost each time that it expires, under each defence?

keys: {count: 1000}

traffic:
  duration: 45s
  rate: 0                    # only the hot key is read
  app_servers: 20
cache: {ttl: 10s, warm: preload}
database: {connections: 200, service_time: 200ms, distribution: fixed}   # a slow query: 1,000 a second

events:
  - {type: hot-key, at: 0, rate: 10k/s}

setups:
  - {name: no defence}
  - {name: singleflight, cache: {stampede: singleflight}}   # one load for each app server
  - {name: lock, cache: {stampede: lock}}                   # one load; see waiters_peak and waiter_bytes_peak
  - {name: xfetch, cache: {stampede: xfetch}}               # a few early loads, and nobody else waits
  - {name: stale, cache: {stampede: stale, hard_ttl: 20s}}  # one load, while the old value is served

goal: {max_db_qps: 1k/s}
