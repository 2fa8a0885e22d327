#include "targets/quake/limits.h"

typedef struct limit {
    const char *records;
    uint32_t count;
    uint32_t bsp29;
    uint32_t vanilla;
    const char *vanilla_name; /* In the engine's source, and so in its messages and in forums. */
} limit;

enum { LIMIT_COUNT = 7 };

static void list_limits(const bsp_quake_file *file, limit limits[LIMIT_COUNT])
{
    enum { KEPT_FOR_CONTENTS = 16 };
    const bsp_game_limits *const vanilla = &bsp_game_of(BSP_GAME_QUAKE)->limits;
    const limit all[LIMIT_COUNT] = {
        {"vertices", file->vertices.count, UINT16_MAX, vanilla->vertices, "MAX_MAP_VERTS"},
        {"faces", file->faces.count, UINT16_MAX, vanilla->faces, "MAX_MAP_FACES"},
        {"nodes", file->nodes.count, INT16_MAX, vanilla->nodes, "MAX_MAP_NODES"},
        {"leaves", file->leaves.count, INT16_MAX, vanilla->leaves, "MAX_MAP_LEAFS"},
        {"marksurfaces", file->marksurfaces.count, UINT16_MAX, vanilla->marksurfaces,
         "MAX_MAP_MARKSURFACES"},
        {"clipnodes", file->clipnodes.count, UINT16_MAX - KEPT_FOR_CONTENTS, vanilla->clipnodes,
         "MAX_MAP_CLIPNODES"},
        {"models", file->models.count, UINT32_MAX, vanilla->models, "MAX_MODELS"}};
    for (int i = 0; i < LIMIT_COUNT; i++)
        limits[i] = all[i];
}

static const char *excess_of_counts(const bsp_quake_tables *tables, const limit limits[LIMIT_COUNT])
{
    for (int i = 0; i < LIMIT_COUNT; i++)
        if (limits[i].count > limits[i].bsp29)
            return bsp_alloc_printf(tables->arena, "%u %s, past the limit of %u", limits[i].count,
                                    limits[i].records, limits[i].bsp29);
    const bsp_quake_face *const faces = tables->file.faces.items;
    for (uint32_t i = 0; i < tables->file.faces.count; i++)
        if (BSP_MAX(faces[i].plane, faces[i].texinfo) > INT16_MAX)
            return "more than 32767 planes or texture alignments";
    return NULL;
}

static const char *excess_of_bounds(const bsp_quake_tables *tables)
{
    for (uint32_t i = 0; i < tables->level->models.count; i++) {
        const bsp_box *const box = &tables->model_boxes[i];
        for (int axis = 0; axis < 3; axis++)
            if (box->min.v[axis] < -INT16_MAX || box->max.v[axis] > INT16_MAX)
                return "coordinates past 32767";
    }
    return NULL;
}

static void warn_of_vanilla_limits(const limit limits[LIMIT_COUNT], const bsp_warnings *warnings)
{
    for (const limit *each = limits; each < limits + LIMIT_COUNT; each++) {
        if (each->count <= each->vanilla || !warnings->receive)
            continue;
        bsp_error warning;
        bsp_fail(&warning, BSP_OK, BSP_NOWHERE,
                 "%u %s pass vanilla Quake's limit of %u (%s), so the map needs a newer engine",
                 each->count, each->records, each->vanilla, each->vanilla_name);
        warnings->receive(warnings->context, each->vanilla_name, &warning);
    }
}

bsp_status bsp_quake_choose_dialect(bsp_quake_tables *tables, bsp_error *err)
{
    const bsp_quake_options *const options = &tables->options->quake;
    const bsp_warnings *const warnings = &tables->options->warnings;
    const bool is_2psb = options->use_2psb;
    tables->file.dialect = BSP_QUAKE_BSP2;
    if (options->bsp2 && !is_2psb)
        return BSP_OK;

    limit limits[LIMIT_COUNT];
    list_limits(&tables->file, limits);
    const char *const asked = is_2psb ? "2PSB" : "BSP29";
    const char *excess = is_2psb ? NULL : excess_of_counts(tables, limits);
    excess = excess ? excess : excess_of_bounds(tables);
    if (excess && options->no_upgrade)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s cannot hold %s", asked, excess);
    if (excess)
        bsp_warn(warnings, BSP_NOWHERE, "writing BSP2, since %s cannot hold %s", asked, excess);
    else
        tables->file.dialect = is_2psb ? BSP_QUAKE_2PSB : BSP_QUAKE_BSP29;
    if (tables->file.dialect == BSP_QUAKE_BSP29)
        warn_of_vanilla_limits(limits, warnings);
    return BSP_OK;
}
