#include "tools/compile/batch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/file.h"
#include "common/base/json.h"
#include "common/base/parallel.h"
#include "common/base/text.h"
#include "tools/cli/export.h"
#include "tools/cli/save.h"
#include "tools/cli/warnings.h"
#include "tools/compile/depfile.h"
#include "tools/compile/pointfile.h"
#include "tools/vis/run.h"

/* One input, and what became of it. */
typedef struct job {
    const tool_batch *batch;
    const char *output;
    uint32_t workers;
    bsp_arena *results; /* Outlives the job's own arena, for the rules. */

    bsp_status status;
    bsp_source source; /* Lives only as long as the job runs. */
    bsp_buffer rules;
    bool leaked, sealed;
    uint32_t warnings, nodes, faces, clusters, portals;
    bsp_doom_result doom;
} job;

static bsp_status add_pvs(const job *self, bsp_arena *arena, bsp_level *level, bsp_error *err)
{
    const tool_call *const call = &self->batch->call;
    tool_vis_options options = tool_vis_defaults();
    options.solver.workers = self->workers;
    options.quiet = call->quiet || call->input_count > 1; /* Their bars would share a line. */
    return tool_vis_level(arena, level, self->output, &options, err);
}

/* Comes before saving, so that a refusal leaves the earlier output. */
static bsp_status check_dependencies(const job *self, bsp_error *err)
{
    return self->batch->depfile ? tool_check_dependencies(self->output, &self->source, err)
                                : BSP_OK;
}

static bsp_status compile_and_save(job *self, bsp_arena *arena, const char *input,
                                   const bsp_compile_options *options, bsp_error *err)
{
    bsp_level level;
    bsp_status status = bsp_compile(arena, input, options, &level, &self->source, err);
    if (status == BSP_OK && self->batch->vis)
        status = add_pvs(self, arena, &level, err);
    self->leaked = level.leak.count > 0;
    if (status != BSP_OK) {
        if (!self->leaked)
            return status;
        tool_report(input, "error", err);
        err->message[0] = '\0';
        const bsp_status saved = tool_update_pointfile(arena, self->output, &level, err);
        return BSP_MAX(status, saved);
    }

    const bsp_model *const world = &level.models.items[0];
    self->sealed = world->flags & BSP_MODEL_SEALED;
    self->nodes = world->nodes.count;
    self->clusters = level.clusters.count;
    self->portals = level.portals.count;
    for (uint32_t i = 0; i < world->faces.count; i++)
        self->faces += (level.faces.items[i].flags & BSP_SURFACE_DRAWN) != 0;

    bsp_export_options export = self->batch->export;
    export.input = input;
    export.workers = self->workers;
    export.warnings = options->build.warnings;
    export.source = &self->source;

    status = check_dependencies(self, err);
    if (status == BSP_OK)
        status = tool_export(arena, self->output, &level, &export, err);
    if (status == BSP_OK && self->batch->vis)
        tool_vis_forget(arena, self->output);
    return status == BSP_OK ? tool_update_pointfile(arena, self->output, &level, err) : status;
}

static bool is_wad(const char *path)
{
    return bsp_path_has_extension(path, ".wad");
}

static bsp_status rebuild_and_save(job *self, bsp_arena *arena, const char *input,
                                   const bsp_compile_options *options, bsp_error *err)
{
    bsp_doom_options doom = self->batch->export.doom;
    doom.reject |= self->batch->vis;
    BSP_PUSH(arena, self->source.paths, input);

    bsp_bytes file;
    bsp_status status = bsp_file_read(arena, input, &file, err);
    if (status == BSP_OK)
        status = bsp_doom_rebuild(arena, file, options->import.level, &options->build, &doom,
                                  &self->doom, err);
    if (status == BSP_OK)
        status = check_dependencies(self, err);
    return status == BSP_OK ? tool_save_parts(arena, self->output, self->doom.file, err) : status;
}

static bsp_status build_one(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    job *const self = context;
    tool_warnings log;
    bsp_compile_options options = self->batch->options;
    options.build.workers = self->workers;
    options.build.warnings = tool_warnings_start(&log, arena, input, self->batch->call.quiet);
    const bsp_status status = (is_wad(self->output) ? rebuild_and_save : compile_and_save)(
        self, arena, input, &options, err);
    tool_warnings_finish(&log);
    self->warnings = log.total;
    if (status != BSP_OK || !self->batch->depfile)
        return status;
    return tool_add_dependencies(self->results, &self->rules, self->output, &self->source, err);
}

static void run_job(void *context, uint32_t index, const bsp_worker *worker)
{
    job *const self = (job *)context + index;
    self->results = worker->keep;
    self->status = tool_run(build_one, self, self->batch->call.inputs[index]);
}

static bool names_a_folder(const tool_call *call)
{
    struct stat info;
    return call->output && (call->input_count > 1 || *bsp_path_name(call->output) == '\0' ||
                            (stat(call->output, &info) == 0 && S_ISDIR(info.st_mode)));
}

static const char *output_for(bsp_arena *arena, const tool_batch *batch, const char *input)
{
    const tool_call *const call = &batch->call;
    if (!call->output)
        return bsp_path_with_extension(arena, input, ".bspz");
    if (!names_a_folder(call))
        return call->output;
    const char *const extension = is_wad(input) && !batch->options.import.level ? ".wad" : ".bspz";
    return bsp_alloc_printf(arena, "%s%s%s", call->output, *bsp_path_name(call->output) ? "/" : "",
                            bsp_path_with_extension(arena, bsp_path_name(input), extension));
}

static void refuse_clashes(bsp_arena *arena, const tool_batch *batch, const job *jobs)
{
    const tool_call *const call = &batch->call;
    bsp_hash_index outputs = {0};
    for (uint32_t i = 0; i < call->input_count; i++) {
        const char *const output = jobs[i].output;
        if (is_wad(output) && !is_wad(call->inputs[i]))
            tool_wrong_call("only a WAD can be rebuilt as '%s'", output);
        if (call->output && !is_wad(output)) /* A WAD loses nothing by being rebuilt in place. */
            tool_refuse_overwriting(call->inputs[i], output);
        if (batch->depfile)
            tool_refuse_overwriting(call->inputs[i], batch->depfile);
        const uint64_t hash = bsp_hash_bytes(output, strlen(output));
        bsp_hash_probe probe = bsp_hash_find(&outputs, hash);
        for (uint32_t other; (other = bsp_hash_next(&probe)) != BSP_NONE;)
            if (strcmp(jobs[other].output, output) == 0)
                tool_wrong_call("'%s' and '%s' would both be written to '%s'", call->inputs[other],
                                call->inputs[i], output);
        bsp_hash_add(arena, &outputs, hash, i);
    }
}

static void print_json(bsp_arena *arena, const char *input, const job *done)
{
    json_t *const line = bsp_json_own(
        arena, json_pack("{ss ss si sb sI}", "input", bsp_text_utf8(arena, input), "output",
                         bsp_text_utf8(arena, done->output), "status", (int)done->status, "leak",
                         done->leaked, "warnings", (json_int_t)done->warnings));
    puts(bsp_json_text(arena, line));
}

static void print_line(bsp_arena *arena, const char *input, const job *done)
{
    if (done->status == BSP_OK && is_wad(done->output))
        printf("%s: %u level%s, %u nodes, %u subsectors, %u segs\n",
               bsp_text_printable(arena, done->output), done->doom.levels,
               done->doom.levels == 1 ? "" : "s", done->doom.nodes, done->doom.subsectors,
               done->doom.segs);
    else if (done->status == BSP_OK)
        printf("%s: %s, %u nodes, %u faces, %u clusters, %u portals\n",
               bsp_text_printable(arena, done->output), done->sealed ? "sealed" : "not sealed",
               done->nodes, done->faces, done->clusters, done->portals);
    else if (done->leaked)
        printf("%s: leaks; the way out is in %s\n", bsp_text_printable(arena, input),
               bsp_text_printable(arena, bsp_path_with_extension(arena, done->output, ".pts")));
    else if (done->batch->call.input_count > 1)
        printf("%s: failed\n", bsp_text_printable(arena, input));
}

static void print_summary(bsp_arena *arena, const tool_call *call, const job *jobs)
{
    uint32_t failed = 0;
    uint32_t warnings = 0;
    for (uint32_t i = 0; i < call->input_count; i++) {
        failed += jobs[i].status != BSP_OK;
        warnings += jobs[i].warnings;
        if (call->json)
            print_json(arena, call->inputs[i], &jobs[i]);
        else if (!call->quiet)
            print_line(arena, call->inputs[i], &jobs[i]);
    }
    if (call->input_count > 1 && !call->json && !call->quiet)
        printf("%u built, %u failed, %u warning%s\n", call->input_count - failed, failed, warnings,
               warnings == 1 ? "" : "s");
}

bsp_status tool_run_batch(void *batch, bsp_arena *arena, const char *name, bsp_error *err)
{
    (void)name;
    const tool_batch *const self = batch;
    const tool_call *const call = &self->call;
    job *const jobs = BSP_NEW(arena, job, call->input_count);
    for (uint32_t i = 0; i < call->input_count; i++)
        jobs[i] = (job){.batch = self,
                        .output = output_for(arena, self, call->inputs[i]),
                        .workers = BSP_MAX(call->workers / call->input_count, 1)};
    refuse_clashes(arena, self, jobs);
    if (names_a_folder(call) && mkdir(call->output, 0777) != 0 && errno != EEXIST)
        return bsp_fail_errno(err, call->output, "make the folder");

    bsp_parallel_for(arena, call->workers, call->input_count, run_job, jobs);
    print_summary(arena, call, jobs);

    bsp_status worst = BSP_OK;
    bsp_buffer rules = {0};
    for (uint32_t i = 0; i < call->input_count; i++) {
        worst = BSP_MAX(worst, jobs[i].status);
        bsp_buffer_append(arena, &rules, jobs[i].rules.items, jobs[i].rules.count);
    }
    const bsp_status saved =
        rules.count > 0 ? tool_save(arena, self->depfile, bsp_buffer_bytes(&rules), err) : BSP_OK;
    return BSP_MAX(worst, saved);
}
