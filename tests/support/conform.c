// The conformance check as an assertion.
#include "tests/support/conform.h"

#include <stdio.h>

#include "filters/registry.h"
#include "harness/measure/conformance.h"
#include "tests/support/program.h"

static void print_failure(void *context, const ConformanceResult *result) {
    (void)context;
    if (result->outcome == CONFORMANCE_FAILED)
        print_error("%s, %s: %s\n", result->keys, result->trial, result->detail);
}

bool next_assignment(const char **list, Assignment *assignment) {
    char name[64], value[64];
    int length = 0;
    if (**list == '\0')
        return false;
    require(sscanf(*list, " %63[^=]=%63s%n", name, value, &length) == 2, "'%s' is not NAME=VALUE", *list);
    *assignment = (Assignment){scratch_text("%s", name), scratch_text("%s", value)};
    *list += length;
    return true;
}

FilterSpec spec_of(const char *type, const char *settings) {
    Error error;
    const Registry registry = registry_make(isa_best());
    const FilterType *found = registry_find(&registry, type, &error);
    assert_ok(found);
    FilterSpec spec = filter_spec(found);
    for (Assignment next; next_assignment(&settings, &next);)
        assert_ok(filter_spec_assign(&spec, next.name, next.value, &error));
    return spec;
}

void assert_conforms(const char *type, const char *settings) {
    Error error;
    const FilterType *builds[ISA_COUNT];
    size_t count = 0;
    for (; count < ISA_COUNT && isa_supported((Isa)count); count++) {
        const Registry registry = registry_make((Isa)count);
        builds[count] = registry_find(&registry, type, &error);
    }
    const FilterSpec spec = spec_of(type, settings);
    require(conformance_check(&spec, builds, count, print_failure, NULL, &error), "[%s] %s", settings, error.message);
}
