#include "targets/quake/fences.h"

#include "common/level/walk.h"

/* Whether the brush fills the space just in front of the polygon's centre. */
static bool covers(const bsp_scene *scene, const bsp_brush *brush, const bsp_polygon *polygon)
{
    const bsp_plane *const planes = scene->planes.list.items;
    const bsp_vec3 point =
        bsp_vec3_add(bsp_polygon_centre(polygon), bsp_plane_normal(planes, polygon->plane));
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++)
        if (bsp_plane_height(planes, scene->surfaces.items[i].plane, point) > 0)
            return false;
    return true;
}

typedef struct fence_search {
    const bsp_level *level;
    bsp_tree_view view;
    bsp_indices walls; /* The brushes of detail walls. */
} fence_search;

/* A face looks into solid within a fence, or where a detail wall covers only some of it. */
static bool is_fence(const fence_search *self, bsp_arena *scratch, uint32_t leaf)
{
    const bsp_level *const level = self->level;
    const bsp_range faces = level->leaves.items[leaf].faces;
    if (faces.count == 0)
        return false;
    const bsp_face *const face = &level->faces.items[level->leaf_faces.items[faces.first]];
    for (uint32_t i = face->fragments.first; i < bsp_range_end(face->fragments); i++) {
        const bsp_polygon *const fragment =
            bsp_ring_polygon(scratch, level, &level->fragments.items[i].ring);
        if (!fragment)
            continue;
        bsp_tree_filter filter = bsp_tree_filter_start(
            scratch, &self->view, level->models.items[0].root, fragment, BSP_FRONT);
        for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
            for (uint32_t j = 0; bsp_leaf_index(part.child) == leaf && j < self->walls.count; j++)
                if (covers(&level->scene, &level->scene.brushes.items[self->walls.items[j]],
                           part.polygon))
                    return false;
    }
    return true;
}

bsp_bytes bsp_quake_content_json(bsp_arena *arena, const bsp_level *level,
                                 const bsp_quake_numbering *numbering)
{
    static const char *const names[BSP_CONTENTS_COUNT] = {
        [BSP_CONTENTS_EMPTY] = "",          [BSP_CONTENTS_SOLID] = "\"SOLID\"",
        [BSP_CONTENTS_SKY] = "\"SKY\"",     [BSP_CONTENTS_WATER] = "\"WATER\"",
        [BSP_CONTENTS_SLIME] = "\"SLIME\"", [BSP_CONTENTS_LAVA] = "\"LAVA\""};
    bsp_arena *const scratch = bsp_arena_child(arena);
    fence_search self = {level, bsp_level_view(scratch, level), {0}};
    for (uint32_t i = 0; i < level->scene.brushes.count; i++)
        if (level->scene.brushes.items[i].type == BSP_BRUSH_TYPE_DETAIL_WALL)
            BSP_PUSH(scratch, self.walls, i);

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
    }
    bsp_buffer_printf(arena, &json, "]\n");
    bsp_arena_free(scratch);
    return has_fence ? bsp_buffer_bytes(&json) : (bsp_bytes){NULL, 0};
}
