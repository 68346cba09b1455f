// Settles one contender: searches with the model, confirms by measurement and simulation, and corrects until it holds.
#pragma once

#include "harness/tune/contender.h"

// How much may be spent on one contender. These are counts, not seconds, so that a search repeats exactly.
typedef struct {
    uint64_t most_keys, most_probes, most_bytes;
    unsigned seeds; // of traffic
    unsigned jobs;
    double traffic_hint; // a rate at which another filter met the goals on traffic; or NAN
} Effort;

// The model's answer alone, in `pick` and in the row's sizes. Goals on traffic play no part.
void settle_by_model(Contender *contender, const Effort *effort);

// Fills in the row. It fails only when the run cannot go on.
bool settle(Contender *contender, const Effort *effort, Error *error);

// Finds the highest rate, up to `ceiling`, at which the contender meets the goal under traffic in all its cases, and
// leaves that pick. If there is none, `met` is false and the pick is the nearest miss.
bool settle_traffic(Contender *contender, const Effort *effort, double ceiling, bool *met, Error *error);
