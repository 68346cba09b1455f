// Presents accuracy.csv: each filter's rate and memory.
#include <string.h>

#include "harness/measure/results.h"
#include "harness/report/presenters/rates.h"

static void tabulate(Rows rows, Grid *grid) {
    static const GridColumn columns[] = {
        {"false_negatives", "false negatives", SHOW_ALARM},
        {"bytes", "memory"},
        {"bits_per_key", "bits a key"},
        {"fpr", "false positives"},
        {"fpr_high", "95% interval", .spell = rates_spell_interval},
        {"fpr_model", "model"},
        {"fpr_target", "configured"},
        {"refused", "inserts refused", SHOW_POSITIVE},
        {"keys", "keys", SHOW_VARYING},
        {"hashes", "hashes"},
        {"fingerprint_bits", "fingerprint bits"},
        {"resizes", "resizes", SHOW_POSITIVE},
        {"space_overhead", "over the bound"},
        {"meets_goal", "goal", .spell = grid_spell_goal},
    };
    grid_fill(grid, rows, columns, LENGTH(columns));
}

// Told for the middle one of the sizes over which the hash count is swept.
static bool say_best_hashes(Rows rows, Finding *finding) {
    const Rows swept = rows_having(rows, "filter.hashes");
    const Groups sizes = rows_split(swept, rows.sheet->labels & ~sheet_set(rows.sheet, "filter.hashes"));
    const Groups counts = sizes.count > 0 ? rows_points(sizes.list[sizes.count / 2]) : sizes;
    const Rows best = groups_lowest(counts, "fpr"), most = groups_highest(counts, "filter.hashes");
    if (counts.count < 2 || best.count == 0 || !(rows_mean(best, "fpr") > 0))
        return false;
    const bool past = describe_figure(most, "fpr").low > describe_figure(best, "fpr").high;
    Phrase sentence =
        phrase("%sFor %s the measured rate is lowest, %s, with %s hashes",
               past ? "More hashes help only up to an optimum. " : "", describe_case(sizes.list[sizes.count / 2]).text,
               describe_value(best, "fpr").text, rows_text(best, "filter.hashes"));
    const Rows others[] = {groups_lowest(counts, "filter.hashes"), most};
    for (size_t i = 0; i < LENGTH(others); i++)
        if (others[i].list != best.list)
            phrase_append(&sentence, "; with %s it is %s", rows_text(others[i], "filter.hashes"),
                          describe_value(others[i], "fpr").text);
    finding_say(finding, phrase("%s.", sentence.text));
    return true;
}

// Where every filter is held to the same settings, says which does best at the first and the last of them.
static bool say_winners(Rows rows, ColumnSet level, const char *column, const char *best, Finding *finding) {
    const Groups levels = rows_split(rows, level);
    size_t said = 0;
    for (size_t i = 0; i < levels.count; i += max_u64(1, levels.count - 1)) {
        const Groups rivals = rows_points(levels.list[i]);
        const Rows low = groups_lowest(rivals, column), high = groups_highest(rivals, column);
        const Phrase at = describe_labels(levels.list[i], level);
        if (!rows_vary(levels.list[i], "filter") || low.list == high.list)
            continue;
        finding_say(finding,
                    phrase("%s%s%s %s, %s, goes to %s, against %s for %s.", at.text[0] != '\0' ? "With " : "The",
                           at.text, at.text[0] != '\0' ? ", the" : "", best, describe_value(low, column).text,
                           describe_labels(low, rows.sheet->labels & ~level).text, describe_value(high, column).text,
                           describe_labels(high, rows.sheet->labels & ~level).text));
        said++;
    }
    return said > 0;
}

static void say_one(Rows point, Finding *finding) {
    const bool exact = rows_mean(point, "fpr_model") == 0 && rows_mean(point, "fpr") == 0;
    Phrase sentence = phrase("In %s, or %s bits a key, %s ", describe_value(point, "bytes").text,
                             describe_value(point, "bits_per_key").text, describe_case(point).text);
    phrase_append(&sentence, " lets %s absent keys through",
                  exact ? "no" : phrase("%s of", describe_value(point, "fpr").text).text);
    if (!exact && rows_mean(point, "fpr_model") > 0)
        phrase_append(&sentence, "; its model expects %s", describe_value(point, "fpr_model").text);
    finding_say(finding, phrase("%s.", sentence.text));
}

static void compare_filters(Rows rows, Finding *finding) {
    const Sheet *sheet = rows.sheet;
    const ColumnSet shared = sheet->labels & ~rows_filter_labels(rows);
    const Rows sound = rows_where(rows, "false_negatives", "0"), exact = rows_where(sound, "fpr_model", "0");
    const Rows erring = rows_without(rows_without(sound, "fpr_model", "0"), "type", "none");
    const ColumnSet size = sheet_set(sheet, "filter.bits_per_key") | sheet_set(sheet, "filter.memory");
    const ColumnSet rate = sheet_set(sheet, "filter.fpr");
    bool said = say_best_hashes(sound, finding);
    if (finding->focus != NULL && strcmp(finding->focus, "bytes") == 0) {
        said |= say_winners(sound, shared | rate, "bytes", "least memory", finding);
    } else {
        said |= size != 0 && say_winners(erring, shared | size, "fpr", "lowest false-positive rate", finding);
        said |= rate != 0 && say_winners(erring, shared | rate, "bytes", "least memory", finding);
        if (exact.count > 0 && exact.count < rows.count)
            finding_range(finding, rows_points(exact), "bytes", "The memory for no false positives at all");
    }
    if (!said && !finding_focus(finding, rows_points(rows)))
        finding_range(finding, rows_points(rows), "fpr", "The false-positive rate");
    const Rows leanest =
        groups_lowest(rows_points(rows_between(erring, "false_positives", 30, INFINITY)), "space_overhead");
    if (leanest.count > 0 && rows_vary(erring, "type") && rows_mean(leanest, "space_overhead") > 0)
        finding_say(finding, phrase("Nearest to the least space that its rate allows is %s: %s in %s bits a key, %s "
                                    "over the bound.",
                                    describe_case(leanest).text, describe_value(leanest, "fpr").text,
                                    describe_value(leanest, "bits_per_key").text,
                                    describe_value(leanest, "space_overhead").text));
}

static void conclude(Rows rows, Finding *finding) {
    const Rows measured = rows_having(rows, "fpr");
    const Groups points = rows_points(measured);
    rates_say_false_negatives(points, finding);
    if (points.count == 1)
        say_one(measured, finding);
    else if (points.count > 1)
        compare_filters(measured, finding);
    rates_say_excess(measured, finding);
    finding_unfit(finding, rows, "fpr");
}

static double least_rate(double bits_per_key) { return exp2(-bits_per_key); }
static double as_configured(double rate) { return rate; }

static void draw(Rows rows, Plots *plots) {
    Case c;
    rows_case(rows, &c);
    const Plot rate = rates_plot("rate", rows_vary(rows, "setup") ? NAN : c.goal.max_fpr);
    const Rows erring = rows_without(rows_without(rows, "fpr_model", "0"), "type", "none");
    const char *swept = plots_swept(erring.count > 0 ? erring : rows, 3);
    const bool sized = swept == NULL || strcmp(swept, "filter.bits_per_key") == 0 || strcmp(swept, "filter.fpr") == 0 ||
                       strcmp(swept, "filter.memory") == 0 || strcmp(swept, "filter.fingerprint_bits") == 0;
    const bool frontier = rows_vary(erring, "bits_per_key") && (swept != NULL ? sized : rows_points(erring).count > 8);
    if (rows_positive(rows, "false_negatives").count > 0)
        plots_add(
            plots, rows,
            (Plot){"false-negatives", "Keys that exist but test absent", sized ? NULL : swept, "false_negatives"});
    Plot plot = rate;
    plot.x = frontier ? "bits_per_key" : swept;
    if (frontier) {
        plot.title = "False-positive rate against space";
        plot.y_scale = SCALE_LOG;
        plot.guide = least_rate;
        plot.guide_name = "the least that any filter can do";
    }
    plots_add(plots, frontier ? erring : rows, plot);
    if (rows_vary(rows_having(rows, "fpr_target"), "fpr_target"))
        plots_add(plots, rows,
                  (Plot){"delivered", "Delivered against configured rate", "fpr_target", "fpr", SCALE_LOG, SCALE_LOG,
                         .guide = as_configured, .guide_name = "as configured"});
    if (rows_vary(rows_having(rows, "bytes"), "bytes"))
        plots_add(plots, rows,
                  (Plot){"memory", NULL, swept != NULL && plots_swept(rows, 3) == swept ? swept : NULL, "bytes"});
}

static const Compared compared[] = {
    {"false_negatives", NOISE_FAULT}, {"fpr", NOISE_RATE}, {"bytes", NOISE_NONE}, {"refused", NOISE_FAULT}, {0}};

const Presenter accuracy_presenter = {&accuracy_table,      "Accuracy",           .judged = true, .compared = compared,
                                      .tabulate = tabulate, .conclude = conclude, .draw = draw};
