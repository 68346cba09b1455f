// Cleans up when the program is interrupted by Ctrl-C, a hang-up or SIGTERM, and then dies of that signal.
#pragma once

typedef struct Cleanup {
    void (*run)(void *context); // on a thread of its own, while the others may still be running
    void *context;
    struct Cleanup *outer;
} Cleanup;

// Clean-ups nest, and the innermost runs first. `cleanup` must live until interrupt_pop.
void interrupt_push(Cleanup *cleanup);
void interrupt_pop(void);

// Between these two, an interruption waits. If one has come already, interrupt_hold never returns.
void interrupt_hold(void);
void interrupt_release(void);
