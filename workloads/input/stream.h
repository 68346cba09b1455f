// The bytes of a file or of standard input, unpacked if they are compressed.
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/number.h"

typedef struct Stream Stream;

// "standard input" for "-", and otherwise the path.
const char *stream_name(const char *path);

// Checks that `path` can be read any number of times. A pipe on standard input cannot, so it is copied to a nameless
// temporary file, which takes its place. Call this before several threads open "-".
bool stream_check(const char *path, Error *error);

// NULL on failure.
Stream *stream_open(const char *path, Error *error);
// Gives 1 to `most` bytes, 0 at the end, or -1 with a message that does not name the file.
ssize_t stream_read(Stream *stream, uint8_t *out, size_t most, Error *error);
void stream_close(Stream *stream);
