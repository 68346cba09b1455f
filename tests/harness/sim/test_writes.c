// Stale reads and lost writes under the four patterns, and when the cache fails.
#include "tests/harness/sim/run.h"

// A key is loaded once after each delete. That load is overtaken if the next write commits while it runs, in 10 ms,
// and its old value then stays until the write after.
TEST(the_cache_aside_race_leaves_old_values_that_the_other_patterns_do_not) {
    const char *yaml = "keys: {count: 100}\ntraffic: {duration: 200s, zipf: 0, updates: 500}\n"
                       "cache: {ttl: none, latency: 0, stampede: lock, pattern: %s}\n" AMPLE "10ms}";
    const TrafficCounts aside = COUNTS(yaml, "cache-aside");
    assert_near((double)aside.stale_reads / (double)aside.requests, 0.0455, 0.12);
    assert_between(COUNTS(yaml, "read-through").stale_reads, 0, 0.002 * (double)aside.requests); // waiters on old loads
    const TrafficCounts through = COUNTS(yaml, "write-through"), behind = COUNTS(yaml, "write-behind");
    assert_int_equal(through.stale_reads + through.cache_misses + behind.stale_reads + behind.cache_misses, 0);
    assert_int_equal(through.db_writes, through.writes);
    // A flush carries the write that started it and the five that follow within the second.
    assert_near(behind.db_writes, behind.writes / 6.0, 0.02);
}

TEST(write_behind_loses_what_only_the_cache_had) {
    const char *yaml = "keys: {count: 1M}\ntraffic: {duration: 20s, rate: 0, zipf: 0, updates: 5000}\n"
                       "cache: {pattern: %s, write_delay: 2s}\nevents: [{at: 10s, %s}]";
    assert_near(COUNTS(yaml, "write-behind", "type: flush").lost_writes, 10000, 0.04);
    assert_near(COUNTS(yaml, "write-behind", "type: cache-outage, for: 1s").lost_writes, 10000, 0.04);
    assert_near(COUNTS(yaml, "write-behind", "type: cache-outage, failover: 1s, replication_lag: 500ms").lost_writes,
                2500, 0.07);
    assert_int_equal(COUNTS(yaml, "write-behind", "type: cache-outage, failover: 1s").lost_writes, 0);
    assert_int_equal(COUNTS(yaml, "write-through", "type: flush").lost_writes, 0);
}

// Each new row is read before its insert commits, and so gets a null entry.
TEST(a_null_entry_that_is_kept_hides_the_new_row) {
    const char *yaml = "keys: {count: 1}\ntraffic: {inserts: 1, recent: 100%%, recent_rows: 1}\n"
                       "cache: {null_ttl: 1h, null_on_insert: %s, pattern: read-through}\n"
                       "database: {connections: 1M, service_time: 20ms, distribution: exponential}";
    const TrafficCounts kept = COUNTS(yaml, "keep");
    assert_between((double)kept.stale_reads / (double)kept.requests, 0.7, 1);
    assert_int_equal(COUNTS(yaml, "delete").stale_reads, 0);
}

TEST(reads_go_on_asking_for_deleted_rows) {
    const Run run = RUN("keys: {count: 5000}\ntraffic: {zipf: 0, deletes: 100}");
    assert_near(mean_of(&run, "absent_requests", 0, 50), 5000, 0.04);
    assert_int_equal(run.row.counts.rows, 0);
    assert_int_equal(run.timeline[59].counts.absent_requests, run.timeline[59].counts.requests);
}

TEST(fill_on_insert_reads_each_new_row_back) {
    const TrafficCounts counts = COUNTS("keys: {count: 1}\ntraffic: {rate: 0, inserts: 100}\n"
                                        "cache: {fill_on_insert: true}\n" AMPLE "0}");
    assert_int_equal(counts.db_queries, counts.writes);
    assert_int_equal(counts.cache_entries_peak, counts.writes);
}

static const char outage[] = "keys: {count: 1000}\ntraffic: {rate: 2000, zipf: 0}\n"
                             "cache: {ttl: none, timeout: 50ms, latency: 0, on_outage: %s}\n" AMPLE "1us}\n"
                             "events: [{type: cache-outage, at: 10s, %s}]";

TEST(a_cache_comes_back_empty_and_a_replica_full) {
    const Run alone = RUN(outage, "database", "for: 20s"), replica = RUN(outage, "fail", "replica: true");
    assert_near(mean_of(&alone, "db_queries", 11, 29), 2000, 0.03);
    assert_near(alone.timeline[20].counts.latency_mean_ms, 50.001, 1e-9);
    // The reads of the outage's last 50 ms fill the cache just after it.
    assert_near(mean_of(&alone, "cache_misses", 30, 60) * 30, 1000 * exp(-0.1), 0.03);
    assert_near(replica.row.counts.failed, 31.6 * 2000, 0.015);
    assert_int_equal(replica.row.counts.db_queries, 0);
    assert_between(replica.row.recovery_s, 0, 1);
}

// In the 2 s of lag and the 1 s of failover, 1 - exp(-0.3) of the rows are updated unknown to the replica. Each is then
// stale until its next update.
TEST(deletes_that_a_replica_misses_leave_stale_entries) {
    const Run run =
        RUN("keys: {count: 20k}\ntraffic: {rate: 40k, zipf: 0, updates: 2000}\ncache: {ttl: none, timeout: 0}\n" AMPLE
            "1us}\n"
            "events: [{type: cache-outage, at: 10s, failover: 1s, replication_lag: 2s}]");
    assert_near(run.row.counts.stale_reads, 40000 * -expm1(-0.3) * 10 * (20.0 / 21), 0.06);
    assert_true(mean_of(&run, "stale_reads", 0, 11) == 0);
}

TEST(an_overloaded_cache_serves_its_limit) {
    const Run run = RUN("keys: {count: 10}\ntraffic: {duration: 20s, rate: 1000}\n"
                        "cache: {max_qps: 2000, ttl: none, on_outage: fail}\n"
                        "events: [{type: surge, at: 5s, for: 10s, factor: 4x}]");
    assert_near(mean_of(&run, "requests", 5, 15), 4000, 0.02);
    assert_near(mean_of(&run, "cache_hits", 6, 15), 2000, 0.002);
    assert_between(run.row.recovery_s, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_aside_race_leaves_old_values_that_the_other_patterns_do_not),
        cmocka_unit_test(write_behind_loses_what_only_the_cache_had),
        cmocka_unit_test(a_null_entry_that_is_kept_hides_the_new_row),
        cmocka_unit_test(reads_go_on_asking_for_deleted_rows),
        cmocka_unit_test(fill_on_insert_reads_each_new_row_back),
        cmocka_unit_test(a_cache_comes_back_empty_and_a_replica_full),
        cmocka_unit_test(deletes_that_a_replica_misses_leave_stale_entries),
        cmocka_unit_test(an_overloaded_cache_serves_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
