// Attacks against filters and null caching.
#include "tests/harness/sim/run.h"

static const char attack[] = "keys: {count: 100k}\nfilters: [{type: %s}]\ntraffic: {duration: 80s, rate: 0}\n"
                             "cache: {null_ttl: %s, latency: 0}\n" AMPLE "1ms}\n"
                             "events: [{type: attack, at: 0, rate: 10k/s, ids: %s, pool: 50}]";

TEST(fresh_ids_defeat_null_caching_and_fill_the_cache) {
    const TrafficCounts counts = COUNTS(attack, "none", "60s", "fresh");
    assert_int_equal(counts.db_queries_absent, counts.requests);
    assert_near(counts.db_queries, 800000, 0.005);
    assert_near(counts.null_entries_peak, 600000, 0.01);
    assert_near(COUNTS(attack, "bloom", "60s", "fresh").db_queries, 8000, 0.06);
}

TEST(only_null_caching_stops_an_adaptive_attacker) {
    const Run run = RUN(attack, "bloom", "none", "adaptive");
    assert_near(mean_of(&run, "db_queries", 5, 80), 10000, 0.01);
    assert_int_equal(mean_of(&run, "filter_rejected", 5, 80), 0);
    // 50 ids, each read 200 times a second, cost 1.2 queries a TTL.
    const Run cached = RUN(attack, "bloom", "10s", "adaptive");
    assert_near(mean_of(&cached, "db_queries", 5, 75), 50 * 1.2 / 10, 0.08);
}

TEST(a_repeated_false_positive_passes_every_time) {
    int passed = 0;
    for (int seed = 1; seed <= 20; seed++) {
        const TrafficCounts counts =
            COUNTS("seed: %d\nkeys: {count: 100}\nfilters: [{type: bloom, fpr: 50%%}]\ncache: {latency: 0}\n"
                   "traffic: {duration: 1s, rate: 0}\nevents: [{type: attack, at: 0, rate: 100, ids: repeat, pool: 1}]",
                   seed);
        assert_true(counts.db_queries == 0 || counts.db_queries == counts.requests);
        passed += counts.db_queries > 0;
    }
    assert_between(passed, 3, 17);
}

// Under FIFO a row stays for T = 1,000 / (fills a second), and hits with the chance h = T / (1 + T). Fills are
// 1,000 (1 - h) rows and 1,000 nulls a second, so T^2 + T = 1 and h is 0.382.
TEST(null_entries_push_out_real_ones) {
    const char *yaml = "keys: {count: 1000}\ntraffic: {rate: 2000, zipf: 0, absent: 50%%}\n"
                       "cache: {capacity: 1000, policy: fifo, ttl: none, null_ttl: %s}";
    assert_near(COUNTS(yaml, "1h").hit_ratio, 0.382 / 2, 0.03);
    assert_near(COUNTS(yaml, "none").hit_ratio, 0.5, 0.01);
}

TEST(a_filter_in_redis_costs_a_round_trip) {
    const char *yaml =
        "keys: {count: 100}\nfilters: [{type: bloom, hashes: 7, location: %s}]\ntraffic: {duration: 1s}\n"
        "cache: {ttl: none, latency: 1ms, max_qps: none}";
    const TrafficCounts local = COUNTS(yaml, "local"), remote = COUNTS(yaml, "redis");
    assert_near(local.latency_p99_ms, 1, 1e-9);
    assert_near(remote.latency_p99_ms, 2, 1e-9);
    assert_int_equal(remote.cache_commands, (7 + 1) * remote.requests);
}

TEST(an_attack_is_the_same_whichever_events_are_listed_before_it) {
    const char *yaml = "keys: {count: 10}\ntraffic: {duration: 5s}\nevents: [%s{type: attack, at: 1s, rate: 10k}]";
    const Run alone = RUN(yaml, ""), second = RUN(yaml, "{type: flush, at: 2s}, ");
    for (size_t i = 0; i < alone.intervals; i++)
        assert_int_equal(alone.timeline[i].counts.requests, second.timeline[i].counts.requests);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fresh_ids_defeat_null_caching_and_fill_the_cache),
        cmocka_unit_test(only_null_caching_stops_an_adaptive_attacker),
        cmocka_unit_test(a_repeated_false_positive_passes_every_time),
        cmocka_unit_test(null_entries_push_out_real_ones),
        cmocka_unit_test(a_filter_in_redis_costs_a_round_trip),
        cmocka_unit_test(an_attack_is_the_same_whichever_events_are_listed_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
