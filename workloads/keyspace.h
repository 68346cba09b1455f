// The keys of a case: the rows that exist, the rows inserted later, and keys that never exist.
#pragma once

#include "base/keys.h"
#include "base/permutation.h"
#include "base/setting.h"

typedef enum { LAYOUT_SEQUENTIAL, LAYOUT_RANDOM, LAYOUT_UUID } KeyLayout;
typedef enum { ABSENT_RANDOM, ABSENT_NEXT } AbsentKeys;

typedef struct {
    uint64_t count, first, range;
    const char *prefix;
    KeyLayout layout;
    AbsentKeys absent;
    double growth;
    const char *file;
} KeySettings;

extern const SettingTable key_settings;

// Checks the settings against each other, without opening a file.
bool keyspace_check(const KeySettings *settings, Error *error);

// The distinct keys of a key file or of a trace. Once loaded it is read-only, and cases share it.
typedef struct KeyFile KeyFile;

// Names a key. Row i is i, and later inserts follow on; absent key n is KEY_ABSENT | n. Different indexes name
// different keys.
typedef uint64_t KeyIndex;
#define KEY_ABSENT (UINT64_C(1) << 63)

// Cheap to make, and read-only afterwards.
typedef struct {
    uint64_t rows;        // that exist at the start: the key count times `growth`
    uint64_t total;       // `rows` and the later inserts
    uint64_t absent_most; // how many absent keys there are
    KeyProfile profile;

    KeySettings settings;
    const KeyFile *file;
    size_t prefix_length;
    Permutation order;
} KeySpace;

// `file` holds the keys when they are not generated, and is otherwise NULL. `inserts` is the most rows that will be
// added; no absent key overlaps them.
bool keyspace_make(KeySpace *space, const KeySettings *settings, const KeyFile *file, uint64_t seed, uint64_t inserts,
                   Error *error);

// Up to KEY_BATCH keys, made in a buffer for profile.longest: by index, or from consecutive indexes.
KeyBatch keyspace_gather(const KeySpace *space, const KeyIndex *indexes, size_t count, KeyBuffer *buffer);
KeyBatch keyspace_run(const KeySpace *space, KeyIndex first, size_t count, KeyBuffer *buffer);

// `count` keys from index `first` on. The space must outlive the source.
KeySource keyspace_source(const KeySpace *space, KeyIndex first, uint64_t count);

// The keys with `count` consecutive ids, rows or not. For the sequential layout only.
KeySource keyspace_id_source(const KeySpace *space, uint64_t first_id, uint64_t count);
