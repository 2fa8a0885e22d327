#include "targets/doom/reject.h"

#include <string.h>

#include "vis/vis.h"

/* Any height will do, since a sight line in the plan is a horizontal one in space. */
#define PORTAL_HEIGHT 128.0

static bool is_wall(const bsp_doom_tree *tree, const bsp_seg *seg)
{
    return seg->line != BSP_NONE &&
           tree->level->lines.items[seg->line].sides[seg->side ^ 1] == BSP_NONE;
}

static void add_portal(bsp_arena *arena, const bsp_doom_tree *tree, const bsp_seg *seg,
                       uint32_t front, uint32_t back, bsp_portal_graph *graph)
{
    BSP_PUSH(arena, graph->portals,
             (bsp_graph_portal){bsp_plane_normal(tree->planes.list.items, seg->plane),
                                {graph->corners.count, 4},
                                {front, back},
                                BSP_PORTAL_FLAGS});
    for (uint32_t corner = 0; corner < 4; corner++) {
        const bsp_doom_vertex at = bsp_doom_point(tree, seg->points[corner == 1 || corner == 2]);
        BSP_PUSH(arena, graph->corners, bsp_vec3_of(at.x, at.y, corner < 2 ? 0 : PORTAL_HEIGHT));
    }
}

/* Sets `leaky` for the subsectors that lie open to the void. */
static bsp_portal_graph graph_of(bsp_arena *arena, const bsp_doom_tree *tree,
                                 const uint32_t *partners, bool *leaky)
{
    uint32_t *const owners = BSP_NEW(arena, uint32_t, tree->segs.count);
    for (uint32_t i = 0; i < tree->subsectors.count; i++)
        for (uint32_t j = 0; j < tree->subsectors.items[i].count; j++)
            owners[tree->subsectors.items[i].first + j] = i;

    bsp_portal_graph graph = {.step = 1 / BSP_DOOM_STEPS, .cluster_count = tree->subsectors.count};
    for (uint32_t i = 0; i < tree->segs.count; i++) {
        const bsp_seg *const seg = &tree->segs.items[i];
        const uint32_t partner = partners[i];
        if (partner == BSP_NONE)
            leaky[owners[i]] |= !is_wall(tree, seg);
        else if (partner > i && !is_wall(tree, seg) && !is_wall(tree, &tree->segs.items[partner]))
            add_portal(arena, tree, seg, owners[i], owners[partner], &graph);
    }
    return graph;
}

typedef struct bit_rows {
    uint8_t *bytes;
    size_t row_size;
} bit_rows;

static bool has_bit(const uint8_t *row, size_t bit)
{
    return row[bit / 8] >> bit % 8 & 1;
}

static void add_row(uint8_t *row, const uint8_t *other, size_t size)
{
    for (size_t i = 0; i < size; i++)
        row[i] |= other[i];
}

/* A sector and one of its subsectors. Where a sector is unclosed, a subsector has several. */
typedef struct membership {
    uint32_t sector, subsector;
} membership;

typedef BSP_ARRAY(membership) memberships;

static memberships find_memberships(bsp_arena *arena, const bsp_doom_tree *tree)
{
    memberships found = {0};
    uint32_t *const latest = bsp_alloc_nones(arena, tree->level->sectors.count);
    for (uint32_t i = 0; i < tree->subsectors.count; i++) {
        const bsp_range segs = tree->subsectors.items[i];
        for (const bsp_seg *seg = tree->segs.items + segs.first;
             seg < tree->segs.items + bsp_range_end(segs); seg++) {
            const uint32_t sector = seg->line == BSP_NONE
                                        ? BSP_NONE
                                        : bsp_doom_sector_beside(tree->level, seg->line, seg->side);
            if (sector != BSP_NONE && latest[sector] != i) {
                latest[sector] = i;
                BSP_PUSH(arena, found, (membership){sector, i});
            }
        }
    }
    return found;
}

/* For each sector, the subsectors that it may see. Sight may cross the void from any leak to any
 * other, so all that see a leak see one another. */
static bit_rows find_views(bsp_arena *arena, const bsp_doom_tree *tree, const uint32_t *partners,
                           const memberships *members, uint32_t workers)
{
    bool *const leaky = BSP_NEW_ZEROED(arena, bool, tree->subsectors.count);
    const bsp_portal_graph graph = graph_of(arena, tree, partners, leaky);
    bsp_vis *const vis = bsp_vis_start(arena, &graph, &(bsp_vis_options){.workers = workers});
    while (bsp_vis_step(vis))
        continue;
    const size_t size = bsp_pvs_row_size(graph.cluster_count);
    const uint8_t *const pvs = bsp_vis_rows(arena, vis).items;

    uint8_t *const exposed = BSP_NEW_ZEROED(arena, uint8_t, size);
    for (uint32_t i = 0; i < graph.cluster_count; i++)
        if (leaky[i])
            add_row(exposed, pvs + i * size, size);
    const bit_rows views = {bsp_alloc_zeroed(arena, tree->level->sectors.count, size), size};
    for (const membership *own = members->items; own < members->items + members->count; own++) {
        add_row(views.bytes + own->sector * size, pvs + own->subsector * size, size);
        if (has_bit(exposed, own->subsector))
            add_row(views.bytes + own->sector * size, exposed, size);
    }
    return views;
}

bsp_bytes bsp_doom_build_reject(bsp_arena *arena, const bsp_doom_tree *tree,
                                const uint32_t *partners, uint32_t workers)
{
    const size_t sectors = tree->level->sectors.count;
    const size_t size = bsp_doom_reject_size(tree->level);
    uint8_t *const table = memset(BSP_NEW(arena, uint8_t, size), 0xff, size);
    table[size - 1] >>= 8 * size - sectors * sectors;

    bsp_arena *const scratch = bsp_arena_child(arena);
    const memberships members = find_memberships(scratch, tree);
    const bit_rows views = find_views(scratch, tree, partners, &members, workers);
    for (size_t from = 0; from < sectors; from++) {
        for (const membership *to = members.items; to < members.items + members.count; to++) {
            const size_t bit = from * sectors + to->sector;
            if (has_bit(views.bytes + from * views.row_size, to->subsector))
                table[bit / 8] &= (uint8_t) ~(1U << bit % 8);
        }
    }
    bsp_arena_free(scratch);
    return (bsp_bytes){table, size};
}
