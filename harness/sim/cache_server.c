// What Redis's work costs, and round trips that vary.
#include "harness/sim/cache_server.h"

// The cost of each way of asking a filter, in GETs. These are fitted: lines through the times that
// scripts/redis-costs.sh measured, which docs/validation.md lists. Most of a GET's time goes on its socket, so further
// commands in the same round trip add little.
static const double pipeline_gets = 0.83, pipeline_gets_a_bit = 0.053;
static const double script_gets = 1.2, script_gets_a_bit = 0.074;
static const double module_gets = 1, module_gets_a_table = 0.002;

static Errand errand_of(const TrafficPlan *plan, uint64_t commands, double gets) {
    // A speed that the user gives may have been measured with pipelines, so against it every command counts in full.
    const double counted = isnan(plan->c->cache.max_qps) ? gets : fmax(gets, (double)commands);
    return (Errand){commands, llround(counted * SECOND_NS / cache_speed_qps(plan->c))};
}

void cache_server_init(CacheServer *server, const TrafficPlan *plan) {
    const CacheSettings *settings = &plan->c->cache;
    // No reply could come within a timeout of 0. It stands for a connection that is refused while Redis is down.
    const int64_t timeout_ns = cache_timeout_ns(settings);
    const int64_t wait_most_ns = timeout_ns > 0 ? timeout_ns : CACHE_TIMEOUT_GUESS_NS;
    *server = (CacheServer){settings->latency_ns,
                            timeout_ns,
                            wait_most_ns,
                            errand_of(plan, 1, 1),
                            .sigma = settings->latency_sigma,
                            .pcg = pcg_stream(plan->c->seed, "round trips")};
    if (server->sigma > 0)
        ziggurat_half_normal(&server->ziggurat);
}

void cache_server_hold_filter(CacheServer *server, const TrafficPlan *plan, const FilterStats *stats) {
    const uint32_t traits = plan->filter.spec.type->traits;
    const uint64_t places = max_u64(1, stats->places);
    if (traits & FILTER_REDIS_MODULE)
        server->filter = errand_of(plan, 1, module_gets + module_gets_a_table * (double)stats->tables);
    else if (traits & FILTER_REDIS_SCRIPT)
        server->filter = errand_of(plan, 1, script_gets + script_gets_a_bit * (double)places);
    else
        server->filter = errand_of(plan, places, pipeline_gets + pipeline_gets_a_bit * (double)places);
}

int64_t cache_server_draw_ns(CacheServer *server) {
    const double factor = ziggurat_lognormal(&server->ziggurat, &server->pcg, server->sigma);
    return (int64_t)fmin((double)server->latency_ns * factor, 0x1p58);
}
