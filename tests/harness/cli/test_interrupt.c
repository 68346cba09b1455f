// An interrupted command leaves the earlier results whole.
#include <signal.h>

#include "tests/harness/cli/home.h"

// Ctrl-C reaches both programs. Gnuplot may catch it and exit, or die of it before the other has noticed.
TEST(an_interrupt_that_ends_gnuplot_publishes_nothing) {
    static const char *const endings[] = {"kill -INT $PPID; exit 1", "kill -INT $$"};
    const char *home = home_with_results(""), *before = contents(home, "mine");
    for (size_t i = 0; i < LENGTH(endings); i++) {
        const Outcome outcome =
            shell(home, scratch_text("printf '#!/bin/sh\\n%s\\n' >gnuplot; chmod +x gnuplot\n"
                                     "scenario mine.yaml 101; PATH=$PWD exec \"$program\" run mine.yaml",
                                     endings[i]));
        assert_int_equal(outcome.status, 128 + SIGINT);
        assert_string_equal(contents(home, "mine"), before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_that_ends_gnuplot_publishes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
