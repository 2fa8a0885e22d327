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

/* Around all the points, while a step is still a unit. */
static bsp_box scene_box(const bsp_scene *scene)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const side = &scene->surfaces.items[i];
        for (uint32_t j = side->points.first; j < bsp_range_end(side->points); j++)
            bsp_box_add(&box,
                        bsp_scene_point_in_steps(scene, side->object, scene->points.items[j]));
    }
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const outline = &scene->outlines.items[i];
        for (uint32_t j = outline->corners.first; j < bsp_range_end(outline->corners); j++)
            bsp_box_add(&box, bsp_scene_point_in_steps(scene, outline->object,
                                                       scene->outline_corners.items[j].at));
    }
    return bsp_box_is_empty(&box) ? (bsp_box){0} : box;
}

static double reach_from(bsp_vec3 origin, const bsp_box *box)
{
    return fmax(largest_coordinate(bsp_vec3_sub(box->min, origin)),
                largest_coordinate(bsp_vec3_sub(box->max, origin)));
}

/* A grid about zero would spend most of its bits on the way to a far model, such as one in survey
 * coordinates. Its origin is then a round point near the model, so that round coordinates stay on
 * the grid. What could fit in a Quake or Doom level keeps zero. */
static bsp_vec3 choose_origin(const bsp_box *box)
{
    const double least_distance = 32768;
    const double least_distance_in_sizes = 64;
    bsp_vec3 origin = bsp_vec3_of(0, 0, 0);
    const double distance = reach_from(origin, box);
    const double size = largest_coordinate(bsp_vec3_sub(box->max, box->min));
    if (distance <= least_distance || distance <= least_distance_in_sizes * size || size == 0)
        return origin;
    int bits = 0;
    frexp(size, &bits);
    const double unit = ldexp(1, bits);
    for (int axis = 0; axis < 3; axis++)
        origin.v[axis] = floor((box->min.v[axis] + box->max.v[axis]) / 2 / unit + 0.5) * unit;
    return origin;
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
    /* Doubles near the origin must still tell small fractions of a step apart. */
    frexp(fmax(reach, largest_coordinate(scene->precision.origin) * 0x1p-18), &bits);
    return ldexp(1, BSP_MAX(bits, LEAST_MESH_REACH_BITS) + ROOM_TO_MOVE_BITS - BSP_GRID_BITS);
}

void bsp_scene_finish(bsp_scene *scene, const bsp_finish_options *options)
{
    const bsp_box box = scene_box(scene);
    bsp_precision *const precision = &scene->precision;
    /* A mesh comes in any unit. Its corners are snapped, so nothing is welded or plugged. */
    if (bsp_scene_is_map(scene))
        *precision = (bsp_precision){.weld = options->weld, .crack = options->crack};
    else
        *precision = (bsp_precision){.origin = choose_origin(&box)};
    precision->step = bsp_step_for_reach(scene, reach_from(precision->origin, &box));
    bsp_scene_finish_on_grid(scene, options);
}

void bsp_scene_finish_on_grid(bsp_scene *scene, const bsp_finish_options *options)
{
    bsp_weld_brushes(scene, options->workers, &options->warnings);
    bsp_outlines_to_polygons(scene, &options->warnings);
}
