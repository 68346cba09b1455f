// A progress bar with the time left, drawn on standard error when that is a terminal.
#pragma once

#include "base/number.h"

typedef struct {
    const char *title;
    int64_t start_ns;
    bool shown, drawn;
} Progress;

Progress progress_start(const char *title);
// `progress` is a Progress; the signature is that of Run.progress.
void progress_draw(void *progress, const char *stage, double share);
void progress_clear(Progress *progress);
