/* Sorting, numbers, names, arenas and threads. */
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/array.h"
#include "common/base/json.h"
#include "common/base/parallel.h"
#include "common/base/pattern.h"
#include "common/base/random.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/geometry/angle.h"

static void sorting_is_stable(void **state)
{
    bsp_random random = {1};
    for (uint32_t count = 0; count < 3000; count += 1 + count / 8) {
        const uint32_t varying = (uint32_t)bsp_random_bits(&random) & 0xff00ff0fu >> count % 32;
        uint32_t *const keys = BSP_NEW(*state, uint32_t, count);
        bsp_keyed *const entries = BSP_NEW(*state, bsp_keyed, count);
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = (uint32_t)bsp_random_bits(&random) & varying;
            entries[i] = (bsp_keyed){keys[i], i};
        }
        bsp_sort(*state, entries, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(entries[i].key, keys[entries[i].item]);
            assert_true(
                i == 0 || entries[i - 1].key < entries[i].key ||
                (entries[i - 1].key == entries[i].key && entries[i - 1].item < entries[i].item));
        }
    }
}

static void keys_rise_with_floats(void **state)
{
    (void)state;
    const float rising[] = {-HUGE_VALF, -3, -1e-40F, 0, 1e-40F, 1, 2.5F, HUGE_VALF};
    for (size_t i = 1; i < BSP_COUNT_OF(rising); i++)
        assert_true(bsp_sort_key(rising[i - 1]) < bsp_sort_key(rising[i]));
}

static void numbers_read_as_strtod_reads_them(void **state)
{
    (void)state;
    bsp_random random = {2};
    for (int trial = 0; trial < 50000; trial++) {
        const double number =
            ldexp(bsp_random_between(&random, -1, 1), (int)bsp_random_below(&random, 120) - 60);
        const int digits = (int)bsp_random_below(&random, 19);
        char text[64];
        snprintf(text, sizeof text, trial % 2 ? "%.*g" : "%+.*E", digits, number);
        double value = 0;
        assert_ptr_equal(bsp_text_number(text, &value), text + strlen(text));
        if (value != strtod(text, NULL))
            fail_msg("%s reads as %.17g", text, value);
    }
}

static void numbers_end_where_they_should(void **state)
{
    (void)state;
    const struct {
        const char *text, *rest;
        double value;
    } cases[] = {
        {"5.)", ")", 5},
        {"-.5e1x", "x", -5},
        {"1e", "e", 1},
        {"1e+ 2", "e+ 2", 1},
        {"1,5", ",5", 1},
        {"0x10", "x10", 0},
        {"1e999", "", HUGE_VAL},
        {"1e-99999999999999999999", "", 0},
        {"0.000000000000000000000000000025e29", "", 2.5},
        {"100000000000000000000000000000", "", 1e29},
    };
    double value = 0;
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        assert_string_equal(bsp_text_number(cases[i].text, &value), cases[i].rest);
        assert_true(value == cases[i].value);
    }
    assert_non_null(bsp_text_number("-0", &value));
    assert_false(signbit(value));

    const char *const no_numbers[] = {"", "-", ".", "+.e1", "e5", " 1", "nan", "-inf"};
    for (size_t i = 0; i < BSP_COUNT_OF(no_numbers); i++)
        assert_null(bsp_text_number(no_numbers[i], &value));
}

static void names_are_escaped(void **state)
{
    assert_string_equal(bsp_text_utf8(*state, "caf\xc3\xa9 \xe2\x82\xac"),
                        "caf\xc3\xa9 \xe2\x82\xac");
    assert_string_equal(bsp_text_utf8(*state, "\xe9t"), "\xc3\xa9t");
    assert_string_equal(bsp_text_utf8(*state, "\xc0\x80"), "\xc3\x80\xc2\x80");
    assert_string_equal(bsp_text_printable(*state, "\x1b[2J\n\x9b\xc2\x9b"),
                        "\\x1b[2J\\x0a\\x9b\\x9b");
}

static void any_bytes_become_text(void **state)
{
    bsp_random random = {3};
    for (int trial = 0; trial < 5000; trial++) {
        char name[8] = "";
        for (size_t i = 0; i + 1 < sizeof name; i++)
            name[i] = (char)(bsp_random_bits(&random) | (i % 4 ? 0x80 : 0));
        const char *const printable = bsp_text_printable(*state, name);
        for (const char *letter = printable; *letter; letter++)
            assert_true((uint8_t)*letter >= ' ' && *letter != 0x7f);

        /* jansson takes only well-formed UTF-8. */
        char cut_short[9];
        bsp_text_spell(cut_short, sizeof cut_short, name);
        assert_memory_equal(cut_short, printable, strlen(cut_short));
        const char *const texts[] = {printable, cut_short, bsp_text_utf8(*state, name)};
        for (size_t i = 0; i < BSP_COUNT_OF(texts); i++) {
            json_t *const string = json_string(texts[i]);
            assert_non_null(string);
            json_decref(string);
        }
    }
}

static void count_release(void *count)
{
    ++*(int *)count;
}

static void rewinding_frees_only_what_is_newer(void **state)
{
    int released[2] = {0};
    bsp_indices older = {0};
    for (uint32_t i = 0; i < 50000; i++)
        BSP_PUSH(*state, older, i);
    bsp_arena *const arena = bsp_arena_child(*state);
    bsp_arena_defer(arena, count_release, &released[0]);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    bsp_arena_defer(bsp_arena_child(arena), count_release, &released[1]);
    bsp_alloc_zeroed(arena, 100000, 1);

    bsp_arena_rewind(arena, mark);
    assert_true(released[0] == 0 && released[1] == 1);
    bsp_arena_free(arena);
    assert_true(released[0] == 1 && released[1] == 1);
    for (uint32_t i = 0; i < older.count; i++)
        assert_int_equal(older.items[i], i);
}

static bsp_status ask_too_much(void *arena, bsp_error *err)
{
    (void)err;
    bsp_alloc(bsp_arena_child(arena), SIZE_MAX / 2, 1);
    return BSP_OK;
}

static void overflow_in_one_task(void *context, uint32_t index, const bsp_worker *worker)
{
    (void)context;
    bsp_alloc(worker->scratch, index == 77 ? SIZE_MAX : 1, 2);
}

static bsp_status ask_too_much_on_a_thread(void *arena, bsp_error *err)
{
    (void)err;
    bsp_parallel_for(arena, 4, 100, overflow_in_one_task, NULL);
    return BSP_OK;
}

static void a_failed_allocation_returns_to_the_guard(void **state)
{
    bsp_error err;
    assert_int_equal(bsp_arena_guard(*state, ask_too_much, *state, &err), BSP_SYSTEM_FAILURE);
    assert_string_equal(err.message, "out of memory");
    assert_int_equal(bsp_arena_guard(*state, ask_too_much_on_a_thread, *state, &err),
                     BSP_SYSTEM_FAILURE);
    assert_string_equal(bsp_alloc_printf(*state, "still %s", "usable"), "still usable");
}

static void count_visit(void *visits, uint32_t index, const bsp_worker *worker)
{
    (void)worker;
    ((uint32_t *)visits)[index]++;
}

static void a_loop_runs_each_index_once(void **state)
{
    enum { COUNT = 5003 };
    for (uint32_t workers = 0; workers < 8; workers++) {
        uint32_t *const visits = BSP_NEW_ZEROED(*state, uint32_t, COUNT);
        bsp_parallel_for(*state, workers, COUNT, count_visit, visits);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(visits[i], 1);
    }
}

/* The C library is the judge, on every short pattern and name over a few bytes. */
static void patterns_match_as_in_the_shell(void **state)
{
    (void)state;
    static const char *const elements[] = {"",     "a",    "b",     "*",   "?",
                                           "[ab]", "[!a]", "[a-c]", "\\*", "[]]"};
    static const char *const names[] = {"",   "a",  "b",   "c",    "*",  "]",
                                        "ab", "ba", "aab", "abab", "a*b"};
    enum { COUNT = BSP_COUNT_OF(elements) };
    for (int i = 0; i < COUNT * COUNT * COUNT * COUNT; i++) {
        char pattern[32];
        snprintf(pattern, sizeof pattern, "%s%s%s%s", elements[i % COUNT],
                 elements[i / COUNT % COUNT], elements[i / COUNT / COUNT % COUNT],
                 elements[i / COUNT / COUNT / COUNT]);
        for (size_t j = 0; j < BSP_COUNT_OF(names); j++)
            assert_int_equal(bsp_pattern_matches(pattern, names[j]),
                             fnmatch(pattern, names[j], 0) == 0);
    }
}

static void angles_agree_with_atan2(void **state)
{
    (void)state;
    for (int x = -40; x <= 40; x++)
        for (int y = -40; y <= 40; y++)
            assert_true(fabs(bsp_angle_of(x, y) - atan2(y, x) * (180 / M_PI)) < 1e-12);
    assert_true(bsp_angle_of(-3, 3) == 135 && bsp_angle_of(0, -2) == -90);
}

static void turns_agree_with_sin_and_cos(void **state)
{
    (void)state;
    bsp_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double degrees = bsp_random_between(&random, -800, 800);
        assert_true(fabs(bsp_turn_of(degrees).sine - sin(degrees * M_PI / 180)) < 1e-14);
        assert_true(fabs(bsp_turn_of(degrees).cosine - cos(degrees * M_PI / 180)) < 1e-14);
    }
    assert_true(bsp_turn_of(-450).cosine == 0 && bsp_turn_of(-450).sine == -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(patterns_match_as_in_the_shell),
        UNIT_TEST(angles_agree_with_atan2),
        UNIT_TEST(sorting_is_stable),
        UNIT_TEST(keys_rise_with_floats),
        UNIT_TEST(numbers_read_as_strtod_reads_them),
        UNIT_TEST(numbers_end_where_they_should),
        UNIT_TEST(names_are_escaped),
        UNIT_TEST(any_bytes_become_text),
        UNIT_TEST(rewinding_frees_only_what_is_newer),
        UNIT_TEST(a_failed_allocation_returns_to_the_guard),
        UNIT_TEST(a_loop_runs_each_index_once),
        UNIT_TEST(turns_agree_with_sin_and_cos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
