// Presents speed.csv. Timings from different machines are never ranked against each other.
#include <string.h>

#include "harness/measure/results.h"
#include "harness/report/results.h"

static void tabulate(Rows rows, Grid *grid) {
    static const GridColumn columns[] = {
        {"bytes", "memory", .where = {"op", "lookup", "mode", "batch"}},
        {"ns_per_key", "batch lookup", .where = {"op", "lookup", "mode", "batch"}},
        {"floor_ns", "one random load", .where = {"op", "lookup", "mode", "batch"}},
        {"ns_per_key", "single lookup", .where = {"op", "lookup", "mode", "single"}},
        {"ns_per_key", "chained lookup", .where = {"op", "lookup", "mode", "chained"}},
        {"ns_per_key", "batch insert", .where = {"op", "insert", "mode", "batch"}},
        {"ns_per_key", "build", .where = {"op", "build"}},
        {"ns_per_key", "batch remove", .where = {"op", "remove", "mode", "batch"}},
        {"mops", "M lookups a second", .where = {"op", "lookup", "mode", "batch"}},
        {"hit_ratio", "hit ratio", .where = {"op", "lookup", "mode", "batch"}},
        {"ns_per_key", "single insert", .where = {"op", "insert", "mode", "single"}},
        {"ns_per_key", "single remove", .where = {"op", "remove", "mode", "single"}},
    };
    grid_fill(grid, rows, columns, LENGTH(columns));
    grid->remark = "Times are for one key, hashing included: the median of the rounds.";
}

static Rows timings_of(Rows rows, const char *op, const char *mode) {
    return rows_having(rows_where(rows_where(rows, "op", op), "mode", mode), "ns_per_key");
}

static void say_ranking(Rows rivals, const char *opening, Finding *finding) {
    const Groups points = rows_points(rivals);
    const Rows fastest = groups_lowest(points, "ns_per_key"), slowest = groups_highest(points, "ns_per_key");
    const ColumnSet labels = rows_varying(rivals, rivals.sheet->labels);
    if (points.count == 0)
        return;
    Phrase sentence =
        phrase("%s %s keys, a batch lookup takes %s for %s, %s times one random load from a table of its %s", opening,
               describe_value(fastest, "keys").text, describe_value(fastest, "ns_per_key").text,
               (labels != 0 ? describe_labels(fastest, labels) : describe_case(fastest)).text,
               phrase("%.1f", rows_mean(fastest, "ns_per_key") / rows_mean(fastest, "floor_ns")).text,
               describe_value(fastest, "bytes").text);
    if (points.count > 1)
        phrase_append(&sentence, "; the slowest is %s, at %s%s", describe_labels(slowest, labels).text,
                      describe_value(slowest, "ns_per_key").text,
                      describe_figure(slowest, "ns_per_key").low > describe_figure(fastest, "ns_per_key").high
                          ? ""
                          : ", though their intervals overlap");
    finding_say(finding, phrase("%s.", sentence.text));
}

static void conclude(Rows rows, Finding *finding) {
    const Groups machines = rows_split(timings_of(rows, "lookup", "batch"), sheet_set(rows.sheet, MACHINE_COLUMN));
    if (machines.count > 1)
        finding_say(finding, phrase("The timings come from %zu machines and are kept apart; compare them only within "
                                    "one.",
                                    machines.count));
    for (size_t i = 0; i < min_u64(3, machines.count); i++) {
        const Groups sizes = rows_split(machines.list[i], sheet_set(rows.sheet, "keys"));
        const Phrase opening =
            machines.count > 1 ? phrase("On %s, with", rows_text(machines.list[i], MACHINE_COLUMN)) : phrase("With");
        if (sizes.count > 1)
            say_ranking(groups_lowest(sizes, "keys"), opening.text, finding);
        say_ranking(groups_highest(sizes, "keys"), opening.text, finding);
    }
    finding_unfit(finding, rows_where(rows_where(rows, "op", "lookup"), "mode", "batch"), "ns_per_key");
}

static void draw(Rows rows, Plots *plots) {
    static const struct {
        const char *op, *mode, *name, *title;
    } kinds[] = {{"lookup", "batch", "lookup", "Batch lookups"},
                 {"lookup", "chained", "latency", "Latency of one lookup that waits for the one before"},
                 {"insert", "batch", "insert", "Batch inserts"},
                 {"build", "batch", "build", "Building a static filter"}};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const Rows timings = timings_of(rows, kinds[i].op, kinds[i].mode);
        const char *swept = plots_swept(timings, 3);
        const bool by_size = swept != NULL && strcmp(swept, "keys.count") == 0;
        plots_add(plots, timings,
                  (Plot){kinds[i].name, kinds[i].title, by_size ? "bytes" : swept, "ns_per_key",
                         .y_scale = by_size ? SCALE_LOG : SCALE_AUTO, .limit = "floor_ns",
                         .limit_name = "the floor: one random load"});
    }
}

static const Compared compared[] = {{"ns_per_key", NOISE_TIMING}, {0}};

const Presenter speed_presenter = {
    &speed_table,         "Speed",     {"op", "mode"}, .compared = compared, .tabulate = tabulate,
    .conclude = conclude, .draw = draw};
