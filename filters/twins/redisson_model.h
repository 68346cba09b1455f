// The false-positive rate of Redisson's Bloom filter, which is above the textbook's.
#pragma once

#include "filters/twins/bit_array.h"

// docs/twins.md sets it against measured rates. Its cost rises steeply with the hash count.
double redisson_model(BitShape shape, double keys);
