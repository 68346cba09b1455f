// Notes are added from the gravest down, since a long one is cut.
#include "harness/sim/notes.h"

#include "harness/sim/sim.h"

static void describe_filter(const Sim *sim, TrafficRow *row) {
    const Keeper *keeper = &sim->keeper;
    const FilterPlan *filter = &sim->plan.filter;
    if (!sim->plan.has_filter)
        return;
    row->filter_refused = keeper->refused + keeper->serving.refused;
    row->filter_pause_ms = (double)keeper->longest_pause_ns / MILLISECOND_NS;
    note_add(row->note, "%s", filter->note);
    note_add(row->note, "%s", keeper->note);
    if (row->filter_refused > 0)
        note_add(row->note, "the filter refused %s rows", text_count((double)row->filter_refused).text);
    if (keeper->saw_insert && filter->spec.type->insert == NULL)
        note_add(row->note, "a static filter takes no inserts, so it rejects a new row until it is rebuilt");
    else if (keeper->saw_delete && !filter->removes)
        note_add(row->note, "it cannot remove keys, so deleted rows pass until it is rebuilt");
    const Filter *serving = keeper->serving.filter;
    if (serving != NULL && !filter->grows && (filter->spec.type->traits & FILTER_TAKES_CAPACITY) != 0 &&
        serving->held > serving->plan.capacity + serving->plan.capacity / 20)
        note_add(row->note, "overfilled: it ends with %s times its capacity",
                 text_number((double)serving->held / (double)serving->plan.capacity).text);
    if (keeper->lost)
        note_add(row->note, "Redis lost the filter, and it was not rebuilt");
}

static void describe_trace(const Sim *sim, TraceSummary trace, TrafficRow *row) {
    const Case *c = sim->plan.c;
    row->trace_requests = trace.requests;
    row->trace_keys = trace.distinct_keys;
    row->trace_absent = (double)trace.absent_requests / (double)trace.requests;
    row->trace_zipf = trace.zipf;
    if (trace.skipped > 0)
        note_add(row->note, "%s of the trace's records were skipped", text_count((double)trace.skipped).text);
    if (trace.span_ns != TIME_NEVER && trace.span_ns > 0)
        row->trace_rate = (double)trace.requests / time_seconds(trace.span_ns);
    if (trace.span_ns != TIME_NEVER && settings_changed(&traffic_settings, "rate", &c->traffic))
        note_add(row->note, "traffic.rate has no effect, since the trace has its own times");
    static const char *const shapes[] = {"zipf", "absent", "recent"};
    for (size_t i = 0; i < LENGTH(shapes); i++)
        if (settings_changed(&traffic_settings, shapes[i], &c->traffic))
            note_add(row->note, "traffic.%s has no effect, since the trace gives the reads", shapes[i]);
    if (c->cache.warm == WARM_STEADY || c->cache.warm == WARM_PRELOAD || !isnan(c->cache.prewarm_rate))
        note_add(row->note, "the cache starts empty and is not pre-warmed, since a trace's popular keys are not known");
    if (sim->plan.warm_up.filling_qps > 0)
        note_add(row->note, "the cache is still filling when the warm-up ends, so its hit ratio may be too low");
    if (c->cache.warm == WARM_COLD && c->trace.warm_up_ns != TIME_NEVER)
        note_add(row->note, "warm_up has no effect with cache.warm: cold");
    if (c->trace.as_reads && c->cache.ttl_ns < sim_now(sim))
        note_add(row->note, "entries expire after cache.ttl, which adds misses to those of a cache simulator");
    for (const EventSettings *event = c->events; event < c->events + c->event_count; event++)
        if (event->at_ns > sim_now(sim))
            note_add(row->note, "the trace ended before the event %s", event->name);
}

// These are no mistakes, since another case of the scenario may well use the setting.
static void note_idle_settings(const TrafficPlan *plan, char note[NOTE_BYTES]) {
    const Case *c = plan->c;
    const CacheSettings *cache = &c->cache;
    const DatabaseSettings *database = &c->database;
    const struct {
        const SettingTable *table;
        const void *section;
        const char *name, *needs;
        bool used;
    } rules[] = {
        {&traffic_settings, &c->traffic, "recent_rows", "recent", c->traffic.recent > 0},
        {&traffic_settings, &c->traffic, "retry_backoff", "retries", c->traffic.retries > 0},
        {&traffic_settings, &c->traffic, "retry_jitter", "retry_backoff", c->traffic.retry_backoff_ns > 0},
        {&cache_settings, cache, "value_size", "memory", cache->memory != COUNT_UNSET},
        {&cache_settings, cache, "policy", "capacity or memory", plan->room.limit != COUNT_UNSET},
        {&cache_settings, cache, "samples", "policy: redis-lru", cache->policy == POLICY_REDIS_LRU},
        {&cache_settings, cache, "prewarm_keys", "prewarm_rate or warm: preload",
         plan->warm == WARM_PRELOAD || !isnan(cache->prewarm_rate)},
        {&cache_settings, cache, "lock_lease", "stampede: lock", cache->stampede == STAMPEDE_LOCK},
        {&cache_settings, cache, "xfetch_beta", "stampede: xfetch", cache->stampede == STAMPEDE_XFETCH},
        {&cache_settings, cache, "hard_ttl", "stampede: stale", cache->stampede == STAMPEDE_STALE},
        {&cache_settings, cache, "write_delay", "pattern: write-behind", cache->pattern == PATTERN_WRITE_BEHIND},
        {&database_settings, database, "sigma", "distribution: lognormal", database->distribution == SERVICE_LOGNORMAL},
        {&database_settings, database, "rate_burst", "rate_limit", !isnan(database->rate_limit)},
        {&database_settings, database, "breaker_window", "breaker", !isnan(database->breaker)},
        {&database_settings, database, "breaker_open", "breaker", !isnan(database->breaker)},
        {&deployment_settings, &c->deployment, "when_lost", "location: redis", plan->filter_in_redis},
    };
    for (size_t i = 0; i < LENGTH(rules); i++)
        if (!rules[i].used && settings_changed(rules[i].table, rules[i].name, rules[i].section))
            note_add(note, "%s has no effect without %s", rules[i].name, rules[i].needs);
    for (const EventSettings *event = c->events; event < c->events + c->event_count; event++) {
        if (event->type != EVENT_CACHE_OUTAGE || event_fails_over(event))
            continue;
        if (event->replica || event->failover_ns != TIME_NEVER)
            note_add(note, "the cache restarts, empty, before its replica would take over");
        else if (event->replication_lag_ns > 0 || settings_changed(&event_settings, "detection", event))
            note_add(note, "detection and replication_lag have no effect without replica: true");
    }
}

void notes_describe(const Sim *sim, const TraceSummary *trace, TrafficRow *row) {
    describe_filter(sim, row);
    if (trace != NULL)
        describe_trace(sim, *trace, row);
    if (row->achieved.doubts.needed_ns > 0 && row->judgement.outcome != VERDICT_UNPROVEN)
        note_add(row->note, "the run ends before the end of an event, or an expiry, that it should see, which takes %s",
                 text_time((double)row->achieved.doubts.needed_ns).text);
    requests_note(sim->requests, row->note);
    if (sim->starts_unsettled)
        note_add(row->note, "the steady state of this cache.policy is too costly to reach here, so the cache starts "
                            "from an approximation, and its first hit ratio may be too high");
    if (sim->has_cache && sim->plan.room.limit < sim->plan.room.row_cost)
        note_add(row->note, "cache.memory has no room for a single entry");
    note_idle_settings(&sim->plan, row->note);
}
