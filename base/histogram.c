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

static size_t first_used(const Histogram *histogram) {
    return histogram->count > 0 ? next_used(histogram, 0) : HISTOGRAM_BUCKETS;
}

HistogramSummary histogram_summarize(const Histogram *histogram) {
    const uint64_t count = histogram->count;
    const uint64_t ranks[] = {count - count / 2, count - count / 100, count - count / 1000, count};
    double values[] = {NAN, NAN, NAN, NAN}, sum = 0;
    uint64_t seen = 0;
    for (size_t i = first_used(histogram), found = 0; i < HISTOGRAM_BUCKETS; i = next_used(histogram, i + 1)) {
        seen += histogram->buckets[i].count;
        sum += histogram->buckets[i].sum;
        for (; found < LENGTH(ranks) && ranks[found] <= seen; found++)
            values[found] = histogram->buckets[i].sum / (double)histogram->buckets[i].count;
    }
    return (HistogramSummary){count > 0 ? sum / (double)count : NAN, values[0], values[1], values[2], values[3]};
}

void histogram_merge(const Histogram *part, Histogram *whole) {
    for (size_t i = first_used(part); i < HISTOGRAM_BUCKETS; i = next_used(part, i + 1))
        histogram_add_to_bucket(whole, i, part->buckets[i].count, part->buckets[i].sum);
}

void histogram_subtract(const Histogram *part, Histogram *whole) {
    for (size_t i = first_used(part); i < HISTOGRAM_BUCKETS; i = next_used(part, i + 1)) {
        whole->buckets[i].count -= part->buckets[i].count;
        whole->buckets[i].sum -= part->buckets[i].sum;
        if (whole->buckets[i].count == 0) {
            whole->buckets[i].sum = 0;
            whole->used[i / 64] &= ~(UINT64_C(1) << i % 64);
        }
    }
    whole->count -= part->count;
}

void histogram_clear(Histogram *histogram) { histogram_subtract(histogram, histogram); }
