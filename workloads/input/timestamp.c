// Reads times in integers: a double would lose the microseconds of a Unix time.
#include "workloads/input/timestamp.h"

#include <time.h>

#include "workloads/input/cell.h"

// Takes the next byte if it is one of `choices`, and returns it; otherwise 0.
static uint8_t take_mark(Key *rest, const char *choices) {
    if (rest->length == 0 || rest->bytes[0] == 0 || strchr(choices, rest->bytes[0]) == NULL)
        return 0;
    *rest = cell_after(*rest, 1);
    return rest->bytes[-1];
}

// Takes 1 to `most` digits.
static bool take_field(Key *rest, size_t most, int *field) {
    uint64_t number = 0;
    const Key digits = {rest->bytes, min_u64(most, cell_digits(*rest))};
    *rest = cell_after(*rest, digits.length);
    const bool taken = cell_number(digits, &number);
    *field = (int)number;
    return taken;
}

static int64_t take_fraction(Key *rest, int64_t unit_ns) {
    if (take_mark(rest, ".,") == 0)
        return 0;
    const size_t digits = cell_digits(*rest);
    int64_t part_ns = 0;
    for (size_t i = 0; i < digits && unit_ns >= 10; i++)
        part_ns += (rest->bytes[i] - '0') * (unit_ns /= 10);
    *rest = cell_after(*rest, digits);
    return part_ns;
}

bool timestamp_number(Key text, int64_t unit_ns, int64_t *time_ns) {
    const Key digits = {text.bytes, cell_digits(text)};
    Key rest = cell_after(text, digits.length);
    uint64_t whole = 0;
    const int64_t part_ns = take_fraction(&rest, unit_ns);
    return rest.length == 0 && cell_number(digits, &whole) && !__builtin_mul_overflow(whole, unit_ns, time_ns) &&
           !__builtin_add_overflow(*time_ns, part_ns, time_ns);
}

static bool take_zone(Key *rest, int *east_s) {
    take_mark(rest, " ");
    if (cell_is(*rest, "z") || cell_is(*rest, "utc") || rest->length == 0)
        return true;
    const uint8_t sign = take_mark(rest, "+-");
    int hours = 0, minutes = 0;
    if (sign == 0 || !take_field(rest, 2, &hours))
        return false;
    if ((take_mark(rest, ":") != 0 || rest->length > 0) && !take_field(rest, 2, &minutes))
        return false;
    *east_s = (sign == '+' ? 60 : -60) * (60 * hours + minutes);
    return rest->length == 0 && hours < 24 && minutes < 60;
}

bool timestamp_date(Key text, int64_t *time_ns) {
    struct tm date = {0};
    if (!take_field(&text, 4, &date.tm_year) || take_mark(&text, "-/") == 0 || !take_field(&text, 2, &date.tm_mon) ||
        take_mark(&text, "-/") == 0 || !take_field(&text, 2, &date.tm_mday) || take_mark(&text, " Tt") == 0 ||
        !take_field(&text, 2, &date.tm_hour) || take_mark(&text, ":") == 0 || !take_field(&text, 2, &date.tm_min))
        return false;
    if (take_mark(&text, ":") != 0 && !take_field(&text, 2, &date.tm_sec))
        return false;
    const int64_t part_ns = take_fraction(&text, SECOND_NS);
    int east_s = 0;
    if (!take_zone(&text, &east_s) || date.tm_year < 1970 || date.tm_year > 2261 || date.tm_sec > 60)
        return false;
    struct tm minute = {.tm_year = date.tm_year - 1900, .tm_mon = date.tm_mon - 1, .tm_mday = date.tm_mday};
    minute.tm_hour = date.tm_hour;
    minute.tm_min = date.tm_min;
    *time_ns = (timegm(&minute) + date.tm_sec - east_s) * SECOND_NS + part_ns;
    // timegm carries a field that is too large into the next.
    return *time_ns >= 0 && minute.tm_mon == date.tm_mon - 1 && minute.tm_mday == date.tm_mday &&
           minute.tm_hour == date.tm_hour && minute.tm_min == date.tm_min;
}
