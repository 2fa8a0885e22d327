/* What the writers of the dump formats share. */
#ifndef BSP_INSPECT_DUMPER_H
#define BSP_INSPECT_DUMPER_H

#include "inspect/dump.h"

typedef struct bsp_dumper {
    bsp_arena *arena;
    bsp_arena *scratch; /* For one record; never holds the output. */
    const bsp_level *level;
    const bsp_dump_options *options;
    bsp_buffer out;
} bsp_dumper;

#define BSP_DUMP_PRINT(dumper, ...) bsp_buffer_printf((dumper)->arena, &(dumper)->out, __VA_ARGS__)

/* Where the chosen part of a model's tree starts, or BSP_NONE if none of it is chosen. */
static inline bsp_child bsp_dumper_root(const bsp_dumper *dumper, const bsp_model *model)
{
    const uint32_t node = dumper->options->node;
    if (node == BSP_NONE)
        return model->root;
    return node >= model->nodes.first && node < bsp_range_end(model->nodes) ? node : BSP_NONE;
}

static inline bsp_descent bsp_dumper_descent(const bsp_dumper *dumper, const bsp_model *model)
{
    return bsp_descent_start(dumper->arena, dumper->level, bsp_dumper_root(dumper, model),
                             dumper->options->depth);
}

void bsp_dump_text(bsp_dumper *dumper);
void bsp_dump_dot(bsp_dumper *dumper);
void bsp_dump_json(bsp_dumper *dumper);
bsp_status bsp_dump_svg(bsp_dumper *dumper, bsp_error *err);

#endif
