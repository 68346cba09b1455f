// Puts a contender's pick into its row: its size, its settings, its call, and why the call has the numbers it has.
#pragma once

#include "harness/tune/contender.h"

// Also sets `spelled`.
void pick_row_fill(Contender *contender);
