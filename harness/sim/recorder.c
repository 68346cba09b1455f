// It holds one interval and the running totals, so its memory does not grow with the run.
#include "harness/sim/recorder.h"

#include <stdio.h>
#include <string.h>

void recorder_init(Recorder *recorder, const TrafficPlan *plan, const char *source, Sink *sink) {
    recorder->plan = plan;
    recorder->source = source;
    recorder->sink = sink;
    recorder->recovery = recovery_make(plan);
}

uint64_t recorder_in_flight(const Recorder *recorder) {
    uint64_t count = recorder->in_flight + recorder->counts.requests;
    for (size_t i = 0; i < ENDING_COUNT; i++)
        count -= recorder->endings[i];
    return count;
}

static double share(uint64_t part, uint64_t whole) { return whole > 0 ? (double)part / (double)whole : NAN; }

static void derive(const Recorder *recorder, TrafficCounts *counts, const Histogram *latencies) {
    const Case *c = recorder->plan->c;
    const HistogramSummary summary = histogram_summarize(latencies);
    counts->latency_mean_ms = summary.mean / MILLISECOND_NS;
    counts->latency_p50_ms = summary.p50 / MILLISECOND_NS;
    counts->latency_p99_ms = summary.p99 / MILLISECOND_NS;
    counts->latency_p999_ms = summary.p999 / MILLISECOND_NS;
    counts->hit_ratio = share(counts->cache_hits, counts->cache_hits + counts->cache_misses);
    counts->failed_share = share(counts->failed, counts->answered + counts->wrongly_rejected + counts->failed);
    counts->waiter_bytes_peak = counts->waiters_peak * c->cache.waiter_memory;
    counts->db_limit_qps = database_limit_qps(&c->database);
    snprintf(counts->source, sizeof counts->source, "%s", recorder->source);
}

// TrafficCounts starts with the counts that add up, and goes on with those of which the largest stands.
static void accumulate(TrafficCounts *total, const TrafficCounts *part) {
    for (size_t at = 0; at < offsetof(TrafficCounts, db_qps_peak); at += sizeof(uint64_t)) {
        uint64_t *sum = (uint64_t *)((char *)total + at);
        const uint64_t value = *(const uint64_t *)((const char *)part + at);
        const bool adds = at < offsetof(TrafficCounts, db_queue_peak) && value != COUNT_UNSET;
        *sum = adds ? *sum + value : max_u64(*sum, value);
    }
    total->rows = part->rows;
    total->bytes = part->bytes;
    total->resizes = part->resizes;
    total->filter_fpr = part->filter_fpr;
}

bool recorder_close_interval(Recorder *recorder, int64_t end_ns, bool last, Error *error) {
    const TrafficPlan *plan = recorder->plan;
    const uint64_t *endings = recorder->endings;
    TimelineRow row = {recorder->counts, time_seconds(recorder->start_ns), time_seconds(end_ns - recorder->start_ns),
                       recorder_in_flight(recorder)};
    TrafficCounts *counts = &row.counts;
    counts->answered = endings[ENDING_ANSWERED] + endings[ENDING_STALE] + endings[ENDING_REJECTED];
    counts->stale_reads = endings[ENDING_STALE];
    counts->wrongly_rejected = endings[ENDING_WRONGLY_REJECTED];
    counts->filter_rejected = endings[ENDING_REJECTED] + endings[ENDING_WRONGLY_REJECTED];
    counts->failed = endings[ENDING_FAILED];
    counts->unfinished = last ? row.in_flight : 0;
    // A short last interval borrows the rest of its window from the one before, or a few queries in a sliver of time
    // would make a peak.
    const double window_s = time_seconds(time_min(plan->c->traffic.interval_ns, end_ns));
    const double borrowed = recorder->previous_qps * fmax(0, window_s - row.length_s);
    counts->db_qps_peak = ((double)(counts->db_queries + counts->db_writes) + borrowed) / window_s;
    recorder->previous_qps = counts->db_qps_peak;
    derive(recorder, counts, &recorder->latencies);

    accumulate(&recorder->total, counts);
    recorder->total.db_qps_peak = fmax(recorder->total.db_qps_peak, counts->db_qps_peak);
    histogram_drain(&recorder->latencies, &recorder->all_latencies);
    recovery_observe(&recorder->recovery, &row);
    recorder->counts = (TrafficCounts){0};
    memset(recorder->endings, 0, sizeof recorder->endings);
    recorder->in_flight = row.in_flight;
    recorder->start_ns = end_ns;
    return recorder->sink->add(recorder->sink, &timeline_table, &row, error);
}

TrafficRow recorder_total(const Recorder *recorder) {
    const Case *c = recorder->plan->c;
    TrafficRow row;
    table_blank(&traffic_table, &row);
    row.counts = recorder->total;
    TrafficCounts *counts = &row.counts;
    derive(recorder, counts, &recorder->all_latencies);
    row.duration_s = time_seconds(recorder->start_ns);
    row.interval_s = time_seconds(c->traffic.interval_ns);
    snprintf(row.abandoned, sizeof row.abandoned, "%s", abandoned_names[c->database.abandoned]);
    recovery_conclude(&recorder->recovery, &row);
    const double failed_share =
        share(counts->failed + recorder->overdue, counts->requests - counts->unfinished + recorder->overdue);
    if (100 * recorder->overdue > counts->requests)
        note_add(row.note, "%s reads were still stuck at the end; they count as unfinished, not as failed",
                 text_count((double)recorder->overdue).text);
    row.achieved = (Achieved){{NAN, NAN, NAN},         (double)counts->bytes, counts->db_qps_peak,
                              counts->latency_p99_ms,  failed_share,          NAN,
                              counts->wrongly_rejected};
    row.judgement = verdict_judge(&c->goal, &row.achieved);
    return row;
}
