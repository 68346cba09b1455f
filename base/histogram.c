// Reads a histogram by its used buckets alone, so that a short interval costs little.
#include "base/histogram.h"

// The first used bucket from `bucket` on, or HISTOGRAM_BUCKETS.
static size_t next_used(const Histogram *histogram, size_t bucket) {
    for (; bucket < HISTOGRAM_BUCKETS; bucket = (bucket | 63) + 1) {
        const uint64_t rest = histogram->used[bucket / 64] >> bucket % 64;
        if (rest != 0)
            return bucket + (size_t)__builtin_ctzll(rest);
    }
    return HISTOGRAM_BUCKETS;
}

HistogramSummary histogram_summarize(const Histogram *histogram) {
    uint64_t count = 0;
    double sum = 0;
    for (size_t i = next_used(histogram, 0); i < HISTOGRAM_BUCKETS; i = next_used(histogram, i + 1)) {
        count += histogram->buckets[i].count;
        sum += histogram->buckets[i].sum;
    }
    const uint64_t ranks[] = {count - count / 2, count - count / 100, count - count / 1000};
    double values[] = {NAN, NAN, NAN};
    uint64_t seen = 0;
    for (size_t i = next_used(histogram, 0), found = 0; i < HISTOGRAM_BUCKETS; i = next_used(histogram, i + 1)) {
        seen += histogram->buckets[i].count;
        for (; found < LENGTH(ranks) && ranks[found] <= seen; found++)
            values[found] = histogram->buckets[i].sum / (double)histogram->buckets[i].count;
    }
    return (HistogramSummary){count > 0 ? sum / (double)count : NAN, values[0], values[1], values[2]};
}

void histogram_drain(Histogram *from, Histogram *into) {
    for (size_t i = next_used(from, 0); i < HISTOGRAM_BUCKETS; i = next_used(from, i + 1)) {
        histogram_add_to_bucket(into, i, from->buckets[i].count, from->buckets[i].sum);
        from->buckets[i].count = 0;
        from->buckets[i].sum = 0;
        from->used[i / 64] &= ~(UINT64_C(1) << i % 64);
    }
}
