// Key buffers, decimal ids and readers.
#include "base/keys.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "integer keys are hashed in place as little-endian bytes");

KeyBuffer *key_buffer_create(size_t longest, Error *error) {
    const size_t stride = round_up(longest + KEY_SLACK, 8);
    KeyBuffer *buffer = malloc(sizeof *buffer + KEY_BATCH * stride);
    if (buffer == NULL)
        error_no_memory(error);
    else
        buffer->stride = stride;
    return buffer;
}

// The eight digits of a number under 10^8, one a byte and the first in the lowest. Each step splits every lane of the
// word in two with one multiplication, which is several times faster than a division for each digit.
static uint64_t eight_digits(uint64_t value) {
    const uint64_t fours = value / 10000 | (value % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

static size_t put_digits(uint64_t value, bool padded, uint8_t *out) {
    const uint64_t digits = eight_digits(value);
    const unsigned zeros = padded ? 0 : (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    const uint64_t text = (digits | UINT64_C(0x3030303030303030)) >> 8 * zeros;
    memcpy(out, &text, sizeof text);
    return 8 - zeros;
}

size_t key_decimal(uint64_t id, uint8_t *out) {
    const uint64_t group = 100000000, upper = id / group;
    size_t length = 0;
    if (upper >= group)
        length = put_digits(upper / group, false, out);
    if (upper > 0)
        length += put_digits(upper % group, length > 0, out + length);
    return length + put_digits(id % group, length > 0, out + length);
}

static KeyBatch read_batch(const void *context, uint64_t *cursor, size_t most, KeyBuffer *buffer) {
    (void)buffer;
    *cursor += most;
    return key_slice(context, *cursor - most, most);
}

KeySource key_source_of(const KeyBatch *batch) {
    return (KeySource){.read = read_batch, .context = batch, .count = batch->count};
}

bool key_reader_open(KeyReader *reader, const KeySource *source, Error *error) {
    *reader = (KeyReader){.source = *source, .buffer = key_buffer_create(source->longest, error)};
    key_reader_rewind(reader);
    return reader->buffer != NULL;
}

bool key_reader_next(KeyReader *reader) {
    const KeySource *source = &reader->source;
    reader->done += reader->batch.count;
    reader->batch.count = 0;
    if (reader->done == source->count)
        return false;
    const size_t most = min_u64(KEY_BATCH, source->count - reader->done);
    reader->batch = source->read(source->context, &reader->cursor, most, reader->buffer);
    return true;
}

void key_reader_rewind(KeyReader *reader) {
    reader->cursor = reader->source.start;
    reader->done = 0;
    reader->batch.count = 0;
}

void key_reader_close(KeyReader *reader) {
    free(reader->buffer);
    reader->buffer = NULL;
}
