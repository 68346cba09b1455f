// An attempt consults the filter and the cache at the instant at which it starts, and then waits out their round trips.
// A read that ends with that, before the recorder next looks, is only counted: it takes no object and no timer.
#include "harness/sim/sim.h"

enum { PREFETCH_AHEAD = 32 };

// Beside the values of Ending.
enum { MUST_LOAD = ENDING_COUNT, MUST_LOAD_WITHOUT_CACHE };

typedef struct {
    unsigned next; // an Ending, or one of the above
    int64_t delay_ns;
} Lookup;

static Lookup without_cache(Sim *sim, Tally *tally, int64_t delay_ns) {
    tally->cache_misses++;
    const bool fails = sim->plan.c->cache.on_outage == OUTAGE_FAIL;
    return (Lookup){fails ? ENDING_FAILED : MUST_LOAD_WITHOUT_CACHE, delay_ns + sim->server.timeout_ns};
}

ALWAYS_INLINE Lookup consult(Sim *sim, Caller caller, RequestKey key, bool passes, Version expected) {
    Tally *tally = &sim->recorder.tallies[caller];
    const int64_t now_ns = sim_now(sim);
    const int64_t filter_ns =
        sim->plan.filter_in_redis ? cache_server_ask(&sim->server, &sim->server.filter, now_ns) : 0;
    if (filter_ns == NO_REPLY)
        return without_cache(sim, tally, 0);
    if (!passes)
        return (Lookup){version_exists(expected) ? ENDING_WRONGLY_REJECTED : ENDING_REJECTED, filter_ns};
    const int64_t cache_ns = sim->has_cache ? cache_server_send(&sim->server, now_ns) : 0;
    if (cache_ns == NO_REPLY)
        return without_cache(sim, tally, filter_ns);
    const Entry *entry = cache_get(&sim->cache, key, now_ns);
    if (entry == NULL || (sim->defence.reloads != NULL && sim->defence.reloads(sim, key, entry))) {
        tally->cache_misses++;
        if (sim->plan.guesses.instant_fills)
            store_fill(sim, key, rows_committed(&sim->rows, key), 0);
        return (Lookup){MUST_LOAD, filter_ns + cache_ns};
    }
    tally->cache_hits++;
    sim_counts(sim)->null_hits += !version_exists(entry->version);
    return (Lookup){version_before(entry->version, expected) ? ENDING_STALE : ENDING_ANSWERED, filter_ns + cache_ns};
}

static void attempt(Sim *sim, Timer *timer);

static void start_clock(Sim *sim, Read *read) {
    read->load = NULL;
    list_init(&read->waiting);
    deadlines_add(&sim->timeouts, &read->deadline);
}

static void retry(Sim *sim, Timer *timer) {
    Read *read = OWNER(timer, Read, timer);
    sim_counts(sim)->retries++;
    list_remove(&read->deadline.link);
    start_clock(sim, read);
    attempt(sim, timer);
}

static void conclude(Sim *sim, Timer *timer) {
    Read *read = OWNER(timer, Read, timer);
    if (read->ending == ENDING_FAILED && read->retries < sim->plan.c->traffic.retries) {
        list_append(&sim->untimed, &read->deadline.link);
        read->timer.fire = retry;
        sim_after(sim, timer, decide_backoff_ns(&sim->decisions, ++read->retries));
        return;
    }
    recorder_end(&sim->recorder, read->caller, read->ending, sim_now(sim) - read->arrived_ns);
    pool_give(&sim->reads, read);
}

static void receive(Sim *sim, Timer *timer) {
    list_remove(&OWNER(timer, Read, timer)->deadline.link);
    conclude(sim, timer);
}

// An attempt that would end after its deadline is left to time out.
static void end_attempt(Sim *sim, Read *read, Ending ending) {
    read->load = NULL;
    if (read->ready_ns > read->deadline.due_ns)
        return;
    list_remove(&read->deadline.link);
    read->ending = ending;
    if (read->ready_ns <= sim_now(sim)) {
        conclude(sim, &read->timer);
        return;
    }
    list_append(&sim->untimed, &read->deadline.link);
    read->timer.fire = receive;
    scheduler_set(&sim->scheduler, &read->timer, read->ready_ns, TURN_WORK);
}

void read_answer(Sim *sim, Read *read, Version version) {
    end_attempt(sim, read, version_before(version, read->expected) ? ENDING_STALE : ENDING_ANSWERED);
}

void read_fail(Sim *sim, Read *read) { end_attempt(sim, read, ENDING_FAILED); }

static void time_out(Sim *sim, Deadline *deadline) {
    Read *read = OWNER(deadline, Read, deadline);
    sim_counts(sim)->timeouts++;
    if (read->load != NULL)
        load_abandon(sim, read->load);
    flight_leave(sim, read);
    read->ending = ENDING_FAILED;
    conclude(sim, &read->timer);
}

static void follow(Sim *sim, Read *read, Lookup lookup, Version expected) {
    read->expected = expected;
    read->ready_ns = sim_now(sim) + lookup.delay_ns;
    if (lookup.next < ENDING_COUNT)
        end_attempt(sim, read, (Ending)lookup.next);
    else
        sim->defence.load(sim, read, lookup.next == MUST_LOAD);
}

// The slow way in: for a retry, and for a read that waits while the filter is resized.
static void attempt(Sim *sim, Timer *timer) {
    Read *read = OWNER(timer, Read, timer);
    const int64_t free_ns = sim->keeper.paused_until_ns;
    if (free_ns <= sim_now(sim)) {
        const Version expected = rows_acknowledged(&sim->rows, read->key);
        const bool passes = read->passed_era == sim->keeper.era || keeper_passes(sim, read->key);
        read->passed_era = passes ? sim->keeper.era : 0;
        follow(sim, read, consult(sim, read->caller, read->key, passes, expected), expected);
    } else if (free_ns <= read->deadline.due_ns) {
        timer->fire = attempt;
        scheduler_set(&sim->scheduler, timer, free_ns, TURN_WORK);
    }
}

static Read *open_read(Sim *sim, Caller caller, RequestKey key, uint64_t passed_era) {
    Read *read = sim_take(sim, &sim->reads);
    if (read == NULL)
        return NULL;
    read->caller = caller;
    read->key = key;
    read->passed_era = passed_era;
    read->arrived_ns = sim_now(sim);
    read->retries = 0;
    start_clock(sim, read);
    return read;
}

ALWAYS_INLINE void arrive(Sim *sim, Caller caller, RequestKey key, bool passes) {
    const Version expected = rows_acknowledged(&sim->rows, key);
    sim->recorder.tallies[caller].requests++;
    sim_counts(sim)->absent_requests += !version_exists(expected);
    sim_counts(sim)->absent_passed += !version_exists(expected) & passes;
    if (__builtin_expect(sim_now(sim) < sim->keeper.paused_until_ns, 0)) {
        Read *read = open_read(sim, caller, key, 0);
        if (read != NULL)
            attempt(sim, &read->timer);
        return;
    }
    const uint64_t passed_era = passes ? sim->keeper.era : 0;
    const Lookup lookup = consult(sim, caller, key, passes, expected);
    if (lookup.next < ENDING_FAILED && lookup.delay_ns <= sim->timeouts.length_ns &&
        sim_now(sim) + lookup.delay_ns <
            time_min(sim->recorder.due_ns, time_min(sim->interval_end_ns, sim->plan.duration_ns))) {
        recorder_end(&sim->recorder, caller, (Ending)lookup.next, lookup.delay_ns);
        return;
    }
    Read *read = open_read(sim, caller, key, passed_era);
    if (read != NULL)
        follow(sim, read, lookup, expected);
}

static void arrive_adaptive(Sim *sim, const RequestBlock *block, size_t index) {
    Attacker *attacker = requests_attacker(sim->requests, block->kinds[index]);
    const RequestKey key = attacker_choose(attacker, block->keys[index]);
    const bool passes = key == block->keys[index] ? keeper_passes_at(sim, block, index) : keeper_passes(sim, key);
    sim_require(sim, attacker_learn(attacker, key, passes, sim->scheduler.error));
    arrive(sim, CALLER_ATTACKER, key, passes);
}

ALWAYS_INLINE void prefetch(const Sim *sim, RequestKey key) {
    sparse_prefetch(&sim->cache.entries, key);
    if (sim->rows.written)
        sparse_prefetch(&sim->rows.records, key);
}

void reads_serve(Sim *sim, const RequestBlock *block) {
    const size_t count = block->count;
    for (size_t i = 0; i < min_u64(count, PREFETCH_AHEAD); i++)
        prefetch(sim, block->keys[i]);
    keeper_open_block(sim, block);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count)
            prefetch(sim, block->keys[i + PREFETCH_AHEAD]);
        if (!sim_advance(sim, block->times_ns[i]))
            return;
        if (__builtin_expect(block->kinds[i] <= REQUEST_ATTACK, 1))
            arrive(sim, request_caller(block->kinds[i]), block->keys[i], keeper_passes_at(sim, block, i));
        else if (block->kinds[i] >= REQUEST_ADAPTIVE)
            arrive_adaptive(sim, block, i);
        else
            write_arrive(sim, block->keys[i], block->kinds[i], block->kinds[i] == REQUEST_SET ? block->ttls_ns[i] : 0);
    }
}

void reads_report_unfinished(Sim *sim, int64_t end_ns) {
    const Link *lists[] = {&sim->timeouts.pending, &sim->untimed};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        for (Link *link = lists[i]->next; link != lists[i]; link = link->next) {
            const Read *read = OWNER(link, Read, deadline.link);
            recorder_add_unfinished(&sim->recorder, read->caller, end_ns - read->arrived_ns);
        }
    }
}

void reads_init(Sim *sim) {
    list_init(&sim->untimed);
    sim->reads.object_bytes = sizeof(Read);
    deadlines_init(&sim->timeouts, &sim->scheduler, sim->plan.c->traffic.timeout_ns, TURN_DEADLINE, time_out);
}
