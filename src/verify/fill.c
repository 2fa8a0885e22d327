/* Checks the outside fill: its flags, its seeds and the width of its plugs. verify_portals checks
 * that only surfaces and plugs separate filled space from the clusters. */
#include "verify/proof.h"

static void check_model(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const uint32_t flags = proof->level->models.items[index].flags;
    const char *fault = NULL;
    if (!(flags & BSP_MODEL_FILLED)) {
        if (flags & BSP_MODEL_SEALED && proof->shells[index].count == 0)
            fault = "is marked as sealed, but is neither filled nor closed";
        else if (index == 0 && proof->level->plugs.count > 0)
            fault = "has plugs, but is not filled";
    } else if (index > 0) {
        fault = "is filled, but is not the world";
    } else if (proof->level->leak.count > 0 ||
               !(flags & BSP_MODEL_SEALED || bsp_scene_is_mesh(&proof->level->scene))) {
        fault = "is filled, but is not sealed";
    } else if (proof->level->seeds.count == 0) {
        fault = "is filled, but from no seed";
    }
    if (fault)
        verify_fail(task, BSP_CHECK_FILL, VERIFY_NOWHERE, "model %u %s", index, fault);
}

static void check_leaf(const verify_task *task, uint32_t index)
{
    const bsp_level *const level = task->proof->level;
    const bsp_leaf *const leaf = &level->leaves.items[index];
    const bool flagged = leaf->flags & BSP_LEAF_FILLED;
    const bool outside = task->proof->filled && index < level->models.items[0].leaves.count &&
                         leaf->contents == BSP_CONTENTS_SOLID && leaf->cluster == BSP_NONE;
    if (flagged ? !outside : outside && level->tree == BSP_TREE_SOLID)
        verify_fail(task, BSP_CHECK_FILL, VERIFY_NOWHERE, "leaf %u should %s flagged as filled",
                    index, flagged ? "not be" : "be");
}

static void check_plug(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_precision *const precision = &proof->level->scene.precision;
    const bsp_polygon *const plug =
        bsp_ring_polygon(task->keep, proof->level, &proof->level->plugs.items[index]);
    proof->plugs[index] = plug;
    if (!plug) {
        verify_fail(task, BSP_CHECK_FILL, VERIFY_NOWHERE,
                    "the planes of plug %u enclose no convex shape", index);
        return;
    }
    const double width = bsp_polygon_width(proof->planes, plug);
    if (width - BSP_ROUNDING >= precision->crack / precision->step)
        verify_fail(task, BSP_CHECK_FILL, verify_location_of(proof, BSP_NONE, plug),
                    "plug %u is %g wide, and a crack must be narrower than %g", index,
                    width * precision->step, precision->crack);
}

static bool in_cluster(const verify_proof *proof, bsp_grid_point point)
{
    const verify_partition *const coarse = &proof->coarse;
    const bsp_child root = verify_entry(proof, coarse, proof->level->models.items[0].root);
    return coarse->regions.items[bsp_tree_leaf_at(&coarse->tree, root, point)].cluster != BSP_NONE;
}

static verify_location entity_location(const bsp_scene *scene, uint32_t entity)
{
    return (verify_location){bsp_scene_entity_place(scene, entity), BSP_NONE, true,
                             bsp_scene_to_steps(scene, scene->entities.items[entity].origin)};
}

static void check_seed(const verify_task *task, uint32_t index)
{
    const bsp_seed *const seed = &task->proof->level->seeds.items[index];
    if (in_cluster(task->proof, seed->at))
        return;
    if (seed->entity == BSP_NONE)
        verify_fail(task, BSP_CHECK_FILL, VERIFY_NOWHERE, "viewpoint %u lies in no cluster", index);
    else
        verify_fail(task, BSP_CHECK_FILL, entity_location(&task->proof->level->scene, seed->entity),
                    "entity %u is a seed, but lies in no cluster", seed->entity);
}

static bool in_or_on_sealing_brush(const verify_task *task, bsp_grid_point point)
{
    const verify_proof *const proof = task->proof;
    const bsp_vec3 at = bsp_corner_on_grid(point, 0).at;
    bsp_indices found = {0};
    bsp_box_tree_find(task->scratch, &proof->brushes[0].tree, &(bsp_box){at, at}, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t brush = proof->brushes[0].items[found.items[i]];
        const verify_cover *const volume = &proof->volumes[brush];
        bool inside = bsp_brush_type_seals(proof->level->scene.brushes.items[brush].type);
        for (uint32_t side = 0; inside && side < volume->count; side++)
            inside = bsp_plane_side(proof->planes, volume->limits[side], point) <= 0;
        if (inside)
            return true;
    }
    return false;
}

/* A builder that forgot a seed would fill its room, and pass every other check. */
static void check_entity(const verify_task *task, uint32_t index)
{
    const bsp_scene *const scene = &task->proof->level->scene;
    const bool *const is_seed = task->context;
    if (!(scene->entities.items[index].flags & BSP_ENTITY_SEED) || is_seed[index])
        return;
    const verify_location location = entity_location(scene, index);
    if (in_cluster(task->proof, bsp_nearest_grid_point(location.at)))
        return;
    for (unsigned probe = 0; probe < BSP_SEED_PROBES; probe++)
        if (in_or_on_sealing_brush(task, bsp_seed_probe(scene, location.at, probe)))
            return;
    verify_fail(task, BSP_CHECK_FILL, location, "entity %u is in the open, but was filled over",
                index);
}

static void check_frame_wall(const verify_task *task, uint32_t wall)
{
    const verify_proof *const proof = task->proof;
    const bsp_frame *const frame = &proof->level->models.items[0].frame;
    const bsp_polygon *const polygon =
        bsp_polygon_spanning(task->scratch, proof->planes, frame->walls[wall / 2][wall % 2], frame);
    if (!polygon)
        return;
    bsp_tree_filter filter = verify_filter_to_clusters(task, polygon, BSP_BACK);
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
        if (verify_cluster_of(proof, part) != BSP_NONE)
            verify_fail(task, BSP_CHECK_FILL, verify_location_of(proof, BSP_NONE, part.polygon),
                        "the world is marked as filled, but cluster %u reaches the outside",
                        verify_cluster_of(proof, part));
}

void verify_fill(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    proof->plugs = BSP_NEW(proof->arena, const bsp_polygon *, level->plugs.count);
    verify_each(proof, level->models.count, check_model, NULL);
    verify_each(proof, level->leaves.count, check_leaf, NULL);
    verify_each(proof, level->plugs.count, check_plug, NULL);
    if (!proof->filled)
        return;

    bool *const is_seed = BSP_NEW_ZEROED(proof->arena, bool, level->scene.entities.count);
    for (uint32_t i = 0; i < level->seeds.count; i++)
        if (level->seeds.items[i].entity != BSP_NONE)
            is_seed[level->seeds.items[i].entity] = true;
    verify_each(proof, level->seeds.count, check_seed, NULL);
    verify_each(proof, level->scene.entities.count, check_entity, is_seed);
    if (level->models.items[0].flags & BSP_MODEL_SEALED)
        verify_each(proof, 6, check_frame_wall, NULL);
}
