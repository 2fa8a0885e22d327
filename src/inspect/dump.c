#include "inspect/dump.h"

#include <string.h>

#include "common/level/meta.h"
#include "inspect/dumper.h"

const char *bsp_dumper_name(const bsp_dumper *dumper, bsp_arena *arena, bsp_child child)
{
    const uint32_t number = bsp_shown_number(dumper->file, child);
    if (bsp_is_leaf(child))
        return number == BSP_NONE ? "leaf" : bsp_alloc_printf(arena, "leaf %u", number);
    return bsp_alloc_printf(arena, "%s %u", dumper->file->hull > 0 ? "clipnode" : "node", number);
}

/* A .bsp's text is given byte for byte, so that it can be an engine's .ent file. */
static void dump_entities(bsp_dumper *dumper)
{
    const bsp_quake_file *const bsp = dumper->file->quake;
    if (bsp) {
        const uint8_t *const end = memchr(bsp->entity_text.data, '\0', bsp->entity_text.size);
        bsp_buffer_append(dumper->arena, &dumper->out, bsp->entity_text.data,
                          end ? (size_t)(end - bsp->entity_text.data) : bsp->entity_text.size);
        return;
    }
    const bsp_scene *const scene = &dumper->level->scene;
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const bsp_range pairs = scene->entities.items[i].pairs;
        BSP_DUMP_PRINT(dumper, "{\n");
        for (uint32_t j = pairs.first; j < bsp_range_end(pairs); j++)
            BSP_DUMP_PRINT(dumper, "\"%s\" \"%s\"\n",
                           bsp_scene_string(scene, scene->pairs.items[j].key),
                           bsp_scene_string(scene, scene->pairs.items[j].value));
        BSP_DUMP_PRINT(dumper, "}\n");
    }
}

/* Gives the node the level's number for it. */
static bsp_status choose_part(const bsp_inspected *file, bsp_dump_options *options, bsp_error *err)
{
    if (options->model != BSP_NONE && bsp_check_model(&file->level, options->model, err) != BSP_OK)
        return BSP_BAD_CALL;
    const uint32_t number = options->node;
    if (number == BSP_NONE)
        return BSP_OK;
    options->node = bsp_node_shown_as(file, options->model, number);
    if (options->node != BSP_NONE)
        return BSP_OK;
    if (file->kind == BSP_INSPECTED_BSPZ && options->model == BSP_NONE)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "there is no node %u: the level has %u, numbered from 0", number,
                        file->level.nodes.count);
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "there is no node %u in the chosen tree",
                    number);
}

bsp_status bsp_dump(bsp_arena *arena, const bsp_inspected *file, const bsp_dump_options *options,
                    bsp_bytes *text, bsp_error *err)
{
    const bsp_level *const level = &file->level;
    bsp_dump_options chosen = *options;
    bsp_status status = choose_part(file, &chosen, err);
    if (status != BSP_OK)
        return status;
    bsp_dumper dumper = {arena, bsp_arena_child(arena), file, level, &chosen, {0}};
    switch (options->format) {
    case BSP_DUMP_TEXT:
        bsp_dump_text(&dumper);
        break;
    case BSP_DUMP_JSON:
        bsp_dump_json(&dumper);
        break;
    case BSP_DUMP_DOT:
        bsp_dump_dot(&dumper);
        break;
    case BSP_DUMP_SVG:
        status = bsp_dump_svg(&dumper, err);
        break;
    case BSP_DUMP_ENTITIES:
        dump_entities(&dumper);
        break;
    case BSP_DUMP_META:
        BSP_DUMP_PRINT(&dumper, "%s\n", bsp_json_text(arena, bsp_level_meta(arena, level)));
        break;
    }
    bsp_arena_free(dumper.scratch);
    *text = bsp_buffer_bytes(&dumper.out);
    return status;
}
