// A user's working folder, in which commands are run without --out.
#pragma once

#include "tests/support/program.h"

// Runs shell commands in the folder, where `fb` is the program and `scenario FILE KEYS [NAME]` writes a scenario,
// by default named "mine".
static inline Outcome shell(const char *home, const char *commands) {
    static const char start[] =
        "program=$(realpath \"$1\"); cd \"$0\"; fb() { \"$program\" \"$@\"; }\n"
        "scenario() { mkdir -p \"$(dirname \"$1\")\"\n"
        "echo \"{name: ${3:-mine}, keys: {count: $2}, filters: [bloom, xor], accuracy: {probes: 1000}}\" >\"$1\"; }\n";
    return COMMAND("sh", "-ec", scratch_text("%s%s", start, commands), home, program_path());
}

static inline Outcome succeed(const char *home, const char *commands) {
    const Outcome outcome = shell(home, commands);
    require(outcome.status == 0, "exit %d from %s: %s", outcome.status, commands, outcome.err);
    return outcome;
}

// The names and the checksums of a folder's files.
static inline const char *contents(const char *home, const char *name) {
    return succeed(home, scratch_text("cd results/%s; cksum *", name)).out;
}

static inline void assert_keys(const char *home, const char *name, const char *keys) {
    const Csv accuracy = csv_load(scratch_text("%s/results/%s", home, name), "accuracy");
    assert_string_equal(csv_text(&accuracy, 0, "keys"), keys);
}

// It has results/mine, from mine.yaml with 100 keys.
static inline const char *home_with_results(const char *options) {
    const char *home = scratch_folder();
    succeed(home, scratch_text("scenario mine.yaml 100; fb run mine.yaml %s", options));
    return home;
}
