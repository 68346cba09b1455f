// Presents traffic.csv: what reached the database, and how the reads fared.
#include <string.h>

#include "harness/report/presenter.h"
#include "harness/sim/results.h"

enum { NAMED_MOST = 6 };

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
        {"waiter_bytes_peak", "blocked memory", SHOW_POSITIVE},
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
    if (!rows_vary(rows, "filter") && (finding->focus == NULL || strcmp(finding->focus, "hit_ratio") != 0))
        finding_range(finding, rows_points(rows), "hit_ratio", "The cache's hit ratio");
}

// A case that rejects real rows spares the database too, so it is never held up as the best.
static Rows rejecting_none(Rows rows) { return rows_wholly(rows, rows_where(rows, "wrongly_rejected", "0")); }

static Rows overloaded(Rows rows, bool over) {
    const Groups points = rows_points(rows);
    size_t *list = sheet_allocate(rows.sheet, rows.count, sizeof *list), count = 0;
    for (const Rows *point = points.list; list != NULL && point < points.list + points.count; point++) {
        if ((rows_summary(*point, "db_qps_peak").most > rows_mean(*point, "db_limit_qps")) == over) {
            memcpy(list + count, point->list, point->count * sizeof *list);
            count += point->count;
        }
    }
    return (Rows){rows.sheet, list, count};
}

// Whether the database holds, which is what most scenarios ask. One seed past the limit counts.
static void say_verdict(Rows rows, Finding *finding) {
    const Rows over = overloaded(rows, true), within = overloaded(rows, false);
    Phrase sentence = phrase("The database %s its limit", over.count > 0 ? "is pushed past" : "stays within");
    if (!rows_vary(rows, "db_limit_qps"))
        phrase_append(&sentence, " of %s queries a second", describe_value(rows, "db_limit_qps").text);
    if (over.count > 0 && within.count > 0)
        phrase_append(&sentence, " for %s; it stays within it for %s", describe_among(over, rows, 4).text,
                      describe_among(within, rows, 4).text);
    else if (rows_points(rows).count > 1)
        phrase_append(&sentence, " in every case");
    const Rows failing = rows_positive(within, "failed_share");
    const Groups overs = rows_points(over);
    if (failing.count > 0)
        phrase_append(&sentence, ", but reads fail%s%s", failing.count < within.count ? " for " : " all the same",
                      failing.count < within.count ? describe_cases(rows_points(failing), 3).text : "");
    for (size_t i = 0; i < overs.count; i++) {
        if (rows_summary(overs.list[i], "db_qps_peak").least <= rows_mean(overs.list[i], "db_limit_qps")) {
            phrase_append(&sentence, ". For %s, only some seeds pass the limit", describe_case(overs.list[i]).text);
            break;
        }
    }
    finding_say(finding, phrase("%s.", sentence.text));
}

static void say_failures(Rows rows, Finding *finding) {
    const Groups points = rows_points(rows), failing = groups_positive(points, "failed_share");
    if (rows_positive(rows, "requests").count == 0)
        finding_say(finding, phrase("No read arrives; traffic.rate, an event or a trace would bring some."));
    else if (failing.count == 0)
        finding_say(finding, phrase("No %sread fails.", rejecting_none(rows).count < rows.count ? "other " : ""));
    else
        finding_say(finding,
                    phrase("The share of reads that fail is %s%s.", finding_list(failing, "failed_share", 0).text,
                           failing.count < points.count ? "; otherwise none does" : ""));
}

static void say_peaks(Rows rows, Finding *finding) {
    const Rows sound = rejecting_none(rows);
    const Groups points = rows_points(rows);
    const double interval_s = rows_vary(rows, "interval_s") ? NAN : rows_mean(rows, "interval_s");
    const Phrase window = interval_s == 1 ? phrase("second")
                          : interval_s <= rows_summary(rows, "duration_s").least
                              ? phrase_figure(UNIT_SECONDS, interval_s)
                              : phrase("interval");
    const bool narrowed = points.count > NAMED_MOST && sound.count > 0 && sound.count < rows.count;
    finding_say(finding, phrase("The load in the busiest %s%s%s is %s.", window.text,
                                interval_s == 1 && !rows_vary(rows, "db_limit_qps") ? "" : " (queries a second)",
                                narrowed ? ", where no real row is rejected," : "",
                                finding_list(narrowed ? rows_points(sound) : points, "db_qps_peak", 0).text));
}

// Whether at least half of the peak is surely for rows that exist: the absent keys of the whole run could not make up
// the other half, or the mean load for real rows already reaches it.
static bool peak_is_for_real_rows(Rows point) {
    const double peak = rows_mean(point, "db_qps_peak"), absent = rows_mean(point, "db_queries_absent");
    return rows_mean(point, "db_queries") > 0 &&
           (absent / rows_mean(point, "interval_s") <= peak / 2 ||
            (rows_mean(point, "db_queries") - absent) / rows_mean(point, "duration_s") >= peak / 2);
}

static bool say_penetration_stops(Rows bare, Groups filters, ColumnSet shared, Finding *finding) {
    const double absent = rows_mean(bare, "db_queries_absent");
    if (!(absent > 0.1 * rows_mean(bare, "db_queries") &&
          rows_mean(groups_lowest(filters, "db_queries_absent"), "db_queries_absent") < absent / 2))
        return false;
    const Phrase level = describe_level(bare, shared & ~sheet_set(bare.sheet, "source"));
    finding_say(finding,
                phrase("A filter stops penetration: %s%s%sthe database gets %s queries for absent keys with no "
                       "filter, against %s.",
                       level.text[0] != '\0' ? "under " : "", level.text, level.text[0] != '\0' ? ", " : "",
                       describe_value(bare, "db_queries_absent").text,
                       finding_list(filters, "db_queries_absent", shared).text));
    return true;
}

static bool say_nothing_else_stops(Rows bare, Groups filters, Finding *finding) {
    const Rows best = groups_lowest(filters, "db_qps_peak");
    const double peak = rows_mean(best, "db_qps_peak");
    if (!peak_is_for_real_rows(best) ||
        !(peak > rows_mean(best, "db_limit_qps") || peak > 0.9 * rows_mean(bare, "db_qps_peak")))
        return false;
    Phrase sentence =
        phrase("A filter stops only penetration, not reads for rows that exist: the peak load is still %s",
               finding_figure(best, "db_qps_peak").text);
    if (bare.count > 0)
        phrase_append(&sentence, ", against %s with no filter", describe_value(bare, "db_qps_peak").text);
    finding_say(finding, phrase("%s.", sentence.text));
    return true;
}

// Compares filters with none under the same traffic. The first setup that shows each outcome speaks for it.
static void say_what_filters_stop(Rows rows, Finding *finding) {
    const ColumnSet shared = rows.sheet->labels & ~rows_filter_labels(rows);
    const Groups setups = rows_split(rows, shared);
    bool stopped = false, powerless = false;
    for (const Rows *setup = setups.list; setup < setups.list + setups.count; setup++) {
        const Rows bare = rows_where(*setup, "type", "none");
        const Groups filters = rows_points(rejecting_none(rows_without(*setup, "type", "none")));
        stopped = stopped || (filters.count > 0 && say_penetration_stops(bare, filters, shared, finding));
        powerless = powerless || (filters.count > 0 && say_nothing_else_stops(bare, filters, finding));
    }
}

static void say_recovery(Rows rows, Finding *finding) {
    const Rows never = rows_where(rows, "recovery", RECOVERY_NEVER);
    if (never.count > 0)
        finding_alarm(finding, phrase("The stack never recovers within the run%s%s%s: its failures or its latency end "
                                      "above what they were before. A longer traffic.duration shows if that lasts.",
                                      rows_points(rows).count > 1 ? " for " : "",
                                      rows_points(rows).count > 1 ? describe_among(never, rows, NAMED_MOST).text : "",
                                      rows_wholly(rows, never).count < never.count ? ", with at least one seed" : ""));
    const Groups recovered = rows_points(rows_wholly(rows, rows_where(rows, "recovery", RECOVERY_DONE)));
    finding_range(finding, groups_positive(recovered, "recovery_s"), "recovery_s",
                  "The time back to normal after the last event");
}

static void say_abandoned(Rows rows, Finding *finding) {
    const Groups choices = rows_split(rows_positive(rows, "timeouts"), sheet_set(rows.sheet, "abandoned"));
    for (size_t i = 0; i < choices.count; i++) {
        const char *choice = rows_text(choices.list[i], "abandoned");
        const Phrase cases = describe_cases(rows_points(choices.list[i]), 3);
        finding_say(finding, phrase("Reads time out%s%s, and database.abandoned is %s: %s.",
                                    choices.count > 1 ? " for " : "", choices.count > 1 ? cases.text : "", choice,
                                    strcmp(choice, abandoned_names[ABANDONED_RUN]) == 0
                                        ? "the database still runs the queries that nobody waits for"
                                        : "a query that nobody waits for leaves the queue, as in a connection pool"));
    }
}

static void say_costs(Groups points, Finding *finding) {
    const bool focused = finding->focus != NULL && strcmp(finding->focus, "stale_reads") == 0;
    const Rows blocking = groups_highest(points, "waiters_peak");
    if (!focused && groups_positive(points, "stale_reads").count > 0)
        finding_range(finding, points, "stale_reads", "The number of stale reads");
    if (rows_mean(groups_lowest(points, "db_writes"), "db_writes") <
        0.9 * rows_mean(groups_highest(points, "db_writes"), "db_writes"))
        finding_range(finding, points, "db_writes", "The number of database writes");
    if (rows_mean(blocking, "waiters_peak") > 0)
        finding_say(finding,
                    phrase("Waiting for another read's load blocks up to %s readers at once for %s; they hold %s.",
                           describe_value(blocking, "waiters_peak").text, describe_case(blocking).text,
                           describe_value(blocking, "waiter_bytes_peak").text));
}

static bool said_anyway(const char *column) {
    static const char *const said[] = {"wrongly_rejected", "lost_writes", "db_qps_peak", "failed_share"};
    for (size_t i = 0; column != NULL && i < LENGTH(said); i++)
        if (strcmp(column, said[i]) == 0)
            return true;
    return false;
}

static void conclude(Rows all, Finding *finding) {
    const Rows rows = rows_having(all, "requests");
    const Groups points = rows_points(rows);
    if (points.count > 0) {
        finding_fault(finding, points, "wrongly_rejected",
                      "Reads for rows that exist were wrongly rejected by the filter");
        finding_fault(finding, points, "lost_writes", "Acknowledged writes were lost with the cache");
        if (finding->focus != NULL && strcmp(finding->focus, "filter_fpr") == 0)
            finding_range(finding, points, "filter_fpr",
                          "At the end, the false-positive rate that the filter's model gives");
        else if (!said_anyway(finding->focus))
            finding_focus(finding, points);
        if (rows_positive(rows, "db_limit_qps").count == rows.count)
            say_verdict(rows, finding);
        say_failures(rows, finding);
        say_peaks(rows, finding);
        if (rows_vary(rows, "source"))
            finding_range(finding, points, "db_queries", "The number of database queries");
        say_what_filters_stop(rows_vary(rows, "source") ? rows_where(rows, "source", "live") : rows, finding);
        say_costs(points, finding);
        say_recovery(rows, finding);
        say_abandoned(rows, finding);
        say_trace(rows, finding);
    }
    finding_unfit(finding, all, "requests");
}

static void draw(Rows rows, Plots *plots) {
    Case c;
    rows_case(rows, &c);
    plots_add(plots, rows,
              (Plot){"peak", "Load on the database in its busiest interval", plots_swept(rows, 4), "db_qps_peak",
                     .limit = "db_limit_qps", .limit_name = "the database's limit", .goal = c.goal.max_db_qps});
    const char *swept = plots_swept(rows, 3);
    if (swept != NULL && strncmp(swept, "cache.", strlen("cache.")) == 0)
        plots_add(plots, rows, (Plot){"cache", NULL, swept, "hit_ratio", .y_scale = SCALE_LINEAR});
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
                                    {"stale_reads", NOISE_BURSTS},
                                    {"latency_mean_ms", NOISE_LEVEL},
                                    {"latency_p99_ms", NOISE_LEVEL},
                                    {"bytes", NOISE_NONE},
                                    {0}};

const Presenter traffic_presenter = {
    &traffic_table,       "Traffic",   .judged = true, .compared = compared, .tabulate = tabulate,
    .conclude = conclude, .draw = draw};
