// Brings a cache to its steady state by running it, where the model of residence.h does not hold.
#pragma once

#include "harness/sim/warm.h"

// Rows of consecutive ranks with nearly equal rates.
typedef struct {
    uint64_t first, count;
    double reads, updates; // of each row, a second
} Band;

enum { BANDS_MOST = 2048 };

// The calm traffic before time 0.
typedef struct {
    const TrafficPlan *plan;
    const Band *bands;
    size_t band_count;
    double null_rate;  // reads a second that store a null entry
    bool updates_fill; // an update sets the entry instead of deleting it
    double turnover_s; // about how long an entry that nobody reads stays; finite
} CalmTraffic;

// How long the burn-in lasts: a few turnovers, or 0 if even one would cost too much.
double burn_in_seconds(const CalmTraffic *calm);
// The memory that it needs.
double burn_in_bytes(const TrafficPlan *plan);

// Fills a cache of its own with `entries`, in their order, serves the traffic for `seconds`, and gives `visit` what
// the cache then holds, in the order in which it would evict them. The plan's cache must have a limit.
bool burn_in(const CalmTraffic *calm, double seconds, const WarmEntry *entries, size_t count, WarmVisit *visit,
             void *context, Error *error);
