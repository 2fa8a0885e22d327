/* The stages in order: direct light on each face, each bounce, and then the finishing. Each stage
 * runs over the faces side by side, and reads only what earlier stages made. */
#include "light/light.h"

#include "light/dirt.h"
#include "light/emitters.h"
#include "light/entities.h"
#include "light/faces.h"
#include "light/lamps.h"
#include "light/light_grid.h"
#include "light/occluders.h"
#include "light/smoothing.h"
#include "light/store.h"

typedef struct run {
    light_job job;
    light_luxel_grid *grids;    /* By face. */
    light_surface *surfaces;    /* By face, but only if light bounces. */
    light_lightmaps *lightmaps; /* By face. */
    light_probe *probes;        /* By model. */
    quad *probe_points;
    uint32_t stage, stages; /* For the progress. */
} run;

bsp_light_options bsp_light_defaults(void)
{
    return (bsp_light_options){.supersampling = 1,
                               .sun_samples = 64,
                               .gate = 0.001,
                               .surface_light_spacing = 128,
                               .grid_spacing = bsp_vec3_of(32, 32, 32)};
}

static void report(const run *self, uint32_t face, const bsp_worker *worker)
{
    const bsp_light_options *const options = self->job.options;
    if (options->progress && worker->number == 0)
        options->progress(options->progress_context,
                          (self->stage + (double)face / self->job.file->faces.count) /
                              self->stages);
}

static void light_face_directly(void *context, uint32_t face, const bsp_worker *worker)
{
    const run *const self = context;
    report(self, face, worker);
    if (self->grids[face].width > 0)
        self->surfaces[face] = light_surface_directly(&self->job, worker, face, &self->grids[face]);
}

static void light_face_by_bounce(void *context, uint32_t face, const bsp_worker *worker)
{
    const run *const self = context;
    report(self, face, worker);
    if (self->grids[face].width > 0)
        light_surface_by_bounce(&self->job, worker, &self->surfaces[face],
                                &BSP_LAST(self->job.bounces));
}

static void probe_model(void *context, uint32_t model, const bsp_worker *worker)
{
    const run *const self = context;
    if (model > 0 && !(self->job.model_keys[model].autominlight <= 0))
        light_measure_probes(&self->job, worker, &self->probe_points[model], 1,
                             &self->probes[model]);
}

static void finish_face(void *context, uint32_t face, const bsp_worker *worker)
{
    const run *const self = context;
    if (self->grids[face].width > 0)
        self->lightmaps[face] = light_finish_surface(&self->job, worker, &self->surfaces[face],
                                                     &self->probes[self->job.faces[face].model]);
}

/* Without bounces, nothing but a face's lightmaps need outlive the work on it. */
static void light_and_finish_face(void *context, uint32_t face, const bsp_worker *worker)
{
    const run *const self = context;
    report(self, face, worker);
    if (self->grids[face].width == 0)
        return;
    const bsp_worker brief = {worker->number, worker->scratch, worker->scratch};
    const light_surface surface =
        light_surface_directly(&self->job, &brief, face, &self->grids[face]);
    self->lightmaps[face] = light_finish_surface(&self->job, worker, &surface,
                                                 &self->probes[self->job.faces[face].model]);
}

static void for_each_face(run *self, bsp_task *task)
{
    const light_job *const job = &self->job;
    bsp_parallel_for(job->arena, job->options->workers, job->file->faces.count, task, self);
    self->stage++;
}

static bsp_status lay_grids(run *self, bsp_error *err)
{
    const light_job *const job = &self->job;
    const uint32_t count = job->file->faces.count;
    self->grids = BSP_NEW_ZEROED(job->arena, light_luxel_grid, count);
    double luxels = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!job->faces[i].has_lightmap)
            continue;
        const light_luxel_grid *const grid = &self->grids[i];
        const bsp_vec3 at = light_vec3(job->faces[i].centre);
        self->grids[i] = light_face_grid(job, i);
        if (grid->width == 0)
            bsp_warn(job->warnings, BSP_NOWHERE,
                     "the face at (%g %g %g) gets no light: its texture's axes do not span it",
                     at.x, at.y, at.z);
        if (BSP_MAX(grid->width, grid->height) > LIGHT_LONGEST_SIDE)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the face at (%g %g %g) is %u by %u luxels; the limit is %d on a side",
                            at.x, at.y, at.z, grid->width, grid->height, LIGHT_LONGEST_SIDE);
        luxels += (double)grid->width * grid->height;
    }
    if (luxels > LIGHT_MOST_LUXELS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "it has %.0f luxels; the limit is %d",
                        luxels, LIGHT_MOST_LUXELS);
    return BSP_OK;
}

/* Returns false if no light is left to bounce. */
static bool bounce(run *self)
{
    light_job *const job = &self->job;
    light_emitter_list list = {0};
    for (uint32_t face = 0; face < job->file->faces.count; face++) {
        for (light_map *map = self->surfaces[face].maps; map; map = map->next) {
            light_add_reflecting_face(job, &list, face, map->style, map->reflected);
            map->reflected = (quad){0};
        }
    }
    if (list.count == 0)
        return false;
    BSP_PUSH(job->arena, job->bounces, light_index_emitters(job, list));
    for_each_face(self, light_face_by_bounce);
    return true;
}

static void probe_models(run *self)
{
    const light_job *const job = &self->job;
    const uint32_t count = job->file->models.count;
    self->probes = BSP_NEW_ZEROED(job->arena, light_probe, count);
    self->probe_points = BSP_NEW(job->arena, quad, count);
    for (uint32_t model = 0; model < count; model++) {
        const bsp_box box = light_model_box(job, model);
        const char *const target = job->model_keys[model].autominlight_target;
        bsp_vec3 at = bsp_vec3_lerp(box.min, box.max, 0.5);
        if (target && !light_find_target(job, target, &at))
            bsp_warn(
                job->warnings, BSP_NOWHERE,
                "the model at (%g %g %g) takes its minlight from \"%s\", but nothing has that name",
                at.x, at.y, at.z, target);
        self->probe_points[model] = bsp_vec3_length(at) < 1e8 ? light_quad(at) : (quad){0};
    }
    if (job->options->view == BSP_VIEW_LIGHT)
        bsp_parallel_for(job->arena, job->options->workers, count, probe_model, self);
}

static bsp_status make_lightmaps(run *self, bsp_light_result *result, bsp_error *err)
{
    light_job *const job = &self->job;
    bsp_status status = lay_grids(self, err);
    if (status != BSP_OK)
        return status;
    const uint32_t view = job->options->view;
    if (view != BSP_VIEW_LIGHT)
        job->world.bounce = view == BSP_VIEW_BOUNCE ? fmax(job->world.bounce, 1) : 0;
    self->stages = 1 + (uint32_t)fmax(job->world.bounce, 0);
    self->lightmaps = BSP_NEW_ZEROED(job->arena, light_lightmaps, job->file->faces.count);
    if (self->stages == 1) {
        probe_models(self);
        for_each_face(self, light_and_finish_face);
    } else {
        self->surfaces = BSP_NEW_ZEROED(job->arena, light_surface, job->file->faces.count);
        for_each_face(self, light_face_directly);
        while (self->stage < self->stages && bounce(self))
            continue;
        probe_models(self);
        for_each_face(self, finish_face);
    }
    if (job->options->progress)
        job->options->progress(job->options->progress_context, 1);

    for (uint32_t i = 0; i < job->file->faces.count; i++) {
        const bsp_vec3 at = light_vec3(job->faces[i].centre);
        if (self->lightmaps[i].wanted > self->lightmaps[i].count)
            bsp_warn(job->warnings, BSP_NOWHERE,
                     "%u light styles reach the face at (%g %g %g); only the %d brightest are kept",
                     self->lightmaps[i].wanted, at.x, at.y, at.z, BSP_QUAKE_FACE_STYLES);
    }
    status = light_store(job, self->grids, self->lightmaps, result, err);
    return status == BSP_OK && job->options->makes_grid ? light_make_grid(job, err) : status;
}

static bsp_status check_request(const bsp_quake_file *file, const bsp_light_options *options,
                                bsp_error *err)
{
    if (bsp_quake_is_quake2(file->dialect) || file->dialect == BSP_QUAKE_HALF_LIFE)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "it is a .bsp of %s; only those of Quake and Hexen 2 can be lit",
                        file->dialect == BSP_QUAKE_HALF_LIFE ? "Half-Life" : "Quake 2");
    if (options->only_lit && file->lighting.size == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "it has no lightmaps for -litonly to colour; light it in full first");
    if (options->only_lit &&
        (options->units_per_luxel > 0 || bsp_quake_find_bspx(file, "DECOUPLED_LM")))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "-litonly cannot colour the lightmaps of -world_units_per_luxel");
    return BSP_OK;
}

static bsp_status prepare(light_job *job, bsp_bytes texinfo_flags, bsp_error *err)
{
    bsp_status status = light_prepare_faces(job, texinfo_flags, err);
    if (status == BSP_OK)
        status = light_prepare_solids(job, err);
    if (status != BSP_OK)
        return status;
    light_smooth_faces(job);
    light_make_occluders(job);
    light_prepare_clusters(job);
    status = light_make_sources(job, err);
    light_prepare_dirt(job);
    return status;
}

bsp_status bsp_light(bsp_arena *arena, bsp_quake_file *file, bsp_bytes texinfo_flags,
                     const bsp_light_options *options, const bsp_warnings *warnings,
                     bsp_light_result *result, bsp_error *err)
{
    const bool is_wide = !options->portable && bsp_has_avx2();
    run self = {.job = {arena, file, options, warnings,
                        .kernel = is_wide ? &light_avx2_kernel : &light_portable_kernel}};
    light_job *const job = &self.job;
    *result = (bsp_light_result){0};
    bsp_status status = check_request(file, options, err);
    if (status == BSP_OK)
        status = light_read_entities(job, err);
    if (status == BSP_OK && !options->only_entities)
        status = prepare(job, texinfo_flags, err);
    if (status == BSP_OK && !options->only_entities)
        status = make_lightmaps(&self, result, err);
    if (status != BSP_OK)
        return status;
    file->entity_text = bsp_quake_entity_text(arena, &job->entities);
    result->lamps = job->lamps.count;
    result->suns = job->suns.count;
    result->switchable_styles = job->switchable_styles;
    return BSP_OK;
}
