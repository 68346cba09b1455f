// A progress bar with the time left.
#include "harness/cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum { BAR_WIDTH = 20 };

Progress progress_start(const char *title) {
    const char *terminal = getenv("TERM");
    return (Progress){title, clock_ns(), isatty(STDERR_FILENO) && (terminal == NULL || strcmp(terminal, "dumb") != 0)};
}

void progress_draw(void *progress, const char *stage, double share) {
    Progress *bar = progress;
    const double elapsed_s = (double)(clock_ns() - bar->start_ns) / SECOND_NS;
    if (!bar->shown || elapsed_s < 0.15)
        return;
    share = fmin(1, share);
    const int filled = (int)(share * BAR_WIDTH);
    // Wrapping is off while the line is drawn, so that a narrow terminal cuts it instead of scrolling.
    fprintf(stderr, "\r\033[?7l[%.*s%*s] %3.0f%%", filled, "####################", BAR_WIDTH - filled, "", share * 100);
    const uint64_t left_s = count_from(ceil(elapsed_s * (1 - share) / fmax(share, 1e-9)));
    if (share > 0.001 && elapsed_s > 0.5)
        fprintf(stderr, "  %u:%02u left", (unsigned)(left_s / 60), (unsigned)(left_s % 60));
    fprintf(stderr, "  %s: %s\033[K\033[?7h", bar->title, stage);
    bar->drawn = true;
}

void progress_clear(Progress *progress) {
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
