// An entry reaches age a with the chance exp(-updates * a) up to the characteristic time C. Past C it needs a read in
// every stretch of length C; that chance is taken as an exponential tail, fitted so that the mean life with no TTL is
// the exact (exp(reads * C) - 1) / reads. The age of a resident entry has this survival curve for its density.
#include "harness/sim/residence.h"

// The integral of exp(-rate * t) from 0 to `length`.
static double decayed(double rate, double length) { return rate > 0 ? -expm1(-rate * length) / rate : length; }

// A time under `length` with a density in proportion to exp(-rate * t).
static double draw_decayed(double rate, double length, Pcg *pcg) {
    const double unit = pcg_unit(pcg);
    return rate > 0 ? -log1p(unit * expm1(-rate * length)) / rate : unit * length;
}

static double young_life_s(const Residence *residence, double ttl_s) {
    return decayed(residence->updates, fmin(ttl_s, residence->regime.eviction_s));
}

static double old_life_s(const Residence *residence, double ttl_s) {
    const double past_s = ttl_s - residence->regime.eviction_s;
    return past_s > 0 && residence->outlasting > 0 ? residence->outlasting * decayed(residence->decay, past_s) : 0;
}

static double life_s(const Residence *residence, double ttl_s) {
    return young_life_s(residence, ttl_s) + old_life_s(residence, ttl_s);
}

// How long an expired entry can be served before the hard TTL or eviction takes it.
static double grace_limit_s(const Residence *residence, double ttl_s) {
    const Regime *regime = &residence->regime;
    return fmin(regime->grace_s, fmax(regime->eviction_s - ttl_s, regime->reads_renew ? regime->eviction_s / 2 : 0));
}

// The first read of an expired entry refreshes it, which starts a new life.
static double grace_s(const Residence *residence, double ttl_s) {
    if (residence->regime.grace_s == 0)
        return 0;
    const double past_s = ttl_s - residence->regime.eviction_s;
    const double expires =
        past_s > 0 ? residence->outlasting * exp(-residence->decay * past_s) : exp(-residence->updates * ttl_s);
    return expires * decayed(residence->reads + residence->updates, grace_limit_s(residence, ttl_s));
}

static void fit_tail(Residence *residence) {
    const double eviction_s = residence->regime.eviction_s, reads = residence->reads * eviction_s;
    if (!residence->regime.reads_renew || isinf(eviction_s) || reads == 0)
        return;
    const double renewed = -expm1(-reads);
    residence->outlasting = renewed * exp(-residence->updates * eviction_s);
    // For a key that is hardly ever read, the formula loses all precision and its limit stands in.
    residence->decay =
        residence->updates + (reads < 1e-4 ? 2 / eviction_s : renewed * residence->reads / (expm1(reads) - reads));
}

Residence residence_make(const Regime *regime, double reads, double updates) {
    Residence residence = {.regime = *regime, .reads = reads, .updates = updates};
    fit_tail(&residence);
    const int nodes = regime->jitter > 0 ? RESIDENCE_TTLS : 1;
    for (int i = 0; i < nodes; i++) {
        const double ttl_s = regime->ttl_s * (1 + regime->jitter * ((2.0 * i + 1) / nodes - 1));
        residence.life_s += life_s(&residence, ttl_s) / nodes;
        residence.grace_s += grace_s(&residence, ttl_s) / nodes;
    }
    residence.longest_life_s = life_s(&residence, regime->ttl_s * (1 + regime->jitter));
    // A cycle is a life and then the wait for the next fill, unless an update both ends the one and starts the next.
    const double fills = reads + (regime->updates_fill ? updates : 0);
    if (fills == 0 || isinf(residence.life_s)) {
        residence.share = fills > 0;
        return residence;
    }
    const double waits = regime->updates_fill ? fmax(0, 1 - updates * residence.life_s) : 1;
    residence.share = fmin(1, (residence.life_s + residence.grace_s) / (residence.life_s + waits / fills));
    return residence;
}

// An entry that is found in the cache is likelier to have had a long TTL.
static double draw_ttl_s(const Residence *residence, Pcg *pcg) {
    const Regime *regime = &residence->regime;
    for (double ttl_s = regime->ttl_s; regime->jitter > 0 && !isinf(ttl_s);) {
        ttl_s = regime->ttl_s * (1 + regime->jitter * (2 * pcg_unit(pcg) - 1));
        if (pcg_unit(pcg) * residence->longest_life_s <= life_s(residence, ttl_s))
            return ttl_s;
    }
    return regime->ttl_s;
}

Resident residence_draw(const Residence *residence, const Ziggurat *exponential, Pcg *pcg) {
    const Regime *regime = &residence->regime;
    const double ttl_s = draw_ttl_s(residence, pcg), eviction_s = regime->eviction_s, reads = residence->reads;
    const double old_s = old_life_s(residence, ttl_s), young_s = young_life_s(residence, ttl_s);
    if (isinf(young_s))
        return (Resident){INFINITY, 0};
    if (residence->grace_s > 0 && pcg_unit(pcg) * (residence->life_s + residence->grace_s) < residence->grace_s) {
        const double over_s = draw_decayed(reads + residence->updates, grace_limit_s(residence, ttl_s), pcg);
        const double before_s = regime->reads_renew ? ziggurat_draw(exponential, pcg) / reads : INFINITY;
        return (Resident){-over_s, fmin(over_s + fmin(before_s, ttl_s), eviction_s)};
    }
    if (old_s > 0 && (isinf(old_s) || pcg_unit(pcg) * (young_s + old_s) < old_s)) {
        const double age_s = isinf(ttl_s) ? 0 : eviction_s + draw_decayed(residence->decay, ttl_s - eviction_s, pcg);
        return (Resident){ttl_s - age_s, draw_decayed(reads, eviction_s, pcg)};
    }
    const double age_s = draw_decayed(residence->updates, fmin(ttl_s, eviction_s), pcg);
    const bool renewed = regime->reads_renew && reads > 0;
    return (Resident){ttl_s - age_s, renewed ? fmin(age_s, ziggurat_draw(exponential, pcg) / reads) : age_s};
}
