#include "query/index.h"

/* In steps: far above the rounding of any height, and far below what the grid can tell apart. */
#define SKIN 0x1p-10

static bsp_halfspace halfspace_of(const bsp_level *level, bsp_plane_ref ref)
{
    const bsp_plane *const planes = bsp_level_planes(level);
    return (bsp_halfspace){bsp_plane_normal(planes, ref),
                           bsp_plane_offset(planes, ref) * level->scene.precision.step};
}

static bsp_cluster_span leaf_clusters(const bsp_leaf *leaf)
{
    return leaf->faces.count > 0 ? (bsp_cluster_span){leaf->cluster, leaf->cluster}
                                 : (bsp_cluster_span){BSP_NONE, 0};
}

static void index_nodes(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_fork *const forks = BSP_NEW(arena, bsp_fork, level->nodes.count);
    bsp_cluster_span *const spans = BSP_NEW(arena, bsp_cluster_span, level->nodes.count);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    uint32_t *const sizes = BSP_NEW(arena, uint32_t, level->nodes.count);

    /* Backward, so that children come before their parents. */
    for (uint32_t i = level->nodes.count; i-- > 0;) {
        const bsp_node *const node = &level->nodes.items[i];
        uint32_t size[2] = {0, 0};
        bsp_cluster_span span[2];
        for (uint32_t side = 0; side < 2; side++) {
            const bsp_child child = node->children[side];
            if (bsp_is_leaf(child)) {
                span[side] = leaf_clusters(&level->leaves.items[bsp_leaf_index(child)]);
            } else {
                span[side] = spans[child];
                size[side] = sizes[child];
                forks[child].parent = 2 * i + side;
            }
        }
        sizes[i] = 1 + size[0] + size[1];
        spans[i] = (bsp_cluster_span){BSP_MIN(span[0].least, span[1].least),
                                      BSP_MAX(span[0].greatest, span[1].greatest)};
        forks[i] = (bsp_fork){halfspace_of(level, node->plane),
                              {node->children[0], node->children[1]},
                              BSP_NONE,
                              size[BSP_BACK] < size[BSP_FRONT]};
    }
    bsp_arena_rewind(arena, mark);
    index->forks = forks;
    index->fork_clusters = spans;
}

static void index_walls(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_halfspace *const walls = BSP_NEW(arena, bsp_halfspace, level->walls.count);
    for (uint32_t i = 0; i < level->walls.count; i++)
        walls[i] = halfspace_of(level, level->walls.items[i].plane);
    index->walls = walls;
}

static void set_contents(const bsp_scene *scene, const bsp_face *face, bsp_facet *facet)
{
    const bsp_surface *const surface =
        face->surface == BSP_NONE ? NULL : &scene->surfaces.items[face->surface];
    bsp_contents contents = BSP_CONTENTS_SOLID;
    if (surface && surface->brush != BSP_NONE) {
        contents = bsp_matter_contents(scene->brushes.items[surface->brush].matter);
    } else if (surface && !(face->flags & BSP_SURFACE_CLOSED)) {
        facet->is_sheet = face->flags & BSP_SURFACE_COLLIDES;
        contents = facet->is_sheet ? BSP_CONTENTS_SOLID : BSP_CONTENTS_EMPTY;
    }
    facet->contents = BSP_MASK_OF(contents);
}

static bsp_facet *index_faces(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, level->face_corners.count);
    for (uint32_t i = 0; i < level->face_corners.count; i++)
        points[i] = level->vertices.items[level->face_corners.items[i]].at;

    bsp_facet *const facets = BSP_NEW(arena, bsp_facet, level->faces.count);
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, level->faces.count);
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const bsp_face *const face = &level->faces.items[i];
        facets[i] = (bsp_facet){.plane = halfspace_of(level, face->plane),
                                .points = points + face->corners.first,
                                .count = face->corners.count,
                                .number = BSP_NONE};
        set_contents(&level->scene, face, &facets[i]);
        bsp_box box = bsp_box_empty();
        for (uint32_t corner = 0; corner < facets[i].count; corner++)
            bsp_box_add(&box, facets[i].points[corner]);
        bounds[i] = bsp_bounds_around(&box);
    }
    index->facets = facets;
    index->facet_bounds = bounds;
    return facets;
}

static bsp_box frame_box(const bsp_level *level, const bsp_frame *frame)
{
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = -halfspace_of(level, frame->walls[axis][0]).offset;
        box.max.v[axis] = halfspace_of(level, frame->walls[axis][1]).offset;
    }
    return box;
}

/* Also numbers the facets. */
static void index_models(bsp_arena *arena, bsp_index *index, bsp_facet *facets)
{
    const bsp_level *const level = index->level;
    bsp_index_model *const models = BSP_NEW(arena, bsp_index_model, level->models.count);
    uint32_t *const drawn_faces = BSP_NEW(arena, uint32_t, level->faces.count);
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < level->models.count; i++) {
        const bsp_model *const model = &level->models.items[i];
        models[i] = (bsp_index_model){model->root, {drawn, 0}, frame_box(level, &model->frame), 0};
        for (uint32_t face = model->faces.first; face < bsp_range_end(model->faces); face++) {
            models[i].has_sheets |= facets[face].is_sheet;
            if (level->faces.items[face].flags & BSP_SURFACE_DRAWN) {
                facets[face].number = models[i].drawn.count++;
                drawn_faces[drawn++] = face;
            }
        }
    }
    index->models = models;
    index->drawn_faces = drawn_faces;
}

static void index_clusters_faced(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_range *const ranges = BSP_NEW_ZEROED(arena, bsp_range, level->faces.count);
    size_t total = 0;
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_range listed = level->leaves.items[i].faces;
        for (uint32_t entry = listed.first; entry < bsp_range_end(listed); entry++)
            ranges[level->leaf_faces.items[entry]].count++;
        total += listed.count;
    }
    bsp_indices clusters = {0};
    BSP_RESERVE(arena, clusters, total);
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const uint32_t count = ranges[i].count;
        ranges[i] = (bsp_range){clusters.count, 0};
        clusters.count += count;
    }
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        for (uint32_t entry = leaf->faces.first; entry < bsp_range_end(leaf->faces); entry++) {
            bsp_range *const range = &ranges[level->leaf_faces.items[entry]];
            clusters.items[range->first + range->count++] = leaf->cluster;
        }
    }
    index->facet_clusters = ranges;
    index->clusters_faced = clusters.items;
}

bsp_index bsp_index_of(bsp_arena *arena, const bsp_level *level)
{
    const double step = level->scene.precision.step;
    bsp_index index = {.level = level, .rounding = BSP_ROUNDING * step, .skin = SKIN * step};
    index_nodes(arena, &index);
    index_walls(arena, &index);
    index_models(arena, &index, index_faces(arena, &index));
    index_clusters_faced(arena, &index);
    return index;
}

bsp_status bsp_check_model(const bsp_level *level, uint32_t model, bsp_error *err)
{
    if (model < level->models.count)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "it has no model %u; the last is %u", model,
                    level->models.count - 1);
}

bsp_facet bsp_portal_facet(bsp_arena *arena, const bsp_level *level, uint32_t portal)
{
    const bsp_ring *const ring = &level->portals.items[portal].ring;
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, ring->edges.count);
    bsp_facet facet = {
        .plane = halfspace_of(level, ring->plane), .points = points, .number = BSP_NONE};
    const bsp_arena_mark mark = bsp_arena_here(arena);
    const bsp_polygon *const polygon = bsp_ring_polygon(arena, level, ring);
    for (; polygon && facet.count < polygon->count; facet.count++)
        points[facet.count] = bsp_scene_to_units(&level->scene, polygon->corners[facet.count].at);
    bsp_arena_rewind(arena, mark);
    return facet;
}
