// Runs the built program in a scratch folder, as a user would, and reads its CSV files.
// The folder, and all the memory that these functions return, last until the test program ends.
#pragma once

#include <sys/types.h>

#include "tests/support/test.h"

// printf into memory that needs no freeing.
char *scratch_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A new empty folder.
const char *scratch_folder(void);
// Writes a file in a new folder, and returns its path.
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t length);
// The whole of a file, or NULL if it does not exist.
const char *file_text(const char *path);
static inline const char *file_in(const char *folder, const char *name) {
    return file_text(scratch_text("%s/%s", folder, name));
}

typedef struct {
    int status; // 128 plus the signal if one ended it
    const char *out, *err;
} Outcome;

// Runs filterbench, or any program, from the top of the tree. The words end with NULL.
Outcome program_call(const char *const *words);
Outcome command_call(const char *const *words);
#define FILTERBENCH(...) program_call((const char *const[]){__VA_ARGS__, NULL})
#define COMMAND(...) command_call((const char *const[]){__VA_ARGS__, NULL})

// The built program's path.
const char *program_path(void);

// Starts any program without waiting for it.
typedef struct {
    pid_t id;
    const char *folder;
} Process;
Process process_start(const char *const *words);
Outcome process_wait(Process process);

// Runs a scenario with no plots, requires that it succeeds, and returns the results folder.
const char *program_run(const char *yaml);

typedef struct {
    size_t columns, rows; // without the header
    const char **cells;
} Csv;

// FOLDER/TABLE.csv
Csv csv_load(const char *folder, const char *table);
const char *csv_text(const Csv *csv, size_t row, const char *column);
// NAN for an empty cell.
double csv_number(const Csv *csv, size_t row, const char *column);
// The one row with these values, given as column, value, column, value.
size_t csv_find(const Csv *csv, const char *const *pairs);
#define CSV_ROW(csv, ...) csv_find(csv, (const char *const[]){__VA_ARGS__, NULL})
