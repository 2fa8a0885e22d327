/* Edges are grouped by the line that they lie in, and each line is cut into seams wherever one
 * of its edges ends. So a long edge balances two short ones, and T-junctions open nothing.
 * Outlines with a seam that no edge runs back along are then removed, repeatedly, until the open
 * sheets are gone and only the closed objects that touched them are left. */
#include "common/scene/shells.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/sort.h"
#include "common/geometry/box_tree.h"
#include "common/scene/triangulate.h"

/* Edges that overlap in one line could make quadratically many uses of seams. */
enum { MOST_USES_AN_EDGE = 8, SPARE_USES = 1 << 22 };

enum { MOST_NEIGHBOURS = 32 }; /* For each outline, in the search for what a shell holds. */

typedef struct line {
    int64_t moment[3];    /* Any of its points, crossed with the direction. */
    int32_t direction[3]; /* In lowest terms, and positive on the first axis that is not zero. */
    uint32_t model;
} line;

/* The edge that leaves an outline corner. */
typedef struct edge {
    uint32_t line;
    uint32_t ends[2]; /* It runs along the seams from the first up to the second. */
    bool backward;
} edge;

typedef struct seam {
    bsp_range users;  /* Outlines. */
    uint32_t runs[2]; /* How many of the candidates run forward, and how many backward. */
} seam;

typedef struct mesh {
    bsp_scene *scene;
    bsp_arena *arena;
    const bsp_grid_point *snapped;
    bsp_box world;      /* Around the outlines of model 0. */
    edge *edges;        /* By corner. */
    bool *is_candidate; /* By outline: it may yet be part of a shell. */
    seam *seams;
    uint32_t seam_count;
    uint32_t *users;
    BSP_ARRAY(line) lines;
    bsp_hash_index line_index;
} mesh;

static uint32_t model_of(const mesh *self, uint32_t outline)
{
    return self->scene->objects.items[self->scene->outlines.items[outline].object].model;
}

/* For points that rise along the first axis on which they differ. */
static uint32_t find_line(mesh *self, uint32_t model, bsp_grid_point from, bsp_grid_point to)
{
    uint64_t factor = 0;
    for (int axis = 0; axis < 3; axis++)
        factor = bsp_common_factor(factor, (uint64_t)abs(to.v[axis] - from.v[axis]));
    line wanted = {.model = model};
    for (int axis = 0; axis < 3; axis++)
        wanted.direction[axis] = (to.v[axis] - from.v[axis]) / (int32_t)BSP_MAX(factor, 1);
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        wanted.moment[axis] =
            (int64_t)from.v[u] * wanted.direction[v] - (int64_t)from.v[v] * wanted.direction[u];
    }

    const uint64_t hash = bsp_hash_bytes(&wanted, sizeof wanted);
    bsp_hash_probe probe = bsp_hash_find(&self->line_index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp(&self->lines.items[i], &wanted, sizeof wanted) == 0)
            return i;
    bsp_hash_add(self->arena, &self->line_index, hash, self->lines.count);
    BSP_PUSH(self->arena, self->lines, wanted);
    return self->lines.count - 1;
}

/* The first axis on which they differ, or the last. */
static int deciding_axis(bsp_grid_point a, bsp_grid_point b)
{
    int axis = 0;
    while (axis < 2 && a.v[axis] == b.v[axis])
        axis++;
    return axis;
}

/* For now the ends are places along the line. */
static edge edge_between(mesh *self, uint32_t model, bsp_grid_point from, bsp_grid_point to)
{
    const int axis = deciding_axis(from, to);
    const bool backward = to.v[axis] < from.v[axis];
    const bsp_grid_point low = backward ? to : from;
    const bsp_grid_point high = backward ? from : to;
    return (edge){
        find_line(self, model, low, high),
        {(uint32_t)(low.v[axis] + BSP_GRID_LIMIT), (uint32_t)(high.v[axis] + BSP_GRID_LIMIT)},
        backward};
}

/* A plan's walls need no floor or ceiling to close them: the world ends there. */
static bool is_top_or_bottom_of_plan(const mesh *self, bsp_grid_point from, bsp_grid_point to)
{
    const uint32_t up = self->scene->up;
    return bsp_scene_is_plan(self->scene) && from.v[up] == to.v[up] &&
           (from.v[up] == self->world.min.v[up] || from.v[up] == self->world.max.v[up]);
}

/* Numbers the places where edges end, line by line. A seam has the number of its lower end. */
static void cut_seams(mesh *self)
{
    const bsp_scene *const scene = self->scene;
    BSP_ARRAY(bsp_keyed) ends = {0};
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_range ring = scene->outlines.items[i].corners;
        for (uint32_t j = 0; self->is_candidate[i] && j < ring.count; j++) {
            const uint32_t corner = ring.first + j;
            const bsp_grid_point next = self->snapped[ring.first + bsp_ring_next(j, ring.count)];
            if (is_top_or_bottom_of_plan(self, self->snapped[corner], next))
                continue;
            self->edges[corner] =
                edge_between(self, model_of(self, i), self->snapped[corner], next);
            for (uint32_t end = 0; end < 2; end++)
                BSP_PUSH(self->arena, ends,
                         (bsp_keyed){self->edges[corner].ends[end], 2 * corner + end});
        }
    }
    bsp_sort(self->arena, ends.items, ends.count);
    for (uint32_t i = 0; i < ends.count; i++)
        ends.items[i].key = self->edges[ends.items[i].item / 2].line;
    bsp_sort(self->arena, ends.items, ends.count);

    uint32_t last_place = 0;
    for (uint32_t i = 0; i < ends.count; i++) {
        uint32_t *const end = &self->edges[ends.items[i].item / 2].ends[ends.items[i].item % 2];
        self->seam_count +=
            i == 0 || ends.items[i].key != ends.items[i - 1].key || *end != last_place;
        last_place = *end;
        *end = self->seam_count - 1;
    }
}

/* A walk over the seams along an outline. */
typedef struct seam_walk {
    const edge *edge, *last;
    uint32_t seam;
} seam_walk;

static seam_walk walk_around(const mesh *self, uint32_t outline)
{
    const bsp_range ring = self->scene->outlines.items[outline].corners;
    const edge *const first = &self->edges[ring.first];
    return (seam_walk){first, first + ring.count - 1, first->ends[0]};
}

static seam *next_seam(const mesh *self, seam_walk *walk)
{
    while (walk->seam == walk->edge->ends[1]) {
        if (walk->edge == walk->last)
            return NULL;
        walk->seam = (++walk->edge)->ends[0];
    }
    return &self->seams[walk->seam++];
}

/* Lists the outlines along each seam. Returns false if there are too many. */
static bool list_users(mesh *self)
{
    const bsp_scene *const scene = self->scene;
    uint64_t uses = 0;
    for (uint32_t i = 0; i < scene->outline_corners.count; i++)
        uses += self->edges[i].ends[1] - self->edges[i].ends[0];
    if (uses > (uint64_t)MOST_USES_AN_EDGE * scene->outline_corners.count + SPARE_USES ||
        uses >= BSP_NONE)
        return false;

    self->seams = BSP_NEW_ZEROED(self->arena, seam, self->seam_count);
    self->users = BSP_NEW(self->arena, uint32_t, uses);
    for (uint32_t i = 0; i < scene->outline_corners.count; i++)
        for (uint32_t j = self->edges[i].ends[0]; j < self->edges[i].ends[1]; j++)
            self->seams[j].runs[self->edges[i].backward]++;
    for (uint32_t i = 1; i < self->seam_count; i++) {
        const seam *const before = &self->seams[i - 1];
        self->seams[i].users.first = before->users.first + before->runs[0] + before->runs[1];
    }
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        if (!self->is_candidate[i])
            continue;
        seam_walk walk = walk_around(self, i);
        for (seam *at; (at = next_seam(self, &walk));)
            self->users[at->users.first + at->users.count++] = i;
    }
    return true;
}

/* Appends the seam's users, which cease to be candidates. Each seam yields its users only once. */
static void take_users(mesh *self, seam *at, bsp_indices *taken)
{
    for (; at->users.count > 0; at->users.count--) {
        const uint32_t outline = self->users[at->users.first++];
        if (self->is_candidate[outline])
            BSP_PUSH(self->arena, *taken, outline);
        self->is_candidate[outline] = false;
    }
}

static void remove_open_sheets(mesh *self)
{
    bsp_indices removed = {0};
    for (uint32_t i = 0; i < self->seam_count; i++)
        if (self->seams[i].runs[0] == 0 || self->seams[i].runs[1] == 0)
            take_users(self, &self->seams[i], &removed);
    while (removed.count > 0) {
        seam_walk walk = walk_around(self, BSP_POP(removed));
        for (seam *at; (at = next_seam(self, &walk));)
            if (--at->runs[walk.edge->backward] == 0)
                take_users(self, at, &removed);
    }
}

/* Collects the candidates connected to the outline. True if each seam is run equally both ways. */
static bool gather_part(mesh *self, uint32_t outline, bsp_indices *part)
{
    part->count = 0;
    BSP_PUSH(self->arena, *part, outline);
    self->is_candidate[outline] = false;
    bool balanced = true;
    for (uint32_t i = 0; i < part->count; i++) {
        seam_walk walk = walk_around(self, part->items[i]);
        for (seam *at; (at = next_seam(self, &walk));) {
            balanced &= at->runs[0] == at->runs[1];
            take_users(self, at, part);
        }
    }
    return balanced;
}

/* Six times the volume of the cone from the origin. A bent outline is taken as a fan from its
 * least corner, so that the same one backward cancels it. */
static bsp_int128 volume_behind(const mesh *self, uint32_t outline)
{
    const bsp_range corners = self->scene->outlines.items[outline].corners;
    const bsp_grid_point *const ring = self->snapped + corners.first;
    bsp_grid_point least = ring[0];
    for (uint32_t i = 1; i < corners.count; i++) {
        const int axis = deciding_axis(least, ring[i]);
        if (ring[i].v[axis] < least.v[axis])
            least = ring[i];
    }
    bsp_int128 areas[3];
    bsp_ring_areas(ring, corners.count, areas);
    return areas[0] * least.v[0] + areas[1] * least.v[1] + areas[2] * least.v[2];
}

static void add_to_box(const mesh *self, uint32_t outline, bsp_box *box)
{
    const bsp_range corners = self->scene->outlines.items[outline].corners;
    for (uint32_t i = corners.first; i < bsp_range_end(corners); i++) {
        const int32_t *const at = self->snapped[i].v;
        bsp_box_add(box, bsp_vec3_of(at[0], at[1], at[2]));
    }
}

static bsp_box world_box(const mesh *self)
{
    bsp_box world = bsp_box_empty();
    for (uint32_t i = 0; i < self->scene->outlines.count; i++)
        if (model_of(self, i) == 0)
            add_to_box(self, i, &world);
    return world;
}

static bool encloses_world(const mesh *self, const bsp_box *box)
{
    for (int axis = 0; axis < 3; axis++)
        if (self->world.min.v[axis] < box->min.v[axis] ||
            self->world.max.v[axis] > box->max.v[axis])
            return false;
    return self->scene->brushes.count == 0;
}

static void mark_balanced_parts(mesh *self)
{
    bsp_scene *const scene = self->scene;
    bsp_int128 world_volume = 0;
    bsp_box inward = bsp_box_empty();
    bsp_indices part = {0};
    for (uint32_t start = 0; start < scene->outlines.count; start++) {
        if (!self->is_candidate[start] || !gather_part(self, start, &part))
            continue;
        bsp_int128 volume = 0;
        for (uint32_t i = 0; i < part.count; i++)
            volume += volume_behind(self, part.items[i]);
        const bool in_world = model_of(self, start) == 0;
        world_volume += in_world ? volume : 0;
        for (uint32_t i = 0; volume != 0 && i < part.count; i++) {
            scene->outlines.items[part.items[i]].flags |= BSP_SURFACE_CLOSED;
            if (in_world && volume < 0)
                add_to_box(self, part.items[i], &inward);
        }
    }
    if (world_volume < 0 && encloses_world(self, &inward))
        scene->outside = BSP_CONTENTS_SOLID;
}

/* The bounds of each outline, and then of each object with neither outlines nor children, such as a
 * light or a spawn point. */
static const bsp_bounds *bound_contents(const mesh *self)
{
    const bsp_scene *const scene = self->scene;
    bsp_bounds *const bounds =
        BSP_NEW(self->arena, bsp_bounds, (size_t)scene->outlines.count + scene->objects.count);
    bool *const holds_more = BSP_NEW_ZEROED(self->arena, bool, scene->objects.count);
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        bsp_box box = bsp_box_empty();
        add_to_box(self, i, &box);
        bounds[i] = bsp_bounds_around(&box);
        holds_more[scene->outlines.items[i].object] = true;
    }
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].parent != BSP_NONE)
            holds_more[scene->objects.items[i].parent] = true;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        bsp_box box = bsp_box_empty();
        if (!holds_more[i])
            bsp_box_add(&box, bsp_scene_point_in_steps(scene, i, bsp_vec3_of(0, 0, 0)));
        bounds[scene->outlines.count + i] = bsp_bounds_around(&box);
    }
    return bounds;
}

static bool lies_within(const bsp_bounds *inner, const bsp_box *outer)
{
    for (int axis = 0; axis < 3; axis++)
        if ((double)inner->min[axis] <= outer->min.v[axis] ||
            (double)inner->max[axis] >= outer->max.v[axis])
            return false;
    return true;
}

/* Nested shells could take quadratic time, so once the effort is spent the rest stay hollow. */
static void mark_two_sided_solids(mesh *self)
{
    bsp_scene *const scene = self->scene;
    const uint32_t count = scene->outlines.count + scene->objects.count;
    const bsp_bounds *const bounds = bound_contents(self);
    const bsp_box_tree tree = bsp_box_tree_build(self->arena, bounds, count);
    uint32_t *const shell_of = bsp_alloc_nones(self->arena, count);
    int64_t effort = (int64_t)MOST_NEIGHBOURS * count + SPARE_USES;
    bsp_indices part = {0};
    bsp_indices near = {0};
    for (uint32_t start = 0; start < scene->outlines.count && effort > 0; start++) {
        if (!self->is_candidate[start] || !gather_part(self, start, &part))
            continue;
        bsp_int128 volume = 0;
        bsp_box box = bsp_box_empty();
        for (uint32_t i = 0; i < part.count; i++) {
            volume += volume_behind(self, part.items[i]);
            add_to_box(self, part.items[i], &box);
            shell_of[part.items[i]] = start;
        }
        near.count = 0;
        bsp_box_tree_find(self->arena, &tree, &box, &near);
        effort -= near.count;
        bool is_solid = volume > 0;
        for (uint32_t i = 0; is_solid && i < near.count; i++)
            is_solid =
                shell_of[near.items[i]] == start || !lies_within(&bounds[near.items[i]], &box);
        for (uint32_t i = 0; is_solid && i < part.count; i++) {
            uint32_t *const flags = &scene->outlines.items[part.items[i]].flags;
            *flags = (*flags & ~(uint32_t)BSP_SURFACE_TWO_SIDED) | BSP_SURFACE_CLOSED;
        }
    }
}

static void find_shells(bsp_scene *scene, const bsp_grid_point *snapped, bool two_sided,
                        const bsp_warnings *warnings)
{
    bsp_arena *const arena = bsp_arena_child(scene->arena);
    mesh self = {.scene = scene,
                 .arena = arena,
                 .snapped = snapped,
                 .edges = BSP_NEW_ZEROED(arena, edge, scene->outline_corners.count),
                 .is_candidate = BSP_NEW(arena, bool, scene->outlines.count)};
    self.world = world_box(&self);
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const uint32_t flags = scene->outlines.items[i].flags;
        self.is_candidate[i] =
            scene->outlines.items[i].corners.count >= 3 &&
            !(flags & (BSP_SURFACE_DETAIL | BSP_SURFACE_HELPER)) &&
            (two_sided ? !(flags & BSP_SURFACE_CLOSED) : !(flags & BSP_SURFACE_TWO_SIDED));
    }
    cut_seams(&self);
    if (list_users(&self)) {
        remove_open_sheets(&self);
        (two_sided ? mark_two_sided_solids : mark_balanced_parts)(&self);
    } else {
        bsp_warn(warnings, BSP_NOWHERE,
                 "too many edges overlap to tell whether the mesh is closed; taking it as open");
    }
    bsp_arena_free(arena);
}

/* Two-sided outlines come second, so that a partition cannot open the shell that it stands in. */
void bsp_mark_shells(bsp_scene *scene, const bsp_grid_point *snapped, const bsp_warnings *warnings)
{
    bool may_be_solid = false;
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        may_be_solid |= (scene->outlines.items[i].flags & BSP_OUTLINE_MAY_BE_SOLID) != 0;
        scene->outlines.items[i].flags &= ~BSP_OUTLINE_MAY_BE_SOLID;
    }
    find_shells(scene, snapped, false, warnings);
    if (may_be_solid)
        find_shells(scene, snapped, true, warnings);
}

void bsp_keep_shells_whole(bsp_scene *scene)
{
    const uint32_t closed_detail = BSP_SURFACE_CLOSED | BSP_SURFACE_DETAIL;
    const uint32_t screen = BSP_SURFACE_DETAIL | BSP_SURFACE_SCREEN;
    bool is_broken = false;
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        is_broken |= (scene->surfaces.items[i].flags & closed_detail) == closed_detail;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        uint32_t *const flags = &scene->surfaces.items[i].flags;
        if (is_broken && (*flags & closed_detail) == BSP_SURFACE_CLOSED)
            *flags |= screen;
        else if (*flags & BSP_SURFACE_SCREEN && !(*flags & BSP_SURFACE_CLOSED))
            *flags &= ~screen;
    }
}
