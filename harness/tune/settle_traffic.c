// Holds a contender against the goal in the simulator, and finds the highest rate that the traffic allows.
#include <stdlib.h>

#include "base/parallel.h"
#include "harness/sim/results.h"
#include "harness/tune/search.h"
#include "harness/tune/settle.h"

enum { SEEDS_FOR_SPREAD = 5 };

// A filter that misses at this rate is not held back by its false positives.
static const double lowest_rate = 1e-7, close_enough = 1.04;

typedef struct {
    Sink sink;
    TrafficRow row;
} Capture;

typedef struct {
    const Contender *contender;
    unsigned seeds;
    Capture *captures; // by condition, then seed
} Batch;

static bool capture(Sink *sink, const Table *table, const void *row, Error *error) {
    (void)error;
    if (table == &traffic_table)
        ((Capture *)sink)->row = *(const TrafficRow *)row;
    return true;
}

static void batch_case(const Batch *batch, uint64_t index, Case *c) {
    const Contender *contender = batch->contender;
    contender_case(contender, contender->conditions[index / batch->seeds].index, &contender->pick.plan.spec, c);
    c->seed += index % batch->seeds;
}

static bool simulate(void *context, uint64_t index, Error *error) {
    const Batch *batch = context;
    Case c;
    batch_case(batch, index, &c);
    batch->captures[index].sink.add = capture;
    return experiments[EXPERIMENT_TRAFFIC]->run(&c, &batch->captures[index].sink, error);
}

// What another seed may bring: the worst seen, or with enough seeds three standard deviations over the mean if higher.
static double expect_at_most(const Capture *captures, unsigned seeds, const char *column_name, double *worst) {
    const Column *column = table_find(&traffic_table, column_name);
    double most = NAN, sum = 0, squares = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        const double value = table_number(column, &captures[seed].row);
        most = fmax(most, value);
        sum += value;
        squares += value * value;
    }
    *worst = fmax(*worst, most);
    const double deviation = sqrt(fmax(0, squares - sum * sum / seeds) / (seeds - 1));
    return seeds >= SEEDS_FOR_SPREAD && deviation > 1e-6 * most ? fmax(most, sum / seeds + 3 * deviation) : most;
}

static bool judge(Contender *contender, const Batch *batch) {
    TuneRow *row = &contender->row;
    row->db_qps_peak = row->latency_p99_ms = row->failed_share = NAN;
    row->traffic_seeds = batch->seeds;
    double rejected = 0;
    contender->binding_setup = NULL;
    for (size_t i = 0; i < contender->condition_count; i++) {
        const Capture *captures = batch->captures + i * batch->seeds;
        Case c;
        batch_case(batch, i * batch->seeds, &c);
        Achieved achieved = captures->row.achieved;
        achieved.bytes = NAN;
        achieved.db_qps_peak = expect_at_most(captures, batch->seeds, "db_qps_peak", &row->db_qps_peak);
        achieved.p99_ms = expect_at_most(captures, batch->seeds, "latency_p99_ms", &row->latency_p99_ms);
        achieved.failed_share = expect_at_most(captures, batch->seeds, "failed_share", &row->failed_share);
        achieved.wrongly_rejected = expect_at_most(captures, batch->seeds, "wrongly_rejected", &rejected) > 0;
        if (verdict_judge(&c.goal, &achieved).outcome > VERDICT_MET)
            contender->binding_setup = c.setup;
    }
    row->wrongly_rejected = (uint64_t)rejected;
    return contender->binding_setup == NULL;
}

// Takes the smallest pick for a rate, and simulates it in every case.
static bool try_rate(Contender *contender, const Effort *effort, double rate, unsigned seeds, bool *met, Error *error) {
    if (!goal_on_memory_alone(&contender->hardest.goal))
        search_by_rate(contender, rate, &contender->pick, error);
    const uint64_t count = contender->condition_count * seeds;
    Batch batch = {contender, seeds};
    uint64_t largest = 0;
    for (uint64_t index = 0; index < count; index += seeds) {
        Case c;
        Needs needs = {0};
        batch_case(&batch, index, &c);
        if (!experiments[EXPERIMENT_TRAFFIC]->check(&c, &needs, error))
            return false;
        largest = max_u64(largest, needs.memory_bytes);
    }
    if (largest > effort->most_bytes * effort->jobs)
        return error_set(error, ERROR_INPUT,
                         "simulating '%s' needs %s of memory, but each job has %s; lower --jobs or the key count",
                         contender->hardest.filter.name, text_bytes((double)largest).text,
                         text_bytes((double)effort->most_bytes).text);
    batch.captures = calloc(count + 1, sizeof *batch.captures);
    const unsigned jobs = (unsigned)min_u64(effort->jobs, effort->most_bytes * effort->jobs / max_u64(1, largest));
    const bool ok = batch.captures != NULL ? parallel_run(&(Parallel){count, jobs, simulate, &batch}, error)
                                           : error_no_memory(error);
    *met = ok && judge(contender, &batch);
    free(batch.captures);
    return ok;
}

// A rate that was simulated, and the database's peak under it.
typedef struct {
    double rate, peak_qps;
} Point;

static Point last_tried(const Contender *contender, double rate) {
    return (Point){fmin(rate, contender->pick.rate), contender->row.db_qps_peak};
}

// Narrows down on one seed, between a rate that meets the goal and one that misses. Queries rise in a straight line
// with the rate, so where they decide, two tries in three go where that line crosses the goal; the rest bisect.
static bool narrow(Contender *contender, const Effort *effort, Point *low, Point high, Error *error) {
    const double limit = contender->hardest.goal.max_db_qps;
    for (unsigned turn = 1; high.rate > low->rate * close_enough * 1.001; turn++) {
        double rate = sqrt(low->rate * high.rate);
        if (turn % 3 != 0 && high.peak_qps > limit && low->peak_qps < limit) {
            rate = low->rate + (high.rate - low->rate) * (limit - low->peak_qps) / (high.peak_qps - low->peak_qps);
            rate = fmax(low->rate * close_enough, fmin(rate, high.rate / close_enough));
        }
        bool met = false;
        if (!try_rate(contender, effort, rate, 1, &met, error))
            return false;
        if (met)
            *low = (Point){rate, contender->row.db_qps_peak};
        else
            high = last_tried(contender, rate);
    }
    return true;
}

bool settle_traffic(Contender *contender, const Effort *effort, double ceiling, bool *met, Error *error) {
    const double known = fmin(contender->traffic_rate, effort->traffic_hint);
    const bool open = search_has_size(contender) && goal_on_traffic(&contender->hardest.goal);
    double rate = fmin(ceiling, known);
    // With nothing known, the first try is likely to miss, which one seed shows.
    if (!try_rate(contender, effort, rate, isnan(known) ? 1 : effort->seeds, met, error) ||
        (*met && isnan(known) && !try_rate(contender, effort, rate, effort->seeds, met, error)))
        return false;
    if (!*met && open && contender->row.wrongly_rejected == 0) { // a lower rate would only reject more
        const Point missed = last_tried(contender, rate);
        if (!try_rate(contender, effort, fmin(lowest_rate, rate), 1, met, error))
            return false;
        if (!*met)
            return true;
        Point low = {lowest_rate, contender->row.db_qps_peak};
        if (isnan(known) && !narrow(contender, effort, &low, missed, error))
            return false;
        rate = isnan(known) ? low.rate : missed.rate;
        *met = false;
        for (double step = close_enough; !*met && rate > lowest_rate / 2; step = pow(step, 1.5)) {
            rate /= step;
            if (!try_rate(contender, effort, rate, effort->seeds, met, error))
                return false;
            rate = *met ? rate : last_tried(contender, rate).rate;
        }
    }
    contender->traffic_rate = *met && open && rate < ceiling ? rate : NAN;
    return true;
}
