// Traffic on private servers. The requests end well before the run does, so that no count depends on the machine's
// speed.
#include "tests/harness/live/support.h"

#define BURST "traffic: {duration: 1500ms, rate: 0, timeout: none, app_servers: 4}\n"

TEST(a_bitmap_in_redis_answers_as_the_filter_does) {
    need_live();
    static const char *const filters[] = {"bloom, location: redis", "redisson", "guava, location: redis", "cuckoo"};
    LiveRun runs[LENGTH(filters)];
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] = LIVE_START(scratch_text("keys: {count: 2k, prefix: 'k '}\nfilters: [{type: %s, fpr: 10%%}]\n" BURST
                                          "cache: {timeout: 10s}\ndatabase: {connections: 2}\n"
                                          "events: [{type: attack, at: 0, for: 500ms, rate: 2k/s},"
                                          " {type: hot-key, at: 0, for: 500ms, rate: 100/s}]\n",
                                          filters[i]),
                             NULL);
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const LiveResult result = live_finish(runs[i], 0);
        assert_near(measured(&result, "filter_rejected"), predicted(&result, "filter_rejected"), 0);
        assert_near(measured(&result, "db_queries_absent"), predicted(&result, "db_queries_absent"), 0);
        assert_between(measured(&result, "db_queries_absent"), 10, 200);
        assert_near(measured(&result, "answered"), measured(&result, "requests"), 0);
    }
}

TEST(each_defence_lets_its_number_of_loads_through) {
    need_live();
    static const char *const defences[] = {"none", "singleflight", "lock"};
    LiveRun runs[LENGTH(defences)];
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] =
            LIVE_START(scratch_text("keys: {count: 10}\n" BURST "cache: {warm: cold, timeout: 10s, stampede: %s}\n"
                                    "database: {connections: 2}\n"
                                    "events: [{type: hot-key, at: 1ms, for: 200ms, rate: 1k/s},"
                                    " {type: database-stall, at: 0, for: 800ms}]\n",
                                    defences[i]),
                       NULL);
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const LiveResult result = live_finish(runs[i], 0);
        const double requests = measured(&result, "requests"), loads[] = {requests, 4, 1};
        assert_near(measured(&result, "db_queries"), loads[i], 0);
        assert_near(measured(&result, "waiters_peak"), requests - loads[i], 0);
        assert_near(measured(&result, "answered"), requests, 0);
    }
}

TEST(entries_expire_and_are_flushed_and_nulls_are_cached) {
    need_live();
    const char *stack = "keys: {count: 10}\n" BURST "database: {connections: 2}\n";
    const char *twice = "{type: hot-key, at: 0, for: 100ms, rate: 1k/s}, {type: hot-key, name: later, at: 900ms, "
                        "for: 100ms, rate: 1k/s}";
    const LiveRun runs[] = {
        LIVE_START(scratch_text("%scache: {warm: preload, stampede: lock, timeout: 10s}\nevents: [%s]", stack, twice),
                   NULL),
        LIVE_START(scratch_text("%scache: {warm: preload, stampede: lock, timeout: 10s, ttl: 700ms}\nevents: [%s]",
                                stack, twice),
                   NULL),
        LIVE_START(scratch_text(
                       "%scache: {warm: preload, stampede: lock, timeout: 10s}\nevents: [%s, {type: flush, at: 500ms}]",
                       stack, twice),
                   NULL),
        LIVE_START(scratch_text("%scache: {null_ttl: 1m, stampede: lock, timeout: 10s}\n"
                                "events: [{type: attack, at: 0, for: 500ms, rate: 1k/s, ids: repeat, pool: 7}]",
                                stack),
                   NULL),
    };
    static const double queries[] = {0, 1, 1, 7};
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const LiveResult result = live_finish(runs[i], 0);
        assert_near(measured(&result, "db_queries"), queries[i], 0);
    }
}

TEST(a_read_that_times_out_is_retried_and_then_fails) {
    need_live();
    static const char *const defences[] = {"none", "singleflight", "lock"};
    LiveRun runs[LENGTH(defences)];
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] = LIVE_START(
            scratch_text("keys: {count: 10}\ntraffic: {duration: 1500ms, rate: 0, timeout: 50ms, retries: 2}\n"
                         "cache: {warm: cold, stampede: %s, lock_lease: 20ms}\ndatabase: {connections: 2}\n"
                         "goal: {max_failed: 1%%}\nevents: [{type: hot-key, at: 1ms, for: 200ms, rate: 1k/s},"
                         " {type: database-stall, at: 0}]\n",
                         defences[i]),
            NULL);
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const LiveResult result = live_finish(runs[i], 1);
        assert_near(measured(&result, "failed"), measured(&result, "requests"), 0);
        assert_near(measured(&result, "retries"), 2 * measured(&result, "requests"), 0);
    }
}

TEST(new_rows_reach_the_database_and_the_filter_unless_it_is_never_told) {
    need_live();
    need_program("mariadbd");
    const char *yaml = "keys: {count: 200}\nfilters: [{type: bloom, capacity: 5k, location: redis}]\n"
                       "traffic: {duration: 1500ms, rate: 1k/s, inserts: 50/s, updates: 50/s, recent: 100%}\n"
                       "cache: {timeout: 10s}\ndatabase: {connections: 2}\n";
    const LiveRun told = LIVE_START(yaml, "--database", "mariadb"),
                  untold = LIVE_START(yaml, "--set", "filters.bloom.sync=never");
    const LiveResult synced = live_finish(told, 0), stale = live_finish(untold, 0);
    assert_near(measured(&synced, "db_writes"), predicted(&synced, "db_writes"), 0.05);
    assert_between(measured(&synced, "rows"), 240, 310);
    assert_near(measured(&synced, "failed_writes") + measured(&stale, "failed_writes"), 0, 0);
    assert_near(measured(&synced, "wrongly_rejected"), 0, 0);
    assert_between(measured(&stale, "wrongly_rejected"), 300, 900);
    assert_contains(synced.outcome.out, "MariaDB");
}

// A run that waited for these queries would take an hour, and `timeout` would end it.
static void end_with_padded_queries_under_way(const char *database) {
    const char *out = scratch_folder(),
               *yaml = scratch_file("slow.yaml", "keys: {count: 10}\n" BURST "cache: {warm: cold, timeout: 10s}\n"
                                                 "database: {connections: 2, service_time: 1h, distribution: fixed}\n"
                                                 "events: [{type: hot-key, at: 0, for: 100ms, rate: 1k/s}]\n");
    const Outcome done = COMMAND("timeout", "5m", program_path(), "live", yaml, "--pad-queries", "--database", database,
                                 "--no-plots", "--out", out);
    require(done.status <= 1, "exit %d: %s", done.status, done.err);
    const Csv traffic = csv_load(out, "traffic"), calibration = csv_load(out, "calibration");
    const size_t live = CSV_ROW(&traffic, "source", "live");
    assert_between(csv_number(&traffic, live, "requests"), 60, 140);
    assert_near(csv_number(&traffic, live, "answered"), 0, 0);
    assert_near(csv_number(&calibration, 0, "database_errors"), 0, 0);
}

TEST(padded_queries_to_sqlite_end_with_the_traffic) {
    need_live();
    end_with_padded_queries_under_way("sqlite");
}

TEST(padded_queries_to_mariadb_end_with_the_traffic) {
    need_live();
    need_program("mariadbd");
    end_with_padded_queries_under_way("mariadb");
}

TEST(a_rate_that_cannot_be_kept_is_reported_and_the_settings_can_be_pasted) {
    need_live();
    const LiveResult result =
        live_finish(LIVE_START("keys: {count: 10}\ntraffic: {duration: 50ms, rate: 100M/s}\n", NULL), 0);
    assert_contains(note_of(&result), "the load generator could not keep the rate");
    assert_near(measured(&result, "requests"), predicted(&result, "requests"), 0);
    assert_true(measured(&result, "unfinished") > 0);
    const char *out = result.outcome.out, *last = strstr(out, "\ndatabase: {");
    require(last != NULL && strstr(out, "\ncache: {latency: ") != NULL, "%s", out);
    const int length = (int)(strchr(last + 1, '\n') - out);
    const char *pasted = scratch_text("keys: {count: 10}\ntraffic: {}\n%.*s\n", length, out);
    assert_int_equal(FILTERBENCH("check", scratch_file("pasted.yaml", pasted)).status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bitmap_in_redis_answers_as_the_filter_does),
        cmocka_unit_test(each_defence_lets_its_number_of_loads_through),
        cmocka_unit_test(entries_expire_and_are_flushed_and_nulls_are_cached),
        cmocka_unit_test(a_read_that_times_out_is_retried_and_then_fails),
        cmocka_unit_test(new_rows_reach_the_database_and_the_filter_unless_it_is_never_told),
        cmocka_unit_test(padded_queries_to_sqlite_end_with_the_traffic),
        cmocka_unit_test(padded_queries_to_mariadb_end_with_the_traffic),
        cmocka_unit_test(a_rate_that_cannot_be_kept_is_reported_and_the_settings_can_be_pasted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
