/* An engine only walks down a hull, so subtrees that are alike are stored once, whichever hull and
 * model they belong to. It does require that no clipnode has a lower number than its headnode, so
 * they are made from the leaves up and then reversed. */
#include "targets/quake/clipnodes.h"

#include "targets/quake/expand.h"
#include "targets/quake/hull_bevels.h"
#include "targets/quake/hull_needles.h"
#include "targets/quake/upright.h"

enum { FARTHEST_REACH = 64 };

static int32_t add_clipnode(bsp_quake_tables *tables, bsp_hash_index *index,
                            bsp_quake_clipnode clipnode)
{
    return (int32_t)BSP_INTERN(tables->arena, tables->file.clipnodes, index, &clipnode);
}

/* A headnode must be a clipnode, even where the whole hull has one contents. */
static int32_t headnode_for(bsp_quake_tables *tables, bsp_hash_index *index, int32_t root)
{
    if (root >= 0)
        return root;
    return add_clipnode(
        tables, index,
        (bsp_quake_clipnode){bsp_quake_plane_at(tables, bsp_vec3_of(0, 0, 1), 0), {root, root}});
}

static int32_t child_of(const bsp_hulls *hulls, const int32_t *numbers, bsp_child child)
{
    if (!bsp_is_leaf(child))
        return numbers[child];
    return hulls->solid[bsp_leaf_index(child)] ? BSP_QUAKE_SOLID : BSP_QUAKE_EMPTY;
}

static int32_t add_bevel(bsp_quake_tables *tables, bsp_hash_index *index,
                         const bsp_quake_bevel *bevel, int32_t beyond, int32_t within)
{
    /* An engine takes the normal of an axial plane to be positive. */
    const bsp_vec3 normal = bevel->normal;
    const bool flipped = normal.x + normal.y + normal.z < 0;
    const double sign = flipped ? -1 : 1;
    bsp_quake_clipnode clipnode = {
        .plane = bsp_quake_plane_at(tables, bsp_vec3_scale(normal, sign), sign * bevel->distance)};
    clipnode.children[flipped] = beyond;
    clipnode.children[!flipped] = within;
    return add_clipnode(tables, index, clipnode);
}

static void add_hull(bsp_quake_tables *tables, bsp_hash_index *index,
                     const bsp_hull_brushes *brushes, int hull)
{
    bsp_arena *const scratch = bsp_arena_child(tables->arena);
    const bsp_box box =
        bsp_quake_box_in_scene(&tables->level->scene, &bsp_game_of(BSP_GAME_QUAKE)->hulls[hull]);
    bsp_scene expanded = bsp_hull_brushes_expanded(scratch, brushes, hull, &box);
    bsp_hulls hulls = bsp_build_hulls(
        scratch, &expanded, tables->level,
        bsp_models_that_omit_solid(scratch, &tables->level->scene, hull), tables->options->workers);
    bsp_quake_fill_hull_needles(scratch, &expanded, &hulls);
    bsp_quake_bevels bevels = bsp_quake_find_hull_bevels(scratch, &expanded, &hulls);

    int32_t *const numbers = BSP_NEW(scratch, int32_t, hulls.nodes.count);
    for (uint32_t i = hulls.nodes.count; i-- > 0;) {
        const bsp_node *const node = &hulls.nodes.items[i];
        const int32_t front = child_of(&hulls, numbers, node->children[BSP_FRONT]);
        const int32_t back = child_of(&hulls, numbers, node->children[BSP_BACK]);
        numbers[i] = front;
        if (front != back) {
            const uint32_t plane = bsp_quake_plane_of(tables, &expanded, node->plane);
            numbers[i] = add_clipnode(tables, index, (bsp_quake_clipnode){plane, {front, back}});
        }
        while (bevels.count > 0 && BSP_LAST(bevels).node == i) {
            const bsp_quake_bevel bevel = BSP_POP(bevels);
            if (front != back)
                numbers[i] =
                    add_bevel(tables, index, &bevel, bevel.side ? back : front, numbers[i]);
        }
    }
    for (uint32_t i = 0; i < expanded.model_count; i++)
        tables->file.models.items[i].heads[hull] =
            headnode_for(tables, index, child_of(&hulls, numbers, hulls.roots[i]));
    bsp_arena_free(scratch);
}

static void reverse(bsp_quake_tables *tables)
{
    const uint32_t count = tables->file.clipnodes.count;
    const int32_t last = (int32_t)count - 1;
    bsp_quake_clipnode *const reversed = BSP_NEW(tables->arena, bsp_quake_clipnode, count);
    for (uint32_t i = 0; i < count; i++) {
        reversed[i] = tables->file.clipnodes.items[count - 1 - i];
        for (int side = 0; side < 2; side++)
            if (reversed[i].children[side] >= 0)
                reversed[i].children[side] = last - reversed[i].children[side];
    }
    tables->file.clipnodes.items = reversed;
    tables->file.clipnodes.capacity = count;
    for (uint32_t i = 0; i < tables->level->models.count; i++)
        for (int hull = 1; hull < BSP_QUAKE_HULLS; hull++)
            tables->file.models.items[i].heads[hull] =
                last - tables->file.models.items[i].heads[hull];
}

void bsp_quake_add_clipnodes(bsp_quake_tables *tables)
{
    bsp_arena *const scratch = bsp_arena_child(tables->arena);
    bsp_hull_brushes brushes = bsp_hull_brushes_of(scratch, tables->level, FARTHEST_REACH);
    for (uint32_t i = 0; i < brushes.model_count; i++)
        bsp_box_add_box(&tables->model_boxes[i], &brushes.model_boxes[i]);

    bsp_hash_index index = {0};
    for (int hull = BSP_QUAKE_HULLS - 1; hull > 0; hull--) {
        if (!tables->options->quake.no_hulls)
            add_hull(tables, &index, &brushes, hull);
        for (uint32_t i = 0; tables->options->quake.no_hulls && i < brushes.model_count; i++)
            tables->file.models.items[i].heads[hull] =
                headnode_for(tables, &index, BSP_QUAKE_EMPTY);
    }
    reverse(tables);
    bsp_arena_free(scratch);
}
