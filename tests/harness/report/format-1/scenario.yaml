name: "stored"
question: "Does a filter keep the attack off the database?"
seed: 1..2
keys:
  count: 2k
  first: 0
  layout: sequential
  range: auto
  absent: random
  growth: 1x
  integers: false
  header: auto
  nulls: refuse
  spaces: auto
  escapes: auto
  verbatim: false
filters:
- type: none
  name: "none"
  location: auto
  sync: 0
  when_lost: reject
  filled_from: database
  rebuild_every: never
  scan_rate: 1M/s
- type: bloom
  name: "bloom"
  hashes: auto
  unsafe_delete: false
  capacity: auto
  hash: xxh3
  hash_bits: 64
  location: auto
  sync: 0
  when_lost: reject
  filled_from: database
  rebuild_every: never
  scan_rate: 1M/s
accuracy:
  probes: 20k
  precision: 10%
  delete: 0
  add: 0
  delete_absent: 0
traffic:
  duration: 4s
  rate: 500/s
  zipf: 0.99
  absent: 0%
  inserts: 0
  updates: 0
  deletes: 0
  recent: 0%
  recent_rows: 100
  app_servers: 1
  timeout: 1s
  retries: 0
  retry_backoff: 0
  retry_jitter: 0%
  interval: 1s
cache:
  capacity: unlimited
  memory: unlimited
  value_size: 100
  max_qps: none
  policy: lru
  samples: 5
  latency: 200us
  latency_sigma: 0
  timeout: 100ms
  on_outage: database
  ttl: 5m
  ttl_jitter: 0%
  null_ttl: none
  null_on_insert: delete
  warm: auto
  prewarm_rate: none
  prewarm_keys: auto
  stampede: none
  lock_lease: 10s
  waiter_memory: 64KiB
  xfetch_beta: 1
  hard_ttl: auto
  pattern: cache-aside
  write_delay: 1s
  fill_on_insert: false
database:
  max_qps: 1k/s
  service_time: 2ms
  distribution: lognormal
  sigma: 0.5
  queue: 10k
  abandoned: drop
  rate_limit: none
  rate_burst: auto
  breaker: none
  breaker_window: 100
  breaker_open: 5s
events:
- type: attack
  name: "attack"
  at: 1s
  for: 2s
  rate: 3k/s
  ids: fresh
  pool: 1k
goal:
  max_db_qps: 1k/s
setups:
- name: "default"
