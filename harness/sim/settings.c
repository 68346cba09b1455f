// The declarations of the traffic sections.
#include "harness/sim/settings.h"

const char *const event_type_names[] = {"attack", NULL};

static const Setting traffic_list[] = {
    {"duration", SETTING_TIME, offsetof(TrafficSettings, duration_ns), "60s", "How long it runs.", .above_low = true},
};
static const Setting cache_list[] = {
    {"ttl", SETTING_TIME, offsetof(CacheSettings, ttl_ns), "5m", "An entry's life.", .off = "none"},
};
static const Setting database_list[] = {
    {"service_time", SETTING_TIME, offsetof(DatabaseSettings, service_time_ns), "2ms", .help = "A query's mean time."},
};
static const Setting deployment_list[] = {
    {"sync", SETTING_TIME, offsetof(Deployment, sync_ns), "0", "The filter's lag behind a write.", .off = "never"},
};
static const Setting event_list[] = {
    {"at", SETTING_TIME, offsetof(EventSettings, at_ns), NULL, "When it starts.", .required = true},
    {"for", SETTING_TIME, offsetof(EventSettings, for_ns), NULL, "How long it lasts.", .only = 1 << EVENT_ATTACK},
};

const SettingTable traffic_settings = {"traffic", "Simulated reads and writes.", traffic_list, LENGTH(traffic_list)};
const SettingTable cache_settings = {"cache", "The cache.", cache_list, LENGTH(cache_list)};
const SettingTable database_settings = {"database", "The database.", database_list, LENGTH(database_list)};
const SettingTable deployment_settings = {"filters", "How a filter is run under traffic.", deployment_list,
                                          LENGTH(deployment_list)};
const SettingTable event_settings = {"events", "What happens during the traffic: a list, each with a `type`.",
                                     event_list, LENGTH(event_list)};
