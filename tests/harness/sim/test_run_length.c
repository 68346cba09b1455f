// A run must see the trouble: its events, the first expiry, and the recovery.
#include "tests/harness/sim/run.h"

TEST(a_calm_run_lasts_a_minute_and_a_late_event_is_waited_for) {
    const char *yaml = "keys: {count: 100}\ntraffic: {rate: 100}\nevents: [%s]";
    assert_near(RUN(yaml, "").row.duration_s, 60, 0);
    const Run late = RUN(yaml, "{type: attack, at: 5m, for: 10s, rate: 1000}");
    assert_near(late.row.duration_s, 300 + 10 + 20, 0);
    assert_near(late.row.counts.requests - late.row.counts.user_requests, 10000, 0.04);
}

// In the second after the expiry, 5,000 even reads reload 5,000 (1 - 1 / e) of the 5,000 rows.
TEST(preloaded_entries_are_followed_to_their_expiry) {
    const char *yaml = "keys: {count: 5k}\ntraffic: {rate: 5k, zipf: 0, duration: %s}\n"
                       "cache: {warm: preload, ttl: 2m}\ngoal: {max_db_qps: 1k}\n" AMPLE "10us}";
    const Run whole = RUN(yaml, "auto"), cut = RUN(yaml, "100s");
    assert_near(whole.row.counts.db_qps_peak, 5000 * -expm1(-1), 0.04);
    assert_int_equal(whole.row.judgement.outcome, VERDICT_MISSED);
    assert_true(cut.row.counts.db_queries == 0 && cut.row.judgement.outcome == VERDICT_UNPROVEN);
    assert_contains(cut.row.judgement.reason, "121 s");
}

// Every read in the 100 ms of one reload is a query: 300 of them.
TEST(a_hot_key_is_followed_to_its_expiry_however_it_became_hot) {
    const char *yaml = "keys: {count: 1}\ngoal: {max_db_qps: 100}\n" AMPLE "100ms}\n%s";
    const char *stacks[] = {
        "traffic: {rate: 3k}\ncache: {ttl: 3m}",
        "traffic: {rate: 0}\ncache: {ttl: 3m, warm: preload}\nevents: [{type: hot-key, at: 0, rate: 3k}]",
        "traffic: {rate: 5}\ncache: {ttl: 1h}\nevents: [{type: hot-key, at: 10s, for: 20s, rate: 3k}]",
    };
    for (size_t i = 0; i < LENGTH(stacks); i++) {
        const Run run = RUN(yaml, stacks[i]);
        assert_near(run.row.counts.db_qps_peak, 300, 0.2);
        assert_int_equal(run.row.judgement.outcome, VERDICT_MISSED);
    }
}

TEST(an_expiry_that_is_too_far_to_simulate_leaves_the_goal_unproven) {
    const Run run = RUN("keys: {count: 100}\ntraffic: {rate: 20k}\ncache: {warm: preload, ttl: 24h}\n"
                        "goal: {max_db_qps: 1k}");
    assert_true(run.row.duration_s == 60 && run.row.judgement.outcome == VERDICT_UNPROVEN);
}

// The database reloads 10,000 rows at no more than 100 a second.
TEST(a_run_goes_on_until_the_stack_has_recovered) {
    const Run run = RUN("keys: {count: 10k}\ntraffic: {rate: 2k, zipf: 0}\ncache: {ttl: none}\n"
                        "database: {max_qps: 100, queue: 10}\nevents: [{type: flush, at: 5s}]");
    assert_string_equal(run.row.recovery, RECOVERY_DONE);
    assert_true(run.row.recovery_s > 90 && run.row.duration_s > 5 + run.row.recovery_s);
}

// The queue grows by 20 queries a second, so the wait passes the timeout of 10 s only after 200 s.
TEST(a_run_goes_on_until_a_backlog_shows_its_end) {
    const Run run = RUN("keys: {count: 100}\ntraffic: {rate: 420, timeout: 10s}\ncache: {capacity: 0}\n"
                        "database: {max_qps: 400}\ngoal: {max_failed: 0.1%%}");
    assert_between(run.row.duration_s, 150, 300);
    assert_int_equal(run.row.judgement.outcome, VERDICT_MISSED);
}

// The limiter's burst covers the attack's first two seconds.
TEST(a_run_that_stops_within_an_event_proves_nothing) {
    const char *yaml = "keys: {count: 100}\ntraffic: {rate: 500, duration: %s}\ncache: {capacity: 0}\n"
                       "database: {max_qps: 5k, rate_limit: 1k, rate_burst: 2k}\ngoal: {max_failed: 0.1%%}\n"
                       "events: [{type: attack, at: 10s, for: 15s, rate: 1500}]";
    assert_int_equal(RUN(yaml, "11.5s").row.judgement.outcome, VERDICT_UNPROVEN);
    assert_int_equal(RUN(yaml, "auto").row.judgement.outcome, VERDICT_MISSED);
}

TEST(a_row_that_is_not_cached_when_it_becomes_hot_still_expires) {
    const Run run = RUN("keys: {count: 1M}\ntraffic: {rate: 0, duration: 30s}\ncache: {ttl: 1h}\n"
                        "events: [{type: hot-key, at: 10s, for: 10s, rate: 1k}]\n" AMPLE "100ms}");
    assert_near(run.timeline[10].counts.db_queries, 100, 0.35);
    assert_near(run.timeline[15].counts.db_queries, 100, 0.35);
}

TEST(a_hot_row_that_never_expires_is_followed_to_an_update) {
    const Run run = RUN("keys: {count: 1}\ntraffic: {rate: 2k, updates: 0.005}\ncache: {ttl: none}\n" AMPLE "100ms}");
    assert_near(run.row.counts.db_qps_peak, 200, 0.3);
}

TEST(buffered_writes_are_followed_to_the_database) {
    const char *yaml = "keys: {count: 1M}\ntraffic: {rate: 0, updates: 500, zipf: 0, duration: %s}\n"
                       "cache: {pattern: write-behind, write_delay: 2m}\ngoal: {max_db_qps: 300}";
    assert_int_equal(RUN(yaml, "auto").row.judgement.outcome, VERDICT_MISSED);
    assert_int_equal(RUN(yaml, "100s").row.judgement.outcome, VERDICT_UNPROVEN);
}

// A tenth of the rows goes in each 100 s, and their reads then all reach the database.
TEST(a_stack_that_keeps_changing_is_judged_over_ten_minutes) {
    const char *yaml = "keys: {count: 10k}\ntraffic: {rate: 1k, zipf: 0, deletes: 10}\ncache: {ttl: none}\n%s";
    const Run judged = RUN(yaml, "goal: {max_db_qps: 300}");
    assert_near(judged.row.counts.db_qps_peak, 600, 0.15);
    assert_int_equal(judged.row.judgement.outcome, VERDICT_MISSED);
    assert_near(RUN(yaml, "").row.duration_s, 60, 0);
}

TEST(reads_that_wait_for_a_dead_redis_are_followed_to_their_end) {
    const Run run =
        RUN("keys: {count: 100}\ntraffic: {rate: 500, timeout: none}\ncache: {timeout: 90s, on_outage: fail}\n"
            "events: [{type: cache-outage, at: 10s, for: 5s}]\ngoal: {max_failed: 1%%}\n" AMPLE "1ms}");
    assert_near(run.row.counts.user_failed, 5 * 500, 0.08);
    assert_int_equal(run.row.judgement.outcome, VERDICT_MISSED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calm_run_lasts_a_minute_and_a_late_event_is_waited_for),
        cmocka_unit_test(preloaded_entries_are_followed_to_their_expiry),
        cmocka_unit_test(a_hot_key_is_followed_to_its_expiry_however_it_became_hot),
        cmocka_unit_test(an_expiry_that_is_too_far_to_simulate_leaves_the_goal_unproven),
        cmocka_unit_test(a_run_goes_on_until_the_stack_has_recovered),
        cmocka_unit_test(a_run_goes_on_until_a_backlog_shows_its_end),
        cmocka_unit_test(a_run_that_stops_within_an_event_proves_nothing),
        cmocka_unit_test(a_row_that_is_not_cached_when_it_becomes_hot_still_expires),
        cmocka_unit_test(a_hot_row_that_never_expires_is_followed_to_an_update),
        cmocka_unit_test(buffered_writes_are_followed_to_the_database),
        cmocka_unit_test(a_stack_that_keeps_changing_is_judged_over_ten_minutes),
        cmocka_unit_test(reads_that_wait_for_a_dead_redis_are_followed_to_their_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
