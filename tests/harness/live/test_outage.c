// A private Redis fails: it comes back empty, or Sentinel promotes its replica.
#include "tests/harness/live/support.h"

// One key is read while the cache is down, and again once it is back.
static LiveRun start_outage(const char *outage) {
    return LIVE_START(scratch_text("keys: {count: 10}\ntraffic: {duration: 7s, rate: 0, timeout: none}\n"
                                   "cache: {warm: preload, timeout: 300ms, on_outage: fail, stampede: lock}\n"
                                   "database: {connections: 2}\nevents:\n- {type: cache-outage, at: 100ms, %s}\n"
                                   "- {type: hot-key, name: during, at: 150ms, for: 100ms, rate: 1k/s}\n"
                                   "- {type: hot-key, name: after, at: 6s, for: 100ms, rate: 1k/s}\n",
                                   outage),
                      NULL);
}

TEST(only_a_replica_keeps_the_entries) {
    need_live();
    const LiveRun runs[] = {start_outage("replica: true, detection: 800ms"), start_outage("for: 1s")};
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const LiveResult result = live_finish(runs[i], 0);
        assert_between(measured(&result, "failed"), 60, 140);
        assert_near(measured(&result, "failed"), predicted(&result, "failed"), 0);
        assert_near(measured(&result, "answered"), predicted(&result, "answered"), 0);
        assert_near(measured(&result, "db_queries"), i, 0);
    }
    const Csv validation = csv_load(runs[0].out, "validation");
    assert_true(csv_number(&validation, CSV_ROW(&validation, "figure", "failover_s"), "measured") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_replica_keeps_the_entries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
