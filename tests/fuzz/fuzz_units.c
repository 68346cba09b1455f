// Numbers with units. What is read must be spelled so that it reads back the same.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    for (SettingKind kind = SETTING_COUNT; kind < SETTING_FLAG; kind++) {
        const Setting setting = {"value", kind};
        Error error;
        Value value, again;
        if (!setting_parse(&setting, text, &value, &error))
            continue;
        insist(setting_parse(&setting, setting_spell(&setting, value).text, &again, &error));
        insist(setting_amount(&setting, again) == setting_amount(&setting, value));
    }
    free(text);
    return 0;
}
