/* bsp-verify: proves compiled levels right against the scenes that they hold. */
#include <inttypes.h>
#include <stdio.h>

#include "common/base/text.h"
#include "common/level/meta.h"
#include "common/level/storage.h"
#include "tools/cli/tool.h"
#include "verify/verify.h"

typedef struct settings {
    tool_call call;
    uint32_t sight_lines;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_add(options, "sight-lines=N", tool_whole_number(&self->sight_lines, 0, UINT32_MAX),
             "test a PVS with N lines (default 100000)");
}

static const tool_spec spec = {
    .name = "bsp-verify",
    .usage = "FILE.bspz...",
    .help = "Prove that each level's tree, faces and portals agree exactly with its source.",
    .example = "  bsp-verify maps/*.bspz\n",
    .common = TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .many_inputs = true,
    .declare = declare,
};

/* The source file and line of a fault, if it has one. */
static bsp_place source_of(const bsp_fault *fault, const char *main_source)
{
    if (fault->place.line == 0)
        return BSP_NOWHERE;
    return (bsp_place){fault->place.file ? fault->place.file : main_source, fault->place.line};
}

static void report_fault(bsp_arena *arena, const char *input, const bsp_fault *fault,
                         const char *main_source)
{
    const bsp_place place = source_of(fault, main_source);
    const bsp_vec3 at = fault->at;
    bsp_error report;
    bsp_fail(&report, BSP_BAD_INPUT, place, "%s%s%s [%s]",
             place.file ? bsp_alloc_printf(arena, "in %s, ", input) : "", fault->message,
             fault->located ? bsp_alloc_printf(arena, " at (%.9g %.9g %.9g)", at.x, at.y, at.z)
                            : "",
             bsp_check_name(fault->check));
    tool_report(input, "error", &report);
}

static void report_verdict(bsp_arena *arena, const char *input, const bsp_verdict *verdict,
                           const char *main_source)
{
    for (bsp_check check = 0; check < BSP_CHECK_COUNT; check++) {
        for (uint32_t i = 0; i < verdict->faults.count; i++)
            if (verdict->faults.items[i].check == check)
                report_fault(arena, input, &verdict->faults.items[i], main_source);
        if (verdict->counts[check] > BSP_MOST_FAULTS_DESCRIBED) {
            bsp_error report;
            bsp_fail(&report, BSP_BAD_INPUT, BSP_NOWHERE, "and %" PRIu64 " more [%s]",
                     verdict->counts[check] - BSP_MOST_FAULTS_DESCRIBED, bsp_check_name(check));
            tool_report(input, "error", &report);
        }
    }
}

static json_t *fault_json(bsp_arena *arena, const bsp_fault *fault, const char *main_source)
{
    const bsp_place place = source_of(fault, main_source);
    const bsp_vec3 at = fault->at;
    json_t *const object = bsp_json_own(arena, json_object());
    bsp_json_set(arena, object, "check", json_string(bsp_check_name(fault->check)));
    bsp_json_set(arena, object, "message", bsp_json_name(arena, fault->message));
    bsp_json_set(arena, object, "source",
                 place.file ? bsp_json_name(arena, place.file) : json_null());
    bsp_json_set(arena, object, "line", place.file ? json_integer(place.line) : json_null());
    bsp_json_set(arena, object, "at",
                 fault->located ? json_pack("[fff]", at.x, at.y, at.z) : json_null());
    return json_incref(object);
}

static json_t *start_json(bsp_arena *arena, const char *input, bool ok)
{
    json_t *const object = bsp_json_own(arena, json_object());
    bsp_json_set(arena, object, "file", bsp_json_name(arena, input));
    bsp_json_set(arena, object, "ok", json_boolean(ok));
    return object;
}

static void print_json(bsp_arena *arena, const char *input, const bsp_verdict *verdict,
                       const char *main_source)
{
    json_t *const counts = bsp_json_own(arena, json_object());
    for (bsp_check check = 0; check < BSP_CHECK_COUNT; check++)
        bsp_json_set(arena, counts, bsp_check_name(check),
                     json_integer((json_int_t)verdict->counts[check]));
    json_t *const faults = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < verdict->faults.count; i++)
        bsp_json_append(arena, faults, fault_json(arena, &verdict->faults.items[i], main_source));

    json_t *const object = start_json(arena, input, verdict->total == 0);
    bsp_json_set(arena, object, "counts", json_incref(counts));
    bsp_json_set(arena, object, "faults", json_incref(faults));
    puts(bsp_json_text(arena, object));
}

static bsp_status verify_file(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const settings *const self = context;
    const tool_call *const call = &self->call;
    bsp_level level;
    const bsp_status status = bsp_level_load(arena, input, call->workers, &level, err);
    if (status != BSP_OK) {
        if (call->json) {
            json_t *const object = start_json(arena, input, false);
            bsp_json_set(arena, object, "error", bsp_json_name(arena, err->message));
            puts(bsp_json_text(arena, object));
        }
        return status;
    }

    const bsp_verdict verdict =
        bsp_verify_sampling(arena, &level, call->workers, self->sight_lines);
    const char *const main_source = bsp_level_source_name(arena, &level);
    report_verdict(arena, input, &verdict, main_source);
    if (call->json)
        print_json(arena, input, &verdict, main_source);
    else if (!call->quiet && verdict.total == 0)
        printf("%s: ok\n", bsp_text_printable(arena, input));
    else if (!call->quiet)
        printf("%s: %" PRIu64 " %s\n", bsp_text_printable(arena, input), verdict.total,
               verdict.total == 1 ? "fault" : "faults");
    fflush(stdout); /* NOLINT(cert-err33-c): tool_finish sees a failure. */
    return verdict.total == 0 ? BSP_OK : BSP_BAD_INPUT;
}

int main(int argc, char **argv)
{
    settings self = {.sight_lines = BSP_DEFAULT_SIGHT_LINES};
    self.call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&self.call, verify_file, &self));
}
