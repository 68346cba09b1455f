// What this machine has.
#pragma once

#include <stdint.h>

// The address space that a thread takes before it allocates anything: its stack, and its part of the heap.
enum { MACHINE_THREAD_BYTES = 88 << 20 };

// The cores that this process may use.
unsigned machine_cores(void);

// What this process can still use: the least of what the machine, its cgroups and its ulimits leave it.
uint64_t machine_memory_available(void);

typedef struct {
    char text[256];
} MachineText;

// The processor's model, or the architecture where the system does not tell.
MachineText machine_processor(void);
