#include "tree/build.h"

#include "common/level/meta.h"
#include "tree/csg.h"
#include "tree/fill.h"
#include "tree/mesh_fill.h"
#include "tree/mesh_shells.h"
#include "tree/output.h"
#include "tree/partition.h"
#include "tree/portals.h"

const char *const bsp_splitter_rule_names[3] = {"auto", "weights", "first"};

bsp_build_options bsp_build_defaults(void)
{
    return (bsp_build_options){
        .tree = BSP_TREE_SOLID, .splitter = BSP_SPLITTER_AUTO, .balance = 0.2};
}

static void add_models(const bsp_scene_polygons *source, bsp_level *level)
{
    bsp_scene *const scene = &level->scene;
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const bsp_box box =
            bsp_box_is_empty(&source->model_boxes[i]) ? (bsp_box){0} : source->model_boxes[i];
        /* A mesh may be open to the sky, so it leaves room for a viewer above it. */
        const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
        const double margin = bsp_scene_is_map(scene) ? 64 / scene->precision.step
                                                      : 1 + size.v[bsp_vec3_major_axis(size)] / 4;
        bsp_box padded = bsp_box_grown(box, margin);
        if (bsp_scene_is_plan(scene) && size.v[scene->up] > 0) {
            /* No portal may lead over a plan's walls, or under them. */
            padded.min.v[scene->up] = round(box.min.v[scene->up]);
            padded.max.v[scene->up] = round(box.max.v[scene->up]);
        }
        BSP_PUSH(scene->arena, level->models,
                 (bsp_model){.frame = bsp_frame_around(scene->arena, &scene->planes, &padded)});
    }
}

static bool is_closed_mesh(const bsp_scene *scene)
{
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        if (!(scene->surfaces.items[i].flags & (BSP_SURFACE_CLOSED | BSP_SURFACE_HELPER)))
            return scene->outside == BSP_CONTENTS_SOLID;
    return scene->surfaces.count > 0;
}

/* Returns the pieces of each model that its tree needs, or NULL after a leak. */
static bsp_pieces *find_surface(const bsp_job *job, bsp_arena *arena,
                                const bsp_scene_polygons *source, const bsp_build_options *options,
                                bsp_level *level, bsp_error *err)
{
    const bsp_scene *const scene = job->scene;
    bsp_model *const world = &level->models.items[0];
    bsp_pieces *const pieces = bsp_csg_scene(job, arena, source);
    if (bsp_scene_is_map(scene))
        return bsp_fill(job, arena, options, source, &pieces[0], level, err) == BSP_OK ? pieces
                                                                                       : NULL;
    pieces[0] = bsp_resolve_shells(job, arena, pieces[0], &world->frame, scene->outside);
    world->flags = is_closed_mesh(scene) ? BSP_MODEL_SEALED : 0;
    if (options->viewpoint_count > 0 && bsp_scene_is_mesh(scene) &&
        bsp_fill_unreached(job, arena, options, &pieces[0], level, err) != BSP_OK)
        return NULL;
    return pieces;
}

/* Moves the pieces that play none of the roles out of the list, and returns them. */
static bsp_pieces set_aside(bsp_pieces *pieces, unsigned roles)
{
    bsp_pieces sorted[2] = {{0}, {0}};
    for (bsp_piece *piece; (piece = bsp_pieces_take(pieces));)
        bsp_pieces_add(&sorted[(piece->roles & roles) != 0], piece);
    *pieces = sorted[1];
    return sorted[0];
}

/* The first round. Afterwards the world's leaves hold what the second has to divide. */
static void build_structure(const bsp_job *job, bsp_arena *arena, const bsp_policy *policy,
                            bsp_branch *world, bsp_level *level)
{
    const bsp_pieces later = set_aside(&world->pieces, BSP_ROLE_STRUCTURE);
    bsp_partition(job, arena, policy, &world, 1);

    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_work_tree structure = bsp_work_tree_of(job, scratch, world, 1);
    bsp_work_tree_find_contents(&structure, scratch, BSP_ROLE_STRUCTURE_BORDER,
                                bsp_structure_outside(job->scene));
    bsp_add_clusters(job, scratch, &structure, level);
    for (uint32_t i = 0; i < structure.leaves.count; i++)
        set_aside(&structure.leaves.items[i]->pieces, BSP_ROLES_OF_SECOND_ROUND);
    bsp_work_tree_insert(job, arena, &structure, policy->tree, later);
    bsp_arena_free(scratch);
}

static void build_trees(const bsp_job *job, bsp_arena *arena, const bsp_build_options *options,
                        const bsp_pieces *pieces, bsp_level *level)
{
    const bsp_policy policy = bsp_policy_for_output(options);
    const uint32_t model_count = level->models.count;
    bsp_branch *const roots = BSP_NEW(arena, bsp_branch, model_count);
    for (uint32_t i = 0; i < model_count; i++) {
        roots[i] = bsp_branch_holding(pieces[i]);
        level->models.items[i].splits = bsp_pieces_count(pieces[i], BSP_ROLE_FACE);
    }
    build_structure(job, arena, &policy, &roots[0], level);

    bsp_arena *scratch = bsp_arena_child(arena);
    const bsp_work_tree undivided = bsp_work_tree_of(job, scratch, roots, model_count);
    bsp_partition(job, arena, &policy, undivided.leaves.items, undivided.leaves.count);
    bsp_arena_free(scratch);

    scratch = bsp_arena_child(arena);
    const bsp_work_tree trees = bsp_work_tree_of(job, scratch, roots, model_count);
    bsp_work_tree_find_contents(&trees, scratch, BSP_ROLE_BORDER, job->scene->outside);
    bsp_output_trees(job, scratch, &trees, roots, level);
}

/* The options are for the pipeline to fill in. */
static void describe(bsp_arena *arena, bsp_level *level)
{
    bsp_level_set_meta(
        level, bsp_json_own(arena, json_pack("{ss s{}}", "tool", PACKAGE_STRING, "options")));
    bsp_record_counts(arena, level);
}

void bsp_record_counts(bsp_arena *scratch, bsp_level *level)
{
    const bsp_scene *const scene = &level->scene;
    const bsp_model *const world = &level->models.items[0];
    json_t *const meta = bsp_level_meta(scratch, level);
    bsp_json_set(
        scratch, meta, "counts",
        json_pack("{sI sI sI sI sI sI sI sI}", "entities", (json_int_t)scene->entities.count,
                  "brushes", (json_int_t)scene->brushes.count, "surfaces",
                  (json_int_t)scene->surfaces.count, "models", (json_int_t)level->models.count,
                  "nodes", (json_int_t)world->nodes.count, "leaves",
                  (json_int_t)world->leaves.count, "clusters", (json_int_t)level->clusters.count,
                  "portals", (json_int_t)level->portals.count));
    bsp_level_set_meta(level, meta);
}

bsp_status bsp_build_static(const bsp_scene *scene, const bsp_build_options *options,
                            bsp_level *level, bsp_error *err)
{
    *level = (bsp_level){.scene = *scene, .tree = options->tree};
    const uint32_t workers = bsp_worker_count(options->workers);
    bsp_arena *const arena = bsp_arena_child(scene->arena);
    bsp_arena *const polygon_arena = bsp_arena_child(arena);
    const bsp_scene_polygons source =
        bsp_scene_polygons_of(polygon_arena, &level->scene, workers, &options->warnings);
    add_models(&source, level);
    const bsp_free_cuts cuts = bsp_add_free_cuts(arena, &level->scene, source.brush_boxes);

    const bsp_job job = {&level->scene, bsp_level_planes(level), workers, cuts};
    const bsp_pieces *const pieces = find_surface(&job, arena, &source, options, level, err);
    bsp_arena_free(polygon_arena);
    if (pieces) {
        build_trees(&job, arena, options, pieces, level);
        describe(arena, level);
    }
    bsp_arena_free(arena);
    return pieces ? BSP_OK : BSP_BAD_INPUT;
}
