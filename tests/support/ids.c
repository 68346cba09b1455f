// Filters of consecutive integer keys.
#include "tests/support/ids.h"

#include "tests/support/test.h"

bool ids_try_plan(const char *type, const char *settings, uint64_t keys, uint64_t seed, FilterPlan *plan,
                  Error *error) {
    const FilterSpec spec = spec_of(type, settings);
    return filter_plan(&spec, &(KeyProfile){.count = keys, .has_ids = true}, seed, plan, error);
}

FilterPlan ids_plan(const char *type, const char *settings, uint64_t keys) {
    Error error;
    FilterPlan plan;
    assert_ok(ids_try_plan(type, settings, keys, 1, &plan, &error));
    return plan;
}

Filter *ids_filter(const char *type, const char *settings, uint64_t keys, uint64_t seed) {
    Error error;
    FilterPlan plan;
    assert_ok(ids_try_plan(type, settings, keys, seed, &plan, &error));
    Filter *filter = filter_create(&plan, &error);
    assert_ok(filter);
    return filter;
}

static KeyBatch write_ids(uint64_t first, uint64_t end, uint64_t ids[KEY_BATCH]) {
    const KeyBatch batch = {min_u64(KEY_BATCH, end - first), ids};
    for (size_t i = 0; i < batch.count; i++)
        ids[i] = first + i;
    return batch;
}

static KeyBatch read_ids(const void *context, uint64_t *cursor, size_t most, KeyBuffer *buffer) {
    (void)context;
    *cursor += most;
    return write_ids(*cursor - most, *cursor, buffer->ids);
}

static KeySource source_of(uint64_t first, uint64_t end) {
    return (KeySource){.read = read_ids, .start = first, .count = end - first};
}

static uint64_t refusals(Filter *filter, KeySource held, KeyBatch batch) {
    Error error;
    uint8_t statuses[KEY_BATCH];
    assert_ok(filter_insert(filter, &batch, &held, statuses, &error));
    return filter_tally(statuses, batch.count, INSERT_REFUSED);
}

uint64_t ids_insert(Filter *filter, uint64_t oldest, uint64_t first, uint64_t end) {
    uint64_t refused = 0, ids[KEY_BATCH];
    for (; first < end; first += KEY_BATCH)
        refused += refusals(filter, source_of(oldest, first), write_ids(first, end, ids));
    return refused;
}

bool ids_accepts(Filter *filter, uint64_t held, uint64_t id) {
    return refusals(filter, source_of(0, held), (KeyBatch){1, &id}) == 0;
}

uint64_t ids_remove(Filter *filter, uint64_t first, uint64_t end) {
    uint64_t total = 0, ids[KEY_BATCH];
    for (uint8_t removed[KEY_BATCH]; first < end; first += KEY_BATCH) {
        const KeyBatch batch = write_ids(first, end, ids);
        filter_remove(filter, &batch, removed);
        total += filter_tally(removed, batch.count, 1);
    }
    return total;
}

uint64_t ids_present(const Filter *filter, uint64_t first, uint64_t end) {
    Error error;
    uint64_t present = 0;
    const KeySource keys = source_of(first, end);
    assert_ok(filter_count_present(filter, &keys, &present, &error));
    return present;
}

double ids_rate(const Filter *filter, uint64_t probes) {
    const uint64_t far = UINT64_C(1) << 50;
    return (double)ids_present(filter, far, far + probes) / (double)probes;
}
