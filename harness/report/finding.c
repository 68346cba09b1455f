// Sentences that several presenters share.
#include "harness/report/finding.h"

#include <string.h>

enum { LISTED_MOST = 5 };

static void add(Finding *finding, Phrase text, bool alarm) {
    size_t place = alarm ? 0 : finding->count;
    while (place < finding->count && finding->sentences[place].alarm)
        place++;
    if (place == SENTENCES_MOST)
        return;
    finding->count = min_u64(SENTENCES_MOST, finding->count + 1);
    memmove(&finding->sentences[place + 1], &finding->sentences[place],
            (finding->count - place - 1) * sizeof(Sentence));
    finding->sentences[place] = (Sentence){text, alarm};
}

void finding_say(Finding *finding, Phrase sentence) { add(finding, sentence, false); }
void finding_alarm(Finding *finding, Phrase sentence) { add(finding, sentence, true); }

Phrase finding_figure(Rows point, const char *column) {
    return phrase("%s for %s", describe_value(point, column).text, describe_case(point).text);
}

Phrase finding_list(Groups points, const char *column) {
    Rows listed[LISTED_MOST];
    size_t count = 0;
    for (size_t i = 0; i < points.count; i++)
        if (!isnan(rows_mean(points.list[i], column)) && count++ < LISTED_MOST)
            listed[count - 1] = points.list[i];
    const Rows lowest = groups_lowest(points, column), highest = groups_highest(points, column);
    if (count > 1 && strcmp(describe_value(lowest, column).text, describe_value(highest, column).text) == 0)
        return count <= LISTED_MOST ? phrase("%s for %s", describe_value(lowest, column).text,
                                             describe_cases((Groups){listed, count}, LISTED_MOST).text)
                                    : phrase("%s for each of %s cases", describe_value(lowest, column).text,
                                             text_count((double)count).text);
    if (count > LISTED_MOST)
        return phrase("from %s to %s", finding_figure(lowest, column).text, finding_figure(highest, column).text);
    Phrase list = {""};
    for (size_t i = 0; i < count; i++)
        phrase_append(&list, "%s%s",
                      i == 0           ? ""
                      : i + 1 == count ? " and "
                                       : ", ",
                      finding_figure(listed[i], column).text);
    return list;
}

void finding_range(Finding *finding, Groups points, const char *column, const char *subject) {
    const Phrase list = finding_list(points, column);
    if (list.text[0] != '\0')
        finding_say(finding, phrase("%s is %s.", subject, list.text));
}

bool finding_focus(Finding *finding, Groups points) {
    if (finding->focus == NULL || groups_lowest(points, finding->focus).count == 0)
        return false;
    finding_say(finding, phrase("%s: %s.", describe_column(points.list[0], finding->focus).label.text,
                                finding_list(points, finding->focus).text));
    return true;
}

void finding_fault(Finding *finding, Groups points, const char *column, const char *what) {
    const Groups faulty = groups_positive(points, column);
    if (faulty.count > LISTED_MOST)
        finding_alarm(finding, phrase("%s, in %s cases: %s.", what, text_count((double)faulty.count).text,
                                      finding_list(faulty, column).text));
    else if (faulty.count > 0)
        finding_alarm(finding, phrase("%s: %s.", what, finding_list(faulty, column).text));
}

void finding_unfit(Finding *finding, Rows rows, const char *column) {
    const Rows unfit = rows_where(rows, column, "");
    const bool one_reason = unfit.count > 0 && !rows_vary(unfit, "note");
    if (unfit.count > 0)
        finding_say(finding,
                    phrase("There are no %s figures for %s%s%s.", rows.sheet->table->name,
                           describe_cases(rows_cases(unfit), 3).text, one_reason ? ": " : "; the notes say why",
                           one_reason ? rows_text(unfit, "note") : ""));
}
