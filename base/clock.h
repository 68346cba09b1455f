// The wall clock that every timing uses.
#pragma once

#include <time.h>

#include "base/number.h"

static inline int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

// Keeps later instructions from starting, even speculatively, until earlier ones have finished.
ALWAYS_INLINE void clock_fence(void) {
#if defined(__x86_64__)
    __asm__ volatile("lfence" ::: "memory");
#elif defined(__aarch64__)
    __asm__ volatile("dsb ld\n\tisb" ::: "memory");
#endif
}

// A length of time that is not negative, as the system's calls take it.
static inline struct timespec clock_span(int64_t length_ns) {
    return (struct timespec){length_ns / SECOND_NS, length_ns % SECOND_NS};
}
