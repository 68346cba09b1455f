// A load reads one row from the database, past the rate limit and the breaker, and fills the cache with it.
#pragma once

#include "harness/sim/database.h"
#include "harness/sim/reads.h"

typedef struct Load {
    Query query;
    Read *reader; // NULL in the background, or once it has timed out
    int64_t began_ns;
    uint64_t flight; // its name, if `shared`
    bool fills;      // the cache; under trace.as_reads the miss has done that
    bool shared;
    bool trial;     // of an open breaker
    bool abandoned; // its reader timed out
    bool wasted;    // and its reply will be thrown away
} Load;

// For `reader`, or in the background if that is NULL. NULL if the run has failed.
Load *load_create(Sim *sim, RequestKey key, Read *reader);
// Offers it to the database at `time_ns`, or now if that has passed. It may be over, and freed, on return.
void load_send(Sim *sim, Load *load, int64_t time_ns);

// Both of the above.
static inline void load_start(Sim *sim, RequestKey key, Read *reader) {
    Load *load = load_create(sim, key, reader);
    if (load != NULL)
        load_send(sim, load, reader != NULL ? reader->ready_ns : 0);
}

// Its reader has timed out.
void load_abandon(Sim *sim, Load *load);
