// A write holds a connection like any query. It does not time out, and fails only if the queue is full.
#include "harness/sim/sim.h"

Version write_outcome(const Sim *sim, const Write *write) {
    const Version present = rows_acknowledged(&sim->rows, write->query.key);
    const bool creates = write->kind == REQUEST_INSERT || write->kind == REQUEST_SET;
    return creates || version_exists(present) ? version_after(present, write->kind != REQUEST_DELETE) : present;
}

Row *write_acknowledge(Sim *sim, RequestKey key, Version version) {
    Rows *rows = &sim->rows;
    const bool existed = version_exists(rows_acknowledged(rows, key)), exists = version_exists(version);
    Row *row = NULL;
    if (sparse_widen(&rows->records, sim->cache.entries.dense_count, sim->scheduler.error))
        row = sparse_claim(&rows->records, key, sim->scheduler.error);
    if (!sim_require(sim, row != NULL))
        return NULL;
    rows->written = true;
    row->acknowledged = version ^ rows_first_version(rows, key);
    if (existed != exists) {
        rows->count = exists ? rows->count + 1 : rows->count - 1;
        keeper_row_changed(sim, key, exists);
    }
    return row;
}

static void delete_entry(Sim *sim, const Write *write, Version version) {
    (void)version;
    if (write->kind != REQUEST_INSERT || sim->plan.c->cache.null_on_insert == NULL_DELETE)
        store_delete(sim, write->query.key);
}

static void set_entry(Sim *sim, const Write *write, Version version) {
    if (version_exists(version) && write->kind != REQUEST_INVALIDATE)
        store_set(sim, write->query.key, version, write->ttl_ns);
    else
        store_delete(sim, write->query.key);
}

static void commit(Sim *sim, Query *query) {
    Write *write = (Write *)query;
    const Version version = write_outcome(sim, write);
    Row *row =
        version != rows_acknowledged(&sim->rows, query->key) ? write_acknowledge(sim, query->key, version) : NULL;
    if (row != NULL) {
        row->committed = row->sent = row->acknowledged;
        row->buffered = 0;
    }
    (write->kind == REQUEST_SET ? set_entry : sim->pattern.committed)(sim, write, version);
    if (write->kind == REQUEST_INSERT && sim->plan.c->cache.fill_on_insert)
        load_start(sim, query->key, NULL);
    pool_give(&sim->writes, write);
}

void write_directly(Sim *sim, Write *write) {
    write->query.done = commit;
    sim_counts(sim)->db_writes++;
    if (database_offer(sim, &write->query))
        return;
    sim_counts(sim)->failed_writes++;
    pool_give(&sim->writes, write);
}

void write_arrive(Sim *sim, RequestKey key, RequestKind kind, int64_t ttl_ns) {
    sim_counts(sim)->writes++;
    Write *write = sim_take(sim, &sim->writes);
    if (write == NULL)
        return;
    *write = (Write){.query.key = key, .kind = kind, .ttl_ns = ttl_ns};
    sim->pattern.begin(sim, write);
}

Pattern write_pattern(WritePattern pattern) {
    static const Pattern patterns[] = {
        [PATTERN_CACHE_ASIDE] = {write_directly, delete_entry},
        [PATTERN_READ_THROUGH] = {write_directly, delete_entry, .orders_fills = true, .keeps_late_replies = true},
        [PATTERN_WRITE_THROUGH] = {write_directly, set_entry, .orders_fills = true},
        [PATTERN_WRITE_BEHIND] = {write_behind, set_entry, .orders_fills = true},
    };
    return patterns[pattern];
}
