#include "render/viewpoint.h"

#include "common/base/text.h"
#include "common/geometry/angle.h"
#include "query/locate.h"
#include "query/trace.h"

#define EYE_HEIGHT 22.0 /* Above a Quake player's origin. */

static bool is_open(const bsp_index *index, uint32_t model, bsp_vec3 point)
{
    return bsp_contents_is_open(bsp_locate(index, model, point).contents);
}

/* In degrees: "angle", or the second number of "angles". */
static double yaw_of(const bsp_scene *scene, uint32_t entity)
{
    double yaw = 0;
    const char *text = bsp_scene_value(scene, entity, "angle");
    const char *const angles = bsp_scene_value(scene, entity, "angles");
    if (!text && angles && (text = bsp_text_number(angles, &yaw)))
        while (*text == ' ')
            text++;
    return text && bsp_text_number(text, &yaw) && bsp_is_usable(yaw) ? yaw : 0;
}

/* The higher the better; 0 for an entity that will not do. */
static int rank_of(const bsp_index *index, uint32_t entity)
{
    const bsp_scene *const scene = &index->level->scene;
    const uint32_t flags = scene->entities.items[entity].flags;
    if (!(flags & BSP_ENTITY_SEED) || !is_open(index, 0, scene->entities.items[entity].origin))
        return 0;
    const char *const name = bsp_scene_value(scene, entity, "classname");
    return 1 + !!(flags & BSP_ENTITY_PLAYER) + (name && bsp_text_equal(name, "info_player_start"));
}

static bool stand_at_entity(const bsp_index *index, bsp_viewpoint *viewpoint)
{
    const bsp_scene *const scene = &index->level->scene;
    int best = 0;
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const int rank = rank_of(index, i);
        if (rank <= best)
            continue;
        best = rank;
        const bsp_vec3 origin = scene->entities.items[i].origin;
        const bsp_vec3 eye =
            bsp_vec3_add(origin, bsp_vec3_scale(bsp_level_up(index->level), EYE_HEIGHT));
        const bsp_turn yaw = bsp_turn_of(yaw_of(scene, i));
        *viewpoint = (bsp_viewpoint){is_open(index, 0, eye) ? eye : origin,
                                     bsp_vec3_of(yaw.cosine, yaw.sine, 0)};
    }
    return best > 0;
}

/* Midway between a face and what lies across from it, where that is farthest. */
static bool stand_inside(const bsp_index *index, uint32_t model, double size,
                         bsp_viewpoint *viewpoint)
{
    enum { MOST_TRIES = 256 };
    const uint32_t count = index->models[model].drawn.count;
    double longest = 0;
    for (uint32_t i = 0; i < count; i += 1 + count / MOST_TRIES) {
        const bsp_trace_face *const trace_face = bsp_drawn_trace_face(index, model, i);
        bsp_body ray = {.move = bsp_vec3_scale(trace_face->plane.normal, size)};
        for (uint32_t corner = 0; corner < trace_face->count; corner++)
            ray.from = bsp_vec3_lerp(ray.from, trace_face->points[corner], 1.0 / (corner + 1));
        bsp_hit hit;
        if (bsp_trace(index, model, &ray, BSP_MASK_CLOSED, &hit) && hit.fraction > longest) {
            longest = hit.fraction;
            *viewpoint = (bsp_viewpoint){bsp_body_at(&ray, longest / 2), trace_face->plane.normal};
        }
    }
    return longest > 0;
}

bsp_viewpoint bsp_default_viewpoint(const bsp_index *index, uint32_t model)
{
    bsp_viewpoint viewpoint;
    if (model == 0 && stand_at_entity(index, &viewpoint))
        return viewpoint;

    const bsp_box *const frame = &index->models[model].frame;
    const double size = bsp_vec3_length(bsp_vec3_sub(frame->max, frame->min));
    const bsp_vec3 back =
        bsp_vec3_unit(bsp_vec3_add(bsp_vec3_of(1, 0.5, 0.5), bsp_level_up(index->level)));
    const bsp_vec3 eye =
        bsp_vec3_add(bsp_vec3_lerp(frame->min, frame->max, 0.5), bsp_vec3_scale(back, 0.6 * size));
    if (!is_open(index, model, eye) && stand_inside(index, model, size, &viewpoint))
        return viewpoint;
    return (bsp_viewpoint){eye, bsp_vec3_negate(back)};
}
