// Tells a change between two runs from their noise.
#pragma once

#include "harness/report/presenter.h"

typedef struct {
    size_t tests;            // in the whole comparison. The more there are, the further each must stand out
    double timing_tolerance; // the share by which timings may differ, beyond their intervals
} Strictness;

// `before` and `after` are one point of each run, each with all its seeds.
bool noise_exceeded(Rows before, Rows after, const Compared *compared, const Strictness *strictness);

// Whether the two points have other seeds, and too few to show their spread, so that only gross changes show.
bool noise_is_guessed(Rows before, Rows after);

// The chance that a variable with Student's distribution is further from 0 than `t`.
double noise_t_tail(double t, double degrees);
