#include "pipeline/split_choices.h"

#include "common/base/sort.h"
#include "pipeline/compile.h"

enum { MOST_SURFACES = 2000, MOST_CANDIDATES_SHOWN = 12 };

static bool is_same_plane(const bsp_plane *a, const bsp_plane *b)
{
    return a->offset == b->offset && a->unit.x == b->unit.x && a->unit.y == b->unit.y &&
           a->unit.z == b->unit.z;
}

static json_t *candidate_json(const bsp_scene *scene, const bsp_split_candidate *candidate,
                              bool is_chosen)
{
    const bsp_vec3 normal = candidate->plane.unit;
    const bsp_vec3 point =
        bsp_scene_to_units(scene, bsp_vec3_scale(normal, candidate->plane.offset));
    return json_pack("{s[ffff] sI sI sI so sb}", "plane", normal.x, normal.y, normal.z,
                     bsp_vec3_dot(normal, point), "front", (json_int_t)candidate->front, "back",
                     (json_int_t)candidate->back, "cut", (json_int_t)candidate->across, "score",
                     isnan(candidate->score) ? json_null() : json_real(candidate->score), "chosen",
                     is_chosen);
}

/* The chosen plane comes first, and then the others from best to worst. */
static json_t *step_json(bsp_arena *arena, const bsp_scene *scene, const bsp_split_log *log,
                         const bsp_split_step *step)
{
    bsp_split_candidate chosen = {.plane = step->splitter, .score = (double)NAN};
    BSP_ARRAY(bsp_keyed) others = {0};
    for (uint32_t i = step->candidates.first; i < bsp_range_end(step->candidates); i++) {
        const bsp_split_candidate *const candidate = &log->candidates.items[i];
        if (!is_same_plane(&candidate->plane, &step->splitter))
            BSP_PUSH(arena, others, (bsp_keyed){bsp_sort_key((float)fabs(candidate->score)), i});
        else if (!(fabs(chosen.score) <= fabs(candidate->score)))
            chosen = *candidate;
    }
    bsp_sort(arena, others.items, others.count);

    json_t *const best = bsp_json_own(arena, json_array());
    bsp_json_append(arena, best, candidate_json(scene, &chosen, true));
    for (uint32_t i = 0; i < others.count && i + 1 < MOST_CANDIDATES_SHOWN; i++)
        bsp_json_append(arena, best,
                        candidate_json(scene, &log->candidates.items[others.items[i].item], false));
    return json_pack("{sI sO}", "count", (json_int_t)others.count + 1, "best", best);
}

static const bsp_split_step *find_step(const bsp_split_log *log, const bsp_split_step *parent,
                                       int side)
{
    for (const bsp_split_step *step = parent; step < log->steps.items + log->steps.count; step++)
        if (step->branch == parent->children[side])
            return step;
    return NULL;
}

static json_t *steps_by_node(bsp_arena *arena, const bsp_level *level, const bsp_split_log *log)
{
    json_t *const nodes = bsp_json_own(arena, json_object());
    const uint32_t count = level->models.items[0].nodes.count;
    const bsp_split_step **const steps = BSP_NEW_ZEROED(arena, const bsp_split_step *, count + 1);
    steps[0] = log->steps.items;
    for (uint32_t i = 0; i < count; i++) { /* Parents come before their children. */
        const bsp_node *const node = &level->nodes.items[i];
        const bsp_plane *const plane = &bsp_level_planes(level)[bsp_plane_index(node->plane)];
        if (!steps[i] || !is_same_plane(&steps[i]->splitter, plane))
            continue;
        bsp_json_set(arena, nodes, bsp_alloc_printf(arena, "%u", i),
                     step_json(arena, &level->scene, log, steps[i]));
        for (int side = 0; side < 2; side++)
            if (!bsp_is_leaf(node->children[side]))
                steps[node->children[side]] = find_step(log, steps[i], side);
    }
    return nodes;
}

json_t *bsp_split_choices(bsp_arena *arena, const bsp_level *level)
{
    if (level->scene.surfaces.count > MOST_SURFACES)
        return NULL;
    bsp_split_log log = {.arena = bsp_arena_child(arena)};
    bsp_build_options options = bsp_restore_options(arena, level).build;
    options.workers = 1;
    options.log = &log;
    bsp_level again;
    bsp_error ignored;
    if (bsp_build_again(bsp_arena_child(arena), level, &options, &again, &ignored) != BSP_OK)
        return NULL;
    return bsp_json_own(
        arena, json_pack("{ss sf sO}", "rule", bsp_splitter_rule_names[options.splitter], "balance",
                         options.balance, "nodes", steps_by_node(arena, level, &log)));
}
