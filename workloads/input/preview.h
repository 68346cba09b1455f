// The first lines of a file, and what they give away: a header, the rules of a printed table, its footer.
#pragma once

#include "workloads/input/cell.h"
#include "workloads/input/input.h"

enum { PREVIEW_LINES = 100 };

// Lines that are not blank. They are valid until the input moves its window.
typedef struct {
    size_t count;
    Key lines[PREVIEW_LINES];
    uint64_t numbers[PREVIEW_LINES];
} Preview;

// Takes nothing from the input.
bool preview_take(Preview *preview, Input *input, Error *error);
// Moves the input past line `index` of the preview, so that a message names that line.
void preview_skip(const Preview *preview, size_t index, Input *input);

// The ByteKinds of a cell, and this bit if it is a usual name for a column of keys. NULL has none.
enum { IS_COLUMN_NAME = 16 };
uint8_t preview_traits(Key cell);

typedef enum { FIRST_FITS_IN, FIRST_STANDS_OUT, FIRST_IS_A_NAME } FirstCell;

// Compares the first cell of a column with those under it, by their traits.
FirstCell preview_judge(const uint8_t *traits, size_t count);

// ----+---- or |:---|
bool line_is_rule(Key line);
// (3 rows), in any language, or MySQL's "3 rows in set".
bool line_is_footer(Key line);
