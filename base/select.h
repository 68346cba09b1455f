// Select: the position of a word's nth set bit.
#pragma once

#include "base/number.h"

#if defined(__BMI2__)
#include <immintrin.h>
#endif

// Counting from 0. The word must have more than `rank` bits set.
ALWAYS_INLINE unsigned select_bit(uint64_t word, unsigned rank) {
#if defined(__BMI2__)
    return (unsigned)_tzcnt_u64(_pdep_u64(UINT64_C(1) << rank, word));
#else
    // Running totals by byte find the byte; the same with that byte's bits spread out, one to a byte, finds the bit.
    const uint64_t lows = UINT64_C(0x0101010101010101), highs = lows << 7;
    uint64_t counts = word - (word >> 1 & 0x55 * lows);
    counts = (counts & 0x33 * lows) + (counts >> 2 & 0x33 * lows);
    const uint64_t totals = ((counts + (counts >> 4)) & 0x0f * lows) * lows;
    const unsigned skipped = (unsigned)__builtin_ctzll((totals + (127 - rank) * lows) & highs) - 7;
    const uint64_t spread = (word >> skipped & 0xff) * lows & UINT64_C(0x8040201008040201);
    const uint64_t bit_totals = ((spread + 0x7f * lows) >> 7 & lows) * lows;
    const uint64_t left = rank - (totals << 8 >> skipped & 0xff);
    return skipped + (unsigned)__builtin_ctzll((bit_totals + (127 - left) * lows) & highs) / 8;
#endif
}
