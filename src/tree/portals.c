#include "tree/portals.h"

#include "tree/leaf_portals.h"
#include "tree/walls.h"

/* For each leaf, the screens that look into it from the boundary of its cell or from within. */
static bsp_polygons *find_screens(bsp_arena *scratch, const bsp_work_tree *structure)
{
    bsp_polygons *const screens = BSP_NEW_ZEROED(scratch, bsp_polygons, structure->leaves.count);
    const uint32_t node_count = structure->nodes.count;
    for (uint32_t i = 0; i < node_count + structure->leaves.count; i++) {
        const bsp_child holder = i < node_count ? i : (i - node_count) | BSP_LEAF_BIT;
        for (const bsp_piece *piece = bsp_work_tree_branch(structure, holder)->pieces.first; piece;
             piece = piece->next) {
            if (!(piece->roles & BSP_ROLE_SCREEN))
                continue;
            bsp_tree_filter filter =
                bsp_tree_filter_start(scratch, &structure->view, holder, piece->polygon, BSP_FRONT);
            for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
                BSP_PUSH(scratch, screens[bsp_leaf_index(part.child)], piece->polygon);
        }
    }
    return screens;
}

/* The screen, or NULL if it is seen to cover none of the part. One with many corners is cut down to
 * the part, so that the parts to come need not each test them all. */
static const bsp_polygon *screen_over(bsp_arena *scratch, const bsp_plane *planes,
                                      const bsp_polygon *screen, const bsp_polygon *part)
{
    if (screen->count > BSP_MANY_PLANES && part->count <= BSP_MANY_PLANES)
        return bsp_polygon_overlap(scratch, planes, screen, part);
    for (uint32_t i = 0; i < part->count; i++)
        if (bsp_polygon_side(planes, screen, part->corners[i].edge) == BSP_SIDE_FRONT)
            return NULL;
    return screen;
}

typedef struct portal_part {
    const bsp_polygon *polygon;
    bsp_range screens; /* Those that may still cover some of it. */
} portal_part;

/* The parts of a portal that no screen in its plane covers. */
static bsp_polygons unscreened(bsp_arena *scratch, const bsp_plane *planes,
                               const bsp_polygon *portal, bsp_plane_ref plane,
                               const bsp_polygons *screens)
{
    bsp_polygons lists = {0}; /* A stack: a part's list follows its parent's. */
    for (uint32_t i = 0; i < screens->count; i++)
        if (screens->items[i]->plane == plane)
            BSP_PUSH(scratch, lists, screens->items[i]);
    bsp_polygons left = {0};
    if (lists.count == 0) {
        BSP_PUSH(scratch, left, portal);
        return left;
    }
    bsp_polygons rest = {0};
    BSP_ARRAY(portal_part) pending = {0};
    BSP_PUSH(scratch, pending, (portal_part){portal, {0, lists.count}});
    while (pending.count > 0) {
        const portal_part part = BSP_POP(pending);
        bsp_range own = {lists.count = bsp_range_end(part.screens), 0};
        for (uint32_t i = part.screens.first; i < own.first; i++) {
            const bsp_polygon *const screen =
                screen_over(scratch, planes, lists.items[i], part.polygon);
            if (screen)
                BSP_PUSH(scratch, lists, screen);
        }
        own.count = lists.count - own.first;
        if (own.count == 0) {
            BSP_PUSH(scratch, left, part.polygon);
            continue;
        }
        /* Of many, the middle one is likely to leave half of the others on each side. */
        const uint32_t chosen = own.first + (own.count > BSP_MANY_PLANES ? own.count / 2 : 0);
        bsp_polygon_subtract(scratch, planes, part.polygon, lists.items[chosen], &rest);
        lists.items[chosen] = lists.items[own.first];
        while (rest.count > 0)
            BSP_PUSH(scratch, pending,
                     (portal_part){BSP_POP(rest), {own.first + 1, own.count - 1}});
    }
    return left;
}

static void add_portals(bsp_arena *scratch, const bsp_work_tree *structure,
                        const bsp_polygons *screens, const bsp_leaf_portal *between,
                        bsp_level *level)
{
    const bsp_polygon *const whole = between->polygon;
    bsp_portal portal;
    bsp_polygons open_from[2];
    bool untouched = true;
    for (uint32_t side = 0; side < 2; side++) {
        portal.clusters[side] = structure->leaves.items[between->leaves[side]]->cluster;
        open_from[side] = unscreened(scratch, structure->view.planes, whole, whole->plane ^ side,
                                     &screens[between->leaves[side]]);
        untouched &= open_from[side].count == 1 && open_from[side].items[0] == whole;
    }
    for (uint32_t side = 0; side < (untouched ? 1 : 2); side++) {
        portal.flags = untouched ? BSP_PORTAL_FLAGS : (uint32_t)BSP_PORTAL_OPEN_FROM_FRONT << side;
        for (uint32_t i = 0; i < open_from[side].count; i++) {
            portal.ring = bsp_level_add_ring(level, open_from[side].items[i]);
            BSP_PUSH(level->scene.arena, level->portals, portal);
        }
    }
}

void bsp_add_clusters(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *structure,
                      bsp_level *level)
{
    for (uint32_t i = 0; i < structure->leaves.count; i++) {
        bsp_branch *const leaf = structure->leaves.items[i];
        if (!bsp_contents_is_open(leaf->contents))
            continue;
        leaf->cluster = level->clusters.count;
        const bsp_range walls = bsp_add_walls(scratch, leaf, BSP_ROLE_STRUCTURE_BORDER,
                                              BSP_ROLE_STRUCTURE_BORDER, level);
        BSP_PUSH(level->scene.arena, level->clusters,
                 (bsp_cluster){BSP_NONE, leaf->contents, walls});
    }

    const bsp_polygons *const screens = find_screens(scratch, structure);
    const bsp_leaf_portals portals =
        bsp_find_leaf_portals(job, scratch, structure, &level->models.items[0].frame);
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    for (uint32_t i = 0; i < portals.count; i++) {
        add_portals(scratch, structure, screens, &portals.items[i], level);
        bsp_arena_rewind(scratch, mark);
    }
}
