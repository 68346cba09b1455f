// Most reads are hits on popular rows, and all that they change is the time of the last use. So the burn-in runs in
// stages, and gives no row more than a few requests in each. The stages grow shorter towards time 0, which leaves
// every row's last use about where its full rate would. The cost then follows the entries, not the rate of requests.
#include "harness/sim/burn_in.h"

#include <stdlib.h>

#include "harness/sim/cache.h"
#include "harness/sim/decisions.h"

enum { ROW_REQUESTS_A_STAGE = 12, BATCH = 64 };

// A turnover leaves about a sixth of the difference between the first state and the policy's own.
static const double turnovers_wanted = 3;
static const double requests_most = 20e6; // about ten seconds of work on a cache that is far larger than the CPU's
static const double longest_s = 1e9;      // keeps the clock within 64 bits
static const double last_stage_s = 1e-4;

// A source of requests: the reads of a band, its updates, or the reads of absent keys.
typedef struct {
    double until;     // the requests that the stage expects from this source and those before it
    const Band *band; // NULL for absent keys
    bool updates;
} Source;

typedef struct {
    size_t count;
    Source sources[2 * BANDS_MOST + 1];
} Stage;

typedef struct {
    const CalmTraffic *calm;
    TrafficPlan plan; // the case's, but it ends when the burn-in does
    Cache cache;
    Pcg pcg;
    uint64_t nulls; // the number of the next absent key
    Stage stage;
} BurnIn;

static double stage_seconds(const CalmTraffic *calm, double left_s) {
    return left_s <= last_stage_s ? left_s : fmin(calm->turnover_s, left_s / 2);
}

// A row's reads and updates are thinned alike, which keeps the share of the time for which it is cached.
static double band_seconds(const Band *band, double seconds) {
    return (double)band->count * fmin(seconds, ROW_REQUESTS_A_STAGE / (band->reads + band->updates));
}

static double count_requests(const CalmTraffic *calm, double seconds) {
    double requests = calm->null_rate * seconds;
    for (double left_s = seconds; left_s > 0;) {
        const double stage_s = stage_seconds(calm, left_s);
        for (const Band *band = calm->bands; band < calm->bands + calm->band_count; band++)
            requests += (band->reads + band->updates) * band_seconds(band, stage_s);
        left_s -= stage_s;
    }
    return requests;
}

double burn_in_seconds(const CalmTraffic *calm) {
    const double least_s = fmin(calm->turnover_s, longest_s);
    double seconds = turnovers_wanted * least_s;
    while (seconds >= least_s && count_requests(calm, seconds) > requests_most)
        seconds *= 0.95;
    return seconds >= least_s ? seconds : 0;
}

// A turnover takes a request for each entry, so a larger cache gets no burn-in. Rows and nulls share one room.
double burn_in_bytes(const TrafficPlan *plan) {
    return fmax(plan->entries_most, plan->nulls_most) <= requests_most ? cache_bytes(plan) : 0;
}

// Returns the requests that the stage expects.
static double plan_stage(Stage *stage, const CalmTraffic *calm, double seconds) {
    double requests = calm->null_rate * seconds;
    stage->sources[0] = (Source){requests};
    stage->count = 1;
    for (const Band *band = calm->bands; band < calm->bands + calm->band_count; band++) {
        requests += band->reads * band_seconds(band, seconds);
        stage->sources[stage->count++] = (Source){requests, band};
        requests += band->updates * band_seconds(band, seconds);
        if (band->updates > 0)
            stage->sources[stage->count++] = (Source){requests, band, true};
    }
    return requests;
}

// A binary search with no branch to mispredict.
static const Source *draw_source(const Stage *stage, Pcg *pcg) {
    const double point = pcg_unit(pcg) * stage->sources[stage->count - 1].until;
    const Source *source = stage->sources;
    for (size_t count = stage->count; count > 1; count -= count / 2)
        source += (size_t)(source[count / 2 - 1].until <= point) * (count / 2);
    return source;
}

static bool put(BurnIn *run, RequestKey key, int64_t expires_ns, int64_t now_ns) {
    const Version version = key >= KEY_ABSENT;
    return cache_put(&run->cache, key, version, expires_ns, now_ns, &(Entry *){NULL});
}

static bool serve(BurnIn *run, RequestKey key, bool update, int64_t now_ns) {
    const CacheSettings *settings = &run->plan.c->cache;
    const bool null = key >= KEY_ABSENT;
    const int64_t grace_ns = null ? 0 : run->plan.grace_ns;
    Entry *entry = cache_get(&run->cache, key, now_ns);
    if (update && !run->calm->updates_fill) {
        if (entry != NULL)
            cache_remove(&run->cache, key, entry);
        return true;
    }
    if (!update && entry != NULL && entry->expires_ns - grace_ns > now_ns)
        return true;
    const int64_t ttl_ns =
        jittered_ns(null ? settings->null_ttl_ns : settings->ttl_ns, settings->ttl_jitter, &run->pcg);
    return put(run, key, time_after(now_ns + grace_ns, ttl_ns), now_ns);
}

static bool run_stage(BurnIn *run, double left_s, double seconds) {
    const uint64_t requests = count_from(plan_stage(&run->stage, run->calm, seconds) + pcg_unit(&run->pcg));
    for (uint64_t first = 0; first < requests; first += BATCH) {
        const size_t count = min_u64(BATCH, requests - first);
        RequestKey keys[BATCH];
        bool updates[BATCH];
        for (size_t i = 0; i < count; i++) {
            const Source *source = draw_source(&run->stage, &run->pcg);
            const Band *band = source->band;
            keys[i] = band != NULL ? band->first + pcg_below(&run->pcg, band->count) : KEY_BEFORE_START | run->nulls++;
            updates[i] = source->updates;
            sparse_prefetch(&run->cache.entries, keys[i]);
        }
        for (size_t i = 0; i < count; i++) {
            const double before_s = left_s - seconds * ((double)(first + i) + 0.5) / (double)requests;
            if (!serve(run, keys[i], updates[i], run->plan.longest_ns - 1 - (int64_t)(before_s * SECOND_NS)))
                return false;
        }
    }
    return !run->cache.failed;
}

// Under a policy that keeps only an order, an entry's place in that stands for its idle time.
static bool drain(BurnIn *run, WarmVisit *visit, void *context, Error *error) {
    Cache *cache = &run->cache;
    const EvictorType *policy = cache->policy;
    const int64_t end_ns = run->plan.longest_ns;
    while (cache->count > 0) {
        const RequestKey key = policy->victim(cache->evictor, end_ns);
        Entry *entry = entry_find(&cache->entries, key);
        const WarmEntry warm = {key, entry->expires_ns == TIME_NEVER ? TIME_NEVER : entry->expires_ns - end_ns,
                                policy->used_ns != NULL ? end_ns - policy->used_ns(cache->evictor, entry)
                                                        : (int64_t)cache->count};
        cache_remove(cache, key, entry);
        if (warm.life_ns > 0 && !visit(context, &warm, 1, error))
            return false;
    }
    return true;
}

bool burn_in(const CalmTraffic *calm, double seconds, const WarmEntry *entries, size_t count, WarmVisit *visit,
             void *context, Error *error) {
    BurnIn *run = calloc(1, sizeof *run);
    if (run == NULL)
        return error_no_memory(error);
    run->calm = calm;
    run->plan = *calm->plan;
    // Its clock starts above 0, as a cache needs, and ends on a whole second, as Redis's clock stands at time 0.
    run->plan.longest_ns = ((int64_t)seconds + 2) * SECOND_NS;
    run->pcg = pcg_stream(calm->plan->c->seed, "burn-in");
    run->nulls = count; // past those of `entries`
    const int64_t start_ns = run->plan.longest_ns - 1 - (int64_t)(seconds * SECOND_NS);
    bool ok = cache_open(&run->cache, &run->plan, error);
    for (const WarmEntry *entry = entries; ok && entry < entries + count; entry++)
        ok = put(run, entry->key, time_after(start_ns, entry->life_ns), start_ns - entry->idle_ns);
    for (double left_s = seconds; ok && left_s > 0;) {
        const double stage_s = stage_seconds(calm, left_s);
        ok = run_stage(run, left_s, stage_s);
        left_s -= stage_s;
    }
    ok = ok && drain(run, visit, context, error);
    cache_close(&run->cache);
    free(run);
    return ok;
}
