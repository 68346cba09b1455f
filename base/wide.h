// A vector of 64-bit lanes as wide as the instruction set's registers, and what compilers do not derive for it.
#pragma once

#include "base/number.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__AVX512BW__)
#define WIDE_BYTES 64
#elif defined(__AVX2__)
#define WIDE_BYTES 32
#else
#define WIDE_BYTES 16
#endif

typedef uint64_t Wide __attribute__((vector_size(WIDE_BYTES)));
typedef uint32_t WideHalves __attribute__((vector_size(WIDE_BYTES)));

// `even` in lanes 0, 2, ... and `odd` in the others.
ALWAYS_INLINE Wide wide_pairs(uint64_t even, uint64_t odd) {
#if WIDE_BYTES == 64
    return (Wide){even, odd, even, odd, even, odd, even, odd};
#elif WIDE_BYTES == 32
    return (Wide){even, odd, even, odd};
#else
    return (Wide){even, odd};
#endif
}

// The 64-bit products of the lanes' low halves.
ALWAYS_INLINE Wide wide_multiply_low(Wide a, Wide b) {
#if WIDE_BYTES == 64
    return (Wide)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif WIDE_BYTES == 32
    return (Wide)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
    return (Wide)_mm_mul_epu32((__m128i)a, (__m128i)b);
#elif defined(__aarch64__)
    return (Wide)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

// Rearranges the 16 bytes of each pair of lanes: byte i of the constant (`low`, `high`) numbers the source of byte i.
ALWAYS_INLINE Wide wide_shuffle_pairs(Wide value, uint64_t low, uint64_t high) {
#if WIDE_BYTES == 64
    return (Wide)_mm512_shuffle_epi8((__m512i)value, (__m512i)wide_pairs(low, high));
#elif WIDE_BYTES == 32
    return (Wide)_mm256_shuffle_epi8((__m256i)value, (__m256i)wide_pairs(low, high));
#elif defined(__aarch64__)
    return (Wide)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)wide_pairs(low, high));
#else
    // By shifts and masks: compilers take a vector of bytes apart through memory, which is many times slower.
    const Wide swapped = {value[1], value[0]};
    Wide shuffled = {0};
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        const unsigned source = (i < 8 ? low : high) >> i % 8 * 8 & 15, from = source % 8 * 8, to = i % 8 * 8;
        const Wide lanes = source / 8 == i / 8 ? value : swapped;
        const uint64_t mask = UINT64_C(0xff) << to;
        shuffled |=
            (from > to ? lanes >> (from - to) : lanes << (to - from)) & (Wide){i < 8 ? mask : 0, i < 8 ? 0 : mask};
    }
    return shuffled;
#endif
}
