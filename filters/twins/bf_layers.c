// RedisBloom's sizing of a layer, and the model of a chain.
#include "filters/twins/bf_layers.h"

#include <float.h>

static BfLayer sized(BfServer server, uint64_t capacity, double fpr, uint64_t expansion) {
    // RedisBloom's own shortened (ln 2)^2 and ln 2: the full ones give another hash count at some rates.
    const double bits_per_key = -log(fpr) / 0.480453013918201, hashes = 0.693147180559945 * bits_per_key;
    const BitShape shape = {round_up(max_u64(1, count_from((double)capacity * bits_per_key)), 64),
                            (uint32_t)(server == BF_REDIS ? ceil(hashes) : fmax(1, round(hashes)))};
    return (BfLayer){server, capacity, expansion, fpr, shape};
}

BfLayer bf_layer_first(BfServer server, uint64_t capacity, double fpr, uint64_t expansion) {
    const bool halved = server == BF_REDIS && expansion > 0;
    return sized(server, max_u64(capacity, 1), fmax(halved ? fpr / 2 : fpr, DBL_TRUE_MIN), expansion);
}

BfLayer bf_layer_next(BfLayer layer) {
    return sized(layer.server, count_from((double)layer.capacity * (double)layer.expansion), layer.fpr / 2,
                 layer.expansion);
}

// How many keys reach a layer before it is full. One that tests present uses no capacity, so they are more than that:
// keys per unit of capacity are 1 / (1 - rate), integrated here by the midpoint rule.
static double keys_to_fill(BfLayer layer) {
    enum { STEPS = 64 };
    const double step = (double)layer.capacity / STEPS;
    double keys = 0;
    for (int i = 0; i < STEPS; i++)
        keys += step / (1 - bit_shape_model(layer.shape, keys + step / 2));
    return keys;
}

double bf_model(BfLayer layer, double keys) {
    for (double rate = 0;; layer = bf_layer_next(layer)) {
        const double reaching = keys * (1 - rate), filling = keys_to_fill(layer);
        keys -= filling / (1 - rate);
        rate += (1 - rate) * bit_shape_model(layer.shape, fmin(reaching, filling));
        if (keys <= 0 || !bf_layer_has_next(layer))
            return rate;
    }
}
