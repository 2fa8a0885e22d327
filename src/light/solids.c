#include "light/solids.h"

#include "formats/bsp/tree.h"

/* Engines take a fence for solid too, but it is the only solid that lists faces to draw. */
static bool is_solid(const bsp_quake_leaf *leaf)
{
    return leaf->contents == BSP_QUAKE_SKY ||
           (leaf->contents == BSP_QUAKE_SOLID && leaf->marksurfaces.count == 0);
}

typedef struct pruner {
    bsp_arena *arena;
    const bsp_quake_file *file;
    light_solids *solids;
    light_box box; /* In the model's own space. */
    quad origin;
    bool is_world;
} pruner;

/* Passes the nodes whose planes miss the box, and copies the first that cuts it. The copy's
 * children are still the file's. */
static int32_t copy_first_cut(const pruner *self, int32_t child)
{
    while (child >= 0) {
        const bsp_quake_node *const node = &self->file->nodes.items[child];
        const bsp_quake_plane *const plane = &self->file->planes.items[node->plane];
        const quad normal = {plane->normal[0], plane->normal[1], plane->normal[2], 0};
        const float height = light_dot(normal, self->box.centre) - plane->distance;
        if (fabsf(height) <= light_dot(light_abs(normal), self->box.half) + LIGHT_SOLID_MARGIN) {
            BSP_PUSH(self->arena, self->solids->nodes,
                     (light_solid_node){normal,
                                        plane->distance + light_dot(normal, self->origin),
                                        {node->children[0], node->children[1]}});
            return (int32_t)self->solids->nodes.count - 1;
        }
        child = node->children[height < 0];
    }
    const uint32_t leaf = bsp_quake_child_leaf(child);
    if (is_solid(&self->file->leaves.items[leaf]))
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
    const pruner self = {arena,  job->file, solids, {box->centre - origin, box->half},
                         origin, model == 0};
    const bsp_quake_model *const stored = &job->file->models.items[model];
    for (int axis = 0; axis < 3 && model != 0; axis++)
        if (self.box.centre[axis] - self.box.half[axis] > stored->bounds.max[axis] + 2 ||
            self.box.centre[axis] + self.box.half[axis] < stored->bounds.min[axis] - 2)
            return;

    const uint32_t first = solids->nodes.count;
    int32_t root = copy_first_cut(&self, stored->heads[0]);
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
    for (uint32_t i = 0; i < job->occluders.solid_models.count; i++) {
        const uint32_t other = job->occluders.solid_models.items[i];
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
