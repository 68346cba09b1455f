// A job that loads rows in order of popularity at an even rate, skipping those that readers have loaded already.
#include "harness/sim/sim.h"

static void load_next(Sim *sim, Timer *timer) {
    Prewarmer *prewarmer = OWNER(timer, Prewarmer, timer);
    while (prewarmer->next_rank < sim->plan.loaded_rows &&
           entry_find(&sim->cache.entries, prewarmer->next_rank) != NULL)
        prewarmer->next_rank++;
    const bool remains = prewarmer->next_rank < sim->plan.loaded_rows;
    prewarmer->interrupted = remains && sim->server.outages > 0;
    prewarmer->running = remains && !prewarmer->interrupted;
    if (!prewarmer->running)
        return;
    load_start(sim, prewarmer->next_rank++, NULL);
    const double elapsed_ns = (double)++prewarmer->loads * SECOND_NS / sim->plan.c->cache.prewarm_rate;
    scheduler_set(&sim->scheduler, timer, prewarmer->began_ns + (int64_t)fmin(elapsed_ns, 0x1p61), TURN_WORK);
}

void prewarm_start(Sim *sim) {
    Prewarmer *prewarmer = &sim->prewarmer;
    if (isnan(sim->plan.c->cache.prewarm_rate))
        return;
    prewarmer->next_rank = 0;
    if (prewarmer->running)
        return;
    *prewarmer = (Prewarmer){{load_next}, true, sim_now(sim)};
    sim_after(sim, &prewarmer->timer, 0);
}
