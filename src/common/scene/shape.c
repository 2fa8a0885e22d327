#include "common/scene/shape.h"

#include <string.h>

/* The tightest box that the brush's own axial sides give. For most brushes this is the shape. */
static bool frame_by_axial_sides(const bsp_plane *planes, const bsp_surface *sides, uint32_t count,
                                 bsp_frame *frame)
{
    *frame = BSP_GRID_FRAME;
    for (uint32_t i = 0; i < count; i++)
        if (planes[bsp_plane_index(sides[i].plane)].axial)
            bsp_frame_tighten(planes, frame, sides[i].plane);
    return !bsp_frame_is_flat(planes, frame);
}

static const bsp_polygon *side_polygon(bsp_arena *arena, const bsp_plane *planes,
                                       const bsp_surface *sides, uint32_t count, uint32_t side,
                                       const bsp_frame *frame)
{
    const bsp_plane_ref own = sides[side].plane;
    const bsp_polygon *polygon = bsp_polygon_spanning(arena, planes, own, frame);
    for (uint32_t i = 0; polygon && i < count; i++) {
        const bsp_plane_ref other = sides[i].plane;
        if (other == bsp_plane_flip(own) || (other == own && i < side))
            return NULL;
        if (!planes[bsp_plane_index(other)].axial)
            polygon = bsp_polygon_clip(arena, planes, polygon, other);
    }
    return polygon;
}

static bool reaches_grid_limit(const bsp_polygon *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (bsp_plane_index(polygon->corners[i].edge) < BSP_GRID_PLANES)
            return true;
    return false;
}

/* Moves a polygon down to the arena's mark, freeing the intermediate polygons made by clipping. */
static const bsp_polygon *keep_only(bsp_arena *arena, bsp_arena_mark mark,
                                    const bsp_polygon *polygon)
{
    enum { MOST_CORNERS = 16 };
    if (polygon && polygon->count > MOST_CORNERS)
        return polygon;
    if (!polygon) {
        bsp_arena_rewind(arena, mark);
        return NULL;
    }
    const bsp_polygon header = *polygon;
    bsp_corner corners[MOST_CORNERS];
    memcpy(corners, polygon->corners, header.count * sizeof *corners);
    bsp_arena_rewind(arena, mark);
    bsp_polygon *const kept = bsp_polygon_new(arena, header.plane, header.count);
    memcpy(kept->corners, corners, header.count * sizeof *corners);
    return kept;
}

bsp_brush_shape bsp_brush_polygons(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                   const bsp_polygon **polygons)
{
    const bsp_plane *const planes = scene->planes.list.items;
    const bsp_range range = scene->brushes.items[brush].sides;
    if (range.count == 0)
        return BSP_BRUSH_FLAT;
    const bsp_surface *const sides = scene->surfaces.items + range.first;

    bsp_frame frame;
    uint32_t found = 0;
    bool open = false;
    if (frame_by_axial_sides(planes, sides, range.count, &frame)) {
        for (uint32_t i = 0; i < range.count; i++) {
            const bsp_arena_mark mark = bsp_arena_here(arena);
            polygons[i] =
                keep_only(arena, mark, side_polygon(arena, planes, sides, range.count, i, &frame));
            found += polygons[i] != NULL;
            open |= polygons[i] && reaches_grid_limit(polygons[i]);
        }
    }
    if (found >= 4 && !open)
        return BSP_BRUSH_SOUND;
    for (uint32_t i = 0; i < range.count; i++)
        polygons[i] = NULL;
    return open ? BSP_BRUSH_OPEN : BSP_BRUSH_FLAT;
}

const bsp_polygon *bsp_surface_polygon(bsp_arena *arena, const bsp_scene *scene, uint32_t surface)
{
    const bsp_surface *const source = &scene->surfaces.items[surface];
    return bsp_polygon_from_edges(arena, scene->planes.list.items, source->plane,
                                  scene->edges.items + source->first_edge, source->points.count);
}
