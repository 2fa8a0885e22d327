#include "targets/quake/openings.h"

#include "formats/bsp/pvs.h"
#include "formats/bsp/tree.h"

typedef struct winding {
    bsp_vec3 *corners;
    uint32_t count;
} winding;

/* A part of a node's plane, on its way down the subtree in front and then the one behind. */
typedef struct part {
    winding shape;
    int32_t children[2];
} part;

typedef struct finder {
    bsp_arena *arena, *scratch;
    const bsp_quake_file *file;
    double margin;
    bsp_quake_openings openings;
} finder;

bool bsp_quake_leaf_blocks_sight(const bsp_quake_file *file, uint32_t leaf)
{
    const int32_t contents = file->leaves.items[leaf].contents;
    if (bsp_quake_cluster_of(file, leaf) == BSP_NONE)
        return true;
    return bsp_quake_is_quake2(file->dialect)
               ? contents & 1
               : contents == BSP_QUAKE_SOLID || contents == BSP_QUAKE_SKY;
}

/* Keeps what lies at least the margin to one side of the plane. */
static winding clip(const finder *self, winding shape, const bsp_quake_plane *plane, uint32_t side)
{
    const double sign = side == 0 ? 1 : -1;
    winding kept = {BSP_NEW(self->scratch, bsp_vec3, 2 * (size_t)shape.count), 0};
    for (uint32_t i = 0; i < shape.count; i++) {
        const bsp_vec3 from = shape.corners[i];
        const bsp_vec3 to = shape.corners[bsp_ring_next(i, shape.count)];
        const double before = sign * bsp_quake_plane_height(plane, from) - self->margin;
        const double after = sign * bsp_quake_plane_height(plane, to) - self->margin;
        if (before > 0)
            kept.corners[kept.count++] = from;
        if ((before > 0) != (after > 0))
            kept.corners[kept.count++] = bsp_vec3_lerp(from, to, before / (before - after));
    }
    return kept;
}

/* The part of a plane that lies within the world's bounds. */
static winding section_of_world(const finder *self, const bsp_quake_plane *plane)
{
    const bsp_bounds *const bounds = &self->file->models.items[0].bounds;
    const bsp_box box = bsp_box_of_bounds(bounds);
    const uint32_t axis = bsp_vec3_major_axis(bsp_quake_point(plane->normal));
    const uint32_t u = (axis + 1) % 3;
    const uint32_t v = (axis + 2) % 3;
    winding shape = {BSP_NEW_ZEROED(self->scratch, bsp_vec3, 4), 4};
    for (uint32_t i = 0; i < shape.count; i++) {
        bsp_vec3 *const corner = &shape.corners[i];
        corner->v[u] = i == 1 || i == 2 ? box.max.v[u] : box.min.v[u];
        corner->v[v] = i >= 2 ? box.max.v[v] : box.min.v[v];
        corner->v[axis] = -bsp_quake_plane_height(plane, *corner) / (double)plane->normal[axis];
    }
    bsp_quake_plane limit = {.distance = bounds->min[axis]};
    limit.normal[axis] = 1;
    shape = clip(self, shape, &limit, 0);
    limit.distance = bounds->max[axis];
    return clip(self, shape, &limit, 1);
}

static bool is_closed(const finder *self, int32_t child)
{
    return child < 0 && bsp_quake_leaf_blocks_sight(self->file, bsp_quake_child_leaf(child));
}

static void divide_among_leaves(finder *self, uint32_t number, winding section)
{
    const bsp_quake_file *const file = self->file;
    const int32_t *const children = file->nodes.items[number].children;
    BSP_ARRAY(part) pending = {0};
    BSP_PUSH(self->scratch, pending, (part){section, {children[0], children[1]}});
    while (pending.count > 0) {
        const part next = BSP_POP(pending);
        if (next.shape.count < 3 || is_closed(self, next.children[0]) ||
            is_closed(self, next.children[1]))
            continue;
        const int way = next.children[0] < 0;
        if (next.children[way] < 0) {
            const bsp_quake_opening opening = {
                number,
                {bsp_quake_child_leaf(next.children[0]), bsp_quake_child_leaf(next.children[1])},
                bsp_alloc_copy(self->arena, next.shape.corners, next.shape.count, sizeof(bsp_vec3)),
                next.shape.count};
            BSP_PUSH(self->arena, self->openings, opening);
            continue;
        }
        const bsp_quake_node *const node = &file->nodes.items[next.children[way]];
        for (uint32_t side = 0; side < 2; side++) {
            part half = next;
            half.shape = clip(self, next.shape, &file->planes.items[node->plane], side);
            half.children[way] = node->children[side];
            BSP_PUSH(self->scratch, pending, half);
        }
    }
}

bsp_quake_openings bsp_quake_find_openings(bsp_arena *arena, const bsp_quake_file *file,
                                           double margin)
{
    finder self = {arena, bsp_arena_child(arena), file, margin, {0}};
    /* By node: twice its parent's number plus the side. */
    uint32_t *const parents = bsp_alloc_nones(self.scratch, file->nodes.count);
    uint32_t *const pending = BSP_NEW(self.scratch, uint32_t, (size_t)file->nodes.count + 1);
    pending[0] = (uint32_t)file->models.items[0].heads[0];
    const bsp_arena_mark mark = bsp_arena_here(self.scratch);
    for (uint32_t count = file->models.items[0].heads[0] >= 0; count > 0;) {
        const uint32_t number = pending[--count];
        const bsp_quake_node *const node = &file->nodes.items[number];
        for (uint32_t side = 0; side < 2; side++)
            if (node->children[side] >= 0) {
                parents[node->children[side]] = 2 * number + side;
                pending[count++] = (uint32_t)node->children[side];
            }
        if (is_closed(&self, node->children[0]) || is_closed(&self, node->children[1]))
            continue;
        winding section = section_of_world(&self, &file->planes.items[node->plane]);
        for (uint32_t link = parents[number]; link != BSP_NONE; link = parents[link / 2])
            section = clip(&self, section, &file->planes.items[file->nodes.items[link / 2].plane],
                           link % 2);
        divide_among_leaves(&self, number, section);
        bsp_arena_rewind(self.scratch, mark);
    }
    bsp_arena_free(self.scratch);
    return self.openings;
}
