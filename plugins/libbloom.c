// A plug-in that wraps a real library: libbloom 1.6 (Debian's libbloom-dev). Link it with -lbloom -lm.
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <bloom.h>
#include <filterbench.h>

enum { ENTRIES_LEAST = 1000 }; // bloom_init refuses fewer

static double entries_for(const FilterbenchRequest *request) { return fmax((double)request->capacity, ENTRIES_LEAST); }

static double bits_per_key(const FilterbenchRequest *request) { return -log(request->fpr) / (log(2) * log(2)); }

static double bits_for(const FilterbenchRequest *request) {
    return floor(entries_for(request) * bits_per_key(request));
}

static double hashes_for(const FilterbenchRequest *request) { return ceil(log(2) * bits_per_key(request)); }

static bool plan(const FilterbenchRequest *request, FilterbenchPlan *plan) {
    const double bits = bits_for(request);
    if (bits < 1 || bits > INT_MAX || request->capacity > INT_MAX) {
        snprintf(plan->message, sizeof plan->message, "libbloom holds 1 to 2^31 - 1 bits or keys; this is %.0f bits",
                 bits);
        return false;
    }
    if (request->capacity < ENTRIES_LEAST)
        snprintf(plan->message, sizeof plan->message, "libbloom's least capacity, %d, is used", ENTRIES_LEAST);
    plan->bytes = (uint64_t)ceil(bits / 8);
    plan->hashes = (uint32_t)hashes_for(request);
    return true;
}

static double model(const FilterbenchRequest *request, double keys) {
    return pow(-expm1(-keys * hashes_for(request) / bits_for(request)), hashes_for(request));
}

static void *create(const FilterbenchRequest *request) {
    struct bloom *bloom = calloc(1, sizeof *bloom);
    if (bloom != NULL && bloom_init(bloom, (int)entries_for(request), request->fpr) == 0)
        return bloom;
    free(bloom);
    return NULL;
}

static void destroy(void *bloom) {
    bloom_free(bloom);
    free(bloom);
}

static bool insert(void *bloom, const void *key, size_t length) { return bloom_add(bloom, key, (int)length) >= 0; }

// bloom_check changes nothing, though its argument is not const.
static bool contains(const void *bloom, const void *key, size_t length) {
    return bloom_check((struct bloom *)bloom, key, (int)length) == 1;
}

static uint64_t bytes(const void *bloom) { return (uint64_t)((const struct bloom *)bloom)->bytes; }

const FilterbenchFilter filterbench_filter = {
    .interface_version = FILTERBENCH_INTERFACE,
    .name = "libbloom",
    .summary = "The C library libbloom, called through its own interface.",
    .takes = FILTERBENCH_TAKES_FPR,
    .plan = plan,
    .create = create,
    .destroy = destroy,
    .insert = insert,
    .contains = contains,
    .bytes = bytes,
    .model = model,
};
