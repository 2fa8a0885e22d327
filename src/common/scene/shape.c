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
    bsp_plane_ref few[BSP_MANY_PLANES];
    bsp_plane_ref *const oblique =
        count > BSP_MANY_PLANES ? BSP_NEW(arena, bsp_plane_ref, count) : few;
    uint32_t oblique_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_plane_ref other = oblique[oblique_count] = sides[i].plane;
        if (other == bsp_plane_flip(own) || (other == own && i < side))
            return NULL;
        oblique_count += other != own && !planes[bsp_plane_index(other)].axial;
    }
    const bsp_polygon *polygon = bsp_polygon_spanning(arena, planes, own, frame);
    if (oblique_count > BSP_MANY_PLANES)
        return bsp_polygon_clip_by_many(arena, planes, polygon, oblique, oblique_count, NULL);
    for (uint32_t i = 0; polygon && i < oblique_count; i++)
        polygon = bsp_polygon_clip(arena, planes, polygon, oblique[i]);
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

bsp_box bsp_brush_polygons_with(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                uint32_t flags, const bsp_polygon **polygons)
{
    const bsp_plane *const planes = scene->planes.list.items;
    const bsp_range range = scene->brushes.items[brush].sides;
    const bsp_surface *const sides = scene->surfaces.items + range.first;
    bsp_frame frame;
    const bool has_volume = frame_by_axial_sides(planes, sides, range.count, &frame);
    for (uint32_t i = 0; i < range.count; i++) {
        const bsp_arena_mark mark = bsp_arena_here(arena);
        polygons[i] =
            has_volume && (sides[i].flags & flags) == flags
                ? keep_only(arena, mark, side_polygon(arena, planes, sides, range.count, i, &frame))
                : NULL;
    }
    bsp_box box = bsp_box_empty();
    for (int axis = 0; has_volume && axis < 3; axis++) {
        box.min.v[axis] = -bsp_plane_offset(planes, frame.walls[axis][0]);
        box.max.v[axis] = bsp_plane_offset(planes, frame.walls[axis][1]);
    }
    return box;
}

const bsp_polygon *bsp_surface_polygon(bsp_arena *arena, const bsp_scene *scene, uint32_t surface)
{
    const bsp_surface *const source = &scene->surfaces.items[surface];
    return bsp_polygon_from_edges(arena, scene->planes.list.items, source->plane,
                                  scene->edges.items + source->first_edge, source->points.count);
}
