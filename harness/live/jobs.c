// The queue before the database's connections, and writes under cache-aside.
#include "harness/live/player.h"

typedef struct {
    Job job;
    Timer sync;
} Change;

Edition player_edition(const Player *player, RequestKey key) {
    const uint64_t *writes = sparse_find(&player->editions, key);
    return (Edition)((key < player->plan.rows) + (writes != NULL ? *writes : 0));
}

static void finish(void *owner, const SqlQuery *query) {
    Job *job = owner;
    Player *player = job->player;
    jobs_start_waiting(player);
    job->done(job, query);
}

static void start(Job *job) {
    Player *player = job->player;
    const KeyBatch key = player_spell(player, job->key);
    job->state = QUERY_RUNNING;
    const int64_t pad_ns = player->pads ? database_draw_service_ns(&player->queue) : 0;
    workers_start(&player->workers, (SqlQuery){job->kind, key_at(&key, 0), pad_ns}, finish, job);
}

void jobs_start_waiting(Player *player) {
    Database *queue = &player->queue;
    while (queue->waiting > 0 && player->workers.idle != NULL && queue->stalls == 0) {
        Job *job = OWNER(queue->queue.next, Job, link);
        job_withdraw(job);
        start(job);
    }
}

bool job_offer(Job *job) {
    Player *player = job->player;
    if (player->workers.idle != NULL && player->queue.waiting == 0 && player->queue.stalls == 0) {
        start(job);
        return true;
    }
    job->state = QUERY_WAITING;
    return database_enqueue(&player->queue, &job->link, player_counts(player));
}

void job_withdraw(Job *job) {
    list_remove(&job->link);
    job->player->queue.waiting--;
}

static void tell_filter(Sim *sim, Timer *timer) {
    (void)sim;
    Change *change = OWNER(timer, Change, sync);
    Player *player = change->job.player;
    KeyIndex index = 0;
    requests_index(player->requests, &change->job.key, 1, &index);
    player_require(player, filter_copy_insert(&player->filter, &index, 1, player->buffer, player->scheduler.error));
    uint64_t bits[FILTER_BITS_MOST];
    const size_t count = player->plan.filter_in_redis ? player_filter_bits(player, change->job.key, bits) : 0;
    for (size_t i = 0; i < count; i++)
        pipeline_send(&player->cache, NULL, NULL, "SETBIT %s" FILTER_KEY " %llu 1", player->filter_prefix.text,
                      (unsigned long long)bits[i]);
    pool_give(&player->writes, change);
}

static void acknowledge(Player *player, const Job *job) {
    uint64_t *writes = sparse_claim(&player->editions, job->key, player->scheduler.error);
    if (player_require(player, writes != NULL))
        ++*writes;
    player->rows += job->kind == SQL_INSERT;
    const CacheSettings *cache = &player->c.cache;
    if (cache->capacity == 0 || (job->kind == SQL_INSERT && cache->null_on_insert == NULL_KEEP))
        return;
    const KeyBatch batch = player_spell(player, job->key);
    const Key key = key_at(&batch, 0);
    pipeline_send(&player->cache, NULL, NULL, "DEL %s%b", player->prefix.text, key.bytes, key.length);
}

static void commit(Job *job, const SqlQuery *query) {
    Player *player = job->player;
    Change *change = (Change *)job;
    const int64_t sync_ns = player->c.deployment.sync_ns;
    const bool changed = query != NULL && query->found;
    player_counts(player)->failed_writes += query == NULL;
    if (changed)
        acknowledge(player, job);
    player->recorder.rows_lacking += changed && job->kind == SQL_INSERT && traffic_plan_filter_lags(&player->plan);
    if (!changed || job->kind != SQL_INSERT || !player->plan.has_filter || sync_ns == TIME_NEVER)
        pool_give(&player->writes, change);
    else if (sync_ns == 0)
        tell_filter(NULL, &change->sync);
    else
        player_after(player, &change->sync, sync_ns);
}

void player_write(Player *player, RequestKey key, SqlKind kind) {
    player->writes.object_bytes = sizeof(Change);
    Change *change = player_take(player, &player->writes);
    if (change == NULL)
        return;
    *change = (Change){{player, .done = commit, .key = key, .kind = kind}, {tell_filter}};
    player_counts(player)->writes++;
    player_counts(player)->db_writes++;
    if (!job_offer(&change->job))
        commit(&change->job, NULL);
}
