// Every answer comes from the real filter as it is at that instant.
#include <stdlib.h>
#include <string.h>

#include "harness/sim/sim.h"

typedef struct {
    Deadline deadline;
    KeyIndex index;
    bool exists;
} Notice;

static KeyIndex index_of(const Sim *sim, RequestKey key) {
    KeyIndex index = 0;
    requests_index(sim->requests, &key, 1, &index);
    return index;
}

static void look_up(const Sim *sim, const RequestKey *requested, const KeyBatch *keys, uint8_t *passes) {
    const Keeper *keeper = &sim->keeper;
    const bool bypassed = keeper->lost && sim->plan.c->deployment.when_lost == LOST_BYPASS;
    if (bypassed || keeper->serving.filter == NULL) {
        memset(passes, bypassed, keys->count);
        return;
    }
    filter_lookup(keeper->serving.filter, keys, LOOKUP_BATCH, passes);
    requests_apply_luck(sim->requests, requested, keys->count, passes);
}

void keeper_open_block(Sim *sim, const RequestBlock *block) {
    Lookahead *ahead = &sim->keeper.ahead;
    if (!sim->plan.has_filter)
        return;
    KeyIndex indexes[REQUEST_BLOCK];
    requests_index(sim->requests, block->keys, block->count, indexes);
    ahead->keys = requests_spell(sim->requests, indexes, block->count, ahead->buffer);
    ahead->valid_until = 0;
}

void keeper_look_ahead(Sim *sim, const RequestBlock *block, size_t index) {
    Lookahead *ahead = &sim->keeper.ahead;
    const KeyBatch keys = key_slice(&ahead->keys, index, min_u64(ahead->span, block->count - index));
    look_up(sim, block->keys + index, &keys, ahead->passes + index);
    ahead->valid_until = index + keys.count;
    ahead->gained = false;
    ahead->span = min_u64(2 * ahead->span, REQUEST_BLOCK);
}

bool keeper_passes(Sim *sim, RequestKey key) {
    uint8_t passes = 1;
    if (sim->plan.has_filter) {
        const KeyBatch keys = requests_spell(sim->requests, &(KeyIndex){index_of(sim, key)}, 1, sim->keeper.buffer);
        look_up(sim, &key, &keys, &passes);
    }
    return passes != 0;
}

// Spans shrink while changes come often, so that few answers are wasted.
void keeper_changed(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    keeper->era++;
    keeper->ahead.valid_until = 0;
    keeper->ahead.span = keeper->ahead.span / 8 + 1;
    keeper->described = false;
    if (keeper->serving.reread == 0)
        return;
    const int64_t pause_ns = deployment_scan_ns(&sim->plan.c->deployment, keeper->serving.reread);
    keeper->paused_until_ns = time_max(keeper->paused_until_ns, sim_now(sim)) + pause_ns;
    keeper->longest_pause_ns = time_max(keeper->longest_pause_ns, pause_ns);
    keeper->serving.reread = 0;
}

uint64_t keeper_rows_dropped(const Keeper *keeper) {
    return keeper->refused + keeper->serving.refused + (keeper->lost ? 0 : keeper->missed);
}

void keeper_describe(Keeper *keeper) {
    if (keeper->described)
        return;
    keeper->stats = keeper->serving.filter != NULL ? filter_stats(keeper->serving.filter) : (FilterStats){0};
    keeper->resizes += keeper->stats.resizes - keeper->resizes_seen;
    keeper->resizes_seen = keeper->stats.resizes;
    keeper->described = true;
}

// A filter in Redis takes memory from the cache and time from the server, for all the tables that it has by now.
static void charge_redis(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    keeper_describe(keeper);
    cache_server_hold_filter(&sim->server, &sim->plan, &keeper->stats);
    if (sim->plan.c->cache.memory == COUNT_UNSET || keeper->stats.bytes == keeper->charged_bytes)
        return;
    keeper->charged_bytes = keeper->stats.bytes;
    traffic_plan_hold_filter(&sim->plan, keeper->charged_bytes);
    cache_resize(&sim->cache, sim->plan.room.limit, sim_now(sim));
}

void keeper_note_growth(Sim *sim) {
    if (sim->plan.filter_in_redis && sim->plan.filter.grows)
        charge_redis(sim);
}

// Growth while a filter is first filled is no resize under traffic.
void keeper_replace(Sim *sim, FilterCopy *copy) {
    Keeper *keeper = &sim->keeper;
    keeper_describe(keeper);
    keeper->refused += keeper->serving.refused;
    keeper->missed = 0;
    filter_copy_free(&keeper->serving);
    keeper->serving = *copy;
    keeper->serving.reread = 0;
    *copy = (FilterCopy){.held = {sim->requests, &sim->plan}};
    keeper_changed(sim);
    const uint64_t resizes = keeper->resizes;
    keeper->resizes_seen = 0;
    keeper_describe(keeper);
    keeper->resizes = resizes;
    if (sim->plan.filter_in_redis)
        charge_redis(sim);
}

// Whatever it is told, a key that passes goes on passing. Nothing says so of a plug-in.
static bool only_gains(const Filter *filter) {
    return filter != NULL && !filter->plan.removes && (filter->plan.spec.type->traits & FILTER_PLUGIN) == 0;
}

static void tell(Sim *sim, KeyIndex index, bool exists) {
    Keeper *keeper = &sim->keeper;
    if (sim->plan.filter_in_redis && cache_server_ask(&sim->server, &sim->server.filter, sim_now(sim)) == NO_REPLY) {
        keeper->missed += exists;
        return;
    }
    FilterCopy *copies[] = {&keeper->serving, &keeper->rebuild.next};
    for (size_t i = 0; i < LENGTH(copies); i++)
        sim_require(sim, exists ? filter_copy_insert(copies[i], &index, 1, keeper->buffer, sim->scheduler.error)
                                : filter_copy_remove(copies[i], index, keeper->buffer, sim->scheduler.error));
    if (only_gains(keeper->serving.filter) && keeper->serving.reread == 0) {
        keeper->ahead.gained |= exists;
        keeper->described = false;
    } else {
        keeper_changed(sim);
    }
    keeper_note_growth(sim);
}

static void deliver(Sim *sim, Deadline *deadline) {
    Notice *notice = OWNER(deadline, Notice, deadline);
    tell(sim, notice->index, notice->exists);
    pool_give(&sim->keeper.notices, notice);
}

static void notify(Sim *sim, KeyIndex index, bool exists) {
    Keeper *keeper = &sim->keeper;
    if (keeper->lagging.length_ns == 0)
        tell(sim, index, exists);
    if (keeper->lagging.length_ns == 0 || keeper->lagging.length_ns == TIME_NEVER)
        return;
    Notice *notice = sim_take(sim, &keeper->notices);
    if (notice == NULL)
        return;
    *notice = (Notice){.index = index, .exists = exists};
    deadlines_add(&keeper->lagging, &notice->deadline);
}

void keeper_row_changed(Sim *sim, RequestKey key, bool exists) {
    if (!sim->plan.has_filter)
        return;
    const KeyIndex index = index_of(sim, key);
    sim_require(sim, row_set_put(&sim->keeper.live, index, exists, sim->scheduler.error));
    *(exists ? &sim->keeper.saw_insert : &sim->keeper.saw_delete) = true;
    sim->recorder.rows_lacking += exists && traffic_plan_filter_lags(&sim->plan);
    if (!exists || !sim->keeper.learns_from_cache)
        notify(sim, index, exists);
}

void keeper_cached(Sim *sim, RequestKey key) {
    Keeper *keeper = &sim->keeper;
    const KeyIndex index = index_of(sim, key);
    if (!sim->started)
        sim_require(sim, row_set_put(&keeper->rebuild.next.held, index, true, sim->scheduler.error));
    else if (!row_set_has(&keeper->serving.held, index))
        notify(sim, index, true);
}

// Later inserts land in an empty filter, as SETBIT and BF.ADD would make one.
void keeper_lose(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    rebuild_cancel(&keeper->rebuild);
    sim_require(sim, filter_copy_build(&keeper->rebuild.next, 0, sim->scheduler.error));
    keeper_replace(sim, &keeper->rebuild.next);
    keeper->lost = true;
}

bool keeper_open(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    const TrafficPlan *plan = &sim->plan;
    keeper->era = 1;
    if (!plan->has_filter) {
        memset(keeper->ahead.passes, 1, sizeof keeper->ahead.passes);
        keeper->ahead.valid_until = REQUEST_BLOCK;
        return true;
    }
    keeper->live = keeper->serving.held = keeper->rebuild.next.held = (RowSet){sim->requests, plan};
    keeper->learns_from_cache = plan->c->deployment.filled_from == FILLED_FROM_CACHE;
    keeper->notices.object_bytes = sizeof(Notice);
    deadlines_init(&keeper->lagging, &sim->scheduler, plan->c->deployment.sync_ns, TURN_WORK, deliver);
    rebuild_init(sim);
    keeper->buffer = key_buffer_create(plan->keys.profile.longest, sim->scheduler.error);
    keeper->ahead.buffer = key_buffer_create(plan->keys.profile.longest, sim->scheduler.error);
    return keeper->buffer != NULL && keeper->ahead.buffer != NULL &&
           row_set_fill(&keeper->live, plan->rows, sim->scheduler.error);
}

bool keeper_load(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    FilterCopy *first = &keeper->rebuild.next;
    if (!sim->plan.has_filter)
        return true;
    if ((!keeper->learns_from_cache && !row_set_copy(&first->held, &keeper->live, sim->scheduler.error)) ||
        !filter_copy_build(first, 0, sim->scheduler.error))
        return false;
    keeper_replace(sim, first);
    return true;
}

void keeper_close(Keeper *keeper) {
    filter_copy_free(&keeper->serving);
    filter_copy_free(&keeper->rebuild.next);
    row_set_free(&keeper->live);
    pool_free(&keeper->notices);
    free(keeper->buffer);
    free(keeper->ahead.buffer);
}
