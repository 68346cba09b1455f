// Presents fill.csv and kicks.csv: what happens to a filter as its keys arrive.
#include "harness/measure/results.h"
#include "harness/report/presenters/rates.h"

static void tabulate(Rows rows, Grid *grid) {
    static const GridColumn columns[] = {
        {"false_negatives", "false negatives", SHOW_ALARM},
        {"lost", "accepted, then lost", SHOW_ALARM},
        {"bytes", "memory"},
        {"fpr", "false positives"},
        {"first_refusal_load", "load at first refusal"},
        {"resizes", "resizes", SHOW_POSITIVE},
        {"rehashed_keys", "keys read again", SHOW_POSITIVE},
        {"worst_resize_ns", "longest pause"},
        {"kick_loops", "chains that loop", SHOW_POSITIVE},
        {"load", "load"},
        {"kicks_mean", "kicks an insert", SHOW_POSITIVE},
        {"peak_bytes", "peak memory"},
        {"times_capacity", "keys / capacity"},
        {"fpr_model", "model"},
        {"insert_ns", "insert time"},
    };
    grid_fill(grid, rows_last(rows), columns, LENGTH(columns));
}

static void say_resizes(Groups ends, Finding *finding) {
    const Groups grown = groups_positive(ends, "resizes");
    const Rows costliest = groups_highest(groups_positive(grown, "rehashed_keys"), "rehashed_keys");
    finding_range(finding, grown, "resizes", "The number of resizes");
    if (costliest.count == 0)
        return;
    finding_say(finding, phrase("To grow, %s read %s keys again, which in production means scanning the database, and "
                                "needed up to %s of memory at once.",
                                describe_case(costliest).text, describe_value(costliest, "rehashed_keys").text,
                                describe_value(costliest, "peak_bytes").text));
    const Phrase pause = describe_value(costliest, "worst_resize_ns");
    if (rows_mean(costliest, "worst_scan_ns") > 0)
        finding_say(finding, phrase("Its longest pause is %s, of which %s is the scan; set the filter's scan_rate to "
                                    "the rows a second that your database gives.",
                                    pause.text, describe_value(costliest, "worst_scan_ns").text));
    else if (rows_mean(costliest, "worst_resize_ns") > 0) // results in format 1
        finding_say(finding,
                    phrase("Its longest pause is %s plus the scan, which these results leave out.", pause.text));
}

static void conclude(Rows rows, Finding *finding) {
    const Rows last = rows_having(rows_last(rows), "fpr");
    const Groups ends = rows_cases(last), looping = groups_positive(ends, "kick_loops");
    const bool refusing = rows_positive(last, "refused").count > 0;
    finding_fault(finding, ends, "lost", "Keys that were accepted and then lost");
    finding_fault(finding, ends, "refused", "Inserts that were refused, so that keys which exist can test absent");
    finding_range(finding, ends, "first_refusal_load", "The load at the first refused insert");
    const bool all_grow = rows_positive(last, "resizes").count == last.count; // then growth is the subject
    if (all_grow)
        say_resizes(ends, finding);
    if (!refusing)
        finding_range(finding, ends, "fpr", "With every key in, the false-positive rate");
    rates_say_excess(last, finding);
    if (!all_grow)
        say_resizes(ends, finding);
    if (looping.count > 0 && refusing)
        finding_range(finding, ends, "kick_loops", "The number of kick chains that looped");
    finding_unfit(finding, rows_last(rows), "fpr");
}

static void draw(Rows rows, Plots *plots) {
    const bool resized = rows_positive(rows, "resizes").count > 0;
    const bool kicks_first = !resized && rows_having(rows, "kicks_mean").count == rows.count;
    const Rows steps = rows_having(rows, "keys");
    const bool sized = rows_having(steps, "capacity").count == steps.count && !rows_vary(steps, "capacity");
    const char *x = sized && !kicks_first && rows_summary(rows, "times_capacity").most > 1 ? "times_capacity" : "keys";
    const Plot kicks = {"kicks", "Kick chains as the table fills", resized ? x : "load", "kicks_mean", SCALE_LINEAR};
    Plot rate = rates_with_target(rates_plot("fill-rate", NAN), rows);
    rate.x = x;
    rate.title = "False-positive rate as keys arrive";
    if (kicks_first)
        plots_add(plots, rows, kicks);
    plots_add(plots, rows, rate);
    if (!kicks_first && rows_positive(rows, "kicks_mean").count > 0)
        plots_add(plots, rows, kicks);
    if (rows_positive(rows, "refused").count > 0)
        plots_add(plots, rows, (Plot){"refused", "Inserts refused so far", "keys", "refused", .y_scale = SCALE_LINEAR});
    if (resized) {
        plots_add(plots, rows, (Plot){"growth", "Memory as keys arrive", x, "bytes"});
        plots_add(plots, rows, (Plot){"resizes", "Resizes so far", x, "resizes"});
        plots_add(plots, rows, (Plot){"pauses", "The longest resize pause so far", x, "worst_resize_ns"});
    }
}

static const Compared compared[] = {
    {"lost", NOISE_FAULT}, {"refused", NOISE_FAULT}, {"fpr", NOISE_RATE}, {"bytes", NOISE_NONE}, {0}};

const Presenter fill_presenter = {&fill_table,          "Fill, at the last step", {"keys"},    .compared = compared,
                                  .tabulate = tabulate, .conclude = conclude,     .draw = draw};

static void draw_chains(Rows rows, Plots *plots) {
    if (rows_positive(rows, "kicks").count > 0)
        plots_add(plots, rows,
                  (Plot){"chains", "Inserts that took at least this many kicks", "kicks", "inserts", SCALE_LOG,
                         SCALE_LOG, .at_least = true});
}

const Presenter kicks_presenter = {&kicks_table, "Kick chains", {"kicks"}, .plotted_only = true, .draw = draw_chains};
