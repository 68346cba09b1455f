// What a case must achieve.
#pragma once

#include "base/setting.h"

typedef struct {
    double max_fpr;
    uint64_t max_memory;
    double max_db_qps;
    int64_t max_p99_ns;
    double max_failed;
} Goal;

extern const SettingTable goal_settings;

static inline bool goal_on_traffic(const Goal *goal) {
    return !isnan(goal->max_db_qps) || goal->max_p99_ns != TIME_NEVER || !isnan(goal->max_failed);
}

static inline bool goal_is_set(const Goal *goal) {
    return goal_on_traffic(goal) || !isnan(goal->max_fpr) || goal->max_memory != COUNT_UNSET;
}

// With a goal on memory alone, tune searches for the lowest rate instead of the least memory.
static inline bool goal_on_memory_alone(const Goal *goal) { return isnan(goal->max_fpr) && !goal_on_traffic(goal); }

// What one experiment measured. A figure that it does not measure is NAN.
typedef struct {
    double fpr, bytes, db_qps_peak, p99_ms, failed_share;
    uint64_t wrongly_rejected; // keys that exist and were called absent
} Achieved;

// The `meets_goal` cell: 1 if every measured figure is within the goal, 0 if not, and COUNT_UNSET with no goal.
uint64_t goal_judge(const Goal *goal, const Achieved *achieved);
