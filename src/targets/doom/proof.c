#include "targets/doom/proof.h"

static bool is_convex(const bsp_doom_tree *tree, bsp_range subsector)
{
    const bsp_seg *const segs = tree->segs.items + subsector.first;
    for (uint32_t i = 0; i < subsector.count; i++)
        for (uint32_t j = 0; j < subsector.count; j++)
            if (segs[j].plane == bsp_plane_flip(segs[i].plane) ||
                (bsp_seg_side(tree, &segs[j], segs[i].plane) & BSP_SIDE_BACK))
                return false;
    return subsector.count > 0;
}

static uint64_t hash_start(uint32_t line, uint32_t side, uint32_t point)
{
    return bsp_hash_mix(bsp_hash_mix(0, 2 * (uint64_t)line + side), point);
}

/* Follows the side's segs from its start to its end. Returns how many, or BSP_NONE at a gap. */
static uint32_t follow_side(const bsp_doom_tree *tree, const bsp_hash_index *starts, uint32_t line,
                            uint32_t side)
{
    const bsp_plane_ref plane = tree->line_planes[line] ^ side;
    uint32_t count = 0;
    for (uint32_t at = bsp_doom_side_end(tree, line, side, 0);
         at != bsp_doom_side_end(tree, line, side, 1); count++) {
        bsp_hash_probe probe = bsp_hash_find(starts, hash_start(line, side, at));
        const bsp_seg *seg = NULL;
        for (uint32_t i; !seg && (i = bsp_hash_next(&probe)) != BSP_NONE;) {
            const bsp_seg *const found = &tree->segs.items[i];
            seg =
                found->line == line && found->side == side && found->points[0] == at ? found : NULL;
        }
        if (!seg || count == tree->segs.count || seg->plane != plane ||
            bsp_seg_side(tree, seg, plane) != BSP_SIDE_ON)
            return BSP_NONE;
        at = seg->points[1];
    }
    return count;
}

static bsp_status fault(const bsp_doom_tree *tree, const char *what, uint32_t number,
                        const char *how, bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: the nodes fail their check: %s %u %s",
                    tree->level->name, what, number, how);
}

bsp_status bsp_doom_prove(bsp_arena *scratch, const bsp_doom_tree *tree, bsp_error *err)
{
    for (uint32_t i = 0; i < tree->subsectors.count; i++)
        if (!is_convex(tree, tree->subsectors.items[i]))
            return fault(tree, "subsector", i, "is not convex", err);

    bsp_hash_index starts = {0};
    bsp_hash_reserve(scratch, &starts, tree->segs.count);
    for (uint32_t i = 0; i < tree->segs.count; i++) {
        const bsp_seg *const seg = &tree->segs.items[i];
        bsp_hash_add(scratch, &starts, hash_start(seg->line, seg->side, seg->points[0]), i);
    }
    uint32_t spare = tree->segs.count;
    for (uint32_t line = 0; line < tree->level->lines.count; line++) {
        for (uint32_t side = 0; side < 2 && tree->line_planes[line] != BSP_NONE; side++) {
            const bool exists = tree->level->lines.items[line].sides[side] != BSP_NONE;
            const uint32_t followed = exists ? follow_side(tree, &starts, line, side) : 0;
            if (followed == BSP_NONE)
                return fault(tree, "line", line, "is not covered by its segs", err);
            spare -= followed;
        }
    }
    return spare == 0 ? BSP_OK : fault(tree, "there are", spare, "segs too many", err);
}
