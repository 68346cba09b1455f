// One key a line.
#include "workloads/formats/reader.h"

static bool open_lines(Reader *reader, Error *error) {
    (void)reader;
    (void)error;
    return true;
}

static bool read_lines(Reader *reader, Records *records, Error *error) {
    while (records->count < KEY_BATCH) {
        Key line;
        if (!input_line(&reader->input, &line, error))
            return false;
        if (line.bytes == NULL)
            break;
        if (line.length > 0 && !reader_add_cell(reader, records, line, error))
            return false;
    }
    return true;
}

const Format lines_format = {.open = open_lines, .read = read_lines};
