// Presents tune.csv: the ranked table, the recommendation with its reason, and the calls to paste.
#include <string.h>

#include "harness/report/presenters/rates.h"
#include "harness/tune/results.h"

static bool is(Rows row, const char *column, const char *word) { return strcmp(rows_text(row, column), word) == 0; }

static Phrase spell_verdict(Rows row, const char *column) {
    return is(row, column, "1") ? phrase("%s", is(row, "recommended", "1") ? "recommended" : "met")
                                : phrase("missed: %s", rows_text(row, "binds"));
}

static Phrase spell_evidence(Rows row, const char *column) {
    if (is(row, column, EVIDENCE_SCALED))
        return phrase("%s keys", describe_value(row, "measured_keys").text);
    return phrase("%s", is(row, column, EVIDENCE_MEASURED) ? "all keys" : rows_text(row, column));
}

static void tabulate(Rows rows, Grid *grid) {
    static const GridColumn columns[] = {
        {"meets_goal", "goal", .spell = spell_verdict},
        {"bytes", "memory"},
        {"wrongly_rejected", "wrongly rejected", SHOW_ALARM},
        {"bits_per_key", "bits a key"},
        {"hashes", "hashes"},
        {"fingerprint_bits", "print bits"},
        {"bucket_size", "bucket size"},
        {"fpr", "false positives"},
        {"fpr_high", "95% interval", .spell = rates_spell_interval},
        {"db_qps_peak", "peak queries/s"},
        {"lookup_ns", "lookup"},
        {"evidence", "measured on", SHOW_VARYING, .spell = spell_evidence},
        {"latency_p99_ms", "p99"},
        {"failed_share", "failed", SHOW_POSITIVE},
    };
    grid_fill(grid, rows, columns, LENGTH(columns));
    Phrase *remark = sheet_allocate(rows.sheet, 1, sizeof *remark);
    if (remark == NULL || rows_having(rows, "timed_keys").count == 0)
        return;
    *remark = phrase("Lookups are timed one key after another on %s keys, in this program: with no JVM and no network.",
                     phrase_figure(UNIT_COUNT, rows_summary(rows, "timed_keys").least).text);
    grid->remark = remark->text;
}

// What the rate rests on.
static Phrase evidence(Rows row) {
    const Phrase probes = describe_value(row, "probes"), most = describe_value(row, "fpr_high");
    const bool scaled = rows_mean(row, "measured_keys") < rows_mean(row, "keys");
    const Phrase where =
        scaled ? phrase("a replica with %s keys", describe_value(row, "measured_keys").text) : phrase("all the keys");
    if (rows_mean(row, "fpr_model") == 0)
        return phrase("It is exact, and none of %s probes passed.", probes.text);
    if (is(row, "evidence", EVIDENCE_MODEL))
        return phrase(
            "Its rate of %s is the model's, too small to prove in the time: on %s, %s of %s probes passed, which shows "
            "only that it is under %s. More --time measures further.",
            describe_value(row, "fpr_model").text, where.text, rows_text(row, "false_positives"), probes.text,
            most.text);
    return phrase("Its rate is %s, and at most %s, from %s probes on %s%s.", describe_value(row, "fpr").text, most.text,
                  probes.text, where.text, scaled ? ", extrapolated to the full size by the model" : "");
}

static Phrase size_of(Rows row) {
    return phrase("%s, or %s bits a key", describe_value(row, "bytes").text, describe_value(row, "bits_per_key").text);
}

static Phrase call_of(Rows row) {
    const double shards = rows_mean(row, "shards");
    return shards > 1 ? phrase("on each of %.0f shards, %s", shards, rows_text(row, "call"))
                      : phrase("%s", rows_text(row, "call"));
}

static Phrase under_traffic(Rows row) {
    const Phrase failed =
        rows_mean(row, "failed_share") > 0 ? phrase("%s of", describe_value(row, "failed_share").text) : phrase("no");
    return phrase("the database peaks at %s queries a second, p99 is %s and %s reads fail",
                  describe_value(row, "db_qps_peak").text, describe_value(row, "latency_p99_ms").text, failed.text);
}

static Phrase limit_of(Rows row) {
    const double keys = rows_mean(row, "keys"), breaks = rows_mean(row, "breaks_at_keys");
    Case c;
    rows_case(row, &c);
    if (goal_on_traffic(&c.goal) && (isnan(breaks) || breaks <= keys + 1))
        return phrase("Traffic was simulated with no more keys than these: tune with growth to leave room.");
    if (isnan(breaks) && goal_on_memory_alone(&c.goal))
        return phrase(
            "It stays within the memory at 10 times the keys; the headroom table shows what becomes of its rate.");
    if (isnan(breaks))
        return phrase("The goal still holds at 10 times the keys, in the memory that the headroom table gives.");
    if (breaks <= keys + 1)
        return phrase("It has no room for more keys: rebuild it to add any.");
    return phrase("%s %s keys, %s more; rebuild before then%s.",
                  goal_on_traffic(&c.goal) ? "The rate that was simulated is passed at" : "The goal breaks at",
                  text_number(breaks).text, text_share(breaks / keys - 1).text,
                  breaks < 1.1 * keys ? ", or tune for more growth" : "");
}

static void recommend(Rows rows, Rows chosen, Finding *finding) {
    const Rows best = rows_slice(rows, 0, 1);
    const bool apart = best.list[0] != chosen.list[0], callable = !is(chosen, "call", "");
    Case c;
    rows_case(chosen, &c);
    const char *merit = goal_on_memory_alone(&c.goal) ? "most accurate" : "smallest";
    if (is(chosen, "type", "none")) {
        finding_say(finding, phrase("The goal is met with no filter at all: %s.", under_traffic(chosen).text));
        return;
    }
    finding_say(finding, phrase("Use %s: %s, for %s keys. It is the %s that meets the goal%s.",
                                describe_case(chosen).text, size_of(chosen).text, describe_value(chosen, "keys").text,
                                merit, apart ? " of those that you can deploy as they are" : ""));
    finding_say(finding, callable ? phrase("Create it with: %s", call_of(chosen).text)
                                  : phrase("Its settings are %s.", rows_text(chosen, "settings")));
    finding_say(finding, evidence(chosen));
    if (rows_mean(chosen, "traffic_seeds") > 0)
        finding_say(finding, phrase("At worst, over %s seeds in each setup, %s.", rows_text(chosen, "traffic_seeds"),
                                    under_traffic(chosen).text));
    finding_say(finding, limit_of(chosen));
    if (apart)
        finding_say(finding,
                    phrase("The %s of all, for which you would need an implementation, is %s: %s. %s %s", merit,
                           rows_text(best, "settings"), size_of(best).text, evidence(best).text, limit_of(best).text));
    const Rows others = rows_where(rows_without(rows_where(rows, "meets_goal", "1"), "call", ""), "recommended", "0");
    for (size_t i = 0; i < min_u64(others.count, 6); i++) {
        const Rows other = rows_slice(others, i, 1);
        finding_say(finding, phrase("Or with %s, in %s: %s", describe_case(other).text,
                                    describe_value(other, "bytes").text, call_of(other).text));
    }
}

static Phrase what_binds(Rows rows, Rows miss, const Goal *goal) {
    const Phrase setup = rows_vary(rows, "setup") || !is(miss, "setup", SETUP_DEFAULT)
                             ? phrase(" in setup %s", rows_text(miss, "setup"))
                             : (Phrase){""};
    if (is(miss, "binds", BINDS_MEMORY)) {
        const Rows within = groups_lowest(rows_points(rows), "fpr_within_memory");
        Phrase sentence = phrase("Memory binds: the limit is %s", text_bytes((double)goal->max_memory).text);
        if (within.count > 0)
            phrase_append(&sentence, ", and by the model the best rate within it is %s, for %s",
                          describe_value(within, "fpr_within_memory").text, describe_case(within).text);
        return phrase("%s.", sentence.text);
    }
    if (is(miss, "binds", BINDS_TRAFFIC))
        return phrase(
            "Traffic for keys that exist binds, and no filter stops that: even with almost no false positives, %s%s. "
            "Change the cache, its defences or the database.",
            under_traffic(miss).text, setup.text);
    if (is(miss, "binds", BINDS_REJECTS))
        return phrase("It calls keys that exist absent%s, and such a filter never meets a goal.", setup.text);
    // A rate too small for the probes to see is known only from the model.
    const bool unseen = rows_mean(miss, "false_positives") == 0;
    if (unseen && isnan(rows_mean(miss, "fpr_model")))
        return phrase(
            "Its rate is unproved: it has no model, and the probes show only that it is under %s. More --time "
            "measures further.",
            describe_value(miss, "fpr_high").text);
    Phrase sentence = phrase("Its rate binds, at %s", describe_value(miss, unseen ? "fpr_model" : "fpr").text);
    if (rows_mean(miss, "traffic_seeds") > 0)
        phrase_append(&sentence, ", where %s%s", under_traffic(miss).text, setup.text);
    return phrase("%s. That is the best that the design gives with the settings that are fixed: leave more of them to "
                  "the search, or try other designs.",
                  sentence.text);
}

static void conclude(Rows rows, Finding *finding) {
    const Rows chosen = rows_where(rows, "recommended", "1"), first = rows_slice(rows, 0, 1);
    Case c;
    rows_case(first, &c);
    finding->goal_missed = chosen.count == 0;
    if (chosen.count > 0) {
        recommend(rows, chosen, finding);
    } else if (is(first, "binds", BINDS_DESIGN)) {
        finding_say(finding, phrase("No filter meets the goal: none of them can do what the scenario needs."));
    } else {
        finding_say(finding, phrase("No filter meets the goal. The nearest miss is %s: %s.",
                                    rows_text(first, "settings"), size_of(first).text));
        finding_say(finding, what_binds(rows, first, &c.goal));
    }
}

static void draw(Rows rows, Plots *plots) {
    Case c;
    rows_case(rows, &c);
    if (goal_on_memory_alone(&c.goal))
        plots_add(plots, rows_where(rows, "meets_goal", "1"),
                  (Plot){"candidates", "The lowest rate within the memory", NULL, "fpr"});
    else if (rows.count > 1)
        plots_add(plots, rows,
                  (Plot){"candidates", "The least memory for the goal", NULL, "bytes",
                         .goal = c.goal.max_memory != COUNT_UNSET ? (double)c.goal.max_memory : 0});
}

static const Compared compared[] = {{"meets_goal", NOISE_VERDICT}, {"bytes", NOISE_LEVEL}, {"fpr", NOISE_RATE}, {0}};

const Presenter tune_presenter = {&tune_table,          "Each design at its best, ranked",
                                  .compared = compared, .tabulate = tabulate,
                                  .conclude = conclude, .draw = draw};
