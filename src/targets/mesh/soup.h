/* Polygon soup: a level as named groups of convex polygons in single precision, for OBJ and glTF.
 * Corners that round to the same point are welded, so slivers collapse without leaving cracks. */
#ifndef BSP_TARGETS_MESH_SOUP_H
#define BSP_TARGETS_MESH_SOUP_H

#include <float.h>

#include "targets/export.h"

/* Finite, and never minus zero. */
static inline float soup_float(double number)
{
    return fabs(number) <= (double)FLT_MAX ? (float)number + 0.0F : 0;
}

/* A set of distinct rows of floats. It starts zeroed, with only its width set. */
typedef struct soup_table {
    uint32_t width;
    BSP_ARRAY(float) numbers;
    bsp_hash_index index;
} soup_table;

uint32_t soup_table_add(bsp_arena *arena, soup_table *table, const float *row);

static inline const float *soup_table_row(const soup_table *table, uint32_t row)
{
    return table->numbers.items + (size_t)row * table->width;
}

typedef struct soup_corner {
    uint32_t point;
    float s, t; /* In repeats, with t upward. */
} soup_corner;

typedef struct soup_material {
    const char *name;
    bool see_through;
} soup_material;

typedef struct soup_polygon {
    bsp_range corners; /* Counter-clockwise from the front. Some may be collinear. */
    uint32_t material;
} soup_polygon;

typedef struct soup_group {
    const char *name;
    bsp_range polygons;   /* In the order of their materials. At least one. */
    bsp_indices clusters; /* A sector's own, or the two that a portal joins. */
} soup_group;

typedef struct mesh_soup {
    bsp_arena *arena;
    bool is_textured;
    soup_table points; /* In the source's axes and units. */
    BSP_ARRAY(soup_corner) corners;
    BSP_ARRAY(soup_material) materials;
    BSP_ARRAY(soup_polygon) polygons;
    BSP_ARRAY(soup_group) groups;
} mesh_soup;

/* Fails if the level has no such model, or nothing of the kind to write. */
bsp_status soup_of_level(bsp_arena *arena, const bsp_level *level, const bsp_mesh_options *options,
                         mesh_soup *soup, bsp_error *err);

/* For the files that fill a soup: add a polygon's corners, end it, and at last end its group. */
void soup_add_corner(mesh_soup *soup, bsp_vec3 at, double s, double t);
void soup_end_polygon(mesh_soup *soup, uint32_t material);
void soup_end_group(mesh_soup *soup, const char *name, bsp_indices clusters);

void soup_add_surface(mesh_soup *soup, const bsp_level *level, const bsp_mesh_options *options);
void soup_add_cells(mesh_soup *soup, const bsp_level *level, const bsp_mesh_options *options);
void soup_add_portals(mesh_soup *soup, const bsp_level *level);

#endif
