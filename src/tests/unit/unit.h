/* What every unit test includes first. */
#ifndef BSP_TESTS_UNIT_UNIT_H
#define BSP_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/arena.h"

static inline int unit_make_arena(void **state)
{
    *state = bsp_arena_new();
    return *state ? 0 : -1;
}

static inline int unit_free_arena(void **state)
{
    bsp_arena_free(*state);
    return 0;
}

/* A test whose *state is a fresh arena. */
#define UNIT_TEST(function)                                                                        \
    cmocka_unit_test_setup_teardown(function, unit_make_arena, unit_free_arena)

#endif
