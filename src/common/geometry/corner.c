#include "common/geometry/corner.h"

/* By Cramer's rule three planes meet at numerators / denominator. The denominator is a determinant
 * of normals, at most 6 * 2^bits where bits is the sum of the planes' own; a numerator has
 * distances in one column, which adds the grid's bits and two more. */
enum {
    DENOMINATOR_EXTRA_BITS = 3,
    NUMERATOR_EXTRA_BITS = DENOMINATOR_EXTRA_BITS + BSP_GRID_BITS + 2,
    /* What a side test computes is denominator * length * height, for a height under 2^-17. */
    SIDE_EXTRA_BITS = DENOMINATOR_EXTRA_BITS + 1 - 17
};

typedef struct plane_triple {
    const bsp_plane *planes[3];
    int bits;
} plane_triple;

static plane_triple look_up(const bsp_plane *planes, bsp_triple triple)
{
    const bsp_plane *const a = &planes[bsp_plane_index(triple.planes[0])];
    const bsp_plane *const b = &planes[bsp_plane_index(triple.planes[1])];
    const bsp_plane *const c = &planes[bsp_plane_index(triple.planes[2])];
    return (plane_triple){{a, b, c}, a->bits + b->bits + c->bits};
}

/* One component of the cross product of the two normals other than the i-th. */
static inline bsp_int128 cofactor(const plane_triple *three, int i, int axis)
{
    const int64_t *const a = three->planes[(i + 1) % 3]->normal;
    const int64_t *const b = three->planes[(i + 2) % 3]->normal;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    return (bsp_int128)a[u] * b[v] - (bsp_int128)a[v] * b[u];
}

/* Each solver gives three numerators, then the denominator. */

static void solve_64(const plane_triple *three, uint64_t solution[4])
{
    solution[0] = solution[1] = solution[2] = solution[3] = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            solution[axis] +=
                (uint64_t)three->planes[i]->distance * (uint64_t)cofactor(three, i, axis);
        solution[3] +=
            (uint64_t)three->planes[0]->normal[axis] * (uint64_t)cofactor(three, 0, axis);
    }
}

static void solve_128(const plane_triple *three, bsp_uint128 solution[4])
{
    solution[0] = solution[1] = solution[2] = solution[3] = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            solution[axis] +=
                (bsp_uint128)three->planes[i]->distance * (bsp_uint128)cofactor(three, i, axis);
        solution[3] +=
            (bsp_uint128)three->planes[0]->normal[axis] * (bsp_uint128)cofactor(three, 0, axis);
    }
}

static bsp_int256 add_product(bsp_int256 sum, bsp_int128 a, bsp_int256 b)
{
    return bsp_int256_add(sum, bsp_int256_mul(bsp_int256_of(a), b));
}

static void solve_256(const plane_triple *three, bsp_int256 solution[4])
{
    solution[0] = solution[1] = solution[2] = solution[3] = bsp_int256_of(0);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            solution[axis] = add_product(solution[axis], three->planes[i]->distance,
                                         bsp_int256_of(cofactor(three, i, axis)));
        solution[3] = add_product(solution[3], three->planes[0]->normal[axis],
                                  bsp_int256_of(cofactor(three, 0, axis)));
    }
}

/* Exact in the narrowest integers that hold it, and only then rounded. */
static void solve(const plane_triple *three, double solution[4])
{
    if (three->bits + NUMERATOR_EXTRA_BITS < 64) {
        uint64_t exact[4];
        solve_64(three, exact);
        for (int i = 0; i < 4; i++)
            solution[i] = (double)(int64_t)exact[i];
    } else if (three->bits + NUMERATOR_EXTRA_BITS < 128) {
        bsp_uint128 exact[4];
        solve_128(three, exact);
        for (int i = 0; i < 4; i++)
            solution[i] = bsp_int128_to_double((bsp_int128)exact[i]);
    } else {
        bsp_int256 exact[4];
        solve_256(three, exact);
        for (int i = 0; i < 4; i++)
            solution[i] = bsp_int256_to_double(exact[i]);
    }
}

int bsp_triple_handedness(const bsp_plane *planes, bsp_triple triple)
{
    const double clear_of_rounding = 0x1p-40; /* For a determinant of unit vectors. */
    const plane_triple three = look_up(planes, triple);
    const bsp_plane *const *const p = three.planes;
    double solution[4];
    solution[3] = bsp_vec3_dot(p[0]->unit, bsp_vec3_cross(p[1]->unit, p[2]->unit));
    if (fabs(solution[3]) < clear_of_rounding)
        solve(&three, solution);
    const bool mirrored = (triple.planes[0] ^ triple.planes[1] ^ triple.planes[2]) & 1;
    return mirrored ? BSP_COMPARE(0, solution[3]) : BSP_COMPARE(solution[3], 0);
}

/* Most corners of a level are grid points, and knowing it makes their side tests cheap. */
static void recognise_grid_point(const bsp_plane *planes, bsp_triple triple, bsp_corner *corner)
{
    /* Adding this rounds a double to a whole number, if it is not huge. */
    const double rounder = 0x1.8p52;
    bsp_vec3 whole;
    double error = 0;
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        whole.v[axis] = corner->at.v[axis] + rounder - rounder;
        error = BSP_MAX(error, fabs(corner->at.v[axis] - whole.v[axis]));
        farthest = BSP_MAX(farthest, fabs(whole.v[axis]));
    }
    if ((error > BSP_ROUNDING) | (farthest >= INT32_MAX - 1))
        return;
    const bsp_grid_point nearest = {{(int32_t)whole.x, (int32_t)whole.y, (int32_t)whole.z}};
    /* Any other point with this denominator is at least its reciprocal away from the grid. */
    const bool certain = corner->denominator < (float)(0.25 / BSP_ROUNDING);
    for (int i = 0; i < 3 && !certain; i++)
        if (bsp_plane_side(planes, triple.planes[i], nearest) != 0)
            return;
    *corner = bsp_corner_on_grid(nearest, corner->edge);
}

/* Where a line along an axis meets a plane. Returns false if it does not. */
static bool meet_along_axis(const bsp_plane *first, const bsp_plane *second,
                            const bsp_plane *oblique, bsp_corner *corner)
{
    if (first->axis == second->axis)
        return false;
    const int axis = 3 - first->axis - second->axis;
    const int64_t denominator = oblique->normal[axis];
    if (denominator == 0)
        return false;
    const bsp_int128 numerator =
        oblique->distance - (bsp_int128)oblique->normal[first->axis] * (int64_t)first->distance -
        (bsp_int128)oblique->normal[second->axis] * (int64_t)second->distance;
    const double place = bsp_int128_to_double(numerator) / (double)denominator;
    const int64_t whole = fabs(place) < INT32_MAX - 1 ? (int64_t)(place + copysign(0.5, place)) : 0;
    const bool is_on_grid = (bsp_int128)whole * denominator == numerator;
    corner->at.v[first->axis] = first->offset;
    corner->at.v[second->axis] = second->offset;
    corner->at.v[axis] = is_on_grid ? (double)whole : place;
    corner->denominator = is_on_grid ? 1 : fabsf((float)denominator);
    return true;
}

bool bsp_corner_meet(const bsp_plane *planes, bsp_triple triple, bsp_corner *corner)
{
    const plane_triple three = look_up(planes, triple);
    const bsp_plane *const *const p = three.planes;
    if (p[0]->axial + p[1]->axial + p[2]->axial >= 2) {
        const int last = p[0]->axial * (1 + p[1]->axial);
        return meet_along_axis(p[last == 0], p[2 - (last == 2)], p[last], corner);
    }

    double solution[4];
    solve(&three, solution);
    const double denominator = solution[3];
    if (denominator == 0)
        return false;
    corner->at = bsp_vec3_of(solution[0] / denominator, solution[1] / denominator,
                             solution[2] / denominator);
    corner->denominator = (float)BSP_MIN(fabs(denominator), 0x1p64); /* Larger helps no test. */
    recognise_grid_point(planes, triple, corner);
    return true;
}

static int side_128(const plane_triple *three, const bsp_plane *plane)
{
    bsp_uint128 solution[4];
    solve_128(three, solution);
    bsp_uint128 height = -(bsp_uint128)plane->distance * solution[3];
    for (int axis = 0; axis < 3; axis++)
        height += (bsp_uint128)plane->normal[axis] * solution[axis];
    return BSP_COMPARE((bsp_int128)height, 0) * BSP_COMPARE((bsp_int128)solution[3], 0);
}

static int side_256(const plane_triple *three, const bsp_plane *plane)
{
    bsp_int256 solution[4];
    solve_256(three, solution);
    bsp_int256 height = add_product(bsp_int256_of(0), -plane->distance, solution[3]);
    for (int axis = 0; axis < 3; axis++)
        height = add_product(height, plane->normal[axis], solution[axis]);
    return bsp_int256_sign(height) * bsp_int256_sign(solution[3]);
}

int bsp_corner_side_exactly(const bsp_plane *planes, const bsp_corner *corner, bsp_triple triple,
                            bsp_plane_ref ref)
{
    for (int i = 0; i < 3; i++)
        if (bsp_plane_same(triple.planes[i], ref))
            return 0;
    if (corner->denominator == 1) {
        const bsp_vec3 at = corner->at;
        const bsp_grid_point point = {{(int32_t)at.x, (int32_t)at.y, (int32_t)at.z}};
        return bsp_plane_side(planes, ref, point);
    }

    const plane_triple three = look_up(planes, triple);
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    const bool narrow = three.bits + DENOMINATOR_EXTRA_BITS < 128 &&
                        three.bits + plane->bits + SIDE_EXTRA_BITS < 127;
    const int side = narrow ? side_128(&three, plane) : side_256(&three, plane);
    return bsp_plane_is_flipped(ref) ? -side : side;
}
