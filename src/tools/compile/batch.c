#include "tools/compile/batch.h"

#include <string.h>

#include "common/base/parallel.h"
#include "common/base/string_map.h"
#include "tools/cli/commit.h"
#include "tools/compile/depfile.h"
#include "tools/compile/summary.h"

static bool names_a_folder(const tool_call *call)
{
    return call->output && *call->output &&
           (call->input_count > 1 || *bsp_path_name(call->output) == '\0' ||
            bsp_file_stamp_of(call->output).type == BSP_FILE_FOLDER);
}

static bsp_output output_for(bsp_arena *arena, const tool_batch *batch, const char *input)
{
    const tool_call *const call = &batch->call;
    if (call->output && !names_a_folder(call))
        return tool_named_level_output(&batch->export, call->output, BSP_FILE_BSPZ);

    const bool is_whole_wad = call->output && bsp_file_kind_by_name(input) == BSP_FILE_WAD &&
                              !batch->options.import.level;
    bsp_file_kind kind = batch->export.format;
    if (kind == BSP_FILE_UNKNOWN)
        kind = is_whole_wad ? BSP_FILE_WAD : BSP_FILE_BSPZ;
    const char *path = bsp_path_with_extension(arena, input, bsp_file_kind_extension(kind));
    if (call->output)
        path = bsp_alloc_printf(arena, "%s%s%s", call->output,
                                *bsp_path_name(call->output) ? "/" : "", bsp_path_name(path));
    return (bsp_output){path, kind, BSP_OUTPUT_DEFAULT};
}

/* A job's own gate knows nothing of the other jobs' files. */
static void refuse_clashes(bsp_arena *arena, const tool_batch *batch, const tool_job *jobs)
{
    const uint32_t count = batch->call.input_count;
    bsp_string_map outputs = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *const output = bsp_path_key(arena, jobs[i].output.path);
        const uint32_t other = bsp_string_map_add(arena, &outputs, output, i);
        if (other != i)
            tool_wrong_call("'%s' and '%s' would both be written to '%s'", jobs[other].input,
                            jobs[i].input, jobs[i].output.path);
    }
    if (batch->depfile &&
        bsp_string_map_find(&outputs, bsp_path_key(arena, batch->depfile)) != BSP_NONE)
        tool_wrong_call("the depfile and a level would both be written to '%s'", batch->depfile);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = bsp_string_map_find(&outputs, bsp_path_key(arena, jobs[i].input));
        if (other != BSP_NONE && other != i && !batch->call.force)
            tool_wrong_call("the output of '%s' would replace the input '%s'", jobs[other].input,
                            jobs[i].input);
    }
}

static bsp_status worst_of(const tool_job *jobs, uint32_t count)
{
    bsp_status worst = BSP_OK;
    for (uint32_t i = 0; i < count; i++)
        worst = BSP_MAX(worst, jobs[i].status);
    return worst;
}

/* One refusal stops the whole batch, since the call is likely a slip. */
static bsp_status check_jobs(bsp_arena *arena, const tool_call *call, tool_job *jobs)
{
    for (uint32_t i = 0; i < call->input_count; i++) {
        tool_check_job(&jobs[i]);
        if (jobs[i].status != BSP_OK && call->json)
            tool_print_job(arena, &jobs[i]);
    }
    return worst_of(jobs, call->input_count);
}

static void warn_of_option(void *context, const void *kind, const bsp_error *warning)
{
    (void)kind;
    tool_job *const first = context;
    first->warnings++;
    tool_keep_message(first, "warning", warning);
}

static void warn_of_unused_options(const tool_call *call, tool_job *jobs)
{
    for (uint32_t i = 0; i < call->input_count; i++) {
        const bsp_file_kind named = bsp_file_kind_by_name(jobs[i].input);
        tool_use_options(call->options, named == BSP_FILE_UNKNOWN ? BSP_FILE_WAD : named,
                         jobs[i].output.kind);
    }
    tool_report_unused(call);
    tool_warn_of_unused(call->options, &(bsp_warnings){warn_of_option, jobs});
}

/* Lists a folder once for consecutive outputs in it, since it may hold thousands of files. */
static void clean_folders(bsp_arena *arena, const tool_job *jobs, uint32_t count)
{
    const char *cleaned = "";
    for (uint32_t i = 0; i < count; i++) {
        const char *const path = jobs[i].output.path;
        const char *const folder = bsp_path_beside(arena, path, ".");
        if (strcmp(folder, cleaned) != 0 && !bsp_is_stream(arena, path))
            bsp_remove_abandoned_files(arena, path);
        cleaned = folder;
    }
}

static void run_job(void *jobs, uint32_t index, const bsp_worker *worker)
{
    tool_job *const job = (tool_job *)jobs + index;
    job->results = worker->keep;
    BSP_DETACH(job->results, job->messages);
    tool_run_job(job);
}

static bsp_status write_depfile(bsp_transaction *transaction, const bsp_output *depfile,
                                const tool_job *jobs, uint32_t count, bsp_error *err)
{
    bsp_buffer rules = {0};
    for (const tool_job *job = jobs; job < jobs + count; job++)
        if (job->status == BSP_OK)
            bsp_buffer_append(transaction->arena, &rules, job->rules.items, job->rules.count);
    return rules.count > 0 ? tool_commit_file(transaction, depfile, bsp_buffer_bytes(&rules), err)
                           : BSP_OK;
}

bsp_status tool_run_batch(void *batch, bsp_arena *arena, const char *name, bsp_error *err)
{
    (void)name;
    const tool_batch *const self = batch;
    const tool_call *const call = &self->call;
    const uint32_t count = call->input_count;
    const bsp_output depfile = tool_depfile_output(self->depfile);
    bsp_transaction transaction = {.arena = arena, .force = call->force};
    tool_job *const jobs = BSP_NEW(arena, tool_job, count);
    for (uint32_t i = 0; i < count; i++) {
        jobs[i] = (tool_job){self, call->inputs[i], output_for(arena, self, call->inputs[i]),
                             BSP_MAX(call->workers / count, 1), .results = arena};
        bsp_transaction_reads(&transaction, call->inputs[i]);
    }
    if (names_a_folder(call) && bsp_file_stamp_of(call->output).type == BSP_FILE_REGULAR)
        tool_wrong_call("-o must name a folder here, and '%s' is a file", call->output);
    refuse_clashes(arena, self, jobs);
    bsp_status status = check_jobs(arena, call, jobs);
    if (status == BSP_OK && self->depfile)
        status = bsp_transaction_check(&transaction, &depfile, err);
    if (status == BSP_OK && names_a_folder(call))
        status = bsp_make_folders(arena, call->output, err);
    if (status != BSP_OK)
        return status;

    warn_of_unused_options(call, jobs);
    clean_folders(arena, jobs, count);
    bsp_parallel_for(arena, call->workers, count, run_job, jobs);
    tool_print_summary(arena, call, jobs);
    if (self->depfile && count > 1)
        status = write_depfile(&transaction, &depfile, jobs, count, err);
    const bsp_status worst = worst_of(jobs, count);
    return BSP_MAX(worst, status);
}
