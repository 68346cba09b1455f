// The conformance check as an assertion, for a design's tests of its other settings.
#pragma once

#include "filters/filter.h"

typedef struct {
    const char *name, *value;
} Assignment;

// Takes the next NAME=VALUE from a list with spaces between. False at the end. The texts last until the program ends.
bool next_assignment(const char **list, Assignment *assignment);

// A request for a built-in type. `settings` is empty, or a list such as "hash=mix64 hashes=3".
FilterSpec spec_of(const char *type, const char *settings);

// Checks that request on every instruction set that the machine has.
void assert_conforms(const char *type, const char *settings);
