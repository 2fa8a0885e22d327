#include "common/scene/shape.h"

#include <string.h>

#include "common/scene/many_sides.h"

enum { MOST_PLAIN_SIDES = 128 }; /* Up to here, each side is simply clipped by all the others. */

typedef struct brush_planes {
    const bsp_plane *planes;
    const bsp_surface *sides;
    uint32_t count;
    bsp_frame frame; /* The tightest that the axial sides give. For most brushes it is the shape. */
    bsp_many_sides many;
    uint32_t *near; /* With `many`: space to list sides. */
} brush_planes;

/* Returns false if the axial sides enclose nothing. */
static bool find_planes(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                        brush_planes *self)
{
    const bsp_range range = scene->brushes.items[brush].sides;
    *self = (brush_planes){scene->planes.list.items, scene->surfaces.items + range.first,
                           range.count, .frame = BSP_GRID_FRAME};
    for (uint32_t i = 0; i < self->count; i++)
        if (self->planes[bsp_plane_index(self->sides[i].plane)].axial)
            bsp_frame_tighten(self->planes, &self->frame, self->sides[i].plane);
    if (self->count > MOST_PLAIN_SIDES) {
        self->many = bsp_many_sides_of(arena, self->planes, self->sides, self->count);
        self->near = BSP_NEW(arena, uint32_t, self->count);
    }
    return !bsp_frame_is_flat(self->planes, &self->frame);
}

/* Clips what is left of a side by the listed sides, and uses up the list. */
static const bsp_polygon *clip_by_sides(bsp_arena *arena, const brush_planes *self, uint32_t side,
                                        const bsp_polygon *polygon, uint32_t *listed,
                                        uint32_t count)
{
    const bsp_plane_ref own = self->sides[side].plane;
    bsp_plane_ref *const oblique = listed;
    uint32_t oblique_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_plane_ref other = self->sides[listed[i]].plane;
        if (other == bsp_plane_flip(own) || (other == own && listed[i] < side))
            return NULL;
        oblique[oblique_count] = other;
        oblique_count += other != own && !self->planes[bsp_plane_index(other)].axial;
    }
    if (oblique_count > BSP_MANY_PLANES)
        return bsp_polygon_clip_by_many(arena, self->planes, polygon, oblique, oblique_count, NULL);
    for (uint32_t i = 0; polygon && i < oblique_count; i++)
        polygon = bsp_polygon_clip(arena, self->planes, polygon, oblique[i]);
    return polygon;
}

static const bsp_polygon *clip_by_all(bsp_arena *arena, const brush_planes *self, uint32_t side,
                                      const bsp_polygon *polygon)
{
    if (self->count <= MOST_PLAIN_SIDES) {
        uint32_t all[MOST_PLAIN_SIDES];
        for (uint32_t i = 0; i < self->count; i++)
            all[i] = i;
        return clip_by_sides(arena, self, side, polygon, all, self->count);
    }
    /* Each batch is three times all before it, and leaves the next a polygon that few can cut. */
    for (uint32_t first = 0, end = 8; polygon && first < self->count; first = end, end *= 4) {
        const bsp_range batch = {first, BSP_MIN(end, self->count) - first};
        const uint32_t count = bsp_many_sides_near(&self->many, batch, polygon, self->near);
        polygon = clip_by_sides(arena, self, side, polygon, self->near, count);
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

static const bsp_polygon *side_polygon(bsp_arena *arena, const brush_planes *self, uint32_t side)
{
    const bsp_arena_mark mark = bsp_arena_here(arena);
    const bsp_plane_ref plane = self->sides[side].plane;
    const bsp_polygon *const whole = bsp_polygon_spanning(arena, self->planes, plane, &self->frame);
    const bsp_polygon *const clipped = clip_by_all(arena, self, side, whole);
    const bool made_only_one =
        whole && clipped == whole && self->planes[bsp_plane_index(plane)].axial;
    return made_only_one ? whole : keep_only(arena, mark, clipped);
}

bsp_brush_shape bsp_brush_polygons(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                   const bsp_polygon **polygons)
{
    if (scene->brushes.items[brush].sides.count == 0)
        return BSP_BRUSH_FLAT;
    brush_planes self;
    uint32_t found = 0;
    bool open = false;
    if (find_planes(arena, scene, brush, &self)) {
        for (uint32_t i = 0; i < self.count; i++) {
            polygons[i] = side_polygon(arena, &self, i);
            found += polygons[i] != NULL;
            open |= polygons[i] && reaches_grid_limit(polygons[i]);
        }
    }
    if (found >= 4 && !open)
        return BSP_BRUSH_SOUND;
    for (uint32_t i = 0; i < self.count; i++)
        polygons[i] = NULL;
    return open ? BSP_BRUSH_OPEN : BSP_BRUSH_FLAT;
}

bsp_box bsp_brush_polygons_with(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                uint32_t flags, const bsp_polygon **polygons)
{
    brush_planes self;
    const bool has_volume = find_planes(arena, scene, brush, &self);
    for (uint32_t i = 0; i < self.count; i++)
        polygons[i] = has_volume && (self.sides[i].flags & flags) == flags
                          ? side_polygon(arena, &self, i)
                          : NULL;
    bsp_box box = bsp_box_empty();
    for (int axis = 0; has_volume && axis < 3; axis++) {
        box.min.v[axis] = -bsp_plane_offset(self.planes, self.frame.walls[axis][0]);
        box.max.v[axis] = bsp_plane_offset(self.planes, self.frame.walls[axis][1]);
    }
    return box;
}

const bsp_polygon *bsp_surface_polygon(bsp_arena *arena, const bsp_scene *scene, uint32_t surface)
{
    const bsp_surface *const source = &scene->surfaces.items[surface];
    return bsp_polygon_from_edges(arena, scene->planes.list.items, source->plane,
                                  scene->edges.items + source->first_edge, source->points.count);
}
