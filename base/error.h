// The error value that every layer below the command line returns instead of printing or exiting.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_INPUT,  // the user's scenario, file or option is wrong: exit status 2
    ERROR_UNFIT,  // the input is valid, but this filter cannot do what the case asks: a result row says so
    ERROR_FAILED, // the run failed: exit status 3
} ErrorKind;

enum { ERROR_BYTES = 4096, NOTE_BYTES = 320 };

typedef struct {
    ErrorKind kind;
    char setting[64]; // the path of the setting at fault (`cache.ttl`, `filter.fpr`, `events.NAME.at`), or empty
    char message[ERROR_BYTES];
} Error;

// Each fills `error` and returns false, so that a failing function can end with `return error_...(...)`.
bool error_set(Error *error, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Bad input that one setting causes. The scenario reader puts that setting's FILE:LINE before the message.
bool error_setting(Error *error, const char *path, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Appends the text of errno.
bool error_system(Error *error, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
// Puts context before the message of an error that is already set.
bool error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_no_memory(Error *error) {
    error_set(error, ERROR_FAILED, "out of memory");
    return false;
}

// Adds a remark to a row's note, after a semicolon if it has one already. An empty remark adds nothing.
void note_add(char note[NOTE_BYTES], const char *format, ...) __attribute__((format(printf, 2, 3)));
