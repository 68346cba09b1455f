// A plug-in to copy: a Bloom filter whose positions all lie in one 64-bit word, so that a lookup is a single load.
//
//     cc -O2 -shared -fPIC -o template.so template.c -lm
//     filterbench conform --plugin template.so
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <filterbench.h>

enum { HASHES }; // the settings, by position

static const FilterbenchSetting settings[] = {
    [HASHES] = {"hashes", FILTERBENCH_COUNT, "5", "How many bits a key sets.", .low = 1, .high = 10},
};

typedef struct {
    uint64_t seed, word_count;
    unsigned hashes;
    uint64_t words[];
} WordBloom;

// A word holds a Poisson number of keys, and a probe passes if they set each of its bits: inclusion and exclusion over
// the bits that it needs. The probe's positions may repeat, and so need fewer.
static double rate_at(unsigned hashes, double keys_a_word) {
    double distinct[11] = {1}, rate = 0;
    for (unsigned drawn = 0; drawn < hashes; drawn++)
        for (unsigned bits = drawn + 2; bits-- > 0;)
            distinct[bits] = distinct[bits] * bits / 64 + (bits > 0 ? distinct[bits - 1] * (65 - bits) / 64 : 0);
    for (unsigned bits = 1; bits <= hashes; bits++) {
        double ways = 1;
        for (unsigned clear = 1; clear <= bits; clear++) {
            ways *= -(double)(bits + 1 - clear) / clear;
            rate += distinct[bits] * ways * expm1(-keys_a_word * (1 - pow(1 - clear / 64.0, hashes)));
        }
    }
    return fmax(rate, 0);
}

// 0 if the request cannot be met.
static uint64_t words_for(const FilterbenchRequest *request) {
    if (request->memory_bytes > 0)
        return (request->memory_bytes + 7) / 8;
    double keys_a_word = 64;
    while (keys_a_word >= 0.01 && rate_at((unsigned)request->settings[HASHES], keys_a_word) > request->fpr)
        keys_a_word *= 0.99;
    return keys_a_word < 0.01 ? 0 : (uint64_t)ceil((double)request->capacity / keys_a_word);
}

static bool plan(const FilterbenchRequest *request, FilterbenchPlan *plan) {
    plan->bytes = 8 * words_for(request);
    plan->hashes = (uint32_t)request->settings[HASHES];
    if (plan->bytes == 0)
        snprintf(plan->message, sizeof plan->message, "one word a key cannot reach this rate; raise fpr or hashes");
    return plan->bytes > 0;
}

static double model(const FilterbenchRequest *request, double keys) {
    return rate_at((unsigned)request->settings[HASHES], keys / (double)words_for(request));
}

static void *create(const FilterbenchRequest *request) {
    const uint64_t word_count = words_for(request);
    WordBloom *filter = calloc(1, sizeof *filter + 8 * word_count);
    if (filter != NULL)
        *filter = (WordBloom){request->seed, word_count, (unsigned)request->settings[HASHES]};
    return filter;
}

static uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return value ^ value >> 32;
}

// Returns a key's bits, and gives the word that they belong in.
static uint64_t locate(const WordBloom *filter, const unsigned char *key, size_t length, uint64_t *word) {
    uint64_t hash = filter->seed + length, bits = 0;
    for (size_t i = 0; i < length; i++)
        hash = (i % 8 == 0 ? scramble(hash) : hash) ^ (uint64_t)key[i] << i % 8 * 8;
    hash = scramble(hash);
    *word = hash % filter->word_count;
    hash = scramble(hash);
    for (unsigned i = 0; i < filter->hashes; i++)
        bits |= UINT64_C(1) << (hash >> 6 * i & 63);
    return bits;
}

static bool insert(void *filter, const void *key, size_t length) {
    uint64_t word;
    const uint64_t bits = locate(filter, key, length, &word);
    ((WordBloom *)filter)->words[word] |= bits;
    return true;
}

static bool contains(const void *filter, const void *key, size_t length) {
    uint64_t word;
    const uint64_t bits = locate(filter, key, length, &word);
    return (((const WordBloom *)filter)->words[word] & bits) == bits;
}

const FilterbenchFilter filterbench_filter = {
    .interface_version = FILTERBENCH_INTERFACE,
    .name = "word-bloom",
    .summary = "A Bloom filter with all of a key's bits in one 64-bit word.",
    .takes = FILTERBENCH_TAKES_FPR | FILTERBENCH_TAKES_MEMORY,
    .settings = settings,
    .setting_count = sizeof settings / sizeof settings[0],
    .plan = plan,
    .create = create,
    .destroy = free,
    .insert = insert,
    .contains = contains,
    .model = model,
};
