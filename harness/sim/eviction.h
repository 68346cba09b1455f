// An eviction policy: it keeps the cached keys in some order, and names the next to go.
#pragma once

#include "harness/sim/entry.h"

typedef struct Evictor Evictor;

typedef struct {
    size_t object_bytes; // of its own struct, which arrives zeroed but for its Evictor
    size_t entry_bytes;  // the most memory that it takes for each entry
    // `add` and `use` set entry->place, and may set that of other entries. Times may be before 0.
    bool (*add)(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns);
    bool (*use)(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns); // optional
    void (*remove)(Evictor *evictor, const Entry *entry);
    RequestKey (*victim)(Evictor *evictor, int64_t now_ns); // the cache is not empty
    void (*release)(Evictor *evictor);                      // frees what it holds, but not the struct
    // Only for a policy that goes by times and not by an exact order: when it takes the entry to have been used last.
    int64_t (*used_ns)(const Evictor *evictor, const Entry *entry);
} EvictorType;

// The first member of each policy's own struct.
struct Evictor {
    const Sparse *entries;
    Error *error;
    Pcg pcg;
    uint64_t samples;
};

extern const EvictorType lru_evictor, fifo_evictor, redis_lru_evictor;

static inline const EvictorType *evictor_type(EvictionPolicy policy) {
    static const EvictorType *const types[] = {&lru_evictor, &fifo_evictor, &redis_lru_evictor};
    return types[policy];
}
