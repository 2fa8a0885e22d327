#include "tools/compile/depfile.h"

#include <string.h>

static void add_name(bsp_arena *arena, bsp_buffer *rules, const char *name)
{
    for (const char *at = name; *at; at++) {
        /* Backslashes stand for themselves, except in a run that ends at a space. */
        const bool is_special = strchr(" #:", *at) || (*at == '\\' && at[strspn(at, "\\")] == ' ');
        bsp_buffer_printf(arena, rules, "%s%c", is_special ? "\\" : *at == '$' ? "$" : "", *at);
    }
}

static bsp_status check_name(const char *name, bsp_error *err)
{
    if (!strpbrk(name, "\t\n\r;=|") && name[strlen(name) - 1] != '\\')
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "a depfile cannot name '%s': make has no way to spell it", name);
}

static bsp_status check_names(const char *output, const bsp_source *source, bsp_error *err)
{
    bsp_status status = check_name(output, err);
    for (uint32_t i = 0; status == BSP_OK && i < source->paths.count; i++)
        status = check_name(source->paths.items[i], err);
    return status;
}

bsp_status tool_add_dependencies(bsp_arena *arena, bsp_buffer *rules, const char *output,
                                 const bsp_source *source, bsp_error *err)
{
    const bsp_status status = check_names(output, source, err);
    if (status != BSP_OK)
        return status;

    add_name(arena, rules, output);
    bsp_buffer_printf(arena, rules, ":");
    for (uint32_t i = 0; i < source->paths.count; i++) {
        bsp_buffer_printf(arena, rules, " ");
        add_name(arena, rules, source->paths.items[i]);
    }
    bsp_buffer_printf(arena, rules, "\n");

    /* An empty rule for each prefab or WAD keeps make going after one is deleted. */
    for (uint32_t i = 1; i < source->paths.count; i++) {
        add_name(arena, rules, source->paths.items[i]);
        bsp_buffer_printf(arena, rules, ":\n");
    }
    return BSP_OK;
}
