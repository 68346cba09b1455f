#!/bin/sh
# Holds the model against a private Redis and MariaDB, and prints the table of docs/validation.md.
# Usage: validate.sh PROGRAM FOLDER. It runs in real time, for about two minutes, and wants an idle machine.
set -eu
program=$1
folder=$2
scenarios=$(dirname "$0")/../scenarios/live
names="penetration avalanche breakdown failover"

for name in $names; do
    # Unpadded, a query on a small local table is too quick for anything to pile up behind it.
    pad=--pad-queries
    [ "$name" != penetration ] || pad=""
    "$program" live "$scenarios/$name.yaml" --database mariadb --out "$folder/$name" $pad
    echo
done

echo "| scenario | case | database queries | peak a second | median latency (ms) | p99 latency (ms) |"
echo "| --- | --- | --- | --- | --- | --- |"
for name in $names; do
    # The last five columns are case, figure, predicted, measured and error. What varies names the case.
    awk -F, -v name="$name" '
        function show(value) { return sprintf(value >= 100 ? "%.0f" : "%.3g", value) }
        NR == 1 { for (i = 6; i < NF - 4; i++) swept = $i; next }
        {
            n = $(NF - 4)
            label[n] = swept != "" ? swept " " $(NF - 5) : $2 != "default" ? $2 : $3
            cell[n, $(NF - 3)] = sprintf("%s / %s (%+.1f%%)", show($(NF - 2)), show($(NF - 1)), 100 * $NF)
        }
        END {
            for (i = 1; i <= n; i++)
                printf "| %s | %s | %s | %s | %s | %s |\n", name, label[i], cell[i, "db_queries"],
                    cell[i, "db_qps_peak"], cell[i, "latency_p50_ms"], cell[i, "latency_p99_ms"]
        }' "$folder/$name/validation.csv"
done
