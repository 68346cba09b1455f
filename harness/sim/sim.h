// One run of the simulator: the parts of the stack, and the few operations that all of them use.
#pragma once

#include "harness/sim/breaker.h"
#include "harness/sim/cache.h"
#include "harness/sim/cache_server.h"
#include "harness/sim/decisions.h"
#include "harness/sim/events.h"
#include "harness/sim/flights.h"
#include "harness/sim/keeper.h"
#include "harness/sim/limiter.h"
#include "harness/sim/replica.h"
#include "harness/sim/stampede.h"
#include "harness/sim/store.h"
#include "harness/sim/writes.h"

struct Sim {
    Scheduler scheduler;
    Timer interval;
    int64_t interval_end_ns;
    bool started;          // the cache is warm and the filter loaded
    bool starts_unsettled; // as warm_start says
    bool has_cache;

    Defence defence;
    Pattern pattern;
    Pool reads, loads, writes;
    Deadlines timeouts, write_buffer;
    Link untimed; // reads that wait to retry, or for Redis with no risk of timing out; by their deadline's link
    Flights flights;
    Decisions decisions;

    CacheServer server;
    Cache cache;
    Replica replica;
    Prewarmer prewarmer;
    Rows rows;
    Limiter limiter;
    Keeper keeper;
    Database database;
    Breaker breaker;

    TrafficPlan plan;
    Requests *requests;
    RequestBlock block;
    Event events[EVENTS_MOST];
    Recorder recorder;
};

// A stack at time 0, or NULL. The case must outlive it. sim_close takes NULL too.
Sim *sim_open(const Case *c, WarmUp warm_up, Sink *sink, Error *error);
void sim_close(Sim *sim);

// Serves the requests in sim->block. False if the run has failed.
bool sim_serve_block(Sim *sim);
bool sim_close_interval(Sim *sim, int64_t end_ns, bool last);

static inline int64_t sim_now(const Sim *sim) { return sim->scheduler.now_ns; }
static inline TrafficCounts *sim_counts(Sim *sim) { return &sim->recorder.counts; }

// Stops the run unless `ok`; whatever failed has set scheduler.error.
static inline bool sim_require(Sim *sim, bool ok) {
    if (!ok)
        sim->scheduler.failed = true;
    return ok;
}

// NULL if the run has failed.
static inline void *sim_take(Sim *sim, Pool *pool) {
    void *object = pool_take(pool, sim->scheduler.error);
    sim_require(sim, object != NULL);
    return object;
}

static inline void sim_after(Sim *sim, Timer *timer, int64_t delay_ns) {
    scheduler_set(&sim->scheduler, timer, sim_now(sim) + delay_ns, TURN_WORK);
}

// Moves time on to the earliest timer, and fires it.
static inline void sim_step(Sim *sim) {
    recorder_reach(&sim->recorder, sim->scheduler.next_ns);
    scheduler_step(&sim->scheduler, sim);
}

// Fires the timers up to and at `time_ns`, and makes that the time. False if the run has failed.
static inline bool sim_advance(Sim *sim, int64_t time_ns) {
    Scheduler *scheduler = &sim->scheduler;
    while (scheduler->next_ns <= time_ns && !scheduler->failed)
        sim_step(sim);
    recorder_reach(&sim->recorder, time_ns);
    scheduler->now_ns = time_ns;
    return !scheduler->failed;
}

// Whether a request of the open block gets past the filter now.
static inline bool keeper_passes_at(Sim *sim, const RequestBlock *block, size_t index) {
    if (__builtin_expect(index >= sim->keeper.ahead.valid_until, 0))
        keeper_look_ahead(sim, block, index);
    if (__builtin_expect(sim->keeper.ahead.gained && !sim->keeper.ahead.passes[index], 0))
        return keeper_passes(sim, block->keys[index]);
    return sim->keeper.ahead.passes[index] != 0;
}
