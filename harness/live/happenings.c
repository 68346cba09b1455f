// What each event does to the real stack. Those that only add requests are in the request stream.
#include <inttypes.h>

#include "harness/live/player.h"

static const int64_t ask_sentinel_every_ns = 10 * MILLISECOND_NS;

static void heat_key(Happening *happening) {
    Player *player = happening->player;
    const int64_t expiry_ns = run_forced_expiry_ns(&player->c, happening->settings);
    if (expiry_ns == TIME_NEVER)
        return;
    const KeyBatch batch = player_spell(player, happening->settings->rank - 1);
    const Key key = key_at(&batch, 0);
    pipeline_send(&player->cache, NULL, NULL, "PEXPIRE %s%b %lld", player->prefix.text, key.bytes, key.length,
                  redis_ms(expiry_ns - player_now(player)));
}

// The user's server is never flushed: the run goes on under a new prefix, where nothing is cached.
static void flush(Happening *happening) {
    Player *player = happening->player;
    const bool keeps_filter = player->plan.filter_in_redis && happening->settings->keep_filter;
    player->filter_lost |= player->plan.filter_in_redis && !keeps_filter;
    if (player->host.private && !keeps_filter) {
        pipeline_send(&player->cache, NULL, NULL, "FLUSHALL ASYNC");
        return;
    }
    snprintf(player->prefix.text, sizeof player->prefix.text, "%.24s:%" PRIu64 ":", player->host.workspace->name,
             ++player->flushes);
    if (!keeps_filter)
        player->filter_prefix = player->prefix;
}

static void fail_cache(Happening *happening) {
    Player *player = happening->player;
    server_freeze(&player->host.primary);
    player->outages++;
    if (event_fails_over(happening->settings))
        player_after(player, &happening->end, ask_sentinel_every_ns);
}

static void restore_cache(Happening *happening) {
    Player *player = happening->player;
    if (!event_fails_over(happening->settings)) {
        player->filter_lost = player->plan.filter_in_redis;
        if (--player->outages == 0)
            player_require(player, cache_host_restart(&player->host, player->scheduler.error));
    } else if (cache_host_failed_over(&player->host)) {
        player->failover_s = time_seconds(player_now(player) - happening->settings->at_ns);
        pipeline_move(&player->cache, player->host.address);
    } else {
        player_after(player, &happening->end, ask_sentinel_every_ns);
    }
}

static void stall(Happening *happening) { happening->player->queue.stalls++; }

static void resume(Happening *happening) {
    happening->player->queue.stalls--;
    jobs_start_waiting(happening->player);
}

static const struct {
    void (*start)(Happening *happening);
    void (*end)(Happening *happening);
} effects[EVENT_FILTER_REBUILD + 1] = {
    [EVENT_HOT_KEY] = {heat_key},
    [EVENT_FLUSH] = {flush},
    [EVENT_CACHE_OUTAGE] = {fail_cache, restore_cache},
    [EVENT_DATABASE_STALL] = {stall, resume},
};

static void start(Sim *sim, Timer *timer) {
    (void)sim;
    Happening *happening = OWNER(timer, Happening, start);
    effects[happening->settings->type].start(happening);
}

static void end(Sim *sim, Timer *timer) {
    (void)sim;
    Happening *happening = OWNER(timer, Happening, end);
    effects[happening->settings->type].end(happening);
}

// A failover ends when the Sentinel says so.
void happenings_schedule(Player *player) {
    for (size_t i = 0; i < player->c.event_count; i++) {
        const EventSettings *event = &player->c.events[i];
        Happening *happening = &player->happenings[i];
        *happening = (Happening){player, event, {start}, {end}};
        if (effects[event->type].start != NULL)
            scheduler_set(&player->scheduler, &happening->start, event->at_ns, TURN_EVENT);
        if (effects[event->type].end != NULL && !event_fails_over(event))
            scheduler_set(&player->scheduler, &happening->end, event_end_ns(event), TURN_EVENT);
    }
}
