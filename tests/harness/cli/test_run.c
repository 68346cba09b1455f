// `run` as a whole: repeatability, exit statuses, and what becomes of a results folder when things go wrong.
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/program.h"

static const char small[] =
    "keys: {count: 2000}\nfilters: [{type: bloom, hashes: 1..6}, cuckoo]\naccuracy: {probes: 20k}\n";
static const char endless[] = "keys: {count: 1000}\nfilters: [bloom]\naccuracy: {probes: 1e12}\n";

static const char *read_in(const char *folder, const char *name) {
    return file_text(scratch_text("%s/%s", folder, name));
}

static bool exists(const char *folder, const char *name) {
    return access(scratch_text("%s/%s", folder, name), F_OK) == 0;
}

static void write_in(const char *folder, const char *name, const char *text) {
    assert_int_equal(rename(scratch_file(name, text), scratch_text("%s/%s", folder, name)), 0);
}

static Outcome run_into(const char *folder, const char *yaml) {
    return FILTERBENCH("run", scratch_file("case.yaml", yaml), "--no-plots", "--out", folder);
}

TEST(jobs_kernels_and_the_resolved_file_change_nothing) {
    const char *first = program_run(small), *second = scratch_folder();
    const char *resolved = scratch_text("%s/scenario.yaml", first);
    assert_int_equal(
        FILTERBENCH("run", resolved, "--no-plots", "--jobs=7", "--isa", "baseline", "--out", second).status, 0);
    assert_string_equal(read_in(first, "accuracy.csv"), read_in(second, "accuracy.csv"));
    assert_int_equal(FILTERBENCH("run", resolved, "--no-plots", "--set", "seed=2", "--out", second).status, 0);
    const Csv one = csv_load(first, "accuracy"), two = csv_load(second, "accuracy");
    assert_string_not_equal(csv_text(&one, 0, "false_positives"), csv_text(&two, 0, "false_positives"));
}

TEST(the_exit_status_tells_whether_a_case_meets_the_goal) {
    const char *out = scratch_folder();
    assert_int_equal(run_into(out, scratch_text("%sgoal: {max_fpr: 2%%}", small)).status, 0);
    assert_int_equal(run_into(out, scratch_text("%sgoal: {max_fpr: 2%%, max_memory: 1kB}", small)).status, 1);
    const Csv csv = csv_load(out, "accuracy");
    assert_string_equal(csv_text(&csv, 5, "meets_goal"), "0");
    // No false positive in ten probes is no proof of a rate.
    assert_int_equal(
        run_into(out, "keys: {count: 9}\nfilters: [bloom]\naccuracy: {probes: 10}\ngoal: {max_fpr: 0.1%}").status, 1);
}

TEST(bad_command_lines_say_what_would_be_right) {
    const char *file = scratch_file("case.yaml", small);
    const struct {
        Outcome outcome;
        const char *remedy;
    } cases[] = {{FILTERBENCH("rn"), "did you mean 'run'?"},
                 {FILTERBENCH("run"), "usage"},
                 {FILTERBENCH("run", file, "--job", "2"), "did you mean 'jobs'?"},
                 {FILTERBENCH("run", file, "--out"), "needs a value"},
                 {FILTERBENCH("run", file, "--shard", "0/2"), "from 1"},
                 {FILTERBENCH("run", file, "--set", "keys.cont=5"), "--set keys.cont=5: "},
                 {FILTERBENCH("run", file, file), "would both write"},
                 {FILTERBENCH("check", "absent.yaml"), "No such file"},
                 {FILTERBENCH("new", "startr"), "did you mean 'starter'?"},
                 {FILTERBENCH("help", "cach"), "did you mean 'cache'?"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(cases[i].outcome.status, 2);
        assert_contains(cases[i].outcome.err, cases[i].remedy);
    }
}

TEST(only_the_program_s_own_files_are_replaced) {
    const char *out = program_run("keys: {count: 100}\nfill: {steps: 2, probes: 10}\n");
    write_in(out, "notes.csv", "mine");
    assert_int_equal(run_into(out, small).status, 0);
    assert_false(exists(out, "fill.csv"));
    assert_string_equal(read_in(out, "notes.csv"), "mine");

    write_in(out, "fill.csv", "mine too");
    const Outcome refused = run_into(out, "keys: {count: 100}\nfill:\n");
    assert_int_equal(refused.status, 2);
    assert_contains(refused.err, "fill.csv was not written by filterbench");
    assert_string_equal(read_in(out, "fill.csv"), "mine too");
    assert_true(exists(out, "accuracy.csv"));
}

TEST(a_name_cannot_lead_out_of_the_results_folder) {
    const char *parent = scratch_folder();
    const Outcome outcome = FILTERBENCH("run", scratch_file("a.yaml", scratch_text("name: ../../up\n%s", small)),
                                        scratch_file("b.yaml", scratch_text("name: ..\n%s", small)), "--no-plots",
                                        "--out", scratch_text("%s/results", parent));
    assert_int_equal(outcome.status, 0);
    assert_true(exists(parent, "results/_._.._up/accuracy.csv") && exists(parent, "results/_./accuracy.csv"));
}

TEST(shards_do_not_replace_one_another) {
    static const char script[] = "program=$(realpath \"$1\"); cd \"$2\"\n"
                                 "for part in 1/2 2/2; do \"$program\" run \"$3\" --no-plots --shard $part; done";
    const char *folder = scratch_folder();
    const Outcome outcome =
        COMMAND("sh", "-ec", script, "sh", program_path(), folder, scratch_file("case.yaml", small));
    assert_int_equal(outcome.status, 0);
    assert_true(exists(folder, "results/case-shard-1-of-2/accuracy.csv") &&
                exists(folder, "results/case-shard-2-of-2/accuracy.csv"));
}

static Process start_endless(const char *out) {
    const Process process = process_start(
        (const char *const[]){program_path(), "run", scratch_file("case.yaml", endless), "--out", out, NULL});
    for (int waited = 0; !exists(out, ".filterbench-partial/accuracy.csv") && waited < 6000; waited++)
        usleep(10000);
    return process;
}

TEST(an_interrupted_run_leaves_the_earlier_results_whole) {
    static const int signals[] = {SIGINT, SIGKILL};
    const char *out = program_run(small), *before = read_in(out, "accuracy.csv");
    for (size_t i = 0; i < LENGTH(signals); i++) {
        const Process process = start_endless(out);
        const Outcome second = run_into(out, small);
        kill(process.id, signals[i]);
        assert_int_equal(process_wait(process).status, 128 + signals[i]);
        assert_int_equal(second.status, 2);
        assert_contains(second.err, "another run");
        assert_string_equal(read_in(out, "accuracy.csv"), before);
        assert_int_equal(exists(out, ".filterbench-partial"), signals[i] == SIGKILL);
    }
    assert_int_equal(run_into(out, small).status, 0);
    assert_false(exists(out, ".filterbench-partial"));
}

TEST(a_failed_write_leaves_the_earlier_results_whole) {
    const char *out = program_run(small), *before = read_in(out, "accuracy.csv");
    const Outcome outcome = COMMAND("sh", "-c", "ulimit -f 8 && exec \"$@\"", "sh", program_path(), "run",
                                    scratch_file("case.yaml", small), "--set", "seed=1..20", "--out", out);
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "cannot write");
    assert_string_equal(read_in(out, "accuracy.csv"), before);
    assert_false(exists(out, ".filterbench-partial"));
}

TEST(an_override_that_no_setup_would_see_is_refused) {
    const char *path =
        scratch_file("case.yaml", "keys: {count: 5}\nsetups: [{name: a, seed: 2, keys.count: 6}, {name: b, seed: 3}]");
    assert_int_equal(FILTERBENCH("check", path, "--set", "keys.count=7").status, 0);
    const Outcome outcome = FILTERBENCH("check", path, "--set", "seed=7");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "'setups.a.'");
}

TEST(a_report_that_cannot_be_written_replaces_nothing) {
    const char *const folders[] = {program_run(small), scratch_folder()};
    const char *before = read_in(folders[0], "accuracy.csv");
    for (size_t i = 0; i < LENGTH(folders); i++) {
        const Outcome outcome =
            COMMAND("sh", "-c", "ulimit -f 8 && exec \"$@\"", "sh", program_path(), "run",
                    scratch_file("case.yaml", "keys: {count: 100}\nfilters: [bloom, xor]"), "--out", folders[i]);
        assert_int_equal(outcome.status, 3);
        assert_int_equal(exists(folders[i], "report.html"), i == 0);
    }
    assert_string_equal(read_in(folders[0], "accuracy.csv"), before);
    assert_true(exists(folders[1], "accuracy.csv"));
    assert_false(exists(folders[1], "rate.gp"));
}

TEST(a_publication_that_was_cut_short_is_completed) {
    const char *out = program_run("keys: {count: 100}\nfill: {steps: 2, probes: 10}\n"), *newer = program_run(small);
    const char *expected = read_in(newer, "accuracy.csv");
    assert_int_equal(rename(scratch_text("%s/accuracy.csv", newer), scratch_text("%s/accuracy.csv", out)), 0);
    assert_int_equal(rename(newer, scratch_text("%s/.filterbench-complete", out)), 0);
    const Process process = start_endless(out);
    kill(process.id, SIGTERM);
    assert_int_equal(process_wait(process).status, 128 + SIGTERM);
    assert_string_equal(read_in(out, "accuracy.csv"), expected);
    assert_contains(read_in(out, "scenario.yaml"), "cuckoo");
    assert_false(exists(out, "fill.csv") || exists(out, ".filterbench-complete"));
}

TEST(a_memory_limit_lowers_the_jobs_or_refuses_the_run) {
    if (COMMAND("sh", "-c", "ulimit -v 400000 && exec \"$@\" 2>/dev/null", "sh", program_path(), "--version").status !=
        0)
        skip(); // a sanitizer or an emulator reserves more address space than this
    static const struct {
        const char *limit, *scenario;
        int status;
    } cases[] = {{"-v", "keys: {count: 100}\nfilters: {type: bloom, hashes: 1, memory: [170MB, 171MB]}", 0},
                 {"-v", "keys: {count: 100}\nfilters: {type: bloom, memory: 400MB}", 2},
                 {"-d", "keys: {count: 100}\nfilters: {type: bloom, memory: 400MB}", 2}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const Outcome outcome = COMMAND("sh", "-c", scratch_text("ulimit %s 400000 && exec \"$@\"", cases[i].limit),
                                        "sh", program_path(), "run", scratch_file("case.yaml", cases[i].scenario),
                                        "--jobs", "2", "--no-plots", "--out", scratch_folder());
        require(outcome.status == cases[i].status, "case %zu: status %d: %s", i, outcome.status, outcome.err);
    }
}

TEST(a_summary_that_cannot_be_written_fails_the_run) {
    const Outcome outcome = COMMAND("sh", "-c", "exec \"$@\" >/dev/full", "sh", program_path(), "run",
                                    scratch_file("case.yaml", small), "--no-plots", "--out", scratch_folder());
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_kernels_and_the_resolved_file_change_nothing),
        cmocka_unit_test(the_exit_status_tells_whether_a_case_meets_the_goal),
        cmocka_unit_test(bad_command_lines_say_what_would_be_right),
        cmocka_unit_test(only_the_program_s_own_files_are_replaced),
        cmocka_unit_test(a_name_cannot_lead_out_of_the_results_folder),
        cmocka_unit_test(shards_do_not_replace_one_another),
        cmocka_unit_test(an_interrupted_run_leaves_the_earlier_results_whole),
        cmocka_unit_test(a_failed_write_leaves_the_earlier_results_whole),
        cmocka_unit_test(a_report_that_cannot_be_written_replaces_nothing),
        cmocka_unit_test(an_override_that_no_setup_would_see_is_refused),
        cmocka_unit_test(a_publication_that_was_cut_short_is_completed),
        cmocka_unit_test(a_memory_limit_lowers_the_jobs_or_refuses_the_run),
        cmocka_unit_test(a_summary_that_cannot_be_written_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
