// Formats error values and notes.
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

__attribute__((format(printf, 4, 0))) static void fill(Error *error, ErrorKind kind, const char *setting,
                                                       const char *format, va_list arguments) {
    char message[ERROR_BYTES]; // the arguments may point into `error`
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(error->message, message, sizeof message);
    error->kind = kind;
    snprintf(error->setting, sizeof error->setting, "%s", setting);
}

bool error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, kind, "", format, arguments);
    va_end(arguments);
    return false;
}

bool error_setting(Error *error, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, ERROR_INPUT, path, format, arguments);
    va_end(arguments);
    return false;
}

bool error_system(Error *error, ErrorKind kind, const char *format, ...) {
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    fill(error, kind, "", format, arguments);
    va_end(arguments);
    text_append(error->message, sizeof error->message, ": %s", cause);
    return false;
}

bool error_prefix(Error *error, const char *format, ...) {
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    fill(error, cause.kind, cause.setting, format, arguments);
    va_end(arguments);
    text_append(error->message, sizeof error->message, "%s", cause.message);
    return false;
}

void note_add(char note[NOTE_BYTES], const char *format, ...) {
    char remark[NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    if (remark[0] != '\0')
        text_append(note, NOTE_BYTES, "%s%s", note[0] != '\0' ? "; " : "", remark);
}
