// Turns a scenario into contenders.
#include "harness/tune/contender.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static bool same_values(const SettingTable *table, const void *a, const void *b) {
    for (size_t i = 0; i < table->count; i++)
        if (setting_load(&table->settings[i], a).count != setting_load(&table->settings[i], b).count)
            return false;
    return true;
}

static bool same_filter(const FilterSpec *a, const FilterSpec *b) {
    return a->name == b->name && same_values(&filter_settings, a, b) && same_values(&a->type->settings, a->own, b->own);
}

// The rows that a case adds: those of `accuracy`, or those of its traffic with four standard deviations to spare.
// Rows deleted beforehand make room in a filter that has a capacity.
static uint64_t rows_added(const Case *c) {
    const int64_t duration_ns = c->traffic.duration_ns != TIME_NEVER ? c->traffic.duration_ns : 60 * SECOND_NS;
    const double expected = c->runs[EXPERIMENT_TRAFFIC] ? c->traffic.inserts * (double)duration_ns / SECOND_NS : 0;
    const uint64_t room = c->filter.type->traits & FILTER_TAKES_CAPACITY ? c->accuracy.removals : 0;
    return max_u64(count_from(ceil(expected + 4 * sqrt(expected))),
                   c->accuracy.additions - min_u64(c->accuracy.additions, room));
}

static bool keys_of(const Case *c, KeySpace *keys, Error *error) {
    return keyspace_make(keys, &c->keys, c->key_file, c->seed, rows_added(c), error);
}

// Whether two cases' keys differ in nothing but their number.
static bool same_form(const Case *a, const Case *b) {
    KeySettings resized = b->keys;
    resized.count = a->keys.count;
    resized.growth = a->keys.growth;
    return a->key_file == b->key_file && same_values(&key_settings, &a->keys, &resized);
}

static bool add_form(Contender *contender, const Case *c, uint64_t rows, Error *error) {
    for (size_t form = 0; form < contender->form_count; form++) {
        Case known;
        KeySpace keys;
        scenario_case(contender->scenario, contender->forms[form], &known);
        if (!same_form(&known, c))
            continue;
        if (!keys_of(&known, &keys, error))
            return false;
        contender->forms[form] = rows > keys.total ? c->index : known.index;
        return true;
    }
    contender->forms[contender->form_count++] = c->index;
    return true;
}

static void tighten(Goal *goal, const Goal *other) {
    *goal = (Goal){fmin(goal->max_fpr, other->max_fpr), min_u64(goal->max_memory, other->max_memory),
                   fmin(goal->max_db_qps, other->max_db_qps),
                   other->max_p99_ns < goal->max_p99_ns ? other->max_p99_ns : goal->max_p99_ns,
                   fmin(goal->max_failed, other->max_failed)};
}

// What the filter lacks for this case, or NULL. A filter that the user listed may stay as it is under deleted rows, or
// be rebuilt under new ones; the simulator then judges it.
static const char *lack(const Case *c, const FilterPlan *plan, bool listed) {
    const bool traffic = c->runs[EXPERIMENT_TRAFFIC], rebuilt = traffic && c->deployment.rebuild_every_ns != TIME_NEVER;
    const bool grows = c->keys.growth > 1 || (traffic && c->traffic.inserts > 0);
    if (c->filter.type->insert == NULL && (c->accuracy.additions > 0 || (grows && !rebuilt)))
        return "it is static, and the table grows";
    if (!plan->removes && (c->accuracy.removals > 0 || (!listed && traffic && c->traffic.deletes > 0)))
        return "it cannot delete keys";
    return NULL;
}

// A bitmap's size and the hashCode idiom's rate follow from the very ids, so they enter unasked only on ids that the
// user described; the default, dense ids, would flatter them. No filter at all can meet only a goal on traffic.
static bool enters_unasked(const Scenario *scenario, const Case *c, const FilterPlan *plan) {
    const bool ids_given = scenario_gives(scenario, c->index, "keys.layout") ||
                           scenario_gives(scenario, c->index, "keys.range") || c->keys.integers;
    if (strcmp(c->filter.type->name, "bitmap") == 0)
        return ids_given;
    if (strcmp(c->filter.type->name, "none") == 0)
        return isnan(c->goal.max_fpr) && goal_on_traffic(&c->goal);
    return !isnan(filter_model(plan, 1)) || (c->filter.type->traits & FILTER_PLUGIN) != 0;
}

static bool add_condition(Contender *contender, const Case *c, Error *error) {
    if (contender->condition_count == CONDITIONS_MOST)
        return error_set(error, ERROR_INPUT, "tune takes at most %d cases for each filter, over setups and sweeps",
                         CONDITIONS_MOST);
    KeySpace keys;
    if (!keys_of(c, &keys, error) || !add_form(contender, c, keys.total, error))
        return false;
    Goal goal = c->goal;
    if (contender->condition_count > 0)
        tighten(&goal, &contender->hardest.goal);
    if (keys.total > contender->rows) {
        contender->hardest = *c;
        contender->keys = keys;
        contender->rows = keys.total;
    }
    contender->hardest.goal = goal;
    contender->conditions[contender->condition_count++] = c->index;
    return true;
}

static bool borrows_goal(const Contender *contender) {
    for (size_t i = 0; i < contender->condition_count; i++) {
        Case c;
        KeySpace keys;
        Error ignored; // add_condition made these keys before
        scenario_case(contender->scenario, contender->conditions[i], &c);
        if (c.goal.max_fpr == contender->hardest.goal.max_fpr && keys_of(&c, &keys, &ignored) &&
            keys.total == contender->rows)
            return false;
    }
    return !isnan(contender->hardest.goal.max_fpr);
}

// False if it should be left out altogether.
static bool admit(Contender *contender, bool listed) {
    for (size_t i = 0; i < contender->condition_count && contender->possible; i++) {
        Case c;
        FilterPlan plan;
        Error error;
        scenario_case(contender->scenario, contender->conditions[i], &c);
        if (!filter_plan(&c.filter, &contender->keys.profile, c.seed, &plan, &error)) {
            if (!listed)
                return false;
            continue; // the search may find a size that it can have
        }
        const char *lacking = lack(&c, &plan, listed);
        if (!listed && (lacking != NULL || !enters_unasked(contender->scenario, &c, &plan)))
            return false;
        contender->possible = lacking == NULL;
        note_add(contender->row.note, "%s", lacking != NULL ? lacking : "");
    }
    return true;
}

static bool group(const Scenario *scenario, Contender **contenders, size_t *count, Error *error) {
    size_t capacity = 0;
    const char *first_setup = NULL;
    for (uint64_t index = 0; index < scenario_case_count(scenario); index++) {
        Case c;
        scenario_case(scenario, index, &c);
        first_setup = index == 0 ? c.setup : first_setup;
        size_t found = 0;
        while (found < *count && !same_filter(&(*contenders)[found].hardest.filter, &c.filter))
            found++;
        bool ok = true;
        if (found == *count && c.setup != first_setup)
            ok = error_setting(error, "filter", "tune finds one filter for all setups, but setup '%s' changes '%s'",
                               c.setup, c.filter.name);
        else if (found == CONTENDERS_MOST)
            ok = error_setting(error, "filter",
                               "tune compares at most %d filters; leave a setting out and it is searched",
                               CONTENDERS_MOST);
        else if (found == *count && (ok = memory_reserve(contenders, &capacity, found + 1, sizeof **contenders, error)))
            (*contenders)[(*count)++] = (Contender){scenario, .possible = true, .correction = 1, .traffic_rate = NAN};
        if (!ok || !add_condition(&(*contenders)[found], &c, error)) {
            scenario_locate(scenario, index, error);
            return false;
        }
    }
    return true;
}

Contender *contenders_make(const Scenario *scenario, size_t *count, Error *error) {
    Contender *contenders = NULL;
    size_t all = 0;
    *count = 0;
    if (!group(scenario, &contenders, &all, error)) {
        free(contenders);
        return NULL;
    }
    for (size_t i = 0; i < all; i++) {
        table_blank(&tune_table, &contenders[i].row);
        contenders[i].goal_borrowed = borrows_goal(&contenders[i]);
        if (admit(&contenders[i], scenario_gives(scenario, 0, "filters")))
            contenders[(*count)++] = contenders[i];
    }
    if (*count > 0 && goal_is_set(&contenders[0].hardest.goal))
        return contenders;
    free(contenders);
    error_set(error, ERROR_INPUT, "tune needs a goal: give --fpr, or a section such as 'goal: {max_fpr: 1%%}'");
    return NULL;
}

void contender_case(const Contender *contender, uint64_t index, const FilterSpec *spec, Case *c) {
    scenario_case(contender->scenario, index, c);
    c->filter = *spec;
}

bool contender_on_form(const Contender *contender, size_t form, Contender *changed, Error *error) {
    *changed = *contender;
    scenario_case(contender->scenario, contender->forms[form], &changed->hardest);
    changed->hardest.goal = contender->hardest.goal;
    const bool ok = keys_of(&changed->hardest, &changed->keys, error);
    changed->rows = changed->keys.total;
    return ok;
}
