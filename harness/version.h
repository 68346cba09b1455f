// The program's version, and that of the files which it writes.
#pragma once

#define FILTERBENCH_VERSION "0.1.0"
#define RESULTS_FORMAT 1
