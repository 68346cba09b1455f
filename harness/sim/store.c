// Ties a change of the cache to its round trip, the replica and the filter.
#include "harness/sim/sim.h"
#include "harness/sim/warm.h"

enum { PREFETCH_AHEAD = 16 };

static bool put(Sim *sim, RequestKey key, Version version, int64_t expires_ns, int64_t used_ns, int64_t load_ns) {
    Entry *entry = NULL;
    if (!sim_require(sim, cache_put(&sim->cache, key, version, expires_ns, used_ns, &entry)))
        return false;
    if (entry != NULL && sim->cache.entries.record_bytes > sizeof *entry)
        entry->load_ns[0] = load_ns;
    if (entry != NULL && sim->keeper.learns_from_cache && version_exists(version))
        keeper_cached(sim, key);
    return true;
}

static int64_t usual_load_ns(const Sim *sim) {
    return sim->server.latency_ns + (int64_t)count_from(database_service_ns(&sim->plan.c->database));
}

static bool put_warm(void *context, const WarmEntry *entries, size_t count, Error *error) {
    (void)error;
    Sim *sim = context;
    const int64_t load_ns = usual_load_ns(sim);
    for (size_t i = 0; i < count; i++) {
        const WarmEntry *warm = &entries[i];
        if (i + PREFETCH_AHEAD < count)
            sparse_prefetch(&sim->cache.entries, warm[PREFETCH_AHEAD].key);
        if (!put(sim, warm->key, rows_first_version(&sim->rows, warm->key), warm->life_ns, -warm->idle_ns, load_ns))
            return false;
    }
    return true;
}

bool store_warm(Sim *sim) {
    const bool ok = warm_start(&sim->plan, put_warm, sim, &sim->starts_unsettled, sim->scheduler.error);
    sim->cache.evictions = 0;
    return ok;
}

static bool send(Sim *sim, RequestKey key) {
    if (!sim->has_cache || cache_server_send(&sim->server, sim_now(sim)) == NO_REPLY)
        return false;
    if (sim->replica.watchers > 0)
        replica_note_entry(sim, key);
    return true;
}

static bool set(Sim *sim, RequestKey key, Version version, int64_t ttl_ns, int64_t load_ns) {
    const int64_t now_ns = sim_now(sim), grace_ns = version_exists(version) ? sim->plan.grace_ns : 0;
    return send(sim, key) && put(sim, key, version, time_after(now_ns + grace_ns, ttl_ns), now_ns, load_ns);
}

// Entries that an empty cache loads together would expire together, as those of a long-running one do not. So each
// key has its own moment in the TTL's cycle, and an entry that is loaded during the warm-up lives only until that.
static int64_t fill_ttl_ns(Sim *sim, RequestKey key, bool null) {
    const WarmUp *warm_up = &sim->plan.warm_up;
    const int64_t ttl_ns = decide_ttl_ns(&sim->decisions, null), now_ns = sim_now(sim);
    const int64_t cycle_ns = null ? sim->plan.c->cache.null_ttl_ns : sim->plan.c->cache.ttl_ns;
    if (now_ns >= warm_up->length_ns || !warm_up->staggers || cycle_ns == TIME_NEVER)
        return ttl_ns;
    const int64_t moment_ns = (int64_t)(hash_mix64(key + 1) % (uint64_t)cycle_ns);
    return moment_ns > now_ns ? moment_ns - now_ns : ttl_ns;
}

void store_fill(Sim *sim, RequestKey key, Version version, int64_t load_ns) {
    const bool null = !version_exists(version);
    if (sim->pattern.orders_fills && version_before(version, rows_acknowledged(&sim->rows, key)))
        return;
    if (!null || sim->plan.c->cache.null_ttl_ns != TIME_NEVER)
        set(sim, key, version, fill_ttl_ns(sim, key, null), load_ns);
    else if (sim->defence.reloads != NULL && entry_find(&sim->cache.entries, key) != NULL)
        store_delete(sim, key); // a refresh has found that the row is gone
}

bool store_set(Sim *sim, RequestKey key, Version version, int64_t ttl_ns) {
    return set(sim, key, version, ttl_ns != 0 ? ttl_ns : decide_ttl_ns(&sim->decisions, false), usual_load_ns(sim));
}

void store_expire_at(Sim *sim, RequestKey key, int64_t time_ns) {
    const Entry *entry = cache_get(&sim->cache, key, sim_now(sim));
    if (entry != NULL)
        put(sim, key, entry->version, time_ns + sim->plan.grace_ns, sim_now(sim), usual_load_ns(sim));
}

void store_delete(Sim *sim, RequestKey key) {
    Entry *entry = send(sim, key) ? entry_find(&sim->cache.entries, key) : NULL;
    if (entry != NULL)
        cache_remove(&sim->cache, key, entry);
}

void store_lose(Sim *sim, bool keep_filter) {
    sim_require(sim, cache_clear(&sim->cache));
    replica_forget(&sim->replica);
    write_behind_lose(sim);
    if (sim->plan.filter_in_redis && !keep_filter)
        keeper_lose(sim);
}
