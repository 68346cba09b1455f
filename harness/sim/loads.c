// The life of a load, and what becomes of one whose caller has given up.
#include "harness/sim/sim.h"

static void complete(Sim *sim, Query *query) {
    Load *load = (Load *)query;
    if (!load->abandoned)
        breaker_report(&sim->breaker, false, load->trial, sim_now(sim));
    if (!load->wasted) {
        if (load->fills)
            store_fill(sim, query->key, query->snapshot, sim_now(sim) - load->began_ns);
        if (load->reader != NULL)
            read_answer(sim, load->reader, query->snapshot);
        if (load->shared)
            flight_land(sim, load);
    }
    pool_give(&sim->loads, load);
}

static void turn_away(Sim *sim, Load *load) {
    if (load->reader != NULL)
        read_fail(sim, load->reader);
    if (load->shared)
        flight_fail(sim, load);
    pool_give(&sim->loads, load);
}

static void offer(Sim *sim, Timer *timer) {
    Load *load = (Load *)OWNER(timer, Query, timer);
    TrafficCounts *counts = sim_counts(sim);
    const int64_t now_ns = sim_now(sim);
    if (load->wasted) {
        pool_give(&sim->loads, load);
        return;
    }
    if (now_ns >= sim->database.unlimited_until_ns &&
        (!breaker_allows(&sim->breaker, now_ns) || !limiter_admit(&sim->limiter, now_ns))) {
        counts->shed++;
        turn_away(sim, load);
        return;
    }
    load->trial = breaker_send(&sim->breaker, now_ns);
    counts->db_queries++;
    counts->db_queries_absent += !version_exists(rows_committed(&sim->rows, load->query.key));
    if (!database_offer(sim, &load->query)) {
        breaker_report(&sim->breaker, true, load->trial, now_ns);
        turn_away(sim, load);
    }
}

Load *load_create(Sim *sim, RequestKey key, Read *reader) {
    Load *load = sim_take(sim, &sim->loads);
    if (load == NULL)
        return NULL;
    load->query.timer.fire = offer;
    load->query.done = complete;
    load->query.key = key;
    load->query.state = QUERY_UNSENT;
    load->reader = reader;
    load->began_ns = sim_now(sim);
    load->fills = reader == NULL || !sim->plan.guesses.instant_fills;
    load->shared = load->trial = load->abandoned = load->wasted = false;
    if (reader != NULL)
        reader->load = load;
    return load;
}

void load_send(Sim *sim, Load *load, int64_t time_ns) {
    if (time_ns > sim_now(sim))
        scheduler_set_in_order(&sim->scheduler, &load->query.timer, time_ns);
    else
        offer(sim, &load->query.timer);
}

void load_abandon(Sim *sim, Load *load) {
    const QueryState state = load->query.state;
    const bool drops = sim->plan.c->database.abandoned == ABANDONED_DROP;
    load->reader = NULL;
    load->abandoned = true;
    load->wasted = state == QUERY_UNSENT || (drops ? state == QUERY_WAITING : !sim->pattern.keeps_late_replies);
    if (state != QUERY_UNSENT)
        breaker_report(&sim->breaker, true, load->trial, sim_now(sim));
    const bool withdrawn = drops && state == QUERY_WAITING;
    if (withdrawn)
        database_withdraw(&sim->database, &load->query);
    if (load->wasted && load->shared)
        flight_give_up(sim, load);
    if (withdrawn)
        pool_give(&sim->loads, load);
}
