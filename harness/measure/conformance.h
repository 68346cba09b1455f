// Checks that a filter keeps the contract of filter.h, knowing nothing of it but its FilterType.
#pragma once

#include "filters/filter.h"

typedef enum { CONFORMANCE_PASSED, CONFORMANCE_SKIPPED, CONFORMANCE_FAILED } ConformanceOutcome;

// One trial on one kind of key. The texts are valid only during the call that receives it.
typedef struct {
    const char *trial; // "repeated keys"
    const char *keys;  // "UUIDs"
    ConformanceOutcome outcome;
    const char *detail; // why it failed or was skipped; else empty
} ConformanceResult;

typedef void ConformanceSink(void *context, const ConformanceResult *result);

// Runs every trial on every kind of key, and gives each result to `sink`, which may be NULL.
//
// `builds` lists the design as compiled for each instruction set to compare, in the order of Isa; a plug-in has one.
// `spec` gives the settings, and should leave the capacity and the size in bytes to the trials.
// A trial is skipped if the plan is ERROR_UNFIT for its keys or the design lacks its operation.
// Returns false, with the first failure in `error`, if a trial failed or if all were skipped.
bool conformance_check(const FilterSpec *spec, const FilterType *const *builds, size_t build_count,
                       ConformanceSink *sink, void *context, Error *error);
