/* Exact geometry against GMP, over every size of coefficient. */
#include "tests/unit/unit.h"

#include <gmp.h>

#include "common/base/random.h"
#include "common/geometry/corner.h"

enum { TRIALS = 30000, WIDEST_NORMAL_BITS = 56 };

static void set_words(mpz_t out, const bsp_uint128 *halves, size_t count)
{
    mpz_import(out, count, -1, sizeof *halves, 0, 0, halves);
}

static void set_int128(mpz_t out, bsp_int128 value)
{
    const bsp_uint128 magnitude = bsp_int128_magnitude(value);
    set_words(out, &magnitude, 1);
    if (value < 0)
        mpz_neg(out, out);
}

/* Adds the determinant of three columns of the planes' coefficients, times a factor. Column 3 is
 * the distance. */
static void add_determinant(mpz_t sum, const bsp_plane *planes, bsp_triple triple,
                            const int columns[3], bsp_int128 factor)
{
    mpz_t term;
    mpz_t entry;
    mpz_inits(term, entry, NULL);
    for (int order = 0; order < 6; order++) {
        const bool odd = order >= 3;
        set_int128(term, odd ? -factor : factor);
        for (int row = 0; row < 3; row++) {
            const bsp_plane_ref ref = triple.planes[row];
            const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
            const int column = columns[(order + (odd ? 2 * row : row)) % 3];
            const bsp_int128 value = column == 3 ? plane->distance : plane->normal[column];
            set_int128(entry, bsp_plane_is_flipped(ref) ? -value : value);
            mpz_mul(term, term, entry);
        }
        mpz_add(sum, sum, term);
    }
    mpz_clears(term, entry, NULL);
}

/* Cramer's rule: this axis's numerator, or the denominator for axis 3. */
static void add_solution(mpz_t sum, const bsp_plane *planes, bsp_triple triple, int axis,
                         bsp_int128 factor)
{
    int columns[4] = {0, 1, 2};
    columns[axis] = 3;
    add_determinant(sum, planes, triple, columns, factor);
}

static int true_handedness(const bsp_plane *planes, bsp_triple triple)
{
    mpz_t determinant;
    mpz_init(determinant);
    add_solution(determinant, planes, triple, 3, 1);
    const int sign = mpz_sgn(determinant);
    mpz_clear(determinant);
    return sign;
}

static int true_side(const bsp_plane *planes, bsp_triple triple, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    mpz_t height;
    mpz_init(height);
    for (int axis = 0; axis < 4; axis++)
        add_solution(height, planes, triple, axis,
                     axis == 3 ? -plane->distance : plane->normal[axis]);
    const int side = mpz_sgn(height) * true_handedness(planes, triple);
    mpz_clear(height);
    return bsp_plane_is_flipped(ref) ? -side : side;
}

static double true_coordinate(const bsp_plane *planes, bsp_triple triple, int axis)
{
    mpq_t coordinate;
    mpq_init(coordinate);
    mpz_set_ui(mpq_denref(coordinate), 0);
    add_solution(mpq_numref(coordinate), planes, triple, axis, 1);
    add_solution(mpq_denref(coordinate), planes, triple, 3, 1);
    mpq_canonicalize(coordinate);
    const double value = mpq_get_d(coordinate);
    mpq_clear(coordinate);
    return value;
}

static int64_t random_signed(bsp_random *random, uint32_t bits)
{
    const uint64_t span = (UINT64_C(2) << bits) + 1;
    return (int64_t)(bsp_random_bits(random) % span) - (INT64_C(1) << bits);
}

static bsp_grid_point random_point(bsp_random *random)
{
    const uint32_t bits =
        BSP_GRID_BITS - bsp_random_below(random, 2) * bsp_random_below(random, 20);
    bsp_grid_point point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = (int32_t)(random_signed(random, bits) * 255 / 256);
    return point;
}

/* Passes through the point, or a little way from it. */
static bsp_equation random_equation(bsp_random *random, uint32_t bits, bsp_grid_point point,
                                    bool through)
{
    bsp_equation equation = {.distance = through ? 0 : random_signed(random, bits)};
    for (int axis = 0; axis < 3; axis++) {
        equation.normal[axis] = bsp_random_below(random, 6) ? random_signed(random, bits) : 0;
        equation.distance += (bsp_int128)equation.normal[axis] * point.v[axis];
    }
    return equation;
}

static bsp_equation axial_equation(uint32_t axis, bsp_grid_point point)
{
    bsp_equation equation = {.distance = point.v[axis]};
    equation.normal[axis] = 1;
    return equation;
}

/* A sum of the three passes through their corner exactly, wherever that is. */
static bsp_equation random_sum(bsp_random *random, const bsp_equation three[3], uint32_t bits)
{
    bsp_equation sum = {{0, 0, 0}, 0};
    for (int i = 0; i < 3; i++) {
        const int64_t factor = random_signed(random, bits);
        for (int axis = 0; axis < 3; axis++)
            sum.normal[axis] += factor * three[i].normal[axis];
        sum.distance += factor * three[i].distance;
    }
    return sum;
}

typedef struct trial {
    bsp_plane planes[4];
    bsp_plane_ref refs[4];
} trial;

/* Three planes, and a fourth that is through their corner, a hair from it, or just near it. */
static bool random_trial(bsp_random *random, trial *out)
{
    const uint32_t most_bits = bsp_random_below(random, WIDEST_NORMAL_BITS + 1);
    const bsp_grid_point point = random_point(random);
    const bool on_grid = bsp_random_below(random, 4) == 0;
    bsp_equation equations[4];
    for (int i = 0; i < 4; i++) {
        const uint32_t fewer =
            bsp_random_below(random, 2) * bsp_random_below(random, most_bits + 1);
        const uint32_t axis = bsp_random_below(random, 12);
        equations[i] = axis < 3 ? axial_equation(axis, point)
                                : random_equation(random, most_bits - fewer, point, on_grid);
    }
    if (bsp_random_below(random, 4) > 0) {
        const uint32_t room = WIDEST_NORMAL_BITS + 1 - most_bits;
        equations[3] = random_sum(random, equations, bsp_random_below(random, room));
        if (bsp_random_below(random, 2))
            equations[3].distance += random_signed(random, bsp_random_below(random, 40));
    }
    for (uint32_t i = 0; i < 4; i++) {
        if (!bsp_equation_fits(&equations[i]))
            return false;
        bool flipped = false;
        out->planes[i] = bsp_plane_of(equations[i], &flipped);
        out->refs[i] = 2 * i + flipped;
    }
    return true;
}

static void corners_and_sides_are_exact(void **state)
{
    (void)state;
    /* By how wide the arithmetic is that the planes call for, and by the answer. */
    uint32_t close_calls[3][3] = {{0}};
    bsp_random random = {1};
    for (int i = 0; i < TRIALS; i++) {
        trial made;
        if (!random_trial(&random, &made))
            continue;
        const bsp_plane *const planes = made.planes;
        const bsp_triple triple = {{made.refs[0], made.refs[1], made.refs[2]}};
        bsp_corner corner = {0};
        const bool meet = bsp_corner_meet(planes, triple, &corner);
        assert_int_equal(meet, true_handedness(planes, triple) != 0);
        if (!meet || fabs(corner.at.v[bsp_vec3_major_axis(corner.at)]) > BSP_GRID_LIMIT)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            const double error = fabs(corner.at.v[axis] - true_coordinate(planes, triple, axis));
            assert_true(error <= (corner.denominator == 1 ? 0 : BSP_ROUNDING / 8));
        }

        const int side = true_side(planes, triple, made.refs[3]);
        assert_int_equal(bsp_corner_side(planes, &corner, triple, made.refs[3]), side);
        const int bits = planes[0].bits + planes[1].bits + planes[2].bits + planes[3].bits;
        if (fabs(bsp_plane_height(planes, made.refs[3], corner.at)) <= BSP_ROUNDING)
            close_calls[(bits > 60) + (bits > 140)][side + 1]++;
    }
    for (int i = 0; i < 9; i++)
        assert_in_range(close_calls[i / 3][i % 3], 20, TRIALS);
}

static void handedness_is_exact_for_flat_triples(void **state)
{
    (void)state;
    uint32_t answers[3] = {0};
    bsp_random random = {2};
    for (int i = 0; i < TRIALS / 4; i++) {
        const uint32_t bits = bsp_random_below(&random, WIDEST_NORMAL_BITS - 3);
        const bsp_grid_point origin = {{0, 0, 0}};
        bsp_equation equations[3] = {random_equation(&random, bits, origin, true),
                                     random_equation(&random, bits, origin, true)};
        equations[2] = random_sum(&random, equations, 1);
        equations[2].normal[0] += random_signed(&random, 0);
        bsp_plane planes[3];
        bsp_triple triple;
        uint32_t made = 0;
        for (bool flipped = false; made < 3 && bsp_equation_fits(&equations[made]); made++) {
            planes[made] = bsp_plane_of(equations[made], &flipped);
            triple.planes[made] = 2 * made + flipped;
        }
        if (made < 3)
            continue;
        const int sign = true_handedness(planes, triple);
        assert_int_equal(bsp_triple_handedness(planes, triple), sign);
        answers[sign + 1]++;
    }
    for (int i = 0; i < 3; i++)
        assert_in_range(answers[i], 100, TRIALS);
}

static bsp_int256 random_int256(bsp_random *random)
{
    /* Words of all zeros and all ones are where carries go wrong. */
    bsp_uint128 words[4];
    for (int i = 0; i < 4; i++) {
        const uint32_t kind = bsp_random_below(random, 4);
        words[i] = kind < 2 ? 0 - (uint64_t)kind : bsp_random_bits(random);
    }
    return (bsp_int256){words[0] | words[1] << 64, words[2] | words[3] << 64};
}

static void set_int256(mpz_t out, bsp_int256 value)
{
    set_words(out, (const bsp_uint128[]){value.low, value.high}, 2);
}

static void wide_arithmetic_wraps(void **state)
{
    (void)state;
    mpz_t expected;
    mpz_t factor;
    mpz_t actual;
    mpz_inits(expected, factor, actual, NULL);
    bsp_random random = {3};
    for (int i = 0; i < TRIALS; i++) {
        const bsp_int256 a = random_int256(&random);
        const bsp_int256 b = random_int256(&random);
        set_int256(expected, a);
        set_int256(factor, b);
        mpz_addmul(expected, expected, factor);
        set_int256(actual, bsp_int256_add(a, bsp_int256_mul(a, b)));
        assert_true(mpz_congruent_2exp_p(actual, expected, 256));
    }
    mpz_clears(expected, factor, actual, NULL);
}

static void planes_pass_through_their_points_and_are_kept_once(void **state)
{
    bsp_plane_table table;
    bsp_plane_table_init(*state, &table);
    bsp_random random = {4};
    for (int i = 0; i < TRIALS / 10; i++) {
        const bsp_grid_point p[3] = {random_point(&random), random_point(&random),
                                     random_point(&random)};
        const bsp_equation equation = bsp_equation_through(p[0], p[1], p[2]);
        assert_true(bsp_equation_fits(&equation));
        const bsp_plane_ref ref = bsp_plane_add(*state, &table, equation);
        for (int j = 0; j < 3; j++)
            assert_int_equal(bsp_plane_side(table.list.items, ref, p[j]), 0);
        assert_int_equal(bsp_plane_add(*state, &table, bsp_equation_through(p[1], p[2], p[0])),
                         ref);
        assert_int_equal(bsp_plane_add(*state, &table, bsp_equation_through(p[2], p[1], p[0])),
                         bsp_plane_flip(ref));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(corners_and_sides_are_exact),
        UNIT_TEST(handedness_is_exact_for_flat_triples),
        UNIT_TEST(wide_arithmetic_wraps),
        UNIT_TEST(planes_pass_through_their_points_and_are_kept_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
