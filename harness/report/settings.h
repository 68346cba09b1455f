// The `report` section: what the plots and the summary put first.
#pragma once

#include "base/setting.h"

typedef struct {
    const char *x;
} ReportSettings;

extern const SettingTable report_settings;
