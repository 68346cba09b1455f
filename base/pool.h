// Objects of one size that are taken and given back at a high rate. They never move, and are freed together.
#pragma once

#include "base/memory.h"

// Start with {.object_bytes = sizeof(T)}. An object is at least as large as a pointer.
typedef struct {
    size_t object_bytes;
    void **spare; // each spare object starts with the address of the next
    size_t allocated;
    Arena arena;
} Pool;

bool pool_refill(Pool *pool, Error *error);
// The pool can be used again afterwards.
void pool_free(Pool *pool);

// An object with undefined contents, or NULL.
static inline void *pool_take(Pool *pool, Error *error) {
    if (pool->spare == NULL && !pool_refill(pool, error))
        return NULL;
    void **object = pool->spare;
    __builtin_memcpy(&pool->spare, object, sizeof pool->spare);
    return object;
}

static inline void pool_give(Pool *pool, void *object) {
    __builtin_memcpy(object, &pool->spare, sizeof pool->spare);
    pool->spare = object;
}
