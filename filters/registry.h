// The filter types that one run of the program can use.
#pragma once

#include "filters/filter.h"

enum { REGISTRY_MOST = 64 };

typedef struct {
    Isa isa;
    size_t count;
    const FilterType *types[REGISTRY_MOST];
} Registry;

// The built-in types, as compiled for `isa`.
Registry registry_make(Isa isa);

// Ignores letter case. NULL if there is no such type; the message then names the nearest.
const FilterType *registry_find(const Registry *registry, const char *name, Error *error);
