// The experiments, in the order in which they run.
#include "harness/experiment.h"

static bool refuse(const Case *c, Needs *needs, Error *error) {
    (void)c, (void)needs;
    return error_set(error, ERROR_INPUT, "traffic needs &traffic_experiment in harness/experiment.c");
}

const Experiment *const experiments[EXPERIMENT_COUNT] = {
    [EXPERIMENT_ACCURACY] = &accuracy_experiment,
    [EXPERIMENT_FILL] = &fill_experiment,
    [EXPERIMENT_SPEED] = &speed_experiment,
    [EXPERIMENT_TRAFFIC] = &(const Experiment){"traffic", .check = refuse},
};
