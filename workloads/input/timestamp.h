// Times as traces and logs write them.
#pragma once

#include "base/keys.h"

// A decimal number of units, with a point or a comma. False if it is none, or passes 2^63 ns.
bool timestamp_number(Key text, int64_t unit_ns, int64_t *time_ns);

// 2026-03-01 12:00, with or without a T, seconds, a fraction and a zone such as Z or +08:00; from 1970 to 2261.
bool timestamp_date(Key text, int64_t *time_ns);
