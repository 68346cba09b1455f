// Keys as filters see them: in batches, and from sources that can be read again.
#pragma once

#include "base/error.h"
#include "base/number.h"

enum { KEY_BATCH = 2048 }; // the most keys that a KeyBuffer holds

typedef struct {
    const uint8_t *bytes; // never NULL, even for an empty key
    size_t length;
} Key;

// Any number of keys, borrowed from their owner. At least one of `ids` and `text` is set.
typedef struct {
    size_t count;
    const uint64_t *ids; // NULL when the keys have no ids: UUIDs, and text from files
    const Key *text;     // NULL when each key is its id as 8 little-endian bytes
} KeyBatch;

static inline Key key_at(const KeyBatch *batch, size_t index) {
    const Key key =
        batch->text != NULL ? batch->text[index] : (Key){(const uint8_t *)&batch->ids[index], sizeof(uint64_t)};
    if (key.bytes == NULL)
        __builtin_unreachable();
    return key;
}

static inline KeyBatch key_slice(const KeyBatch *batch, size_t first, size_t count) {
    return (KeyBatch){count, batch->ids != NULL ? batch->ids + first : NULL,
                      batch->text != NULL ? batch->text + first : NULL};
}

// What a filter may know about the keys before it sees any.
typedef struct {
    uint64_t count;              // the rows that exist today: a filter's default capacity
    bool has_ids, has_text;      // which parts of a KeyBatch are set
    uint64_t id_first, id_range; // with ids: every row's id, later inserts included, is in [first, first + range)
    size_t shortest, longest;    // in bytes, over rows and absent keys
    double mean_length;          // over the rows
    bool ascii;                  // the keys are text, and every byte is under 128
} KeyProfile;

// Room to generate one batch.
typedef struct {
    uint64_t ids[KEY_BATCH];
    Key text[KEY_BATCH];
    size_t stride;   // bytes for each key: at least the longest key plus KEY_SLACK
    uint8_t bytes[]; // KEY_BATCH * stride
} KeyBuffer;

enum { KEY_SLACK = 32 };

// For keys of up to `longest` bytes. Release it with free(). NULL on failure.
KeyBuffer *key_buffer_create(size_t longest, Error *error);

enum { ID_DIGITS = 20, ID_DECIMAL_BYTES = 24 };

// Writes `id` in decimal and returns its length, at most ID_DIGITS. It may write up to ID_DECIMAL_BYTES.
size_t key_decimal(uint64_t id, uint8_t *out);

// A sequence of keys that can be read any number of times. It has no state of its own, so a copy with a smaller
// `count` is the start of the same sequence.
typedef struct {
    // Gives 1 to `most` (at most KEY_BATCH) keys from `*cursor` on, and moves the cursor past them.
    KeyBatch (*read)(const void *context, uint64_t *cursor, size_t most, KeyBuffer *buffer);
    const void *context;
    uint64_t start; // the cursor of the first key
    uint64_t count;
    size_t longest;
} KeySource;

// The keys of a batch as a source. The batch must outlive it.
KeySource key_source_of(const KeyBatch *batch);

typedef struct {
    KeySource source;
    uint64_t *count;
} KeyMeter;

// The meter's source, but every key that is read from it adds one to `*count`. The meter must outlive it.
KeySource key_source_metered(const KeyMeter *meter);

typedef struct {
    KeySource source;
    uint64_t cursor;
    uint64_t done; // keys given before `batch`
    KeyBatch batch;
    KeyBuffer *buffer;
} KeyReader;

bool key_reader_open(KeyReader *reader, const KeySource *source, Error *error);
// Puts the next keys in reader->batch, valid until the next call. False at the end.
bool key_reader_next(KeyReader *reader);
void key_reader_rewind(KeyReader *reader);
void key_reader_close(KeyReader *reader);
