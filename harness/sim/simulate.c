// Assembles the stack, runs the requests through it, and writes the rows.
#include "harness/sim/simulate.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness/sim/notes.h"
#include "harness/sim/sim.h"

static bool close_interval(Sim *sim, int64_t end_ns, bool last) {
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
    sim->interval_end_ns = time_min(sim_now(sim) + sim->plan.c->traffic.interval_ns, sim->plan.duration_ns);
    scheduler_set(&sim->scheduler, &sim->interval, sim->interval_end_ns, TURN_INTERVAL);
}

static void next_interval(Sim *sim, Timer *timer) {
    (void)timer;
    if (sim_now(sim) / sim->plan.c->traffic.interval_ns >= TIMELINE_ROWS_MOST)
        sim_require(sim,
                    error_setting(sim->scheduler.error, "traffic.interval",
                                  "the trace runs past %s, which makes over %s timeline rows; set a longer interval",
                                  text_time((double)sim_now(sim)).text, text_count(TIMELINE_ROWS_MOST).text));
    else if (sim_require(sim, close_interval(sim, sim_now(sim), false)))
        open_interval(sim);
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
    cache_server_init(&sim->server, &c->cache, c->seed);
    sim->rows = (Rows){plan->rows, plan->rows, .records.record_bytes = sizeof(Row)};
    sim->limiter = limiter_make(&c->database);
    breaker_init(&sim->breaker, &c->database);
    database_init(&sim->database, &c->database, c->seed);
    recorder_init(&sim->recorder, plan, "model", sink);
    reads_init(sim);
    write_behind_init(sim);
    flights_init(sim, sim->defence.locks, sim->defence.leases ? c->cache.lock_lease_ns : TIME_NEVER);
    sim->requests = requests_open(plan, error);
    if (sim->requests == NULL || !cache_open(&sim->cache, plan, error) || !keeper_open(sim) || !store_warm(sim) ||
        !keeper_load(sim))
        return false;
    sim->started = true;
    open_interval(sim);
    events_schedule(sim);
    if (plan->warm == WARM_COLD)
        prewarm_start(sim);
    return !sim->scheduler.failed;
}

static void dismantle(Sim *sim) {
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

static bool serve(Sim *sim, size_t block_most, Sink *sink, Error *error) {
    RequestBlock *block = &sim->block;
    for (uint64_t blocks = 0; requests_next(sim->requests, block_most, block, error); blocks++) {
        if (block->count == 0)
            return true;
        if (!follow_trace(sim, error))
            return false;
        reads_serve(sim, block);
        if (sim->scheduler.failed || sim->cache.failed)
            return false;
        if (blocks % 256 == 0 && sim->plan.duration_ns != TIME_NEVER)
            sink_progress(sink, (double)sim_now(sim) / (double)sim->plan.duration_ns);
    }
    return false;
}

static bool stalled_for_good(const Sim *sim) {
    const Case *c = sim->plan.c;
    for (const EventSettings *event = c->events; event < c->events + c->event_count; event++)
        if (event->type == EVENT_DATABASE_STALL && event->at_ns <= sim_now(sim) && event->for_ns == TIME_NEVER)
            return true;
    return false;
}

// Whether a trace's last requests are still under way, and can yet end.
static bool is_busy(const Sim *sim) {
    const Database *database = &sim->database;
    const bool reads = recorder_in_flight(&sim->recorder) > 0;
    const bool runs = database->idle < database_connections(&sim->plan.c->database);
    if (database->stalls > 0 && stalled_for_good(sim))
        return runs || (reads && sim->timeouts.length_ns != TIME_NEVER);
    const bool buffers = !list_is_empty(&sim->write_buffer.pending) && sim->server.outages == 0;
    return reads || runs || buffers || database->waiting > 0;
}

// Leaving out the reads that still wait would flatter a stack that has stopped. An age is only a lower bound on a
// latency, so it counts where it is above the mean.
static void count_unfinished(Sim *sim, int64_t end_ns) {
    Recorder *recorder = &sim->recorder;
    const HistogramSummary ended = histogram_summarize(&recorder->all_latencies);
    const Link *open = &sim->timeouts.pending;
    for (Link *link = open->next; link != open; link = link->next) {
        const int64_t age_ns = end_ns - OWNER(link, Read, deadline.link)->arrived_ns;
        if ((double)age_ns > fmax(0, ended.mean))
            histogram_add(&recorder->all_latencies, age_ns);
        recorder->overdue += (double)age_ns > fmax(0, 2 * ended.p999);
    }
}

static bool finish(Sim *sim) {
    Scheduler *scheduler = &sim->scheduler;
    int64_t end_ns = sim->plan.duration_ns;
    if (end_ns != TIME_NEVER) {
        sim_advance(sim, end_ns - 1);
    } else {
        sim->prewarmer.next_rank = sim->plan.loaded_rows;
        while (!scheduler->failed && is_busy(sim))
            scheduler_step(scheduler, sim);
        end_ns = sim_now(sim) + 1;
    }
    if (scheduler->failed || sim->cache.failed || !close_interval(sim, end_ns, true))
        return false;
    count_unfinished(sim, end_ns);
    return true;
}

static bool report(const Sim *sim, Sink *sink, Error *error) {
    TrafficRow row = recorder_total(&sim->recorder);
    notes_describe(sim, &row);
    return sink->add(sink, &traffic_table, &row, error);
}

static bool report_unfit(const Case *c, Sink *sink, Error *error) {
    TrafficRow row;
    table_blank(&traffic_table, &row);
    snprintf(row.counts.source, sizeof row.counts.source, "model");
    note_add(row.note, "%s", error->message);
    row.achieved = achieved_nothing();
    row.achieved.unfit = true;
    row.judgement = verdict_judge(&c->goal, &row.achieved);
    return sink->add(sink, &traffic_table, &row, error);
}

bool traffic_simulate(const Case *c, size_t block, Sink *sink, Error *error) {
    Sim *sim = calloc(1, sizeof *sim);
    if (sim == NULL)
        return error_no_memory(error);
    bool ok = traffic_plan(c, &sim->plan, error) && assemble(sim, sink, error);
    if (ok)
        ok = serve(sim, block, sink, error) && finish(sim) && report(sim, sink, error);
    else if (error->kind == ERROR_UNFIT)
        ok = report_unfit(c, sink, error);
    dismantle(sim);
    return ok;
}

static bool run(const Case *c, Sink *sink, Error *error) { return traffic_simulate(c, REQUEST_BLOCK, sink, error); }

const Experiment traffic_experiment = {
    .name = "traffic", .tables = {&traffic_table, &timeline_table}, .check = traffic_check, .run = run};
