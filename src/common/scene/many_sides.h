/* The planes of a brush with many sides, laid out to find quickly the few that cut one of them. */
#ifndef BSP_SCENE_MANY_SIDES_H
#define BSP_SCENE_MANY_SIDES_H

#include "common/geometry/polygon.h"
#include "common/scene/scene.h"

/* In a shuffled order, in which the first few planes already cut a side down to near its size. */
typedef struct bsp_many_sides {
    uint32_t *order;
    float *normals[3], *offsets; /* With space to read four from any place. */
} bsp_many_sides;

bsp_many_sides bsp_many_sides_of(bsp_arena *arena, const bsp_plane *planes,
                                 const bsp_surface *sides, uint32_t count);

/* Of the sides in a range of the order, lists those that the polygon may touch or lie in front of.
 * Returns how many they are. */
uint32_t bsp_many_sides_near(const bsp_many_sides *self, bsp_range range,
                             const bsp_polygon *polygon, uint32_t *listed);

#endif
