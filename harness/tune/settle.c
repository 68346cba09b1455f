// Settles one contender's rate and memory.
#include "harness/tune/settle.h"

#include <stdio.h>
#include <string.h>

#include "base/statistics.h"
#include "harness/tune/replica.h"
#include "harness/tune/search.h"

enum { ATTEMPTS_MOST = 8, PROBES_OF_A_MISS = 1000000 };

static const double finest_precision = 0.015, coarsest_proof = 0.1;
static const double goal_share = 0.98; // the measured upper bound must be under this share of the goal

// How precise a measurement of about this rate can be within the probes.
static double reachable_precision(const Contender *contender, const Effort *effort, double rate) {
    const double probes = (double)min_u64(effort->most_probes, contender->keys.absent_most);
    return fmax(finest_precision, NORMAL_95 / sqrt(probes * rate));
}

// The model's rate to aim for. It leaves room for the interval and for the luck of one measurement; and, where keys
// are few, for three standard deviations between one set of keys and another. That deviation is under
// sqrt(bits a key / keys) for every design: blocked Bloom comes nearest, and plain Bloom has about a third of it.
static double aim(const Contender *contender, const Effort *effort) {
    const double goal = contender->hardest.goal.max_fpr;
    if (isnan(goal))
        return 1;
    const double precision = reachable_precision(contender, effort, goal);
    const double deviation = sqrt(-1.44 * log2(goal) / (double)contender->rows);
    const double for_proof = goal_share / (1 + 1.7 * (precision <= coarsest_proof ? precision : finest_precision));
    return goal * fmin(for_proof, 1 / (1 + 3 * deviation));
}

static void append_given(const SettingTable *table, const void *values, char *text, size_t size) {
    for (const Setting *setting = table->settings; setting < table->settings + table->count; setting++) {
        const Value value = setting_load(setting, values);
        if (setting->kind < SETTING_TEXT && setting_is_set(setting, value) &&
            value.count != setting_default(setting).count)
            text_append(text, size, ", %s: %s", setting->name, setting_spell(setting, value).text);
    }
}

static uint64_t unless_zero(uint64_t value) { return value == 0 ? COUNT_UNSET : value; }

// A fingerprint width says more than the odd rate that happened to lead to it.
static FilterSpec plainest(const Contender *contender) {
    const Pick *pick = &contender->pick;
    FilterSpec spec = pick->plan.spec;
    spec.fpr = NAN;
    Pick same;
    Error ignored;
    const bool by_width =
        search_has_size(contender) &&
        filter_spec_assign(&spec, "fingerprint_bits", text_number(pick->plan.fingerprint_bits).text, &ignored) &&
        search_plan(contender, &spec, &same, &ignored) && same.bytes == pick->bytes;
    return by_width ? spec : pick->plan.spec;
}

static void describe_pick(Contender *contender) {
    const FilterPlan *plan = &contender->pick.plan;
    contender->spelled = plainest(contender);
    const FilterSpec *spec = &contender->spelled;
    TuneRow *row = &contender->row;
    row->keys = contender->rows;
    row->bytes = contender->pick.bytes;
    row->hashes = unless_zero(plan->hashes);
    row->fingerprint_bits = unless_zero(plan->fingerprint_bits);
    row->bucket_size = unless_zero(plan->bucket_size);
    row->fpr_model = filter_model(plan, (double)contender->rows);
    snprintf(row->note, sizeof row->note, "%s", plan->note);
    if (contender->goal_borrowed)
        note_add(row->note,
                 "it is held to the lowest max_fpr of any case at the most keys of any, so a smaller one may do");
    snprintf(row->settings, sizeof row->settings, "{type: %s", spec->type->name);
    append_given(&filter_settings, spec, row->settings, sizeof row->settings);
    append_given(&spec->type->settings, spec->own, row->settings, sizeof row->settings);
    text_append(row->settings, sizeof row->settings, "}");
    if (spec->type->production_call != NULL) {
        spec->type->production_call(plan, row->call);
        row->shards = max_u64(1, plan->shards);
    }
}

// Chooses the pick. False if even the model finds none that meets the rate, or that can be planned at all.
static bool choose(Contender *contender, double rate) {
    const Goal *goal = &contender->hardest.goal;
    Error error;
    Pick pick;
    const bool met = goal_on_memory_alone(goal) ? search_by_memory(contender, goal->max_memory, &pick, &error)
                                                : search_by_rate(contender, rate, &pick, &error);
    if (pick.plan.spec.type != NULL) {
        contender->pick = pick;
        describe_pick(contender);
    } else if (contender->pick.plan.spec.type == NULL) {
        contender->possible = false;
        note_add(contender->row.note, "%s", error.message);
    }
    return met;
}

static void conclude(Contender *contender, const char *binds) {
    const Goal *goal = &contender->hardest.goal;
    TuneRow *row = &contender->row;
    if (!contender->possible)
        binds = BINDS_DESIGN;
    else if (binds == NULL && row->bytes > goal->max_memory)
        binds = BINDS_MEMORY;
    snprintf(row->binds, sizeof row->binds, "%s", binds != NULL ? binds : "");
    row->meets_goal = binds == NULL;
    row->recommended = 0;
    row->bits_per_key = contender->possible ? 8 * (double)row->bytes / (double)contender->rows : NAN;
    Pick within;
    Error ignored;
    const bool fits =
        strcmp(row->binds, BINDS_MEMORY) == 0 && search_by_memory(contender, goal->max_memory, &within, &ignored);
    row->fpr_within_memory = fits ? within.rate : NAN;
}

void settle_by_model(Contender *contender, const Effort *effort) {
    conclude(contender, contender->possible && choose(contender, aim(contender, effort)) ? NULL : BINDS_RATE);
}

// Measures the pick on the keys of the contender's hardest case.
static bool measure_keys(const Contender *contender, const Effort *effort, Snapshot *snapshot, Error *error) {
    const Goal *goal = &contender->hardest.goal;
    // A rate far under the goal needs no more probes than one at the goal.
    const double enough = 1.5 * pow(NORMAL_95 / finest_precision, 2) / fmax(goal->max_fpr / 2, contender->pick.rate);
    Replica replica;
    const bool built = replica_build(&replica, contender, effort->most_keys, effort->most_bytes, 1, error);
    if (built)
        replica_measure(&replica, contender, min_u64(effort->most_probes, count_from(enough)), finest_precision,
                        snapshot);
    trial_close(&replica.trial);
    return built;
}

// Measures the pick on each form of keys that its cases have, since a weak hash suits some and not others. The row
// gets the worst.
static bool measure(Contender *contender, const Effort *effort, double *missing_share, Error *error) {
    TuneRow *row = &contender->row;
    *missing_share = 0;
    for (size_t form = 0; form < contender->form_count; form++) {
        Contender on_form;
        Snapshot snapshot;
        if (!contender_on_form(contender, form, &on_form, error) ||
            !search_plan(&on_form, &contender->pick.plan.spec, &on_form.pick, error) ||
            !measure_keys(&on_form, effort, &snapshot, error))
            return false;
        *missing_share = fmax(*missing_share, (double)snapshot.false_negatives / (double)snapshot.keys);
        row->bytes = max_u64(form > 0 ? row->bytes : 0, snapshot.bytes);
        if (form > 0 && snapshot.fpr_high <= row->fpr_high)
            continue;
        row->fpr = snapshot.fpr;
        row->fpr_low = snapshot.fpr_low;
        row->fpr_high = snapshot.fpr_high;
        row->measured_keys = snapshot.keys;
        row->probes = snapshot.probes;
        row->false_positives = snapshot.false_positives;
        snprintf(row->evidence, sizeof row->evidence,
                 snapshot.keys < on_form.rows ? EVIDENCE_SCALED : EVIDENCE_MEASURED);
    }
    return true;
}

// Whether the measurement bears the pick out. If not, it corrects the model for the next attempt.
static bool rate_holds(Contender *contender, const Effort *effort, double target) {
    const double goal = contender->hardest.goal.max_fpr;
    TuneRow *row = &contender->row;
    if (isnan(goal) || row->fpr_high <= goal_share * goal)
        return true;
    const bool provable = reachable_precision(contender, effort, goal) <= coarsest_proof && row->false_positives > 0;
    if (!provable && row->fpr_model <= target && row->fpr_low <= target) {
        if (row->fpr_model > 0) // an exact design needs no proof
            snprintf(row->evidence, sizeof row->evidence, EVIDENCE_MODEL);
        return true;
    }
    const double expected = contender->pick.rate;
    contender->correction *= expected > 0 ? fmax(1.01, fmax(row->fpr, target * 1.01) / expected) : 1;
    return false;
}

// What came of one pick.
typedef struct {
    const char *binds; // NULL if it meets the goal
    bool retry;        // the search has learned something, and may now find a better one
} Attempt;

static Attempt reject_variant(Contender *contender, double missing_share, bool reachable) {
    note_add(contender->row.note, "it refused or lost %s of the keys", text_share(missing_share).text);
    contender->failed_variants |= UINT64_C(1) << contender->pick.variant;
    return (Attempt){BINDS_REJECTS, reachable};
}

static const char *what_binds_under_traffic(const Contender *contender) {
    if (contender->row.wrongly_rejected > 0)
        return BINDS_REJECTS;
    return search_has_size(contender) ? BINDS_TRAFFIC : BINDS_RATE;
}

// Chooses a pick, simulates it and measures it.
static bool attempt(Contender *contender, Effort effort, Attempt *outcome, Error *error) {
    const double target = aim(contender, &effort);
    const bool reachable = choose(contender, target), has_traffic = contender->hardest.runs[EXPERIMENT_TRAFFIC];
    if (!contender->possible)
        return true;
    bool traffic_met = true;
    if (reachable && has_traffic && !settle_traffic(contender, &effort, target, &traffic_met, error))
        return false;
    describe_pick(contender);
    if (!traffic_met)
        effort.most_probes = min_u64(effort.most_probes, PROBES_OF_A_MISS);
    double missing_share = 0;
    if (!measure(contender, &effort, &missing_share, error)) {
        contender->possible = false;
        note_add(contender->row.note, "%s", error->message);
        return error->kind == ERROR_UNFIT;
    }
    if (missing_share > 0)
        *outcome = reject_variant(contender, missing_share, reachable);
    else if (!traffic_met)
        *outcome = (Attempt){what_binds_under_traffic(contender)};
    else if (rate_holds(contender, &effort, target) && (reachable || !has_traffic))
        *outcome = (Attempt){NULL};
    else
        *outcome = (Attempt){BINDS_RATE, reachable && search_has_size(contender)};
    return true;
}

bool settle(Contender *contender, const Effort *effort, Error *error) {
    Attempt outcome = {BINDS_RATE, .retry = true};
    for (unsigned tries = 0; tries < ATTEMPTS_MOST && outcome.retry && contender->possible; tries++)
        if (!attempt(contender, *effort, &outcome, error))
            return false;
    conclude(contender, outcome.binds);
    return true;
}
