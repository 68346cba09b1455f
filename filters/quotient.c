// The vector quotient filter (Pandey, Conway, Durie, Bender, Farach-Colton and Johnson 2021). Each key leaves a
// fingerprint in the emptier of two blocks, and nothing is ever kicked, so an insert costs the same at any load.
//
// A block is one cache line: fingerprints in the order of their buckets, and at its end a unary code of the buckets'
// lengths, with a 1 for each fingerprint and a 0 to close each bucket. At 8 bits that is 48 slots in 80 buckets.
//
// Limits: it does not grow; the wider the fingerprint, the fewer the slots to a block and the lower the load it
// reaches.
#include "base/memory.h"
#include "base/packed.h"
#include "base/select.h"
#include "filters/kernel.h"
#include "filters/pairing.h"

enum { BLOCK_BYTES = 64, BLOCK_BITS = 512, CODE_BITS = 128, LEAST_BITS = 4, MOST_BITS = 32 };

typedef Uint128 Code __attribute__((may_alias));
typedef uint64_t Words __attribute__((vector_size(BLOCK_BYTES), may_alias));
typedef int64_t SignedWords __attribute__((vector_size(BLOCK_BYTES)));

typedef struct {
    uint64_t fingerprint_bits;
} QuotientSettings;

typedef struct {
    uint64_t blocks;
    uint32_t bits, slots, buckets;
    uint32_t code_start;   // the code is the block's last CODE_BITS bits, from this one of them up
    uint32_t window_slots; // how many fingerprints one load reaches
    uint64_t lows, highs;  // the lowest and the highest bit of each of those
    uint64_t code_mask;    // of the code's low word
} Geometry;

typedef struct {
    Filter filter;
    uint8_t *table;
    double first_refusal_load;
} Quotient;

static const Setting settings_list[] = {
    {"fingerprint_bits", SETTING_COUNT, offsetof(QuotientSettings, fingerprint_bits), "auto",
     "The width of the stored remainder; each further bit halves the rate. auto: whichever meets `fpr` in the least "
     "memory, or the widest that holds `capacity` within a budget.",
     .low = LEAST_BITS, .high = MOST_BITS, .off = "auto"},
};

ALWAYS_INLINE const Geometry *geometry_of(const FilterPlan *plan) { return (const Geometry *)plan->own; }

// About 2.5 bits of code to a slot waste the least: more buckets lower the rate, but take the room of slots.
static Geometry block_geometry(uint32_t bits) {
    const uint32_t slots = 2 * BLOCK_BITS / (2 * bits + 5), window_slots = PACKED_MOST_BITS / bits;
    const uint32_t code_bits = (uint32_t)min_u64(CODE_BITS, max_u64(64, BLOCK_BITS - slots * bits));
    const uint32_t fitting = (uint32_t)min_u64(slots, (BLOCK_BITS - code_bits) / bits);
    const uint64_t lows = low_bits(window_slots * bits) / low_bits(bits);
    return (Geometry){.bits = bits,
                      .slots = fitting,
                      .buckets = code_bits - fitting,
                      .code_start = CODE_BITS - code_bits,
                      .window_slots = window_slots,
                      .lows = lows,
                      .highs = lows << (bits - 1),
                      .code_mask = ~low_bits(CODE_BITS - code_bits)};
}

// With two choices the fullest block stays within three keys of the mean, however many blocks there are. A few
// blocks stray further. The count is even, so that no key has the same block twice.
static uint64_t least_blocks(const Geometry *geometry, uint64_t keys) {
    return keys <= 2 * geometry->slots ? 2 : round_up(divide_up(keys + 24, geometry->slots - 3), 2);
}

// How many fingerprints an absent key is expected to match, for each one stored, times the blocks.
static double match_chance(const Geometry *geometry) { return ldexp(2.0 / geometry->buckets, -(int)geometry->bits); }

static bool plan(FilterPlan *plan, Error *error) {
    const uint64_t asked = ((const QuotientSettings *)plan->spec.own)->fingerprint_bits;
    const bool any_width = asked == COUNT_UNSET, budgeted = plan->budget_bits != COUNT_UNSET;
    const bool by_rate = !budgeted && (any_width || !isnan(plan->spec.fpr));
    const uint64_t affordable = budgeted ? plan->budget_bits / BLOCK_BITS / 2 * 2 : 0;
    Geometry best = {.blocks = UINT64_MAX};
    for (uint64_t bits = any_width ? MOST_BITS : asked; bits >= (any_width ? LEAST_BITS : asked); bits--) {
        Geometry trial = block_geometry((uint32_t)bits);
        const double for_rate = by_rate ? (double)plan->capacity * match_chance(&trial) / -log1p(-plan->fpr) : 0;
        trial.blocks = max_u64(least_blocks(&trial, plan->capacity), 2 * count_from(ceil(for_rate / 2)));
        if (trial.blocks < best.blocks && best.blocks > affordable)
            best = trial;
    }
    const double bytes = (double)best.blocks * BLOCK_BYTES;
    if (budgeted && best.blocks > affordable)
        return error_set(error, ERROR_UNFIT, "%s keys need at least %s (%s bits a key), but the budget is %s",
                         text_count((double)plan->capacity).text, text_bytes(bytes).text,
                         text_number(8 * bytes / (double)max_u64(1, plan->capacity)).text,
                         text_bytes((double)plan->budget_bits / 8).text);
    best.blocks = max_u64(best.blocks, affordable);
    if (best.blocks > UINT32_MAX)
        return error_set(error, ERROR_UNFIT, "it would take %s, and a quotient filter ends at %s",
                         text_bytes((double)best.blocks * BLOCK_BYTES).text, text_bytes(0x1p32 * BLOCK_BYTES).text);
    *(Geometry *)plan->own = best;
    plan->bytes = best.blocks * BLOCK_BYTES;
    plan->hashes = 2;
    plan->fingerprint_bits = best.bits;
    return true;
}

static double all_slots(const Geometry *geometry) { return (double)(geometry->blocks * geometry->slots); }

static double model(const FilterPlan *plan, double keys) {
    const Geometry *geometry = geometry_of(plan);
    const double stored = fmin(keys, all_slots(geometry));
    return pairing_rate(&plan->hasher, stored, stored * match_chance(geometry) / (double)geometry->blocks);
}

static bool create(Filter *filter, Error *error) {
    Quotient *quotient = (Quotient *)filter;
    quotient->first_refusal_load = NAN;
    quotient->table = memory_table(filter->plan.bytes, error);
    return quotient->table != NULL;
}

static void destroy(Filter *filter) { memory_free(((Quotient *)filter)->table, filter->plan.bytes); }

enum { PLACE_BLOCKS, PLACE_BUCKET = 2, PLACE_PRINT };

// Keys that match in one block have the same other block too, so removing either's fingerprint is safe.
ALWAYS_INLINE Place locate(const Filter *filter, uint64_t hash) {
    const Geometry *geometry = geometry_of(&filter->plan);
    const uint32_t blocks = (uint32_t)geometry->blocks;
    const uint64_t point = (hash >> 32) * blocks + ((hash & UINT32_MAX) * blocks >> 32), block = point >> 32;
    const uint64_t bucket = (point & UINT32_MAX) * geometry->buckets >> 32, print = hash & packed_mask(geometry->bits);
    const uint64_t other = pairing_other(block, pairing_sum((uint32_t)(print ^ bucket << 24), blocks), blocks);
    return (Place){{block * BLOCK_BYTES, other * BLOCK_BYTES, bucket, print}};
}

ALWAYS_INLINE uint8_t *block_of(const Filter *filter, Place place, unsigned side) {
    return ((const Quotient *)filter)->table + place.word[PLACE_BLOCKS + side];
}

ALWAYS_INLINE void prefetch(const Filter *filter, Place place) {
    memory_prefetch(block_of(filter, place, 0));
    memory_prefetch(block_of(filter, place, 1));
}

ALWAYS_INLINE Code *code_words(uint8_t *block) { return (Code *)(block + BLOCK_BYTES) - 1; }

ALWAYS_INLINE Uint128 code_of(const Geometry *geometry, uint8_t *block) {
    return *code_words(block) & ((Uint128)UINT64_MAX << 64 | geometry->code_mask);
}

ALWAYS_INLINE unsigned count_stored(Uint128 code) {
    return (unsigned)(__builtin_popcountll((uint64_t)code) + __builtin_popcountll((uint64_t)(code >> 64)));
}

// The position in the code at which a bucket starts: the first, or the one after a 0.
ALWAYS_INLINE unsigned bucket_start(const Geometry *geometry, Uint128 code, unsigned bucket) {
    const Uint128 starts = ~(code << 1);
    const uint64_t low = (uint64_t)starts, high = (uint64_t)(starts >> 64);
    const unsigned rank = bucket + geometry->code_start, in_low = (unsigned)__builtin_popcountll(low);
    const uint64_t above = -(uint64_t)(rank >= in_low);
    return select_bit(low ^ ((low ^ high) & above), rank - (in_low & (unsigned)above)) + (64 & (unsigned)above);
}

// A bucket's fingerprints, or the first window of them.
typedef struct {
    unsigned position;  // in the code
    unsigned first_bit; // in the block
    uint64_t code;      // from `position` on
} Run;

ALWAYS_INLINE Run run_of(const Geometry *geometry, uint8_t *block, Place place) {
    const Uint128 code = code_of(geometry, block);
    const unsigned bucket = (unsigned)place.word[PLACE_BUCKET], position = bucket_start(geometry, code, bucket);
    return (Run){position, (position - geometry->code_start - bucket) * geometry->bits, (uint64_t)(code >> position)};
}

// Searches a bucket slot by slot, and leaves `run` at the fingerprint.
static bool seek(const Geometry *geometry, uint8_t *block, Run *run, uint64_t print) {
    for (Uint128 code = code_of(geometry, block) >> run->position; code & 1; code >>= 1) {
        if ((packed_window(block, run->first_bit) & packed_mask(geometry->bits)) == print)
            return true;
        run->first_bit += geometry->bits;
    }
    return false;
}

ALWAYS_INLINE uint64_t probe_block(const Geometry *geometry, uint8_t *block, Place place) {
    Run run = run_of(geometry, block, place);
    const unsigned length = (unsigned)__builtin_ctzll(~run.code | UINT64_C(1) << 63);
    if (__builtin_expect(length > geometry->window_slots, false)) {
        Run rest = run;
        return seek(geometry, block, &rest, place.word[PLACE_PRINT]);
    }
    const uint64_t differences = packed_window(block, run.first_bit) ^ place.word[PLACE_PRINT] * geometry->lows;
    return (differences - geometry->lows) & ~differences & geometry->highs & packed_mask(length * geometry->bits);
}

ALWAYS_INLINE bool probe(const Filter *filter, Place place) {
    const Geometry *geometry = geometry_of(&filter->plan);
    return (probe_block(geometry, block_of(filter, place, 0), place) |
            probe_block(geometry, block_of(filter, place, 1), place)) != 0;
}

static const Steps steps = {4, locate, prefetch, probe, 512 << 10};

// Sets the bits of a block from `first_bit` up.
ALWAYS_INLINE void mask_from(unsigned first_bit, Words *mask) {
    const SignedWords below = first_bit - (SignedWords){0, 64, 128, 192, 256, 320, 384, 448};
    *mask = (~(Words){0} << (Words)(below & (below > 0) & 63)) & (Words)(below < 64);
}

// Moves the fingerprints from `first_bit` on by one slot: up, leaving zeros, or down, over the one that was there.
ALWAYS_INLINE void shift_slots(const Geometry *geometry, uint8_t *block, unsigned first_bit, bool up) {
    Words moving, code;
    mask_from(first_bit, &moving);
    mask_from(geometry->slots * geometry->bits, &code);
    moving &= ~code;
    const Words words = *(Words *)block, taken = words & moving, none = {0};
    const unsigned bits = geometry->bits;
    const Words moved =
        up ? taken << bits | __builtin_shufflevector(none, taken, 0, 8, 9, 10, 11, 12, 13, 14) >> (64 - bits)
           : taken >> bits | __builtin_shufflevector(taken, none, 1, 2, 3, 4, 5, 6, 7, 8) << (64 - bits);
    *(Words *)block = (words & ~moving) | (moved & moving);
}

ALWAYS_INLINE uint8_t insert_one(Filter *filter, Place place) {
    const Geometry *geometry = geometry_of(&filter->plan);
    uint8_t *first = block_of(filter, place, 0), *second = block_of(filter, place, 1);
    const unsigned in_first = count_stored(code_of(geometry, first)),
                   in_second = count_stored(code_of(geometry, second));
    if (min_u64(in_first, in_second) == geometry->slots)
        return INSERT_REFUSED;
    uint8_t *block = first + ((second - first) & -(ptrdiff_t)(in_second < in_first));
    const Run run = run_of(geometry, block, place);
    const Uint128 bit = (Uint128)1 << run.position, opened = (*code_words(block) & -bit) + bit;
    shift_slots(geometry, block, run.first_bit, true);
    packed_flip(block, run.first_bit, place.word[PLACE_PRINT]);
    *code_words(block) += opened; // adding the upper part to itself moves it up
    return INSERT_ADDED;
}

static bool insert(Filter *filter, const KeyBatch *keys, const KeySource *held, uint8_t *statuses, Error *error) {
    (void)held, (void)error;
    Quotient *quotient = (Quotient *)filter;
    kernel_run(&steps, filter, keys, insert_one, statuses);
    const uint8_t *refusal = memchr(statuses, INSERT_REFUSED, keys->count);
    if (refusal != NULL && isnan(quotient->first_refusal_load))
        quotient->first_refusal_load =
            (double)(filter->held + (uint64_t)(refusal - statuses)) / all_slots(geometry_of(&filter->plan));
    return true;
}

ALWAYS_INLINE uint8_t remove_one(Filter *filter, Place place) {
    const Geometry *geometry = geometry_of(&filter->plan);
    const bool second = probe_block(geometry, block_of(filter, place, 0), place) == 0;
    uint8_t *block = block_of(filter, place, second);
    Run run = run_of(geometry, block, place);
    if (!seek(geometry, block, &run, place.word[PLACE_PRINT]))
        return false;
    shift_slots(geometry, block, run.first_bit, false);
    const Uint128 upper = -((Uint128)1 << run.position), code = *code_words(block);
    *code_words(block) = (code & ~upper) | (code >> 1 & upper);
    return true;
}

static void remove_keys(Filter *filter, const KeyBatch *keys, uint8_t *removed) {
    kernel_run(&steps, filter, keys, remove_one, removed);
}

static void lookup(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    kernel_lookup(&steps, filter, keys, mode, found);
}

static void stats(const Filter *filter, FilterStats *stats) {
    stats->load = (double)filter->held / all_slots(geometry_of(&filter->plan));
    stats->first_refusal_load = ((const Quotient *)filter)->first_refusal_load;
}

static void dump(const Filter *filter, ByteSink *sink, void *context) {
    sink(context, ((const Quotient *)filter)->table, filter->plan.bytes);
}

FILTER_TYPE(quotient) = {
    .name = "quotient",
    .summary = "A vector quotient filter. It deletes, and an insert costs the same at any load.",
    .traits = FILTER_STANDARD,
    .settings = {"quotient", "A quotient filter's own settings.", settings_list, LENGTH(settings_list)},
    .plan = plan,
    .model = model,
    .object_bytes = sizeof(Quotient),
    .create = create,
    .destroy = destroy,
    .insert = insert,
    .remove = remove_keys,
    .lookup = lookup,
    .stats = stats,
    .dump = dump,
};
