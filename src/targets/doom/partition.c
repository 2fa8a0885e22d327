/* Builds the tree of a Doom level: splits its segs by partition lines until each set is convex. */
#include "targets/doom/polyobjects.h"
#include "targets/doom/splitter.h"

typedef BSP_ARRAY(bsp_pending_seg) pending_segs;

/* A set still to be divided: the segs from `first` to the top of the stack, once those above it
 * are done. */
typedef struct region {
    uint32_t first;
    uint32_t link; /* Twice the parent plus the side, or BSP_NONE. */
} region;

typedef struct partitioner {
    bsp_arena *arena, *scratch;
    bsp_doom_tree *tree;
    pending_segs stack, front;
} partitioner;

static bsp_grid_point grid_point_of(bsp_doom_vertex vertex)
{
    return (bsp_grid_point){{(int32_t)lround(vertex.x * BSP_DOOM_STEPS),
                             (int32_t)lround(vertex.y * BSP_DOOM_STEPS), 0}};
}

static void add_vertices(const partitioner *self)
{
    bsp_doom_tree *const tree = self->tree;
    const bsp_doom_level *const level = tree->level;
    tree->vertex_points = BSP_NEW(self->arena, uint32_t, level->vertices.count);
    bsp_hash_reserve(self->arena, &tree->points.index, 2 * (size_t)level->vertices.count);
    for (uint32_t i = 0; i < level->vertices.count; i++) {
        const bsp_grid_point at = grid_point_of(level->vertices.items[i]);
        const bsp_plane_ref x =
            bsp_plane_add(self->arena, &tree->planes, (bsp_equation){{1, 0, 0}, at.v[0]});
        const bsp_plane_ref y =
            bsp_plane_add(self->arena, &tree->planes, (bsp_equation){{0, 1, 0}, at.v[1]});
        const bsp_exact_point point = {bsp_corner_on_grid(at, 0), {{x, y, tree->floor_plane}}};
        tree->vertex_points[i] =
            bsp_point_set_add(self->arena, tree->planes.list.items, &tree->points, point);
    }
}

static void add_lines(partitioner *self, const bsp_warnings *warnings)
{
    bsp_doom_tree *const tree = self->tree;
    const bsp_doom_level *const level = tree->level;
    tree->line_planes = bsp_alloc_nones(self->arena, level->lines.count);
    for (uint32_t i = 0; i < level->lines.count; i++) {
        const bsp_doom_line *const line = &level->lines.items[i];
        const bsp_grid_point from = grid_point_of(level->vertices.items[line->vertices[0]]);
        const bsp_grid_point to = grid_point_of(level->vertices.items[line->vertices[1]]);
        const bsp_equation vertical =
            bsp_equation_through(from, to, (bsp_grid_point){{to.v[0], to.v[1], 1}});
        const uint32_t sides =
            (line->sides[0] != BSP_NONE) + (uint32_t)(line->sides[1] != BSP_NONE);
        if (sides == 0 || !bsp_equation_fits(&vertical)) {
            bsp_warn(warnings, BSP_NOWHERE, "%s: skipping line %u, which has no %s", level->name, i,
                     sides == 0 ? "side" : "length");
            continue;
        }
        tree->line_planes[i] = bsp_plane_add(self->arena, &tree->planes, vertical);
        const uint32_t side = line->sides[0] == BSP_NONE;
        const bsp_seg seg = {
            {bsp_doom_side_end(tree, i, side, 0), bsp_doom_side_end(tree, i, side, 1)},
            tree->line_planes[i] ^ side,
            i,
            side};
        BSP_PUSH(self->scratch, self->stack, (bsp_pending_seg){seg, sides});
    }
}

/* Sets the part of a seg that goes to each side. `sides` is 0 where there is no part. */
static void split_seg(const partitioner *self, bsp_pending_seg item, bsp_plane_ref plane,
                      bsp_pending_seg parts[2])
{
    bsp_doom_tree *const tree = self->tree;
    const bsp_seg seg = item.seg;
    const bsp_side side = bsp_seg_side(tree, &seg, plane);
    parts[BSP_FRONT] = parts[BSP_BACK] = item;
    if (side == BSP_SIDE_ON) {
        const uint32_t facing = seg.plane != plane;
        const bsp_seg other = {
            {seg.points[1], seg.points[0]}, bsp_plane_flip(seg.plane), seg.line, seg.side ^ 1};
        parts[facing].sides = 1;
        parts[facing ^ 1] = (bsp_pending_seg){other, item.sides - 1};
    } else if (side == BSP_SIDE_ACROSS) {
        bsp_exact_point middle = {.triple = {{tree->floor_plane, seg.plane, plane}}};
        bsp_corner_meet(tree->planes.list.items, middle.triple, &middle.corner);
        const uint32_t start = bsp_doom_point_side(tree, seg.points[0], plane) < 0;
        parts[start].seg.points[1] = parts[start ^ 1].seg.points[0] =
            bsp_point_set_add(self->arena, tree->planes.list.items, &tree->points, middle);
    } else {
        parts[side == BSP_SIDE_FRONT].sides = 0;
    }
}

/* Sorts the segs from `first` on into those behind the plane and then those in front of it.
 * Returns where those in front start. */
static uint32_t divide(partitioner *self, uint32_t first, bsp_plane_ref plane)
{
    uint32_t behind = first;
    self->front.count = 0;
    for (uint32_t i = first; i < self->stack.count; i++) {
        bsp_pending_seg parts[2];
        split_seg(self, self->stack.items[i], plane, parts);
        if (parts[BSP_FRONT].sides)
            BSP_PUSH(self->scratch, self->front, parts[BSP_FRONT]);
        if (parts[BSP_BACK].sides)
            self->stack.items[behind++] = parts[BSP_BACK];
    }
    self->stack.count = behind;
    for (uint32_t i = 0; i < self->front.count; i++)
        BSP_PUSH(self->scratch, self->stack, self->front.items[i]);
    return behind;
}

uint32_t bsp_doom_choose_first_seg(const bsp_doom_tree *tree, const bsp_seg *segs, uint32_t count)
{
    /* The segs name different sectors only where a sector is unclosed, or refers to itself to fake
     * deep water or a bridge. Such a sector must show only within its own lines; beyond that,
     * length decides. */
    const double more_than_any_length = 4 * BSP_DOOM_COORDINATE_LIMIT;
    uint32_t first_seg = 0;
    double most = -1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t line = segs[i].line;
        if (line == BSP_NONE)
            continue;
        const bool refers_to_itself = bsp_doom_sector_beside(tree->level, line, 0) ==
                                      bsp_doom_sector_beside(tree->level, line, 1);
        const double priority = bsp_doom_distance(tree, segs[i].points[0], segs[i].points[1]) +
                                (refers_to_itself ? 0 : more_than_any_length);
        if (priority > most) {
            most = priority;
            first_seg = i;
        }
    }
    return first_seg;
}

static bsp_child add_subsector(partitioner *self, uint32_t first)
{
    bsp_doom_tree *const tree = self->tree;
    const bsp_range range = {tree->segs.count, self->stack.count - first};
    bsp_seg *const segs = BSP_EXTEND(self->arena, tree->segs, range.count);
    for (uint32_t i = 0; i < range.count; i++)
        segs[i] = self->stack.items[first + i].seg;
    self->stack.count = first;

    const uint32_t first_seg = bsp_doom_choose_first_seg(tree, segs, range.count);
    const bsp_seg displaced = segs[0];
    segs[0] = segs[first_seg];
    segs[first_seg] = displaced;
    BSP_PUSH(self->arena, tree->subsectors, range);
    return (tree->subsectors.count - 1) | BSP_LEAF_BIT;
}

bsp_doom_tree bsp_doom_partition(bsp_arena *arena, const bsp_doom_level *level,
                                 const bsp_build_options *options, bool whole_units)
{
    bsp_doom_tree tree = {.level = level};
    bsp_plane_table_init(arena, &tree.planes);
    tree.floor_plane = bsp_plane_add(arena, &tree.planes, (bsp_equation){{0, 0, 1}, 0});
    partitioner self = {.arena = arena, .scratch = bsp_arena_child(arena), .tree = &tree};
    add_vertices(&self);
    add_lines(&self, &options->warnings);
    const bsp_doom_splitter_search search = {&tree, options, whole_units,
                                             bsp_doom_find_polyobject_sectors(self.scratch, level)};

    BSP_ARRAY(region) pending = {0};
    if (self.stack.count > 0)
        BSP_PUSH(self.scratch, pending, (region){0, BSP_NONE});
    while (pending.count > 0) {
        const region next = BSP_POP(pending);
        const bsp_pending_seg *const chosen = bsp_doom_choose_splitter(
            &search, self.scratch, self.stack.items + next.first, self.stack.count - next.first);
        const bsp_child child = chosen ? tree.nodes.count : add_subsector(&self, next.first);
        if (next.link != BSP_NONE)
            tree.nodes.items[next.link / 2].children[next.link % 2] = child;
        if (!chosen)
            continue;
        const bsp_plane_ref plane = tree.line_planes[chosen->seg.line];
        BSP_PUSH(arena, tree.nodes, (bsp_node){.plane = plane});
        BSP_PUSH(arena, tree.node_lines, chosen->seg.line);
        const uint32_t middle = divide(&self, next.first, plane);
        BSP_PUSH(self.scratch, pending, (region){next.first, 2 * child + BSP_BACK});
        BSP_PUSH(self.scratch, pending, (region){middle, 2 * child + BSP_FRONT});
    }
    bsp_arena_free(self.scratch);
    return tree;
}
