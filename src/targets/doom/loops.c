#include "targets/doom/loops.h"

#include "common/geometry/box_tree.h"
#include "common/level/walk.h"

/* Where a sector is unclosed, its outline ends this far beyond the level. */
#define FRAME_MARGIN (64 * BSP_DOOM_STEPS)

typedef BSP_ARRAY(bsp_seg) seg_list;

static bsp_frame frame_of(bsp_arena *arena, bsp_doom_tree *tree)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < tree->points.points.count; i++)
        bsp_box_add(&box, tree->points.points.items[i].corner.at);
    box = bsp_box_grown(box, FRAME_MARGIN);
    return bsp_frame_around(arena, &tree->planes, &box);
}

/* The floor of each subsector, seen from below so that its corners run clockwise on the map. */
static const bsp_polygon **find_floors(bsp_arena *arena, bsp_arena *scratch, bsp_doom_tree *tree)
{
    const bsp_frame frame = frame_of(arena, tree);
    const bsp_plane *const planes = tree->planes.list.items;
    const bsp_tree_view view = bsp_tree_view_of(scratch, planes, tree->nodes.items,
                                                tree->nodes.count, tree->subsectors.count);
    const bsp_polygon **const floors =
        BSP_NEW(scratch, const bsp_polygon *, tree->subsectors.count);
    for (uint32_t i = 0; i < tree->subsectors.count; i++) {
        const bsp_range segs = tree->subsectors.items[i];
        const bsp_polygon *floor = bsp_tree_section(scratch, &view, i | BSP_LEAF_BIT,
                                                    bsp_plane_flip(tree->floor_plane), &frame);
        for (uint32_t j = segs.first; floor && j < bsp_range_end(segs); j++)
            floor =
                bsp_polygon_clip(scratch, planes, floor, bsp_plane_flip(tree->segs.items[j].plane));
        floors[i] = floor;
        for (uint32_t j = 0; floor && j < floor->count; j++)
            bsp_point_set_add(arena, planes, &tree->points, bsp_polygon_point(floor, j));
    }
    return floors;
}

typedef struct loop_builder {
    bsp_arena *arena;
    bsp_doom_tree *tree;
    bsp_box_tree near;
    seg_list loops;
} loop_builder;

/* Takes one edge of a floor from point to point, and gives each step the wall that covers it. */
static void trace_edge(loop_builder *self, bsp_arena *scratch, const bsp_polygon *floor,
                       uint32_t edge, bsp_range walls)
{
    bsp_doom_tree *const tree = self->tree;
    const bsp_plane *const planes = tree->planes.list.items;
    const bsp_plane_ref plane = bsp_plane_flip(floor->corners[edge].edge);
    const bsp_exact_point ends[2] = {bsp_polygon_point(floor, edge),
                                     bsp_polygon_point(floor, bsp_ring_next(edge, floor->count))};
    const uint32_t start = bsp_point_set_add(self->arena, planes, &tree->points, ends[0]);
    const uint32_t end = bsp_point_set_add(self->arena, planes, &tree->points, ends[1]);

    bsp_box box = {ends[0].corner.at, ends[0].corner.at};
    bsp_box_add(&box, ends[1].corner.at);
    box = bsp_box_grown(box, 2 * BSP_ROUNDING);
    bsp_indices near = {0};
    bsp_box_tree_find(scratch, &self->near, &box, &near);
    bsp_keyed *const stops = BSP_NEW(scratch, bsp_keyed, near.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++)
        if (bsp_polygon_edge_under(planes, floor, &tree->points.points.items[near.items[i]]) ==
            edge)
            stops[count++].item = near.items[i];
    bsp_point_set_order(scratch, planes, &tree->points, start, stops, count);
    stops[count++].item = end;

    const bsp_seg *covering = NULL;
    for (uint32_t i = 0, at = start; i < count; at = stops[i++].item) {
        if (covering && covering->points[1] == at)
            covering = NULL;
        for (const bsp_seg *wall = tree->segs.items + walls.first;
             wall < tree->segs.items + bsp_range_end(walls); wall++)
            if (wall->plane == plane && wall->points[0] == at &&
                (!covering || bsp_doom_distance(tree, at, wall->points[1]) >
                                  bsp_doom_distance(tree, at, covering->points[1])))
                covering = wall;
        BSP_PUSH(self->arena, self->loops,
                 (bsp_seg){{at, stops[i].item},
                           plane,
                           covering ? covering->line : BSP_NONE,
                           covering ? covering->side : 0});
    }
}

static bsp_range trace_floor(loop_builder *self, bsp_arena *scratch, const bsp_polygon *floor,
                             bsp_range walls)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const uint32_t first = self->loops.count;
    for (uint32_t edge = 0; floor && edge < floor->count; edge++)
        trace_edge(self, scratch, floor, edge, walls);
    const bsp_range loop = {first, self->loops.count - first};

    bsp_seg *const segs = self->loops.items + first;
    const bsp_seg *const traced = bsp_alloc_copy(scratch, segs, loop.count, sizeof *segs);
    const uint32_t first_seg = bsp_doom_choose_first_seg(self->tree, traced, loop.count);
    for (uint32_t i = 0; i < loop.count; i++)
        segs[i] = traced[(first_seg + i) % loop.count];
    bsp_arena_rewind(scratch, mark);
    return loop;
}

static uint64_t hash_ends(uint32_t from, uint32_t to)
{
    return bsp_hash_mix(bsp_hash_mix(0, from), to);
}

static uint32_t *find_partners(bsp_arena *arena, bsp_arena *scratch, const seg_list *segs)
{
    uint32_t *const partners = bsp_alloc_nones(arena, segs->count);
    bsp_hash_index index = {0};
    for (uint32_t i = 0; i < segs->count; i++) {
        const uint32_t *const points = segs->items[i].points;
        bsp_hash_probe probe = bsp_hash_find(&index, hash_ends(points[1], points[0]));
        for (uint32_t other; (other = bsp_hash_next(&probe)) != BSP_NONE;) {
            if (segs->items[other].points[0] == points[1] &&
                segs->items[other].points[1] == points[0]) {
                partners[i] = other;
                partners[other] = i;
            }
        }
        bsp_hash_add(scratch, &index, hash_ends(points[0], points[1]), i);
    }
    return partners;
}

const uint32_t *bsp_doom_close_loops(bsp_arena *arena, bsp_doom_tree *tree)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_polygon **const floors = find_floors(arena, scratch, tree);
    loop_builder self = {arena, tree, bsp_point_set_box_tree(scratch, &tree->points), {0}};
    BSP_RESERVE(arena, self.loops, tree->segs.count);
    for (uint32_t i = 0; i < tree->subsectors.count; i++)
        tree->subsectors.items[i] =
            trace_floor(&self, scratch, floors[i], tree->subsectors.items[i]);
    tree->segs.items = self.loops.items;
    tree->segs.count = self.loops.count;
    tree->segs.capacity = self.loops.capacity;
    const uint32_t *const partners = find_partners(arena, scratch, &self.loops);
    bsp_arena_free(scratch);
    return partners;
}
