// What the rows' verdicts come to, for each case and for the scenario.
#pragma once

#include "harness/report/results.h"

// Adds the sentences on the goal, if there is one, and sets `goal_missed`, from which commands take their exit status.
void goal_conclude(Results *results, Finding *finding);
