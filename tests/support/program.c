// Runs the built program in a scratch folder and reads its CSV files.
#include "tests/support/program.h"

#include <csv.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum { WORDS_MOST = 64 };

static Arena arena;
static char root[] = "/tmp/filterbench-test-XXXXXX";

static void *allocate(size_t bytes) {
    void *memory = arena_allocate(&arena, bytes);
    require(memory != NULL, "out of memory");
    return memory;
}

char *scratch_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    require(vasprintf(&text, format, arguments) >= 0, "out of memory");
    va_end(arguments);
    char *kept = memcpy(allocate(strlen(text) + 1), text, strlen(text) + 1);
    free(text);
    return kept;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void) { nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *scratch_folder(void) {
    static unsigned count;
    if (count == 0)
        require(mkdtemp(root) != NULL && atexit(remove_root) == 0, "cannot make a scratch folder");
    const char *folder = scratch_text("%s/%u", root, ++count);
    require(mkdir(folder, 0777) == 0, "cannot make %s", folder);
    return folder;
}

const char *scratch_bytes(const char *name, const void *bytes, size_t length) {
    const char *path = scratch_text("%s/%s", scratch_folder(), name);
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *scratch_file(const char *name, const char *text) { return scratch_bytes(name, text, strlen(text)); }

const char *file_text(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    const size_t length = (size_t)status.st_size;
    char *text = allocate(length + 1);
    FILE *file = fopen(path, "rb");
    require(file != NULL && fread(text, 1, length, file) == length && fclose(file) == 0, "cannot read %s", path);
    return text;
}

const char *program_path(void) {
    const char *path = getenv("FILTERBENCH");
    return path != NULL ? path : "build/filterbench";
}

Process process_start(const char *const *words) {
    Process process = {.folder = scratch_folder()};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, scratch_text("%s/out", process.folder), O_WRONLY | O_CREAT,
                                     0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_text("%s/err", process.folder), O_WRONLY | O_CREAT,
                                     0666);
    const int failure = posix_spawnp(&process.id, words[0], &files, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    require(failure == 0, "cannot start %s: %s", words[0], strerror(failure));
    return process;
}

Outcome process_wait(Process process) {
    int status = 0;
    require(waitpid(process.id, &status, 0) == process.id, "cannot wait for a process");
    const Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                             file_text(scratch_text("%s/out", process.folder)),
                             file_text(scratch_text("%s/err", process.folder))};
    require(outcome.out != NULL && outcome.err != NULL, "a process left no output files");
    // A sanitizer exits with 1, which could pass for a missed goal.
    require(strstr(outcome.err, "Sanitizer") == NULL && strstr(outcome.err, "runtime error") == NULL, "%s",
            outcome.err);
    return outcome;
}

Outcome command_call(const char *const *words) { return process_wait(process_start(words)); }

Outcome program_call(const char *const *words) {
    const char *all[WORDS_MOST] = {program_path()};
    for (size_t i = 0; words[i] != NULL && i + 2 < WORDS_MOST; i++)
        all[i + 1] = words[i];
    return command_call(all);
}

const char *program_run(const char *yaml) {
    const char *out = scratch_folder();
    const Outcome outcome = FILTERBENCH("run", scratch_file("case.yaml", yaml), "--no-plots", "--out", out);
    require(outcome.status == 0, "exit status %d: %s", outcome.status, outcome.err);
    return out;
}

typedef struct {
    Csv csv;
    size_t count;
} Parse;

static void on_cell(void *text, size_t length, void *context) {
    Parse *parse = context;
    parse->csv.cells[parse->count++] = scratch_text("%.*s", (int)length, length > 0 ? (const char *)text : "");
}

static void on_row(int ending, void *context) {
    (void)ending;
    Parse *parse = context;
    if (parse->csv.columns == 0)
        parse->csv.columns = parse->count;
    else
        parse->csv.rows++;
    require(parse->count == (parse->csv.rows + 1) * parse->csv.columns, "row %zu is ragged", parse->csv.rows);
}

Csv csv_load(const char *folder, const char *table) {
    const char *text = file_text(scratch_text("%s/%s.csv", folder, table));
    require(text != NULL, "there is no %s.csv", table);
    const size_t length = strlen(text);
    Parse parse = {.csv.cells = allocate((length + 1) * sizeof(const char *))};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool ok = csv_parse(&parser, text, length, on_cell, on_row, &parse) == length &&
                    csv_fini(&parser, on_cell, on_row, &parse) == 0;
    csv_free(&parser);
    require(ok, "%s.csv is not CSV", table);
    return parse.csv;
}

const char *csv_text(const Csv *csv, size_t row, const char *column) {
    size_t index = 0;
    while (index < csv->columns && strcmp(csv->cells[index], column) != 0)
        index++;
    require(index < csv->columns && row < csv->rows, "there is no %s in row %zu", column, row);
    return csv->cells[(row + 1) * csv->columns + index];
}

double csv_number(const Csv *csv, size_t row, const char *column) {
    const char *text = csv_text(csv, row, column);
    return text[0] == '\0' ? NAN : strtod(text, NULL);
}

size_t csv_find(const Csv *csv, const char *const *pairs) {
    size_t found = 0, count = 0;
    for (size_t row = 0; row < csv->rows; row++) {
        bool matches = true;
        for (const char *const *pair = pairs; *pair != NULL; pair += 2)
            matches &= strcmp(csv_text(csv, row, pair[0]), pair[1]) == 0;
        found = matches ? row : found;
        count += matches;
    }
    require(count == 1, "%zu rows have %s = %s", count, pairs[0], pairs[1]);
    return found;
}
