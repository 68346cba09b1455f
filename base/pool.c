// A pool grows by slabs, each as large as all before it, up to a limit.
#include "base/pool.h"

enum { SLAB_LEAST = 32, SLAB_MOST = 16384 };

bool pool_refill(Pool *pool, Error *error) {
    const size_t count = min_u64(SLAB_MOST, max_u64(SLAB_LEAST, pool->allocated));
    char *slab = arena_allocate(&pool->arena, count * pool->object_bytes);
    if (slab == NULL)
        return error_no_memory(error);
    for (size_t i = count; i-- > 0;)
        pool_give(pool, slab + i * pool->object_bytes);
    pool->allocated += count;
    return true;
}

void pool_free(Pool *pool) {
    arena_free(&pool->arena);
    *pool = (Pool){.object_bytes = pool->object_bytes};
}
