// Intervals against textbook values.
#include "base/statistics.h"
#include "tests/support/test.h"

TEST(wilson_intervals_match_worked_values) {
    const Estimate half = statistics_share(5, 10), none = statistics_share(0, 10000);
    assert_near(half.low, 0.236593, 1e-5);
    assert_near(half.high, 0.763407, 1e-5);
    assert_between(none.low, 0, 0);
    assert_near(none.high, 3.841459 / (10000 + 3.841459), 1e-6); // z^2 / (n + z^2)
}

// The sign test's ranks: 1 and 5 of 5, 2 and 8 of 9, 6 and 15 of 20, 40 and 61 of 100.
TEST(the_median_s_interval_has_the_sign_test_s_ranks) {
    static const size_t counts[] = {1, 5, 9, 20, 100}, lows[] = {1, 1, 2, 6, 40};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        double samples[100];
        for (size_t rank = 0; rank < counts[i]; rank++)
            samples[rank] = (double)(counts[i] - rank);
        const Estimate median = statistics_median(samples, counts[i]);
        assert_near(median.value, ((double)counts[i] + 1) / 2, 0);
        assert_near(median.low, lows[i], 0);
        assert_near(median.high, counts[i] + 1 - lows[i], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wilson_intervals_match_worked_values),
        cmocka_unit_test(the_median_s_interval_has_the_sign_test_s_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
