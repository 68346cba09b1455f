// The conformance check must catch each kind of fault. These are put into a sound Bloom filter.
#include "harness/measure/conformance.h"
#include "tests/support/conform.h"
#include "tests/support/test.h"

static const FilterType *sound(void) {
    extern const FilterType bloom_filter_baseline;
    return &bloom_filter_baseline;
}

static void assert_caught(FilterType faulty, const char *message) {
    Error error;
    FilterSpec spec = spec_of("bloom", "hash=mix64");
    spec.type = &faulty;
    assert_false(conformance_check(&spec, &spec.type, 1, NULL, NULL, &error));
    assert_contains(error.message, message);
}

#define FAULTY(operation, replacement, message)                                                                        \
    do {                                                                                                               \
        FilterType faulty = *sound();                                                                                  \
        faulty.operation = replacement;                                                                                \
        assert_caught(faulty, message);                                                                                \
    } while (0)

static void forgetful(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    sound()->lookup(filter, keys, mode, found);
    for (size_t i = 0; i < keys->count; i++)
        found[i] &= keys->ids[i] % 5000 != 0;
}

static void wrong_tail(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    sound()->lookup(filter, keys, mode, found);
    if (mode == LOOKUP_BATCH && keys->count == 65)
        found[64] ^= 1;
}

static void overrunning(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    sound()->lookup(filter, keys, mode, found);
    if (keys->count == 7)
        found[7] = 0;
}

static bool dropping(Filter *filter, const KeyBatch *keys, const KeySource *held, uint8_t *statuses, Error *error) {
    const KeyBatch fewer = key_slice(keys, 0, min_u64(keys->count, KEY_BATCH));
    memset(statuses, INSERT_ADDED, keys->count);
    return sound()->insert(filter, &fewer, held, statuses, error);
}

static double hopeful(const FilterPlan *plan, double keys) { return 0.85 * sound()->model(plan, keys); }

TEST(each_fault_is_named) {
    FAULTY(lookup, forgetful, "a false negative");
    FAULTY(lookup, wrong_tail, "batch lookups differ");
    FAULTY(lookup, overrunning, "wrote past");
    FAULTY(insert, dropping, "the table's bytes differ");
    FAULTY(model, hopeful, "its model expects");
}

TEST(an_unsafe_delete_fails) {
    Error error;
    const FilterSpec spec = spec_of("bloom", "unsafe_delete=true hash=mix64");
    assert_false(conformance_check(&spec, &spec.type, 1, NULL, NULL, &error));
    assert_contains(error.message, "removes");
}

static void tally(void *counts, const ConformanceResult *result) { ((size_t *)counts)[result->outcome]++; }

TEST(what_does_not_apply_is_skipped_but_not_everything) {
    Error error;
    size_t counts[3] = {0};
    const FilterSpec bitmap = spec_of("bitmap", ""), tiny = spec_of("bloom", "memory=1");
    assert_ok(conformance_check(&bitmap, &bitmap.type, 1, tally, counts, &error));
    assert_true(counts[CONFORMANCE_PASSED] > 0 &&
                counts[CONFORMANCE_PASSED] == 2 * counts[CONFORMANCE_SKIPPED]); // UUIDs
    assert_false(conformance_check(&tiny, &tiny.type, 1, NULL, NULL, &error));
    assert_contains(error.message, "fits none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(an_unsafe_delete_fails),
        cmocka_unit_test(what_does_not_apply_is_skipped_but_not_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
