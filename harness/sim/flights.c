// A flight whose lease has lapsed has several loads under way. The first to fill the cache answers the waiters.
#include "harness/sim/sim.h"

typedef struct {
    uint64_t name;
    const Load *holder;
    Link waiters;
    Deadline lease;
} Flight;

static Flight *find(const Flights *flights, uint64_t name) {
    Flight **found = sparse_find(&flights->by_name, name);
    return found != NULL ? *found : NULL;
}

bool flight_exists(const Flights *flights, uint64_t name) { return find(flights, name) != NULL; }

void flight_leave(Sim *sim, Read *read) {
    sim->flights.waiters -= !list_is_empty(&read->waiting);
    list_remove(&read->waiting);
}

// Ends every waiter's attempt with the load's value, or with NULL in failure.
static void disband(Sim *sim, Flight *flight, const Load *answer) {
    Flights *flights = &sim->flights;
    while (!list_is_empty(&flight->waiters)) {
        Read *read = OWNER(flight->waiters.next, Read, waiting);
        flight_leave(sim, read);
        if (answer != NULL)
            read_answer(sim, read, answer->query.snapshot);
        else
            read_fail(sim, read);
    }
    list_remove(&flight->lease.link);
    sparse_drop(&flights->by_name, flight->name, sparse_find(&flights->by_name, flight->name));
    pool_give(&flights->pool, flight);
}

static void lead(Sim *sim, Flight *flight, RequestKey key, Read *read) {
    Load *load = load_create(sim, key, read);
    if (load == NULL)
        return;
    load->shared = true;
    load->flight = flight->name;
    flight->holder = load;
    deadlines_add(&sim->flights.leases, &flight->lease);
    load_send(sim, load, read != NULL ? read->ready_ns : 0);
}

// The newest waiter takes over, since the oldest is about to time out itself.
static void hand_over(Sim *sim, Flight *flight) {
    if (!sim->flights.hands_over || list_is_empty(&flight->waiters)) {
        disband(sim, flight, NULL);
        return;
    }
    Read *read = OWNER(flight->waiters.previous, Read, waiting);
    flight_leave(sim, read);
    list_remove(&flight->lease.link);
    lead(sim, flight, read->key, read);
}

static void lapse(Sim *sim, Deadline *lease) { hand_over(sim, OWNER(lease, Flight, lease)); }

void flight_join(Sim *sim, uint64_t name, RequestKey key, Read *read) {
    Flights *flights = &sim->flights;
    Flight **slot = sparse_claim(&flights->by_name, name, sim->scheduler.error);
    if (!sim_require(sim, slot != NULL))
        return;
    if (*slot != NULL) {
        TrafficCounts *counts = sim_counts(sim);
        list_append(&(*slot)->waiters, &read->waiting);
        counts->waiters_peak = max_u64(counts->waiters_peak, ++flights->waiters);
        return;
    }
    Flight *flight = *slot = sim_take(sim, &flights->pool);
    if (flight == NULL)
        return;
    flight->name = name;
    list_init(&flight->waiters);
    list_init(&flight->lease.link);
    lead(sim, flight, key, read);
}

void flight_land(Sim *sim, const Load *load) {
    Flight *flight = find(&sim->flights, load->flight);
    if (flight != NULL)
        disband(sim, flight, load);
}

void flight_fail(Sim *sim, const Load *load) {
    Flight *flight = find(&sim->flights, load->flight);
    if (flight != NULL && flight->holder == load)
        disband(sim, flight, NULL);
}

void flight_give_up(Sim *sim, const Load *load) {
    Flight *flight = find(&sim->flights, load->flight);
    if (flight != NULL && flight->holder == load)
        hand_over(sim, flight);
}

void flights_init(Sim *sim, bool hands_over, int64_t lease_ns) {
    sim->flights = (Flights){.by_name.record_bytes = sizeof(Flight *), .pool.object_bytes = sizeof(Flight)};
    sim->flights.hands_over = hands_over;
    deadlines_init(&sim->flights.leases, &sim->scheduler, lease_ns, TURN_DEADLINE, lapse);
}

void flights_free(Flights *flights) {
    sparse_free(&flights->by_name);
    pool_free(&flights->pool);
}
