// Exact LRU and FIFO with no linked list. Each use appends the key to a ring and takes the position for a stamp; a
// bitmap marks the stamps that are still some entry's latest. A hit therefore touches no other entry, and the next
// victims are known far enough ahead to be prefetched. When the ring is full, its live stamps are packed together.
#include "harness/sim/eviction.h"

enum { RING_LEAST = 1024, ROOMY_BELOW = 1 << 23, SCOUTED_WORDS = 2, RING_AHEAD = 512, DEFERRED = 64, PACK_AHEAD = 16 };

typedef struct {
    Evictor evictor;
    RequestKey *keys;
    uint64_t *live;
    uint64_t size;       // a power of two
    uint64_t tail, head; // stamps before the tail are dead
    uint64_t scouted;    // the entries of stamps before this have been prefetched
    // Stamps that a use has replaced, but that are still marked. Their words are fetched meanwhile.
    size_t replaced_count;
    uint32_t replaced[DEFERRED];
} Queue;

static uint64_t *live_word(const Queue *queue, uint64_t stamp) {
    return &queue->live[(stamp & (queue->size - 1)) / 64];
}
static RequestKey *key_of(const Queue *queue, uint64_t stamp) { return &queue->keys[stamp & (queue->size - 1)]; }

static void unmark(Queue *queue, uint32_t place) { queue->live[place / 64] &= ~(UINT64_C(1) << place % 64); }

static void unmark_replaced(Queue *queue) {
    for (size_t i = 0, count = queue->replaced_count; i < count; i++)
        unmark(queue, queue->replaced[i]);
    queue->replaced_count = 0;
}

static void release(Evictor *evictor) {
    const Queue *queue = (Queue *)evictor;
    memory_free(queue->keys, queue->size * sizeof *queue->keys);
    memory_free(queue->live, queue->size / 8);
}

// Copies the live keys, oldest first, to `to` from its tail on. `to` may share the ring, and then only moves them back.
static void pack(Queue *from, Queue *to) {
    uint64_t head = to->tail;
    for (uint64_t first = from->tail; first < from->head; first += 64) {
        for (uint64_t bits = *live_word(from, first); bits != 0; bits &= bits - 1)
            *key_of(to, head++) = *key_of(from, first + (uint64_t)__builtin_ctzll(bits));
        *live_word(from, first) = 0;
    }
    to->head = head;
    for (uint64_t stamp = to->tail; stamp < head; stamp++) {
        if (stamp + PACK_AHEAD < head)
            sparse_prefetch(to->evictor.entries, *key_of(to, stamp + PACK_AHEAD));
        ((Entry *)sparse_find(to->evictor.entries, *key_of(to, stamp)))->place = (uint32_t)(stamp & (to->size - 1));
        *live_word(to, stamp) |= UINT64_C(1) << stamp % 64;
    }
    to->scouted = to->tail;
}

static bool __attribute__((noinline)) make_room(Queue *queue) {
    unmark_replaced(queue);
    uint64_t count = 0;
    for (uint64_t word = 0; word < queue->size / 64; word++)
        count += (uint64_t)__builtin_popcountll(queue->live[word]);
    // Packing rewrites every entry, so a roomy ring is faster, and a large cache trades that for memory.
    if (count * (queue->size < ROOMY_BELOW ? 8 : 2) < queue->size) {
        pack(queue, queue);
        return true;
    }
    Queue larger = {.evictor = queue->evictor, .size = max_u64(RING_LEAST, 2 * queue->size)};
    Error *error = queue->evictor.error;
    if (larger.size > UINT64_C(1) << 32)
        return error_set(error, ERROR_FAILED, "a cache with a limit can hold at most 2^31 entries");
    larger.keys = memory_table(larger.size * sizeof *larger.keys, error);
    larger.live = memory_table(larger.size / 8, error);
    if (larger.keys == NULL || larger.live == NULL) {
        release(&larger.evictor);
        return false;
    }
    pack(queue, &larger);
    release(&queue->evictor);
    *queue = larger;
    return true;
}

static inline bool add(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns) {
    (void)now_ns;
    Queue *queue = (Queue *)evictor;
    if (queue->head - queue->tail == queue->size && !make_room(queue))
        return false;
    const uint64_t place = queue->head++ & (queue->size - 1);
    __builtin_prefetch(key_of(queue, place + RING_AHEAD / 8), 1);
    queue->keys[place] = key;
    queue->live[place / 64] |= UINT64_C(1) << place % 64;
    entry->place = (uint32_t)place;
    return true;
}

static void remove_entry(Evictor *evictor, const Entry *entry) { unmark((Queue *)evictor, entry->place); }

static bool use(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns) {
    Queue *queue = (Queue *)evictor;
    if (queue->replaced_count == DEFERRED)
        unmark_replaced(queue);
    queue->replaced[queue->replaced_count++] = entry->place;
    __builtin_prefetch(&queue->live[entry->place / 64], 1);
    return add(evictor, key, entry, now_ns);
}

// Fetches the ring far ahead of the tail, and the entries of the stamps nearer to it.
static void scout(Queue *queue) {
    queue->scouted = max_u64(queue->scouted, queue->tail);
    for (; queue->scouted <= queue->tail + 64 * SCOUTED_WORDS; queue->scouted += 64) {
        for (uint64_t i = 0; i < 64; i += 8)
            __builtin_prefetch(key_of(queue, queue->scouted + RING_AHEAD + i));
        for (uint64_t bits = *live_word(queue, queue->scouted); bits != 0; bits &= bits - 1)
            sparse_prefetch(queue->evictor.entries, *key_of(queue, queue->scouted + (uint64_t)__builtin_ctzll(bits)));
    }
}

// The tail stays on a word's boundary, so the head never shares a word with it.
static RequestKey victim(Evictor *evictor, int64_t now_ns) {
    (void)now_ns;
    for (Queue *queue = (Queue *)evictor;; unmark_replaced(queue)) {
        while (*live_word(queue, queue->tail) == 0)
            queue->tail += 64;
        scout(queue);
        const uint64_t place =
            (queue->tail + (uint64_t)__builtin_ctzll(*live_word(queue, queue->tail))) & (queue->size - 1);
        const Entry *entry = entry_find(evictor->entries, queue->keys[place]);
        if (entry != NULL && entry->place == place)
            return queue->keys[place];
    }
}

const EvictorType lru_evictor = {sizeof(Queue), 64, add, use, remove_entry, victim, release};
const EvictorType fifo_evictor = {sizeof(Queue), 32, add, NULL, remove_entry, victim, release};
