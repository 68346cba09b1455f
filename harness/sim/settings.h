// The sections of a scenario that describe the traffic and the stack.
#pragma once

#include "base/setting.h"

typedef struct {
    int64_t duration_ns;
} TrafficSettings;

typedef struct {
    int64_t ttl_ns;
} CacheSettings;

typedef struct {
    int64_t service_time_ns;
} DatabaseSettings;

// How a filter is run in the stack. These settings stand beside the filter's own.
typedef struct {
    int64_t sync_ns;
} Deployment;

typedef enum { EVENT_ATTACK } EventType;

typedef struct {
    EventType type;   // the scenario reader sets these two, and takes a setting only if its `only` has 1 << type
    const char *name; // the type's name, unless the user gave one
    int64_t at_ns, for_ns;
} EventSettings;

extern const char *const event_type_names[]; // in the order of EventType; ends with NULL
extern const SettingTable traffic_settings, cache_settings, database_settings, deployment_settings, event_settings;
