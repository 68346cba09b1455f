// A binary heap. It holds only what is in progress (running queries, round trips and waits for a retry), since
// timeouts, which seldom fire, are deadlines.
#include "harness/sim/scheduler.h"

#include <stdlib.h>

#include "base/memory.h"

static Uint128 rank_of(const Alarm *alarm) { return (Uint128)(uint64_t)alarm->time_ns << 64 | alarm->order; }

static inline void rise(Alarm *heap, size_t at, int64_t time_ns, uint64_t order, Timer *timer) {
    const Alarm alarm = {time_ns, order, timer};
    for (; at > 0 && rank_of(&alarm) < rank_of(&heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = alarm;
}

void scheduler_set(Scheduler *scheduler, Timer *timer, int64_t time_ns, Turn turn) {
    if (time_ns == TIME_NEVER)
        return;
    if (scheduler->count == scheduler->room &&
        !memory_reserve(&scheduler->heap, &scheduler->room, scheduler->count + 1, sizeof(Alarm), scheduler->error)) {
        scheduler->failed = true;
        return;
    }
    rise(scheduler->heap, scheduler->count++, time_ns, (uint64_t)turn << 62 | scheduler->sequence++, timer);
    scheduler->next_ns = time_ns < scheduler->next_ns ? time_ns : scheduler->next_ns;
}

// The gap sinks to a leaf with no unpredictable branch, and the last alarm then rises from there.
void scheduler_step(Scheduler *scheduler, Sim *sim) {
    Alarm *heap = scheduler->heap;
    Timer *timer = heap[0].timer;
    scheduler->now_ns = heap[0].time_ns;
    const size_t count = --scheduler->count;
    size_t gap = 0;
    for (size_t child = 1; child < count; child = 2 * gap + 1) {
        child += rank_of(&heap[child + 1]) < rank_of(&heap[child]) && child + 1 < count;
        heap[gap] = heap[child];
        gap = child;
    }
    rise(heap, gap, heap[count].time_ns, heap[count].order, heap[count].timer);
    scheduler->next_ns = count > 0 ? heap[0].time_ns : TIME_NEVER;
    timer->fire(sim, timer);
}

void scheduler_free(Scheduler *scheduler) { free(scheduler->heap); }

static Deadline *first_of(const Deadlines *deadlines) {
    return list_is_empty(&deadlines->pending) ? NULL : OWNER(deadlines->pending.next, Deadline, link);
}

static int64_t next_due_ns(const Deadlines *deadlines) {
    const int64_t due_ns = first_of(deadlines)->due_ns;
    return due_ns > deadlines->held_until_ns ? due_ns : deadlines->held_until_ns;
}

void deadlines_arm(Deadlines *deadlines) {
    deadlines->armed = first_of(deadlines) != NULL;
    if (deadlines->armed)
        scheduler_set(deadlines->scheduler, &deadlines->timer, next_due_ns(deadlines), deadlines->turn);
}

// The deadline that the timer was set for may have been cancelled since.
static void fire(Sim *sim, Timer *timer) {
    Deadlines *deadlines = OWNER(timer, Deadlines, timer);
    Deadline *first = first_of(deadlines);
    if (first != NULL && next_due_ns(deadlines) <= deadlines->scheduler->now_ns) {
        list_remove(&first->link);
        deadlines->expire(sim, first);
    }
    deadlines_arm(deadlines);
}

void deadlines_init(Deadlines *deadlines, Scheduler *scheduler, int64_t length_ns, Turn turn,
                    void (*expire)(Sim *, Deadline *)) {
    *deadlines = (Deadlines){{fire}, scheduler, .length_ns = length_ns, .turn = turn, .expire = expire};
    list_init(&deadlines->pending);
}

void deadlines_hold(Deadlines *deadlines, Deadline *deadline, int64_t until_ns) {
    list_append(deadlines->pending.next, &deadline->link);
    deadlines->held_until_ns = until_ns;
}
