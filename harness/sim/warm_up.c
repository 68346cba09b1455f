// An empty cache explains only a load that falls while the cache fills. So the warm-up ends when the cache has stopped
// filling, and also before any clear rise in the load, which is the trace's own doing and must be judged.
#include "harness/sim/warm_up.h"

#include "harness/sim/sim.h"

enum { SAMPLE_REQUESTS_LEAST = 16, BLOCKS_A_SAMPLE = 16 };

static const int64_t endless_ns = INT64_C(1) << 60;
static const double filling_share = 0.1; // of the queries: while more than these add an entry, the cache is filling
static const double rise_factor = 1.5, smoothing = 0.3;

// The trial run at one moment.
typedef struct {
    int64_t time_ns;
    uint64_t queries, entries;
} Sample;

typedef struct {
    Sim *sim;
    size_t block;
    bool ended;
    int64_t reached_ns; // the time of the latest request
} Trial;

static bool drop_row(Sink *sink, const Table *table, const void *row, Error *error) {
    (void)sink, (void)table, (void)row, (void)error;
    return true;
}

static bool read_block(Trial *trial, size_t most, Error *error) {
    const RequestBlock *block = &trial->sim->block;
    if (!requests_next(trial->sim->requests, most, &trial->sim->block, error))
        return false;
    trial->ended = block->count == 0;
    trial->reached_ns = trial->ended ? trial->reached_ns : block->times_ns[block->count - 1];
    return true;
}

// Serves requests for at least a second, in blocks that are small beside it.
static bool take_sample(Trial *trial, int64_t from_ns, Sample *sample, Error *error) {
    Sim *sim = trial->sim;
    uint64_t requests = 0;
    while (!trial->ended && trial->reached_ns < from_ns + SECOND_NS) {
        if (!read_block(trial, trial->block, error) || !sim_serve_block(sim))
            return false;
        requests += sim->block.count;
    }
    trial->block = min_u64(REQUEST_BLOCK, max_u64(SAMPLE_REQUESTS_LEAST, requests / BLOCKS_A_SAMPLE));
    cache_reap(&sim->cache, trial->reached_ns);
    *sample = (Sample){trial->reached_ns, sim_counts(sim)->db_queries + sim_counts(sim)->db_writes, sim->cache.count};
    return true;
}

// A rise may have begun within the sample before the one that shows it, so that one is judged too.
static bool find_level(Trial *trial, int64_t most_ns, int64_t *level_ns, Error *error) {
    Sample earlier = {0}, last = {0}, next;
    for (double usual_qps = NAN; last.time_ns < most_ns; earlier = last, last = next) {
        if (!take_sample(trial, last.time_ns, &next, error))
            return false;
        const double length_s = time_seconds(next.time_ns - last.time_ns), usual = usual_qps * length_s;
        const double queries = (double)(next.queries - last.queries),
                     added = (double)next.entries - (double)last.entries;
        if (queries > rise_factor * usual + 4 * sqrt(usual)) {
            last = earlier;
            break;
        }
        if (added <= filling_share * queries)
            break;
        usual_qps = isnan(usual_qps) ? queries / length_s : usual_qps + smoothing * (queries / length_s - usual_qps);
    }
    *level_ns = time_min(last.time_ns, most_ns);
    return true;
}

static int64_t first_event_ns(const Case *c) {
    int64_t first_ns = endless_ns;
    for (const EventSettings *event = c->events; event < c->events + c->event_count; event++)
        first_ns = time_min(first_ns, event->at_ns);
    return first_ns;
}

static bool settle_length(Trial *trial, const Case *c, WarmUp *warm_up, Error *error) {
    const bool automatic = c->trace.warm_up_ns == TIME_NEVER;
    int64_t length_ns = c->trace.warm_up_ns;
    if (automatic && !find_level(trial, first_event_ns(c), &length_ns, error))
        return false;
    const int64_t ttl_ns = time_min(c->cache.ttl_ns, c->cache.null_ttl_ns);
    const int64_t far_enough_ns = time_max(automatic ? 2 * length_ns : 0, ttl_ns != TIME_NEVER ? ttl_ns : 0);
    while (length_ns > 0 && !trial->ended && trial->reached_ns < far_enough_ns)
        if (!read_block(trial, REQUEST_BLOCK, error))
            return false;
    const bool cut = automatic && (length_ns > trial->reached_ns / 2 || length_ns == first_event_ns(c));
    *warm_up = (WarmUp){automatic ? time_min(length_ns, trial->reached_ns / 2) : length_ns,
                        .staggers = trial->reached_ns >= ttl_ns, .cut_short = cut};
    return true;
}

bool warm_up_find(const Case *c, WarmUp *warm_up, Error *error) {
    *warm_up = (WarmUp){0};
    const bool unwanted =
        c->trace.warm_up_ns == TIME_NEVER ? c->trace.as_reads || c->cache.capacity == 0 : c->trace.warm_up_ns == 0;
    if (c->trace.file == NULL || c->cache.warm == WARM_COLD || unwanted)
        return true;
    Case endless = *c;
    endless.traffic.interval_ns = endless_ns;
    Trial trial = {sim_open(&endless, (WarmUp){endless_ns}, &(Sink){drop_row}, error), SAMPLE_REQUESTS_LEAST};
    const bool ok = trial.sim != NULL && settle_length(&trial, c, warm_up, error);
    sim_close(trial.sim);
    return ok;
}
