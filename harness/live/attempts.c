// A read's way through filter, cache and database, with its timeouts and retries.
#include <string.h>

#include "base/clock.h"
#include "harness/live/attempt.h"

static void begin(Attempt *attempt);

static void retry(Sim *sim, Timer *timer) {
    (void)sim;
    Attempt *attempt = OWNER(timer, Attempt, timer);
    player_counts(attempt->job.player)->retries++;
    list_remove(&attempt->deadline.link);
    begin(attempt);
}

// The attempt ends for its read, which a retry carries on in another.
static void conclude(Attempt *attempt, Ending ending) {
    Player *player = attempt->job.player;
    list_remove(&attempt->deadline.link);
    if (ending != ENDING_FAILED || attempt->retries == player->c.traffic.retries) {
        recorder_end(&player->recorder, attempt->caller, ending, player_now(player) - attempt->arrived_ns);
        return;
    }
    Attempt *next = player_take(player, &player->attempts);
    if (next == NULL)
        return;
    *next = (Attempt){{player, .key = attempt->job.key},
                      {retry},
                      .arrived_ns = attempt->arrived_ns,
                      .caller = attempt->caller,
                      .retries = attempt->retries + 1};
    list_append(&player->backing_off, &next->deadline.link);
    player_after(player, &next->timer, decide_backoff_ns(&player->decisions, next->retries));
}

static void end(Attempt *attempt, Ending ending) {
    if (!attempt->abandoned)
        conclude(attempt, ending);
    pool_give(&attempt->job.player->attempts, attempt);
}

void attempt_answer(Attempt *attempt, Edition edition) {
    end(attempt, edition < attempt->expected ? ENDING_STALE : ENDING_ANSWERED);
}

void attempt_fail(Attempt *attempt) { end(attempt, ENDING_FAILED); }

static void time_out(Sim *sim, Deadline *deadline) {
    (void)sim;
    Attempt *attempt = OWNER(deadline, Attempt, deadline);
    Player *player = attempt->job.player;
    const QueryState state = attempt->job.state;
    const bool drops = player->c.database.abandoned == ABANDONED_DROP, withdrawn = drops && state == QUERY_WAITING;
    player_counts(player)->timeouts++;
    conclude(attempt, ENDING_FAILED);
    attempt->abandoned = true;
    attempt->wasted = state != QUERY_UNSENT && (withdrawn || !drops);
    if (attempt->wasted)
        defence_give_up(attempt);
    if (withdrawn)
        job_withdraw(&attempt->job);
    else if (attempt->waits)
        defence_leave(attempt);
    else
        return;
    attempt_fail(attempt);
}

static void fill(Player *player, RequestKey request, Edition edition) {
    if (player->c.cache.capacity == 0 || (edition == 0 && player->c.cache.null_ttl_ns == TIME_NEVER))
        return;
    const int64_t ttl_ns = decide_ttl_ns(&player->decisions, edition == 0);
    const KeyBatch batch = player_spell(player, request);
    const Key key = key_at(&batch, 0);
    memcpy(player->value, &edition, sizeof edition);
    pipeline_send(&player->cache, NULL, NULL, entry_command(ttl_ns), player->prefix.text, key.bytes, key.length,
                  player->value, edition != 0 ? player->value_bytes : 0, redis_ms(ttl_ns));
}

static void on_row(Job *job, const SqlQuery *query) {
    Attempt *attempt = (Attempt *)job;
    const Edition edition = query != NULL && query->found ? (Edition)query->version + 1 : 0;
    if (query != NULL && !attempt->wasted)
        fill(job->player, job->key, edition);
    defence_land(attempt, query != NULL ? &edition : NULL);
    if (query != NULL)
        attempt_answer(attempt, edition);
    else
        attempt_fail(attempt);
}

void attempt_load(Attempt *attempt) {
    Player *player = attempt->job.player;
    player_counts(player)->db_queries++;
    player_counts(player)->db_queries_absent += player_edition(player, attempt->job.key) == 0;
    attempt->job.done = on_row;
    if (!job_offer(&attempt->job))
        on_row(&attempt->job, NULL);
}

static void miss(Attempt *attempt) {
    Player *player = attempt->job.player;
    player->recorder.tallies[attempt->caller].cache_misses++;
    if (attempt->abandoned || (attempt->unheard && player->c.cache.on_outage == OUTAGE_FAIL))
        attempt_fail(attempt);
    else
        defence_load(attempt);
}

bool attempt_read_entry(const redisReply *reply, Edition *edition) {
    *edition = 0;
    if (reply == NULL || reply->type != REDIS_REPLY_STRING)
        return false;
    memcpy(edition, reply->str, min_u64(sizeof *edition, reply->len));
    return true;
}

static void on_entry(void *owner, const redisReply *reply) {
    Attempt *attempt = owner;
    Player *player = attempt->job.player;
    Edition edition = 0;
    attempt->unheard = reply == NULL;
    if (reply != NULL && attempt->asked_ns != 0)
        round_trips_add(&player->round_trips, clock_ns() - attempt->asked_ns);
    if (!attempt_read_entry(reply, &edition)) {
        miss(attempt);
        return;
    }
    player->recorder.tallies[attempt->caller].cache_hits++;
    player_counts(player)->null_hits += edition == 0;
    attempt_answer(attempt, edition);
}

void attempt_get(Attempt *attempt, OnReply *on_reply) {
    Player *player = attempt->job.player;
    attempt->asked_ns = list_is_empty(&player->cache.awaited) ? clock_ns() : 0;
    const KeyBatch batch = player_spell(player, attempt->job.key);
    const Key key = key_at(&batch, 0);
    pipeline_send(&player->cache, on_reply, attempt, "GET %s%b", player->prefix.text, key.bytes, key.length);
}

static void follow_filter(Attempt *attempt) {
    Player *player = attempt->job.player;
    const bool bypassed = player->filter_lost && player->c.deployment.when_lost == LOST_BYPASS;
    player_counts(player)->absent_passed +=
        attempt->expected == 0 && attempt->retries == 0 && (attempt->passes || bypassed);
    if (!attempt->unheard && !attempt->passes && !bypassed)
        end(attempt, attempt->expected != 0 ? ENDING_WRONGLY_REJECTED : ENDING_REJECTED);
    else if (attempt->unheard || player->c.cache.capacity == 0)
        miss(attempt);
    else
        attempt_get(attempt, on_entry);
}

static void on_bit(void *owner, const redisReply *reply) {
    Attempt *attempt = owner;
    attempt->unheard |= reply == NULL;
    attempt->passes &= reply != NULL && reply->integer != 0;
    if (--attempt->replies == 0)
        follow_filter(attempt);
}

static void begin(Attempt *attempt) {
    Player *player = attempt->job.player;
    attempt->expected = player_edition(player, attempt->job.key);
    player_now(player);
    deadlines_add(&player->timeouts, &attempt->deadline);
    attempt->passes = player->plan.filter_in_redis || player_passes(player, attempt->job.key);
    if (!player->plan.filter_in_redis) {
        follow_filter(attempt);
        return;
    }
    uint64_t bits[FILTER_BITS_MOST];
    const size_t count = player_filter_bits(player, attempt->job.key, bits);
    attempt->replies = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        pipeline_send(&player->cache, on_bit, attempt, "GETBIT %s" FILTER_KEY " %llu", player->filter_prefix.text,
                      (unsigned long long)bits[i]);
}

void player_read(Player *player, Caller caller, RequestKey key, int64_t scheduled_ns) {
    Attempt *attempt = player_take(player, &player->attempts);
    if (attempt == NULL)
        return;
    *attempt = (Attempt){{player, .key = key}, .arrived_ns = scheduled_ns, .caller = caller};
    player->recorder.tallies[caller].requests++;
    player_counts(player)->absent_requests += player_edition(player, key) == 0;
    begin(attempt);
}

void attempts_init(Player *player) {
    list_init(&player->backing_off);
    player->attempts.object_bytes = sizeof(Attempt);
    deadlines_init(&player->timeouts, &player->scheduler, player->c.traffic.timeout_ns, TURN_DEADLINE, time_out);
    defence_init(player);
}

void attempts_report_unfinished(Player *player) {
    const Link *lists[] = {&player->timeouts.pending, &player->backing_off};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        for (Link *link = lists[i]->next; link != lists[i]; link = link->next) {
            const Attempt *attempt = OWNER(link, Attempt, deadline.link);
            recorder_add_unfinished(&player->recorder, attempt->caller, player->plan.duration_ns - attempt->arrived_ns);
        }
    }
}
