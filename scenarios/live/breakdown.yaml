question: Does the model predict what the real stack does when one hot key expires?

# filterbench live --database mariadb --pad-queries
keys: {count: 1k, prefix: "student:"}

traffic: {duration: 10s, rate: 0, app_servers: 10, timeout: 2s, interval: 500ms}
cache: {warm: preload, ttl: 2s, stampede: [none, singleflight, lock]}
database: {connections: 64, service_time: 100ms, distribution: fixed}

events:
  - {type: hot-key, at: 0, rate: 2k/s}
