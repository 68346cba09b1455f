// Results that an earlier build stored, in results/reference/, still open, compare and run.
#include "tests/support/program.h"

static const char stored[] = "results/reference";

TEST(they_open_with_their_finding) {
    const char *copy = scratch_text("%s/copy", scratch_folder()); // `report` writes into its folder
    assert_int_equal(COMMAND("cp", "-r", stored, copy).status, 0);
    const Outcome done = FILTERBENCH("report", copy);
    require(done.status == 0 && done.err[0] == '\0', "exit %d: %s", done.status, done.err);
    assert_contains(done.out, "A filter stops penetration");
    assert_contains(file_in(copy, "report.html"), "<svg");
    assert_string_equal(file_in(copy, "traffic.csv"), file_in(stored, "traffic.csv"));
}

TEST(they_equal_themselves) {
    const Outcome done = FILTERBENCH("compare", stored, stored);
    require(done.status == 0, "exit %d: %s%s", done.status, done.out, done.err);
}

// The run is cut short, and a later model may differ anyway, so the two need only be comparable.
TEST(their_scenario_runs_and_compares_with_them) {
    const char *out = scratch_folder();
    const Outcome ran = FILTERBENCH("run", scratch_text("%s/scenario.yaml", stored), "--no-plots", "--out", out,
                                    "--set", "traffic.duration=17s");
    require(ran.status == 0, "exit %d: %s", ran.status, ran.err);
    assert_int_equal(csv_load(out, "traffic").rows, csv_load(stored, "traffic").rows);
    const Outcome compared = FILTERBENCH("compare", stored, out);
    require(compared.status == 1, "exit %d: %s", compared.status, compared.err);
    assert_contains(compared.out, "null caching");
}

TEST(a_goal_is_judged_on_the_live_row_and_not_on_the_prediction) {
    const char *out = program_run("keys: {count: 100}\ntraffic: {duration: 2s, rate: 100/s}\ngoal: {max_db_qps: 1M}\n");
    const char *sentences[] = {") is missed.", ") is met."};
    for (int live = 0; live < 2; live++) {
        const char *rows = scratch_text("setup,filter,type,seed,case,source,meets_goal\n"
                                        "default,none,none,1,1,live,%d\ndefault,none,none,1,1,model,%d\n",
                                        live, !live);
        assert_int_equal(COMMAND("cp", scratch_file("traffic.csv", rows), out).status, 0);
        assert_contains(FILTERBENCH("report", out, "--no-plots").out, sentences[live]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_open_with_their_finding),
        cmocka_unit_test(they_equal_themselves),
        cmocka_unit_test(their_scenario_runs_and_compares_with_them),
        cmocka_unit_test(a_goal_is_judged_on_the_live_row_and_not_on_the_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
