#include "tree/walls.h"

#include "common/base/sort.h"

bsp_range bsp_add_walls(bsp_arena *scratch, const bsp_branch *leaf, unsigned roles,
                        unsigned border_role, bsp_level *level)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    BSP_ARRAY(bsp_keyed) found = {0};
    for (const bsp_piece *piece = leaf->pieces.first; piece; piece = piece->next) {
        const uint32_t behind =
            piece->roles & border_role ? piece->contents[BSP_BACK] : leaf->contents;
        if (piece->roles & roles)
            BSP_PUSH(scratch, found, (bsp_keyed){piece->polygon->plane, behind});
    }
    bsp_sort(scratch, found.items, found.count);

    const uint32_t first = level->walls.count;
    for (uint32_t i = 0; i < found.count; i++) {
        const bsp_wall wall = {found.items[i].key, found.items[i].item};
        if (i == 0 || wall.plane != found.items[i - 1].key)
            BSP_PUSH(level->scene.arena, level->walls, wall);
        else if (wall.behind != leaf->contents)
            BSP_LAST(level->walls) = wall;
    }
    bsp_arena_rewind(scratch, mark);
    return (bsp_range){first, level->walls.count - first};
}
