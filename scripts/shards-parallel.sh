#!/bin/sh
# Runs a scenario in shards with GNU parallel, on this machine or on others, and merges them into OUT.
#
#   shards-parallel.sh SCENARIO SHARDS OUT [OPTION...]      the options go to `filterbench run`
#
# WORKERS is parallel's --sshlogin: `1/host-a,1/host-b` runs one shard at a time on each of two machines, which must
# have filterbench, and the scenario and OUT at the same paths. The default, `1/:`, is one at a time on this machine.
# FILTERBENCH is the program.
set -eu
if [ $# -lt 3 ]; then
    echo "usage: shards-parallel.sh SCENARIO SHARDS OUT [OPTION...]" >&2
    exit 2
fi
scenario=$1 shards=$2 out=$3
shift 3
program=${FILTERBENCH:-filterbench}

# parallel hands its command to a shell, and replaces {} and the like in it, so the words are quoted and the shard's
# number has a mark of its own.
command=""
for word in "$program" run "$scenario" --no-plots "$@" --shard "@SHARD@/$shards" --out "$out.shards/@SHARD@"; do
    command="$command '$(printf '%s\n' "$word" | sed "s/'/'\\\\''/g; s/{/{''/g")'"
done
seq "$shards" | parallel --will-cite --sshlogin "${WORKERS:-1/:}" --workdir . -I @SHARD@ "$command >/dev/null" || {
    echo "Not every shard finished, so nothing was merged." >&2
    exit 3
}

set --
for shard in $(seq "$shards"); do
    set -- "$@" "$out.shards/$shard"
done
exec "$program" merge --out "$out" -- "$@"
