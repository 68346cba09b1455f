// What Guava's filter and Redisson's share: the sizing, and one bit array that never grows or refuses.
#pragma once

#include "filters/twins/bit_array.h"

typedef struct {
    Filter filter;
    BitArray array;
} JavaBloom;

// Sizes a plan for a library that allocates whole `unit_bits`, up to `most_bits`, and warns where that would throw.
void java_bloom_plan(FilterPlan *plan, const char *library, uint64_t unit_bits, uint64_t most_bits);

static inline BitShape java_bloom_shape(const FilterPlan *plan) { return *(const BitShape *)plan->own; }

// The expected insertions of the production call, as a Java literal.
ShortText java_bloom_capacity(const FilterPlan *plan);

bool java_bloom_create(Filter *filter, Error *error);
void java_bloom_destroy(Filter *filter);
void java_bloom_stats(const Filter *filter, FilterStats *stats);
