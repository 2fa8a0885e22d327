#include "tools/verify/report.h"

#include <inttypes.h>

#include "common/base/text.h"

/* The source file and line of a finding, if it has one. */
static bsp_place source_of(const tool_verified *verified, const bsp_finding *finding)
{
    if (finding->place.line == 0)
        return BSP_NOWHERE;
    return (bsp_place){finding->place.file ? finding->place.file : verified->source,
                       finding->place.line};
}

static const char *position_text(bsp_arena *arena, const bsp_finding *finding)
{
    const bsp_vec3 at = bsp_vec3_add(finding->at, bsp_vec3_of(0, 0, 0)); /* Never -0. */
    if (!finding->located)
        return "";
    return finding->level ? bsp_alloc_printf(arena, " at (%.7g %.7g)", at.x, at.y)
                          : bsp_alloc_printf(arena, " at (%.9g %.9g %.9g)", at.x, at.y, at.z);
}

static void print_finding(bsp_arena *arena, const tool_verified *verified, const char *severity,
                          const bsp_finding *finding)
{
    const bsp_place place = source_of(verified, finding);
    bsp_error report;
    bsp_fail(&report, BSP_BAD_INPUT, place, "%s%s%s%s [%s]",
             place.file ? bsp_alloc_printf(arena, "in %s, ", verified->input) : "",
             finding->level ? bsp_alloc_printf(arena, "%s: ", finding->level) : "",
             finding->message, position_text(arena, finding), bsp_check_name(finding->check));
    tool_report(verified->input, severity, &report);
}

static void print_findings(bsp_arena *arena, const tool_verified *verified, const char *severity,
                           const bsp_findings *findings, const uint64_t *counts)
{
    for (bsp_check check = 0; check < BSP_CHECK_COUNT; check++) {
        for (uint32_t i = 0; i < findings->count; i++)
            if (findings->items[i].check == check)
                print_finding(arena, verified, severity, &findings->items[i]);
        if (counts[check] > BSP_MOST_FINDINGS_DESCRIBED) {
            bsp_error report;
            bsp_fail(&report, BSP_BAD_INPUT, BSP_NOWHERE, "and %" PRIu64 " more [%s]",
                     counts[check] - BSP_MOST_FINDINGS_DESCRIBED, bsp_check_name(check));
            tool_report(verified->input, severity, &report);
        }
    }
}

static void add_findings(bsp_arena *arena, json_t *array, const tool_verified *verified,
                         const bsp_findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++) {
        const bsp_finding *const finding = &findings->items[i];
        const bsp_place place = source_of(verified, finding);
        const bsp_vec3 at = finding->at;
        const bool is_located = finding->located && isfinite(at.x + at.y + at.z);
        json_t *const object = bsp_json_own(arena, json_object());
        bsp_json_set(arena, object, "check", json_string(bsp_check_name(finding->check)));
        bsp_json_set(arena, object, "message", bsp_json_name(arena, finding->message));
        bsp_json_set(arena, object, "source",
                     place.file ? bsp_json_name(arena, place.file) : json_null());
        bsp_json_set(arena, object, "line", place.file ? json_integer(place.line) : json_null());
        bsp_json_set(arena, object, "at",
                     is_located ? json_pack("[fff]", at.x, at.y, at.z) : json_null());
        if (finding->level)
            bsp_json_set(arena, object, "level", bsp_json_name(arena, finding->level));
        bsp_json_append(arena, array, json_incref(object));
    }
}

static json_t *counts_json(bsp_arena *arena, const uint64_t *counts)
{
    json_t *const object = bsp_json_own(arena, json_object());
    for (bsp_check check = 0; check < BSP_CHECK_COUNT; check++)
        bsp_json_set(arena, object, bsp_check_name(check), json_integer((json_int_t)counts[check]));
    return json_incref(object);
}

static bool is_proved(const bsp_verdict *verdict, const bsp_check_tally *tally)
{
    return verdict->counts[tally->check] == 0 && tally->count > 0;
}

static json_t *start_json(bsp_arena *arena, const char *input, bool ok)
{
    json_t *const object = bsp_json_own(arena, json_object());
    bsp_json_set(arena, object, "file", bsp_json_name(arena, input));
    bsp_json_set(arena, object, "ok", json_boolean(ok));
    return object;
}

static void print_json(bsp_arena *arena, const tool_verified *verified)
{
    const bsp_verdict *const verdict = &verified->verdict;
    json_t *const object = start_json(arena, verified->input, verdict->total == 0);
    bsp_json_set(arena, object, "counts", counts_json(arena, verdict->counts));
    add_findings(arena, bsp_json_add_array(arena, object, "faults"), verified, &verdict->faults);
    bsp_json_set(arena, object, "note_counts", counts_json(arena, verdict->note_counts));
    add_findings(arena, bsp_json_add_array(arena, object, "notes"), verified, &verdict->notes);
    json_t *const proved = bsp_json_add_array(arena, object, "proved");
    for (uint32_t i = 0; i < verdict->tallies.count; i++) {
        const bsp_check_tally *const tally = &verdict->tallies.items[i];
        if (is_proved(verdict, tally))
            bsp_json_append(arena, proved,
                            json_pack("{ss ss sI}", "check", bsp_check_name(tally->check), "what",
                                      tally->description, "count", (json_int_t)tally->count));
    }
    puts(bsp_json_text(arena, object));
}

static void print_summary(bsp_arena *arena, const tool_verified *verified)
{
    const bsp_verdict *const verdict = &verified->verdict;
    const char *const name = bsp_text_printable(arena, verified->input);
    if (verdict->total == 0)
        printf("%s: ok\n", name);
    else
        printf("%s: %" PRIu64 " %s\n", name, verdict->total,
               verdict->total == 1 ? "fault" : "faults");
    for (uint32_t i = 0; i < verdict->tallies.count; i++) {
        const bsp_check_tally *const tally = &verdict->tallies.items[i];
        if (is_proved(verdict, tally))
            printf("  %s: %" PRIu64 "\n", tally->description, tally->count);
    }
    if (verdict->note_total > 0)
        printf("  notes: %" PRIu64 "\n", verdict->note_total);
}

void tool_print_verdict(bsp_arena *arena, const tool_call *call, const tool_verified *verified)
{
    const bsp_verdict *const verdict = &verified->verdict;
    if (!call->quiet)
        print_findings(arena, verified, "note", &verdict->notes, verdict->note_counts);
    print_findings(arena, verified, "error", &verdict->faults, verdict->counts);
    if (call->json)
        print_json(arena, verified);
    else if (!call->quiet)
        print_summary(arena, verified);
    fflush(stdout); /* NOLINT(cert-err33-c): tool_finish sees a failure. */
}

json_t *tool_findings_for_page(bsp_arena *arena, const tool_verified *verified)
{
    const bsp_verdict *const verdict = &verified->verdict;
    json_t *const object =
        bsp_json_own(arena, json_pack("{sI sI}", "total", (json_int_t)verdict->total, "firstNote",
                                      (json_int_t)verdict->faults.count));
    json_t *const described = bsp_json_add_array(arena, object, "described");
    add_findings(arena, described, verified, &verdict->faults);
    add_findings(arena, described, verified, &verdict->notes);
    return object;
}

void tool_print_unverified(bsp_arena *arena, const char *input, const bsp_error *err)
{
    json_t *const object = start_json(arena, input, false);
    bsp_json_set(arena, object, "error", bsp_json_name(arena, err->message));
    puts(bsp_json_text(arena, object));
}
