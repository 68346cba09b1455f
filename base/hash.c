// The hash loops, compiled for each instruction set. xxHash is inlined; MurmurHash3 is called in its library.
#include "base/hash.h"

#include <murmurhash.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

ALWAYS_INLINE uint64_t hash_bytes(HashKind kind, uint64_t seed, Key key) {
    uint64_t wide[2] = {0};
    uint32_t narrow[1];
    switch (kind) {
    case HASH_XXH3:
        return XXH3_64bits_withSeed(key.bytes, key.length, seed);
    case HASH_XXH64:
        return XXH64(key.bytes, key.length, seed);
    case HASH_MURMUR3:
        lmmh_x64_128(key.bytes, (unsigned)key.length, (uint32_t)seed, wide);
        return wide[0];
    case HASH_MURMUR3_32:
        lmmh_x86_32(key.bytes, (unsigned)key.length, (uint32_t)seed, narrow);
        return narrow[0];
    case HASH_MIX64:
    case HASH_IDENTITY:
        break;
    }
    const size_t last = min_u64(key.length, sizeof wide[0]);
    memcpy(wide, key.bytes + key.length - last, last);
    return kind == HASH_MIX64 ? hash_mix64(wide[0] + seed) : wide[0];
}

// Flattened, so that xxHash sees the constant length and the loop over integers is vectorised.
__attribute__((flatten)) static inline uint64_t hash_id(HashKind kind, uint64_t seed, uint64_t id) {
    return hash_bytes(kind, seed, (Key){(const uint8_t *)&id, sizeof id});
}

static inline uint64_t narrowed(uint64_t hash, unsigned bits) { return hash_mix64((hash & low_bits(bits)) + 1); }

ALWAYS_INLINE void hash_all(HashKind kind, uint64_t seed, KeyBatch keys, uint64_t *restrict hashes) {
    if (keys.text == NULL) {
        for (size_t i = 0; i < keys.count; i++)
            hashes[i] = hash_id(kind, seed, keys.ids[i]);
    } else {
        for (size_t i = 0; i < keys.count; i++)
            hashes[i] = hash_bytes(kind, seed, keys.text[i]);
    }
}

__attribute__((flatten)) void ISA_NAME(hash_keys)(const Hasher *hasher, const KeyBatch *keys,
                                                  uint64_t *restrict hashes) {
    // The two hashes that vectorise get loops of their own.
    if (hasher->kind == HASH_MIX64)
        hash_all(HASH_MIX64, hasher->seed, *keys, hashes);
    else if (hasher->kind == HASH_XXH3)
        hash_all(HASH_XXH3, hasher->seed, *keys, hashes);
    else
        hash_all(hasher->kind, hasher->seed, *keys, hashes);
    const unsigned bits = hasher->bits;
    for (size_t i = 0, count = bits < 64 ? keys->count : 0; i < count; i++)
        hashes[i] = narrowed(hashes[i], bits);
}

uint64_t ISA_NAME(hash_key)(const Hasher *hasher, const KeyBatch *keys, size_t index) {
    const uint64_t hash = keys->text == NULL ? hash_id(hasher->kind, hasher->seed, keys->ids[index])
                                             : hash_bytes(hasher->kind, hasher->seed, keys->text[index]);
    return hasher->bits < 64 ? narrowed(hash, hasher->bits) : hash;
}
