// The table operations of Guava and Redisson. Include it after defining the library's `static const BitScheme scheme`
// and its `hash` step, so that the loops are compiled for those.
#pragma once

#include "filters/twins/java_bloom.h"

static bool probe(const Filter *filter, TwinHash hash) {
    return bit_array_has(scheme, &((const JavaBloom *)filter)->array, hash);
}

static void probe_block(const Filter *filter, const TwinHash *hashes, size_t count, uint8_t *restrict found) {
    memset(found, 0, count);
    bit_array_mark(scheme, &((const JavaBloom *)filter)->array, hashes, count, found);
}

static const TwinSteps steps = {hash, probe, probe_block};

static void lookup(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    twin_lookup(&steps, filter, keys, mode, found);
}

static bool insert_block(Filter *filter, const TwinHash *hashes, size_t count, uint8_t *statuses, Error *error) {
    (void)error;
    uint64_t room = UINT64_MAX;
    memset(statuses, INSERT_ADDED, count);
    bit_array_add(scheme, &((JavaBloom *)filter)->array, hashes, count, &room, statuses);
    return true;
}

static bool insert(Filter *filter, const KeyBatch *keys, const KeySource *held, uint8_t *statuses, Error *error) {
    (void)held;
    return twin_change(&steps, insert_block, filter, keys, statuses, error);
}

static size_t bit_positions(const Filter *filter, const KeyBatch *key, uint64_t *positions) {
    const BitArray *array = &((const JavaBloom *)filter)->array;
    const KeyBatch first = key_slice(key, 0, 1);
    TwinHash hashes[TWIN_BLOCK];
    hash(filter, &first, hashes);
    for (uint32_t index = 0; index < array->shape.hashes; index++)
        positions[index] = bit_position(scheme, array, hashes[0], index);
    return array->shape.hashes;
}
