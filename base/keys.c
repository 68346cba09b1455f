// Key buffers, decimal ids and readers.
#include "base/keys.h"

#include <stdlib.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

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
ALWAYS_INLINE uint64_t eight_digits(uint64_t value) {
    const uint64_t upper = value * 109951163 >> 40, fours = upper | (value - 10000 * upper) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

ALWAYS_INLINE size_t put_digits(uint64_t value, bool padded, uint8_t *out) {
    const uint64_t digits = eight_digits(value);
    const unsigned zeros = padded ? 0 : (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    const uint64_t text = (digits | UINT64_C(0x3030303030303030)) >> 8 * zeros;
    memcpy(out, &text, sizeof text);
    return 8 - zeros;
}

// Two groups of eight digits. SSE2 takes the later steps of eight_digits for both at once.
ALWAYS_INLINE void put_sixteen_digits(uint64_t upper, uint64_t lower, uint8_t *out) {
#if defined(__SSE2__)
    const __m128i eights = _mm_set_epi64x((int64_t)lower, (int64_t)upper);
    const __m128i myriads = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
    const __m128i fours = myriads | _mm_slli_epi64(eights - _mm_mul_epu32(myriads, _mm_set1_epi64x(10000)), 32);
    const __m128i hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(10486)), 4);
    const __m128i twos = hundreds | _mm_slli_epi32(fours - _mm_mullo_epi16(hundreds, _mm_set1_epi16(100)), 16);
    const __m128i tens = _mm_mulhi_epu16(twos, _mm_set1_epi16(103 << 6));
    const __m128i digits = tens | _mm_slli_epi16(twos - _mm_mullo_epi16(tens, _mm_set1_epi16(10)), 8);
    _mm_storeu_si128((__m128i *)out, digits | _mm_set1_epi8('0'));
#else
    put_digits(upper, true, out);
    put_digits(lower, true, out + 8);
#endif
}

size_t key_decimal(uint64_t id, uint8_t *out) {
    const uint64_t group = 100000000, upper = id / group;
    if (upper == 0)
        return put_digits(id, false, out);
    const size_t length = put_digits(upper < group ? upper : upper / group, false, out);
    if (upper < group)
        return length + put_digits(id % group, true, out + length);
    put_sixteen_digits(upper % group, id % group, out + length);
    return length + 16;
}

static KeyBatch read_batch(const void *context, uint64_t *cursor, size_t most, KeyBuffer *buffer) {
    (void)buffer;
    *cursor += most;
    return key_slice(context, *cursor - most, most);
}

KeySource key_source_of(const KeyBatch *batch) {
    return (KeySource){.read = read_batch, .context = batch, .count = batch->count};
}

static KeyBatch read_metered(const void *context, uint64_t *cursor, size_t most, KeyBuffer *buffer) {
    const KeyMeter *meter = context;
    const KeyBatch batch = meter->source.read(meter->source.context, cursor, most, buffer);
    *meter->count += batch.count;
    return batch;
}

KeySource key_source_metered(const KeyMeter *meter) {
    return (KeySource){read_metered, meter, meter->source.start, meter->source.count, meter->source.longest};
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
