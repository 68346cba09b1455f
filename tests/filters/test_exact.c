// The exact set against a plain array of flags.
#include "tests/support/rig.h"

static void follow_a_shadow(const char *keys) {
    enum { KEYS = 3000, STEPS = 60000 };
    const Rig rig = rig_make("exact", "capacity=5", keys, 1);
    bool shadow[KEYS] = {0};
    Pcg pcg = pcg_make(1, 1);
    for (int step = 0; step < STEPS; step++) {
        const uint64_t key = pcg_below(&pcg, KEYS);
        const bool inserts = pcg_below(&pcg, 3) > 0;
        if (inserts)
            assert_int_equal(rig_insert(&rig, key, 1), 0);
        else
            assert_int_equal(rig_remove(&rig, key, 1), shadow[key]);
        shadow[key] = inserts;
    }
    for (uint64_t key = 0; key < KEYS; key++)
        assert_int_equal(rig_present(&rig, key, 1), shadow[key]);
    assert_int_equal(rig_present(&rig, KEY_ABSENT, 100000), 0);
    assert_true(filter_stats(rig.filter).bytes < KEYS * 100); // removed keys do not pile up
    filter_destroy(rig.filter);
}

TEST(it_is_exact_through_growth_and_churn) {
    follow_a_shadow("count=3000");
    follow_a_shadow("count=3000 prefix=student:");
    follow_a_shadow("count=3000 layout=uuid");
}

TEST(its_bytes_include_the_keys) {
    const char *const keys[] = {"count=30k", "count=30k layout=uuid", "count=30k layout=random range=1e6 prefix=id"};
    const double record_bytes[] = {0, 4 + 36, 4 + 2 + 5.89};
    for (size_t i = 0; i < LENGTH(keys); i++) {
        const Rig rig = rig_make("exact", "", keys[i], 1);
        rig_insert(&rig, 0, 30000);
        const FilterStats stats = filter_stats(rig.filter);
        assert_int_equal(stats.resizes, 0);
        assert_near(stats.bytes, 30000 * (8 / 0.75 + record_bytes[i]), 0.002);
        filter_destroy(rig.filter);
    }
}

TEST(it_holds_the_integer_that_hashes_to_an_empty_slot) {
    Error error;
    const Rig rig = rig_make("exact", "", "count=10", 1);
    const uint64_t id = -rig.filter->plan.hasher.seed;
    const KeyBatch key = {1, &id};
    assert_int_equal(hash_key(&rig.filter->plan.hasher, &key, 0), 0);
    uint8_t before = 1, status = INSERT_REFUSED, held = 0, removed = 0, after = 1;
    filter_lookup(rig.filter, &key, LOOKUP_SINGLE, &before);
    assert_ok(filter_insert(rig.filter, &key, NULL, &status, &error));
    filter_lookup(rig.filter, &key, LOOKUP_SINGLE, &held);
    filter_remove(rig.filter, &key, &removed);
    filter_lookup(rig.filter, &key, LOOKUP_SINGLE, &after);
    assert_true(!before && status == INSERT_ADDED && held && removed && !after);
    filter_destroy(rig.filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_exact_through_growth_and_churn),
        cmocka_unit_test(its_bytes_include_the_keys),
        cmocka_unit_test(it_holds_the_integer_that_hashes_to_an_empty_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
