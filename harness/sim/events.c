// What each type of event does when it starts and when it ends.
#include "harness/sim/sim.h"

static void heat_key(Sim *sim, const EventSettings *event) {
    const int64_t expiry_ns = run_forced_expiry_ns(sim->plan.c, event);
    if (expiry_ns != TIME_NEVER)
        store_expire_at(sim, event->rank - 1, expiry_ns);
}

static void flush(Sim *sim, const EventSettings *event) {
    store_lose(sim, event->keep_filter);
    prewarm_start(sim);
}

static void fail_cache(Sim *sim, const EventSettings *event) {
    rebuild_suspend(sim);
    if (event_fails_over(event))
        replica_fail_over(sim, event->at_ns - event->replication_lag_ns);
    else
        store_lose(sim, event->keep_filter);
    sim->server.outages++;
}

static void restore_cache(Sim *sim, const EventSettings *event) {
    sim->server.outages--;
    rebuild_resume(sim);
    if (!event_fails_over(event) || sim->prewarmer.interrupted)
        prewarm_start(sim);
}

static void stall(Sim *sim, const EventSettings *event) {
    (void)event;
    database_stall(sim);
}

static void resume(Sim *sim, const EventSettings *event) {
    (void)event;
    database_resume(sim);
}

static void rebuild(Sim *sim, const EventSettings *event) { rebuild_start(sim, event->mode, event->for_ns); }

static const struct {
    void (*start)(Sim *sim, const EventSettings *event);
    void (*end)(Sim *sim, const EventSettings *event);
} effects[] = {
    [EVENT_HOT_KEY] = {heat_key},
    [EVENT_FLUSH] = {flush},
    [EVENT_CACHE_OUTAGE] = {fail_cache, restore_cache},
    [EVENT_DATABASE_STALL] = {stall, resume},
    [EVENT_FILTER_REBUILD] = {rebuild},
};

static void watch_replica(Sim *sim, Timer *timer) {
    (void)timer;
    sim->replica.watchers++;
}

// A row that was not cached when it became hot has been loaded by now.
static void heat_again(Sim *sim, Timer *timer) { heat_key(sim, OWNER(timer, Event, warning)->settings); }

static void start(Sim *sim, Timer *timer) {
    const EventSettings *event = OWNER(timer, Event, start)->settings;
    effects[event->type].start(sim, event);
}

static void end(Sim *sim, Timer *timer) {
    const EventSettings *event = OWNER(timer, Event, end)->settings;
    effects[event->type].end(sim, event);
}

static void schedule(Sim *sim, Event *event, const EventSettings *settings) {
    *event = (Event){settings, {settings->type == EVENT_HOT_KEY ? heat_again : watch_replica}, {start}, {end}};
    const int64_t expiry_ns = run_forced_expiry_ns(sim->plan.c, settings);
    if (expiry_ns != TIME_NEVER)
        scheduler_set(&sim->scheduler, &event->warning, (settings->at_ns + expiry_ns) / 2, TURN_EVENT);
    if (event_fails_over(settings))
        scheduler_set(&sim->scheduler, &event->warning, time_max(0, settings->at_ns - settings->replication_lag_ns),
                      TURN_EVENT);
    scheduler_set(&sim->scheduler, &event->start, settings->at_ns, TURN_EVENT);
    if (effects[settings->type].end != NULL)
        scheduler_set(&sim->scheduler, &event->end, event_end_ns(settings), TURN_EVENT);
}

// They are set in order of type, so that a rebuild follows a loss at the same instant however the two are listed.
void events_schedule(Sim *sim) {
    const Case *c = sim->plan.c;
    for (size_t type = 0; type < LENGTH(effects); type++)
        for (size_t i = 0; i < c->event_count && effects[type].start != NULL; i++)
            if (c->events[i].type == type)
                schedule(sim, &sim->events[i], &c->events[i]);
}
