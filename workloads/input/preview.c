// Nothing here decides what a key is. It only finds reasons to stop and ask, or a header that is beyond doubt.
#include "workloads/input/preview.h"

bool preview_take(Preview *preview, Input *input, Error *error) {
    for (;;) {
        Input ahead = *input;
        preview->count = 0;
        for (Key line; preview->count < PREVIEW_LINES && input_take_line(&ahead, &line);) {
            preview->lines[preview->count] = line;
            preview->numbers[preview->count] = ahead.line;
            preview->count += cell_trim(line).length > 0;
        }
        if (preview->count == PREVIEW_LINES || input->ended || (preview->count > 1 && input->window_bytes > 4 << 20))
            return true;
        if (!input_fill(input, error))
            return false;
    }
}

void preview_skip(const Preview *preview, size_t index, Input *input) {
    for (Key line; input->line < preview->numbers[index];)
        if (!input_take_line(input, &line))
            break;
}

static bool is_column_name(Key cell) {
    static const char *const names[] = {"id",   "ids",      "key",   "keys", "pk",  "uuid",    "guid",
                                        "name", "username", "email", "url",  "sku", "?column?"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (cell_is(cell, names[i]) ||
            (cell_ends_in_word(cell, names[i]) && !(cell_kinds(cell) & (HAS_DIGIT | HAS_MARK))))
            return true;
    return false;
}

uint8_t preview_traits(Key cell) {
    cell = cell_trim(cell);
    return cell_is(cell, "null") ? 0 : (uint8_t)(cell_kinds(cell) | (is_column_name(cell) ? IS_COLUMN_NAME : 0));
}

FirstCell preview_judge(const uint8_t *traits, size_t count) {
    if (count == 0)
        return FIRST_FITS_IN;
    // A title may stand above the header, so the comparison starts a little way down.
    const size_t start = count >= 10 ? 5 : count >= 5 ? 3 : 1;
    unsigned first = traits[0], all = ~0U, any = 0, compared = 0;
    for (size_t i = start; i < count; i++) {
        all &= traits[i] != 0 ? traits[i] : ~0U;
        any |= traits[i];
        compared += traits[i] != 0;
    }
    if (first & ~any & IS_COLUMN_NAME)
        return FIRST_IS_A_NAME;
    if (compared < 2 || !(first & HAS_LETTER))
        return FIRST_FITS_IN;
    if (!(first & HAS_DIGIT) && (all & HAS_DIGIT))
        return any & HAS_LETTER ? FIRST_STANDS_OUT : FIRST_IS_A_NAME;
    const bool bare = !(first & (HAS_DIGIT | HAS_MARK)) && (all & HAS_MARK);
    return bare || (first & ~any & (HAS_BLANK | HAS_LETTER)) ? FIRST_STANDS_OUT : FIRST_FITS_IN;
}

bool line_is_rule(Key line) {
    size_t dashes = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (strchr("-=+|: ", line.bytes[i]) == NULL)
            return false;
        dashes += line.bytes[i] == '-' || line.bytes[i] == '=';
    }
    return dashes >= 3;
}

bool line_is_footer(Key line) {
    if (line.length < 7 || line.bytes[line.length - 1] != ')')
        return false;
    const bool bracketed = line.bytes[0] == '(';
    const size_t digits = cell_digits(cell_after(line, bracketed));
    const Key rest = cell_after(line, bracketed + digits);
    return digits > 0 &&
           (bracketed ? rest.bytes[0] == ' ' && !(cell_kinds(rest) & HAS_DIGIT)
                      : cell_starts(rest, cell_of(" row in set")) || cell_starts(rest, cell_of(" rows in set")));
}
