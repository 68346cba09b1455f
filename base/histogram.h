// A histogram of latencies, in buckets under 1% wide. Each bucket keeps its sum, so the mean is exact, and so is a
// percentile that falls on a value which has its bucket to itself.
#pragma once

#include "base/number.h"

enum { HISTOGRAM_BITS = 7, HISTOGRAM_BUCKETS = (64 - HISTOGRAM_BITS) << HISTOGRAM_BITS };

// Start with all zero.
typedef struct {
    uint64_t count;
    uint64_t used[HISTOGRAM_BUCKETS / 64]; // a bit for each bucket that is not empty
    struct {
        uint64_t count;
        double sum;
    } buckets[HISTOGRAM_BUCKETS];
} Histogram;

static inline void histogram_add_to_bucket(Histogram *histogram, size_t bucket, uint64_t count, double sum) {
    if (histogram->buckets[bucket].count == 0)
        histogram->used[bucket / 64] |= UINT64_C(1) << bucket % 64;
    histogram->count += count;
    histogram->buckets[bucket].count += count;
    histogram->buckets[bucket].sum += sum;
}

// `value` is not negative.
static inline void histogram_add(Histogram *histogram, int64_t value) {
    const unsigned shift = bit_width((uint64_t)value | 1U << HISTOGRAM_BITS) - (HISTOGRAM_BITS + 1);
    histogram_add_to_bucket(histogram, ((size_t)shift << HISTOGRAM_BITS) + (size_t)(value >> shift), 1, (double)value);
}

// All NAN when there are no values. A percentile is the least value with that share of all at or under it.
typedef struct {
    double mean, p50, p99, p999, most;
} HistogramSummary;

HistogramSummary histogram_summarize(const Histogram *histogram);

void histogram_merge(const Histogram *part, Histogram *whole);
// Undoes histogram_merge.
void histogram_subtract(const Histogram *part, Histogram *whole);
void histogram_clear(Histogram *histogram);
