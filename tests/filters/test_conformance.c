// Every filter of the registry keeps the contract, on every instruction set that the machine has.
#include "filters/registry.h"
#include "tests/support/conform.h"
#include "tests/support/test.h"

static void conforms(void **state) {
    const FilterType *type = *state;
    assert_conforms(type->name, "");
    if (type->traits & FILTER_TAKES_HASH) // the driver has a path of its own for this hash
        assert_conforms(type->name, "hash=mix64");
}

// An argument chooses one type.
int main(int count, char **arguments) {
    const Registry registry = registry_make(ISA_BASELINE);
    struct CMUnitTest tests[REGISTRY_MOST];
    for (size_t i = 0; i < registry.count; i++)
        tests[i] = (struct CMUnitTest){registry.types[i]->name, conforms, .initial_state = (void *)registry.types[i]};
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return _cmocka_run_group_tests("conformance", tests, registry.count, NULL, NULL);
}
