// What this machine has.
#pragma once

#include <stdint.h>

// The cores that this process may use.
unsigned machine_cores(void);

// What this process can still use: the least of the machine's available memory, its cgroups' limits and RLIMIT_AS.
uint64_t machine_memory_available(void);

typedef struct {
    char text[256];
} MachineText;

// The processor's model, or the architecture where the system does not tell.
MachineText machine_processor(void);
