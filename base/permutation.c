// Rounds of add, multiply and xor-shift permute the next power of two; a value past the size goes round again.
#include "base/permutation.h"

static const uint64_t multiplier = UINT64_C(0xff51afd7ed558ccd), inverse = UINT64_C(0x4f74430c22a54005);

Permutation permutation_make(uint64_t size, Pcg *pcg) {
    const unsigned bits = bit_width(size > 0 ? size - 1 : 0);
    // A shift of at least half the width is its own inverse.
    Permutation permutation = {.size = size, .mask = low_bits(bits), .shift = (bits + 1) / 2};
    for (size_t round = 0; round < PERMUTATION_ROUNDS; round++)
        permutation.keys[round] = pcg_next(pcg);
    return permutation;
}

static inline uint64_t scramble(const Permutation *permutation, uint64_t value) {
    for (size_t round = 0; round < PERMUTATION_ROUNDS; round++) {
        value = (value + permutation->keys[round]) * multiplier & permutation->mask;
        value ^= value >> permutation->shift;
    }
    return value;
}

uint64_t permutation_at(const Permutation *permutation, uint64_t position) {
    do
        position = scramble(permutation, position);
    while (position >= permutation->size);
    return position;
}

uint64_t permutation_position(const Permutation *permutation, uint64_t value) {
    do {
        for (size_t round = PERMUTATION_ROUNDS; round-- > 0;)
            value = ((value ^ value >> permutation->shift) * inverse - permutation->keys[round]) & permutation->mask;
    } while (value >= permutation->size);
    return value;
}

void permutation_apply(const Permutation *permutation, uint64_t *positions, size_t count) {
    const Permutation local = *permutation;
    for (size_t i = 0; i < count; i++)
        positions[i] = permutation_at(&local, positions[i]);
}
