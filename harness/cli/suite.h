// The end of a run of several scenarios.
#pragma once

#include "harness/cli/command.h"
#include "harness/report/report.h"

// Writes the index beside their folders, then prints each finding and the index's path.
bool suite_finish(const Arguments *arguments, const Digest *digests, size_t count, Error *error);
