/* bspz_sweep and bspz_slide: a body among the world, brush entities and mobile objects. */
#include "api/handle.h"
#include "query/slide.h"

_Static_assert(sizeof(bspz_obstacle) == sizeof(bsp_obstacle) &&
                   offsetof(bspz_obstacle, origin) == offsetof(bsp_obstacle, origin),
               "obstacles");

/* Only a mobile object can be passed over: the surfaces that a static one covers are not compiled,
 * so the body would find holes there. */
static bool is_mobile(const bsp_scene *scene, uint32_t object)
{
    if (object >= scene->objects.count || scene->objects.items[object].model != 0)
        return false;
    while (object != BSP_NONE && scene->objects.items[object].mobility == 0)
        object = scene->objects.items[object].parent;
    return object != BSP_NONE;
}

static bool is_body(const bspz_level *level, const bspz_body *body)
{
    if (!level || !body || !bsp_is_point(body->centre) || !bsp_is_half_size(body->half_size) ||
        !bsp_is_size(body->radius) || !bsp_is_mask(body->mask) ||
        (body->radius > 0 && bsp_vec3_length(bsp_vec3_in(body->half_size)) > 0))
        return false;
    for (uint32_t i = 0; i < body->obstacle_count; i++)
        if (!body->obstacles || !bsp_has_model(level, body->obstacles[i].model) ||
            !bsp_is_point(body->obstacles[i].origin))
            return false;
    return body->own_object == BSPZ_NONE || is_mobile(&level->stored.scene, body->own_object);
}

static bsp_surroundings surroundings_of(const bspz_level *level, const bspz_body *body)
{
    bsp_surroundings around = {bsp_blockers_of(level, body->mask),
                               (const bsp_obstacle *)body->obstacles, body->obstacle_count};
    around.blockers.passed = body->own_object;
    return around;
}

static bsp_body body_in(const bspz_body *body, bsp_vec3 move)
{
    return (bsp_body){bsp_vec3_in(body->centre), move, body->radius, bsp_vec3_in(body->half_size)};
}

static bspz_contact contact_out(bsp_model_touch found)
{
    return (bspz_contact){bsp_touch_out(found.touch), found.model, found.touch.object};
}

bspz_status bspz_sweep(const bspz_level *level, const bspz_body *body, bspz_vec3 move,
                       bspz_contact *contact)
{
    if (!is_body(level, body) || !bsp_is_point(move) || !contact)
        return BSPZ_BAD_CALL;
    const bsp_surroundings around = surroundings_of(level, body);
    const bsp_body moving = body_in(body, bsp_vec3_in(move));
    *contact = contact_out(bsp_sweep_all(&around, &moving));
    return BSPZ_OK;
}

bspz_status bspz_slide(const bspz_level *level, bspz_body *body, bspz_vec3 *velocity,
                       double seconds, double step_height, bspz_contact *floor, bspz_contact *wall)
{
    if (!is_body(level, body) || !velocity || !bsp_is_point(*velocity) || !bsp_is_size(seconds) ||
        !bsp_is_size(step_height))
        return BSPZ_BAD_CALL;
    const bsp_body moving = body_in(body, bsp_vec3_scale(bsp_vec3_in(*velocity), seconds));
    if (!bsp_is_point(bsp_vec3_out(moving.move)))
        return BSPZ_BAD_CALL;
    const bsp_surroundings around = surroundings_of(level, body);
    const bsp_slide_result result = bsp_slide(&around, &moving, step_height);
    body->centre = bsp_vec3_out(result.centre);
    if (seconds > 0)
        *velocity =
            (bspz_vec3){result.move.x / seconds, result.move.y / seconds, result.move.z / seconds};
    if (floor)
        *floor = contact_out(result.floor);
    if (wall)
        *wall = contact_out(result.wall);
    return BSPZ_OK;
}
