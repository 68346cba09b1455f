// The end of a run of several scenarios.
#include "harness/cli/suite.h"

#include "harness/cli/destination.h"
#include "harness/report/html.h"

static bool write_index(const char *path, const Digest *digests, size_t count, Error *error) {
    Folder folder;
    interrupt_hold();
    const bool ok = folder_open(&folder, path, FOLDER_ADD, error) && folder_may_write(&folder, INDEX_FILE, error) &&
                    html_index(digests, count, folder.staging.text, error) && folder_publish(&folder, error);
    folder_close(&folder);
    interrupt_release();
    return ok;
}

bool suite_finish(const Arguments *arguments, const Digest *digests, size_t count, Error *error) {
    const Terminal terminal = terminal_for(stdout);
    const char *path = destination_parent(arguments);
    terminal_say(&terminal, STYLE_BOLD, 0, phrase("Findings"));
    for (const Digest *digest = digests; digest < digests + count; digest++) {
        putchar('\n');
        terminal_say(&terminal, STYLE_BOLD, 0, report_heading(digest->name.text, digest->question.text));
        terminal_finding(&terminal, &digest->finding, 2);
    }
    if (!write_index(path, digests, count, error))
        return error_prefix(error, "each scenario's results are complete, but their index could not be written: ");
    printf("\n%s\n", phrase("All reports: %s", output_path(path, INDEX_FILE).text).text);
    return true;
}
