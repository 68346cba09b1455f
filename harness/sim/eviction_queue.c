// Exact LRU and FIFO with no linked list. Each use appends the key to a ring and takes the position for a stamp; a
// bitmap marks the stamps that are still some entry's latest. A hit therefore touches no other entry, and the next
// victims are known far enough ahead to be prefetched. When the ring is full, its live stamps are packed together.
#include "harness/sim/eviction.h"

enum { RING_LEAST = 1024, ROOMY_BELOW = 1 << 23, SCOUTED_WORDS = 2, PACK_AHEAD = 16 };

typedef struct {
    Evictor evictor;
    RequestKey *keys;
    uint64_t *live;
    uint64_t size;       // a power of two
    uint64_t tail, head; // stamps before the tail are dead
    uint64_t scouted;    // the entries of stamps before this have been prefetched
} Queue;

static uint64_t *live_word(const Queue *queue, uint64_t stamp) {
    return &queue->live[(stamp & (queue->size - 1)) / 64];
}
static RequestKey *key_of(const Queue *queue, uint64_t stamp) { return &queue->keys[stamp & (queue->size - 1)]; }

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
    queue->keys[place] = key;
    queue->live[place / 64] |= UINT64_C(1) << place % 64;
    entry->place = (uint32_t)place;
    return true;
}

static inline void remove_entry(Evictor *evictor, const Entry *entry) {
    ((Queue *)evictor)->live[entry->place / 64] &= ~(UINT64_C(1) << entry->place % 64);
}

static bool use(Evictor *evictor, RequestKey key, Entry *entry, int64_t now_ns) {
    remove_entry(evictor, entry);
    return add(evictor, key, entry, now_ns);
}

// The tail stays on a word's boundary, so the head never shares a word with it.
static RequestKey victim(Evictor *evictor, int64_t now_ns) {
    (void)now_ns;
    Queue *queue = (Queue *)evictor;
    while (*live_word(queue, queue->tail) == 0)
        queue->tail += 64;
    queue->scouted = max_u64(queue->scouted, queue->tail);
    for (; queue->scouted <= queue->tail + 64 * SCOUTED_WORDS; queue->scouted += 64)
        for (uint64_t bits = *live_word(queue, queue->scouted); bits != 0; bits &= bits - 1)
            sparse_prefetch(evictor->entries, *key_of(queue, queue->scouted + (uint64_t)__builtin_ctzll(bits)));
    return *key_of(queue, queue->tail + (uint64_t)__builtin_ctzll(*live_word(queue, queue->tail)));
}

const EvictorType lru_evictor = {sizeof(Queue), 64, add, use, remove_entry, victim, release};
const EvictorType fifo_evictor = {sizeof(Queue), 32, add, NULL, remove_entry, victim, release};
