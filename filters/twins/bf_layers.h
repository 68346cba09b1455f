// The sizes of the layers of a BF.* filter, and the rate that they add up to.
#pragma once

#include "filters/twins/bit_array.h"

enum { BF_CHAIN_BYTES = 32 }; // what BF.INFO counts besides the layers

// Valkey gives the first layer the full rate, where Redis halves it, and rounds the hash count where Redis rounds it
// up.
typedef enum { BF_REDIS, BF_VALKEY } BfServer;

typedef struct {
    BfServer server;
    uint64_t capacity, expansion;
    double fpr;
    BitShape shape;
} BfLayer;

// From the arguments of BF.RESERVE.
BfLayer bf_layer_first(BfServer server, uint64_t capacity, double fpr, uint64_t expansion);
BfLayer bf_layer_next(BfLayer layer);

// Halving takes the rate to zero after about a thousand layers, and no layer can be sized for that.
static inline bool bf_layer_has_next(BfLayer layer) { return layer.expansion > 0 && layer.fpr / 2 > 0; }

static inline uint64_t bf_layer_bytes(BitShape shape) { return 64 + bit_shape_bytes(shape); }

// The rate once `keys` distinct keys were offered to a chain that starts with this layer.
double bf_model(BfLayer layer, double keys);
