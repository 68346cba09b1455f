// Where a command's results go.
#include "harness/cli/destination.h"

#include "base/clock.h"

Path destination_path(const Arguments *arguments, const Scenario *scenario, bool several) {
    const char *out = arguments_value(arguments, &out_option);
    Case first;
    scenario_case(scenario, 0, &first);
    Path path = output_path(out != NULL ? out : "results", folder_name_for(first.name).text);
    if (out != NULL && !several)
        snprintf(path.text, sizeof path.text, "%s", out);
    return path;
}

static void discard(void *folder) { folder_close(folder); }

static bool nothing_in_the_way(const Folder *folder, const Scenario *scenario, Error *error) {
    Case first;
    scenario_case(scenario, 0, &first);
    bool ok = folder_may_write(folder, SCENARIO_FILE, error) && folder_may_write(folder, RUN_INFO_FILE, error);
    for (ExperimentKind kind = 0; kind < EXPERIMENT_COUNT; kind++) {
        for (size_t i = 0; ok && first.runs[kind] && i < EXPERIMENT_TABLES && experiments[kind]->tables[i] != NULL;
             i++) {
            char name[64];
            snprintf(name, sizeof name, "%s.csv", experiments[kind]->tables[i]->name);
            ok = folder_may_write(folder, name, error);
        }
    }
    return ok;
}

bool destination_open(Destination *destination, const char *path, const char *command, const Scenario *scenario,
                      Error *error) {
    Folder *folder = &destination->folder;
    destination->info = run_info_make(command, scenario);
    destination->start_ns = clock_ns();
    destination->cleanup = (Cleanup){discard, folder};
    const bool opened = folder_open(folder, path, error);
    interrupt_push(&destination->cleanup);
    return opened && nothing_in_the_way(folder, scenario, error) &&
           run_scenario_write(folder->staging.text, SCENARIO_FILE, scenario, NULL, error);
}

bool destination_publish(Destination *destination, const Arguments *arguments, Error *error) {
    (void)arguments;
    destination->info.elapsed_s = round((double)(clock_ns() - destination->start_ns) / MILLISECOND_NS) / 1000;
    if (!run_info_write(destination->folder.staging.text, &destination->info, 1, error))
        return false;
    interrupt_hold();
    const bool ok = folder_publish(&destination->folder, error);
    interrupt_release();
    return ok;
}

void destination_close(Destination *destination) {
    interrupt_pop();
    folder_close(&destination->folder);
}
