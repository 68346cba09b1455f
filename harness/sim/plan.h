// What a case's traffic settings come to, with every `auto` resolved. Making it allocates nothing.
#pragma once

#include "harness/scenario/case.h"
#include "workloads/arrivals.h"

// The cache's room and what an entry takes of it: in entries, or in bytes under `cache.memory`.
typedef struct {
    uint64_t limit; // COUNT_UNSET if there is none
    uint64_t row_cost, null_cost;
} CacheRoom;

typedef struct {
    const Case *c;
    int64_t duration_ns; // TIME_NEVER: until the trace's last request has ended
    Pace pace;           // of ordinary traffic

    bool has_keys; // without them every key of the trace exists, and `keys` is not set
    KeySpace keys;
    uint64_t rows; // at time 0; KEY_ABSENT without keys

    bool has_filter, filter_in_redis;
    FilterPlan filter; // set if has_filter

    WarmStart warm;
    CacheRoom room;
    int64_t grace_ns;     // how long past its TTL a row's entry is still served
    uint64_t loaded_rows; // how many rows a preload or a pre-warming loads
    double entries_most;  // a bound on the rows in the cache at once; infinite for a trace with no capacity
    double nulls_most;    // an estimate of the null entries at once
    double reads;         // generated ones, events' included
} TrafficPlan;

// TIME_NEVER for a trace that runs to its end.
int64_t traffic_duration_ns(const Case *c);

// The case must outlive the plan. ERROR_UNFIT if its filter cannot be made.
bool traffic_plan(const Case *c, TrafficPlan *plan, Error *error);

// The generated writes that are expected over the run.
double traffic_plan_writes(const TrafficPlan *plan);

// How many of the most popular rows have their state in a plain array; the rest cost memory only while they have any.
uint64_t traffic_plan_dense_rows(const TrafficPlan *plan);

// The memory that Redis takes for one string, with its share of the hash tables.
uint64_t redis_entry_bytes(uint64_t key_bytes, uint64_t value_bytes, bool has_ttl);

// How long it takes to read that many rows from the database for the filter.
static inline int64_t traffic_plan_scan_ns(const TrafficPlan *plan, uint64_t rows) {
    return (int64_t)fmin((double)rows / plan->c->deployment.scan_rate * SECOND_NS, 0x1p56);
}
