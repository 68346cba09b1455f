// Puts in Redis what is there at time 0.
#include <string.h>

#include "base/clock.h"
#include "harness/live/player.h"
#include "harness/sim/warm.h"

enum { BITMAP_PART_BYTES = 1 << 20, QUEUED_BYTES = 1 << 18, COMMAND_BYTES = 64 };

static const int64_t first_allowance_ns = 20 * MILLISECOND_NS, entry_ns = 5 * MICROSECOND_NS;

typedef struct {
    Player *player;
    redisContext *redis;
} Primer;

// The bits are gathered here and sent in parts, which is far quicker than a SETBIT for each.
static bool load_bitmap(const Primer *primer, Error *error) {
    Player *player = primer->player;
    const uint64_t bytes = player->plan.filter.bytes;
    uint8_t *bitmap = memory_table(bytes, error);
    bool ok = bitmap != NULL;
    for (RequestKey row = 0; ok && row < player->plan.rows; row++) {
        uint64_t bits[FILTER_BITS_MOST];
        for (size_t i = player_filter_bits(player, row, bits); i-- > 0;)
            bitmap[bits[i] / 8] |= (uint8_t)(0x80 >> bits[i] % 8);
    }
    for (uint64_t at = 0; ok && at < bytes; at += BITMAP_PART_BYTES) {
        redisAppendCommand(primer->redis, "SETRANGE %s" FILTER_KEY " %llu %b", player->filter_prefix.text,
                           (unsigned long long)at, bitmap + at, (size_t)min_u64(BITMAP_PART_BYTES, bytes - at));
        ok = redis_drain(primer->redis, 1, error);
    }
    memory_free(bitmap, bytes);
    return ok;
}

static void queue_entry(const Primer *primer, const WarmEntry *entry, int64_t head_start_ns) {
    Player *player = primer->player;
    const bool null = entry->key >= KEY_ABSENT;
    const int64_t life_ns = time_after(head_start_ns, entry->life_ns);
    uint8_t earlier[sizeof EARLIER_KEY + sizeof entry->key] = EARLIER_KEY;
    memcpy(earlier + sizeof EARLIER_KEY, &entry->key, sizeof entry->key);
    const KeyBatch batch = player_spell(player, null ? 0 : entry->key);
    const Key key = null ? (Key){earlier, sizeof earlier} : key_at(&batch, 0);
    redisAppendCommand(primer->redis, entry_command(life_ns), player->prefix.text, key.bytes, key.length, player->value,
                       null ? 0 : player->value_bytes, redis_ms(life_ns));
}

static bool put_entries(void *context, const WarmEntry *entries, size_t count, Error *error) {
    const Primer *primer = context;
    const Player *player = primer->player;
    const size_t step = divide_up(QUEUED_BYTES, player->value_bytes + COMMAND_BYTES);
    for (size_t first = 0; first < count; first += step) {
        const size_t part = min_u64(step, count - first);
        const int64_t head_start_ns = player->start_ns - clock_ns();
        for (size_t i = 0; i < part; i++)
            queue_entry(primer, &entries[first + i], head_start_ns);
        if (!redis_drain(primer->redis, part, error) || !workspace_goes_on(player->host.workspace, error))
            return false;
    }
    return true;
}

// Lives count from time 0, so that is fixed first. If the entries are not all in by then, they are loaded again.
static bool warm(Primer *primer, Error *error) {
    Player *player = primer->player;
    const TrafficPlan *plan = &player->plan;
    const double entries = plan->warm == WARM_COLD ? 0 : plan->entries_most + plan->nulls_most;
    memcpy(player->value, &(Edition){1}, sizeof(Edition));
    for (int64_t allowance_ns = first_allowance_ns + (int64_t)entries * entry_ns;;) {
        const int64_t began_ns = clock_ns();
        player->start_ns = began_ns + allowance_ns;
        if (!warm_start(plan, put_entries, primer, &(bool){false}, error))
            return false;
        player->evicted_before = cache_host_evictions(&player->host);
        if (clock_ns() < player->start_ns)
            return true;
        allowance_ns = 2 * (clock_ns() - began_ns);
    }
}

bool player_prime(Player *player, Error *error) {
    Primer primer = {player, redis_connect(player->host.address, error)};
    const bool ok =
        primer.redis != NULL && (!player->plan.filter_in_redis || load_bitmap(&primer, error)) && warm(&primer, error);
    redisFree(primer.redis);
    return ok || error_prefix(error, "cannot load the cache: ");
}
