// `report` adds to a results folder, and removes nothing from it.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "tests/harness/cli/home.h"

TEST(report_removes_no_plot) {
    const char *home = home_with_results("--png");
    static const char pictures[] = "cd results/mine; cksum *.svg *.png *.gp";
    const char *before = succeed(home, pictures).out;
    static const char *const reports[] = {
        "PATH=/nonexistent \"$program\" report results/mine --set report.y_scale=log",
        "fb report results/mine --no-plots",
        "ln -s /bin/false gnuplot; PATH=$PWD \"$program\" report results/mine",
    };
    for (size_t i = 0; i < LENGTH(reports); i++) {
        succeed(home, reports[i]);
        assert_string_equal(succeed(home, pictures).out, before);
        assert_contains(file_in(home, "results/mine/report.html"), "<svg");
    }
    succeed(home, "echo outdated >results/mine/rate.png; fb report results/mine");
    assert_contains(file_in(home, "results/mine/rate.png"), "PNG");
    succeed(home, "fb run mine.yaml --no-plots");
    assert_null(file_in(home, "results/mine/rate.png"));
}

TEST(readers_finish_a_move_that_was_cut_short) {
    static const char *const readers[] = {"report results/mine", "compare results/mine results/mine",
                                          "merge results/mine --out whole"};
    for (size_t i = 0; i < LENGTH(readers); i++) {
        const char *home = home_with_results("--no-plots");
        succeed(home, "scenario mine.yaml 101; fb run mine.yaml --no-plots --out new; rm results/mine/run.csv\n"
                      "mv new/scenario.yaml results/mine; mv new results/mine/.filterbench-complete");
        succeed(home, scratch_text("fb %s", readers[i]));
        assert_keys(home, "mine", "101");
    }
}

// From here on, this process and its children are refused hard links, as on FAT.
static void forbid_hard_links(void) {
#ifdef SYS_link
    const unsigned plain_link = SYS_link;
#else
    const unsigned plain_link = SYS_linkat;
#endif
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, plain_link, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_linkat, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){LENGTH(steps), steps}) != 0)
        skip(); // an emulator
}

TEST(nothing_needs_hard_links) {
    forbid_hard_links();
    const char *home = home_with_results("--no-plots");
    assert_int_equal(shell(home, "ln mine.yaml other.yaml").status, 1);
    succeed(home,
            "fb report results/mine; scenario a.yaml 10 a; fb run a.yaml mine.yaml --no-plots --out results/mine");
    assert_keys(home, "mine", "100");
    assert_contains(file_in(home, "results/mine/report.html"), "<svg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(report_removes_no_plot),
        cmocka_unit_test(readers_finish_a_move_that_was_cut_short),
        cmocka_unit_test(nothing_needs_hard_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
