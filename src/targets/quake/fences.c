#include "targets/quake/fences.h"

#include "common/geometry/box_tree.h"
#include "common/level/walk.h"
#include "common/scene/shape.h"

static bool holds(const bsp_scene *scene, const bsp_brush *brush, bsp_vec3 point)
{
    const bsp_plane *const planes = scene->planes.list.items;
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++)
        if (bsp_plane_height(planes, scene->surfaces.items[i].plane, point) > 0)
            return false;
    return true;
}

typedef struct fence_search {
    const bsp_level *level;
    bsp_tree_view view;
    bool has_walls;
    bsp_box_tree walls; /* The brushes of detail walls. */
} fence_search;

/* A face looks into solid within a fence, or where a detail wall covers only some of it. */
static bool is_fence(const fence_search *self, bsp_arena *scratch, uint32_t leaf)
{
    const bsp_level *const level = self->level;
    const bsp_range faces = level->leaves.items[leaf].faces;
    if (faces.count == 0)
        return false;
    const bsp_face *const face = &level->faces.items[level->leaf_faces.items[faces.first]];
    for (uint32_t i = face->fragments.first; self->has_walls && i < bsp_range_end(face->fragments);
         i++) {
        const bsp_polygon *part = bsp_ring_polygon(scratch, level, &level->fragments.items[i].ring);
        for (uint32_t link = self->view.leaf_parents[leaf]; part && link != BSP_NONE;
             link = self->view.node_parents[link / 2])
            part = bsp_polygon_clip(scratch, self->view.planes, part,
                                    bsp_tree_parent_plane(&self->view, link));
        if (!part)
            continue;
        const bsp_vec3 point = bsp_vec3_add(bsp_polygon_centre(part),
                                            bsp_plane_normal(self->view.planes, part->plane));
        bsp_indices near = {0};
        bsp_box_tree_find(scratch, &self->walls, &(bsp_box){point, point}, &near);
        for (uint32_t j = 0; j < near.count; j++)
            if (holds(&level->scene, &level->scene.brushes.items[near.items[j]], point))
                return false;
    }
    return true;
}

static void find_walls(fence_search *self, bsp_arena *scratch)
{
    const bsp_scene *const scene = &self->level->scene;
    bsp_bounds *const bounds = BSP_NEW(scratch, bsp_bounds, scene->brushes.count);
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        bsp_box box = bsp_box_empty();
        if (brush->type == BSP_BRUSH_TYPE_DETAIL_WALL) {
            const bsp_arena_mark mark = bsp_arena_here(scratch);
            const bsp_polygon **const sides =
                BSP_NEW(scratch, const bsp_polygon *, brush->sides.count);
            bsp_brush_polygons(scratch, scene, i, sides);
            for (uint32_t j = 0; j < brush->sides.count; j++)
                for (uint32_t k = 0; sides[j] && k < sides[j]->count; k++)
                    bsp_box_add(&box, sides[j]->corners[k].at);
            bsp_arena_rewind(scratch, mark);
            self->has_walls = true;
        }
        bounds[i] = bsp_bounds_around(&box);
    }
    self->walls = bsp_box_tree_build(scratch, bounds, scene->brushes.count);
}

bsp_bytes bsp_quake_content_json(bsp_arena *arena, const bsp_level *level,
                                 const bsp_quake_numbering *numbering)
{
    static const char *const names[BSP_CONTENTS_COUNT] = {
        [BSP_CONTENTS_EMPTY] = "",          [BSP_CONTENTS_SOLID] = "\"SOLID\"",
        [BSP_CONTENTS_SKY] = "\"SKY\"",     [BSP_CONTENTS_WATER] = "\"WATER\"",
        [BSP_CONTENTS_SLIME] = "\"SLIME\"", [BSP_CONTENTS_LAVA] = "\"LAVA\""};
    bsp_arena *const scratch = bsp_arena_child(arena);
    fence_search self = {.level = level, .view = bsp_level_view(scratch, level)};
    find_walls(&self, scratch);
    const bsp_arena_mark mark = bsp_arena_here(scratch);

    bsp_buffer json = {0};
    bool has_fence = false;
    bsp_buffer_printf(arena, &json, "[[%s]", names[BSP_CONTENTS_SOLID]);
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        if (numbering->leaves[i] == 0)
            continue;
        const uint32_t contents = level->leaves.items[i].contents;
        const bool fence = contents == BSP_CONTENTS_SOLID && is_fence(&self, scratch, i);
        bsp_buffer_printf(arena, &json, ",\n[%s]", fence ? "\"WINDOW\"" : names[contents]);
        has_fence |= fence;
        bsp_arena_rewind(scratch, mark);
    }
    bsp_buffer_printf(arena, &json, "]\n");
    bsp_arena_free(scratch);
    return has_fence ? bsp_buffer_bytes(&json) : (bsp_bytes){NULL, 0};
}
