// The table that the plain, counting and scalable Bloom filters share: k positions anywhere in an array of cells.
//
// A key's positions are the high bits of its hash times successive powers of one multiplier. Double hashing is no
// cheaper, and two keys then share every position with a chance of 1 / m^2, which is a floor under a small table's
// rate. `cell_bits` is always a constant: 1 for bits, 4 for counters.
#pragma once

#include "base/memory.h"
#include "filters/bloom_model.h"
#include "filters/kernel.h"

enum { BLOOM_BLOCK = 512, BLOOM_KEYS_AHEAD = 8 };

typedef struct {
    uint64_t *words;
    BloomShape shape;
    uint64_t bytes;
    uint64_t used;  // cells that are not zero
    bool distorted; // a remove cleared too much or too little, so the load no longer follows from the key count
} BloomTable;

bool bloom_table_create(BloomTable *table, BloomShape shape, unsigned cell_bits, Error *error);

// A filter with one table, planned by bloom_plan, and its operations.
typedef struct {
    Filter filter;
    BloomTable table;
} Bloom;

bool bloom_create(Filter *filter, Error *error);
void bloom_destroy(Filter *filter);
void bloom_stats(const Filter *filter, FilterStats *stats);
void bloom_dump(const Filter *filter, ByteSink *sink, void *context);

ALWAYS_INLINE uint64_t bloom_next(uint64_t state) { return state * UINT64_C(0xf1357aea2e62a9c5); }

ALWAYS_INLINE uint64_t *bloom_word(const BloomTable *table, unsigned cell_bits, uint64_t cell) {
    return &table->words[cell / (64 / cell_bits)];
}

ALWAYS_INLINE uint64_t bloom_cell(const BloomTable *table, unsigned cell_bits, uint64_t cell) {
    return *bloom_word(table, cell_bits, cell) >> (cell * cell_bits % 64) & low_bits(cell_bits);
}

ALWAYS_INLINE void bloom_prefetch(const BloomTable *table, unsigned cell_bits, uint64_t hash) {
    for (unsigned i = 0; i < table->shape.hashes; i++, hash = bloom_next(hash))
        memory_prefetch(bloom_word(table, cell_bits, reduce(hash, table->shape.cells)));
}

ALWAYS_INLINE bool bloom_test(const BloomTable *table, unsigned cell_bits, uint64_t hash) {
    for (unsigned i = 0; i < table->shape.hashes; i++, hash = bloom_next(hash))
        if (bloom_cell(table, cell_bits, reduce(hash, table->shape.cells)) == 0)
            return false;
    return true;
}

// Sets found[i] for each of up to BLOOM_BLOCK hashes that tests present, and leaves the others alone. It tests one
// position of every key and keeps the survivors, so an absent key costs about two loads and no branch depends on one.
ALWAYS_INLINE void bloom_test_block(const BloomTable *shared, unsigned cell_bits, const uint64_t *hashes, size_t count,
                                    uint8_t *found) {
    const BloomTable table = *shared;
    uint64_t states[BLOOM_BLOCK];
    uint16_t owners[BLOOM_BLOCK];
    for (size_t i = 0; i < count; i++)
        states[i] = hashes[i], owners[i] = (uint16_t)i;
    for (unsigned round = 0; round < table.shape.hashes && count > 0; round++) {
        for (size_t i = 0; table.bytes >= KERNEL_FAR_BYTES && i < count; i++)
            memory_prefetch(bloom_word(&table, cell_bits, reduce(states[i], table.shape.cells)));
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t state = states[i];
            states[kept] = bloom_next(state);
            owners[kept] = owners[i];
            kept += bloom_cell(&table, cell_bits, reduce(state, table.shape.cells)) != 0;
        }
        count = kept;
    }
    for (size_t i = 0; i < count; i++)
        found[owners[i]] = 1;
}

// Changes the cells of one key, keeps `used` right, and returns the key's status.
typedef uint8_t BloomChange(BloomTable *table, uint64_t hash);

ALWAYS_INLINE uint8_t bloom_set_bits(BloomTable *table, uint64_t hash) {
    uint64_t already = 0;
    for (unsigned i = 0; i < table->shape.hashes; i++, hash = bloom_next(hash)) {
        const uint64_t bit = reduce(hash, table->shape.cells);
        already += bloom_cell(table, 1, bit);
        *bloom_word(table, 1, bit) |= UINT64_C(1) << bit % 64;
    }
    table->used += table->shape.hashes - already;
    return already == table->shape.hashes ? INSERT_PRESENT : INSERT_ADDED;
}

ALWAYS_INLINE void bloom_change_block(BloomTable *shared, unsigned cell_bits, const uint64_t *hashes, size_t count,
                                      BloomChange *change, uint8_t *statuses) {
    BloomTable table = *shared; // no store can alias a copy, so it stays in registers
    const size_t ahead_end = table.bytes >= KERNEL_FAR_BYTES ? count : 0;
    for (size_t i = 0; i < count; i++) {
        if (i + BLOOM_KEYS_AHEAD < ahead_end)
            bloom_prefetch(&table, cell_bits, hashes[i + BLOOM_KEYS_AHEAD]);
        statuses[i] = change(&table, hashes[i]);
    }
    shared->used = table.used;
    shared->distorted = table.distorted;
}

// Applies `change` to every key in order.
ALWAYS_INLINE void bloom_change(Bloom *bloom, unsigned cell_bits, const KeyBatch *keys, BloomChange *change,
                                uint8_t *statuses) {
    uint64_t hashes[BLOOM_BLOCK];
    for (size_t first = 0, count; (count = kernel_hash(&bloom->filter, keys, first, BLOOM_BLOCK, hashes)) > 0;
         first += count)
        bloom_change_block(&bloom->table, cell_bits, hashes, count, change, statuses + first);
}

ALWAYS_INLINE Place bloom_locate(const Filter *filter, uint64_t hash) {
    (void)filter;
    return (Place){{hash}};
}

// A whole FilterType.lookup for keys that are in any of `table_count` tables. `steps` serves single keys.
ALWAYS_INLINE void bloom_lookup(const Steps *steps, const Filter *filter, const BloomTable *tables, size_t table_count,
                                unsigned cell_bits, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    if (!kernel_wants_batch(keys, mode)) {
        kernel_lookup_each(steps, filter, keys, mode, found);
        return;
    }
    memset(found, 0, keys->count);
    uint64_t hashes[BLOOM_BLOCK];
    for (size_t first = 0, count; (count = kernel_hash(filter, keys, first, BLOOM_BLOCK, hashes)) > 0; first += count)
        for (size_t table = 0; table < table_count; table++)
            bloom_test_block(&tables[table], cell_bits, hashes, count, found + first);
}
