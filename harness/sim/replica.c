// Undoing brings back the old entry, so a lost delete leaves a stale value. An evicted entry does not come back.
#include <stdlib.h>

#include "harness/sim/sim.h"

typedef struct Unreplicated {
    int64_t time_ns;
    RequestKey key;
    int64_t expires_ns; // of the entry before; 0 if there was none
    Version version;    // of that entry, or of the row
    bool is_write;
} Unreplicated;

static void note(Sim *sim, Unreplicated change) {
    Replica *replica = &sim->replica;
    if (sim_require(sim, memory_reserve(&replica->journal, &replica->room, replica->count + 1, sizeof change,
                                        sim->scheduler.error)))
        replica->journal[replica->count++] = change;
}

void replica_note_entry(Sim *sim, RequestKey key) {
    const Entry *entry = entry_find(&sim->cache.entries, key);
    note(sim,
         (Unreplicated){sim_now(sim), key, entry != NULL ? entry->expires_ns : 0, entry != NULL ? entry->version : 0});
}

void replica_note_write(Sim *sim, RequestKey key, Version before) {
    note(sim, (Unreplicated){sim_now(sim), key, 0, before, true});
}

static void undo(Sim *sim, const Unreplicated *change) {
    Entry *entry = entry_find(&sim->cache.entries, change->key);
    if (change->is_write)
        write_behind_undo(sim, change->key, change->version);
    else if (change->expires_ns > sim_now(sim))
        sim_require(sim,
                    cache_put(&sim->cache, change->key, change->version, change->expires_ns, sim_now(sim), &entry));
    else if (entry != NULL)
        cache_remove(&sim->cache, change->key, entry);
}

void replica_fail_over(Sim *sim, int64_t since_ns) {
    Replica *replica = &sim->replica;
    while (replica->count > 0 && replica->journal[replica->count - 1].time_ns >= since_ns)
        undo(sim, &replica->journal[--replica->count]);
    if (--replica->watchers == 0)
        replica_forget(replica);
}

void replica_forget(Replica *replica) {
    free(replica->journal);
    *replica = (Replica){.watchers = replica->watchers};
}
