// Java's string hash for text outside ASCII.
#include "filters/twins/hashes.h"

#include <uchar.h>

uint32_t java_hash_unicode(Key key, locale_t utf8) {
    const size_t second_half = (size_t)-3; // of a surrogate pair, which takes no further bytes
    locale_t before = uselocale(utf8);
    mbstate_t state = {0};
    uint32_t hash = 0;
    char16_t unit = 0;
    for (size_t at = 0; at < key.length || (unit & 0xfc00) == 0xd800; hash = hash * 31 + unit) {
        const size_t used = mbrtoc16(&unit, (const char *)key.bytes + at, key.length - at, &state);
        if (used == second_half)
            continue;
        const bool valid = used <= key.length - at;
        at += valid ? max_u64(used, 1) : 1;
        if (!valid) {
            unit = 0xfffd;
            state = (mbstate_t){0};
        }
    }
    uselocale(before);
    return hash;
}
