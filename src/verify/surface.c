/* Checks that each visible source surface is covered once, with the right contents beside it. What
 * is hidden must have no fragment. Plugs count too, and so do both sides. */
#include "verify/contents.h"

typedef struct inspection {
    const verify_task *task;
    verify_subject subject;
    bool makes_faces[2]; /* By side. */
    bool occludes[2];
    verify_barriers *barriers;
} inspection;

static const char *side_name(const inspection *self, uint32_t side)
{
    if (self->subject.surface == BSP_NONE)
        return side == BSP_FRONT ? "a plug" : "the back of a plug";
    return side == BSP_FRONT ? "a surface" : "the back of a surface";
}

static void check_coverage(const inspection *self, const bsp_polygon *part, uint32_t side,
                           uint32_t fragments, verify_exposure exposure)
{
    const char *fault = NULL;
    if (fragments > 1)
        fault = "is covered more than once";
    else if (fragments == 1 && exposure == VERIFY_HIDDEN)
        fault = "has a face, though it is hidden or makes none";
    else if (fragments == 0 && exposure == VERIFY_EXPOSED)
        fault = "is visible, but has no face";
    else
        return;
    const verify_proof *const proof = self->task->proof;
    const double step = proof->level->scene.precision.step;
    verify_fail(self->task, BSP_CHECK_SURFACE,
                verify_location_of(proof, self->subject.surface, part),
                "part of %s, of area %g, %s", side_name(self, side),
                bsp_polygon_area(part) * step * step, fault);
}

static void add_barrier(const inspection *self, uint32_t cluster, const bsp_polygon *part,
                        uint32_t side)
{
    bsp_arena *const keep = self->task->keep;
    const bsp_polygon *const inward =
        side == BSP_FRONT ? bsp_polygon_copy(keep, part) : bsp_polygon_flip(keep, part);
    BSP_PUSH(keep, *self->barriers, (verify_barrier){cluster, inward});
}

/* A cluster needs no portal against closed structure, where a plug separates it from filled space,
 * or where a face that occludes separates it from another cluster, or in a mesh from anything. */
static void find_barriers(const inspection *self, const verify_sample *sample, uint32_t side,
                          const bsp_polygon *part, uint32_t cluster)
{
    const verify_proof *const proof = self->task->proof;
    const bool plugs = self->subject.surface == BSP_NONE && side == BSP_FRONT;
    const bool occludes = self->occludes[side] && !sample->sides[side].hidden_by_structure;
    const bool seals = occludes && (!proof->filled || bsp_scene_is_mesh(&proof->level->scene));
    if (!bsp_contents_is_open(sample->sides[side ^ 1].structure) || seals) {
        add_barrier(self, cluster, part, side);
    } else if (plugs || occludes) {
        bsp_tree_filter filter = verify_filter_to_clusters(self->task, part, side ^ 1);
        for (bsp_filtered_polygon beyond; bsp_tree_filter_next(&filter, &beyond);)
            if ((verify_cluster_of(proof, beyond) == BSP_NONE) == plugs)
                add_barrier(self, cluster, beyond.polygon, side);
    }
}

static void inspect_side(const inspection *self, const verify_sample *sample, uint32_t side)
{
    const verify_side *const space = &sample->sides[side];
    const bool filled = self->task->proof->filled && self->subject.model == 0;
    verify_comparison comparison = verify_comparison_start(self->task, self->subject, sample, side);
    const bsp_polygon *part = NULL;
    for (uint32_t cluster = 0; verify_comparison_next(&comparison, &part, &cluster);) {
        const bool shows = self->makes_faces[side] && !(filled && cluster == BSP_NONE);
        check_coverage(self, part, side, space->fragments, shows ? space->exposure : VERIFY_HIDDEN);
        if (cluster != BSP_NONE)
            find_barriers(self, sample, side, part, cluster);
    }
}

/* Most of a map's surface is where brushes meet, and there the tree need not be consulted. */
static bool is_buried(const inspection *self, const verify_sample *sample)
{
    for (uint32_t side = 0; side < 2; side++) {
        const verify_side *const space = &sample->sides[side];
        if (space->contents != BSP_CONTENTS_SOLID || space->structure != BSP_CONTENTS_SOLID ||
            space->fragments > 0 || (self->makes_faces[side] && space->exposure != VERIFY_HIDDEN))
            return false;
    }
    return true;
}

static void inspect(const inspection *self, uint32_t fragment_group)
{
    const verify_task *const task = self->task;
    const verify_groups *const fragments = task->context;
    const bsp_range own = verify_group_range(fragments, fragment_group);
    verify_classifier classifier =
        verify_classifier_start(task, self->subject, fragments->items + own.first, own.count);
    for (verify_sample sample; verify_classifier_next(&classifier, &sample);) {
        if (is_buried(self, &sample))
            continue;
        const bsp_arena_mark mark = bsp_arena_here(task->scratch);
        inspect_side(self, &sample, BSP_FRONT);
        inspect_side(self, &sample, BSP_BACK);
        bsp_arena_rewind(task->scratch, mark);
    }
}

static bool is_structure(const bsp_scene *scene, const bsp_surface *surface)
{
    return surface->brush == BSP_NONE
               ? bsp_polygon_is_structure(surface->flags)
               : bsp_brush_type_is_structure(scene->brushes.items[surface->brush].type);
}

static void inspect_surface(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_scene *const scene = &proof->level->scene;
    const bsp_surface *const surface = &scene->surfaces.items[index];
    if (!proof->shapes[index])
        return;
    const bool makes_faces = bsp_surface_makes_faces(scene, surface);
    const bool two_sided = surface->flags & BSP_SURFACE_TWO_SIDED;
    const bool occludes = makes_faces && surface->flags & BSP_SURFACE_OCCLUDES &&
                          is_structure(scene, surface) &&
                          !verify_is_mobile(proof, verify_surface_layer(proof, index));
    const inspection self = {
        .task = task,
        .subject = {proof->shapes[index], verify_surface_model(scene, index), index},
        .makes_faces = {makes_faces, makes_faces && two_sided},
        .occludes = {occludes, occludes && surface->flags & BSP_SURFACE_BLOCKS_BOTH_WAYS},
        .barriers = &proof->barriers[index],
    };
    inspect(&self, index);
}

static void inspect_plug(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const uint32_t surface_count = proof->level->scene.surfaces.count;
    const inspection self = {
        .task = task,
        .subject = {proof->plugs[index], 0, BSP_NONE},
        .makes_faces = {true, false},
        .barriers = &proof->barriers[surface_count + index],
    };
    if (self.subject.polygon)
        inspect(&self, surface_count);
}

static bool lies_in_plugs(const verify_task *task, const bsp_polygon *fragment)
{
    const verify_proof *const proof = task->proof;
    verify_covers covers = {0};
    for (uint32_t i = 0; i < proof->level->plugs.count; i++)
        if (proof->plugs[i] && proof->plugs[i]->plane == fragment->plane)
            BSP_PUSH(task->scratch, covers, verify_cover_of(task->scratch, proof->plugs[i], 1));
    return !verify_find_uncovered(task->scratch, proof->planes, fragment, &covers);
}

static void check_fragment_in_source(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_polygon *const fragment = proof->fragments[index];
    const uint32_t surface = proof->level->fragments.items[index].surface;
    if (!fragment)
        return;
    if (surface == BSP_NONE) {
        if (!lies_in_plugs(task, fragment))
            verify_fail(task, BSP_CHECK_SURFACE, verify_location_of(proof, surface, fragment),
                        "fragment %u has no surface, and lies outside the plugs", index);
        return;
    }
    const bsp_polygon *const source = proof->shapes[surface];
    if (!source || !bsp_plane_same(source->plane, fragment->plane) ||
        !verify_lies_within(proof->planes, fragment, source))
        verify_fail(task, BSP_CHECK_SURFACE, verify_location_of(proof, surface, fragment),
                    "fragment %u lies outside its surface", index);
}

void verify_surface(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    const uint32_t surface_count = level->scene.surfaces.count;
    verify_members by_surface = {0}; /* Those of plugs make one more group. */
    for (uint32_t i = 0; i < level->fragments.count; i++)
        BSP_PUSH(proof->arena, by_surface,
                 (bsp_keyed){BSP_MIN(level->fragments.items[i].surface, surface_count), i});
    const verify_groups fragments = verify_group(proof->arena, &by_surface, surface_count + 1);

    proof->barriers =
        BSP_NEW_ZEROED(proof->arena, verify_barriers, (size_t)surface_count + level->plugs.count);
    verify_each(proof, level->fragments.count, check_fragment_in_source, NULL);
    verify_each(proof, surface_count, inspect_surface, &fragments);
    verify_each(proof, level->plugs.count, inspect_plug, &fragments);
}
