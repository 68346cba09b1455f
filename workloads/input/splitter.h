// Splits lines into the cells of a row.
#pragma once

#include <csv.h>

#include "base/keys.h"

enum { COLUMNS_MOST = 4096 };

typedef enum {
    QUOTES_CSV,       // RFC 4180
    QUOTES_BACKSLASH, // MySQL's INTO OUTFILE
    QUOTES_NONE,      // a printed table
} QuoteRule;

typedef enum {
    SPLIT_DONE,
    SPLIT_MORE, // the row goes on in the next line
    SPLIT_BAD_QUOTE,
    SPLIT_TOO_WIDE,
    SPLIT_NO_MEMORY,
} SplitResult;

// Start with all zeros, and then set the first three fields.
typedef struct {
    uint8_t delimiter;
    bool trim;
    QuoteRule quotes;

    size_t count;
    Key cells[COLUMNS_MOST]; // valid until the next line is fed, or that line's bytes go
    size_t fed;              // bytes in the row so far

    struct csv_parser parser;
    bool has_parser, quoted, row_ended;
    uint8_t *bytes; // of cells that had to be copied
    size_t used, cell_start, room;
} Splitter;

// Starts a row with this line.
SplitResult splitter_start(Splitter *splitter, Key line);
// Follows SPLIT_MORE.
SplitResult splitter_continue(Splitter *splitter, Key line);
// How many cells the row has, up to the last that is not blank.
size_t splitter_filled(const Splitter *splitter);
void splitter_free(Splitter *splitter);
