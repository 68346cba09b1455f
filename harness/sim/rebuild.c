// Rebuilds the filter from the rows that exist. Writes that the filter hears of meanwhile reach the new one too.
#include "harness/sim/sim.h"

enum { STEPS_MOST = 4096 };

// Each step is taken in the middle of its share of the time, so that the filter is on average neither early nor late.
// One more ends the rebuild.
static void schedule(Sim *sim) {
    Rebuild *rebuild = &sim->keeper.rebuild;
    rebuild->next_ns = rebuild->began_ns + rebuild->length_ns;
    if (rebuild->steps_done < rebuild->steps)
        rebuild->next_ns = rebuild->began_ns + (int64_t)((Uint128)(uint64_t)rebuild->length_ns *
                                                         (2 * rebuild->steps_done + 1) / (Uint128)(2 * rebuild->steps));
    scheduler_set(&sim->scheduler, &rebuild->timer, rebuild->next_ns, TURN_EVENT);
}

// The last step also takes the rows that were inserted since the start.
static void refill(Sim *sim) {
    Keeper *keeper = &sim->keeper;
    Rebuild *rebuild = &keeper->rebuild;
    const uint64_t until =
        ++rebuild->steps_done < rebuild->steps ? rebuild->rows * rebuild->steps_done / rebuild->steps : UINT64_MAX;
    for (size_t count = 1; count > 0 && !sim->scheduler.failed; rebuild->rows_done += count) {
        KeyIndex indexes[KEY_BATCH];
        count = row_set_list(&keeper->live, &rebuild->cursor, min_u64(KEY_BATCH, until - rebuild->rows_done), indexes);
        sim_require(sim, filter_copy_insert(&keeper->serving, indexes, count, keeper->buffer, sim->scheduler.error));
    }
}

static void step(Sim *sim, Timer *timer) {
    Rebuild *rebuild = OWNER(timer, Rebuild, timer);
    if (!rebuild->running || sim_now(sim) != rebuild->next_ns) // the timer of one that was given up
        return;
    if (rebuild->steps_done < rebuild->steps) {
        refill(sim);
        schedule(sim);
    } else {
        if (rebuild->steps == 0)
            keeper_replace(sim, &rebuild->next);
        rebuild->running = sim->keeper.lost = false;
    }
    keeper_changed(sim);
    keeper_note_growth(sim);
}

void rebuild_cancel(Rebuild *rebuild) {
    filter_copy_free(&rebuild->next);
    rebuild->running = false;
}

// A filter that no longer fits its settings is left as it is.
static bool prepare(Sim *sim, bool filled) {
    Keeper *keeper = &sim->keeper;
    FilterCopy *next = &keeper->rebuild.next;
    Error *error = sim->scheduler.error;
    if ((!filled || row_set_copy(&next->held, &keeper->live, error)) &&
        filter_copy_build(next, keeper->live.count, error))
        return true;
    if (sim_require(sim, error->kind == ERROR_UNFIT) && keeper->note[0] == '\0')
        note_add(keeper->note, "the rebuild at %s failed: %s", text_time((double)sim_now(sim)).text, error->message);
    rebuild_cancel(&keeper->rebuild);
    return false;
}

void rebuild_start(Sim *sim, RebuildMode mode, int64_t length_ns) {
    Keeper *keeper = &sim->keeper;
    Rebuild *rebuild = &keeper->rebuild;
    if (!sim->plan.has_filter)
        return;
    rebuild_cancel(rebuild);
    rebuild->mode = mode;
    rebuild->length_ns =
        length_ns != TIME_NEVER ? length_ns : deployment_scan_ns(&sim->plan.c->deployment, keeper->live.count);
    rebuild->deferred = sim->plan.filter_in_redis && sim->server.outages > 0;
    if (rebuild->deferred)
        return;
    const bool gradual = mode == REBUILD_IN_PLACE && sim->plan.filter.spec.type->insert != NULL;
    if (!prepare(sim, !gradual))
        return;
    // A static filter answers nothing until it is whole.
    if (mode == REBUILD_IN_PLACE)
        keeper_replace(sim, gradual ? &rebuild->next : &(FilterCopy){.held = {sim->requests, &sim->plan}});
    rebuild->running = true;
    rebuild->began_ns = sim_now(sim);
    rebuild->rows = keeper->live.count;
    rebuild->steps = gradual ? min_u64(rebuild->rows + 1, STEPS_MOST) : 0;
    rebuild->steps_done = rebuild->rows_done = rebuild->cursor = 0;
    schedule(sim);
}

void rebuild_suspend(Sim *sim) {
    Rebuild *rebuild = &sim->keeper.rebuild;
    if (!sim->plan.filter_in_redis || !rebuild->running)
        return;
    rebuild_cancel(rebuild);
    rebuild->deferred = true;
}

void rebuild_resume(Sim *sim) {
    const Rebuild *rebuild = &sim->keeper.rebuild;
    if (rebuild->deferred)
        rebuild_start(sim, rebuild->mode, rebuild->length_ns);
}

static void rebuild_again(Sim *sim, Timer *timer) {
    if (!sim->keeper.rebuild.running && !sim->keeper.rebuild.deferred)
        rebuild_start(sim, REBUILD_SWAP, TIME_NEVER);
    scheduler_set(&sim->scheduler, timer, sim_now(sim) + sim->plan.c->deployment.rebuild_every_ns, TURN_EVENT);
}

void rebuild_init(Sim *sim) {
    Rebuild *rebuild = &sim->keeper.rebuild;
    rebuild->timer.fire = step;
    rebuild->periodic.fire = rebuild_again;
    scheduler_set(&sim->scheduler, &rebuild->periodic, sim->plan.c->deployment.rebuild_every_ns, TURN_EVENT);
}
