// Presents traffic.csv: what reached the database, and how the reads fared.
#include <string.h>

#include "harness/report/presenter.h"
#include "harness/sim/results.h"

enum { NAMED_MOST = 4 };

static Phrase spell_recovery(Rows rows, const char *column) {
    const bool always = rows_where(rows, column, RECOVERY_DONE).count == rows.count;
    return always ? describe_cell(rows, "recovery_s") : describe_value(rows, column);
}

static void tabulate(Rows rows, Grid *grid) {
    static const GridColumn columns[] = {
        {"wrongly_rejected", "wrongly rejected", SHOW_ALARM},
        {"lost_writes", "lost writes", SHOW_ALARM},
        {"db_qps_peak", "peak db load/s"},
        {"db_queries", "db queries"},
        {"failed_share", "reads failed"},
        {"latency_p99_ms", "p99"},
        {"recovery", "recovery", .spell = spell_recovery},
        {"stale_reads", "stale reads", SHOW_POSITIVE},
        {"db_queries_absent", "absent-key queries", SHOW_POSITIVE},
        {"hit_ratio", "cache hits"},
        {"waiters_peak", "blocked readers", SHOW_POSITIVE},
        {"db_writes", "db writes", SHOW_POSITIVE},
        {"bytes", "filter memory", SHOW_POSITIVE},
        {"null_entries_peak", "null entries", SHOW_POSITIVE},
        {"waiter_bytes_peak", "their memory", SHOW_POSITIVE},
        {"shed", "queries shed", SHOW_POSITIVE},
        {"resizes", "resizes", SHOW_POSITIVE},
        {"requests", "reads"},
        {"meets_goal", "goal", .spell = grid_spell_goal},
    };
    grid_fill(grid, rows, columns, LENGTH(columns));
}

static void say_trace(Rows rows, Finding *finding) {
    const Rows first = rows_slice(rows, 0, 1);
    if (isnan(rows_mean(first, "trace_requests")))
        return;
    Phrase sentence = phrase("The trace%s has %s requests for %s distinct keys",
                             rows_vary(rows, "trace_requests") ? phrase(" of %s", describe_case(first).text).text : "",
                             describe_value(first, "trace_requests").text, describe_value(first, "trace_keys").text);
    if (rows_mean(first, "trace_rate") > 0)
        phrase_append(&sentence, ", at %s a second", describe_value(first, "trace_rate").text);
    if (rows_mean(first, "trace_absent") > 0)
        phrase_append(&sentence, "; %s of them are for absent keys", describe_value(first, "trace_absent").text);
    if (!isnan(rows_mean(first, "trace_zipf")))
        phrase_append(&sentence, "; a Zipf exponent of %s fits it best", describe_value(first, "trace_zipf").text);
    finding_say(finding, phrase("%s.", sentence.text));
}

// "200,000 queries a second (12.5 times its limit), and 45% of reads fail"
static Phrase spell_load(Rows point) {
    const double times = rows_mean(point, "db_qps_peak") / rows_mean(point, "db_limit_qps");
    Phrase load = phrase("%s queries a second", describe_value(point, "db_qps_peak").text);
    if (times > 0)
        phrase_append(&load, " (%s %s its limit)", phrase_figure(times > 1 ? UNIT_NUMBER : UNIT_SHARE, times).text,
                      times > 1 ? "times" : "of");
    const bool failed = rows_mean(point, "failed") > 0;
    return phrase("%s, and %s", load.text,
                  failed ? phrase("%s of reads fail", describe_value(point, "failed_share").text).text
                         : "no read fails");
}

// A case that rejects real rows spares the database too, so it is never held up as the best.
static Rows rejecting_none(Rows rows) { return rows_wholly(rows, rows_where(rows, "wrongly_rejected", "0")); }
static void say_load(Rows rows, Finding *finding) {
    const Groups points = rows_points(rows), sound = rows_points(rejecting_none(rows));
    const Rows worst = groups_highest(points, "db_qps_peak");
    const Rows best = groups_lowest(sound.count > 0 ? sound : points, "db_qps_peak");
    const double interval_s = rows_mean(worst, "interval_s");
    const Phrase window = interval_s == 1 ? phrase("second") : phrase_figure(UNIT_SECONDS, interval_s);
    const bool differ = rows_mean(best, "db_qps_peak") < rows_mean(worst, "db_qps_peak");
    finding_say(finding, phrase("With %s%s, the database gets in its busiest %s %s.", describe_case(worst).text,
                                differ ? ", the heaviest case" : "", window.text, spell_load(worst).text));
    if (differ)
        finding_say(finding, phrase("With %s, the lightest%s, it gets %s.", describe_case(best).text,
                                    sound.count > 0 && sound.count < points.count ? " that rejects no real row" : "", spell_load(best).text));
}

// Compares a filter with none under the same traffic. The first pair that shows each outcome speaks for it.
static void say_what_filters_stop(Rows rows, Finding *finding) {
    const Groups setups = rows_split(rows, rows.sheet->labels & ~rows_filter_labels(rows));
    bool stopped = false, powerless = false;
    for (const Rows *setup = setups.list; setup < setups.list + setups.count; setup++) {
        const Rows bare = rows_where(*setup, "type", "none");
        const Rows filtered = rejecting_none(rows_without(*setup, "type", "none"));
        const Rows best = groups_lowest(rows_points(filtered), "db_queries_absent");
        if (best.count == 0)
            continue;
        const double absent = rows_mean(best, "db_queries_absent"), peak = rows_mean(best, "db_qps_peak");
        const bool real_rows = absent < 0.1 * rows_mean(best, "db_queries");
        if (!stopped && absent < 0.5 * rows_mean(bare, "db_queries_absent") &&
            rows_mean(bare, "db_queries_absent") > 0.1 * rows_mean(bare, "db_queries")) {
            stopped = true;
            finding_say(finding, phrase("A filter stops penetration: queries for absent keys fall from %s to %s.",
                                        finding_figure(bare, "db_queries_absent").text,
                                        finding_figure(best, "db_queries_absent").text));
        }
        if (!powerless && real_rows &&
            (peak > rows_mean(best, "db_limit_qps") || peak > 0.9 * rows_mean(bare, "db_qps_peak"))) {
            powerless = true;
            finding_say(
                finding,
                phrase("A filter stops only penetration, not queries for rows that exist: the peak is still %s%s.",
                       finding_figure(best, "db_qps_peak").text,
                       bare.count > 0
                           ? phrase(", against %s with no filter", describe_value(bare, "db_qps_peak").text).text
                           : ""));
        }
    }
}

static void say_recovery(Rows rows, Finding *finding) {
    const Rows never = rows_where(rows, "recovery", RECOVERY_NEVER);
    const Groups stuck = rows_points(never),
                 timed_out = rows_split(rows_positive(rows, "timeouts"), sheet_set(rows.sheet, "abandoned"));
    if (stuck.count > 0)
        finding_alarm(finding,
                      phrase("The stack never recovers under %s%s: when the run ends, its failures or its latency are still above what they were before.",
                             describe_cases(stuck, NAMED_MOST).text,
                             never.count < stuck.count * describe_seeds(rows) ? ", with at least one seed" : ""));
    const Groups recovered = rows_points(rows_wholly(rows, rows_where(rows, "recovery", RECOVERY_DONE)));
    if (groups_positive(recovered, "recovery_s").count > 0)
        finding_range(finding, recovered, "recovery_s", "The time back to normal after the last event");
    for (size_t i = 0; i < timed_out.count; i++) {
        const char *choice = rows_text(timed_out.list[i], "abandoned");
        finding_say(
            finding,
            phrase("Reads time out%s with database.abandoned set to %s, so %s.",
                   timed_out.count > 1
                       ? phrase(" under %s,", describe_cases(rows_points(timed_out.list[i]), 2).text).text
                       : "",
                   choice,
                   strcmp(choice, abandoned_names[ABANDONED_RUN]) == 0
                       ? "the database still runs the queries that nobody waits for"
                       : "a query that nobody waits for leaves the queue; under 'run' the stack may fare worse"));
    }
}

static void say_costs(Groups points, Finding *finding) {
    const bool focused = finding->focus != NULL && strcmp(finding->focus, "stale_reads") == 0;
    const Rows blocking = groups_highest(points, "waiters_peak");
    if (!focused && groups_positive(points, "stale_reads").count > 0)
        finding_range(finding, points, "stale_reads", "The number of stale reads");
    if (rows_mean(blocking, "waiters_peak") > 0)
        finding_say(finding,
                    phrase("Waiting for another read's load blocks up to %s readers at once under %s, who hold %s.",
                           describe_value(blocking, "waiters_peak").text, describe_case(blocking).text,
                           describe_value(blocking, "waiter_bytes_peak").text));
}

static void conclude(Rows all, Finding *finding) {
    const Rows rows = rows_having(all, "requests");
    const Groups points = rows_points(rows);
    if (points.count > 0) {
        finding_fault(finding, points, "wrongly_rejected",
                      "Reads for rows that exist were wrongly rejected by the filter");
        finding_fault(finding, points, "lost_writes", "Acknowledged writes were lost with the cache");
        say_trace(rows, finding);
        const char *focus = finding->focus != NULL ? finding->focus : "";
        if (strcmp(focus, "db_qps_peak") != 0 && strcmp(focus, "wrongly_rejected") != 0 &&
            strcmp(focus, "lost_writes") != 0)
            finding_focus(finding, points);
        say_load(rows, finding);
        say_what_filters_stop(rows, finding);
        say_costs(points, finding);
        say_recovery(rows, finding);
    }
    finding_unfit(finding, all, "requests");
}

static void draw(Rows rows, Plots *plots) {
    Case c;
    rows_case(rows, &c);
    plots_add(plots, rows,
              (Plot){"peak", "Load on the database in its busiest interval", plots_swept(rows, 4), "db_qps_peak",
                     .limit = "db_limit_qps", .limit_name = "the database's limit", .goal = c.goal.max_db_qps});
}

static const Compared compared[] = {{"wrongly_rejected", NOISE_FAULT},
                                    {"lost_writes", NOISE_FAULT},
                                    {"recovery", NOISE_VERDICT},
                                    {"requests", NOISE_COUNT},
                                    {"db_qps_peak", NOISE_COUNT},
                                    {"db_queries", NOISE_COUNT},
                                    {"db_queries_absent", NOISE_COUNT},
                                    {"db_writes", NOISE_COUNT},
                                    {"failed", NOISE_COUNT},
                                    {"stale_reads", NOISE_COUNT},
                                    {"latency_mean_ms", NOISE_LEVEL},
                                    {"latency_p99_ms", NOISE_LEVEL},
                                    {"bytes", NOISE_NONE},
                                    {0}};

const Presenter traffic_presenter = {
    &traffic_table,       "Traffic",   .judged = true, .compared = compared, .tabulate = tabulate,
    .conclude = conclude, .draw = draw};
