#include "tools/compile/job.h"

#include "pipeline/compile.h"
#include "pipeline/side_files.h"
#include "pipeline/wad.h"
#include "tools/cli/commit.h"
#include "tools/cli/warnings.h"
#include "tools/compile/depfile.h"
#include "tools/light/flags.h"
#include "tools/vis/run.h"

void tool_keep_message(tool_job *job, const char *severity, const bsp_error *report)
{
    if (!job->batch->call.json)
        return;
    const tool_message message = {
        severity, report->file[0] ? bsp_alloc_printf(job->results, "%s", report->file) : job->input,
        report->line, bsp_alloc_printf(job->results, "%s", report->message)};
    BSP_PUSH(job->results, job->messages, message);
}

static void keep_warning(void *job, const void *kind, const bsp_error *warning)
{
    (void)kind;
    tool_keep_message(job, "warning", warning);
}

static void report_error(tool_job *self, bsp_error *err)
{
    if (!err->message[0])
        return;
    tool_report(self->input, "error", err);
    tool_keep_message(self, "error", err);
    err->message[0] = '\0';
}

static bsp_transaction start_transaction(const tool_job *self, bsp_arena *arena)
{
    bsp_transaction transaction = {
        .arena = arena, .force = self->batch->call.force, .folder_is_clean = true};
    if (self->output.kind == BSP_FILE_WAD) /* A WAD loses nothing by being rebuilt in place. */
        bsp_transaction_rewrites(&transaction, self->input);
    else
        bsp_transaction_reads(&transaction, self->input);
    return transaction;
}

static bsp_status check_outputs(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const tool_job *const self = context;
    const bsp_file_kind source = bsp_file_kind_by_name(input);
    const bsp_transaction transaction = start_transaction(self, arena);
    if (self->output.kind == BSP_FILE_WAD && source != BSP_FILE_WAD && source != BSP_FILE_UNKNOWN)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "only a WAD can be rebuilt as '%s'",
                        self->output.path);
    return bsp_check_level_output(&transaction, &self->output, err);
}

/* A lone input's depfile is put in place with its output. */
static bsp_status add_dependencies(tool_job *self, bsp_transaction *transaction,
                                   const bsp_source *source, bsp_error *err)
{
    const tool_batch *const batch = self->batch;
    if (!batch->depfile)
        return BSP_OK;
    const bsp_status status =
        tool_add_dependencies(self->results, &self->rules, self->output.path, source, err);
    if (status != BSP_OK || batch->call.input_count > 1)
        return status;
    const bsp_output depfile = tool_depfile_output(batch->depfile);
    return bsp_transaction_add(transaction, &depfile, bsp_buffer_bytes(&self->rules), err);
}

static void note_counts(tool_job *self, const bsp_level *level)
{
    const bsp_model *const world = &level->models.items[0];
    self->sealed = world->flags & BSP_MODEL_SEALED;
    self->nodes = world->nodes.count;
    self->clusters = level->clusters.count;
    self->portals = level->portals.count;
    for (uint32_t i = 0; i < world->faces.count; i++)
        self->faces += bsp_face_is_drawn(&level->faces.items[i]);
}

/* A leak fails the job, but its point file is still written. */
static bsp_status fail_with_leak(tool_job *self, bsp_transaction *transaction,
                                 const bsp_level *level, bsp_error *err)
{
    report_error(self, err);
    bsp_status status = bsp_update_pointfile(transaction, self->output.path, level, err);
    const bool is_added = transaction->files.count > 0;
    if (status == BSP_OK)
        status = tool_commit(transaction, err);
    self->has_pointfile = is_added && status == BSP_OK;
    return BSP_MAX(status, BSP_BAD_INPUT);
}

static bsp_status compile(tool_job *self, bsp_transaction *transaction,
                          const bsp_compile_options *options, bsp_source *source, bsp_error *err)
{
    bsp_scene scene;
    bsp_status status =
        bsp_compile_import(transaction->arena, self->input, options, &scene, source, err);
    if (status != BSP_OK)
        return status;
    bsp_transaction_reads_source(transaction, source);

    bsp_level level = {0};
    status = bsp_compile_scene(&scene, source, options, &level, err);
    self->leaked = level.leak.count > 0;
    self->leak_at = level.leak_at;
    if (status != BSP_OK)
        return self->leaked ? fail_with_leak(self, transaction, &level, err) : status;
    note_counts(self, &level);

    bsp_export_options export = self->batch->export.options;
    export.input = self->input;
    export.workers = self->workers;
    export.warnings = options->build.warnings;
    export.source = source;
    bsp_light_options light;
    tool_progress bar;
    if (export.light) {
        light = *export.light;
        tool_show_light_progress(&light, &bar,
                                 self->batch->call.quiet || self->batch->call.input_count > 1);
        export.light = &light;
    }
    status = bsp_add_level(transaction, &self->output, &level, &export, err);
    if (status != BSP_OK || self->output.kind == BSP_FILE_BSP)
        return status;
    return bsp_update_pointfile(transaction, self->output.path, &level, err);
}

static bsp_status rebuild_wad(tool_job *self, bsp_transaction *transaction,
                              const bsp_compile_options *options, bsp_source *source,
                              bsp_error *err)
{
    bsp_doom_options doom = self->batch->export.options.doom;
    doom.reject |= options->pvs.wanted;
    BSP_PUSH(transaction->arena, source->paths, self->input);
    bsp_wad_job job = {
        .level_name = options->import.level, .build = &options->build, .doom = &doom};
    const bsp_status status = bsp_file_read(transaction->arena, self->input, &job.source, err);
    return status == BSP_OK
               ? bsp_add_rebuilt_wad(transaction, &self->output, &job, &self->doom, err)
               : status;
}

static bsp_status build(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    tool_job *const self = context;
    const tool_call *const call = &self->batch->call;
    tool_vis_run vis = tool_vis_defaults(self->output.path);
    vis.quiet = call->quiet || call->input_count > 1; /* Their bars would share a line. */
    tool_warnings log;
    bsp_compile_options options = self->batch->options;
    options.build.workers = self->workers;
    options.build.warnings = tool_warnings_start(&log, arena, input, call->quiet);
    options.pvs.driver = tool_vis_driver(&vis);
    log.also = (bsp_warnings){keep_warning, self};

    bsp_transaction transaction = start_transaction(self, arena);
    bsp_source source = {0};
    bsp_status status = (self->output.kind == BSP_FILE_WAD ? rebuild_wad : compile)(
        self, &transaction, &options, &source, err);
    tool_warnings_finish(&log);
    self->warnings += log.total;
    if (status == BSP_OK)
        status = add_dependencies(self, &transaction, &source, err);
    if (status != BSP_OK)
        return status;
    if (options.pvs.wanted)
        tool_vis_remove_state(&transaction, self->output.path);
    return tool_commit(&transaction, err);
}

static void run(tool_job *self, tool_work *work)
{
    bsp_error err;
    self->status = tool_run_silently(work, self, self->input, &err);
    if (self->status != BSP_OK)
        report_error(self, &err);
}

void tool_check_job(tool_job *job)
{
    run(job, check_outputs);
}

void tool_run_job(tool_job *job)
{
    run(job, build);
}
