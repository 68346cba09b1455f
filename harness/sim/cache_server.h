// The cache as its clients meet it: a round trip, a limit on commands a second, and outages. A command takes effect
// when it is sent, and its sender then waits for the reply.
#pragma once

#include "base/ziggurat.h"
#include "harness/sim/settings.h"

#define NO_REPLY (-1)

typedef struct {
    int64_t latency_ns, timeout_ns;
    double command_ns; // 0 with no limit
    double backlog_ns; // the work that it had left at `backlog_at_ns`
    int64_t backlog_at_ns;
    uint64_t outages; // in progress
    uint64_t commands;
    double sigma;
    Pcg pcg;
    Ziggurat ziggurat; // set if sigma is above 0
} CacheServer;

static inline void cache_server_init(CacheServer *server, const CacheSettings *settings, uint64_t seed) {
    *server = (CacheServer){settings->latency_ns, settings->timeout_ns,
                            isnan(settings->max_qps) ? 0 : SECOND_NS / settings->max_qps,
                            .sigma = settings->latency_sigma, .pcg = pcg_stream(seed, "round trips")};
    if (server->sigma > 0)
        ziggurat_half_normal(&server->ziggurat);
}

int64_t cache_server_draw_ns(CacheServer *server);

static inline int64_t cache_server_round_trip_ns(CacheServer *server) {
    return __builtin_expect(server->sigma == 0, 1) ? server->latency_ns : cache_server_draw_ns(server);
}

// How long the reply takes; or NO_REPLY if the command is lost, which its sender learns after timeout_ns.
static inline int64_t cache_server_send(CacheServer *server, int64_t now_ns) {
    server->commands++;
    if (server->outages > 0)
        return NO_REPLY;
    if (server->command_ns == 0)
        return cache_server_round_trip_ns(server);
    const double left_ns = server->backlog_ns - (double)(now_ns - server->backlog_at_ns);
    const double wait_ns = left_ns > 0 ? left_ns : 0;
    if (wait_ns > (double)server->timeout_ns)
        return NO_REPLY;
    server->backlog_ns = wait_ns + server->command_ns;
    server->backlog_at_ns = now_ns;
    return cache_server_round_trip_ns(server) + (int64_t)wait_ns;
}
