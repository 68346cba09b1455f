// Allocation and the model of the twins' Bloom filter.
#include "filters/twins/bit_array.h"

#include "base/memory.h"

static double share_set(BitShape shape, double keys) { return -expm1(-keys * shape.hashes / (double)shape.bits); }

double bit_shape_floor(BitShape shape, double keys, double weight) {
    const double hashes = shape.hashes;
    return weight * share_set(shape, keys) * fmax(hashes - 2, 0) / (hashes * hashes * (double)shape.bits);
}

double bit_shape_model(BitShape shape, double keys) {
    const double textbook = pow(share_set(shape, keys), shape.hashes);
    return textbook + (1 - textbook) * bit_shape_floor(shape, keys, 14);
}

bool bit_array_create(BitArray *array, BitShape shape, Error *error) {
    *array = (BitArray){shape, UINT64_MAX / shape.bits, .bytes = memory_table(bit_shape_bytes(shape), error)};
    return array->bytes != NULL;
}

void bit_array_destroy(BitArray *array) { memory_free(array->bytes, bit_shape_bytes(array->shape)); }
