// With s = a + b, Redisson's positions are a + j s for j = 0, 1, ..., which behave as independent ones, and the plain
// multiples j s for j = 1, 2, ..., each taken modulo 2^63 and then modulo m. The multiples raise the rate in two ways:
//
// - They all follow from s mod m and from the carries floor(j s / 2^63). A share of about keys / m of the probes meet a
//   stored key with the same s mod m, and wherever the carries agree that one key covers several positions. The same
//   holds when q times the stored key's s meets p times the probe's.
// - If m is even, 2 s is always an even position; if 4 divides m, 4 s is a multiple of 4. Those bits are set more often
//   than the rest, and probed more often too.
//
// Stored keys are a Poisson process, so the chance that none touches a set of positions is exp(-their expected number),
// and inclusion and exclusion give the chance that all are covered. That is averaged over the probe's s.
#include "filters/twins/redisson_model.h"

// The cost doubles with each multiple that is treated exactly. Further ones, at rates under 1e-5, count as independent
// unless one key covers them all.
enum { EXACT_MOST = 8, SUBSETS_MOST = 1 << EXACT_MOST, RATIO_MOST = EXACT_MOST / 2, PERIOD_MOST = 32 };

typedef struct {
    double density;  // keys / m
    unsigned chain;  // how many positions are a + j s
    unsigned plain;  // how many are j s
    unsigned exact;  // of the latter
    unsigned period; // the power of two, dividing m, modulo which positions are uneven
} Model;

static unsigned twos_in(uint64_t value, unsigned period) { return 1U << __builtin_ctzll(value | period); }

// How many more stored keys than the average have their multiple j at a given position.
static double crowding(const Model *model, unsigned j, unsigned position) {
    const unsigned step = twos_in(j, model->period);
    return position % step == 0 ? step : 0;
}

// The expected number of stored keys that set a position.
static double load_at(const Model *model, unsigned position) {
    double load = model->chain;
    for (unsigned j = 1; j <= model->plain; j++)
        load += crowding(model, j, position);
    return load * model->density;
}

// The chance that the positions of a probe with this s mod `period` are set, but for the exact multiples.
static double others_set(const Model *model, unsigned s, unsigned multiples_from) {
    double mean = 0;
    for (unsigned a = 0; a < model->period; a++) {
        double all = 1;
        for (unsigned j = 0; j < model->chain; j++)
            all *= -expm1(-load_at(model, a + j * s));
        mean += all / model->period;
    }
    for (unsigned j = multiples_from; j <= model->plain; j++)
        mean *= -expm1(-load_at(model, j * s));
    return mean;
}

// A stored key whose multiple q meets the probe's multiple p also meets p t with q t, if the two carry alike at t. That
// holds on an interval of length 1 / t around `fraction`, which is the probe's p s / 2^63 modulo 1. This takes from
// each subset's load what such `keys` add to it more than once.
static void merge_overlaps(const Model *model, unsigned p, unsigned q, double keys, double fraction, double *loads) {
    const unsigned steps = (unsigned)min_u64(model->exact / p, model->plain / q);
    double low[EXACT_MOST + 1], high[EXACT_MOST + 1];
    for (unsigned t = 1; t <= steps; t++) {
        low[t] = floor(t * fraction) / t;
        high[t] = low[t] + 1.0 / t;
    }
    for (unsigned subset = 1; steps > 1 && keys != 0 && subset < 1U << model->exact; subset++) {
        double sum = 0, from = fraction, to = fraction;
        for (unsigned t = 1; t <= steps; t++) {
            if (subset >> (p * t - 1) & 1) {
                sum += high[t] - low[t];
                from = low[t] < from ? low[t] : from;
                to = high[t] > to ? high[t] : to;
            }
        }
        loads[subset] -= keys * (sum - (to - from));
    }
}

// The chance that the exact multiples are set, for a probe with this s mod `period` and this s / 2^63.
static double multiples_set(const Model *model, unsigned s, double fraction) {
    double loads[SUBSETS_MOST] = {0}, keys[RATIO_MOST + 1][RATIO_MOST + 1];
    for (unsigned j = 1; j <= model->exact; j++) {
        const double load = load_at(model, j * s);
        for (unsigned subset = 0, bit = 1U << (j - 1); subset < bit; subset++)
            loads[bit | subset] = loads[subset] + load;
    }
    for (unsigned p = 1; p <= RATIO_MOST; p++) {
        for (unsigned q = 1; q <= RATIO_MOST; q++) {
            keys[p][q] = model->density * crowding(model, q, p * s);
            for (unsigned common = 2; common <= p; common++) // those met at a smaller p and q are counted there
                keys[p][q] -= p % common == 0 && q % common == 0 ? keys[p / common][q / common] / common : 0;
            merge_overlaps(model, p, q, keys[p][q], fmod(p * fraction, 1), loads);
        }
    }
    double all = 0;
    for (unsigned subset = 0; subset < 1U << model->exact; subset++)
        all += __builtin_parity(subset) ? -expm1(-loads[subset]) : expm1(-loads[subset]);
    return model->exact == 0 ? 1 : fmax(all, 0);
}

// The least fraction above `fraction` at which one of the first `multiples` carries changes.
static double next_carry(double fraction, unsigned multiples) {
    double next = 1;
    for (unsigned j = 2; j <= multiples; j++)
        next = fmin(next, (floor(j * fraction + 1e-9) + 1) / j);
    return next;
}

// The chance that two keys carry alike in all of the first `multiples`.
static double same_carries(unsigned multiples) {
    double chance = 0, from = 0;
    while (from < 1) {
        const double to = next_carry(from, multiples);
        chance += (to - from) * (to - from);
        from = to;
    }
    return chance;
}

double redisson_model(BitShape shape, double keys) {
    const unsigned plain = shape.hashes / 2, exact = (unsigned)min_u64(plain, EXACT_MOST);
    const Model model = {keys / (double)shape.bits, shape.hashes - plain, plain, exact,
                         twos_in(shape.bits, 1U << bit_width(min_u64(plain, PERIOD_MOST) / 2))};
    const double one_covers_all = plain > exact ? -expm1(-model.density * same_carries(plain)) : 0;
    double rate = 0;
    for (unsigned s = 1; s <= model.period; s *= 2) { // only the power of two in s matters
        double multiples = 0, from = 0;
        while (from < 1) {
            const double to = next_carry(from, exact);
            multiples += (to - from) * multiples_set(&model, s, (from + to) / 2);
            from = to;
        }
        const double others = others_set(&model, s, exact + 1), chain = others_set(&model, s, plain + 1);
        rate += (multiples * others + one_covers_all * (chain - others)) / (s == model.period ? s : 2 * s);
    }
    return fmin(rate + (1 - rate) * bit_shape_floor(shape, keys, 5), 1);
}
