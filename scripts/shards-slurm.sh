#!/bin/sh
# Runs a scenario as a Slurm job array, and merges the shards into OUT once all have finished.
#
#   shards-slurm.sh SCENARIO SHARDS OUT [OPTION...]         the options go to `filterbench run`
#
# Run it on a login node: it submits itself twice, as the array and as the merge. The nodes must share the folder.
# FILTERBENCH is the program. Set sbatch's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, or edit these:
#SBATCH --job-name=filterbench
#SBATCH --cpus-per-task=4
set -eu
step=submit
case ${1:-} in --run-shard | --merge) step=$1 && shift ;; esac
if [ $# -lt 3 ]; then
    echo "usage: shards-slurm.sh SCENARIO SHARDS OUT [OPTION...]" >&2
    exit 2
fi
scenario=$1 shards=$2 out=$3
program=${FILTERBENCH:-filterbench}

case $step in
submit)
    mkdir -p -- "$out.shards"
    array=$(sbatch --parsable --array="1-$shards" --output="$out.shards/%a.log" "$0" --run-shard "$@")
    # On a federation, sbatch prints JOB;CLUSTER.
    sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$out.shards/merge.log" \
        "$0" --merge "$@"
    ;;
--run-shard)
    # SHARDS is not taken from the array's size, so that one task can be submitted again by itself.
    shift 3
    exec "$program" run "$scenario" --no-plots "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
        --out "$out.shards/$SLURM_ARRAY_TASK_ID"
    ;;
--merge)
    set --
    for shard in $(seq "$shards"); do
        set -- "$@" "$out.shards/$shard"
    done
    exec "$program" merge --out "$out" -- "$@"
    ;;
esac
