// Latency percentiles against those of known samples.
#include "base/histogram.h"
#include "tests/support/test.h"

TEST(percentiles_are_within_one_per_cent_and_the_mean_is_exact) {
    Histogram *parts = calloc(2, sizeof *parts);
    require(parts != NULL, "no memory");
    for (int64_t value = 1; value <= 100000; value++) {
        histogram_add(&parts[0], value * 1000);
        if (value % 30000 == 0 || value == 100000) {
            histogram_merge(&parts[0], &parts[1]);
            histogram_clear(&parts[0]);
        }
    }
    const HistogramSummary summary = histogram_summarize(&parts[1]);
    assert_near(summary.mean, 50000500, 1e-12);
    assert_near(summary.p50, 50e6, 0.01);
    assert_near(summary.p99, 99e6, 0.01);
    assert_near(summary.p999, 99.9e6, 0.01);
    assert_true(isnan(histogram_summarize(&parts[0]).p50));
    free(parts);
}

TEST(a_part_that_is_subtracted_leaves_no_trace) {
    Histogram *parts = calloc(2, sizeof *parts);
    require(parts != NULL, "no memory");
    histogram_add(&parts[0], 900);
    histogram_add(&parts[1], 100);
    histogram_merge(&parts[0], &parts[1]);
    assert_true(histogram_summarize(&parts[1]).most == 900);
    histogram_subtract(&parts[0], &parts[1]);
    const HistogramSummary summary = histogram_summarize(&parts[1]);
    assert_true(summary.most == 100 && summary.mean == 100 && parts[1].count == 1);
    free(parts);
}

TEST(lone_values_are_exact_at_both_ends_of_the_range) {
    Histogram *histogram = calloc(1, sizeof *histogram);
    require(histogram != NULL, "no memory");
    for (int i = 0; i < 1000; i++)
        histogram_add(histogram, i < 500 ? 0 : i < 990 ? 200000 : INT64_MAX);
    const HistogramSummary summary = histogram_summarize(histogram);
    assert_true(summary.p50 == 0 && summary.p99 == 200000 && summary.p999 == 0x1p63);
    free(histogram);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_one_per_cent_and_the_mean_is_exact),
        cmocka_unit_test(a_part_that_is_subtracted_leaves_no_trace),
        cmocka_unit_test(lone_values_are_exact_at_both_ends_of_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
