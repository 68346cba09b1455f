// Writes what tuning found.
#pragma once

#include "harness/tune/headroom.h"

// The best filter, and the recommended one if that is another. With a missed goal there is only the nearest miss.
typedef struct {
    Contender *contenders[2];
    Headroom headroom[2];
    size_t count;
} Finalists;

// `ranked` is every contender, best first.
bool tune_write(const char *folder, Contender *const *ranked, size_t count, const Finalists *finalists, Error *error);
