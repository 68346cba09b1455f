// The bitmap: what it costs, and which keys it cannot take.
#include "tests/support/rig.h"

TEST(it_costs_its_range_however_few_the_keys) {
    assert_int_equal(rig_plan("bitmap", "", "count=10 layout=random range=100M first=5G").bytes, 12500000);
}

TEST(ids_outside_the_range_are_absent_and_refused) {
    const Rig rig = rig_make("bitmap", "", "count=128 first=1000 range=128", 1);
    assert_int_equal(rig_insert(&rig, 0, 200), 72);
    assert_true(filter_stats(rig.filter).load == 1);
    Error error;
    uint64_t present = 0;
    const KeySource ids = keyspace_id_source(&rig.space, 0, 3000);
    assert_ok(filter_count_present(rig.filter, &ids, &present, &error));
    assert_int_equal(present, 128);
    assert_int_equal(rig_remove(&rig, 96, 100), 32);
    assert_true(filter_stats(rig.filter).load == 0.75);
    filter_destroy(rig.filter);
}

TEST(it_says_what_other_keys_would_need) {
    const Error wide = rig_refusal("bitmap", "", "count=10 layout=random range=8e15");
    assert_int_equal(wide.kind, ERROR_UNFIT);
    assert_contains(wide.message, "1 PB");
    assert_int_equal(rig_refusal("bitmap", "", "count=10 layout=random").kind, ERROR_UNFIT);
    const Error text = rig_refusal("bitmap", "", "count=10 layout=uuid");
    assert_int_equal(text.kind, ERROR_UNFIT);
    assert_contains(text.message, "integer ids");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_costs_its_range_however_few_the_keys),
        cmocka_unit_test(ids_outside_the_range_are_absent_and_refused),
        cmocka_unit_test(it_says_what_other_keys_would_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
