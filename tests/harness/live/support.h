// Runs `live` as a user would, and starts the servers that stand for the user's own.
#pragma once

#include <signal.h>
#include <unistd.h>

#include "tests/support/program.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// It dies with the test program, however that ends.
#define SERVER(...) process_start(WORDS("setpriv", "--pdeathsig", "KILL", "sh", "-c", WITH_SBIN, "sh", __VA_ARGS__))
#define WITH_SBIN "PATH=$PATH:/usr/sbin exec \"$@\""

// Ends the test: as skipped, or with CI=true as failed.
static inline void need(bool present, const char *what) {
    const char *ci = getenv("CI");
    require(present || ci == NULL || strcmp(ci, "true") != 0, "CI=true, but there is no %s", what);
    if (present)
        return;
    print_message("Skipping, as there is no %s.\n", what);
    skip();
}

static inline void need_program(const char *name) {
    need(COMMAND("sh", "-c", "PATH=$PATH:/usr/sbin; command -v \"$0\"", name).status == 0, name);
}

// A link named redis-server to whichever program serves as one here.
static inline const char *redis_server(void) {
    static const char find[] = "PATH=$PATH:/usr/sbin; for name in redis-server valkey-server redis-check-rdb; do\n"
                               "if program=$(command -v $name); then exec ln -s \"$program\" \"$0\"; fi; done; exit 1";
    const char *link = scratch_text("%s/redis-server", scratch_folder());
    need(COMMAND("sh", "-c", find, link).status == 0, "redis-server");
    return link;
}

static inline void need_live(void) {
    need(strstr(FILTERBENCH("live", "no-such-file.yaml").err, "built without") == NULL, "live in this build");
    redis_server();
}

// Runs the command until it succeeds and prints `part`.
static inline void await(const char *const *words, const char *part) {
    for (int tries = 0; tries < 3000; tries++) {
        const Outcome outcome = command_call(words);
        if (outcome.status == 0 && strstr(outcome.out, part) != NULL)
            return;
        usleep(20000);
    }
    fail_msg("%s never printed '%s'", words[0], part);
}

typedef struct {
    Process process;
    const char *out, *temporary;
} LiveRun;

// `variable` is NAME=VALUE for its environment.
static inline LiveRun live_start_with(const char *variable, const char *yaml, const char *const *options) {
    LiveRun run = {.out = scratch_folder(), .temporary = scratch_folder()};
    const char *words[32] = {
        "env",        scratch_text("TMPDIR=%s", run.temporary), variable, program_path(), "live", "--out", run.out,
        "--no-plots", scratch_file("live.yaml", yaml)};
    for (size_t count = 9; *options != NULL; options++)
        words[count++] = *options;
    run.process = process_start(words);
    return run;
}
#define LIVE_START(yaml, ...) live_start_with("NO_COLOR=1", yaml, WORDS(__VA_ARGS__))

static inline void assert_empty(const char *folder) { assert_string_equal(COMMAND("ls", "-A", folder).out, ""); }

typedef struct {
    Outcome outcome;
    Csv traffic;
    size_t live, model; // rows
} LiveResult;

// For a scenario of one case.
static inline LiveResult live_finish(LiveRun run, int status) {
    LiveResult result = {process_wait(run.process)};
    require(result.outcome.status == status, "exit %d: %s", result.outcome.status, result.outcome.err);
    assert_empty(run.temporary);
    result.traffic = csv_load(run.out, "traffic");
    result.live = CSV_ROW(&result.traffic, "source", "live");
    result.model = CSV_ROW(&result.traffic, "source", "model");
    return result;
}

static inline double measured(const LiveResult *result, const char *column) {
    return csv_number(&result->traffic, result->live, column);
}

static inline double predicted(const LiveResult *result, const char *column) {
    return csv_number(&result->traffic, result->model, column);
}

static inline const char *note_of(const LiveResult *result) { return csv_text(&result->traffic, result->live, "note"); }

typedef struct {
    Process process;
    const char *socket, *url;
} OwnServer;

static inline void stop(const OwnServer *server) {
    kill(server->process.id, SIGKILL);
    process_wait(server->process);
}

static inline const char *output_of(const char *const *words) {
    const Outcome outcome = command_call(words);
    require(outcome.status == 0, "%s: %s", words[0], outcome.err);
    return outcome.out;
}

#define REDIS_WORDS(server, ...) WORDS("redis-cli", "-s", (server).socket, __VA_ARGS__)
#define REDIS(server, ...) output_of(REDIS_WORDS(server, __VA_ARGS__))

static inline OwnServer start_redis(void) {
    need_program("redis-cli");
    const char *folder = scratch_folder(), *socket = scratch_text("%s/redis.sock", folder);
    const OwnServer redis = {
        SERVER(redis_server(), "--port", "0", "--unixsocket", socket, "--save", "", "--dir", folder), socket,
        scratch_text("unix://%s", socket)};
    await(REDIS_WORDS(redis, "PING"), "PONG");
    return redis;
}

#define SQL_WORDS(server, sql) WORDS("mariadb", "--no-defaults", "-N", "-u", "root", "-S", (server).socket, "-e", sql)
#define SQL(server, sql) output_of(SQL_WORDS(server, sql))

// It has the database `shop` with the table `orders`, and the user `app` with the password `p@ss/word`.
// `option` is one more for the server, or NULL.
static inline OwnServer start_mariadb(const char *option) {
    need_program("mariadbd");
    need_program("mariadb");
    need_program("my_print_defaults"); // mariadb-install-db runs it
    const char *folder = scratch_folder(), *socket = scratch_text("%s/mariadb.sock", folder);
    const char *data = scratch_text("--datadir=%s/data", folder), *small = "--innodb-log-file-size=8M";
    const char *user = geteuid() == 0 ? "--user=root" : small;
    const Outcome installed = COMMAND("mariadb-install-db", "--no-defaults", data, small, user, "--skip-test-db",
                                      "--auth-root-authentication-method=normal", "--skip-name-resolve");
    require(installed.status == 0, "%s", installed.err);
    const OwnServer mariadb = {
        SERVER("mariadbd", "--no-defaults", data, small, user, "--skip-networking", "--socket", socket, option), socket,
        scratch_text("mysql://app@/shop?socket=%s", socket)};
    await(SQL_WORDS(mariadb, "SELECT 'up'"), "up");
    SQL(mariadb, "CREATE DATABASE shop; CREATE TABLE shop.orders (id INT)");
    SQL(mariadb, "GRANT ALL ON shop.* TO app@localhost IDENTIFIED BY 'p@ss/word'");
    return mariadb;
}
