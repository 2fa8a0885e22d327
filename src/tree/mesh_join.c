#include "tree/mesh_join.h"

#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "common/scene/outlines.h"
#include "common/scene/shape.h"
#include "tree/merge.h"

/* Each triangle comes with a mapping of its own, which differs from its neighbour's by rounding.
 * Neighbours are seldom far apart in the file, so it tries only the last few. */
enum { MAPPINGS_TRIED = 16 };

/* What becomes of a surface. Zeroed, it stays as it is. */
typedef struct outcome {
    bool absorbed;
    const bsp_polygon *polygon; /* If it absorbed others. */
    const bsp_vec3 *points;
} outcome;

typedef struct joiner {
    bsp_scene *scene;
    bsp_keyed *order;
    BSP_ARRAY(bsp_range) groups; /* In the order: surfaces alike in all but their mappings. */
    outcome *outcomes;
} joiner;

enum { PLANE, OBJECT, MATERIAL, FLAGS, TRAIT_COUNT };

static uint32_t trait_of(const bsp_surface *surface, int trait)
{
    return (const uint32_t[]){surface->plane, surface->object, surface->material,
                              surface->flags}[trait];
}

static bool are_alike(const bsp_surface *a, const bsp_surface *b)
{
    for (int trait = 0; trait < TRAIT_COUNT; trait++)
        if (trait_of(a, trait) != trait_of(b, trait))
            return false;
    return true;
}

static void find_groups(joiner *self, bsp_arena *scratch)
{
    const bsp_surface *const surfaces = self->scene->surfaces.items;
    const uint32_t count = self->scene->surfaces.count;
    const uint32_t *const mobilities = bsp_scene_mobilities(scratch, self->scene);
    bsp_keyed *const order = self->order = BSP_NEW(scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].item = i;
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        for (uint32_t i = 0; i < count; i++)
            order[i].key = trait_of(&surfaces[order[i].item], trait);
        bsp_sort(scratch, order, count);
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && are_alike(&surfaces[order[first].item], &surfaces[order[end].item]))
            end++;
        if (end - first > 1 && mobilities[surfaces[order[first].item].object] == 0)
            BSP_PUSH(scratch, self->groups, (bsp_range){first, end - first});
    }
}

static bool fits_mapping(const bsp_scene *scene, const bsp_surface *surface, uint32_t mapping)
{
    for (uint32_t i = surface->points.first; i < bsp_range_end(surface->points); i++) {
        const bsp_vec3 point = scene->points.items[i];
        for (int row = 0; row < 2; row++)
            if (fabs(bsp_mapping_at(&scene->mappings.items[mapping], row, point) -
                     bsp_mapping_at(&scene->mappings.items[surface->mapping], row, point)) >
                BSP_TEXTURE_TOLERANCE)
                return false;
    }
    return true;
}

/* Afterwards each member's key is its mapping. */
static void share_mappings(const bsp_scene *scene, bsp_arena *scratch, bsp_keyed *members,
                           uint32_t count)
{
    bsp_indices kept = {0};
    for (uint32_t i = 0; i < count; i++) {
        bsp_surface *const surface = &scene->surfaces.items[members[i].item];
        uint32_t back = 1;
        const uint32_t most = BSP_MIN(kept.count, MAPPINGS_TRIED);
        while (back <= most && !fits_mapping(scene, surface, kept.items[kept.count - back]))
            back++;
        if (back <= most)
            surface->mapping = kept.items[kept.count - back];
        else
            BSP_PUSH(scratch, kept, surface->mapping);
        members[i].key = surface->mapping;
    }
}

/* The points as given for the corners of a joined polygon, which are copies of its parts'. */
static const bsp_vec3 *given_points(const bsp_scene *scene, const bsp_worker *worker,
                                    const bsp_merged *joined)
{
    BSP_ARRAY(bsp_vec3) corners = {0};
    bsp_hash_index index = {0};
    bsp_indices sources = {0};
    BSP_RESERVE(worker->scratch, sources, joined->polygon->count);
    for (const bsp_piece *part = joined->fragments.first; part; part = part->next) {
        const bsp_range points = scene->surfaces.items[part->surface].points;
        for (uint32_t i = 0; i < points.count; i++)
            if (BSP_INTERN(worker->scratch, corners, &index, &part->polygon->corners[i].at) ==
                sources.count)
                BSP_PUSH(worker->scratch, sources, points.first + i);
    }
    bsp_vec3 *const given = BSP_NEW(worker->keep, bsp_vec3, joined->polygon->count);
    for (uint32_t i = 0; i < joined->polygon->count; i++)
        given[i] = scene->points.items[sources.items[bsp_hash_find_record(
            &index, corners.items, &joined->polygon->corners[i].at, sizeof(bsp_vec3))]];
    return given;
}

static void record_union(const joiner *self, const bsp_worker *worker, const bsp_merged *joined)
{
    uint32_t earliest = BSP_NONE;
    for (const bsp_piece *part = joined->fragments.first; part; part = part->next) {
        self->outcomes[part->surface].absorbed = true;
        earliest = BSP_MIN(earliest, part->surface);
    }
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    self->outcomes[earliest] =
        (outcome){false, joined->polygon, given_points(self->scene, worker, joined)};
    bsp_arena_rewind(worker->scratch, mark);
}

static void join_alike(const joiner *self, const bsp_worker *worker, const bsp_keyed *members,
                       uint32_t count)
{
    bsp_merged *const faces = BSP_NEW_ZEROED(worker->scratch, bsp_merged, count);
    for (uint32_t i = 0; i < count; i++) {
        faces[i].polygon = bsp_surface_polygon(worker->scratch, self->scene, members[i].item);
        bsp_pieces_add_like(worker->scratch, &faces[i].fragments,
                            &(bsp_piece){.surface = members[i].item}, faces[i].polygon);
    }
    count = bsp_merge(self->scene->planes.list.items, worker, faces, count);
    for (uint32_t i = 0; i < count; i++)
        if (faces[i].fragments.first != faces[i].fragments.last)
            record_union(self, worker, &faces[i]);
}

static void join_group(void *context, uint32_t index, const bsp_worker *worker)
{
    const joiner *const self = context;
    bsp_keyed *const members = self->order + self->groups.items[index].first;
    const uint32_t count = self->groups.items[index].count;
    share_mappings(self->scene, worker->scratch, members, count);
    bsp_sort(worker->scratch, members, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].key == members[first].key)
            end++;
        if (end - first > 1)
            join_alike(self, worker, members + first, end - first);
    }
}

/* A union has fewer corners than its parts had, so all fits where it was. */
static void rewrite_surfaces(const joiner *self, bsp_arena *scratch)
{
    bsp_scene *const scene = self->scene;
    const bsp_vec3 *const points =
        bsp_alloc_copy(scratch, scene->points.items, scene->points.count, sizeof *points);
    const bsp_plane_ref *const edges =
        bsp_alloc_copy(scratch, scene->edges.items, scene->edges.count, sizeof *edges);
    uint32_t kept = 0;
    uint32_t corners = 0;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const outcome own = self->outcomes[i];
        if (own.absorbed)
            continue;
        bsp_surface surface = scene->surfaces.items[i];
        const uint32_t count = own.polygon ? own.polygon->count : surface.points.count;
        for (uint32_t j = 0; j < count; j++) {
            scene->points.items[corners + j] =
                own.polygon ? own.points[j] : points[surface.points.first + j];
            scene->edges.items[corners + j] =
                own.polygon ? own.polygon->corners[j].edge : edges[surface.first_edge + j];
        }
        surface.points = (bsp_range){corners, count};
        surface.first_edge = corners;
        scene->surfaces.items[kept++] = surface;
        corners += count;
    }
    scene->surfaces.count = kept;
    scene->points.count = scene->edges.count = corners;
}

void bsp_join_polygons(bsp_scene *scene, uint32_t workers)
{
    if (!bsp_scene_is_mesh(scene))
        return;
    bsp_arena *const scratch = bsp_arena_child(scene->arena);
    joiner self = {.scene = scene,
                   .outcomes = BSP_NEW_ZEROED(scratch, outcome, scene->surfaces.count)};
    find_groups(&self, scratch);
    bsp_parallel_for(scratch, workers, self.groups.count, join_group, &self);
    rewrite_surfaces(&self, scratch);
    bsp_arena_free(scratch);
}
