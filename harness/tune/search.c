// Each combination of the searched settings is a variant, and within a variant one level sets the size: the `fpr` to
// ask for, or the `capacity` where a design takes no rate. The design's own planner then picks the hash count or the
// fingerprint width. Levels are numbers of three digits, so that the answer is fit to paste.
#include "harness/tune/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE_LEVELS = 500 + 900 * 14, // 0.599 down to 1e-15
    CAPACITY_LEVELS = 700,        // steps of 1%, up to a thousand times the keys
    VARIANTS_MOST = 64,
    HASHES_MOST = 40,
    // Memory rises with the level, but the rate need not fall: Redisson's jumps with the parity of its bit count. So
    // from the edge that bisection finds, the search walks on until this many levels in a row have missed.
    MISSES_IN_A_ROW = 16,
};

typedef enum { SIZE_FIXED, SIZE_BY_RATE, SIZE_BY_CAPACITY } Sizing;

static Sizing sizing_of(const Contender *contender) {
    const FilterSpec *spec = &contender->hardest.filter;
    if (!isnan(spec->fpr) || !isnan(spec->bits_per_key) || spec->memory != COUNT_UNSET)
        return SIZE_FIXED;
    if (spec->type->traits & FILTER_TAKES_FPR)
        return SIZE_BY_RATE;
    return spec->type->traits & FILTER_TAKES_CAPACITY && spec->capacity == COUNT_UNSET ? SIZE_BY_CAPACITY : SIZE_FIXED;
}

bool search_has_size(const Contender *contender) { return sizing_of(contender) != SIZE_FIXED; }

// False once `variant` is past the last.
static bool make_variant(const Contender *contender, unsigned variant, FilterSpec *spec) {
    *spec = contender->hardest.filter;
    if (spec->capacity == COUNT_UNSET && spec->type->traits & FILTER_TAKES_CAPACITY)
        spec->capacity = contender->rows;
    const SettingTable *own = &spec->type->settings;
    for (const Setting *setting = own->settings; setting < own->settings + own->count; setting++) {
        char path[80], value[32];
        snprintf(path, sizeof path, "filter.%s", setting->name);
        if (setting->search == NULL || scenario_gives(contender->scenario, contender->hardest.index, path))
            continue;
        unsigned choices = 1;
        for (const char *letter = setting->search; *letter != '\0'; letter++)
            choices += *letter == ' ';
        const char *chosen = setting->search;
        for (unsigned skipped = 0; skipped < variant % choices; skipped++)
            chosen += strcspn(chosen, " ") + 1;
        variant /= choices;
        Error ignored; // a test parses every declared value
        snprintf(value, sizeof value, "%.*s", (int)strcspn(chosen, " "), chosen);
        filter_spec_assign(spec, setting->name, value, &ignored);
    }
    return variant == 0;
}

bool search_plan(const Contender *contender, const FilterSpec *spec, Pick *pick, Error *error) {
    FilterPlan *plan = &pick->plan;
    if (!filter_plan(spec, &contender->keys.profile, contender->hardest.seed, plan, error))
        return false;
    if (spec->type->insert == NULL && plan->capacity < contender->rows)
        return error_set(error, ERROR_UNFIT, "its capacity is under the %s keys",
                         text_count((double)contender->rows).text);
    pick->bytes = plan->grows ? plan->peak_bytes : plan->bytes;
    pick->rate = filter_model(plan, (double)contender->rows);
    // With no model, the rate that it was asked for is the first guess, which measurement then corrects.
    pick->rate = (isnan(pick->rate) ? fmax(0, spec->fpr) : pick->rate) * contender->correction;
    return true;
}

static double rate_of_level(unsigned level) {
    char text[32];
    snprintf(text, sizeof text, "%ue-%u", 999 - (level + 400) % 900, 3 + (level + 400) / 900);
    return strtod(text, NULL);
}

// It starts 2% over the keys, so that a table which these keys only just fill is not chosen for others.
static uint64_t capacity_of_level(uint64_t keys, unsigned level) {
    const double capacity = (double)keys * pow(1.01, level + 2), unit = pow(10, fmax(0, floor(log10(capacity)) - 2));
    return count_from(fmin(1e12, ceil(capacity / unit) * unit));
}

typedef struct {
    const Contender *contender;
    double rate;    // the limit, when searching by rate; else NAN
    uint64_t bytes; // the limit otherwise
    FilterSpec variant;
    unsigned number;
    Pick best;
    bool found, met;
    Error *error;
} Search;

static bool better(const Search *search, const Pick *pick, bool meets) {
    if (!search->found || meets != search->met)
        return !search->found || meets;
    const Pick *best = &search->best;
    if (meets == !isnan(search->rate))
        return pick->bytes < best->bytes || (pick->bytes == best->bytes && pick->rate < best->rate);
    return pick->rate < best->rate || (pick->rate == best->rate && pick->bytes < best->bytes);
}

typedef enum { TOO_SMALL, LARGE_ENOUGH } Side;

// Tries the spec and keeps it if it is the best so far. What cannot be planned has asked for too much.
static Side consider(Search *search, const FilterSpec *spec) {
    Pick pick = {.variant = search->number};
    if (!search_plan(search->contender, spec, &pick, search->error))
        return LARGE_ENOUGH;
    // A smaller replica would not show a rare refusal.
    if (filter_may_refuse(&pick.plan, (double)search->contender->rows))
        return TOO_SMALL;
    const bool by_rate = !isnan(search->rate),
               meets = by_rate ? pick.rate <= search->rate : pick.bytes <= search->bytes;
    if (better(search, &pick, meets)) {
        search->best = pick;
        search->found = true;
        search->met = meets;
    }
    return meets == by_rate ? LARGE_ENOUGH : TOO_SMALL;
}

static Side consider_level(Search *search, Sizing sizing, unsigned level) {
    FilterSpec spec = search->variant;
    if (sizing == SIZE_BY_RATE)
        spec.fpr = rate_of_level(level);
    else
        spec.capacity = capacity_of_level(spec.capacity, level);
    return consider(search, &spec);
}

static void search_variant(Search *search, Sizing sizing) {
    const unsigned levels = sizing == SIZE_BY_RATE ? RATE_LEVELS : sizing == SIZE_BY_CAPACITY ? CAPACITY_LEVELS : 0;
    unsigned low = 0;
    for (unsigned high = levels; low < high;) {
        const unsigned middle = (low + high) / 2;
        if (consider_level(search, sizing, middle) == LARGE_ENOUGH)
            high = middle;
        else
            low = middle + 1;
    }
    const bool jumps = (search->variant.type->traits & FILTER_TWIN) != 0;
    for (unsigned level = low, misses = 0, tries = 0;
         jumps && level-- > 0 && misses < MISSES_IN_A_ROW && tries++ < 300;)
        misses = consider_level(search, sizing, level) == LARGE_ENOUGH ? 0 : misses + 1;
    if (!search->found || sizing == SIZE_FIXED) // one of its own settings may fix the size
        consider(search, &search->variant);
}

// A planner picks the hash count for `capacity`, which is the wrong one where the user fixed that at another number.
static void search_hashes(Search *search, Sizing sizing) {
    const Contender *contender = search->contender;
    if (search->variant.capacity == contender->rows ||
        scenario_gives(contender->scenario, contender->hardest.index, "filter.hashes"))
        return;
    Error ignored;
    for (unsigned hashes = 1;
         hashes <= HASHES_MOST && filter_spec_assign(&search->variant, "hashes", text_number(hashes).text, &ignored);
         hashes++)
        search_variant(search, sizing);
}

static bool search_all(Search *search, Pick *pick) {
    const Contender *contender = search->contender;
    error_set(search->error, ERROR_UNFIT, "it refuses or loses keys at every setting");
    for (; search->number < VARIANTS_MOST && make_variant(contender, search->number, &search->variant);
         search->number++) {
        if ((contender->failed_variants >> search->number & 1) == 0) {
            search_variant(search, sizing_of(contender));
            search_hashes(search, sizing_of(contender));
        }
    }
    *pick = search->best;
    return search->met;
}

bool search_by_rate(const Contender *contender, double rate, Pick *pick, Error *error) {
    return search_all(&(Search){contender, rate, .error = error}, pick);
}

bool search_by_memory(const Contender *contender, uint64_t bytes, Pick *pick, Error *error) {
    return search_all(&(Search){contender, NAN, bytes, .error = error}, pick);
}
