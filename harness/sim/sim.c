// Puts the stack together and takes it apart, and cuts its time into intervals.
#include "harness/sim/sim.h"

#include <stdlib.h>

bool sim_close_interval(Sim *sim, int64_t end_ns, bool last) {
    TrafficCounts *counts = sim_counts(sim);
    Keeper *keeper = &sim->keeper;
    cache_reap(&sim->cache, end_ns - 1);
    keeper_describe(keeper);
    const bool filters = sim->plan.has_filter && !(keeper->lost && sim->plan.c->deployment.when_lost == LOST_BYPASS);
    counts->cache_commands = sim->server.commands;
    counts->evictions = sim->cache.evictions;
    counts->cache_entries_peak = sim->cache.count;
    counts->null_entries_peak = sim->cache.null_count;
    counts->rows = sim->plan.has_keys ? sim->rows.count : COUNT_UNSET;
    counts->bytes = keeper->stats.bytes;
    counts->resizes = keeper->resizes;
    counts->filter_fpr = filters ? keeper->stats.fpr_model : 1;
    sim->server.commands = sim->cache.evictions = 0;
    const bool ok = recorder_close_interval(&sim->recorder, end_ns, last, sim->scheduler.error);
    counts->db_queue_peak = sim->database.waiting;
    counts->waiters_peak = sim->flights.waiters;
    return ok;
}

static void open_interval(Sim *sim) {
    sim->interval_end_ns = sim_now(sim) + sim->plan.c->traffic.interval_ns;
    scheduler_set(&sim->scheduler, &sim->interval, sim->interval_end_ns, TURN_INTERVAL);
}

static void next_interval(Sim *sim, Timer *timer) {
    (void)timer;
    if (sim_now(sim) / sim->plan.c->traffic.interval_ns >= TIMELINE_ROWS_MOST)
        sim_require(sim,
                    error_setting(sim->scheduler.error, "traffic.interval",
                                  "the trace runs past %s, which makes over %s timeline rows; set a longer interval",
                                  text_time((double)sim_now(sim)).text, text_count(TIMELINE_ROWS_MOST).text));
    else if (sim_require(sim, sim_close_interval(sim, sim_now(sim), false)))
        open_interval(sim);
}

// The filter comes first where it can, since the cache has only the room that it leaves.
static bool fill(Sim *sim, Error *error) {
    const bool filter_first = !sim->keeper.learns_from_cache;
    return (!filter_first || keeper_load(sim)) && cache_open(&sim->cache, &sim->plan, error) && store_warm(sim) &&
           (filter_first || keeper_load(sim));
}

static bool assemble(Sim *sim, Sink *sink, Error *error) {
    const TrafficPlan *plan = &sim->plan;
    const Case *c = plan->c;
    sim->scheduler = (Scheduler){.next_ns = TIME_NEVER, .error = error};
    sim->interval.fire = next_interval;
    sim->has_cache = c->cache.capacity != 0;
    sim->defence = stampede_defence(c->cache.stampede);
    sim->pattern = write_pattern(c->cache.pattern);
    sim->loads.object_bytes = sizeof(Load);
    sim->writes.object_bytes = sizeof(Write);
    sim->decisions = decisions_make(c);
    cache_server_init(&sim->server, plan);
    sim->rows = (Rows){plan->rows, plan->rows, .records.record_bytes = sizeof(Row)};
    sim->limiter = limiter_make(&c->database);
    breaker_init(&sim->breaker, &c->database);
    database_init(&sim->database, &c->database, c->seed);
    sim->database.unlimited_until_ns = plan->warm_up.length_ns;
    recorder_init(&sim->recorder, plan, &sim->database, &sim->server, "model", sink);
    reads_init(sim);
    write_behind_init(sim);
    flights_init(sim, sim->defence.locks, sim->defence.leases ? c->cache.lock_lease_ns : TIME_NEVER);
    sim->requests = requests_open(plan, error);
    if (sim->requests == NULL || !keeper_open(sim) || !fill(sim, error))
        return false;
    sim->started = true;
    open_interval(sim);
    events_schedule(sim);
    if (plan->warm == WARM_COLD)
        prewarm_start(sim);
    return !sim->scheduler.failed;
}

Sim *sim_open(const Case *c, WarmUp warm_up, Sink *sink, Error *error) {
    Sim *sim = calloc(1, sizeof *sim);
    bool ok = sim != NULL ? traffic_plan(c, &sim->plan, error) : error_no_memory(error);
    if (ok) {
        sim->plan.warm_up = warm_up;
        ok = assemble(sim, sink, error);
    }
    if (ok)
        return sim;
    sim_close(sim);
    return NULL;
}

void sim_close(Sim *sim) {
    if (sim == NULL)
        return;
    keeper_close(&sim->keeper);
    cache_close(&sim->cache);
    requests_close(sim->requests);
    flights_free(&sim->flights);
    replica_forget(&sim->replica);
    sparse_free(&sim->rows.records);
    pool_free(&sim->reads);
    pool_free(&sim->loads);
    pool_free(&sim->writes);
    scheduler_free(&sim->scheduler);
    free(sim);
}

// Rows that are numbered as they first appear are dense by nature, so the plain array follows them.
static bool follow_trace(Sim *sim, Error *error) {
    const uint64_t rows = requests_rows(sim->requests);
    Sparse *entries = &sim->cache.entries;
    return sim->plan.has_keys || rows <= entries->dense_count || sparse_widen(entries, 2 * rows, error);
}

bool sim_serve_block(Sim *sim) {
    if (!follow_trace(sim, sim->scheduler.error))
        return false;
    reads_serve(sim, &sim->block);
    return !sim->scheduler.failed && !sim->cache.failed;
}
