/* What the writers of the dump formats share. */
#ifndef BSP_INSPECT_DUMPER_H
#define BSP_INSPECT_DUMPER_H

#include "inspect/dump.h"

typedef struct bsp_dumper {
    bsp_arena *arena;
    bsp_arena *scratch; /* For one record; never holds the output. */
    const bsp_inspected *file;
    const bsp_level *level;          /* The file's. */
    const bsp_dump_options *options; /* With the node as the level numbers it. */
    bsp_buffer out;
} bsp_dumper;

#define BSP_DUMP_PRINT(dumper, ...) bsp_buffer_printf((dumper)->arena, &(dumper)->out, __VA_ARGS__)

/* Where the chosen part of a model's tree starts, or BSP_NONE if none of it is chosen. */
static inline bsp_child bsp_dumper_root(const bsp_dumper *dumper, const bsp_model *model)
{
    const uint32_t node = dumper->options->node;
    const uint32_t chosen = dumper->options->model;
    if (chosen != BSP_NONE && model != &dumper->level->models.items[chosen])
        return BSP_NONE;
    if (node == BSP_NONE)
        return model->root;
    return node >= model->nodes.first && node < bsp_range_end(model->nodes) ? node : BSP_NONE;
}

static inline bsp_descent bsp_dumper_descent(const bsp_dumper *dumper, const bsp_model *model)
{
    return bsp_descent_start(dumper->arena, dumper->level, bsp_dumper_root(dumper, model),
                             dumper->options->depth);
}

/* "node 5", "clipnode 5" or "leaf 7", by the numbers in the file. A hull's leaves have none. */
const char *bsp_dumper_name(const bsp_dumper *dumper, bsp_arena *arena, bsp_child child);

void bsp_dump_text(bsp_dumper *dumper);
void bsp_dump_dot(bsp_dumper *dumper);
void bsp_dump_json(bsp_dumper *dumper);
bsp_status bsp_dump_svg(bsp_dumper *dumper, bsp_error *err);

#endif
