// Holds the simulator against the naive one in reference.h, on seeded random scenarios. Both get the same requests, so
// every count must be equal. A figure of the worst window may differ only as far as the documented steps allow.
#include "tests/harness/sim/pick.h"
#include "tests/harness/sim/reference_windows.h"
#include "tests/harness/sim/run.h"

enum { SCENARIOS = 400 };

// The times and Redis's speed are odd on purpose. With round ones two things often fall on the same nanosecond, and the
// model does not say which of those comes first.
static void add_stack(Pcg *pcg, char *yaml, size_t size) {
    ADD("\nkeys: {count: ", "20", "300", "5000");
    ADD("}\ntraffic: {", "duration: 6s, rate: 400", "duration: 7.37s, rate: 200", "duration: 4s, rate: 900",
        "duration: 23.3s, rate: 60", "rate: 30");
    ADD(", zipf: ", "0", "0.99", "1.3, absent: 20%");
    ADD(", timeout: ", "none", "none", "1.003s", "307ms", "41.3ms");
    ADD(", retries: ", "0", "0", "1", "3, retry_backoff: 53ms", "2, retry_backoff: 701ms");
    ADD(", interval: ", "1s", "1s", "300ms", "10s");
    ADD("}\ncache: {warm: cold, ", "capacity: 0", "capacity: 15, ttl: none", "capacity: 100, ttl: 1h", "ttl: none",
        "ttl: 1.9s", "ttl: 310ms, null_ttl: 1.3s", "capacity: 40, ttl: 1.1s, null_ttl: 470ms");
    ADD(", pattern: ", "cache-aside", "cache-aside", "read-through");
    ADD(", latency: ", "0", "211us", "3.07ms");
    ADD(", max_qps: ", "none", "none", "auto", "4999", "997");
    ADD(", timeout: ", "23.9ms", "149ms", "2.003s", "60s");
    ADD(", on_outage: ", "database", "fail");
    ADD("}\ndatabase: {distribution: fixed, service_time: ", "1.01ms", "7.13ms", "29.3ms");
    ADD(", ", "connections: 1", "connections: 4", "connections: 100", "max_qps: 250", "max_qps: 2000");
    ADD(", queue: ", "0", "20", "10k", "10k");
    ADD(", abandoned: ", "drop", "run");
    ADD(", rate_limit: ", "none", "none", "none", "150", "500, rate_burst: 5");
}

static void add_filter_and_events(Pcg *pcg, char *yaml, size_t size) {
    ADD("}\nfilters: [{type: ", "none", "none", "exact", "exact, location: redis",
        "exact, location: redis, when_lost: bypass");
    text_append(yaml, size, "}]\nevents: [");
    for (uint64_t left = pcg_below(pcg, 4); left > 0; left--) {
        text_append(yaml, size, "{name: e%d, at: %dms", (int)left, (int)pcg_below(pcg, 3900));
        ADD(", type: ", "attack, rate: 1000, for: 1s", "attack, rate: 600, ids: repeat, pool: 20, for: 2.5s",
            "attack, rate: 50", "hot-key, rate: 500, for: 700ms", "surge, factor: 3, for: 1s", "flush",
            "flush, keep_filter: true", "cache-outage, for: 1.2s", "cache-outage, for: 300ms, keep_filter: true",
            "database-stall, for: 450ms", "database-stall, for: 2.1s", "database-stall", "cache-outage");
        text_append(yaml, size, "}, ");
    }
}

static void add_goal(Pcg *pcg, char *yaml, size_t size) {
    ADD("]\ngoal: {window: ", "10s", "2s", "700ms");
    ADD(", ", "max_failed: 1%", "max_failed: 20%", "max_p99: 20ms", "max_p99: 400ms", "max_db_qps: 300",
        "max_db_qps: 1000, max_p99: 100ms, max_failed: 5%");
    text_append(yaml, size, "}");
}

static void require_within(const char *name, double figure, double least, double most, const char *yaml) {
    const double rounding = 1e-9 * fmax(1, fabs(most));
    require(figure >= least - rounding && figure <= most + rounding,
            "%s is %.9g, and the reference has %.9g to %.9g\n%s", name, figure, least, most, yaml);
}

static void compare_counts(const TrafficRow *row, const Reference *r, const char *yaml) {
    static const char *const names[] = {
        "requests",     "user_requests", "absent_requests", "answered",        "wrongly_rejected",
        "failed",       "user_failed",   "unfinished",      "filter_rejected", "cache_hits",
        "cache_misses", "null_hits",     "cache_commands",  "evictions",       "timeouts",
        "retries",      "shed",          "db_refused",      "db_queries",      "db_queries_absent",
        "db_queue_peak"};
    const TrafficRow expected = {r->counts};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const Column *column = table_find(&traffic_table, names[i]);
        const double count = table_number(column, &expected);
        require_within(names[i], table_number(column, row), count, count, yaml);
    }
    const double hit_ratio = figure_share(r->user_hits, r->user_hits + r->user_misses);
    const double failed_share = reference_failed_share(r, r->end_ns).most;
    require_within("hit_ratio", fmax(0, row->counts.hit_ratio), hit_ratio, hit_ratio, yaml);
    require_within("failed_share", row->counts.failed_share, failed_share, failed_share, yaml);
}

// A percentile is documented to within this factor.
static const double percentile_error = 1.01;

static bool p99_surely_above(const Reference *r, double limit_ns) {
    return reference_slow_share(r, limit_ns * percentile_error, r->c->goal.window_ns).least > 0.01;
}

static bool p99_surely_within(const Reference *r, double limit_ns) {
    return reference_slow_share(r, limit_ns / percentile_error, r->c->goal.window_ns).most <= 0.01;
}

static void compare_windows(const TrafficRow *row, const Reference *r, const char *yaml) {
    const Range load = reference_db_qps_peak(r), failed = reference_failed_share(r, r->c->goal.window_ns);
    const double outage_s = reference_outage_s(r), p99_ns = fmax(0, row->latency_p99_worst_ms) * MILLISECOND_NS;
    require_within("db_qps_peak", row->counts.db_qps_peak, load.least, load.most, yaml);
    require_within("failed_share_worst", row->failed_share_worst, failed.least, failed.most, yaml);
    require_within("outage_s", row->outage_s, outage_s, outage_s, yaml);
    require(!p99_surely_above(r, p99_ns), "latency_p99_worst_ms is too low at %g\n%s", p99_ns / 1e6, yaml);
    require(p99_ns == 0 || !p99_surely_within(r, p99_ns), "latency_p99_worst_ms is too high at %g\n%s", p99_ns / 1e6,
            yaml);
}

// The rules of docs/verdicts.md. VERDICT_NONE if a figure is so near its limit that the steps decide.
static Verdict reference_verdict(const Reference *r) {
    const Goal *goal = &r->c->goal;
    const Range load = reference_db_qps_peak(r), failed = reference_failed_share(r, goal->window_ns);
    const double max_failed = isnan(goal->max_failed) ? 0.001 : goal->max_failed;
    const double max_db_qps = isnan(goal->max_db_qps) ? INFINITY : goal->max_db_qps;
    if (r->counts.wrongly_rejected > 0 || failed.least > max_failed || load.least > max_db_qps ||
        p99_surely_above(r, (double)goal->max_p99_ns))
        return VERDICT_MISSED;
    const bool holds =
        failed.most <= max_failed && load.most <= max_db_qps && p99_surely_within(r, (double)goal->max_p99_ns);
    return holds ? VERDICT_MET : VERDICT_NONE;
}

// These scenarios leave nothing to a guess, so limits that hold are unproven only if the run ends too soon.
static void compare_verdicts(const TrafficRow *row, Verdict expected, const char *yaml) {
    const Verdict found = row->judgement.outcome;
    const bool too_soon = row->backlog > 0 || row->achieved.doubts.needed_ns > 0;
    if (expected == VERDICT_MET && too_soon)
        expected = VERDICT_UNPROVEN;
    require(expected == VERDICT_NONE || found == expected, "the goal is %s (%s), and should be %s\n%s",
            verdict_names[found], row->judgement.reason, verdict_names[expected], yaml);
}

TEST(the_simulator_agrees_with_a_naive_one) {
    size_t agreed[VERDICT_COUNT] = {0};
    for (uint64_t seed = 1; seed <= SCENARIOS; seed++) {
        Pcg pcg = pcg_make(seed, 2);
        char yaml[2048] = "";
        text_append(yaml, sizeof yaml, "seed: %d", (int)seed);
        add_stack(&pcg, yaml, sizeof yaml);
        add_filter_and_events(&pcg, yaml, sizeof yaml);
        add_goal(&pcg, yaml, sizeof yaml);
        const TrafficRow row = run_in_blocks(yaml, REQUEST_BLOCK).row;
        Case c;
        Scenario *scenario = load_case(yaml, &c);
        Reference reference = reference_run(&c, llround(row.duration_s * SECOND_NS));
        reference_sort_reads(&reference);
        compare_counts(&row, &reference, yaml);
        compare_windows(&row, &reference, yaml);
        const Verdict expected = reference_verdict(&reference);
        compare_verdicts(&row, expected, yaml);
        agreed[expected] += row.judgement.outcome == expected;
        reference_free(&reference);
        scenario_free(scenario);
    }
    assert_between(agreed[VERDICT_MET], SCENARIOS / 8.0, SCENARIOS);
    assert_between(agreed[VERDICT_MISSED], SCENARIOS / 4.0, SCENARIOS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_simulator_agrees_with_a_naive_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
