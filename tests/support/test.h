// cmocka with the headers that it needs, and the assertions that tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/number.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// cmocka's own failure is not marked as never returning, which misleads the static analyser.
#define require(condition, ...)                                                                                        \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fail_msg(__VA_ARGS__);                                                                                     \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

// `call` gives true or a pointer, or else sets the Error named `error`.
#define assert_ok(call) require(call, "%s", error.message)

#define assert_between(value, low, high)                                                                               \
    do {                                                                                                               \
        const double got_ = (double)(value), low_ = (double)(low), high_ = (double)(high);                             \
        require(got_ >= low_ && got_ <= high_, "%s is %.9g, not %.9g to %.9g", #value, got_, low_, high_);             \
    } while (0)

// Within a share of the expected value.
#define assert_near(value, expected, share)                                                                            \
    assert_between(value, (double)(expected) * (1 - (share)), (double)(expected) * (1 + (share)))

#define assert_contains(text, part) require(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)
