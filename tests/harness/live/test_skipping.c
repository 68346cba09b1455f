// A test whose server is missing is skipped by name, except in CI. This program runs itself to see that from outside.
#include "tests/harness/live/support.h"

TEST(one_that_lacks_its_server) {
    need_program("no-such-server");
    fail_msg("it went on without its server");
}

static Outcome run_lacking(const char *ci) {
    return COMMAND("env", ci, scratch_text("/proc/%d/exe", (int)getpid()), "lacking");
}

// The Makefile gathers these two lines from every test program.
TEST(a_user_is_told_which_test_was_skipped_and_why) {
    const Outcome outcome = run_lacking("CI=");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "\nSkipping, as there is no no-such-server.\n");
    assert_contains(outcome.out, "\n[  SKIPPED ] one_that_lacks_its_server\n");
}

TEST(ci_skips_nothing) {
    const Outcome outcome = run_lacking("CI=true");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "CI=true, but there is no no-such-server");
    assert_contains(file_text(".ci/run"), "\nexport CI=true");
}

int main(int count, char **words) {
    const struct CMUnitTest lacking[] = {cmocka_unit_test(one_that_lacks_its_server)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_user_is_told_which_test_was_skipped_and_why),
                                       cmocka_unit_test(ci_skips_nothing)};
    if (count > 1 && strcmp(words[1], "lacking") == 0)
        return cmocka_run_group_tests(lacking, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
