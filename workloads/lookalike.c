// A real key's shape keeps its fixed parts and lets each other byte range over its alphabet: `user:4711:cart` stands
// for every `user:NNNN:cart`. Made-up keys take the shapes of a sample of the real keys in turn, and count through each
// shape in a scrambled order. Every key of a shape has that very shape, so different shapes share no key.
//
// A shape keeps one place in reserve for each taken key, and a candidate that hits taken key r moves to place r. No
// two candidates can meet that way, and nothing has to be remembered.
#include "workloads/lookalike.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"
#include "workloads/input/cell.h"

enum { SAMPLES = 256, TIERS = 64, GROWTH_MOST = 96 }; // each added byte at least doubles a shape

typedef enum { FIXED, LEADING_DIGIT, DIGIT, LOWER, UPPER, UTF8_TAIL, ALPHABETS } Alphabet;

typedef struct {
    uint8_t *bytes, *alphabets; // an example, and the Alphabet of each of its bytes
    size_t length;
    size_t counted;  // the bytes before this one spell a key's place in the shape; the others are filled at random
    double bits;     // log2 of the number of keys
    uint64_t step;   // from one place to the next, as a fraction of 2^64
    uint64_t free;   // places outside the reserve
    uint64_t weight; // samples that have the shape
    Permutation order;
} Shape;

struct Lookalikes {
    Arena arena;
    uint64_t taken;
    size_t head, tail; // the bytes at each end that all samples share
    uint8_t letters[ALPHABETS][64], sizes[ALPHABETS];
    size_t sample_count, shape_count, tier_count, longest;
    struct {
        size_t shape;
        uint64_t turn; // among the samples of that shape
    } samples[SAMPLES];
    Shape shapes[SAMPLES];
    Shape tiers[TIERS]; // ever longer forms of the widest shape, for numbers that their own shape has no room for
};

static Alphabet alphabet_of(uint8_t byte) {
    return is_digit(byte)               ? DIGIT
           : byte >= 'a' && byte <= 'z' ? LOWER
           : byte >= 'A' && byte <= 'Z' ? UPPER
           : (byte & 0xc0) == 0x80      ? UTF8_TAIL
                                        : FIXED;
}

// Words with a digit vary, and the rest are labels. In a key with no digit, every word varies.
static void mark_alphabets(const Lookalikes *all, Shape *shape) {
    const uint8_t *bytes = shape->bytes;
    const size_t end = shape->length - all->tail;
    const bool labels = cell_kinds((Key){bytes + all->head, end - all->head}) & HAS_DIGIT;
    memset(shape->alphabets, FIXED, shape->length);
    for (size_t start = all->head, stop = start; start < end; start = ++stop) {
        while (stop < end && (alphabet_of(bytes[stop]) != FIXED || bytes[stop] > 127))
            stop++;
        if (labels && !(cell_kinds((Key){bytes + start, stop - start}) & HAS_DIGIT))
            continue;
        for (size_t i = start; i < stop; i++) // only the last byte of a UTF-8 character is free to take any value
            if (bytes[i] < 128 || i + 1 == stop || alphabet_of(bytes[i + 1]) != UTF8_TAIL)
                shape->alphabets[i] = (uint8_t)alphabet_of(bytes[i]);
        if (is_digit(bytes[start]))
            shape->alphabets[start] = bytes[start] == '0' ? FIXED : LEADING_DIGIT;
    }
}

static void measure(const Lookalikes *all, Shape *shape) {
    mark_alphabets(all, shape);
    uint64_t keys = 1;
    shape->bits = 0;
    shape->counted = 0;
    for (size_t i = 0; i < shape->length; i++) {
        const uint64_t size = all->sizes[shape->alphabets[i]];
        shape->bits += log2((double)size);
        if (shape->counted == i && keys < UINT64_MAX) {
            keys = keys > UINT64_MAX / size ? UINT64_MAX : keys * size;
            shape->counted++;
        }
    }
    shape->step = keys == UINT64_MAX ? 1 : UINT64_MAX / max_u64(keys, 2) + 1;
    const uint64_t places = UINT64_MAX / shape->step;
    shape->free = places > all->taken ? places - all->taken : 0;
    Pcg pcg = pcg_make(places, shape->length);
    shape->order = permutation_make(places, &pcg);
}

// Repeats the last byte that varies, or adds a digit where that would not help.
static void lengthen(const Lookalikes *all, Shape *shape) {
    size_t at = shape->length;
    while (at > 0 && shape->alphabets[at - 1] == FIXED)
        at--;
    const Alphabet last = at > 0 ? shape->alphabets[at - 1] : FIXED;
    const uint8_t added = (last == LOWER || last == UPPER) && all->sizes[last] > 1 ? shape->bytes[at - 1] : '1';
    at = at > 0 ? at : shape->length - all->tail;
    memmove(shape->bytes + at + 1, shape->bytes + at, shape->length++ - at);
    shape->bytes[at] = added;
    measure(all, shape);
}

static bool start_shape(Lookalikes *all, Shape *shape, Key example) {
    // The first digit that is added turns the other words into labels, and further digits must make up for their bits:
    // at most 6 for each byte, at over 3 for each digit.
    const size_t room = 3 * example.length + GROWTH_MOST;
    uint8_t *bytes = arena_allocate(&all->arena, 2 * room);
    if (bytes == NULL)
        return false;
    *shape = (Shape){.bytes = memcpy(bytes, example.bytes, example.length), bytes + room, example.length};
    return true;
}

static bool same_shape(const Shape *a, const Shape *b) {
    bool same = a->length == b->length;
    for (size_t i = 0; same && i < a->length; i++)
        same = a->alphabets[i] == b->alphabets[i] && (a->alphabets[i] != FIXED || a->bytes[i] == b->bytes[i]);
    return same;
}

static void learn_ends(Lookalikes *all) {
    const Shape *first = all->shapes, *end = first + all->sample_count;
    all->head = all->tail = first->length;
    for (const Shape *shape = first; shape < end; shape++) {
        size_t same = 0;
        while (same < min_u64(all->head, shape->length) && shape->bytes[same] == first->bytes[same])
            same++;
        all->head = same;
    }
    while (all->head > 0 && is_digit(first->bytes[all->head - 1]))
        all->head--;
    for (const Shape *shape = first; shape < end; shape++) {
        size_t same = 0;
        while (same < min_u64(all->tail, shape->length - all->head) &&
               shape->bytes[shape->length - 1 - same] == first->bytes[first->length - 1 - same])
            same++;
        all->tail = same;
    }
    while (all->tail > 0 && alphabet_of(first->bytes[first->length - all->tail]) != FIXED)
        all->tail--;
}

static void learn_alphabets(Lookalikes *all) {
    bool seen[256] = {0};
    for (Shape *shape = all->shapes; shape < all->shapes + all->sample_count; shape++) {
        mark_alphabets(all, shape);
        for (size_t i = 0; i < shape->length; i++)
            seen[shape->bytes[i]] |= shape->alphabets[i] != FIXED;
    }
    for (unsigned byte = 0; byte < 256; byte++) {
        const Alphabet alphabet = alphabet_of((uint8_t)byte);
        if (alphabet == DIGIT || (alphabet != FIXED && seen[byte]))
            all->letters[alphabet][all->sizes[alphabet]++] = (uint8_t)byte;
    }
    memcpy(all->letters[LEADING_DIGIT], "123456789", all->sizes[LEADING_DIGIT] = 9);
    for (size_t alphabet = 0; alphabet < ALPHABETS; alphabet++) // one that no sample varies is left as it is
        all->sizes[alphabet] = (uint8_t)max_u64(all->sizes[alphabet], 1);
}

// A shape that the taken keys could fill by more than half is lengthened, which keeps the clashes few.
static void merge_shapes(Lookalikes *all) {
    for (size_t i = 0; i < all->sample_count; i++) {
        Shape shape = all->shapes[i];
        for (measure(all, &shape); shape.free < all->taken;)
            lengthen(all, &shape);
        size_t same = 0;
        while (same < all->shape_count && !same_shape(&all->shapes[same], &shape))
            same++;
        if (same == all->shape_count)
            all->shapes[all->shape_count++] = shape;
        all->samples[i].shape = same;
        all->samples[i].turn = all->shapes[same].weight++;
        all->longest = max_u64(all->longest, shape.length);
    }
}

// Each tier has more keys than any shape before it, and so differs from them all.
static bool add_tiers(Lookalikes *all) {
    const Shape *widest = all->shapes;
    for (size_t i = 1; i < all->shape_count; i++)
        widest = all->shapes[i].bits > widest->bits ? &all->shapes[i] : widest;
    do {
        Shape *tier = &all->tiers[all->tier_count++];
        if (!start_shape(all, tier, (Key){widest->bytes, widest->length}))
            return false;
        for (measure(all, tier); tier->bits < widest->bits + 0.9;)
            lengthen(all, tier);
        all->longest = max_u64(all->longest, tier->length);
        widest = tier;
    } while (widest->free < UINT64_C(1) << 63 && all->tier_count < TIERS);
    return true;
}

Lookalikes *lookalikes_create(const KeySet *rows, uint64_t taken, Error *error) {
    Lookalikes *all = calloc(1, sizeof *all);
    bool made = all != NULL;
    if (made) {
        all->taken = taken;
        all->sample_count = min_u64(rows->count, SAMPLES);
        Pcg pcg = pcg_make(0, 0);
        const Permutation order = permutation_make(rows->count, &pcg);
        for (size_t i = 0; made && i < all->sample_count; i++)
            made = start_shape(all, &all->shapes[i], keyset_text(rows, permutation_at(&order, i)));
    }
    if (made) {
        learn_ends(all);
        learn_alphabets(all);
        merge_shapes(all);
    }
    if (made && add_tiers(all))
        return all;
    lookalikes_free(all);
    error_no_memory(error);
    return NULL;
}

void lookalikes_free(Lookalikes *lookalikes) {
    if (lookalikes != NULL)
        arena_free(&lookalikes->arena);
    free(lookalikes);
}

size_t lookalikes_longest(const Lookalikes *lookalikes) { return lookalikes->longest; }

size_t lookalikes_spell(const Lookalikes *lookalikes, uint64_t salt, uint64_t number, uint64_t clash, uint8_t *out) {
    const size_t sample = number % lookalikes->sample_count;
    const Shape *shape = &lookalikes->shapes[lookalikes->samples[sample].shape];
    uint64_t place = number / lookalikes->sample_count * shape->weight + lookalikes->samples[sample].turn;
    if (place >= shape->free) {
        place = number;
        for (shape = lookalikes->tiers; place >= shape->free;)
            shape++;
    }
    const uint64_t shift = reduce(salt, shape->free);
    place = clash != KEYSET_MISSING ? shape->free + clash
            : place >= shift        ? place - shift
                                    : place + (shape->free - shift);
    // The place as a fraction yields one byte with each multiplication, where the place itself would need a division.
    const uint64_t start = permutation_at(&shape->order, place) * shape->step;
    uint64_t fraction = start;
    for (size_t i = 0; i < shape->length; i++) {
        const uint8_t alphabet = shape->alphabets[i], size = lookalikes->sizes[alphabet];
        if (i >= shape->counted && (i - shape->counted) % 8 == 0)
            fraction = hash_mix64(start + i);
        const uint8_t letter = lookalikes->letters[alphabet][reduce(fraction, size)];
        out[i] = letter != 0 ? letter : shape->bytes[i];
        fraction *= size;
    }
    return shape->length;
}
