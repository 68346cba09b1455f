// A window that moves over a file, giving lines of text or records of bytes with no copy.
#pragma once

#include <iconv.h>
#include <string.h>

#include "base/keys.h"
#include "workloads/input/stream.h"

enum { LINE_MOST = 64 << 20 };

typedef struct {
    const char *path;
    const char *section;  // of the scenario, for the settings that a message names
    const char *encoding; // NULL leaves the bytes as they are
    bool binary;
    uint64_t line; // lines or records given so far, and so the number of the last one

    const uint8_t *next, *end; // what is in the window and not yet given
    bool ended;                // nothing follows the window
    uint8_t newline;
    uint8_t *window;
    size_t window_bytes;
    Stream *stream;
    iconv_t converter;
    uint8_t *raw; // with an encoding: bytes that await conversion
    size_t raw_bytes;
} Input;

// Set the first four fields and zero the others. It fills the window. Close the input even if this fails.
bool input_open(Input *input, Error *error);
void input_close(Input *input);

// Moves the window on to start at `next`, and makes it larger if it is full.
bool input_fill(Input *input, Error *error);

// Bad input at the line or record given last. Returns false.
bool input_fail(const Input *input, Error *error, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Gives the next line of the window, without its line end. False if the window has no whole line.
static inline bool input_take_line(Input *input, Key *line) {
    const uint8_t *start = input->next, *stop = memchr(start, input->newline, (size_t)(input->end - start));
    if (stop == NULL && (!input->ended || start == input->end))
        return false;
    input->next = stop != NULL ? stop + 1 : input->end;
    stop = stop != NULL ? stop : input->end;
    while (stop > start && stop[-1] == '\r')
        stop--;
    if (stop - start >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0) // joined files have a mark at each joint
        start += 3;
    *line = (Key){start, (size_t)(stop - start)};
    input->line++;
    return true;
}

// Gives the next line, valid until the next call. At the end, line->bytes is NULL.
static inline bool input_line(Input *input, Key *line, Error *error) {
    while (!input_take_line(input, line)) {
        *line = (Key){NULL, 0};
        if (input->ended)
            return true;
        if (!input_fill(input, error))
            return false;
    }
    return true;
}
