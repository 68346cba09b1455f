// Write-behind: a write is acknowledged once the cache has it, and reaches the database after a delay. The buffer lives
// in the cache, so it waits while the cache is down and dies with its contents.
#include "harness/sim/sim.h"

static const int64_t blocked_wait_ns = 100 * MILLISECOND_NS;

static Row *row_of(const Sim *sim, RequestKey key) { return sparse_find(&sim->rows.records, key); }

// Two flushes of one row may finish in either order.
static void commit(Sim *sim, Query *query) {
    Write *write = (Write *)query;
    if (version_before(rows_committed(&sim->rows, query->key), write->version))
        row_of(sim, query->key)->committed = write->version ^ rows_first_version(&sim->rows, query->key);
    if (write->kind == REQUEST_INSERT && sim->plan.c->cache.fill_on_insert)
        load_start(sim, query->key, NULL);
    pool_give(&sim->writes, write);
}

static void flush(Sim *sim, Deadline *delay) {
    Write *write = OWNER(delay, Write, delay);
    Row *row = row_of(sim, write->query.key);
    if (row->buffered == 0) {
        pool_give(&sim->writes, write);
        return;
    }
    const bool reachable = sim->server.outages == 0;
    write->query.done = commit;
    write->version = rows_acknowledged(&sim->rows, write->query.key);
    sim_counts(sim)->db_writes += reachable;
    if (reachable && database_offer(sim, &write->query)) {
        row->sent = row->acknowledged;
        row->buffered = 0;
    } else {
        deadlines_hold(&sim->write_buffer, delay, sim_now(sim) + blocked_wait_ns);
    }
}

static void write_without_cache(Sim *sim, Write *write) {
    if (sim->plan.c->cache.on_outage == OUTAGE_DATABASE) {
        write_directly(sim, write);
        return;
    }
    sim_counts(sim)->failed_writes++;
    pool_give(&sim->writes, write);
}

// A delete is cached as a null entry, since the database still has the row.
void write_behind(Sim *sim, Write *write) {
    const RequestKey key = write->query.key;
    const Version before = rows_acknowledged(&sim->rows, key), version = write_outcome(sim, write);
    if (version == before || write->kind == REQUEST_INVALIDATE) {
        write_directly(sim, write);
        return;
    }
    if (!store_set(sim, key, version, write->ttl_ns)) {
        write_without_cache(sim, write);
        return;
    }
    if (sim->replica.watchers > 0)
        replica_note_write(sim, key, before);
    Row *row = write_acknowledge(sim, key, version);
    if (row != NULL && row->buffered++ == 0)
        deadlines_add(&sim->write_buffer, &write->delay);
    else
        pool_give(&sim->writes, write);
}

void write_behind_undo(Sim *sim, RequestKey key, Version before) {
    Row *row = row_of(sim, key);
    if (row->buffered == 0)
        return;
    row->buffered--;
    sim_counts(sim)->lost_writes++;
    write_acknowledge(sim, key, before);
}

void write_behind_lose(Sim *sim) {
    while (!list_is_empty(&sim->write_buffer.pending)) {
        Write *write = OWNER(sim->write_buffer.pending.next, Write, delay.link);
        Row *row = row_of(sim, write->query.key);
        sim_counts(sim)->lost_writes += row->buffered;
        row->buffered = 0;
        write_acknowledge(sim, write->query.key, row->sent ^ rows_first_version(&sim->rows, write->query.key));
        list_remove(&write->delay.link);
        pool_give(&sim->writes, write);
    }
}

void write_behind_init(Sim *sim) {
    deadlines_init(&sim->write_buffer, &sim->scheduler, sim->plan.c->cache.write_delay_ns, TURN_WORK, flush);
}
