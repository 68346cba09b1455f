// What a traffic row says beside its counts: the filter's upkeep, the trace, and warnings.
#pragma once

#include "harness/sim/results.h"
#include "harness/sim/scheduler.h"
#include "workloads/trace.h"

void notes_describe(const Sim *sim, const TraceSummary *trace, TrafficRow *row); // `trace` may be NULL
