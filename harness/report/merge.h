// Joins the shards of one run.
#pragma once

#include "harness/report/results.h"

// Refuses folders that are not, together, each shard of one scenario once, each of them whole.
// Puts the shards in order in `ordered`, which has room for `count`.
bool merge_check(Results *folders, size_t count, Results **ordered, Error *error);

// Whether they hold timings that were taken on more than one machine.
bool merge_mixes_timings(Results *const *shards, size_t count);

// Writes the files of the whole run, with the rows in the order of their cases.
bool merge_write(Results *const *shards, size_t count, const char *folder, Error *error);
