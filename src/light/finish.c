#include "light/finish.h"

#include "formats/bsp/faces.h"
#include "light/emitters.h"
#include "light/image.h"
#include "light/noise.h"

#define MOST_MOTTLE 48.0f

/* A floor under the light of one style. */
typedef struct minimum {
    float level;
    quad colour;
    uint32_t style;
} minimum;

typedef struct finisher {
    const light_job *job;
    const bsp_worker *worker;
    const light_surface *surface;
    const light_probe *probe;
    light_tone tone;
    minimum minima[2];
    uint32_t minimum_count;
    bool minima_take_dirt, is_mottled;
} finisher;

typedef struct finished {
    uint32_t style;
    const light_map *map; /* Or NULL. */
    light_image image;    /* A pixel for each luxel, with the margin. */
    float brightness;     /* Of them all; 0 if the brightest has a mean below 1. */
} finished;

light_tone light_tone_of(const light_job *job, const light_face *face)
{
    const light_world_keys *const world = &job->world;
    double maxlight = 0;
    double saturation = 1;
    if (face) {
        const light_brush_keys *const model = &job->model_keys[face->model];
        maxlight = light_given_or(model->maxlight, light_given_or(face->keys->maxlight, 0));
        saturation =
            light_given_or(model->lightcolorscale, light_given_or(face->keys->lightcolorscale, 1));
    }
    maxlight = maxlight > 0 ? maxlight : world->maxlight;
    return (light_tone){maxlight > 0 ? 2 * (float)maxlight : 1e20f, (float)saturation,
                        (float)world->range, (float)(1 / world->gamma)};
}

static uint32_t find_minima(const light_job *job, const light_face *face, minimum minima[2])
{
    const light_brush_keys *const model = &job->model_keys[face->model];
    const light_world_keys *const world = &job->world;
    if (face->keys->no_minlight > 0 || job->options->view != BSP_VIEW_LIGHT)
        return 0;
    const double own = light_given_or(model->minlight, face->keys->minlight);
    const bsp_vec3 colour = light_vector_or(
        model->minlight_color, light_vector_or(face->keys->minlight_color, world->minlight_color));
    minima[0] = own > world->minlight ? (minimum){(float)own, light_quad(colour) / UINT8_MAX, 0}
                                      : (minimum){(float)world->minlight,
                                                  light_quad(world->minlight_color) / UINT8_MAX, 0};
    uint32_t count = minima[0].level != 0;

    const light_lamp_keys *const glow = face->emission;
    if (glow) {
        const double scale =
            light_given_or(glow->surflight_minlight_scale, world->surflight_minlight_scale) *
            face->keys->surflight_minlight_scale;
        minima[count] = (minimum){(float)(glow->light * scale),
                                  light_glow_colour(job, (uint32_t)(face - job->faces), glow),
                                  (uint32_t)glow->style};
        count += scale > 0;
    }
    return count;
}

bool light_finish_is_linear(const light_job *job, const light_face *face)
{
    const light_tone tone = light_tone_of(job, face);
    minimum minima[2];
    return find_minima(job, face, minima) == 0 && tone.most >= light_brightest_sample(job) &&
           tone.exponent == 1 && light_blur_radius(job->options) == 0;
}

/* Sets what the minima add to a luxel's samples, and what they raise them to. */
static void apply_minima(const finisher *self, uint32_t style, uint32_t x, uint32_t y, quad *added,
                         quad *least)
{
    const light_luxel_grid *const grid = self->surface->grid;
    const uint32_t slot = light_luxel_slot(grid, x, y);
    for (const minimum *each = self->minima; each < self->minima + self->minimum_count; each++) {
        if (each->style != style)
            continue;
        float level = each->level;
        if (self->minima_take_dirt)
            level *= self->surface->centres.dimming[slot / LANES][slot % LANES];
        if (self->job->world.addmin > 0) {
            *added += each->colour * level;
            continue;
        }
        if (self->is_mottled)
            level += MOST_MOTTLE *
                     light_noise(grid->first + grid->steps[0] * light_stored_place(grid, x) +
                                 grid->steps[1] * light_stored_place(grid, y));
        *least = quad_max(*least, each->colour * level);
    }
}

/* `side` samples go along each side of a luxel. */
static void tone_luxel(const finisher *self, const finished *result, uint32_t x, uint32_t y,
                       uint32_t side)
{
    const light_map *const map = result->map;
    const uint32_t slot = light_luxel_slot(self->surface->grid, x, y);
    const uint32_t packet = slot / LANES;
    const uint32_t lane = slot % LANES;
    quad base = map ? light_lane(&map->coarse[packet], lane) : (quad){0};
    quad least = {0};
    if (self->minimum_count > 0)
        apply_minima(self, result->style, x, y, &base, &least);
    const float is_live = (float)(self->surface->centres.live[packet] >> lane & 1);
    size_t sample = (size_t)packet * side * side;
    for (uint32_t row = y * side; row < (y + 1) * side; row++) {
        for (uint32_t column = x * side; column < (x + 1) * side; column++, sample++) {
            quad light = quad_max(
                map && map->fine ? base + light_lane(&map->fine[sample], lane) : base, least);
            if (map && map->negative)
                light += light_lane(&map->negative[sample], lane);
            light = light_toned(&self->tone, light);
            light[3] = is_live;
            *light_pixel(&result->image, column, row) = light;
        }
    }
}

/* The usual case, in which a luxel is one sample of one map. */
static void tone_plainly(const finisher *self, const finished *result)
{
    const light_luxel_grid grid = *self->surface->grid;
    const light_tone tone = self->tone;
    const light_vectors *const coarse = result->map->coarse;
    const uint8_t *const live = self->surface->centres.live;
    quad *pixel = result->image.pixels;
    for (uint32_t y = 0; y < light_full_height(&grid); y++) {
        for (uint32_t x = 0; x < light_full_width(&grid); x++) {
            const uint32_t slot = light_luxel_slot(&grid, x, y);
            quad light = light_toned(&tone, light_lane(&coarse[slot / LANES], slot % LANES));
            light[3] = (float)(live[slot / LANES] >> slot % LANES & 1);
            *pixel++ = light;
        }
    }
}

/* What the submodel's probe found stands in where no sample could be placed, or everywhere. */
static quad probed_light(const finisher *self, uint32_t style)
{
    for (uint32_t i = 0; self->probe && i < self->probe->count; i++) {
        const uint8_t *const colour = self->probe->colours[i];
        if (self->probe->styles[i] == style)
            return light_toned(&self->tone, (quad){colour[0], colour[1], colour[2]});
    }
    return (quad){0};
}

static finished finish_style(const finisher *self, uint32_t style)
{
    const light_luxel_grid *const grid = self->surface->grid;
    bsp_arena *const scratch = self->worker->scratch;
    finished result = {.style = style, .map = self->surface->maps};
    while (result.map && result.map->style != style)
        result.map = result.map->next;
    const uint32_t side =
        self->surface->keeps_layers ? self->job->options->supersampling / grid->split : 1;
    result.image =
        light_new_image(scratch, light_full_width(grid) * side, light_full_height(grid) * side);
    if (result.map && !self->surface->keeps_layers)
        tone_plainly(self, &result);
    else
        for (uint32_t y = 0; y < light_full_height(grid); y++)
            for (uint32_t x = 0; x < light_full_width(grid); x++)
                tone_luxel(self, &result, x, y, side);
    const uint32_t radius = light_blur_radius(self->job->options);
    if (side * grid->split > 1 || radius > 0)
        result.image =
            light_shrink_image(scratch, &result.image, side * grid->split, radius, 4 * UINT8_MAX);

    const quad probed = probed_light(self, style);
    const bool is_forced = self->job->model_keys[self->surface->centres.model].autominlight > 0;
    const bool has_live = light_fill_image(scratch, &result.image);
    const quad least = is_forced || !has_live ? probed : (quad){0};
    float sum = 0;
    float peak = 0;
    for (uint32_t y = 0; y < grid->height; y++) {
        quad *const row = light_pixel(&result.image, grid->margin, y + grid->margin);
        for (quad *pixel = row, *end = row + grid->width; pixel < end; pixel++) {
            *pixel = quad_max(*pixel, least);
            const float brightness = light_dot(*pixel, light_grey(1));
            sum += brightness;
            peak = BSP_MAX(peak, brightness);
        }
    }
    result.brightness = peak >= 3 ? sum : 0;
    return result;
}

/* Rounds down, but not a whole number that rounding has left just short. */
static uint8_t *colour_bytes(const finisher *self, const finished *result, bool *has_colour)
{
    const light_luxel_grid *const grid = self->surface->grid;
    uint8_t *const bytes = bsp_alloc(self->worker->keep, (size_t)grid->width * grid->height, 3);
    uint8_t *next = bytes;
    for (uint32_t y = 0; y < grid->height; y++) {
        const quad *const row = light_pixel(&result->image, grid->margin, y + grid->margin);
        for (uint32_t x = 0; x < grid->width; x++, next += 3) {
            const float peak = light_greatest(row[x]);
            const quad light = peak > UINT8_MAX ? row[x] * (UINT8_MAX / peak) : row[x];
            const quad_ints whole =
                __builtin_convertvector(quad_max(light + 1e-3f, (quad){0}), quad_ints);
            for (int i = 0; i < 3; i++)
                next[i] = (uint8_t)whole[i];
            *has_colour |= whole[0] != whole[1] || whole[1] != whole[2];
        }
    }
    return bytes;
}

/* Along the texture's s, against its t, and along the face's normal. */
static uint8_t *direction_bytes(const finisher *self, const finished *result)
{
    const light_luxel_grid *const grid = self->surface->grid;
    const light_face *const face = self->surface->centres.face;
    const bsp_quake_file *const file = self->job->file;
    const bsp_quake_texinfo *const texinfo =
        &file->texinfos.items[file->faces.items[face - self->job->faces].texinfo];
    const quad s = light_quad(bsp_vec3_unit(bsp_quake_point(texinfo->rows[0])));
    const quad t = light_quad(bsp_vec3_unit(bsp_quake_point(texinfo->rows[1])));
    uint8_t *const bytes = bsp_alloc(self->worker->keep, (size_t)grid->width * grid->height, 3);
    uint8_t *next = bytes;
    for (uint32_t y = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++) {
            const uint32_t slot =
                light_luxel_slot(grid, (x + grid->margin) * grid->split + grid->split / 2,
                                 (y + grid->margin) * grid->split + grid->split / 2);
            const quad sum = result->map
                                 ? light_lane(&result->map->directions[slot / LANES], slot % LANES)
                                 : (quad){0};
            const quad local = {light_dot(sum, s), -light_dot(sum, t),
                                light_dot(sum, face->normal)};
            const float length = light_length(local);
            const quad unit = length > 0 && length < HUGE_VALF ? local / length : (quad){0, 0, 1};
            for (int i = 0; i < 3; i++)
                *next++ = (uint8_t)fminf(fmaxf((unit[i] + 1) * 128, 0), UINT8_MAX);
        }
    }
    return bytes;
}

/* Keeps the list in falling order of brightness. */
static void offer_style(const finisher *self, uint32_t style, bool *is_done, finished *best,
                        uint32_t *wanted)
{
    if (is_done[style])
        return;
    is_done[style] = true;
    const finished result = finish_style(self, style);
    if (result.brightness == 0)
        return;
    uint32_t place = BSP_MIN(*wanted, BSP_QUAKE_FACE_STYLES);
    for (; place > 0 && best[place - 1].brightness < result.brightness; place--)
        best[place] = best[place - 1];
    best[place] = result;
    ++*wanted;
}

static uint32_t choose_styles(const finisher *self, finished best[BSP_QUAKE_FACE_STYLES + 1])
{
    const light_job *const job = self->job;
    uint32_t wanted = 0;
    if (job->options->only_lit) {
        const bsp_quake_face *const stored =
            &job->file->faces.items[self->surface->centres.face - job->faces];
        for (; wanted < bsp_quake_style_count(stored); wanted++)
            best[wanted] = finish_style(self, stored->styles[wanted]);
        return wanted;
    }
    bool is_done[BSP_QUAKE_NO_STYLE] = {false};
    for (const light_map *map = self->surface->maps; map; map = map->next)
        offer_style(self, map->style, is_done, best, &wanted);
    for (uint32_t i = 0; i < self->minimum_count; i++)
        offer_style(self, self->minima[i].style, is_done, best, &wanted);
    for (uint32_t i = 0; self->probe && i < self->probe->count; i++)
        offer_style(self, self->probe->styles[i], is_done, best, &wanted);
    return wanted;
}

light_lightmaps light_finish_surface(const light_job *job, const bsp_worker *worker,
                                     const light_surface *surface, const light_probe *probe)
{
    const light_face *const face = surface->centres.face;
    const light_world_keys *const world = &job->world;
    finisher self = {job,
                     worker,
                     surface,
                     probe,
                     light_tone_of(job, face),
                     .minima_take_dirt = surface->centres.dimming &&
                                         light_given_or(world->minlight_dirt, world->dirt) > 0,
                     .is_mottled = light_given_or(job->model_keys[face->model].minlight_mottle,
                                                  world->minlight_mottle) > 0};
    self.minimum_count = find_minima(job, face, self.minima);

    finished best[BSP_QUAKE_FACE_STYLES + 1];
    light_lightmaps made = {.wanted = choose_styles(&self, best)};
    made.count = BSP_MIN(made.wanted, BSP_QUAKE_FACE_STYLES);
    for (uint32_t i = 0; i < made.count; i++) {
        made.styles[i] = (uint8_t)best[i].style;
        made.colours[i] = colour_bytes(&self, &best[i], &made.has_colour);
        if (light_wants_directions(job))
            made.directions[i] = direction_bytes(&self, &best[i]);
    }
    return made;
}
