question: Does the model predict the loss of a real Redis primary, with Sentinel and without?

# filterbench live --database mariadb --pad-queries
keys: {count: 10k, prefix: "student:"}

traffic: {duration: 14s, rate: 1500/s, updates: 20/s, retries: 1, retry_backoff: 50ms, interval: 500ms}
cache: {ttl: 1m, ttl_jitter: 10%, timeout: 100ms}
database: {connections: 16, service_time: 5ms}    # 3,200 queries a second

setups:
  - name: Sentinel
    events:
      - {type: cache-outage, at: 3s, replica: true, detection: 5s}
  - name: restart
    events:
      - {type: cache-outage, at: 3s, for: 3s}
