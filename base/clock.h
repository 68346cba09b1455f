// The wall clock that every timing uses.
#pragma once

#include <time.h>

#include "base/number.h"

static inline int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}
