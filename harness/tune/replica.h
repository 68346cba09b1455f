// A contender's pick, built for real: at full size, or with fewer keys in a filter as much smaller.
#pragma once

#include "harness/measure/trial.h"
#include "harness/tune/contender.h"

typedef struct {
    Trial trial;
    uint64_t rows; // that stand for the contender's
    double scale;  // the contender's rows over those
} Replica;

// Builds it with at most `most_rows` keys, in at most `most_bytes`, leaving room in the key space for `times` as many.
// Call trial_close on its trial even if it fails.
bool replica_build(Replica *replica, const Contender *contender, uint64_t most_rows, uint64_t most_bytes,
                   uint64_t times, Error *error);

// Probes it until the rate is within `precision` and clear of any `limit`, or `most_probes` are spent. The rates and
// bytes in the snapshot are scaled to the full size, the former by the ratio of the two models.
void replica_measure(Replica *replica, const Contender *contender, uint64_t most_probes, double precision, double limit,
                     Snapshot *snapshot);

// The pick's bytes at full size when the replica has grown to `bytes`.
uint64_t replica_full_bytes(const Replica *replica, const Contender *contender, uint64_t bytes);
