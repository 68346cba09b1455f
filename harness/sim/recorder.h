// Turns counts and latencies into the rows of the timeline and of the whole run. A live replay can use it too.
#pragma once

#include "base/histogram.h"
#include "harness/experiment.h"
#include "harness/sim/recovery.h"

// How a read ends. A failure comes last, since it alone may be retried.
typedef enum {
    ENDING_ANSWERED,
    ENDING_STALE,
    ENDING_REJECTED, // rightly, by the filter
    ENDING_WRONGLY_REJECTED,
    ENDING_FAILED,
    ENDING_COUNT
} Ending;

enum { TIMELINE_ROWS_MOST = 2000000 };

// It is large: keep it off the stack.
typedef struct {
    // The present interval. The owner counts in it, apart from what follows from endings, latencies and other cells,
    // and sets the cells that describe the interval's end before it closes it.
    TrafficCounts counts;
    uint64_t endings[ENDING_COUNT];
    Histogram latencies;

    const TrafficPlan *plan;
    Sink *sink;
    const char *source;
    int64_t start_ns; // of the present interval
    uint64_t in_flight;
    uint64_t overdue; // unfinished reads that have waited far longer than those that ended; the owner counts them
    double previous_qps;
    TrafficCounts total;
    Histogram all_latencies;
    Recovery recovery;
} Recorder;

// `recorder` arrives zeroed. `source` is "model" or "live".
void recorder_init(Recorder *recorder, const TrafficPlan *plan, const char *source, Sink *sink);

static inline void recorder_end(Recorder *recorder, Ending ending, int64_t latency_ns) {
    recorder->endings[ending]++;
    histogram_add(&recorder->latencies, latency_ns);
}

// Reads that have arrived and not ended.
uint64_t recorder_in_flight(const Recorder *recorder);

// Writes the present interval's row, and starts the next.
bool recorder_close_interval(Recorder *recorder, int64_t end_ns, bool last, Error *error);

// The run's row, after the last interval, with the goal judged. The cells about the filter's upkeep and the trace are
// left empty.
TrafficRow recorder_total(const Recorder *recorder);
