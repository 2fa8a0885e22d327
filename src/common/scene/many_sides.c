#include "common/scene/many_sides.h"

#include "common/base/random.h"

/* In steps, more than the error of a height over a plane in floats, anywhere in the grid. */
#define SLACK 128.0F

bsp_many_sides bsp_many_sides_of(bsp_arena *arena, const bsp_plane *planes,
                                 const bsp_surface *sides, uint32_t count)
{
    bsp_many_sides self = {.order = BSP_NEW_ZEROED(arena, uint32_t, count),
                           .offsets = BSP_NEW_ZEROED(arena, float, count + 3)};
    bsp_random random = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = bsp_random_below(&random, i + 1);
        self.order[i] = self.order[place];
        self.order[place] = i;
    }
    for (int axis = 0; axis < 3; axis++)
        self.normals[axis] = BSP_NEW_ZEROED(arena, float, count + 3);
    for (uint32_t i = 0; i < count; i++) {
        const bsp_plane_ref plane = sides[self.order[i]].plane;
        for (int axis = 0; axis < 3; axis++)
            self.normals[axis][i] = (float)bsp_plane_normal(planes, plane).v[axis];
        self.offsets[i] = (float)bsp_plane_offset(planes, plane) - SLACK;
    }
    return self;
}

uint32_t bsp_many_sides_near(const bsp_many_sides *self, bsp_range range,
                             const bsp_polygon *polygon, uint32_t *listed)
{
    enum { BATCH = 64 };
    uint32_t count = 0;
    for (uint32_t first = range.first; first < bsp_range_end(range); first += BATCH) {
        const uint32_t size = BSP_MIN(bsp_range_end(range) - first, (uint32_t)BATCH);
        quad_ints reached[BATCH / 4] = {{0}};
        for (uint32_t corner = 0; corner < polygon->count; corner++) {
            const bsp_vec3 at = polygon->corners[corner].at;
            for (size_t i = 0; i < size; i += 4)
                reached[i / 4] |= quad_at(self->normals[0] + first + i) * (float)at.x +
                                      quad_at(self->normals[1] + first + i) * (float)at.y +
                                      quad_at(self->normals[2] + first + i) * (float)at.z >
                                  quad_at(self->offsets + first + i);
        }
        uint64_t bits = 0;
        for (uint32_t i = 0; i < size; i += 4)
            bits |= (uint64_t)quad_signs(reached[i / 4]) << i;
        for (; bits && (uint32_t)__builtin_ctzll(bits) < size; bits &= bits - 1)
            listed[count++] = self->order[first + (uint32_t)__builtin_ctzll(bits)];
    }
    return count;
}
