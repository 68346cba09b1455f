// Files in a results folder.
#include "harness/report/output.h"

Path output_path(const char *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

FILE *output_create(const char *folder, const char *name, Error *error) {
    FILE *file = fopen(output_path(folder, name).text, "we");
    if (file == NULL)
        error_system(error, ERROR_FAILED, "cannot write %s", output_path(folder, name).text);
    return file;
}

bool output_close(FILE *file, bool ok, const char *name, Error *error) {
    if (file == NULL)
        return false;
    const bool failed_before = ferror(file) != 0;
    if (fclose(file) != 0 || failed_before)
        return ok && error_system(error, ERROR_FAILED, "cannot write %s", name);
    return ok;
}
