// What holds for any scenario, tried on seeded random ones.
#include "tests/harness/sim/pick.h"
#include "tests/harness/sim/run.h"

enum { SCENARIOS = 400 };

static void add_stack(Pcg *pcg, bool writes, char *yaml, size_t size) {
    ADD("\nkeys: {count: ", "1", "50", "2000", "2000, prefix: k", "500, layout: uuid");
    ADD("}\ntraffic: {duration: 4s, rate: ", "0", "300", "3000", "3000, app_servers: 5");
    ADD(", zipf: ", "0", "0.99", "2, absent: 20%", "1, recent: 30%");
    ADD(", timeout: ", "none", "1s", "20ms", "100us");
    ADD(", retries: ", "0", "1", "3, retry_backoff: 10ms, retry_jitter: 100%");
    ADD(", interval: ", "1s", "300ms", "10s");
    if (writes)
        ADD(", ", "updates: 300", "inserts: 200", "deletes: 100", "inserts: 300, updates: 300, deletes: 200");
    ADD("}\ncache: {pattern: ", "cache-aside, capacity: 0", "cache-aside", "read-through, capacity: 30",
        "write-through, memory: 20kB", "write-behind", "write-behind, capacity: 5, write_delay: 10ms");
    ADD(", policy: ", "lru", "fifo", "redis-lru");
    ADD(", ttl: ", "none", "50ms", "1s, ttl_jitter: 100%");
    ADD(", null_ttl: ", "none", "200ms", "1m, null_on_insert: keep");
    ADD(", warm: ", "steady", "preload", "cold", "cold, prewarm_rate: 500", "preload, prewarm_rate: 100");
    ADD(", stampede: ", "none", "singleflight", "lock", "lock, lock_lease: 2ms", "xfetch", "stale");
    ADD(", latency: ", "0", "1ms", "200us, max_qps: 2000", "0, on_outage: fail, fill_on_insert: true");
    ADD("}\ndatabase: {service_time: ", "0", "1ms", "30ms", "5ms, distribution: fixed");
    ADD(", connections: ", "1", "4, queue: 0", "8, queue: 50", "1000");
    ADD(", abandoned: ", "drop", "run", "drop, rate_limit: 200", "run, breaker: 20%, breaker_open: 100ms");
}

static void add_filter_and_events(Pcg *pcg, bool in_step, char *yaml, size_t size) {
    ADD("}\nfilters: [{type: ", "none", "bloom", "cuckoo", "cuckoo, growth: chain", "scalable-bloom", "exact",
        "bloom, rebuild_every: 700ms, scan_rate: 10k", "cuckoo, scan_rate: 5k");
    if (!in_step)
        ADD(", ", "sync: 50ms", "sync: never", "location: redis", "location: redis, when_lost: bypass",
            "filled_from: cache");
    text_append(yaml, size, "}]\nevents: [");
    for (uint64_t left = pcg_below(pcg, 5); left > 0; left--) {
        text_append(yaml, size, "{name: e%d", (int)left);
        ADD(", at: ", "0", "1s", "1.5s", "2s");
        ADD(", type: ", "attack, rate: 2000", "attack, rate: 2000, ids: adaptive, pool: 9, for: 1s",
            "attack, rate: 500, ids: repeat, pool: 20", "hot-key, rate: 1000, for: 1s", "surge, factor: 3, for: 1s",
            "flush", "cache-outage, for: 1s", "cache-outage, failover: 700ms, replication_lag: 1s",
            "database-stall, for: 500ms", "filter-rebuild, mode: swap, for: 1s", "filter-rebuild, mode: swap");
        text_append(yaml, size, "}, ");
    }
    text_append(yaml, size, in_step ? "]" : "{type: filter-rebuild, at: 3s, for: 500ms, mode: in-place}]");
}

static void require_same(const Table *table, const void *a, const void *b, const char *yaml) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        if (column->kind == COLUMN_TEXT)
            continue;
        const double left = table_number(column, a), right = table_number(column, b);
        require(left == right || (isnan(left) && isnan(right)), "%s depends on the block\n%s", column->name, yaml);
    }
}

TEST(outcomes_add_up_and_nothing_goes_wrong_without_a_cause) {
    for (uint64_t seed = 1; seed <= SCENARIOS; seed++) {
        Pcg pcg = pcg_make(seed, 1);
        const bool writes = seed % 3 != 0, in_step = seed % 2 == 0;
        char yaml[2048] = "";
        text_append(yaml, sizeof yaml, "seed: %d", (int)seed);
        add_stack(&pcg, writes, yaml, sizeof yaml);
        add_filter_and_events(&pcg, in_step, yaml, sizeof yaml);
        const Run run = run_in_blocks(yaml, 256), single = run_in_blocks(yaml, 1);
        const TrafficCounts *counts = &run.row.counts;
        require(counts->unfinished <= counts->requests, "a read ended twice\n%s", yaml);
        require(!in_step || counts->wrongly_rejected == 0, "a filter in step rejected a row\n%s", yaml);
        require(writes || counts->stale_reads == 0, "a read was stale without writes\n%s", yaml);
        require(strstr(yaml, "write-behind") != NULL || counts->lost_writes == 0, "a write was lost\n%s", yaml);
        require_same(&traffic_table, &run.row, &single.row, yaml);
        for (size_t i = 0; i < run.intervals; i++)
            require_same(&timeline_table, &run.timeline[i], &single.timeline[i], yaml);
        assert_near(mean_of(&run, "answered", 0, run.intervals) * (double)run.intervals, counts->answered, 1e-9);
    }
}

TEST(every_stack_faces_the_same_traffic) {
    const char *yaml = "keys: {count: 1000}\ntraffic: {duration: 5s, absent: 10%%, updates: 50}\n%s";
    const TrafficCounts plain = COUNTS(yaml, "");
    const TrafficCounts other = COUNTS(yaml, "filters: [{type: bloom}]\ncache: {capacity: 10, ttl_jitter: 5%}");
    assert_true(plain.requests == other.requests && plain.absent_requests == other.absent_requests &&
                plain.writes == other.writes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_add_up_and_nothing_goes_wrong_without_a_cause),
        cmocka_unit_test(every_stack_faces_the_same_traffic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
