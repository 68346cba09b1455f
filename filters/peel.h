// Filters in which a key's fingerprint is the xor of three or four slots: how they are solved, and how they are read.
#pragma once

#include "base/packed.h"
#include "filters/kernel.h"
#include "filters/static.h"

enum { ARITY_MOST = 4, PEEL_BLOCK = 256 };

// A design: the slot that a salted hash has in each way, whatever its spare bits hold. The slots all differ, and way 0
// is static_first_slot.
typedef uint64_t SlotOf(const StaticShape *shape, uint64_t hash, unsigned way);

typedef struct {
    alignas(64) uint32_t slot[ARITY_MOST][PEEL_BLOCK];
} PeelSlots;

// Finds the slots of up to PEEL_BLOCK hashes. A design makes it from peel_locate, so that it is vectorised.
typedef void PeelLocate(const StaticShape *shape, const uint64_t *hashes, size_t count, PeelSlots *slots);

ALWAYS_INLINE void peel_locate(SlotOf *slot_of, unsigned arity, const StaticShape *shape, const uint64_t *hashes,
                               size_t count, PeelSlots *restrict slots) {
    for (size_t i = 0; i < count; i++)
        for (unsigned way = 0; way < arity; way++)
            slots->slot[way][i] = (uint32_t)slot_of(shape, hashes[i], way);
}

uint64_t peel_scratch_bytes(uint64_t slots);
// The work of a StaticSolve. The arity is plan.hashes.
bool peel_solve(StaticFilter *filter, Buckets *buckets, void *scratch, PeelLocate *locate);

// Lookups. `bytes` is a constant: 1 or 2 for fingerprints of just that size, which need no shifts, and 0 for the rest.
// A Place holds where each slot starts, counted in fingerprints or else in bits, and then the fingerprint.
ALWAYS_INLINE Place peel_place(SlotOf *slot_of, unsigned arity, unsigned bytes, const Filter *filter, uint64_t hash) {
    const uint32_t scale = bytes > 0 ? 1 : filter->plan.fingerprint_bits;
    hash = salted_hash(hash, as_static(filter)->salt);
    Place place = {{0}};
    for (unsigned way = 0; way < arity; way++)
        place.word[way] = slot_of(&as_static(filter)->shape, hash, way) * scale;
    place.word[arity] = static_fingerprint(hash);
    return place;
}

ALWAYS_INLINE void peel_prefetch(unsigned arity, unsigned bytes, const Filter *filter, Place place) {
    for (unsigned way = 0; way < arity; way++)
        memory_prefetch(as_static(filter)->table + (bytes > 0 ? place.word[way] * bytes : place.word[way] / 8));
}

ALWAYS_INLINE bool peel_probe(unsigned arity, unsigned bytes, const Filter *filter, Place place) {
    const uint8_t *table = as_static(filter)->table;
    uint64_t sum = place.word[arity];
    for (unsigned way = 0; way < arity; way++)
        sum ^= bytes == 1   ? table[place.word[way]]
               : bytes == 2 ? ((const uint16_t *)table)[place.word[way]]
                            : packed_window(table, place.word[way]);
    return (sum & packed_mask(bytes > 0 ? 8 * bytes : filter->plan.fingerprint_bits)) == 0;
}

// clang-format off
#define PEEL_STEPS(name, slot_of, arity, bytes) \
    ALWAYS_INLINE Place name##_place(const Filter *f, uint64_t hash) { return peel_place(slot_of, arity, bytes, f, hash); } \
    ALWAYS_INLINE void name##_prefetch(const Filter *f, Place place) { peel_prefetch(arity, bytes, f, place); } \
    ALWAYS_INLINE bool name##_probe(const Filter *f, Place place) { return peel_probe(arity, bytes, f, place); } \
    static const Steps name = {(arity) + 1, name##_place, name##_prefetch, name##_probe, 24 << 20};

// Defines `name`, a FilterType.lookup.
#define PEEL_LOOKUP(name, slot_of, arity) \
    PEEL_STEPS(name##_8, slot_of, arity, 1) PEEL_STEPS(name##_16, slot_of, arity, 2) \
    PEEL_STEPS(name##_any, slot_of, arity, 0) \
    static void name(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) { \
        if (filter->plan.fingerprint_bits == 8) kernel_lookup(&name##_8, filter, keys, mode, found); \
        else if (filter->plan.fingerprint_bits == 16) kernel_lookup(&name##_16, filter, keys, mode, found); \
        else kernel_lookup(&name##_any, filter, keys, mode, found); \
    }
// clang-format on
