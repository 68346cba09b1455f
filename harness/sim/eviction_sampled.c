// Redis's allkeys-lru. Each eviction samples a few keys into a lasting pool of 16 candidates and takes the idlest.
// Idle times come from a clock of whole seconds, and a candidate keeps the one that it had when it was sampled.
#include <stdlib.h>
#include <string.h>

#include "harness/sim/eviction.h"

enum { CANDIDATES = 16, DRAWN_AHEAD = 32 };

typedef struct {
    RequestKey key;
    int64_t seconds; // the clock at its last use; for a candidate, its idle time
} Stamped;

typedef struct {
    Evictor evictor;
    Stamped *residents;
    size_t count, room;
    size_t candidate_count;
    Stamped candidates[CANDIDATES]; // the idlest last
    uint64_t draws[DRAWN_AHEAD];    // random numbers whose residents have been prefetched
    size_t drawn;
} Sampler;

static int64_t clock_seconds(int64_t time_ns) { return time_ns / SECOND_NS - (time_ns % SECOND_NS < 0); }

static bool use(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns) {
    ((Sampler *)evictor)->residents[entry->place] = (Stamped){key, clock_seconds(now_ns)};
    return true;
}

static bool add(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns) {
    Sampler *sampler = (Sampler *)evictor;
    if (!memory_reserve(&sampler->residents, &sampler->room, sampler->count + 1, sizeof(Stamped), evictor->error))
        return false;
    entry->place = (uint32_t)sampler->count++;
    return use(evictor, key, entry, now_ns);
}

static void remove_entry(Evictor *evictor, const Entry *entry) {
    Sampler *sampler = (Sampler *)evictor;
    const Stamped last = sampler->residents[entry->place] = sampler->residents[--sampler->count];
    ((Entry *)sparse_find(evictor->entries, last.key))->place = entry->place;
}

static Stamped sample(Sampler *sampler) {
    uint64_t *draw = &sampler->draws[sampler->drawn++ % DRAWN_AHEAD];
    const uint64_t now = *draw != 0 ? *draw : pcg_next(&sampler->evictor.pcg);
    *draw = pcg_next(&sampler->evictor.pcg);
    __builtin_prefetch(&sampler->residents[reduce(*draw, sampler->count)]);
    return sampler->residents[reduce(now, sampler->count)];
}

static void consider(Sampler *sampler, Stamped candidate) {
    Stamped *pool = sampler->candidates;
    size_t at = 0;
    while (at < sampler->candidate_count && pool[at].seconds < candidate.seconds)
        at++;
    if (sampler->candidate_count < CANDIDATES)
        memmove(pool + at + 1, pool + at, (sampler->candidate_count++ - at) * sizeof *pool);
    else if (at > 0)
        memmove(pool, pool + 1, --at * sizeof *pool);
    else
        return;
    pool[at] = candidate;
    sparse_prefetch(sampler->evictor.entries, candidate.key);
}

static RequestKey victim(Evictor *evictor, int64_t now_ns) {
    Sampler *sampler = (Sampler *)evictor;
    for (const int64_t now = clock_seconds(now_ns);;) {
        for (uint64_t i = 0; i < evictor->samples; i++) {
            const Stamped resident = sample(sampler);
            consider(sampler, (Stamped){resident.key, now - resident.seconds});
        }
        while (sampler->candidate_count > 0) {
            const RequestKey key = sampler->candidates[--sampler->candidate_count].key;
            if (entry_find(evictor->entries, key) != NULL)
                return key;
        }
    }
}

static void release(Evictor *evictor) { free(((Sampler *)evictor)->residents); }

static int64_t used_ns(const Evictor *evictor, const Entry *entry) {
    return ((const Sampler *)evictor)->residents[entry->place].seconds * SECOND_NS;
}

const EvictorType redis_lru_evictor = {sizeof(Sampler), 2 * sizeof(Stamped), add, use, remove_entry, victim, release,
                                       used_ns};
