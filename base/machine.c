// Reads the machine's cores, memory limits and processor from the kernel.
#include "base/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "base/number.h"

unsigned machine_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

// The rest of the first line of `path` that holds `label`; empty if there is none.
static void read_labelled(const char *path, const char *label, char *rest, size_t size) {
    rest[0] = '\0';
    FILE *file = fopen(path, "r");
    if (file == NULL)
        return;
    for (char line[1024]; rest[0] == '\0' && fgets(line, sizeof line, file) != NULL;) {
        const char *found = strstr(line, label);
        if (found != NULL)
            snprintf(rest, size, "%.*s", (int)strcspn(found + strlen(label), "\n"), found + strlen(label));
    }
    fclose(file);
}

static uint64_t read_limit(const char *path, const char *label, uint64_t unit) {
    char rest[64];
    read_labelled(path, label, rest, sizeof rest);
    const uint64_t value = strtoull(rest, NULL, 10);
    return value == 0 ? UINT64_MAX : value * unit;
}

// A cgroup is bound by its own limit and by each of its parents'.
static uint64_t cgroup_limit(const char *label, const char *root, const char *file) {
    char group[1024];
    read_labelled("/proc/self/cgroup", label, group, sizeof group);
    uint64_t limit = UINT64_MAX;
    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[1200];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        limit = min_u64(limit, read_limit(path, "", 1));
    }
    return limit;
}

// What a limit leaves, once this process's own use is taken off: `used` is a label in its status.
static uint64_t left_of(uint64_t limit, const char *used, uint64_t reserved) {
    const uint64_t known = limit == UINT64_MAX ? UINT64_MAX : read_limit("/proc/self/status", used, 1024);
    return limit - min_u64(limit, (known == UINT64_MAX ? 0 : known) + reserved);
}

uint64_t machine_memory_available(void) {
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    const uint64_t group = min_u64(cgroup_limit("0::", "/sys/fs/cgroup", "memory.max"),
                                   cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
    return min_u64(min_u64(read_limit("/proc/meminfo", "MemAvailable:", 1024), left_of(group, "RssAnon:", 0)),
                   min_u64(left_of(space.rlim_cur, "VmSize:", MACHINE_THREAD_BYTES),
                           left_of(data.rlim_cur, "VmData:", MACHINE_THREAD_BYTES / 4)));
}

MachineText machine_processor(void) {
    MachineText model;
    read_labelled("/proc/cpuinfo", "model name\t: ", model.text, sizeof model.text);
    struct utsname system;
    if (model.text[0] == '\0' && uname(&system) == 0)
        snprintf(model.text, sizeof model.text, "%s", system.machine);
    return model;
}
