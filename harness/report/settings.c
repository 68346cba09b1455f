// The `report` section.
#include "harness/report/settings.h"

static const Setting settings_list[] = {
    {"x", SETTING_TEXT, offsetof(ReportSettings, x), NULL, .help = "The column on the horizontal axis."},
};

const SettingTable report_settings = {"report", "What the plots and the summary put first.", settings_list,
                                      LENGTH(settings_list)};
