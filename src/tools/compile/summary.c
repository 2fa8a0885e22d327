#include "tools/compile/summary.h"

#include "common/base/json.h"
#include "common/base/text.h"

static json_t *message_json(bsp_arena *arena, const tool_message *message)
{
    const char *const file = bsp_text_utf8(arena, message->file);
    const char *const text = bsp_text_utf8(arena, message->text);
    return json_pack("{ss ss so ss}", "severity", message->severity, "file", file, "line",
                     message->line > 0 ? json_integer(message->line) : json_null(), "text", text);
}

static void print_json(bsp_arena *arena, const tool_job *job)
{
    json_t *const line = bsp_json_own(
        arena, json_pack("{ss ss si sb sI}", "input", bsp_text_utf8(arena, job->input), "output",
                         bsp_text_utf8(arena, job->output.path), "status", (int)job->status, "leak",
                         job->leaked, "warnings", (json_int_t)job->warnings));
    const bsp_vec3 at = job->leak_at;
    bsp_json_set(arena, line, "leak_at",
                 job->leaked ? json_pack("[fff]", at.x, at.y, at.z) : json_null());
    json_t *const messages = bsp_json_add_array(arena, line, "messages");
    for (uint32_t i = 0; i < job->messages.count; i++)
        bsp_json_append(arena, messages, message_json(arena, &job->messages.items[i]));
    fprintf(job->batch->call.results, "%s\n", bsp_json_text(arena, line));
}

static void print_line(bsp_arena *arena, const tool_job *job)
{
    FILE *const out = job->batch->call.results;
    const char *const input = bsp_text_printable(arena, job->input);
    const char *const output = bsp_text_printable(arena, job->output.path);
    const bsp_doom_result *const doom = &job->doom;
    if (job->status == BSP_OK && job->output.kind == BSP_FILE_WAD)
        fprintf(out, "%s: %u level%s, %u nodes, %u subsectors, %u segs\n", output, doom->levels,
                doom->levels == 1 ? "" : "s", doom->nodes, doom->subsectors, doom->segs);
    else if (job->status == BSP_OK)
        fprintf(out, "%s: %s, %u nodes, %u faces, %u clusters, %u portals\n", output,
                job->sealed ? "sealed" : "not sealed", job->nodes, job->faces, job->clusters,
                job->portals);
    else if (job->has_pointfile)
        fprintf(out,
                "%s: leaks; the way out is in %s\n"
                "  to see it in 3D, build a .bspz with --allow-leak, then: bsp-dump FILE.bspz -o "
                "FILE.html\n",
                input, bsp_path_with_extension(arena, output, ".pts"));
    else if (job->batch->call.input_count > 1)
        fprintf(out, "%s: failed\n", input);
}

void tool_print_job(bsp_arena *arena, const tool_job *job)
{
    if (job->batch->call.json)
        print_json(arena, job);
    else if (!job->batch->call.quiet)
        print_line(arena, job);
}

void tool_print_summary(bsp_arena *arena, const tool_call *call, const tool_job *jobs)
{
    uint32_t failed = 0;
    uint32_t warnings = 0;
    for (uint32_t i = 0; i < call->input_count; i++) {
        failed += jobs[i].status != BSP_OK;
        warnings += jobs[i].warnings;
        tool_print_job(arena, &jobs[i]);
    }
    if (call->input_count > 1 && !call->json && !call->quiet)
        fprintf(call->results, "%u built, %u failed, %u warning%s\n", call->input_count - failed,
                failed, warnings, warnings == 1 ? "" : "s");
}
