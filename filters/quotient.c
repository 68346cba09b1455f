// The vector quotient filter (Pandey, Conway, Durie, Bender, Farach-Colton and Johnson 2021). Each key leaves a
// fingerprint in the emptier of two blocks, and nothing is ever kicked, so an insert costs the same at any load.
//
// A block is one cache line: fingerprints in the order of their buckets, and at its end a unary code of the buckets'
// lengths, with a 0 to open each bucket and a 1 for each fingerprint. At 8 bits that is 48 slots in 80 buckets.
//
// Limits: it does not grow; the wider the fingerprint, the fewer the slots to a block and the lower the load it
// reaches.
#include "base/line.h"
#include "base/memory.h"
#include "base/packed.h"
#include "base/select.h"
#include "filters/kernel.h"
#include "filters/pairing.h"

enum { CODE_BITS = 128, LEAST_BITS = 4, MOST_BITS = 32 };

typedef struct {
    uint64_t fingerprint_bits;
} QuotientSettings;

typedef struct {
    uint64_t blocks;
    uint32_t bits, slots, buckets;
    uint32_t code_start;  // the code is the block's last CODE_BITS bits, from this one of them up
    uint64_t lows, highs; // the lowest and the highest bit of each fingerprint that one load reaches
    uint64_t window_code; // as many bits as those fingerprints and the next opener take in the code
    uint64_t code_mask;   // of the code's low word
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
    const uint32_t slots = 2 * LINE_BITS / (2 * bits + 5), window_slots = PACKED_MOST_BITS / bits;
    const uint32_t code_bits = (uint32_t)min_u64(CODE_BITS, max_u64(64, LINE_BITS - slots * bits));
    const uint32_t fitting = (uint32_t)min_u64(slots, (LINE_BITS - code_bits) / bits);
    const uint64_t lows = low_bits(window_slots * bits) / low_bits(bits);
    return (Geometry){.bits = bits,
                      .slots = fitting,
                      .buckets = code_bits - fitting,
                      .code_start = CODE_BITS - code_bits,
                      .window_code = low_bits(window_slots + 1),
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
    const uint64_t affordable = budgeted ? plan->budget_bits / LINE_BITS / 2 * 2 : 0;
    Geometry best = {.blocks = UINT64_MAX};
    for (uint64_t bits = any_width ? MOST_BITS : asked; bits >= (any_width ? LEAST_BITS : asked); bits--) {
        Geometry trial = block_geometry((uint32_t)bits);
        const double for_rate = by_rate ? (double)plan->capacity * match_chance(&trial) / -log1p(-plan->fpr) : 0;
        trial.blocks = max_u64(least_blocks(&trial, plan->capacity), 2 * count_from(ceil(for_rate / 2)));
        if (trial.blocks < best.blocks && best.blocks > affordable)
            best = trial;
    }
    const double bytes = (double)best.blocks * LINE_BYTES;
    if (budgeted && best.blocks > affordable)
        return error_set(error, ERROR_UNFIT, "%s keys need at least %s (%s bits a key), but the budget is %s",
                         text_count((double)plan->capacity).text, text_bytes(bytes).text,
                         text_number(8 * bytes / (double)max_u64(1, plan->capacity)).text,
                         text_bytes((double)plan->budget_bits / 8).text);
    best.blocks = max_u64(best.blocks, affordable);
    if (best.blocks > UINT32_MAX)
        return error_set(error, ERROR_UNFIT, "it would take %s, and a quotient filter ends at %s",
                         text_bytes((double)best.blocks * LINE_BYTES).text, text_bytes(0x1p32 * LINE_BYTES).text);
    *(Geometry *)plan->own = best;
    plan->bytes = best.blocks * LINE_BYTES;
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

enum { UNSURE = 2 }; // beside 0 and 1: one window did not reach the whole bucket
enum { PLACE_BLOCKS, PLACE_BUCKET = 2, PLACE_PRINT };

// Keys that match in one block have the same other block too, so removing either's fingerprint is safe.
ALWAYS_INLINE Place locate(const Filter *filter, uint64_t hash) {
    const Geometry *geometry = geometry_of(&filter->plan);
    const uint32_t blocks = (uint32_t)geometry->blocks;
    const uint64_t point = (hash >> 32) * blocks + ((hash & UINT32_MAX) * blocks >> 32), block = point >> 32;
    const uint64_t bucket = (point & UINT32_MAX) * geometry->buckets >> 32, print = hash & packed_mask(geometry->bits);
    const uint64_t other = pairing_other(block, pairing_sum((uint32_t)(print ^ bucket << 24), blocks), blocks);
    return (Place){{block * LINE_BYTES, other * LINE_BYTES, bucket, print}};
}

ALWAYS_INLINE uint8_t *block_of(const Filter *filter, Place place, unsigned side) {
    return ((const Quotient *)filter)->table + place.word[PLACE_BLOCKS + side];
}

ALWAYS_INLINE void prefetch(const Filter *filter, Place place) {
    memory_prefetch(block_of(filter, place, 0));
    memory_prefetch(block_of(filter, place, 1));
}

ALWAYS_INLINE uint64_t *code_words(uint8_t *block) { return (uint64_t *)(block + LINE_BYTES) - 2; }

ALWAYS_INLINE Uint128 code_load(uint8_t *block) { return (Uint128)code_words(block)[1] << 64 | code_words(block)[0]; }

// Writes the code, and keeps the fingerprints that share its low word.
ALWAYS_INLINE void code_store(const Geometry *geometry, uint8_t *block, uint64_t low, uint64_t high) {
    code_words(block)[0] ^= (code_words(block)[0] ^ low) & geometry->code_mask;
    code_words(block)[1] = high;
}

ALWAYS_INLINE unsigned count_stored(const Geometry *geometry, uint8_t *block) {
    const uint64_t *code = code_words(block);
    return (unsigned)(select_count(code[0] & geometry->code_mask) + select_count(code[1]));
}

// A bucket's fingerprints.
typedef struct {
    uint64_t opener;    // the position of its 0 in the code
    uint64_t first_bit; // in the block
    uint64_t later;     // the openers that follow in the same word of the code, from the next position on
} Run;

ALWAYS_INLINE Run run_of(const Geometry *geometry, uint8_t *block, uint64_t bucket) {
    const uint64_t low = ~code_words(block)[0] & geometry->code_mask, high = ~code_words(block)[1];
    const uint64_t in_low = select_count(low), past = -(uint64_t)(bucket >= in_low);
    const uint64_t openers = low ^ ((low ^ high) & past);
    const uint64_t bit = select_bit(openers, bucket - (in_low & past)), opener = bit + (64 & past);
    return (Run){opener, (opener - geometry->code_start - bucket) * geometry->bits, openers >> bit >> 1};
}

// Searches a bucket slot by slot. Returns the fingerprint's first bit, or LINE_BITS.
static uint64_t seek(const Geometry *geometry, uint8_t *block, uint64_t bucket, uint64_t print) {
    Run run = run_of(geometry, block, bucket);
    for (Uint128 code = code_load(block) >> run.opener >> 1; code & 1; code >>= 1, run.first_bit += geometry->bits)
        if ((packed_window(block, run.first_bit) & packed_mask(geometry->bits)) == print)
            return run.first_bit;
    return LINE_BITS;
}

ALWAYS_INLINE uint64_t probe_block(const Geometry *geometry, uint8_t *block, Place place) {
    const uint64_t bucket = place.word[PLACE_BUCKET], print = place.word[PLACE_PRINT];
    const Run run = run_of(geometry, block, bucket);
    if (__builtin_expect((run.later & geometry->window_code) == 0, false)) // a long bucket, or one between the words
        return seek(geometry, block, bucket, print) < LINE_BITS;
    const uint64_t differences = packed_window(block, run.first_bit) ^ print * geometry->lows;
    const unsigned run_bits = (unsigned)__builtin_ctzll(run.later) * geometry->bits;
    return (differences - geometry->lows) & ~differences & geometry->highs & packed_mask(run_bits);
}

ALWAYS_INLINE bool probe(const Filter *filter, Place place) {
    const Geometry *geometry = geometry_of(&filter->plan);
    return (probe_block(geometry, block_of(filter, place, 0), place) |
            probe_block(geometry, block_of(filter, place, 1), place)) != 0;
}

static const Steps steps = {4, locate, prefetch, probe, KERNEL_FAR_BYTES / 8};

ALWAYS_INLINE uint8_t insert_one(Filter *filter, Place place) {
    const Geometry *geometry = geometry_of(&filter->plan);
    uint8_t *first = block_of(filter, place, 0), *second = block_of(filter, place, 1);
    const unsigned in_first = count_stored(geometry, first), in_second = count_stored(geometry, second);
    if (min_u64(in_first, in_second) == geometry->slots)
        return INSERT_REFUSED;
    uint8_t *block = first + ((second - first) & -(ptrdiff_t)(in_second < in_first));
    const Run run = run_of(geometry, block, place.word[PLACE_BUCKET]);
    // The code moves up from the opener on, and a 1 follows the opener.
    const uint64_t low = code_words(block)[0], high = code_words(block)[1], bit = UINT64_C(1) << run.opener % 64;
    const uint64_t in_high = -(run.opener / 64), low_moving = (low | bit) & -bit & ~in_high;
    const uint64_t high_moving = (high | (bit & in_high)) & (-bit | ~in_high);
    line_insert((uint64_t *)block, run.first_bit, geometry->bits, place.word[PLACE_PRINT]);
    code_store(geometry, block, (low & ~low_moving) | low_moving << 1,
               (high & ~high_moving) | high_moving << 1 | low_moving >> 63);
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
    const uint64_t first_bit = seek(geometry, block, place.word[PLACE_BUCKET], place.word[PLACE_PRINT]);
    if (first_bit == LINE_BITS)
        return false;
    const Uint128 upper = -((Uint128)2 << run_of(geometry, block, place.word[PLACE_BUCKET]).opener);
    const Uint128 code = code_load(block), closed = (code & ~upper) | (code >> 1 & upper);
    code_store(geometry, block, 0, 0);
    line_delete((uint64_t *)block, first_bit, geometry->bits);
    code_store(geometry, block, (uint64_t)closed, (uint64_t)(closed >> 64));
    return true;
}

static void remove_keys(Filter *filter, const KeyBatch *keys, uint8_t *removed) {
    kernel_run(&steps, filter, keys, remove_one, removed);
}

// Does for a block of keys what probe_block does for one, in passes, so that all but the loads is vectorised.
// It prefetches for the next block meanwhile.
static void match_side(const Quotient *quotient, const Places *restrict now, const Places *ahead, unsigned side,
                       uint64_t *restrict matches) {
    const Geometry geometry = *geometry_of(&quotient->filter.plan);
    const uint64_t *blocks = now->word[PLACE_BLOCKS + side];
    alignas(64) uint64_t codes[2][KERNEL_BLOCK], windows[KERNEL_BLOCK];
    Wide shifts[KERNEL_BLOCK / WIDE_WORDS], run_bits[KERNEL_BLOCK / WIDE_WORDS];
    uint8_t *table = quotient->table;
    for (size_t i = 0; i < KERNEL_BLOCK; i++) {
        memory_prefetch(table + ahead->word[PLACE_BLOCKS + side][i]);
        codes[0][i] = code_words(table + blocks[i])[0];
        codes[1][i] = code_words(table + blocks[i])[1];
    }
    for (size_t i = 0; i < LENGTH(shifts); i++) {
        const Wide bucket = ((const Wide *)now->word[PLACE_BUCKET])[i];
        const Wide low = ~((Wide *)codes[0])[i] & geometry.code_mask, high = ~((Wide *)codes[1])[i];
        const Wide in_low = wide_count(low), past = wide_at_least(bucket, in_low);
        const Wide openers = (low & ~past) | (high & past), bit = wide_select(openers, bucket - (in_low & past));
        const Wide first_bit = (bit + (64 & past) - geometry.code_start - bucket) * geometry.bits;
        const Wide later = openers >> bit >> 1 | (high | past) << (63 - bit) | UINT64_C(1) << 63;
        run_bits[i] = wide_lowest(later) * geometry.bits;
        shifts[i] = first_bit % 8;
        ((Wide *)windows)[i] = ((const Wide *)blocks)[i] + first_bit / 8;
    }
    packed_gather(table, windows, KERNEL_BLOCK);
    for (size_t i = 0; i < LENGTH(shifts); i++) {
        const Wide none = {0}, print = ((const Wide *)now->word[PLACE_PRINT])[i];
        const Wide differences = ((Wide *)windows)[i] >> shifts[i] ^ print * geometry.lows;
        const Wide equal = (differences - geometry.lows) & ~differences & geometry.highs;
        const Wide found = wide_at_least(equal & ~(~none << run_bits[i] % 64), none + 1);
        ((Wide *)matches)[i] |= (found & 1) | (wide_at_least(run_bits[i], none + PACKED_MOST_BITS + 1) & UNSURE);
    }
}

// The keys are a whole number of the driver's blocks.
static void lookup_in_passes(const Filter *filter, const KeyBatch *keys, uint8_t *restrict found) {
    Places blocks[2];
    kernel_locate(&steps, filter, keys, 0, &blocks[0]);
    for (size_t turn = 0, first = 0; first < keys->count; first += KERNEL_BLOCK, turn ^= 1) {
        const Places *now = &blocks[turn], *next = &blocks[turn ^ 1];
        kernel_locate(&steps, filter, keys, first + KERNEL_BLOCK, &blocks[turn ^ 1]);
        alignas(64) uint64_t matches[KERNEL_BLOCK] = {0};
        for (unsigned side = 0; side < 2; side++)
            match_side((const Quotient *)filter, now, next->count > 0 ? next : now, side, matches);
        uint8_t *answers = found + first;
        for (size_t i = 0; i < KERNEL_BLOCK; i++)
            answers[i] = (uint8_t)(matches[i] & 1 ? 1 : matches[i]);
        for (uint8_t *unsure; (unsure = memchr(answers, UNSURE, KERNEL_BLOCK)) != NULL;)
            *unsure = probe(filter, kernel_place(&steps, now, (size_t)(unsure - answers)));
    }
}

static void lookup(const Filter *filter, const KeyBatch *keys, LookupMode mode, uint8_t *found) {
    const size_t whole = mode == LOOKUP_BATCH ? keys->count / KERNEL_BLOCK * KERNEL_BLOCK : 0;
    const KeyBatch passed = key_slice(keys, 0, whole), rest = key_slice(keys, whole, keys->count - whole);
    if (whole > 0)
        lookup_in_passes(filter, &passed, found);
    kernel_lookup(&steps, filter, &rest, mode, found + whole);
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
