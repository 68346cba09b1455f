// Stands in for live.c in a build without the client libraries.
#include "harness/live/live.h"

bool live_available(Error *error) {
    return error_set(
        error, ERROR_FAILED,
        "this filterbench was built without the libraries that live needs: hiredis, SQLite, and the client "
        "library of MariaDB or MySQL. 'make live' installs them and builds it again; "
        "'make live NO_INSTALL=1' prints the command");
}

Live *live_open(const Scenario *scenario, const LiveOptions *options, Error *error) {
    (void)scenario, (void)options;
    live_available(error);
    return NULL;
}

bool live_run(Live *live, const char *folder, const LiveObserver *observer, Error *error) {
    (void)live, (void)folder, (void)observer;
    return live_available(error);
}

bool live_close(Live *live, Error *error) {
    (void)live, (void)error;
    return true;
}
