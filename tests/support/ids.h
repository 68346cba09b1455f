// Filters of consecutive integer keys, for tests of the designs that insert and remove.
#pragma once

#include "tests/support/conform.h"

// Plans a built-in type for `keys` keys. `settings` is as for spec_of.
bool ids_try_plan(const char *type, const char *settings, uint64_t keys, uint64_t seed, FilterPlan *plan, Error *error);
FilterPlan ids_plan(const char *type, const char *settings, uint64_t keys);
Filter *ids_filter(const char *type, const char *settings, uint64_t keys, uint64_t seed);

// Inserts the ids from `first` up to `end`, after those from `oldest` up to `first`. Returns how many were refused.
uint64_t ids_insert(Filter *filter, uint64_t oldest, uint64_t first, uint64_t end);
// Offers one id, as a filter that holds the ids under `held` would see it.
bool ids_accepts(Filter *filter, uint64_t held, uint64_t id);
// These return how many were found.
uint64_t ids_remove(Filter *filter, uint64_t first, uint64_t end);
uint64_t ids_present(const Filter *filter, uint64_t first, uint64_t end);

// The share of `probes` ids, far from any that a test inserts, that test present.
double ids_rate(const Filter *filter, uint64_t probes);
