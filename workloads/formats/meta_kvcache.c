// CacheLib's kvcache traces. Their columns differ from release to release, so they are found by name.
#include "workloads/formats/csv.h"

static bool open_meta(Reader *reader, Error *error) {
    Wanted *wanted = ((CsvReader *)reader->state)->wanted;
    wanted[CSV_KEY] = (Wanted){"format", "key"};
    wanted[CSV_OPERATION] = (Wanted){"format", "op"};
    wanted[CSV_TIME] = (Wanted){"format", "op_time", .optional = true};
    wanted[CSV_TTL] = (Wanted){"format", "ttl", .optional = true};
    wanted[CSV_REPEATS] = (Wanted){"format", "op_count", .optional = true};
    return csv_reader_open(reader, error);
}

const Format meta_kvcache_format = {
    .state_bytes = sizeof(CsvReader), .open = open_meta, .read = csv_reader_read, .close = csv_reader_close};
