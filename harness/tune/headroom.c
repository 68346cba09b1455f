// Overfills a small replica, since a model alone would not show refusals or growth.
#include "harness/tune/headroom.h"

#include "harness/tune/replica.h"

enum { REPLICA_KEYS = 250000, PROBES_MOST = 2000000, STEPS_PER_TIME = 200 };

static const double marks[HEADROOM_ROWS] = {1.5, 2, 5, 10};

// The first key count above `low`, and at most `high`, at which the model passes the limit; or COUNT_UNSET.
static uint64_t model_breaks(const Contender *contender, uint64_t low, uint64_t high) {
    const double limit =
        fmin(contender->hardest.goal.max_fpr, contender->traffic_rate) / fmax(1, contender->correction);
    if (!(filter_model(&contender->pick.plan, (double)high) > limit))
        return COUNT_UNSET;
    while (low + 1 < high) {
        const uint64_t middle = low + (high - low) / 2;
        *(filter_model(&contender->pick.plan, (double)middle) > limit ? &high : &low) = middle;
    }
    return high;
}

// Fills the replica in small steps, to see where the goal first breaks: by the rate, a refusal or the memory.
static bool grow_watching(Replica *replica, Contender *contender, uint64_t end, Error *error) {
    Trial *trial = &replica->trial;
    uint64_t *breaks = &contender->row.breaks_at_keys;
    while (trial->end < end) {
        const uint64_t before = count_from((double)trial->end * replica->scale);
        const uint64_t step = *breaks == COUNT_UNSET ? divide_up(trial->end, STEPS_PER_TIME) : end;
        if (!trial_grow_to(trial, min_u64(end, trial->end + step), &(Sink){0}, error))
            return false;
        if (*breaks != COUNT_UNSET)
            continue;
        const uint64_t bytes = replica_full_bytes(replica, contender, filter_stats(trial->filter).bytes);
        *breaks = trial->refused > 0 || bytes > contender->hardest.goal.max_memory
                      ? before + 1
                      : model_breaks(contender, before, count_from((double)trial->end * replica->scale));
    }
    return true;
}

bool headroom_measure(Contender *contender, uint64_t most_bytes, Headroom *headroom, Error *error) {
    headroom->count = 0;
    if (contender->pick.plan.spec.type->insert == NULL) {
        contender->row.breaks_at_keys = contender->rows + 1;
        return true;
    }
    Replica replica;
    bool ok = replica_build(&replica, contender, REPLICA_KEYS, most_bytes, (uint64_t)marks[HEADROOM_ROWS - 1], error);
    for (size_t i = 0; ok && i < HEADROOM_ROWS; i++) {
        ok = grow_watching(&replica, contender, count_from(ceil(marks[i] * (double)replica.rows)), error);
        Snapshot state;
        replica_measure(&replica, contender, PROBES_MOST, 0.02, &state);
        headroom->rows[headroom->count++] =
            (HeadroomRow){marks[i],        count_from(ceil(marks[i] * (double)contender->rows)),
                          state.bytes,     state.false_positives > 0 ? state.fpr : NAN,
                          state.fpr_model, (double)state.refused / (double)state.keys,
                          state.keys};
    }
    trial_close(&replica.trial);
    return ok || error->kind == ERROR_UNFIT;
}
