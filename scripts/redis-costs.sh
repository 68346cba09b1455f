#!/bin/sh
# Measures how long Redis works on a GET and on each kind of filter lookup, and prints the table of
# docs/validation.md. It starts its own server on loopback, and wants an idle machine with two cores.
# Usage: redis-costs.sh [OPTION...]. The options go to redis-server; BF.* and CF.* are skipped if it lacks them.
set -eu
port=${PORT:-16399}
lookups=200000
rounds="1 2 3 4 5"
scratch=$(mktemp -d)

redis-server --bind 127.0.0.1 --port "$port" --dir "$scratch" --save '' "$@" >"$scratch/log" &
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server"; rm -rf "$scratch"' EXIT
until grep -q 'Ready to accept' "$scratch/log"; do
    kill -0 "$server" || { cat "$scratch/log" >&2 && exit 1; }
    sleep 0.1
done

cli() { redis-cli -h 127.0.0.1 -p "$port" "$@"; }
load() { redis-benchmark -h 127.0.0.1 -p "$port" -q -c 50 -r 1000000 "$@" >/dev/null; }
busy_s() { cli info cpu | awk -F: '/^used_cpu_(sys|user):/ { sum += $2 } END { printf "%.6f", sum }'; }

# measure NAME COMMANDS COMMAND...: each lookup is so many commands, sent together.
measure() {
    name=$1 commands=$2
    shift 2
    before=$(busy_s)
    load -n $((lookups * commands)) -P "$commands" "$@"
    echo "$name|$before|$(busy_s)" >>"$scratch/times"
}

# redis-benchmark pads its random numbers with zeros, which GETBIT refuses, so the offsets are fixed.
offsets() { seq 500009 500009 $((500009 * $1)); }

# The calls that Redisson's script makes: two HGETs to check its settings, and a GETBIT for each hash.
script=$(cli script load "
    local clear = 0
    for _, field in ipairs{'bits', 'hashes'} do assert(redis.call('hget', KEYS[1], field)) end
    for _, offset in ipairs(ARGV) do clear = clear + 1 - redis.call('getbit', KEYS[2], offset) end
    return clear")
cli hset settings bits 9585058 hashes 7 >/dev/null
cli setbit bitmap 9585057 1 >/dev/null
load -n 3000000 -P 100 set key:__rand_int__ "$(printf '%0100d' 0)"
modules=$(cli command info bf.add | grep -ci '^bf.add$' || true)
if [ "$modules" -gt 0 ]; then
    cli bf.reserve one-layer 0.01 1000000 >/dev/null
    cli cf.reserve one-table 1000000 >/dev/null
    cli cf.reserve many-tables 65536 >/dev/null
    for filter in one-layer many-layers; do load -n 2000000 -P 100 bf.add $filter key:__rand_int__; done
    for filter in one-table many-tables; do load -n 700000 -P 100 cf.add $filter key:__rand_int__; done
    layers=$(cli bf.info many-layers | sed -n '/Number of filters/{n;p;}')
    tables=$(cli cf.info many-tables | sed -n '/Number of filters/{n;p;}')
fi

for _ in $rounds; do
    measure "GET of 100 bytes" 1 get key:__rand_int__
    for hashes in 1 7 14; do measure "$hashes GETBIT in a pipeline" $hashes getbit bitmap 500009; done
    for hashes in 1 7 14; do
        # shellcheck disable=SC2046 # one word for each offset
        measure "script with $hashes GETBIT" 1 evalsha "$script" 2 settings bitmap $(offsets $hashes)
    done
    [ "$modules" -gt 0 ] || continue
    measure "BF.EXISTS, 1 layer" 1 bf.exists one-layer absent:__rand_int__
    measure "BF.EXISTS, $layers layers" 1 bf.exists many-layers absent:__rand_int__
    measure "CF.EXISTS, 1 table" 1 cf.exists one-table absent:__rand_int__
    measure "CF.EXISTS, $tables tables" 1 cf.exists many-tables absent:__rand_int__
done

echo "| lookup | Redis's time (us) | range | lookups a second |"
echo "| --- | --- | --- | --- |"
awk -F'|' -v lookups=$lookups '
    !($1 in count) { names[++kinds] = $1 }
    {
        time = ($3 - $2) / lookups * 1e6
        for (i = ++count[$1]; i > 1 && times[$1, i - 1] > time; i--)
            times[$1, i] = times[$1, i - 1]
        times[$1, i] = time
    }
    END {
        for (k = 1; k <= kinds; k++) {
            name = names[k]
            median = times[name, int((count[name] + 1) / 2)]
            printf "| %s | %.1f | %.1f to %.1f | %d,000 |\n", name, median, times[name, 1], times[name, count[name]],
                1e3 / median + 0.5
        }
    }' "$scratch/times"
