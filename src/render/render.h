/* Hidden surface removal, by the tree, a priority list or a depth buffer: a face for each pixel. */
#ifndef BSP_RENDER_RENDER_H
#define BSP_RENDER_RENDER_H

#include "render/priority.h"

typedef enum bsp_method { BSP_METHOD_TREE, BSP_METHOD_PRIORITY, BSP_METHOD_DEPTH } bsp_method;

typedef struct bsp_shot {
    uint32_t model;
    bsp_camera camera;
    uint32_t width, height;
    bsp_method method;
    bool cull; /* By frustum and PVS. Only the tree's method does. */
} bsp_shot;

/* Each face counts once, for the first step that removed it. */
typedef struct bsp_render_counts {
    uint32_t faces;
    uint32_t back_facing, outside_frustum, outside_pvs, clipped, painted;
    bsp_priority_counts priority;
} bsp_render_counts;

typedef struct bsp_pixel {
    uint32_t face;   /* Its number; BSP_NONE for none, or for an undrawn one that hides. */
    uint32_t layers; /* How many painted faces cover it. */
} bsp_pixel;

typedef struct bsp_picture {
    bsp_pixel *pixels; /* By rows from the top. */
    bsp_render_counts counts;
} bsp_picture;

bsp_picture bsp_render(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot);

/* What the shot's method would paint, in its order. */
bsp_view_polygons bsp_render_list(bsp_arena *arena, const bsp_index *index, const bsp_shot *shot,
                                  bsp_render_counts *counts);

/* Between a pixel's number in a row or column of `size`, and its centre in the picture. */
static inline double bsp_pixel_centre(uint32_t pixel, uint32_t size)
{
    return (2.0 * pixel + 1) / size - 1;
}

/* The first pixel whose centre is not before the place; `size` if there is none. */
static inline uint32_t bsp_pixel_from(double place, uint32_t size)
{
    return (uint32_t)fmin(fmax(ceil(((place + 1) * size - 1) / 2), 0), size);
}

#endif
