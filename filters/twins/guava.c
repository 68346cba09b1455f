// Guava 31.1's BloomFilter (strategy MURMUR128_MITZ_64), with stringFunnel(UTF_8) for text and longFunnel for ids.
// Its size is that of writeTo: a 6-byte header, then the words.
#include <stdio.h>

#include "filters/twins/hashes.h"
#include "filters/twins/java_bloom.h"

enum { HEADER_BYTES = 6, STRATEGY = 1, HASHES_MOST = 255 };

static const BitScheme scheme = {.mask = INT64_MAX};

static bool plan(FilterPlan *plan, Error *error) {
    (void)error;
    java_bloom_plan(plan, "Guava", 64, UINT64_C(64) * INT32_MAX);
    plan->bytes += HEADER_BYTES;
    if (plan->hashes > HASHES_MOST)
        note_add(plan->note, "Guava throws above %d hashes; ask for a higher fpr", HASHES_MOST);
    return true;
}

static double model(const FilterPlan *plan, double keys) { return bit_shape_model(java_bloom_shape(plan), keys); }

static void production_call(const FilterPlan *plan, char call[FILTER_CALL_BYTES]) {
    snprintf(call, FILTER_CALL_BYTES, "BloomFilter.create(Funnels.%s, %s, %s)",
             plan->keys.has_text ? "stringFunnel(StandardCharsets.UTF_8)" : "longFunnel()",
             java_bloom_capacity(plan).text, twin_rate(plan->fpr).text);
}

ALWAYS_INLINE void hash(const Filter *filter, const KeyBatch *block, TwinHash *restrict hashes) {
    (void)filter;
    const KeyBatch keys = *block;
    if (keys.text == NULL) {
        for (size_t i = 0; i < keys.count; i++)
            hashes[i] = guava_hash_id(keys.ids[i]);
    } else {
        for (size_t i = 0; i < keys.count; i++)
            hashes[i] = guava_hash(keys.text[i]);
    }
}

#include "filters/twins/java_bloom_steps.h"

static void dump(const Filter *filter, ByteSink *sink, void *context) {
    const BitArray *array = &((const JavaBloom *)filter)->array;
    const uint64_t words = array->shape.bits / 64;
    const uint32_t count = __builtin_bswap32((uint32_t)words);
    uint8_t header[HEADER_BYTES] = {STRATEGY, (uint8_t)array->shape.hashes};
    memcpy(header + 2, &count, sizeof count);
    sink(context, header, sizeof header);
    uint64_t swapped[512];
    for (uint64_t first = 0; first < words; first += LENGTH(swapped)) {
        const size_t part = min_u64(LENGTH(swapped), words - first);
        for (size_t i = 0; i < part; i++)
            swapped[i] = __builtin_bswap64(twin_word(array->bytes + 8 * (first + i)));
        sink(context, swapped, 8 * part);
    }
}

FILTER_TYPE(guava) = {
    .name = "guava",
    .summary = "Guava's BloomFilter, bit for bit. It never grows or refuses, so overfilling only raises its rate.",
    .traits = FILTER_TWIN | FILTER_TAKES_CAPACITY | FILTER_TAKES_FPR,
    .plan = plan,
    .model = model,
    .object_bytes = sizeof(JavaBloom),
    .create = java_bloom_create,
    .destroy = java_bloom_destroy,
    .insert = insert,
    .lookup = lookup,
    .stats = java_bloom_stats,
    .dump = dump,
    .production_call = production_call,
    .bit_positions = bit_positions,
};
