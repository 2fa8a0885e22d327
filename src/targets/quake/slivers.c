#include "targets/quake/slivers.h"

#include <float.h>

enum { THINNEST_IN_ROUNDINGS = 4 };

typedef struct sliver_removal {
    bsp_arena *arena;
    const bsp_level *level;
    const bsp_quake_file *file;
    double thinnest; /* In units. */
    bsp_edge_cuts cuts;
    uint32_t *welds;  /* By vertex: the one that replaces it, or itself. A union-find forest. */
    uint32_t *places; /* By vertex: where it is in `path`, or BSP_NONE. */
    bsp_indices path;
    bsp_quake_rings loops;
} sliver_removal;

static double largest_coordinate(const bsp_quake_file *file)
{
    float largest = 0;
    for (uint32_t i = 0; i < file->vertices.count; i++)
        for (int axis = 0; axis < 3; axis++)
            largest = BSP_MAX(largest, fabsf(file->vertices.items[i].at[axis]));
    return (double)largest;
}

static uint32_t welded(const sliver_removal *self, uint32_t vertex)
{
    while (self->welds[vertex] != vertex)
        vertex = self->welds[vertex] = self->welds[self->welds[vertex]];
    return vertex;
}

static int whole_coordinates(bsp_vec3 point)
{
    return (point.x == floor(point.x)) + (point.y == floor(point.y)) + (point.z == floor(point.z));
}

/* The end that is nearer to the mapper's grid stays, so that axial faces stay in their planes. */
static void weld_short_edges(const sliver_removal *self, bsp_quake_ring ring)
{
    for (uint32_t i = 0; i < ring.count; i++) {
        const uint32_t a = welded(self, ring.vertices[i]);
        const uint32_t b = welded(self, ring.vertices[bsp_ring_next(i, ring.count)]);
        if (bsp_vertex_distance(self->file, a, b) > self->thinnest)
            continue;
        const bool keeps_a = whole_coordinates(bsp_vertex_point(self->file, a)) >=
                             whole_coordinates(bsp_vertex_point(self->file, b));
        self->welds[keeps_a ? b : a] = keeps_a ? a : b;
    }
}

/* Makes a loop of the path from a place on, and takes that part off the path. */
static void close_loop(sliver_removal *self, uint32_t start, uint32_t face)
{
    bsp_indices loop = {self->path.items + start, self->path.count - start, 0};
    for (uint32_t i = 0; i < loop.count; i++)
        self->places[loop.items[i]] = BSP_NONE;
    if (loop.count >= 3)
        BSP_PUSH(self->arena, self->loops, bsp_take_ring(self->arena, &loop, face));
    self->path.count = start;
}

/* Divides a ring wherever it returns to a vertex. An edge that doubles back cancels out. */
static void split_into_loops(sliver_removal *self, bsp_quake_ring ring)
{
    for (uint32_t i = 0; i < ring.count; i++) {
        const uint32_t vertex = welded(self, ring.vertices[i]);
        if (self->places[vertex] != BSP_NONE)
            close_loop(self, self->places[vertex], ring.face);
        self->places[vertex] = self->path.count;
        BSP_PUSH(self->arena, self->path, vertex);
    }
    close_loop(self, 0, ring.face);
}

static bool is_sliver(const sliver_removal *self, bsp_quake_ring loop)
{
    const bsp_vec3 first = bsp_vertex_point(self->file, loop.vertices[0]);
    bsp_vec3 previous = bsp_vec3_of(0, 0, 0);
    bsp_vec3 doubled_area = previous;
    bsp_box box = {previous, previous};
    for (uint32_t i = 1; i < loop.count; i++) {
        const bsp_vec3 next = bsp_vec3_sub(bsp_vertex_point(self->file, loop.vertices[i]), first);
        doubled_area = bsp_vec3_add(doubled_area, bsp_vec3_cross(next, previous));
        bsp_box_add(&box, next);
        previous = next;
    }
    const bsp_vec3 normal =
        bsp_plane_normal(bsp_level_planes(self->level), self->level->faces.items[loop.face].plane);
    return bsp_vec3_dot(doubled_area, normal) <=
           self->thinnest * bsp_vec3_length(bsp_vec3_sub(box.max, box.min));
}

/* Cuts an edge of a sliver at one of its own corners. The sliver then falls into smaller loops,
 * and the neighbour across that edge takes in the corner. */
static bool pinch(sliver_removal *self, bsp_quake_ring sliver)
{
    for (uint32_t i = 0; i < sliver.count; i++)
        for (uint32_t j = 2; j < sliver.count; j++)
            if (bsp_cut_edge(&self->cuts, sliver.vertices[i],
                             sliver.vertices[bsp_ring_next(i, sliver.count)],
                             sliver.vertices[(i + j) % sliver.count]))
                return true;
    return false;
}

static void keep_sound_loops(sliver_removal *self, bsp_quake_ring ring, bsp_quake_rings *kept)
{
    split_into_loops(self, bsp_ring_with_cuts(&self->cuts, ring));
    while (self->loops.count > 0) {
        const bsp_quake_ring loop = BSP_POP(self->loops);
        if (!is_sliver(self, loop))
            BSP_PUSH(self->arena, *kept, loop);
        else if (pinch(self, loop))
            split_into_loops(self, bsp_ring_with_cuts(&self->cuts, loop));
    }
}

bsp_quake_rings bsp_quake_remove_slivers(const bsp_quake_tables *tables, bsp_arena *arena,
                                         bsp_quake_rings rings)
{
    const bsp_quake_file *const file = &tables->file;
    sliver_removal self = {.arena = arena,
                           .level = tables->level,
                           .file = file,
                           .thinnest = THINNEST_IN_ROUNDINGS * (double)FLT_EPSILON *
                                       largest_coordinate(file),
                           .cuts = {.arena = arena, .file = file},
                           .welds = BSP_NEW(arena, uint32_t, file->vertices.count),
                           .places = bsp_alloc_nones(arena, file->vertices.count)};
    for (uint32_t i = 0; i < file->vertices.count; i++)
        self.welds[i] = i;
    for (uint32_t i = 0; i < rings.count; i++)
        weld_short_edges(&self, rings.items[i]);

    /* A new cut may change a ring that was passed already. */
    for (uint32_t known_cuts = BSP_NONE; known_cuts != self.cuts.vertices.count;) {
        known_cuts = self.cuts.vertices.count;
        bsp_quake_rings kept = {0};
        BSP_RESERVE(arena, kept, rings.count);
        for (uint32_t i = 0; i < rings.count; i++)
            keep_sound_loops(&self, rings.items[i], &kept);
        rings = kept;
    }
    return rings;
}
