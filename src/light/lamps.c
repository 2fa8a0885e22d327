#include "light/lamps.h"

#include "common/base/text.h"
#include "common/geometry/angle.h"
#include "light/dirt.h"
#include "light/emitters.h"
#include "light/entities.h"
#include "light/solids.h"
#include "light/source_tree.h"
#include "light/suns.h"
#include "light/textures.h"
#include "light/winding.h"

#define USUAL_CONE 40
#define USUAL_SURFACE_OFFSET 2.0
#define LAMP_NUDGE 2.0f /* Enough to put a lamp that lies on a face in front of its samples. */
#define ENDLESS 1e9f
#define FAINT 0.5f /* See light_make_source_tree. */

enum { MOST_LAMPS = 1 << 20 };

/* A light entity, which may stand for many lamps. */
typedef struct fixture {
    const bsp_quake_entity *entity;
    light_lamp_keys keys;
    light_lamp lamp; /* What they have in common. */
    uint32_t copies; /* For "_deviance". */
    bool has_target;
    bsp_vec3 target;
} fixture;

static double half_tangent(double degrees)
{
    const bsp_turn half = bsp_turn_of(degrees / 2);
    return half.sine / half.cosine;
}

static const light_projector *projector_of(const light_job *job, const fixture *self)
{
    const light_lamp_keys *const keys = &self->keys;
    uint32_t texture = 0;
    while (texture < job->file->textures.count &&
           !bsp_text_equal(job->file->textures.items[texture].name, keys->project_texture))
        texture++;
    const bsp_image *const image = light_load_image(job, texture);
    if (!image) {
        bsp_warn(job->warnings, BSP_NOWHERE, "%s projects %s, but the .bsp has no such texture",
                 light_describe(job, self->entity), keys->project_texture);
        return NULL;
    }
    const bsp_vec3 angles = light_vector_or(keys->angles, bsp_vec3_of(0, 0, 0));
    const bsp_vec3 mangle =
        light_vector_or(keys->project_mangle,
                        light_vector_or(keys->mangle, bsp_vec3_of(angles.y, -angles.x, angles.z)));
    const bsp_vec3 forward = light_mangle_direction(mangle);
    const bsp_vec3 level = light_mangle_direction(bsp_vec3_of(mangle.x - 90, 0, 0));
    const bsp_turn roll = bsp_turn_of(mangle.z);
    const bsp_vec3 right = bsp_vec3_add(bsp_vec3_scale(level, roll.cosine),
                                        bsp_vec3_scale(bsp_vec3_cross(forward, level), roll.sine));
    /* The field of view spans the longer side. */
    const double scale = BSP_MAX(image->width, image->height) / half_tangent(keys->project_fov);
    const light_projector projector = {
        light_quad(forward), light_quad(bsp_vec3_scale(right, scale / image->width)),
        light_quad(bsp_vec3_scale(bsp_vec3_cross(forward, right), scale / image->height)), image};
    return bsp_alloc_copy(job->arena, &projector, 1, sizeof projector);
}

static light_formula formula_of(const light_job *job, fixture *self)
{
    light_lamp_keys *const keys = &self->keys;
    if (keys->delay <= -1 || keys->delay >= LIGHT_FORMULAS) {
        bsp_warn(job->warnings, BSP_NOWHERE, "%s gives no light: there is no \"delay\" %g",
                 light_describe(job, self->entity), keys->delay);
        keys->light = 0;
        return LIGHT_LINEAR;
    }
    const light_formula formula = (light_formula)(int)keys->delay;
    if (keys->falloff > 0 && formula != LIGHT_LINEAR)
        bsp_warn(job->warnings, BSP_NOWHERE, "ignoring \"_falloff\" of %s: it needs \"delay\" 0",
                 light_describe(job, self->entity));
    return formula;
}

static fixture fixture_of(const light_job *job, const bsp_quake_entity *entity)
{
    fixture self = {.entity = entity, .keys = light_read_lamp_keys(job, entity), .copies = 1};
    const light_lamp_keys *const keys = &self.keys;
    const char *const target = bsp_quake_value(entity, "target");
    self.has_target = target && *target && light_find_target(job, target, &self.target);
    if (target && *target && !self.has_target)
        bsp_warn(job->warnings, BSP_NOWHERE, "%s aims at \"%s\", but nothing has that name",
                 light_describe(job, entity), target);

    const light_formula formula = formula_of(job, &self);
    if (keys->deviance > 0)
        self.copies = keys->samples >= 1 ? (uint32_t)keys->samples : 16;
    const bool shares =
        formula != LIGHT_LINEAR && (formula != LIGHT_LOCAL_MINIMUM || job->world.addmin > 0);
    const bool has_radii = !isnan(keys->dirt_off_radius) && !isnan(keys->dirt_on_radius);
    const bsp_vec3 white = bsp_vec3_of(UINT8_MAX, UINT8_MAX, UINT8_MAX);
    self.lamp = (light_lamp){
        .colour = light_quad(light_vector_or(keys->color, white)) / UINT8_MAX,
        .brightness = (float)(keys->light / (shares ? self.copies : 1)),
        .fade = (float)fmax(job->world.dist * (keys->wait > 0 ? keys->wait : 1), 1e-6),
        .outer = -1,
        .inner = -1,
        .anglescale = (float)keys->anglescale,
        .bouncescale = (float)keys->bouncescale,
        .dirt_gain = (float)(keys->dirtgain > 0 ? keys->dirtgain : job->world.dirtgain),
        .dirt_scale = (float)(keys->dirtscale > 0 ? keys->dirtscale : job->world.dirtscale),
        .dirt_off_radius = has_radii ? (float)keys->dirt_off_radius : 0,
        .dirt_on_radius = has_radii ? (float)fmax(keys->dirt_on_radius, keys->dirt_off_radius) : 0,
        .formula = formula,
        .style = (uint32_t)keys->style,
        .channels = light_channels_of(keys->light_channel_mask),
        .shadow_channels =
            light_channels_of(light_given_or(keys->shadow_channel_mask, keys->light_channel_mask)),
        .bleeds = keys->bleed > 0,
        .takes_dirt = light_takes_dirt(job, keys->dirt),
        .projector = keys->project_texture ? projector_of(job, &self) : NULL};
    return self;
}

static float reach_of(const light_lamp *lamp, float gate)
{
    const float ratio = fabsf(lamp->brightness) / BSP_MAX(gate, 1e-6f);
    const float unit = LIGHT_UNIT_DISTANCE / lamp->fade;
    switch (lamp->formula) {
    case LIGHT_LINEAR:
        return (fabsf(lamp->brightness) - gate) / lamp->fade;
    case LIGHT_INVERSE:
        return BSP_MIN(unit * ratio, ENDLESS);
    case LIGHT_INVERSE_SQUARE:
    case LIGHT_SHIFTED_INVERSE_SQUARE:
    case LIGHT_CAPPED_INVERSE_SQUARE:
        return BSP_MIN(unit * sqrtf(ratio), ENDLESS);
    default:
        return ENDLESS;
    }
}

/* `aim` is zero unless the lamp is a spotlight even without a target. */
static light_lamp lamp_at(const light_job *job, const fixture *self, bsp_vec3 at, bsp_vec3 aim)
{
    const light_lamp_keys *const keys = &self->keys;
    light_lamp lamp = self->lamp;
    lamp.at = light_quad(at);
    double falloff = keys->falloff;
    if (self->has_target)
        aim = bsp_vec3_sub(self->target, at);
    if (bsp_vec3_length(aim) > 0) {
        double cone = light_given_or(2 * keys->cone, keys->angle);
        cone = cone != 0 ? cone : USUAL_CONE;
        const bool is_soft = keys->softangle > 0 && keys->softangle <= cone;
        lamp.aim = light_quad(bsp_vec3_unit(aim));
        lamp.outer = (float)bsp_turn_of(cone / 2).cosine;
        lamp.inner = (float)bsp_turn_of((is_soft ? keys->softangle : cone) / 2).cosine;
        if (self->has_target && falloff == 0 && job->world.spotlightautofalloff > 0 &&
            lamp.outer > 0)
            falloff = bsp_vec3_length(aim) * (1 + half_tangent(cone));
    }
    if (falloff > 0 && lamp.formula == LIGHT_LINEAR)
        lamp.fade = fabsf(lamp.brightness) / (float)fmax(falloff, 1e-3);
    lamp.reach = reach_of(&lamp, (float)job->options->gate);
    return lamp;
}

/* Returns whether the first copy, which is at the very point, is clear of solid. */
static bool add_lamps(light_job *job, const fixture *self, bsp_vec3 at, bsp_vec3 aim)
{
    const bool may_move = self->keys.nonudge <= 0 && self->lamp.channels == LIGHT_USUAL_CHANNEL &&
                          self->lamp.shadow_channels == LIGHT_USUAL_CHANNEL;
    bool is_clear = true;
    for (uint32_t i = 0; i < self->copies && job->lamps.count <= MOST_LAMPS; i++) {
        const bsp_vec3 offset = bsp_vec3_scale(light_spread_point(i, 3), self->keys.deviance);
        light_lamp lamp = lamp_at(job, self, bsp_vec3_add(at, offset), aim);
        if (may_move && !light_nudge(job->arena, job, &lamp.at, LAMP_NUDGE) && i == 0)
            is_clear = false;
        BSP_PUSH(job->arena, job->lamps, lamp);
    }
    return is_clear;
}

static bsp_vec3 own_aim(const light_lamp_keys *keys)
{
    return isnan(keys->mangle.x) ? bsp_vec3_of(0, 0, 0) : light_mangle_direction(keys->mangle);
}

/* Only the side of a liquid that faces the air gets lamps. */
static bool faces_air(const light_job *job, uint32_t face)
{
    for (uint32_t i = job->face_leaf_starts[face]; i < job->face_leaf_starts[face + 1]; i++)
        if (job->file->leaves.items[job->face_leaves[i]].contents == BSP_QUAKE_EMPTY)
            return true;
    return job->faces[face].model != 0;
}

static void cover_with_lamps(light_job *job, const fixture *self, uint32_t number)
{
    const light_face *const face = &job->faces[number];
    if (face->is_liquid && !faces_air(job, number))
        return;
    const bsp_vec3 normal = light_vec3(face->normal);
    const double offset =
        self->keys.surface_offset != 0 ? self->keys.surface_offset : USUAL_SURFACE_OFFSET;
    const light_windings pieces =
        light_dice_winding(job->arena, light_face_winding(job->arena, job, face),
                           job->options->surface_light_spacing, 8);
    for (uint32_t i = 0; i < pieces.count; i++)
        add_lamps(job, self,
                  bsp_vec3_add(light_centroid(pieces.items[i]), bsp_vec3_scale(normal, offset)),
                  self->keys.surface_spotlight > 0 ? normal : own_aim(&self->keys));
}

static bsp_status add_surface_lights(light_job *job, const fixture *self, light_emitter_list *list,
                                     bsp_error *err)
{
    const light_lamp_keys *const keys = bsp_alloc_copy(job->arena, &self->keys, 1, sizeof *keys);
    const bool radiates =
        light_given_or(keys->surface_radiosity, job->world.surflight_radiosity) > 0;
    bool is_used = false;
    bsp_status status = BSP_OK;
    for (uint32_t i = 0; i < job->file->faces.count && status == BSP_OK; i++) {
        if (job->faces[i].model == BSP_NONE || !light_face_has_texture(job, i, keys->surface) ||
            job->faces[i].keys->surflight_group != keys->surflight_group)
            continue;
        is_used = true;
        if (radiates)
            status = light_add_glowing_face(job, list, i, keys, err);
        else
            cover_with_lamps(job, self, i);
    }
    if (!is_used)
        bsp_warn(job->warnings, BSP_NOWHERE, "%s gives no light: no face has the texture %s",
                 light_describe(job, self->entity), keys->surface);
    return status;
}

static void add_sun(light_job *job, const fixture *self)
{
    bsp_vec3 aim =
        self->has_target ? bsp_vec3_sub(self->target, self->keys.origin) : own_aim(&self->keys);
    if (self->keys.sun > 0 && bsp_vec3_length(aim) == 0) {
        bsp_warn(job->warnings, BSP_NOWHERE,
                 "%s is a sun with no target or \"mangle\", so it aims at (0 0 0)",
                 light_describe(job, self->entity));
        aim = bsp_vec3_negate(self->keys.origin);
    }
    light_add_entity_sun(job, &self->keys, aim);
}

/* Only the inverse square formulas leave a long tail of faint light that is worth a bound. */
static light_source source_of(const light_lamp *lamp)
{
    /* On another channel the world casts no shadow. */
    light_source source = {.at = lamp->at,
                           .power = LIGHT_UNBOUNDED,
                           .reach = lamp->reach,
                           .sideways = 1,
                           .passes_walls = lamp->shadow_channels != LIGHT_USUAL_CHANNEL ||
                                           (lamp->channels & ~(uint32_t)LIGHT_USUAL_CHANNEL)};
    if (lamp->projector || lamp->bleeds || lamp->brightness < 0 ||
        (lamp->formula != LIGHT_INVERSE_SQUARE && lamp->formula != LIGHT_SHIFTED_INVERSE_SQUARE))
        return source;
    const float unit = LIGHT_UNIT_DISTANCE / lamp->fade;
    const float colour = light_greatest(light_abs(lamp->colour));
    source.power = fminf(lamp->brightness * colour * unit * unit, LIGHT_UNBOUNDED);
    source.sideways = 1 - lamp->anglescale;
    return source;
}

static void index_lamps(light_job *job)
{
    light_source *const sources = BSP_NEW(job->arena, light_source, job->lamps.count);
    for (uint32_t i = 0; i < job->lamps.count; i++)
        sources[i] = source_of(&job->lamps.items[i]);
    job->lamp_tree = light_make_source_tree(job, sources, job->lamps.count, 0, FAINT);
}

bsp_status light_make_sources(light_job *job, bsp_error *err)
{
    light_emitter_list emitters = {0};
    bsp_status status = BSP_OK;
    for (uint32_t i = 0; i < job->entities.count && status == BSP_OK; i++) {
        if (!light_is_lamp(&job->entities.items[i]) || job->options->ignores_lamps)
            continue;
        const fixture self = fixture_of(job, &job->entities.items[i]);
        const light_lamp_keys *const keys = &self.keys;
        if (keys->light == 0 || keys->nostaticlight > 0 || keys->switchableshadow_target)
            continue;
        if (keys->surface)
            status = add_surface_lights(job, &self, &emitters, err);
        else if (keys->sun > 0 || keys->sunlight2 > 0 || keys->sunlight3 > 0)
            add_sun(job, &self);
        else if (!add_lamps(job, &self, keys->origin, own_aim(keys)))
            bsp_warn(job->warnings, BSP_NOWHERE, "%s is inside solid",
                     light_describe(job, self.entity));
    }
    if (status == BSP_OK && job->lamps.count > MOST_LAMPS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "its surface lights and \"_deviance\" make more than %d lamps", MOST_LAMPS);
    light_add_world_suns(job);
    index_lamps(job);
    job->surface_lights = light_index_emitters(job, emitters);
    return status;
}
