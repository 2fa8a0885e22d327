#include "light/solids.h"

#include "formats/bsp/tree.h"
#include "light/side_files.h"

/* In units, more than a model's stored bounds can fall short by. */
#define BOUNDS_SLACK 2

bsp_status light_prepare_solids(light_job *job, bsp_error *err)
{
    const bsp_quake_file *const file = job->file;
    light_solid_node *const nodes = bsp_alloc_lines(job->arena, file->nodes.count, sizeof *nodes);
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        const bsp_quake_node *const node = &file->nodes.items[i];
        const bsp_quake_plane *const plane = &file->planes.items[node->plane];
        nodes[i] = (light_solid_node){light_quad(bsp_quake_point(plane->normal)),
                                      plane->distance,
                                      {node->children[0], node->children[1]}};
    }
    job->nodes = nodes;

    bsp_bounds *const bounds = BSP_NEW(job->arena, bsp_bounds, file->models.count);
    for (uint32_t model = 0; model < file->models.count; model++) {
        const light_brush_keys *const keys = &job->model_keys[model];
        bsp_box box = bsp_box_empty();
        if (model > 0 && keys->shadow > 0 && keys->switchableshadow <= 0 && keys->alpha >= 1)
            box = bsp_box_grown(light_model_box(job, model), BOUNDS_SLACK);
        bounds[model] = bsp_bounds_around(&box);
    }
    job->solid_models = bsp_box_tree_build(job->arena, bounds, file->models.count);

    bool *const is_solid = BSP_NEW(job->arena, bool, file->leaves.count);
    job->is_solid_leaf = is_solid;
    return light_read_solid_leaves(job, job->options->leaf_contents, is_solid, err);
}

typedef struct pruner {
    bsp_arena *arena;
    const light_job *job;
    light_solids *solids;
    light_box box; /* In the model's own space. */
    quad origin;
    bool is_world;
} pruner;

/* Passes the nodes whose planes miss the box, and copies the first that cuts it. The copy's
 * children are still the file's. */
static int32_t copy_first_cut(const pruner *self, int32_t child)
{
    const light_box box = self->box;
    while (child >= 0) {
        const light_solid_node *const node = &self->job->nodes[child];
        const float height = light_dot(node->normal, box.centre) - node->distance;
        if (fabsf(height) <= light_dot(light_abs(node->normal), box.half) + LIGHT_SOLID_MARGIN) {
            BSP_PUSH(self->arena, self->solids->nodes, *node);
            BSP_LAST(self->solids->nodes).distance += light_dot(node->normal, self->origin);
            return (int32_t)self->solids->nodes.count - 1;
        }
        child = node->children[height < 0];
    }
    const uint32_t leaf = bsp_quake_child_leaf(child);
    if (self->job->is_solid_leaf[leaf])
        return LIGHT_SOLID;
    if (self->is_world)
        BSP_PUSH(self->arena, self->solids->leaves, leaf);
    return LIGHT_OPEN;
}

/* A node that has the same on both sides stands for that. */
static int32_t simplified(const light_solids *solids, int32_t child)
{
    if (child < 0)
        return child;
    const int32_t *const children = solids->nodes.items[child].children;
    return children[0] == children[1] ? children[0] : child;
}

static void add_model(bsp_arena *arena, const light_job *job, const light_box *box, uint32_t model,
                      light_solids *solids)
{
    const quad origin = light_quad(light_model_origin(job, model));
    const pruner self = {arena, job, solids, {box->centre - origin, box->half}, origin, model == 0};
    const uint32_t first = solids->nodes.count;
    int32_t root = copy_first_cut(&self, job->file->models.items[model].heads[0]);
    for (uint32_t i = first; i < solids->nodes.count; i++) {
        for (int side = 0; side < 2; side++) {
            const int32_t child = copy_first_cut(&self, solids->nodes.items[i].children[side]);
            solids->nodes.items[i].children[side] = child;
        }
    }
    for (uint32_t i = solids->nodes.count; i-- > first;)
        for (int side = 0; side < 2; side++)
            solids->nodes.items[i].children[side] =
                simplified(solids, solids->nodes.items[i].children[side]);
    root = simplified(solids, root);
    if (root != LIGHT_OPEN)
        BSP_PUSH(arena, solids->roots, root);
}

light_solids light_solids_near(bsp_arena *arena, const light_job *job, const light_box *box,
                               uint32_t model, uint32_t channels)
{
    light_solids solids = {0};
    BSP_RESERVE(arena, solids.nodes, 64);
    add_model(arena, job, box, 0, &solids);
    if (channels != LIGHT_USUAL_CHANNEL && model != 0)
        solids.roots.count = 0;
    if (model != 0)
        add_model(arena, job, box, model, &solids);
    bsp_indices near = {0};
    const bsp_box around = {light_vec3(box->centre - box->half),
                            light_vec3(box->centre + box->half)};
    bsp_box_tree_find(arena, &job->solid_models, &around, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t other = near.items[i];
        const double mask = job->model_keys[other].object_channel_mask;
        if (other != model &&
            light_channels_of(light_given_or(mask, LIGHT_USUAL_CHANNEL)) == channels)
            add_model(arena, job, box, other, &solids);
    }
    return solids;
}

static bool is_in_wall(bsp_arena *scratch, const light_job *job, quad point)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    light_solids solids = {0};
    add_model(scratch, job, &(light_box){.centre = point}, 0, &solids);
    bsp_arena_rewind(scratch, mark);
    return solids.roots.count > 0;
}

bool light_nudge(bsp_arena *scratch, const light_job *job, quad *point, float step)
{
    if (!is_in_wall(scratch, job, *point))
        return true;
    for (int i = 0; i < 6; i++) {
        quad moved = *point;
        moved[i / 2] += i % 2 ? step : -step;
        if (!is_in_wall(scratch, job, moved)) {
            *point = moved;
            return true;
        }
    }
    return false;
}
