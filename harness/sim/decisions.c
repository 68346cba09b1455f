// Backoff, the choice of app server, and XFetch.
#include "harness/sim/decisions.h"

static const double longest_backoff_ns = 1e17;

Decisions decisions_make(const Case *c) {
    return (Decisions){c, pcg_stream(c->seed, "ttls"), pcg_stream(c->seed, "backoffs"),
                       pcg_stream(c->seed, "app servers"), pcg_stream(c->seed, "early reloads")};
}

int64_t decide_backoff_ns(Decisions *decisions, uint64_t retry) {
    const TrafficSettings *traffic = &decisions->c->traffic;
    if (traffic->retry_backoff_ns == 0)
        return 0;
    const double wait_ns = fmin(ldexp((double)traffic->retry_backoff_ns, (int)retry - 1), longest_backoff_ns);
    return jittered_ns((int64_t)wait_ns, traffic->retry_jitter, &decisions->backoffs);
}

uint64_t decide_app_server(Decisions *decisions) {
    return pcg_below(&decisions->servers, decisions->c->traffic.app_servers);
}

bool decide_early_reload(Decisions *decisions, int64_t left_ns, int64_t load_ns) {
    const double scale_ns = decisions->c->cache.xfetch_beta * (double)load_ns;
    // No 53-bit draw reaches 37 times the scale, so most hits need no logarithm.
    return (double)left_ns < 37 * scale_ns && -log1p(-pcg_unit(&decisions->reloads)) * scale_ns >= (double)left_ns;
}
