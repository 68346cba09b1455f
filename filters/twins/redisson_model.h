// The false-positive rate of Redisson's Bloom filter, which is above the textbook's.
#pragma once

#include "filters/twins/bit_array.h"

// Within about 2% up to 17 hashes. With more it leaves out some overlaps, and is low by up to a half.
double redisson_model(BitShape shape, double keys);
