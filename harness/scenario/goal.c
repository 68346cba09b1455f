// The `goal` section, and how a result is held against it.
#include "harness/scenario/goal.h"

static const Setting settings_list[] = {
    {"max_fpr", SETTING_SHARE, offsetof(Goal, max_fpr), NULL, "The highest measured false-positive rate.",
     .above_low = true, .below_high = true},
    {"max_memory", SETTING_SIZE, offsetof(Goal, max_memory), NULL, "The largest filter table.", .low = 1},
    {"max_db_qps", SETTING_RATE, offsetof(Goal, max_db_qps), NULL,
     .help = "The most queries a second offered to the database, in the busiest interval."},
    {"max_p99", SETTING_TIME, offsetof(Goal, max_p99_ns), NULL, "The highest 99th-percentile read latency.",
     .above_low = true},
    {"max_failed", SETTING_SHARE, offsetof(Goal, max_failed), NULL, "The largest share of reads that fail.",
     .below_high = true},
};

const SettingTable goal_settings = {"goal",
                                    "What a case must achieve. A case that wrongly rejects a key never meets it, and "
                                    "`run` exits with status 1 when no case does.",
                                    settings_list, LENGTH(settings_list)};

uint64_t goal_judge(const Goal *goal, const Achieved *achieved) {
    if (!goal_is_set(goal))
        return COUNT_UNSET;
    // A comparison with NAN is false, so an unset limit or an unmeasured figure never misses.
    const bool misses = achieved->wrongly_rejected > 0 || achieved->fpr > goal->max_fpr ||
                        achieved->bytes > (double)goal->max_memory || achieved->db_qps_peak > goal->max_db_qps ||
                        achieved->p99_ms > (double)goal->max_p99_ns / MILLISECOND_NS ||
                        achieved->failed_share > goal->max_failed;
    return !misses;
}
