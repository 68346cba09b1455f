// Runs `tune` through the program, and then the scenario that it wrote.
#pragma once

#include "tests/support/program.h"

typedef struct {
    const char *folder;
    Csv csv;
    Outcome outcome;
} Tuned;

static inline Tuned tune_with(int status, const char *const *words) {
    const char *all[32] = {"tune", "--no-plots", "--out", scratch_folder()};
    for (size_t i = 0; words[i] != NULL; i++)
        all[4 + i] = words[i];
    const Outcome outcome = program_call(all);
    require(outcome.status == status, "exit status %d: %s", outcome.status, outcome.err);
    return (Tuned){all[3], status < 2 ? csv_load(all[3], "tune") : (Csv){0}, outcome};
}

#define TUNE(status, ...) tune_with(status, (const char *const[]){__VA_ARGS__, NULL})
#define TUNE_FILE(status, yaml) TUNE(status, scratch_file("case.yaml", yaml))

// With ten other seeds, each of which must meet the goal.
static inline Csv run_again(const Tuned *tuned, const char *file, const char *table, const char *override) {
    const char *out = scratch_folder();
    const Outcome outcome = FILTERBENCH("run", scratch_text("%s/%s", tuned->folder, file), "--no-plots", "--out", out,
                                        "--set", "seed=101..110", "--set", override);
    require(outcome.status == 0, "exit status %d: %s", outcome.status, outcome.err);
    return csv_load(out, table);
}

static inline const char *cell(const Tuned *tuned, const char *column) { return csv_text(&tuned->csv, 0, column); }
static inline double figure(const Tuned *tuned, const char *column) { return csv_number(&tuned->csv, 0, column); }

// The summary on one line, since it is wrapped.
static inline const char *said(const Tuned *tuned) {
    char *text = scratch_text("%s", tuned->outcome.out), *end = text;
    for (char *at = text; *at != '\0'; at++) {
        if (*at == '\n')
            *at = ' ';
        if (*at != ' ' || (end > text && end[-1] != ' '))
            *end++ = *at;
    }
    *end = '\0';
    return text;
}
