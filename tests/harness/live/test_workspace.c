// Private servers and their folder are gone after Ctrl-C, a crash and kill -9.
#include <sys/resource.h>

#include "tests/harness/live/support.h"

static const char *const endless = "keys: {count: 100}\ntraffic: {duration: 10m, rate: 100/s}\n"
                                   "database: {connections: 2}\nevents: [{type: cache-outage, at: 0, replica: true}]\n";

// The servers work in the temporary folder.
static const char *servers_in(const char *folder) {
    return COMMAND("find", "/proc", "-maxdepth", "2", "-name", "cwd", "-lname", scratch_text("%s/*", folder)).out;
}

TEST(nothing_outlives_the_program) {
    need_live();
    need_program("mariadbd");
    assert_int_equal(setrlimit(RLIMIT_CORE, &(struct rlimit){0}), 0);
    static const int signals[] = {SIGINT, SIGABRT, SIGKILL};
    LiveRun runs[LENGTH(signals)];
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] = LIVE_START(endless, "--database", signals[i] == SIGKILL ? "mariadb" : "sqlite");
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const char *folder = runs[i].temporary;
        await(WORDS("find", folder, "-name", "sentinel.log", "-size", "+0"), "sentinel.log");
        assert_string_not_equal(servers_in(folder), "");
        kill(runs[i].process.id, signals[i]);
        assert_int_equal(process_wait(runs[i].process).status, 128 + signals[i]);
        if (signals[i] != SIGINT)
            await(WORDS("find", folder, "-maxdepth", "0", "-empty"), folder);
        assert_empty(folder);
        assert_string_equal(servers_in(folder), "");
    }
}

TEST(the_checker_in_redis_tools_serves_as_the_private_redis) {
    need_live();
    need_program("redis-check-rdb");
    const char *folder = scratch_folder();
    output_of(WORDS("sh", "-c", "PATH=$PATH:/usr/sbin; ln -s \"$(command -v redis-check-rdb)\" \"$0\"", folder));
    const LiveResult result =
        live_finish(live_start_with(scratch_text("PATH=%s", folder),
                                    "keys: {count: 10}\ntraffic: {duration: 100ms, rate: 0}\n", WORDS(NULL)),
                    0);
    assert_contains(result.outcome.out, "Redis ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_outlives_the_program),
        cmocka_unit_test(the_checker_in_redis_tools_serves_as_the_private_redis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
