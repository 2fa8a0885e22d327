#include "common/scene/finish.h"

#include "common/scene/outlines.h"
#include "common/scene/weld.h"

bsp_finish_options bsp_finish_defaults(void)
{
    /* Editors round a turned brush's points to about a hundredth of a unit, and far corners
     * magnify that. A player cannot notice a fifth of a unit. */
    return (bsp_finish_options){.weld = 0.1, .crack = 0.2};
}

static double largest_coordinate(bsp_vec3 point)
{
    return fabs(point.v[bsp_vec3_major_axis(point)]);
}

/* The largest coordinate, while the step is still 1. */
static double scene_extent(const bsp_scene *scene)
{
    double reach = 0;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const side = &scene->surfaces.items[i];
        for (uint32_t j = side->points.first; j < bsp_range_end(side->points); j++) {
            const double coordinate = largest_coordinate(
                bsp_scene_point_in_steps(scene, side->object, scene->points.items[j]));
            reach = BSP_MAX(reach, coordinate);
        }
    }
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const outline = &scene->outlines.items[i];
        for (uint32_t j = outline->corners.first; j < bsp_range_end(outline->corners); j++) {
            const bsp_vec3 given = scene->outline_corners.items[j].at;
            reach = fmax(
                reach, largest_coordinate(bsp_scene_point_in_steps(scene, outline->object, given)));
        }
    }
    return reach;
}

double bsp_step_for_reach(const bsp_scene *scene, double reach)
{
    enum { MAP_REACH_BITS = 16, LEAST_MESH_REACH_BITS = -60, ROOM_TO_MOVE_BITS = 2 };
    int bits = 0;
    if (bsp_scene_is_map(scene)) {
        /* The extra thousandth leaves room for a frame around the outermost brush. */
        frexp(reach * 1.001, &bits);
        return ldexp(1, BSP_MAX(bits, MAP_REACH_BITS) - BSP_GRID_BITS);
    }
    frexp(reach, &bits);
    return ldexp(1, BSP_MAX(bits, LEAST_MESH_REACH_BITS) + ROOM_TO_MOVE_BITS - BSP_GRID_BITS);
}

static bsp_precision choose_precision(const bsp_scene *scene, const bsp_finish_options *options)
{
    const double step = bsp_step_for_reach(scene, scene_extent(scene));
    /* A mesh comes in any unit. Its corners are snapped, so nothing is welded or plugged. */
    return bsp_scene_is_map(scene)
               ? (bsp_precision){.step = step, .weld = options->weld, .crack = options->crack}
               : (bsp_precision){.step = step};
}

void bsp_scene_finish(bsp_scene *scene, const bsp_finish_options *options)
{
    scene->precision = choose_precision(scene, options);
    bsp_scene_finish_on_grid(scene, options);
}

void bsp_scene_finish_on_grid(bsp_scene *scene, const bsp_finish_options *options)
{
    bsp_weld_brushes(scene, options->workers, &options->warnings);
    bsp_outlines_to_polygons(scene, &options->warnings);
}
