// One hot key, and many keys that expire together.
#include "tests/harness/sim/run.h"

// 10,000 reads a second of a key that takes 200 ms to load; it expires at 2 s, 4.2 s and so on, ten times.
static const char hot_key[] = "keys: {count: 1}\ntraffic: {duration: 23s, app_servers: 20}\n"
                              "cache: {ttl: 2s, warm: preload, latency: 0, stampede: %s}\n" AMPLE "200ms}";

TEST(each_defence_has_its_cost_for_an_expiry) {
    const Run bare = RUN(hot_key, "none");
    assert_near(bare.timeline[2].counts.db_queries, 2001, 0.07);
    assert_int_equal(COUNTS(hot_key, "singleflight").db_queries, 10 * 20);
    const TrafficCounts lock = COUNTS(hot_key, "lock"), stale = COUNTS(hot_key, "stale");
    assert_int_equal(lock.db_queries, 10);
    assert_near(lock.waiters_peak, 2000, 0.07);
    assert_int_equal(lock.waiter_bytes_peak, lock.waiters_peak * 65536);
    assert_int_equal(stale.db_queries, 10);
    assert_int_equal(stale.cache_misses, 0);
    assert_near(stale.expired_hits, 10 * 2000, 0.03);
}

// Reloads come in bursts, one a cycle, and a gap of a whole interval ends one.
typedef struct {
    Sink sink;
    uint64_t queries, bursts, quiet;
} Bursts;

static bool count_bursts(Sink *sink, const Table *table, const void *row, Error *error) {
    (void)error;
    Bursts *bursts = (Bursts *)sink;
    const uint64_t queries = table == &timeline_table ? ((const TimelineRow *)row)->counts.db_queries : 0;
    bursts->bursts += queries > 0 && bursts->quiet > 0;
    bursts->quiet = queries > 0 ? 0 : bursts->quiet + 1;
    bursts->queries += queries;
    return true;
}

TEST(xfetch_reloads_e_to_the_one_over_beta_times_a_cycle) {
    const double betas[] = {1, 1.5, 2};
    for (size_t i = 0; i < LENGTH(betas); i++) {
        Bursts bursts = {{count_bursts}};
        run_into(scratch_text("keys: {count: 1}\ntraffic: {duration: 800s, rate: 5k/s, interval: 20ms}\n"
                              "cache: {ttl: 500ms, latency: 0, stampede: xfetch, xfetch_beta: %g}\n" AMPLE "20ms}",
                              betas[i]),
                 REQUEST_BLOCK, &bursts.sink);
        assert_near((double)bursts.queries / (double)bursts.bursts, exp(1 / betas[i]), 0.06);
    }
}

TEST(nothing_past_the_hard_ttl_is_served_and_one_refresh_is_in_flight) {
    const Run run = RUN("keys: {count: 1}\ntraffic: {duration: 12s, rate: 1000, timeout: none}\n"
                        "cache: {ttl: 1s, hard_ttl: 3s, stampede: stale, warm: preload, latency: 0}\n" AMPLE "10s}");
    assert_near(mean_of(&run, "expired_hits", 1, 3), 1000, 0.1);
    assert_true(mean_of(&run, "answered", 3, 11) == 0);
    assert_int_equal(run.row.counts.db_queries, 1);
    assert_near(run.timeline[11].counts.answered, 9000, 0.05);
}

TEST(a_lease_that_is_shorter_than_the_load_lets_more_loads_through) {
    const Run run = RUN("keys: {count: 1}\ntraffic: {duration: 10s, rate: 1000, timeout: none}\n"
                        "cache: {stampede: lock, lock_lease: 1s, warm: cold, latency: 0}\n" AMPLE "3.5s}");
    assert_int_equal(run.row.counts.db_queries, 4);
    assert_int_equal(run.timeline[3].in_flight, 3); // the first load answers all but the later holders
}

// 1,000 expiries are spread evenly over 1,080 s.
TEST(the_busiest_second_under_jitter_is_far_above_the_mean) {
    const char *yaml = "keys: {count: 1000}\ntraffic: {duration: 4200s, rate: 1000, zipf: 0, interval: %s}\n"
                       "cache: {ttl: 1h, ttl_jitter: 15%%, warm: preload, latency: 0}\n" AMPLE "1us}";
    const TrafficCounts counts = COUNTS(yaml, "1s");
    assert_int_equal(counts.db_queries, 1000);
    assert_between(counts.db_qps_peak, 4, 8);
    const Run minutes = RUN(yaml, "1m");
    assert_near(mean_of(&minutes, "db_qps_peak", 51, 69), 0.93, 0.01);
}

TEST(pre_warming_keeps_to_its_rate) {
    const Run after_flush = RUN("keys: {count: 1000}\ntraffic: {duration: 20s, rate: 0}\ncache: {prewarm_rate: 100}\n"
                                "events: [{type: flush, at: 5s}]");
    assert_near(mean_of(&after_flush, "db_queries", 5, 15), 100, 0);
    assert_int_equal(after_flush.row.counts.db_queries, 1000);
    assert_int_equal(after_flush.row.counts.cache_entries_peak, 1000);
    const Run before_start = RUN("keys: {count: 1000}\ntraffic: {duration: 20s, rate: 20k, zipf: 0}\n"
                                 "cache: {ttl: 20s, warm: preload, prewarm_rate: 100, stampede: lock}");
    assert_true(mean_of(&before_start, "db_queries", 0, 10) == 0);
    assert_near(before_start.row.counts.db_qps_peak, 100, 0.1);
}

TEST(pre_warming_goes_on_after_a_failover) {
    const TrafficCounts counts =
        COUNTS("keys: {count: 1000}\ntraffic: {duration: 20s, rate: 0}\ncache: {warm: cold, prewarm_rate: 100}\n"
               "events: [{type: cache-outage, at: 5s, failover: 2s}]");
    assert_int_equal(counts.cache_entries_peak, 1000);
}

// The delete is lost in the outage, so the replica serves the row from 2 s until the soft TTL ends.
TEST(a_refresh_that_finds_no_row_drops_the_old_value) {
    const TrafficCounts counts =
        COUNTS("keys: {count: 1}\ntraffic: {duration: 20s, rate: 0, deletes: 20}\n"
               "cache: {warm: preload, stampede: stale, ttl: 5s, hard_ttl: 15s}\n"
               "events: [{type: cache-outage, at: 0, failover: 2s}, {type: surge, at: 1s, factor: 0},"
               "{type: hot-key, at: 2s, rate: 1000}]");
    assert_near(counts.stale_reads, 3000, 0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_defence_has_its_cost_for_an_expiry),
        cmocka_unit_test(xfetch_reloads_e_to_the_one_over_beta_times_a_cycle),
        cmocka_unit_test(nothing_past_the_hard_ttl_is_served_and_one_refresh_is_in_flight),
        cmocka_unit_test(a_lease_that_is_shorter_than_the_load_lets_more_loads_through),
        cmocka_unit_test(the_busiest_second_under_jitter_is_far_above_the_mean),
        cmocka_unit_test(pre_warming_keeps_to_its_rate),
        cmocka_unit_test(pre_warming_goes_on_after_a_failover),
        cmocka_unit_test(a_refresh_that_finds_no_row_drops_the_old_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
