#include "query/index.h"

#include "common/base/simd.h"
#include "common/level/walk.h"
#include "query/regions.h"

/* In steps: far above the rounding of any height, and far below what the grid can tell apart. */
#define SKIN 0x1p-10

static void index_planes(bsp_arena *arena, bsp_index *index)
{
    const uint32_t count = 2 * index->level->scene.planes.list.count;
    bsp_halfspace *const planes = BSP_NEW(arena, bsp_halfspace, count);
    for (bsp_plane_ref ref = 0; ref < count; ref++)
        planes[ref] = bsp_halfspace_of(index->level, ref);
    index->planes = planes;
}

static bsp_cluster_span span_of(const bsp_level *level, const bsp_cluster_span *spans,
                                bsp_child child)
{
    if (!bsp_is_leaf(child))
        return spans[child];
    const bsp_leaf *const leaf = &level->leaves.items[bsp_leaf_index(child)];
    return leaf->faces.count > 0 ? (bsp_cluster_span){leaf->cluster, leaf->cluster}
                                 : (bsp_cluster_span){BSP_NONE, 0};
}

bsp_cluster_span bsp_clusters_below(const bsp_level *level, const bsp_cluster_span *spans,
                                    uint32_t node)
{
    const bsp_child *const children = level->nodes.items[node].children;
    const bsp_cluster_span front = span_of(level, spans, children[BSP_FRONT]);
    const bsp_cluster_span back = span_of(level, spans, children[BSP_BACK]);
    return (bsp_cluster_span){BSP_MIN(front.least, back.least),
                              BSP_MAX(front.greatest, back.greatest)};
}

static void index_nodes(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_cluster_span *const spans = BSP_NEW(arena, bsp_cluster_span, level->nodes.count);
    /* Backward, so that children come before their parents. */
    for (uint32_t i = level->nodes.count; i-- > 0;)
        spans[i] = bsp_clusters_below(level, spans, i);
    index->node_clusters = spans;
    index->node_parents = bsp_level_view(arena, level).node_parents;
}

static void set_contents(const bsp_scene *scene, const bsp_face *face, bsp_trace_face *trace_face)
{
    const bsp_surface *const surface =
        face->surface == BSP_NONE ? NULL : &scene->surfaces.items[face->surface];
    bsp_contents contents = BSP_CONTENTS_SOLID;
    trace_face->hides = face->flags & BSP_SURFACE_OCCLUDES;
    if (surface && surface->brush != BSP_NONE) {
        const bsp_brush_type type = scene->brushes.items[surface->brush].type;
        contents = bsp_brush_type_contents(type);
        trace_face->hides |= bsp_brush_type_is_opaque(type);
    } else if (surface && !(face->flags & BSP_SURFACE_CLOSED)) {
        trace_face->is_sheet = face->flags & BSP_SURFACE_COLLIDES;
        contents = trace_face->is_sheet ? BSP_CONTENTS_SOLID : BSP_CONTENTS_EMPTY;
    }
    trace_face->contents = (uint8_t)BSP_MASK_OF(contents);
}

bsp_trace_face bsp_trace_face_of(const bsp_level *level, const bsp_face *face,
                                 const bsp_vec3 *points)
{
    bsp_trace_face trace_face = {.plane = bsp_halfspace_of(level, face->plane),
                                 .points = points,
                                 .count = face->corners.count,
                                 .number = BSP_NONE};
    trace_face.outline = bsp_outline_2d_of(points, trace_face.count, trace_face.plane.normal);
    set_contents(&level->scene, face, &trace_face);
    return trace_face;
}

static bsp_trace_face *index_faces(bsp_arena *arena, bsp_index *index)
{
    const bsp_level *const level = index->level;
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, level->face_corners.count);
    for (uint32_t i = 0; i < level->face_corners.count; i++)
        points[i] = level->vertices.items[level->face_corners.items[i]].at;

    bsp_trace_face *const trace_faces =
        bsp_alloc_lines(arena, level->faces.count, sizeof *trace_faces);
    for (uint32_t i = 0; i < level->faces.count; i++) {
        const bsp_face *const face = &level->faces.items[i];
        trace_faces[i] = bsp_trace_face_of(level, face, points + face->corners.first);
    }
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        for (uint32_t j = leaf->faces.first; j < bsp_range_end(leaf->faces); j++)
            trace_faces[level->leaf_faces.items[j]].looks_into |=
                (uint8_t)BSP_MASK_OF(leaf->contents);
    }
    index->trace_faces = trace_faces;
    return trace_faces;
}

static const bsp_bounds *bound_faces(bsp_arena *arena, const bsp_trace_face *trace_faces,
                                     uint32_t count)
{
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, count);
    for (uint32_t i = 0; i < count; i++) {
        bsp_box box = bsp_box_empty();
        for (uint32_t corner = 0; corner < trace_faces[i].count; corner++)
            bsp_box_add(&box, trace_faces[i].points[corner]);
        bounds[i] = bsp_bounds_around(&box);
    }
    return bounds;
}

static bsp_box frame_box(const bsp_level *level, const bsp_frame *frame)
{
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = -bsp_halfspace_of(level, frame->walls[axis][0]).offset;
        box.max.v[axis] = bsp_halfspace_of(level, frame->walls[axis][1]).offset;
    }
    return box;
}

static bsp_indices faces_of(bsp_arena *arena, const bsp_trace_face *trace_faces, bsp_range among,
                            bsp_mask mask)
{
    bsp_indices faces = {0};
    for (uint32_t face = among.first; face < bsp_range_end(among); face++)
        if (trace_faces[face].contents & mask)
            BSP_PUSH(arena, faces, face);
    return faces;
}

/* Also numbers the faces. */
static void index_models(bsp_arena *arena, bsp_index *index, bsp_trace_face *trace_faces)
{
    const bsp_level *const level = index->level;
    bsp_index_model *const models = BSP_NEW(arena, bsp_index_model, level->models.count);
    uint32_t *const drawn_faces = BSP_NEW(arena, uint32_t, level->faces.count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_bounds *const bounds = bound_faces(scratch, trace_faces, level->faces.count);
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < level->models.count; i++) {
        const bsp_model *const model = &level->models.items[i];
        const bsp_indices closed = faces_of(scratch, trace_faces, model->faces, BSP_MASK_CLOSED);
        const bsp_indices liquid = faces_of(scratch, trace_faces, model->faces, BSP_MASK_LIQUID);
        const bsp_grid grid = bsp_grid_of(arena, level, i, index->planes, bounds);
        models[i] = (bsp_index_model){.closed = bsp_bvh_of(arena, bounds, closed),
                                      .liquid = bsp_bvh_of(arena, bounds, liquid),
                                      .voxels = bsp_voxels_of(arena, &grid, index->planes),
                                      .grid = grid,
                                      .drawn = {drawn, 0},
                                      .frame = frame_box(level, &model->frame)};
        for (uint32_t face = model->faces.first; face < bsp_range_end(model->faces); face++) {
            models[i].has_sheets |= trace_faces[face].is_sheet;
            if (level->faces.items[face].flags & BSP_SURFACE_DRAWN) {
                trace_faces[face].number = models[i].drawn.count++;
                drawn_faces[drawn++] = face;
            }
        }
    }
    bsp_arena_free(scratch);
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
    index->trace_face_clusters = ranges;
    index->clusters_faced = clusters.items;
}

static bsp_query_kernel choose_kernel(void)
{
    return bsp_has_avx2() ? bsp_query_avx2_kernel() : bsp_query_portable_kernel();
}

bsp_index bsp_index_of(bsp_arena *arena, const bsp_level *level)
{
    const double rounding = bsp_scene_rounding(&level->scene);
    bsp_index index = {.level = level,
                       .kernel = choose_kernel(),
                       .rounding = rounding,
                       .skin = SKIN / BSP_ROUNDING * rounding};
    index_nodes(arena, &index);
    index_planes(arena, &index);
    index_models(arena, &index, index_faces(arena, &index));
    index_clusters_faced(arena, &index);
    index.leaf_regions = bsp_plan_regions(arena, level);
    return index;
}

bsp_status bsp_check_model(const bsp_level *level, uint32_t model, bsp_error *err)
{
    if (model < level->models.count)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "it has no model %u; the last is %u", model,
                    level->models.count - 1);
}

bsp_trace_face bsp_portal_trace_face(bsp_arena *arena, const bsp_level *level, uint32_t portal)
{
    const bsp_ring *const ring = &level->portals.items[portal].ring;
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, ring->edges.count);
    bsp_trace_face trace_face = {
        .plane = bsp_halfspace_of(level, ring->plane), .points = points, .number = BSP_NONE};
    const bsp_arena_mark mark = bsp_arena_here(arena);
    const bsp_polygon *const polygon = bsp_ring_polygon(arena, level, ring);
    for (; polygon && trace_face.count < polygon->count; trace_face.count++)
        points[trace_face.count] =
            bsp_scene_to_units(&level->scene, polygon->corners[trace_face.count].at);
    bsp_arena_rewind(arena, mark);
    return trace_face;
}
