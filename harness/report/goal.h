// The sentence on the goal.
#pragma once

#include "harness/report/results.h"

// Says which cases meet the goal in every table that judges them. Nothing if no table does.
void goal_conclude(Results *results, Finding *finding);
