// report.html, which holds all that it shows, and the index of a suite.
#pragma once

#include "harness/report/report.h"

// Stages REPORT_FILE in the folder, which holds the plots that were drawn.
bool html_report(const Report *report, const Folder *folder, Error *error);

// Writes INDEX_FILE, which links to the reports in the folders beside it.
bool html_index(const Digest *digests, size_t count, const char *folder, Error *error);
// Finds the next folder that the text of an index links to. Returns the text after it, or NULL if there is none.
const char *html_index_next(const char *text, Path *folder);
