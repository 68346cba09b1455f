// Holds the cases against the goal, over all tables and seeds.
#include "harness/report/goal.h"

#include <string.h>

#include "harness/report/csv_out.h"

enum { NAMED_MOST = 4, CASES_COUNTED_MOST = 1 << 24 };

static Phrase spell_goal(const Goal *goal) {
    Phrase limits = {""};
    for (const Setting *setting = goal_settings.settings; setting < goal_settings.settings + goal_settings.count;
         setting++)
        if (setting->fallback == NULL && setting_is_set(setting, setting_load(setting, goal)))
            phrase_append(&limits, "%s%s %s", limits.text[0] != '\0' ? ", " : "", setting->name,
                          setting_spell(setting, setting_load(setting, goal)).text);
    return limits;
}

// The goal is named only if it is the same for every case.
static Phrase name_goal(Groups cases) {
    Case c;
    rows_case(cases.list[0], &c);
    const Phrase first = spell_goal(&c.goal);
    for (size_t i = 1, step = 1 + cases.count / 1000; i < cases.count; i += step)
        if (rows_case(cases.list[i], &c) && strcmp(spell_goal(&c.goal).text, first.text) != 0)
            return phrase("The goal");
    return phrase("The goal (%s)", first.text);
}

// The index of a row's case, or `count` if it has none.
static size_t case_of(const Sheet *sheet, size_t row, size_t count) {
    return min_u64(count, count_from(sheet_number(sheet, row, sheet_column(sheet, CSV_CASE_COLUMN))) - 1);
}

static void mark_cases(Rows rows, bool miss, bool *missed, size_t count) {
    for (size_t i = 0; i < rows.count; i++)
        missed[case_of(rows.sheet, rows.list[i], count)] = miss;
}

static void say(Finding *finding, Groups cases, Groups met, size_t sometimes) {
    Phrase sentence = name_goal(cases);
    if (met.count == 0)
        phrase_append(&sentence, "%s", sometimes > 0 ? " is not met with every seed" : " is not met");
    else
        phrase_append(&sentence, " is met");
    if (cases.count > 1 && (met.count == 0 || met.count == cases.count))
        phrase_append(&sentence, " by %s case", met.count == 0 ? "any" : "every");
    else if (cases.count > 1)
        phrase_append(&sentence, " by %s of %s cases", text_count((double)met.count).text,
                      text_count((double)cases.count).text);
    const Rows smallest = groups_lowest(met, "bytes");
    if (met.count > 0 && met.count < cases.count && met.count <= NAMED_MOST)
        phrase_append(&sentence, ": %s", describe_cases(met, NAMED_MOST).text);
    else if (rows_mean(smallest, "bytes") == 0 && rows_mean(groups_highest(met, "bytes"), "bytes") > 0)
        phrase_append(&sentence, ", among them %s", describe_case(smallest).text);
    else if (rows_mean(smallest, "bytes") < rows_mean(groups_highest(met, "bytes"), "bytes"))
        phrase_append(&sentence, "; the smallest of them is %s, at %s", describe_case(smallest).text,
                      describe_value(smallest, "bytes").text);
    if (sometimes > 0)
        phrase_append(&sentence, "; %s %s it with some seeds only", text_count((double)sometimes).text,
                      sometimes == 1 ? "case meets" : "cases meet");
    finding_say(finding, phrase("%s.", sentence.text));
}

void goal_conclude(Results *results, Finding *finding) {
    const size_t count = min_u64(CASES_COUNTED_MOST, count_from(rows_mean(rows_all(&results->run), "cases")));
    bool *missed = sheet_allocate(&results->run, count + 1, sizeof *missed);
    Groups cases = {0};
    for (size_t i = 0; missed != NULL && presenters[i] != NULL; i++) {
        Sheet *sheet = &results->sheets[i];
        if (!presenters[i]->judged || sheet->rows == 0)
            continue;
        const Rows judged = rows_having(rows_all(sheet), "meets_goal");
        mark_cases(rows_where(judged, "meets_goal", "0"), true, missed, count);
        // What a real stack did overrules the model's prediction.
        mark_cases(rows_where(rows_where(judged, "source", "live"), "meets_goal", "1"), false, missed, count);
        cases = cases.count > 0 ? cases : rows_split(judged, sheet->labels & ~sheet_set(sheet, "source"));
    }
    Groups met = {sheet_allocate(&results->run, cases.count, sizeof(Rows))};
    size_t sometimes = 0;
    for (size_t i = 0; met.list != NULL && i < cases.count; i++) {
        size_t misses = 0;
        for (size_t j = 0; j < cases.list[i].count; j++)
            misses += missed[case_of(cases.list[i].sheet, cases.list[i].list[j], count)];
        if (misses == 0)
            met.list[met.count++] = cases.list[i];
        sometimes += misses > 0 && misses < cases.list[i].count;
    }
    finding->goal_missed = cases.count > 0 && met.count + sometimes == 0;
    if (cases.count > 0)
        say(finding, cases, met, sometimes);
}
