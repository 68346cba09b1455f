// A filter with generated keys to put in it.
#include "tests/support/rig.h"

enum { LATER_ROWS = 1000000 };

KeySpace rig_keys(const char *settings, uint64_t seed) {
    Error error;
    KeySettings keys = {0};
    setting_store_defaults(&key_settings, &keys);
    for (Assignment next; next_assignment(&settings, &next);)
        assert_ok(setting_assign(&key_settings, next.name, next.value, &keys, &error));
    KeySpace space;
    assert_ok(keyspace_make(&space, &keys, NULL, seed, keys.range == COUNT_UNSET ? LATER_ROWS : 0, &error));
    return space;
}

static bool try_plan(const char *type, const char *settings, const KeySpace *space, uint64_t seed, FilterPlan *plan,
                     Error *error) {
    const FilterSpec spec = spec_of(type, settings);
    return filter_plan(&spec, &space->profile, seed, plan, error);
}

FilterPlan rig_plan(const char *type, const char *settings, const char *keys) {
    Error error;
    FilterPlan plan;
    const KeySpace space = rig_keys(keys, 1);
    assert_ok(try_plan(type, settings, &space, 1, &plan, &error));
    return plan;
}

Error rig_refusal(const char *type, const char *settings, const char *keys) {
    Error error;
    FilterPlan plan;
    const KeySpace space = rig_keys(keys, 1);
    assert_false(try_plan(type, settings, &space, 1, &plan, &error));
    return error;
}

Rig rig_make(const char *type, const char *settings, const char *keys, uint64_t seed) {
    Error error;
    FilterPlan plan;
    Rig rig = {rig_keys(keys, seed)};
    assert_ok(try_plan(type, settings, &rig.space, seed, &plan, &error));
    rig.filter = filter_create(&plan, &error);
    assert_ok(rig.filter);
    return rig;
}

uint64_t rig_insert(const Rig *rig, KeyIndex first, uint64_t count) {
    Error error;
    uint64_t refused = 0;
    const KeySource keys = keyspace_source(&rig->space, first, count);
    assert_ok(filter_load(rig->filter, &keys, &refused, &error));
    return refused;
}

uint64_t rig_remove(const Rig *rig, KeyIndex first, uint64_t count) {
    Error error;
    KeyReader reader;
    const KeySource keys = keyspace_source(&rig->space, first, count);
    assert_ok(key_reader_open(&reader, &keys, &error));
    uint64_t total = 0;
    while (key_reader_next(&reader)) {
        uint8_t removed[KEY_BATCH];
        filter_remove(rig->filter, &reader.batch, removed);
        total += filter_tally(removed, reader.batch.count, 1);
    }
    key_reader_close(&reader);
    return total;
}

uint64_t rig_present(const Rig *rig, KeyIndex first, uint64_t count) {
    Error error;
    uint64_t present = 0;
    const KeySource keys = keyspace_source(&rig->space, first, count);
    assert_ok(filter_count_present(rig->filter, &keys, &present, &error));
    return present;
}
