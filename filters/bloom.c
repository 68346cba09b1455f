// The classic Bloom filter (Bloom 1970): each key sets k bits anywhere in one array of whole 64-bit words.
// It never refuses a key; past its capacity the rate climbs instead.
#include "filters/bloom_table.h"

typedef struct {
    uint64_t hashes;
    bool unsafe_delete;
} BloomSettings;

static const Setting settings_list[] = {
    BLOOM_HASHES_SETTING(BloomSettings),
    {"unsafe_delete", SETTING_FLAG, offsetof(BloomSettings, unsafe_delete), "false",
     .help = "Deletes a key by clearing its bits. Other keys share those bits, and are then wrongly rejected."},
};

typedef struct {
    Filter filter;
    BloomTable table;
    bool cleared; // a delete has cleared bits
} Bloom;

static BloomShape shape_of(const FilterPlan *plan) { return (BloomShape){plan->bytes * 8, plan->hashes}; }

static bool plan(FilterPlan *plan, Error *error) {
    const BloomSettings *settings = (const BloomSettings *)plan->spec.own;
    BloomShape shape;
    plan->removes = settings->unsafe_delete;
    return bloom_plan(plan, plan->fpr, settings->hashes, 1, &shape, error);
}

static double model(const FilterPlan *plan, double keys) {
    return bloom_with_collisions(plan, keys, bloom_rate(shape_of(plan), hasher_distinct(&plan->hasher, keys)));
}

static bool create(Filter *filter, Error *error) {
    return bloom_table_create(&((Bloom *)filter)->table, shape_of(&filter->plan), 1, error);
}

static void destroy(Filter *filter) { memory_free(((Bloom *)filter)->table.words, filter->plan.bytes); }

static bool insert(Filter *filter, const KeyBatch *keys, const KeySource *held, uint8_t *statuses, Error *error) {
    (void)held, (void)error;
    bloom_change(filter, &((Bloom *)filter)->table, 1, keys, bloom_set_bits, statuses);
    return true;
}

ALWAYS_INLINE uint8_t clear_bits(BloomTable *table, uint64_t hash) {
    const uint64_t used = table->used;
    for (unsigned i = 0; i < table->shape.hashes; i++, hash = bloom_next(hash)) {
        const uint64_t bit = reduce(hash, table->shape.cells);
        table->used -= bloom_cell(table, 1, bit);
        *bloom_word(table, 1, bit) &= ~(UINT64_C(1) << bit % 64);
    }
    return table->used != used;
}

static void remove_keys(Filter *filter, const KeyBatch *keys, uint8_t *removed) {
    Bloom *bloom = (Bloom *)filter;
    bloom->cleared |= keys->count > 0;
    bloom_change(filter, &bloom->table, 1, keys, clear_bits, removed);
}

ALWAYS_INLINE bool probe(const Filter *filter, Place place) {
    return bloom_test(&((const Bloom *)filter)->table, 1, place.word[0]);
}

static const Steps steps = {.words = 1, .locate = bloom_locate, .probe = probe};

static void lookup(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    bloom_lookup(&steps, filter, &((const Bloom *)filter)->table, 1, 1, keys, mode, found);
}

static void stats(const Filter *filter, FilterStats *stats) {
    const Bloom *bloom = (const Bloom *)filter;
    stats->load = bloom_table_load(&bloom->table);
    if (bloom->cleared) // the count of keys no longer says how many bits are set
        stats->fpr_model = pow(stats->load, filter->plan.hashes);
}

static void dump(const Filter *filter, ByteSink *sink, void *context) {
    sink(context, ((const Bloom *)filter)->table.words, filter->plan.bytes);
}

FILTER_TYPE(bloom) = {
    .name = "bloom",
    .summary = "The classic Bloom filter: each key sets bits anywhere in one array.",
    .traits = FILTER_STANDARD,
    .settings = {"bloom", NULL, settings_list, LENGTH(settings_list)},
    .plan = plan,
    .model = model,
    .object_bytes = sizeof(Bloom),
    .create = create,
    .destroy = destroy,
    .insert = insert,
    .remove = remove_keys,
    .lookup = lookup,
    .stats = stats,
    .dump = dump,
};
