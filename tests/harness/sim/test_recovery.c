// When a stack counts as back to normal, and the word for one that is not.
#include "tests/harness/sim/run.h"

// After a stall of 10 s, a database with room for 100 more reads a second works off 4,000 in 40 s.
TEST(a_queue_that_shrinks_is_no_verdict_and_one_that_grows_is) {
    const char *yaml = "keys: {count: 10}\ncache: {capacity: 0}\ntraffic: {duration: %s, rate: %d, timeout: none}\n"
                       "database: {max_qps: 500, queue: 1M}\nevents: [{type: database-stall, at: 5s, for: 10s}]";
    assert_near(RUN(yaml, "90s", 400).row.recovery_s, 40, 0.15);
    assert_string_equal(RUN(yaml, "30s", 400).row.recovery, RECOVERY_UNKNOWN);
    assert_string_equal(RUN(yaml, "30s", 600).row.recovery, RECOVERY_NEVER);
}

// 10,000 rows return to the cache at 2,000 a second, so fewer reads are shed each second, and none after about five.
TEST(failures_that_fall_each_interval_are_no_verdict) {
    const char *yaml = "keys: {count: 10k}\ncache: {warm: preload}\ntraffic: {duration: %s, zipf: 0}\n"
                       "database: {rate_limit: 2000}\nevents: [{type: flush, at: 2s}]";
    assert_string_equal(RUN(yaml, "5s").row.recovery, RECOVERY_UNKNOWN);
    assert_string_equal(RUN(yaml, "20s").row.recovery, RECOVERY_DONE);
}

static const char stack[] = "keys: {count: 100}\nfilters: [{%s}]\ntraffic: {duration: 30s, rate: 5000, zipf: 0}\n"
                            "events: [{type: flush, at: 10s}, %s]";

TEST(a_rebuild_that_disrupts_nothing_does_not_restart_the_clock) {
    const char *swap = "{type: filter-rebuild, mode: swap, at: 15s, for: 2s}";
    assert_near(RUN(stack, "type: bloom, location: redis", swap).row.recovery_s, 7, 0);
    assert_string_equal(RUN(stack, "type: none", "{type: filter-rebuild, at: 28s, for: 5s}").row.recovery,
                        RECOVERY_DONE);
    assert_string_equal(RUN(stack, "type: bloom, location: redis", "").row.recovery, RECOVERY_NEVER);
}

TEST(an_event_with_no_end_is_background_only_if_it_comes_first) {
    assert_string_equal(RUN(stack, "type: none", "{type: attack, at: 9s, rate: 10k}").row.recovery, RECOVERY_DONE);
    assert_string_equal(RUN(stack, "type: none", "{type: attack, at: 20s, rate: 20k}").row.recovery, RECOVERY_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_queue_that_shrinks_is_no_verdict_and_one_that_grows_is),
        cmocka_unit_test(failures_that_fall_each_interval_are_no_verdict),
        cmocka_unit_test(a_rebuild_that_disrupts_nothing_does_not_restart_the_clock),
        cmocka_unit_test(an_event_with_no_end_is_background_only_if_it_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
