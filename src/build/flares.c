#include "build/flares.h"

#define REACH 0.125 /* In units; a few times as far as an engine looks past a plane. */

/* A plane to put first in one child of a node, with empty space in front of it. */
typedef struct trim {
    uint32_t node, side;
    bsp_plane_ref plane;
} trim;

typedef struct trimmer {
    const bsp_job *job;
    const bsp_draft *draft;
    bsp_arena *arena;
    bsp_arena *scratch;
    BSP_ARRAY(trim) trims;
    uint32_t node, root;
    bsp_indices bounds; /* The planes of the node's cell, facing out of it. */
    bsp_indices tried;  /* At this node, with the child: twice the plane plus the side. */
} trimmer;

static bool is_listed(const bsp_indices *list, uint32_t item)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

/* Whether `face`, carried on a little past `bound`, rises well clear of `other`. */
static bool flares_over(const bsp_plane *planes, bsp_plane_ref face, bsp_plane_ref other,
                        bsp_plane_ref bound)
{
    const double least_rise = 0.5;
    const bsp_vec3 own = bsp_plane_normal(planes, face);
    const bsp_vec3 between = bsp_plane_normal(planes, other);
    const bsp_vec3 outward = bsp_plane_normal(planes, bound);
    const bsp_vec3 ridge = bsp_vec3_cross(own, between);
    return bsp_vec3_dot(ridge, bsp_vec3_cross(between, outward)) > 0 &&
           bsp_vec3_length(ridge) > least_rise * bsp_vec3_length(bsp_vec3_cross(own, outward));
}

static void try_trim(trimmer *self, uint32_t side, bsp_plane_ref plane)
{
    if (is_listed(&self->tried, 2 * plane + side) || is_listed(&self->bounds, plane))
        return;
    BSP_PUSH(self->arena, self->tried, 2 * plane + side);
    const bsp_tree_view *const view = &self->draft->view;
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    if (!bsp_tree_section(self->scratch, view, view->nodes[self->node].children[side], plane,
                          &BSP_GRID_FRAME))
        BSP_PUSH(self->arena, self->trims, (trim){self->node, side, plane});
    bsp_arena_rewind(self->scratch, mark);
}

/* Whether the face, carried on past its edge, runs out into the open. In a valley a trim would
 * stop a box in the face's stead, and at the wrong angle. */
static bool is_ridge(const trimmer *self, bsp_plane_ref face, const bsp_vec3 ends[2])
{
    enum { PROBES = 16 };
    const double depth = 0x1p-6; /* Under the face, as a share of the way past the edge. */
    const bsp_vec3 normal = bsp_plane_normal(self->job->planes, face);
    const bsp_vec3 onward = bsp_vec3_unit(bsp_vec3_cross(bsp_vec3_sub(ends[1], ends[0]), normal));
    const bsp_vec3 way = bsp_vec3_scale(bsp_vec3_sub(onward, bsp_vec3_scale(normal, depth)),
                                        REACH / self->job->scene->precision.step);
    for (int i = 0; i < PROBES; i++) {
        const bsp_vec3 probe =
            bsp_vec3_add(bsp_vec3_lerp(ends[0], ends[1], (i + 0.5) / PROBES), way);
        const uint32_t leaf = bsp_tree_leaf_near(&self->draft->view, self->root, probe);
        if (bsp_contents_is_open(self->draft->leaves.items[leaf]->contents))
            return true;
    }
    return false;
}

/* For an edge of the piece that lies in `bound`. */
static void examine_edge(trimmer *self, const bsp_piece *piece, const bsp_vec3 ends[2],
                         bsp_plane_ref bound)
{
    const bsp_scene *const scene = self->job->scene;
    const bsp_plane *const planes = self->job->planes;
    const bsp_plane_ref face = piece->polygon->plane;
    const bsp_range sides = scene->brushes.items[scene->surfaces.items[piece->surface].brush].sides;
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
        const bsp_plane_ref other = scene->surfaces.items[i].plane;
        const double height = fmax(bsp_plane_height(planes, other, ends[0]),
                                   bsp_plane_height(planes, other, ends[1]));
        if (height * scene->precision.step > -REACH && flares_over(planes, face, other, bound) &&
            is_ridge(self, face, ends))
            try_trim(self, bsp_plane_is_flipped(face) ? BSP_FRONT : BSP_BACK, other);
    }
}

static void examine_piece(trimmer *self, const bsp_piece *piece)
{
    const bsp_plane *const planes = self->job->planes;
    const bsp_polygon *const polygon = piece->polygon;
    const bsp_vec3 normal = bsp_plane_normal(planes, polygon->plane);
    for (uint32_t i = 0; i < self->bounds.count; i++) {
        const bsp_plane_ref bound = self->bounds.items[i];
        if (bsp_vec3_dot(normal, bsp_plane_normal(planes, bound)) >= 0)
            continue; /* Carried on, the face would lean inward. */
        for (uint32_t j = 0; j < polygon->count; j++) {
            const bsp_vec3 ends[2] = {polygon->corners[j].at,
                                      polygon->corners[bsp_ring_next(j, polygon->count)].at};
            if (bsp_plane_height(planes, bound, ends[0]) > -BSP_ROUNDING &&
                bsp_plane_height(planes, bound, ends[1]) > -BSP_ROUNDING)
                examine_edge(self, piece, ends, bound);
        }
    }
}

static void insert(bsp_arena *arena, bsp_branch *child, bsp_plane_ref plane)
{
    bsp_branch *const halves = BSP_NEW(arena, bsp_branch, 2);
    const uint32_t beyond = bsp_plane_is_flipped(plane);
    halves[beyond] = bsp_branch_holding((bsp_pieces){0});
    halves[beyond].contents = BSP_CONTENTS_EMPTY;
    halves[beyond ^ 1] = *child;
    *child = bsp_branch_holding((bsp_pieces){0});
    child->plane = plane ^ beyond;
    child->children = halves;
}

void bsp_trim_flares(const bsp_job *job, bsp_arena *arena, const bsp_draft *draft)
{
    trimmer self = {job, draft, arena, .scratch = bsp_arena_child(arena)};
    for (; self.node < draft->nodes.count; self.node++) {
        self.bounds.count = self.tried.count = 0;
        self.root = self.node;
        for (uint32_t link; (link = bsp_tree_parent(&draft->view, self.root)) != BSP_NONE;) {
            BSP_PUSH(arena, self.bounds, bsp_tree_parent_plane(&draft->view, link));
            self.root = link / 2;
        }
        for (const bsp_piece *piece = draft->node_branches.items[self.node]->pieces.first; piece;
             piece = piece->next)
            examine_piece(&self, piece);
    }
    /* Children first, since a trim moves the branch below it. */
    while (self.trims.count > 0) {
        const trim next = BSP_POP(self.trims);
        insert(arena, &draft->node_branches.items[next.node]->children[next.side], next.plane);
    }
    bsp_arena_free(self.scratch);
}
