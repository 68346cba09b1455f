// What becomes of a pick as more keys arrive.
#pragma once

#include "harness/tune/contender.h"

enum { HEADROOM_ROWS = 4 };

typedef struct {
    HeadroomRow rows[HEADROOM_ROWS];
    size_t count; // 0 for a static filter, which takes no more keys
} Headroom;

// Also sets the row's breaks_at_keys.
bool headroom_measure(Contender *contender, uint64_t most_bytes, Headroom *headroom, Error *error);
