#include "query/outline_2d.h"

#include <float.h>

/* As a share of the size of the coordinates, how far a corner must stand out to matter. */
#define NEGLIGIBLE ((double)BSP_OUTLINE_2D_BLUR / 8)

typedef struct projection {
    const bsp_vec3 *points;
    uint32_t count;
    uint32_t u, v;
} projection;

typedef struct outlier {
    uint32_t corner;
    double height;
} outlier;

/* The corner between two others that stands out farthest from their chord. Corner numbers wrap
 * round at the count. */
static outlier outlier_between(const projection *self, uint32_t first, uint32_t last)
{
    outlier best = {first, 0};
    if (last - first < 2)
        return best;
    const bsp_vec3 start = self->points[first % self->count];
    const bsp_vec3 chord = bsp_vec3_sub(self->points[last % self->count], start);
    for (uint32_t i = first + 1; i < last; i++) {
        const bsp_vec3 arm = bsp_vec3_sub(self->points[i % self->count], start);
        const double area = arm.v[self->u] * chord.v[self->v] - arm.v[self->v] * chord.v[self->u];
        best = area > best.height ? (outlier){i, area} : best;
    }
    best.height /= fabs(chord.v[self->u]) + fabs(chord.v[self->v]) + DBL_MIN;
    return best;
}

static uint32_t farthest_from(const projection *self, bsp_vec3 point)
{
    uint32_t farthest = 0;
    double most = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const bsp_vec3 arm = bsp_vec3_sub(self->points[i], point);
        const double squared = bsp_vec3_dot(arm, arm);
        farthest = squared > most ? i : farthest;
        most = BSP_MAX(most, squared);
    }
    return farthest;
}

/* Starts from a long diagonal and takes in the corner that stands out most, as Douglas and Peucker
 * (1973) do. That passes over the T-junctions. */
bsp_outline_2d bsp_outline_2d_of(const bsp_vec3 *points, uint32_t count, bsp_vec3 normal)
{
    const uint32_t axis = bsp_vec3_major_axis(normal);
    const uint32_t u = (axis + 1 + (normal.v[axis] < 0)) % 3;
    const projection self = {points, count, u, 3 - axis - u};
    const uint32_t one = farthest_from(&self, points[0]);
    const uint32_t other = farthest_from(&self, points[one]);
    const double negligible = NEGLIGIBLE * (fabs(points[one].v[u]) + fabs(points[one].v[self.v]));

    bsp_outline_2d outline = {.u_axis = (uint8_t)u, .v_axis = (uint8_t)self.v};
    uint32_t kept[BSP_OUTLINE_2D_CORNERS + 1] = {one, other < one ? other + count : other,
                                                 one + count};
    outlier outliers[BSP_OUTLINE_2D_CORNERS] = {outlier_between(&self, kept[0], kept[1]),
                                                outlier_between(&self, kept[1], kept[2])};
    uint32_t sides = 2;
    for (;; sides++) {
        uint32_t side = 0;
        for (uint32_t i = 1; i < sides; i++)
            side = outliers[i].height > outliers[side].height ? i : side;
        outline.is_whole = outliers[side].height <= negligible;
        if (outline.is_whole || sides == BSP_OUTLINE_2D_CORNERS)
            break;
        for (uint32_t i = sides; i > side; i--) {
            kept[i + 1] = kept[i];
            outliers[i] = outliers[i - 1];
        }
        kept[side + 1] = outliers[side].corner;
        for (uint32_t i = side; i < side + 2; i++)
            outliers[i] = outlier_between(&self, kept[i], kept[i + 1]);
    }
    for (uint32_t i = 0; i <= BSP_OUTLINE_2D_CORNERS; i++) {
        const bsp_vec3 *const corner = &points[kept[i % sides] % count];
        outline.u[i] = (float)corner->v[u];
        outline.v[i] = (float)corner->v[self.v];
    }
    return outline;
}
