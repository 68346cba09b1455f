// A query's service time is drawn when it starts, from a stream of its own.
#include "harness/sim/sim.h"

double database_service_ns(const DatabaseSettings *settings) {
    return isnan(settings->max_qps) ? (double)settings->service_time_ns
                                    : (double)database_connections(settings) * SECOND_NS / settings->max_qps;
}

void database_init(Database *database, const DatabaseSettings *settings, uint64_t seed) {
    *database = (Database){.connections = database_connections(settings),
                           .waiting_most = settings->queue,
                           .distribution = settings->distribution,
                           .scale_ns = database_service_ns(settings),
                           .sigma = settings->sigma,
                           .pcg = pcg_stream(seed, "service times")};
    list_init(&database->queue);
    if (database->scale_ns == 0)
        database->distribution = SERVICE_FIXED;
    if (database->distribution == SERVICE_EXPONENTIAL)
        ziggurat_exponential(&database->ziggurat);
    if (database->distribution == SERVICE_LOGNORMAL) {
        ziggurat_half_normal(&database->ziggurat);
        database->scale_ns *= exp(-settings->sigma * settings->sigma / 2);
    }
}

int64_t database_draw_service_ns(Database *database) {
    double factor = 1;
    if (database->distribution == SERVICE_EXPONENTIAL)
        factor = ziggurat_draw(&database->ziggurat, &database->pcg);
    if (database->distribution == SERVICE_LOGNORMAL)
        factor = ziggurat_lognormal(&database->ziggurat, &database->pcg, database->sigma);
    const double service_ns = database->scale_ns * factor + 0.5;
    return service_ns < 0x1p58 ? (int64_t)service_ns : INT64_C(1) << 58;
}

static void finish(Sim *sim, Timer *timer);

static void start(Sim *sim, Query *query) {
    sim->database.running++;
    query->state = QUERY_RUNNING;
    query->snapshot = rows_committed(&sim->rows, query->key);
    query->timer.fire = finish;
    const int64_t service_ns = database_draw_service_ns(&sim->database);
    if (sim->database.distribution == SERVICE_FIXED)
        scheduler_set_in_order(&sim->scheduler, &query->timer, sim_now(sim) + service_ns);
    else
        sim_after(sim, &query->timer, service_ns);
}

static void start_waiting(Sim *sim) {
    Database *database = &sim->database;
    while (database->waiting > 0 && database->running < database->connections && database->stalls == 0) {
        Query *query = OWNER(database->queue.next, Query, link);
        database_withdraw(database, query);
        start(sim, query);
    }
}

// The next query starts after this one's effects, so that it sees a write that was just committed.
static void finish(Sim *sim, Timer *timer) {
    Query *query = OWNER(timer, Query, timer);
    sim->database.running--;
    query->done(sim, query);
    start_waiting(sim);
}

bool database_enqueue(Database *database, Link *link, TrafficCounts *counts) {
    if (database->waiting >= database->waiting_most) {
        counts->db_refused++;
        return false;
    }
    list_append(&database->queue, link);
    counts->db_queue_peak = max_u64(counts->db_queue_peak, ++database->waiting);
    return true;
}

bool database_offer(Sim *sim, Query *query) {
    Database *database = &sim->database;
    const bool room = database->running < database->connections || sim_now(sim) < database->unlimited_until_ns;
    if (room && database->waiting == 0 && database->stalls == 0) {
        start(sim, query);
        return true;
    }
    query->state = QUERY_WAITING;
    return database_enqueue(database, &query->link, sim_counts(sim));
}

void database_withdraw(Database *database, Query *query) {
    list_remove(&query->link);
    database->waiting--;
}

void database_stall(Sim *sim) { sim->database.stalls++; }

void database_resume(Sim *sim) {
    sim->database.stalls--;
    start_waiting(sim);
}
