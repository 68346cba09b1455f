// Judges from the timeline when a stack is back to normal after its events.
#pragma once

#include "harness/sim/plan.h"
#include "harness/sim/results.h"

typedef struct {
    double trouble_s, calm_s; // when the first event starts and the last ends; infinite if there is none
    bool has_events;
    double query_ms; // a miss's latency when nothing queues

    // The second half of the time before the first event.
    double ended, bad, latency_ms; // sums over its reads
    double worst_ms;               // the highest mean latency of an interval

    uint64_t judged, streak; // intervals after the last event, and the normal ones at their end
    bool warming;            // the latest was slow only by its misses: nothing failed, and nothing queued
    double streak_s;         // when those began
} Recovery;

Recovery recovery_make(const TrafficPlan *plan);
void recovery_observe(Recovery *recovery, const TimelineRow *interval);
// Fills `recovery` and `recovery_s`.
void recovery_conclude(const Recovery *recovery, TrafficRow *row);
