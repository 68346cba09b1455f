// Redis has a speed, and a filter there takes its time and its memory.
#include "tests/harness/sim/run.h"

// Redis's time for one lookup of an absent key, from the load of 10,000 a second.
static double lookup_us(const char *filter, const char *cache) {
    const Run run = RUN("keys: {count: 20k, prefix: k}\nfilters: [{type: %s}]\ntraffic: {duration: 1s, rate: 0}\n"
                        "cache: {capacity: 0%s}\nevents: [{type: attack, at: 0, rate: 10k}]",
                        filter, cache);
    return run.row.cache_load_peak * 1e6 / (double)run.row.counts.requests;
}

// The times are those of docs/validation.md.
TEST(lookups_cost_what_a_real_server_took) {
    assert_near(lookup_us("bloom, hashes: 7, location: redis", ""), 15.1, 0.06);
    assert_near(lookup_us("bloom, hashes: 14, location: redis", ""), 19.6, 0.06);
    assert_near(lookup_us("redisson, fpr: 1%", ""), 20.5, 0.06);
    assert_near(lookup_us("redisbloom-bf", ""), 12.5, 0.06);
    assert_true(isnan(lookup_us("guava", "")));
}

TEST(against_a_given_speed_every_command_counts) {
    assert_near(lookup_us("bloom, hashes: 7, location: redis", ", max_qps: 1M"), 7, 0.001);
}

TEST(a_growing_filter_is_charged_for_all_its_layers) {
    const char *scalable = "scalable-bloom, location: redis, capacity: %s";
    assert_true(lookup_us(scratch_text(scalable, "100"), "") > 3 * lookup_us(scratch_text(scalable, "20k"), ""));

    // An entry takes 229 bytes, and the cache has what the filter leaves.
    const TrafficCounts counts =
        RUN("keys: {count: 20k, prefix: \"order:\", first: 100000}\nfilters: [{type: redisbloom-bf, capacity: 100}]\n"
            "traffic: {duration: 10s, rate: 5k, zipf: 0, inserts: 5k}\ncache: {memory: 1MB}")
            .timeline[9]
            .counts;
    assert_true(counts.bytes > 250000);
    assert_near(counts.cache_entries_peak, (1e6 - (double)counts.bytes) / 229, 0.02);
}

TEST(an_attack_on_a_filter_in_redis_fails_the_users) {
    const char *yaml = "keys: {count: 10k, prefix: k}\nfilters: [%s]\ntraffic: {duration: 6s, rate: 500}\ncache: {%s}\n"
                       "events: [{type: attack, at: 1s, for: 2s, rate: 200k}]\ngoal: {max_p99: 20ms}\n" AMPLE "1ms}";
    const Run remote = RUN(yaml, "redisson", "");
    assert_true(remote.row.cache_load_peak > 3 && remote.row.judgement.outcome == VERDICT_MISSED);
    assert_int_equal(RUN(yaml, "guava", "").row.judgement.outcome, VERDICT_MET);
    assert_int_equal(RUN(yaml, "redisson", "max_qps: none").row.judgement.outcome, VERDICT_MET);
}

TEST(an_overload_that_our_own_timeout_hides_is_unproven) {
    const char *yaml = "keys: {count: 100}\ntraffic: {duration: 12s, rate: 2k}\ncache: {max_qps: 1k%s}\n"
                       "goal: {max_failed: 1%%}\n" AMPLE "1ms}";
    assert_int_equal(RUN(yaml, "").row.judgement.outcome, VERDICT_UNPROVEN);
    assert_int_equal(RUN(yaml, ", timeout: 2s, on_outage: database").row.judgement.outcome, VERDICT_MISSED);
}

TEST(a_client_that_fails_at_once_in_an_outage_still_waits_its_turn) {
    const TrafficCounts counts =
        COUNTS("keys: {count: 100}\ntraffic: {duration: 1s, rate: 40k}\ncache: {ttl: none, timeout: 0}");
    assert_int_equal(counts.cache_misses, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookups_cost_what_a_real_server_took),
        cmocka_unit_test(against_a_given_speed_every_command_counts),
        cmocka_unit_test(a_growing_filter_is_charged_for_all_its_layers),
        cmocka_unit_test(an_attack_on_a_filter_in_redis_fails_the_users),
        cmocka_unit_test(an_overload_that_our_own_timeout_hides_is_unproven),
        cmocka_unit_test(a_client_that_fails_at_once_in_an_outage_still_waits_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
