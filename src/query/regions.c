#include "query/regions.h"

#include "common/level/walk.h"
#include "common/scene/shape.h"

static void label_faced_leaves(bsp_arena *scratch, const bsp_level *level, uint32_t *regions)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_tree_view tree = bsp_level_view(scratch, level);
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    /* Backward, so that the first line overwrites the others. */
    for (uint32_t i = scene->surfaces.count; i-- > 0; bsp_arena_rewind(scratch, mark)) {
        const bsp_surface *const line = &scene->surfaces.items[i];
        const bsp_polygon *const polygon =
            line->brush == BSP_NONE ? bsp_surface_polygon(scratch, scene, i) : NULL;
        if (!polygon)
            continue;
        bsp_tree_filter filter =
            bsp_tree_filter_start(scratch, &tree, level->models.items[0].root, polygon, BSP_FRONT);
        for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
            regions[bsp_leaf_index(part.child)] = line->object;
    }
}

/* Returns whether that gave a leaf its region. */
static bool spread_through(const bsp_level *level, const bsp_portal *portal, uint32_t *regions)
{
    const bsp_child front = level->clusters.items[portal->clusters[BSP_FRONT]].root;
    const bsp_child back = level->clusters.items[portal->clusters[BSP_BACK]].root;
    if (portal->flags != BSP_PORTAL_FLAGS || !bsp_is_leaf(front) || !bsp_is_leaf(back))
        return false;
    uint32_t *const one = &regions[bsp_leaf_index(front)];
    uint32_t *const other = &regions[bsp_leaf_index(back)];
    if ((*one == BSP_NONE) == (*other == BSP_NONE))
        return false;
    *one = *other = BSP_MIN(*one, *other);
    return true;
}

const uint32_t *bsp_plan_regions(bsp_arena *arena, const bsp_level *level)
{
    if (!bsp_scene_is_plan(&level->scene))
        return NULL;
    uint32_t *const regions = bsp_alloc_nones(arena, level->leaves.count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    label_faced_leaves(scratch, level, regions);
    bsp_arena_free(scratch);

    /* A leaf that no line faces is in the same region as its neighbours. Such leaves are rare. */
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (uint32_t i = 0; i < level->portals.count; i++)
            spreading |= spread_through(level, &level->portals.items[i], regions);
    }
    return regions;
}
