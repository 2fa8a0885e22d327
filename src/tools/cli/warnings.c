#include "tools/cli/warnings.h"

#include "tools/cli/tool.h"

enum { SHOWN_OF_A_KIND = 5 };

static void print(const tool_warnings *log, const bsp_error *warning)
{
    if (log->print)
        log->print(log->print_context, warning);
    else
        tool_report(log->input, "warning", warning);
}

static void receive(void *context, const void *kind, const bsp_error *warning)
{
    tool_warnings *const log = context;
    log->total++;
    if (log->also.receive)
        log->also.receive(log->also.context, kind, warning);
    if (log->quiet)
        return;
    uint32_t i = 0;
    while (i < log->kinds.count && log->kinds.items[i].kind != kind)
        i++;
    if (i == log->kinds.count)
        BSP_PUSH(log->arena, log->kinds, (tool_warning_kind){.kind = kind});

    tool_warning_kind *const tally = &log->kinds.items[i];
    if (tally->count < SHOWN_OF_A_KIND)
        print(log, warning);
    else if (tally->count == SHOWN_OF_A_KIND)
        tally->first_unshown = *warning;
    tally->count++;
}

bsp_warnings tool_warnings_start(tool_warnings *log, bsp_arena *arena, const char *input,
                                 bool quiet)
{
    *log = (tool_warnings){.arena = bsp_arena_child(arena), .input = input, .quiet = quiet};
    return (bsp_warnings){receive, log};
}

void tool_warnings_finish(const tool_warnings *log)
{
    for (uint32_t i = 0; i < log->kinds.count; i++) {
        const tool_warning_kind *const tally = &log->kinds.items[i];
        bsp_error last = tally->first_unshown;
        if (tally->count > SHOWN_OF_A_KIND + 1)
            bsp_fail(&last, BSP_OK, (bsp_place){tally->first_unshown.file, last.line},
                     "%s (and %u more like this)", tally->first_unshown.message,
                     tally->count - SHOWN_OF_A_KIND - 1);
        if (tally->count > SHOWN_OF_A_KIND)
            print(log, &last);
    }
}
