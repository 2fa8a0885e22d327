#include "tools/compile/map_options.h"

static bsp_status take_omitted_detail(const tool_value *value, const tool_argument *argument,
                                      bsp_error *err)
{
    static const char *const kinds[] = {"all", "wall", "fence", "illusionary"};
    bsp_map_options *const map = value->target;
    bool *const switches[] = {&map->omit_detail, &map->omit_detail_wall, &map->omit_detail_fence,
                              &map->omit_detail_illusionary};
    uint32_t kind = 0;
    if (argument->text && tool_parse(TOOL_CHOICE(&kind, kinds), argument, err) != BSP_OK)
        return BSP_BAD_CALL;
    *switches[kind] = true;
    return BSP_OK;
}

void tool_declare_map_options(tool_options *options, bsp_map_options *map)
{
    tool_add(options, "add=MAP", tool_text(&map->added), "append another map");
    tool_add(options, "no-detail", tool_switch(&map->no_detail), "make structure of all detail");
    tool_add(options, "omit-detail[=KIND]", tool_custom(take_omitted_detail, map),
             "leave out all (default), wall, fence or illusionary");
    tool_add(options, "model-contents", tool_switch(&map->bmodel_contents),
             "let brush entities hold liquids");
    tool_add(options, "no-trigger-models", tool_switch(&map->no_trigger_models),
             "give triggers mins and maxs, and no model");
}
