// Runs numbered tasks on several threads.
#pragma once

#include "base/error.h"
#include "base/number.h"

enum { JOBS_MOST = 1024 };

typedef struct {
    uint64_t count;
    unsigned jobs;
    bool (*task)(void *context, uint64_t index, Error *error);
    void *context;
    // Optional. Called several times a second on the caller's thread, with how many tasks have ended.
    void (*tick)(void *context, uint64_t ended);
} Parallel;

// Tasks start in order. After one fails no more start, and the error is that of the first to fail.
bool parallel_run(const Parallel *parallel, Error *error);
