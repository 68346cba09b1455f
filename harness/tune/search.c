// Each combination of the searched settings is a variant, and within a variant one level sets the size: the `fpr` to
// ask for, or the `capacity` where a design takes no rate. The design's own planner then picks the hash count or the
// fingerprint width. Where the rate is the level, larger capacities are tried too: a sparser table with fewer hashes
// can reach a rate that no `fpr` gives. Levels are numbers of three digits, so that the answer is fit to paste.
#include "harness/tune/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE_LEVELS = 500 + 900 * 14, // 0.599 down to 1e-15
    CAPACITY_LEVELS = 1600,       // steps of 1%, up to ten million times the keys
    SPARSER_LEVELS = 35,          // of those, between the capacities at which the rate is searched
    VARIANTS_MOST = 64,
    HASHES_MOST = 40,
    // Memory rises with the level, but the rate need not fall: Redisson's jumps with the parity of its bit count. So
    // for a twin a level is too small only if its neighbours are too, and from the edge that bisection finds, the
    // search walks on until many levels in a row have missed.
    NEIGHBOURS = 5,
    MISSES_IN_A_ROW = 16,
};

// A capacity that is not the key count is harder to explain, so it must be this much better to be chosen.
static const double sparser_gain = 1.1;

// A design that cannot reach a rate is shown at the least size that comes this near to its best.
static const double nearly_best = 1.02;

typedef enum { SIZE_FIXED, SIZE_BY_RATE, SIZE_BY_CAPACITY } Sizing;

static bool capacity_is_open(const FilterSpec *spec) {
    return spec->type->traits & FILTER_TAKES_CAPACITY && spec->capacity == COUNT_UNSET;
}

static Sizing sizing_of(const Contender *contender) {
    const FilterSpec *spec = &contender->hardest.filter;
    if (!isnan(spec->bits_per_key) || spec->memory != COUNT_UNSET)
        return SIZE_FIXED;
    if (spec->type->traits & FILTER_TAKES_FPR && isnan(spec->fpr))
        return SIZE_BY_RATE;
    return capacity_is_open(spec) ? SIZE_BY_CAPACITY : SIZE_FIXED;
}

bool search_has_size(const Contender *contender) { return sizing_of(contender) != SIZE_FIXED; }

// False once `variant` is past the last.
static bool make_variant(const Contender *contender, unsigned variant, FilterSpec *spec) {
    *spec = contender->hardest.filter;
    if (capacity_is_open(spec))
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

bool search_other_server(const FilterSpec *spec, FilterSpec *there) {
    *there = *spec;
    if (spec->type->other_server.size_as != NULL)
        spec->type->other_server.size_as(there);
    return spec->type->other_server.size_as != NULL;
}

double search_model(const FilterPlan *plan, double keys) {
    FilterSpec spec;
    FilterPlan there;
    Error ignored;
    const bool other =
        search_other_server(&plan->spec, &spec) && filter_plan(&spec, &plan->keys, plan->seed, &there, &ignored);
    return fmax(filter_model(plan, keys), other ? filter_model(&there, keys) : NAN);
}

bool search_plan(const Contender *contender, const FilterSpec *spec, Pick *pick, Error *error) {
    FilterPlan *plan = &pick->plan;
    if (!filter_plan(spec, &contender->keys.profile, contender->hardest.seed, plan, error))
        return false;
    if (spec->type->insert == NULL && plan->capacity < contender->rows)
        return error_set(error, ERROR_UNFIT, "its capacity is under the %s keys",
                         text_count((double)contender->rows).text);
    const uint64_t unlucky_bytes = filter_bytes_at_worst(plan, (double)contender->rows);
    pick->bytes = unlucky_bytes > 0 ? unlucky_bytes : plan->grows ? plan->peak_bytes : plan->bytes;
    pick->rate = search_model(plan, (double)contender->rows);
    // With no model, the rate that it was asked for is the first guess, which measurement then corrects.
    pick->rate = (isnan(pick->rate) ? fmax(1e-15, spec->fpr) : pick->rate) * contender->correction;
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
    double handicap; // of the picks that are now considered
    Pick best;
    double best_handicap;
    bool found, met;
    double least_score; // of the picks that meet, since it was last reset
    Error *error;
} Search;

// What is made least: the other figure once the limit is kept, and until then the limited one.
static double score(const Search *search, const Pick *pick, bool meets) {
    return meets == !isnan(search->rate) ? (double)pick->bytes : pick->rate;
}

static bool better(const Search *search, const Pick *pick, bool meets) {
    if (!search->found || meets != search->met)
        return !search->found || meets;
    const double own = score(search, pick, meets) * search->handicap,
                 best = score(search, &search->best, meets) * search->best_handicap;
    return own < best || (own == best && score(search, pick, !meets) < score(search, &search->best, !meets));
}

typedef enum { TOO_SMALL, LARGE_ENOUGH } Side;

// Tries the spec and keeps it if it is the best so far. What cannot be planned has asked for too much.
static Side consider(Search *search, const FilterSpec *spec, uint64_t most_bytes) {
    Pick pick = {.variant = search->number};
    if (!search_plan(search->contender, spec, &pick, search->error) || pick.bytes > most_bytes)
        return LARGE_ENOUGH;
    // A smaller replica would not show a rare refusal.
    if (filter_may_refuse(&pick.plan, (double)search->contender->rows))
        return TOO_SMALL;
    const bool by_rate = !isnan(search->rate),
               meets = by_rate ? pick.rate <= search->rate : pick.bytes <= search->bytes;
    if (better(search, &pick, meets)) {
        search->best = pick;
        search->best_handicap = search->handicap;
        search->found = true;
        search->met = meets;
    }
    if (meets)
        search->least_score = fmin(search->least_score, score(search, &pick, true));
    return meets == by_rate ? LARGE_ENOUGH : TOO_SMALL;
}

static Side consider_level(Search *search, Sizing sizing, unsigned level) {
    FilterSpec spec = search->variant;
    if (sizing == SIZE_BY_RATE)
        spec.fpr = rate_of_level(level);
    else
        spec.capacity = capacity_of_level(spec.capacity, level);
    return consider(search, &spec, tried_bytes_most(&search->contender->hardest.goal, search->contender->rows));
}

static Side consider_around(Search *search, Sizing sizing, unsigned level, unsigned neighbours) {
    Side side = consider_level(search, sizing, level);
    for (unsigned below = 1; side == TOO_SMALL && below <= neighbours && below <= level; below++)
        side = consider_level(search, sizing, level - below);
    return side;
}

static void search_variant(Search *search, Sizing sizing) {
    const unsigned levels = sizing == SIZE_BY_RATE ? RATE_LEVELS : sizing == SIZE_BY_CAPACITY ? CAPACITY_LEVELS : 0;
    const bool jumps = sizing == SIZE_BY_RATE && search->variant.type->traits & FILTER_TWIN;
    unsigned low = 0;
    for (unsigned high = levels; low < high;) {
        const unsigned middle = (low + high) / 2;
        if (consider_around(search, sizing, middle, jumps && search->handicap == 1 ? NEIGHBOURS : 0) == LARGE_ENOUGH)
            high = middle;
        else
            low = middle + 1;
    }
    // The walk gains a few per cent, so it is not worth its time at a capacity that is further behind than that.
    const bool behind = search->met && search->handicap > 1 && search->least_score > score(search, &search->best, true);
    const bool walks = search->variant.type->traits & FILTER_TWIN && !behind;
    for (unsigned level = low, misses = 0, tries = 0;
         walks && level-- > 0 && misses < MISSES_IN_A_ROW && tries++ < 300;)
        misses = consider_level(search, sizing, level) == LARGE_ENOUGH ? 0 : misses + 1;
    // One of its own settings may fix the size. And a rate that the user gave may do as it is.
    if (!search->found || sizing == SIZE_FIXED || !isnan(search->variant.fpr))
        consider(search, &search->variant, UINT64_MAX);
}

// Goes on while none meets the limit, and then until they are clearly worse than the best.
static void search_sparser(Search *search) {
    const Contender *contender = search->contender;
    const uint64_t most_bits = 8 * tried_bytes_most(&contender->hardest.goal, contender->rows);
    search->handicap = sparser_gain;
    double least = INFINITY;
    for (unsigned level = SPARSER_LEVELS; level < CAPACITY_LEVELS; level += SPARSER_LEVELS) {
        least = fmin(least, search->least_score);
        search->least_score = INFINITY;
        search->variant.capacity = capacity_of_level(contender->rows, level);
        if (search->variant.capacity > most_bits)
            break;
        search_variant(search, SIZE_BY_RATE);
        if (search->least_score > least * sparser_gain || least == 0)
            break;
    }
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
        if (contender->failed_variants >> search->number & 1)
            continue;
        search->handicap = 1;
        search->least_score = INFINITY;
        search_variant(search, sizing_of(contender));
        search_hashes(search, sizing_of(contender));
        if (sizing_of(contender) == SIZE_BY_RATE && capacity_is_open(&contender->hardest.filter))
            search_sparser(search);
    }
    *pick = search->best;
    return search->met;
}

bool search_by_rate(const Contender *contender, double rate, Pick *pick, Error *error) {
    if (search_all(&(Search){contender, rate, .error = error}, pick))
        return true;
    if (pick->plan.spec.type != NULL)
        search_all(&(Search){contender, pick->rate * nearly_best, .error = error}, pick);
    return false;
}

bool search_by_memory(const Contender *contender, uint64_t bytes, Pick *pick, Error *error) {
    return search_all(&(Search){contender, NAN, bytes, .error = error}, pick);
}
