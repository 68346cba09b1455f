// libarchive's raw reader tells the kinds of file apart and unpacks zstd, xz, bzip2 and lz4. It does not test gzip's
// checksum, and would pass damaged data, so zlib unpacks that. A plain file is read straight into the caller's buffer.
#include "workloads/input/stream.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 64 << 10, GZIP_WRAPPER = 16 };

struct Stream {
    int descriptor;
    off_t offset;            // negative in a pipe. Copies of standard input share its own offset, so that never moves
    struct archive *archive; // NULL for a plain or a gzip file
    z_stream zlib;
    bool empty, gzip, between_members;
    uint8_t chunk[CHUNK_BYTES];
};

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0; }

const char *stream_name(const char *path) { return is_standard_input(path) ? "standard input" : path; }

static bool copy_standard_input(int copy) {
    uint8_t chunk[CHUNK_BYTES];
    for (;;) {
        const ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
        if (got <= 0)
            return got == 0 && lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, STDIN_FILENO) >= 0;
        for (ssize_t done = 0, put = 0; done < got; done += put) {
            put = write(copy, chunk + done, (size_t)(got - done));
            if (put < 0)
                return false;
        }
    }
}

static bool keep_standard_input(Error *error) {
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0)
        return error_system(error, ERROR_INPUT, "cannot read standard input");
    if (S_ISREG(status.st_mode))
        return true;
    if (isatty(STDIN_FILENO))
        return error_set(error, ERROR_INPUT, "'-' reads standard input, which is a terminal; pipe the file in");
    const char *chosen = getenv("TMPDIR"), *folder = chosen != NULL && chosen[0] != '\0' ? chosen : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/filterbench-XXXXXX", folder);
    const int copy = mkstemp(path);
    const bool kept = copy >= 0 && unlink(path) == 0 && copy_standard_input(copy);
    if (!kept)
        error_system(error, ERROR_FAILED, "cannot keep a copy of standard input in %s (TMPDIR chooses the folder)",
                     folder);
    if (copy >= 0)
        close(copy);
    return kept;
}

static bool check_path(const char *path, bool pipe_will_do, Error *error) {
    struct stat status;
    if (is_standard_input(path))
        return keep_standard_input(error);
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_system(error, ERROR_INPUT, "cannot open %s", path);
    if (S_ISDIR(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is a folder; name a file in it", path);
    return pipe_will_do || S_ISREG(status.st_mode) ||
           error_set(error, ERROR_INPUT,
                     "%s is a pipe or a device, and each case reads the file again; save it, or pipe it to standard "
                     "input and give the file as \"-\"",
                     path);
}

bool stream_check(const char *path, Error *error) { return check_path(path, false, error); }

static ssize_t read_plain(Stream *stream, uint8_t *out, size_t most) {
    if (stream->offset < 0)
        return read(stream->descriptor, out, most);
    const ssize_t got = pread(stream->descriptor, out, most, stream->offset);
    stream->offset += got > 0 ? got : 0;
    return got;
}

static la_ssize_t feed_archive(struct archive *archive, void *context, const void **chunk) {
    Stream *stream = context;
    const ssize_t got = read_plain(stream, stream->chunk, sizeof stream->chunk);
    if (got < 0)
        archive_set_error(archive, errno, "%s", strerror(errno));
    *chunk = stream->chunk;
    return got;
}

static bool damaged(const char *cause, Error *error) {
    return error_set(error, ERROR_INPUT, "the file is damaged or truncated (%s)",
                     cause != NULL ? cause : "it ends early");
}

static bool start_archive(Stream *stream, Error *error) {
    const off_t start = stream->offset;
    struct archive *archive = stream->archive = archive_read_new();
    if (archive == NULL)
        return error_no_memory(error);
    // Not every filter: some of the others run programs, and one takes text for uuencoded data.
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open(archive, stream, NULL, feed_archive, NULL) != ARCHIVE_OK)
        return damaged(archive_error_string(stream->archive), error);
    struct archive_entry *entry = NULL;
    const int status = archive_read_next_header(archive, &entry);
    stream->empty = status == ARCHIVE_EOF;
    if (status != ARCHIVE_OK && !stream->empty)
        return damaged(archive_error_string(stream->archive), error);
    const int filter = archive_filter_code(archive, 0);
    stream->gzip = start >= 0 && filter == ARCHIVE_FILTER_GZIP && archive_filter_count(archive) == 2;
    if (stream->gzip || (start >= 0 && filter == ARCHIVE_FILTER_NONE)) {
        archive_read_free(archive);
        stream->archive = NULL;
        stream->offset = start;
    }
    return !stream->gzip || inflateInit2(&stream->zlib, MAX_WBITS + GZIP_WRAPPER) == Z_OK || error_no_memory(error);
}

Stream *stream_open(const char *path, Error *error) {
    if (!check_path(path, true, error))
        return NULL;
    Stream *stream = calloc(1, sizeof *stream);
    if (stream == NULL) {
        error_no_memory(error);
        return NULL;
    }
    stream->descriptor =
        is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->descriptor < 0) {
        error_system(error, ERROR_INPUT, "cannot open %s", path);
    } else {
        stream->offset = lseek(stream->descriptor, 0, SEEK_CUR);
        if (start_archive(stream, error))
            return stream;
        error_prefix(error, "%s: ", stream_name(path));
    }
    stream_close(stream);
    return NULL;
}

static ssize_t read_checked(Stream *stream, uint8_t *out, size_t most, Error *error) {
    const ssize_t got = read_plain(stream, out, most);
    if (got < 0)
        error_system(error, ERROR_INPUT, "cannot read further");
    return got;
}

// Files joined by cat, and those of pigz or bgzip, have several members.
static ssize_t read_gzip(Stream *stream, uint8_t *out, size_t most, Error *error) {
    z_stream *zlib = &stream->zlib;
    zlib->next_out = out;
    zlib->avail_out = (uInt)min_u64(most, UINT_MAX);
    while (zlib->next_out == out) {
        if (zlib->avail_in == 0) {
            const ssize_t got = read_checked(stream, stream->chunk, sizeof stream->chunk, error);
            if (got < 0 || (got == 0 && stream->between_members))
                return got;
            zlib->next_in = stream->chunk;
            zlib->avail_in = (uInt)got;
        }
        const int status = inflate(zlib, Z_NO_FLUSH);
        stream->between_members = status == Z_STREAM_END && inflateReset(zlib) == Z_OK;
        if (status != Z_OK && status != Z_STREAM_END && zlib->next_out == out) {
            damaged(zlib->msg, error);
            return -1;
        }
    }
    return zlib->next_out - out;
}

ssize_t stream_read(Stream *stream, uint8_t *out, size_t most, Error *error) {
    if (stream->empty)
        return 0;
    if (stream->archive == NULL)
        return (stream->gzip ? read_gzip : read_checked)(stream, out, most, error);
    const ssize_t got = archive_read_data(stream->archive, out, most);
    if (got < 0)
        damaged(archive_error_string(stream->archive), error);
    return got < 0 ? -1 : got;
}

void stream_close(Stream *stream) {
    if (stream == NULL)
        return;
    archive_read_free(stream->archive);
    if (stream->gzip)
        inflateEnd(&stream->zlib);
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    free(stream);
}
