#include "targets/quake/upright.h"

#include "targets/quake/tables.h"

static bsp_box box_between(bsp_vec3 a, bsp_vec3 b)
{
    bsp_box box = {a, a};
    bsp_box_add(&box, b);
    return box;
}

bsp_box bsp_quake_upright_box(const bsp_scene *scene, const bsp_box *box)
{
    return box_between(bsp_quake_upright(scene, box->min), bsp_quake_upright(scene, box->max));
}

bsp_box bsp_quake_box_in_scene(const bsp_scene *scene, const bsp_box *box)
{
    return box_between(bsp_quake_in_scene(scene, box->min), bsp_quake_in_scene(scene, box->max));
}

static void turn_vector(const bsp_scene *scene, float vector[3])
{
    const bsp_vec3 turned = bsp_quake_upright(scene, bsp_quake_point(vector));
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = (float)turned.v[axis];
}

static void turn_bounds(const bsp_scene *scene, bsp_bounds *bounds)
{
    turn_vector(scene, bounds->min);
    turn_vector(scene, bounds->max);
    const float least_y = bounds->max[1];
    bounds->max[1] = bounds->min[1];
    bounds->min[1] = least_y;
}

/* An engine takes an axial normal to be positive. Returns whether that flipped the plane. */
static bool turn_plane(const bsp_scene *scene, bsp_quake_plane *plane)
{
    const bsp_vec3 normal = bsp_quake_upright(scene, bsp_quake_point(plane->normal));
    const bool flips = normal.v[bsp_vec3_major_axis(normal)] < 0;
    const double sign = flips ? -1 : 1;
    *plane = bsp_quake_make_plane(bsp_vec3_scale(normal, sign), sign * (double)plane->distance);
    return flips;
}

static void swap_if(bool flipped, int32_t children[2])
{
    const int32_t front = children[flipped];
    children[1] = children[!flipped];
    children[0] = front;
}

void bsp_quake_make_upright(bsp_arena *arena, const bsp_scene *scene, bsp_quake_file *file)
{
    if (scene->up != BSP_UP_Y)
        return;
    bool *const flipped = BSP_NEW(arena, bool, file->planes.count);
    for (uint32_t i = 0; i < file->planes.count; i++)
        flipped[i] = turn_plane(scene, &file->planes.items[i]);
    for (uint32_t i = 0; i < file->vertices.count; i++)
        turn_vector(scene, file->vertices.items[i].at);
    for (uint32_t i = 0; i < 2 * file->texinfos.count; i++)
        turn_vector(scene, file->texinfos.items[i / 2].rows[i % 2]);
    for (uint32_t i = 0; i < file->faces.count; i++)
        file->faces.items[i].side ^= flipped[file->faces.items[i].plane];
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        swap_if(flipped[file->nodes.items[i].plane], file->nodes.items[i].children);
        turn_bounds(scene, &file->nodes.items[i].bounds);
    }
    for (uint32_t i = 0; i < file->clipnodes.count; i++)
        swap_if(flipped[file->clipnodes.items[i].plane], file->clipnodes.items[i].children);
    for (uint32_t i = 0; i < file->leaves.count; i++)
        turn_bounds(scene, &file->leaves.items[i].bounds);
    for (uint32_t i = 0; i < file->models.count; i++)
        turn_bounds(scene, &file->models.items[i].bounds);
}
