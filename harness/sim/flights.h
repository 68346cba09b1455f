// A flight is a load that other reads wait for instead of starting their own.
#pragma once

#include "base/pool.h"
#include "harness/sim/loads.h"

typedef struct {
    Sparse by_name; // of pointers to flights
    Pool pool;
    Deadlines leases;
    uint64_t waiters;
    bool hands_over; // when its load is given up: to a waiter, as a lock does; or else the waiters fail with it
} Flights;

void flights_init(Sim *sim, bool hands_over, int64_t lease_ns);
void flights_free(Flights *flights);

bool flight_exists(const Flights *flights, uint64_t name);
// Starts the flight of that name, or waits for it. A background load, with no `read`, only ever starts one.
void flight_join(Sim *sim, uint64_t name, RequestKey key, Read *read);
// Stops a read from waiting, if it is.
void flight_leave(Sim *sim, Read *read);

// A shared load has filled the cache, has been turned away, or will never deliver.
void flight_land(Sim *sim, const Load *load);
void flight_fail(Sim *sim, const Load *load);
void flight_give_up(Sim *sim, const Load *load);
