// Runs numbered tasks on several threads.
#include "base/parallel.h"

#include <pthread.h>

#include "base/clock.h"

enum { STACK_BYTES = 8 << 20 };
static const int64_t tick_ns = 100 * MILLISECOND_NS;

typedef struct {
    const Parallel *parallel;
    Error *error;
    pthread_mutex_t lock; // over the rest
    pthread_cond_t idle;
    uint64_t taken, ended;
    unsigned working;
    bool failed;
} Pool;

static void *work(void *argument) {
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->failed && pool->taken < pool->parallel->count) {
        const uint64_t index = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        Error error;
        const bool ok = pool->parallel->task(pool->parallel->context, index, &error);
        pthread_mutex_lock(&pool->lock);
        if (!ok && !pool->failed)
            *pool->error = error;
        pool->failed |= !ok;
        pool->ended++;
    }
    pool->working--;
    pthread_cond_signal(&pool->idle);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

bool parallel_run(const Parallel *parallel, Error *error) {
    Pool pool = {parallel, error, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    const uint64_t jobs = max_u64(1, min_u64(min_u64(parallel->jobs, JOBS_MOST), parallel->count));
    pthread_t workers[JOBS_MOST];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    unsigned started = 0;
    pthread_mutex_lock(&pool.lock);
    while (started < jobs && pthread_create(&workers[started], &attributes, work, &pool) == 0)
        pool.working = ++started;
    while (pool.working > 0) {
        if (parallel->tick != NULL)
            parallel->tick(parallel->context, pool.ended);
        const struct timespec wake = clock_span(clock_ns() + tick_ns);
        pthread_cond_clockwait(&pool.idle, &pool.lock, CLOCK_MONOTONIC, &wake);
    }
    pthread_mutex_unlock(&pool.lock);
    pthread_attr_destroy(&attributes);
    for (unsigned i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
    return started > 0 ? !pool.failed : error_set(error, ERROR_FAILED, "cannot start a thread");
}
