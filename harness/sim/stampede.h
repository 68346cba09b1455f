// What readers do about a key that has to be loaded, or soon will have to be.
#pragma once

#include "harness/sim/reads.h"

typedef struct {
    // Takes a read that missed. `reachable` is false if that was because the cache did not reply.
    void (*load)(Sim *sim, Read *read, bool reachable);
    // Optional. Sees each hit, and says whether this reader treats it as a miss.
    bool (*reloads)(Sim *sim, RequestKey key, const Entry *entry);
    bool locks; // its flights pass to a waiter when their load is given up
    bool leases;
} Defence;

Defence stampede_defence(Stampede stampede);
