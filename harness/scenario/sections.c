// The sections of a scenario, and the settings outside them.
#include "harness/scenario/sections.h"

#include <string.h>
#include <strings.h>

#include "harness/scenario/scenario.h"

static const Setting top_list[] = {
    {"name", SETTING_TEXT, offsetof(Case, name), NULL,
     .help = "Names the results folder. The default is the file's name without its extension."},
    {"question", SETTING_TEXT, offsetof(Case, question), NULL,
     .help = "What the scenario is meant to answer. It heads the summary and the report."},
    {"seed", SETTING_COUNT, offsetof(Case, seed), "1",
     .help = "Seeds every random choice and hash. Sweep it, as in 1..10, to see the spread."},
};

static const SettingTable top_settings = {"scenario", "Settings at the top of the file.", top_list, LENGTH(top_list)};

const Section sections[SECTION_COUNT] = {
    [SECTION_TOP] = {&top_settings, 0, EXPERIMENT_COUNT},
    [SECTION_KEYS] = {&key_settings, offsetof(Case, keys), EXPERIMENT_COUNT},
    [SECTION_FILTERS] = {&filter_settings, offsetof(Case, filter), EXPERIMENT_COUNT},
    [SECTION_ACCURACY] = {&accuracy_settings, offsetof(Case, accuracy), EXPERIMENT_ACCURACY, true},
    [SECTION_FILL] = {&fill_settings, offsetof(Case, fill), EXPERIMENT_FILL, true},
    [SECTION_SPEED] = {&speed_settings, offsetof(Case, speed), EXPERIMENT_SPEED, true},
    [SECTION_TRAFFIC] = {&traffic_settings, offsetof(Case, traffic), EXPERIMENT_TRAFFIC, true},
    [SECTION_CACHE] = {&cache_settings, offsetof(Case, cache), EXPERIMENT_TRAFFIC},
    [SECTION_DATABASE] = {&database_settings, offsetof(Case, database), EXPERIMENT_TRAFFIC},
    [SECTION_TRACE] = {&trace_settings, offsetof(Case, trace), EXPERIMENT_TRAFFIC, true},
    [SECTION_EVENTS] = {&event_settings, offsetof(Case, events), EXPERIMENT_TRAFFIC},
    [SECTION_GOAL] = {&goal_settings, offsetof(Case, goal), EXPERIMENT_COUNT},
    [SECTION_REPORT] = {&report_settings, offsetof(Case, report), EXPERIMENT_COUNT},
};

SectionId section_find(const char *name, size_t length) {
    SectionId section = SECTION_KEYS;
    while (section < SECTION_COUNT && (strlen(sections[section].table->name) != length ||
                                       strncasecmp(sections[section].table->name, name, length) != 0))
        section++;
    return section;
}

Parts parts_of_section(SectionId section) {
    return (Parts){{{sections[section].table, sections[section].offset, UINT32_MAX}}, 1};
}

Parts parts_of_filter(const FilterType *type) {
    return (Parts){{{&type->settings, offsetof(Case, filter.own), UINT32_MAX},
                    {&filter_settings, offsetof(Case, filter), type->traits},
                    {&deployment_settings, offsetof(Case, deployment), type->traits}},
                   3};
}

Parts parts_of_event(EventType type, size_t index) {
    return (Parts){{{&event_settings, offsetof(Case, events) + index * sizeof(EventSettings), 1U << type}}, 1};
}

const Setting *parts_find(const Parts *parts, const char *name, size_t *offset) {
    for (const Part *part = parts->list; part < parts->list + parts->count; part++) {
        for (size_t i = 0; i < part->table->count; i++) {
            const Setting *setting = &part->table->settings[i];
            if (setting_same_name(setting->name, name) && setting_applies(setting, part->type_bits)) {
                *offset = part->offset;
                return setting;
            }
        }
    }
    return NULL;
}

static Parts parts_of_path(const Case *c, const char *path, const char *last_dot) {
    if (last_dot == NULL)
        return parts_of_section(SECTION_TOP);
    const size_t head = strcspn(path, ".");
    if (strncmp(path, "filter.", head + 1) == 0)
        return parts_of_filter(c->filter.type);
    const SectionId section = section_find(path, head);
    for (size_t i = 0; section == SECTION_EVENTS && i < c->event_count; i++) {
        const char *name = c->events[i].name;
        if (path + head + 1 + strlen(name) == last_dot && strncmp(path + head + 1, name, strlen(name)) == 0)
            return parts_of_event(c->events[i].type, i);
    }
    return section == SECTION_EVENTS || section == SECTION_COUNT ? (Parts){0} : parts_of_section(section);
}

static const Setting *locate(const Case *c, const char *path, size_t *offset) {
    const char *last_dot = strrchr(path, '.');
    const Parts parts = parts_of_path(c, path, last_dot);
    return parts_find(&parts, last_dot != NULL ? last_dot + 1 : path, offset);
}

void case_store(Case *c, const char *path, Value value) {
    size_t offset = 0;
    const Setting *setting = locate(c, path, &offset);
    if (setting != NULL)
        setting_store(setting, value, (char *)c + offset);
}

const Setting *case_setting(const Case *c, const char *path, Value *value) {
    size_t offset = 0;
    const Setting *setting = locate(c, path, &offset);
    if (setting != NULL)
        *value = setting_load(setting, (const char *)c + offset);
    return setting;
}
