// The database against queueing theory, and what guards it.
#include "tests/harness/sim/run.h"

static const char uncached[] = "keys: {count: 1000}\ncache: {capacity: 0}\ntraffic: {%s}\ndatabase: {%s}\nevents: [%s]";

// Pollaczek and Khinchine: at a load of 0.7 the mean wait is 0.7 / 0.3 * (1 + c^2) / 2 service times.
TEST(one_connection_queues_as_theory_says_for_each_distribution) {
    const char *names[] = {"fixed", "exponential", "lognormal"};
    const double variations[] = {0, 1, expm1(0.25)};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *database = scratch_text("connections: 1, service_time: 1ms, distribution: %s", names[i]);
        const TrafficCounts counts = COUNTS(uncached, "duration: 1000s, rate: 700", database, "");
        assert_near(counts.latency_mean_ms, 1 + 0.7 / 0.3 * (1 + variations[i]) / 2, 0.025);
        if (i == 1)
            assert_near(counts.latency_p99_ms, log(100) / 0.3, 0.05);
    }
}

// Erlang B for 2 connections and a load of 2: (2^2 / 2) / (1 + 2 + 2).
TEST(with_no_queue_it_refuses_as_erlang_b_says) {
    const TrafficCounts counts = COUNTS(uncached, "duration: 200s, rate: 1000", "connections: 2, queue: 0", "");
    assert_near(counts.failed_share, 0.4, 0.015);
    assert_int_equal(counts.db_refused, counts.failed);
}

TEST(max_qps_is_exact_even_where_it_makes_no_whole_number_of_connections) {
    const TrafficCounts counts = COUNTS(uncached, "duration: 100s, rate: 1000", "max_qps: 300, queue: 10", "");
    assert_near(counts.answered, 30000, 0.01);
    assert_near(counts.db_limit_qps, 300, 0);
}

TEST(latency_runs_through_every_timeout_and_backoff) {
    const TrafficCounts counts = COUNTS(uncached, "rate: 100, timeout: 1s, retries: 2, retry_backoff: 100ms", "",
                                        "{type: database-stall, at: 0}");
    assert_near(counts.latency_mean_ms, 3000 + 100 + 200, 1e-9);
    assert_near(counts.db_queries, 3 * counts.requests, 0.03);
    assert_between(counts.db_queue_peak, 300, 400); // dropped queries leave it
    const TrafficCounts jittered = COUNTS(uncached, "rate: 100, retries: 1, retry_backoff: 1s, retry_jitter: 50%", "",
                                          "{type: database-stall, at: 0}");
    assert_near(jittered.latency_p99_ms, 3490, 0.01);
}

TEST(reads_that_can_never_end_count_in_the_latency) {
    const TrafficCounts counts =
        COUNTS(uncached, "duration: 60s, rate: 100, timeout: none", "", "{type: database-stall, at: 30s}");
    assert_near(counts.unfinished, 3000, 0.06);
    assert_near(counts.latency_p99_ms, 29400, 0.02);
}

TEST(a_rate_limit_passes_its_rate_and_its_burst) {
    const TrafficCounts counts = COUNTS(uncached, "rate: 1000", "rate_limit: 200, rate_burst: 50", "");
    assert_near(counts.db_queries, 60 * 200 + 50, 0.0005);
    assert_int_equal(counts.shed, counts.failed);
}

// It opens at 11.05 s. Its trials at 16.05 s and 22.05 s time out, and the one at 28.05 s succeeds.
TEST(a_breaker_opens_tries_and_closes) {
    const Run run = RUN(uncached, "rate: 1000", "breaker: 50%", "{type: database-stall, at: 10s, for: 15s}");
    assert_near(mean_of(&run, "db_queries", 12, 28) * 16, 2, 1e-9);
    assert_true(mean_of(&run, "shed", 29, 60) == 0);
    assert_near(run.row.recovery_s, 4, 0);
}

// Bronson et al., HotOS 2021.
TEST(one_retry_keeps_a_database_down_unless_it_has_room_for_twice_the_load) {
    const char *database = "connections: 3, service_time: 10ms, distribution: fixed, abandoned: run, queue: 1M";
    const char *stall = "{type: database-stall, at: 60s, for: 10s}";
    const Run down = RUN(uncached, "duration: 10m, interval: 5s, rate: 280, retries: 1", database, stall);
    assert_near(mean_of(&down, "db_qps_peak", 100, 120), 560, 0.03);
    assert_string_equal(down.row.recovery, RECOVERY_NEVER);
    const Run up = RUN(uncached, "duration: 10m, interval: 5s, rate: 140, retries: 1", database, stall);
    assert_string_equal(up.row.recovery, RECOVERY_DONE);
}

TEST(late_replies_never_refill_a_lost_cache_except_under_read_through) {
    const char *yaml = "keys: {count: 10k}\ntraffic: {duration: 10m, interval: 5s, rate: 3000, zipf: 0}\n"
                       "cache: {ttl: 50s, pattern: %s}\nevents: [{type: flush, at: 30s}]\n"
                       "database: {connections: 3, service_time: 10ms, abandoned: run, queue: 1000}";
    assert_string_equal(RUN(yaml, "cache-aside").row.recovery, RECOVERY_NEVER);
    const Run through = RUN(yaml, "read-through");
    assert_between(mean_of(&through, "hit_ratio", 100, 120), 0.9, 1);
}

TEST(reads_that_outlast_the_run_under_a_long_timeout_miss_the_goal) {
    const char *yaml = "keys: {count: 1000}\ncache: {capacity: 0}\ntraffic: {duration: 60s, rate: 100, timeout: 1m}\n"
                       "database: {connections: 32}\ngoal: {%s}\nevents: [{type: database-stall, at: 30s, for: %s}]";
    const Run stuck = RUN(yaml, "max_failed: 10%", "1m");
    assert_near(stuck.row.counts.latency_p99_ms, 29400, 0.02);
    assert_true(stuck.row.counts.failed == 0 && stuck.row.judgement.meets_goal == 0);
    assert_contains(stuck.row.judgement.reason, "backlog");
    assert_int_equal(RUN(yaml, "max_failed: 0", "1s").row.judgement.meets_goal, 1);
}

TEST(a_short_last_interval_shows_neither_a_dip_nor_a_peak) {
    const char *durations[] = {"2500ms", "2.0001s", "300ms"};
    for (size_t i = 0; i < LENGTH(durations); i++) {
        const Run run = RUN(uncached, scratch_text("duration: %s, rate: 100k", durations[i]), "connections: 1k", "");
        assert_near(run.timeline[run.intervals - 1].counts.db_qps_peak, 100000, 0.02);
        assert_near(run.row.counts.db_qps_peak, 100000, 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_connection_queues_as_theory_says_for_each_distribution),
        cmocka_unit_test(with_no_queue_it_refuses_as_erlang_b_says),
        cmocka_unit_test(max_qps_is_exact_even_where_it_makes_no_whole_number_of_connections),
        cmocka_unit_test(latency_runs_through_every_timeout_and_backoff),
        cmocka_unit_test(reads_that_can_never_end_count_in_the_latency),
        cmocka_unit_test(a_rate_limit_passes_its_rate_and_its_burst),
        cmocka_unit_test(a_breaker_opens_tries_and_closes),
        cmocka_unit_test(one_retry_keeps_a_database_down_unless_it_has_room_for_twice_the_load),
        cmocka_unit_test(late_replies_never_refill_a_lost_cache_except_under_read_through),
        cmocka_unit_test(reads_that_outlast_the_run_under_a_long_timeout_miss_the_goal),
        cmocka_unit_test(a_short_last_interval_shows_neither_a_dip_nor_a_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
