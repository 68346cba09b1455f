// With s = a + b, Redisson's positions are a + j s for j = 0, 1, ..., which behave as independent ones, and the plain
// multiples j s for j = 1, 2, ..., each taken modulo 2^63 and then modulo m. The multiples raise the rate in two ways:
//
// - They all follow from s mod m and from the carries floor(j s / 2^63). A share of about keys / m of the probes meet a
//   stored key with the same s mod m, and wherever the carries agree that one key covers several positions. The same
//   holds when q times the stored key's s meets p times the probe's.
// - If m is even, 2 s is always an even position; if 4 divides m, 4 s is a multiple of 4. Those bits are set more often
//   than the rest, and probed more often too.
//
// Stored keys are a Poisson process. One with the probe's own s mod m can cover all the multiples, so the model takes
// each set that such a key may cover in turn. The multiples that are left are set independently, but for a first-order
// term for keys that meet the probe at another ratio. All that is averaged over the probe's s.
#include "filters/twins/redisson_model.h"

// Multiples past MULTIPLES_MOST count as set, which errs high.
enum { MULTIPLES_MOST = 32, PERIOD_MOST = 32 };

// A term under this share of the sum so far does without its first-order correction, which is most of the cost.
static const double negligible_share = 3e-4;

typedef struct {
    double density;  // keys / m
    unsigned chain;  // how many positions are a + j s
    unsigned plain;  // how many are j s
    unsigned period; // the power of two, dividing m, modulo which positions are uneven
} Model;

// Stored keys that set the same multiples of the probe.
typedef struct {
    uint64_t multiples; // bit j stands for j s
    double keys;        // how many are expected
} Cover;

// Each ratio gives at most two covers for each multiple that it reaches, which comes to under 2,000.
typedef struct {
    Cover list[2 * MULTIPLES_MOST * MULTIPLES_MOST];
    size_t count;
} Covers;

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

// The chance that the positions a + j s are set, for a probe with this s mod `period`.
static double chain_set(const Model *model, unsigned s) {
    double mean = 0;
    for (unsigned a = 0; a < model->period; a++) {
        double all = 1;
        for (unsigned j = 0; j < model->chain; j++)
            all *= -expm1(-load_at(model, a + j * s));
        mean += all / model->period;
    }
    return mean;
}

static unsigned multiples_of(const Model *model) { return (unsigned)min_u64(model->plain, MULTIPLES_MOST); }

// A stored key whose multiple q meets the probe's multiple p also meets p t with q t, if the two carry alike at t. With
// `fraction` for the probe's p s / 2^63 modulo 1, that is so while the key's own fraction lies in the same t-th of the
// unit interval. This lists what such `keys` cover, from the nearest fractions outwards on each side.
static void add_covers(const Model *model, unsigned p, unsigned q, double keys, double fraction, Covers *covers) {
    const unsigned steps = multiples_of(model) / (unsigned)max_u64(p, q);
    for (unsigned side = 0; side < 2 && keys > 0; side++) {
        double reach[MULTIPLES_MOST + 1];
        for (unsigned t = 1; t <= steps; t++)
            reach[t] = fabs((floor(t * fraction) + side) / t - fraction);
        for (double from = 0;;) {
            uint64_t multiples = 0;
            double to = 1;
            for (unsigned t = 1; t <= steps; t++) {
                if (reach[t] > from + 1e-12) {
                    multiples |= UINT64_C(1) << p * t;
                    to = fmin(to, reach[t]);
                }
            }
            if ((multiples & (multiples - 1)) == 0) // a key that covers just one is as any other
                break;
            covers->list[covers->count++] = (Cover){multiples, keys * (to - from)};
            from = to;
        }
    }
}

// Lists the covers of every ratio, and returns how many of the first are those of the ratio 1.
static size_t list_covers(const Model *model, unsigned s, double fraction, Covers *covers) {
    const unsigned ratio_most = multiples_of(model) / 2;
    double keys[MULTIPLES_MOST / 2 + 1][MULTIPLES_MOST / 2 + 1];
    size_t alike = covers->count = 0;
    for (unsigned p = 1; p <= ratio_most; p++) {
        for (unsigned q = 1; q <= ratio_most; q++) {
            keys[p][q] = model->density * crowding(model, q, p * s);
            for (unsigned common = 2; common <= p; common++) // those met at a smaller p and q are counted there
                keys[p][q] -= p % common == 0 && q % common == 0 ? keys[p / common][q / common] / common : 0;
            add_covers(model, p, q, keys[p][q], fmod(p * fraction, 1), covers);
            alike = p == 1 && q == 1 ? covers->count : alike;
        }
    }
    return alike;
}

// By what share these covers make it likelier that all of `multiples` are set, each of which is with the chance set[j].
static double gain_from(const Cover *covers, size_t count, uint64_t multiples, const double *set) {
    double gain = 0;
    for (const Cover *cover = covers; cover < covers + count; cover++) {
        double together = 1, apart = 0;
        for (uint64_t left = cover->multiples & multiples; left != 0; left &= left - 1) {
            together /= set[__builtin_ctzll(left)];
            apart += 1 / set[__builtin_ctzll(left)] - 1;
        }
        gain += cover->keys * (together - 1 - apart);
    }
    return gain;
}

// The chance that the multiples are set, for a probe with this s mod `period` and this s / 2^63.
static double multiples_set(const Model *model, unsigned s, double fraction) {
    Covers covers;
    const size_t alike = list_covers(model, s, fraction, &covers);
    const uint64_t all = (UINT64_C(2) << multiples_of(model)) - 2;
    double loads[MULTIPLES_MOST + 1], set[MULTIPLES_MOST + 1], sum = 0, none_so_far = 1;
    for (unsigned j = 1; j <= multiples_of(model); j++)
        loads[j] = load_at(model, j * s);
    // Each term is for the first cover that has a key, and the last for none. Those after it still add to the loads.
    for (size_t i = 0; i <= alike; i++) {
        const Cover first = i < alike ? covers.list[i] : (Cover){0, INFINITY};
        double term = none_so_far * -expm1(-first.keys);
        for (unsigned j = 1; j <= multiples_of(model); j++) {
            if (first.multiples >> j & 1)
                loads[j] -= first.keys;
            else
                term *= set[j] = -expm1(-loads[j]);
        }
        const size_t next = min_u64(i + 1, alike);
        if (term > negligible_share * sum)
            term *= 1 + gain_from(covers.list + next, covers.count - next, all & ~first.multiples, set);
        sum += term;
        none_so_far *= exp(-first.keys);
    }
    return sum;
}

// The least fraction above `fraction` at which one of the first `multiples` carries changes.
static double next_carry(double fraction, unsigned multiples) {
    double next = 1;
    for (unsigned j = 2; j <= multiples; j++)
        next = fmin(next, (floor(j * fraction + 1e-9) + 1) / j);
    return next;
}

double redisson_model(BitShape shape, double keys) {
    const unsigned plain = shape.hashes / 2;
    const Model model = {keys / (double)shape.bits, shape.hashes - plain, plain,
                         twos_in(shape.bits, 1U << bit_width(min_u64(plain, PERIOD_MOST) / 2))};
    double rate = 0;
    for (unsigned s = 1; s <= model.period; s *= 2) { // only the power of two in s matters
        double multiples = 0, from = 0;
        while (from < 0.5) { // the other half is its mirror image
            const double to = fmin(0.5, next_carry(from, multiples_of(&model)));
            multiples += 2 * (to - from) * multiples_set(&model, s, (from + to) / 2);
            from = to;
        }
        rate += multiples * chain_set(&model, s) / (s == model.period ? s : 2 * s);
    }
    return fmin(rate + (1 - rate) * bit_shape_floor(shape, keys, 5), 1);
}
