#include "light/emitters.h"

#include "light/entities.h"
#include "light/solids.h"
#include "light/source_tree.h"
#include "light/textures.h"
#include "light/winding.h"

#define GLOW_NEAR 16.0f
#define BOUNCE_NEAR 128.0f
#define BOUNCE_SHARE 0.5f

#define GATE 0.01f
#define FAINT 1.0f /* See light_make_source_tree. */

static light_winding points_on(const light_job *job, const light_face *face, double spacing)
{
    light_winding points = {0};
    const light_winding winding = light_face_winding(job->arena, job, face);
    if (job->options->emitter_quality == BSP_EMITTERS_HIGH) {
        const light_windings pieces = light_dice_winding(job->arena, winding, spacing, 1);
        for (uint32_t i = 0; i < pieces.count; i++)
            BSP_PUSH(job->arena, points, light_mean_corner(pieces.items[i]));
        return points;
    }
    const bsp_vec3 centre = light_vec3(face->centre);
    BSP_PUSH(job->arena, points, centre);
    for (uint32_t i = 0; i < winding.count; i++) {
        const bsp_vec3 inward = bsp_vec3_unit(bsp_vec3_sub(centre, winding.items[i]));
        BSP_PUSH(job->arena, points, bsp_vec3_add(winding.items[i], inward));
    }
    return points;
}

/* `emitter.power` is a factor on the radiance, which is per unit of area. */
static void add_points(const light_job *job, light_emitter_list *list, light_emitter emitter,
                       quad radiance, double spacing)
{
    const light_face *const face = &job->faces[emitter.face];
    const float peak = light_greatest(radiance);
    if (!(peak > 0) || face->area < 1)
        return;
    /* Below 1, the strength falls with the square of the radiance. */
    emitter.power *= face->area * peak * BSP_MIN(peak, 1);
    emitter.colour = quad_max(radiance / peak, (quad){0});
    emitter.normal = face->normal;
    emitter.at = face->centre + face->normal * LIGHT_LIFT;
    if (job->options->emitter_quality == BSP_EMITTERS_LOW) {
        BSP_PUSH(job->arena, *list, emitter);
        return;
    }
    const light_winding points = points_on(job, face, spacing);
    emitter.power /= (float)points.count;
    for (uint32_t i = 0; i < points.count; i++) {
        emitter.at = light_quad(points.items[i]) + face->normal * LIGHT_LIFT;
        if (light_nudge(job->arena, job, &emitter.at, 0.5f))
            BSP_PUSH(job->arena, *list, emitter);
    }
}

quad light_glow_colour(const light_job *job, uint32_t face, const light_lamp_keys *keys)
{
    const bsp_vec3 given = keys->surface_is_sky > 0
                               ? light_vector_or(keys->color, job->world.sky_surface)
                               : keys->color;
    const bool is_given = !isnan(given.x) && isnan(job->faces[face].keys->surflight_color.x);
    return (is_given ? light_quad(given) : light_face_colour(job, face)) / UINT8_MAX;
}

bsp_status light_add_glowing_face(light_job *job, light_emitter_list *list, uint32_t face,
                                  const light_lamp_keys *keys, bsp_error *err)
{
    const light_brush_keys *const own = job->faces[face].keys;
    const bool is_omnidirectional = keys->surface_spotlight <= 0;
    const double atten = light_given_or(
        own->surflight_atten, light_given_or(keys->surflight_atten, job->world.surflight_atten));
    const float fade = (float)fmax(job->world.dist * atten, 1e-4);
    const double scale =
        is_omnidirectional ? job->world.surflightskyscale : job->world.surflightscale;
    light_emitter emitter = {
        .power = (float)scale / (fade * fade),
        .near = GLOW_NEAR / fade,
        .style = (uint32_t)light_given_or(own->surflight_style, keys->style),
        .face = face,
        .is_wide = light_given_or(own->surflight_rescale, keys->surface_is_sky <= 0) > 0,
        .is_omnidirectional = is_omnidirectional};
    const bsp_status status =
        own->surflight_targetname
            ? light_switchable_style(job, own->surflight_targetname, &emitter.style, err)
            : BSP_OK;
    add_points(job, list, emitter, light_glow_colour(job, face, keys) * (float)keys->light,
               job->world.surflightsubdivision);
    if (!job->faces[face].emission)
        job->faces[face].emission = keys;
    return status;
}

void light_add_reflecting_face(const light_job *job, light_emitter_list *list, uint32_t face,
                               uint32_t style, quad received)
{
    const light_face *const own = &job->faces[face];
    if (!own->is_opaque || own->is_sky || own->emission || own->keys->no_bounce > 0 ||
        (style != 0 && job->world.bouncestyled <= 0))
        return;
    quad albedo = light_grey(127);
    if (job->world.bouncecolorscale > 0)
        albedo += (light_face_colour(job, face) - albedo) * (float)job->world.bouncecolorscale;
    const float fade = (float)fmax(job->world.dist, 1e-4);
    const light_emitter emitter = {.power =
                                       BOUNCE_SHARE * (float)job->world.bouncescale / (fade * fade),
                                   .near = BOUNCE_NEAR / fade,
                                   .style = style,
                                   .face = face};
    add_points(job, list, emitter, received * albedo / UINT8_MAX,
               job->world.bouncelightsubdivision);
}

light_emitters light_index_emitters(const light_job *job, light_emitter_list list)
{
    const uint32_t quality = job->options->emitter_quality;
    const float gate = quality == BSP_EMITTERS_HIGH ? GATE / 1000 : GATE;
    bsp_arena *const scratch = bsp_arena_child(job->arena);
    light_source *const sources = BSP_NEW(scratch, light_source, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        const light_emitter *const emitter = &list.items[i];
        sources[i] =
            (light_source){.at = emitter->at,
                           .normal = emitter->is_omnidirectional ? (quad){0} : emitter->normal,
                           .power = emitter->power,
                           .near = emitter->near,
                           .reach = sqrtf(emitter->power / gate),
                           .sideways = emitter->is_wide ? 0.5f : 0};
    }
    const light_source_tree *const tree = light_make_source_tree(
        job, sources, list.count, gate, quality == BSP_EMITTERS_LOW ? FAINT : FAINT / 4);
    bsp_arena_free(scratch);
    return (light_emitters){list.items, tree, gate};
}
