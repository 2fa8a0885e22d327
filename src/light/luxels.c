#include "light/luxels.h"

#include "formats/bsp/faces.h"

/* In units. Across a wider luxel, dirt and bounced light vary too much to be sampled once. */
#define WIDEST 48.0f

/* Luxel (x, y) is the point of the face's plane whose dot products with the axes are (x, y) less
 * the offsets. */
static light_luxel_grid grid_of(const light_job *job, const light_face *face,
                                const bsp_vec3 axes[2], const double offsets[2],
                                const uint32_t size[2])
{
    const bsp_vec3 normal = light_vec3(face->normal);
    const bsp_vec3 origin = light_model_origin(job, face->model);
    const bsp_vec3 across = bsp_vec3_cross(axes[0], axes[1]);
    const double volume = bsp_vec3_dot(across, normal);
    if (!(fabs(volume) > 1e-9) || size[0] == 0)
        return (light_luxel_grid){0};
    const bsp_vec3 steps[2] = {bsp_vec3_scale(bsp_vec3_cross(axes[1], normal), 1 / volume),
                               bsp_vec3_scale(bsp_vec3_cross(normal, axes[0]), 1 / volume)};
    const double distance = (double)face->distance - bsp_vec3_dot(normal, origin);
    bsp_vec3 first = bsp_vec3_add(origin, bsp_vec3_scale(across, distance / volume));
    light_luxel_grid grid = {.width = size[0], .height = size[1]};
    for (int i = 0; i < 2; i++) {
        if (!(bsp_vec3_length(steps[i]) < 1e6))
            return (light_luxel_grid){0};
        first = bsp_vec3_sub(first, bsp_vec3_scale(steps[i], offsets[i]));
        grid.steps[i] = light_quad(steps[i]);
        for (int j = 0; j < 4; j++)
            grid.rows[i][j] = (float)(j < 3 ? axes[i].v[j] : offsets[i]);
    }
    grid.first = light_quad(first);
    return grid;
}

light_luxel_grid light_texture_grid(const light_job *job, uint32_t face)
{
    const bsp_quake_face *const stored = &job->file->faces.items[face];
    const bsp_quake_texinfo *const texinfo = &job->file->texinfos.items[stored->texinfo];
    const bsp_quake_extents extents = bsp_quake_face_extents(job->file, stored);
    bsp_vec3 axes[2];
    double offsets[2];
    for (int i = 0; i < 2; i++) {
        axes[i] =
            bsp_vec3_scale(bsp_quake_point(texinfo->rows[i]), 1.0 / BSP_QUAKE_TEXELS_PER_LUXEL);
        offsets[i] = (double)texinfo->rows[i][3] / BSP_QUAKE_TEXELS_PER_LUXEL - extents.first[i];
    }
    return grid_of(job, &job->faces[face], axes, offsets, extents.size);
}

/* Along the two axes of the world that lie nearest to the face. */
static light_luxel_grid world_grid(const light_job *job, uint32_t face, double units)
{
    const bsp_box box = bsp_quake_face_box(job->file, &job->file->faces.items[face]);
    uint32_t axis = bsp_vec3_major_axis(light_vec3(job->faces[face].normal));
    bsp_vec3 axes[2] = {{.v = {0}}, {.v = {0}}};
    double offsets[2];
    uint32_t size[2];
    for (int i = 0; i < 2; i++) {
        axis = bsp_ring_next(axis, 3);
        axes[i].v[axis] = 1 / units;
        offsets[i] = -floor(box.min.v[axis] / units);
        size[i] = (uint32_t)fmin(ceil(box.max.v[axis] / units) + offsets[i] + 1, INT32_MAX);
    }
    return grid_of(job, &job->faces[face], axes, offsets, size);
}

light_luxel_grid light_face_grid(const light_job *job, uint32_t face)
{
    const bsp_light_options *const options = job->options;
    const light_face *const own = &job->faces[face];
    const double units = light_given_or(own->keys->world_units_per_luxel,
                                        job->model_keys[own->model].world_units_per_luxel);
    light_luxel_grid grid =
        options->units_per_luxel > 0
            ? world_grid(job, face, units > 0 ? units : options->units_per_luxel)
            : light_texture_grid(job, face);
    grid.margin =
        (light_blur_radius(options) + options->supersampling - 1) / options->supersampling;
    const float size = BSP_MAX(light_length(grid.steps[0]), light_length(grid.steps[1]));
    for (grid.split = 1; grid.split < options->supersampling && size > WIDEST * (float)grid.split;)
        grid.split *= 2;
    return grid;
}
