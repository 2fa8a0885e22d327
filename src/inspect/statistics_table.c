/* The statistics of several files, a row for each. */
#include "inspect/statistics.h"

#include <inttypes.h>

#include "common/base/text.h"
#include "inspect/describe.h"

enum {
    BSPZ = 1 << BSP_INSPECTED_BSPZ,
    QUAKE = 1 << BSP_INSPECTED_QUAKE,
    QUAKE3 = 1 << BSP_INSPECTED_QUAKE3,
    DOOM = 1 << BSP_INSPECTED_DOOM,
    ALL = BSPZ | QUAKE | QUAKE3 | DOOM
};

typedef struct cell {
    const char *heading;
    int width;
    unsigned kinds; /* The column is shown if the first file is of one of these. */
    const char *text;
} cell;

static const char *use_of(bsp_arena *arena, const bsp_statistics *statistics, const char *name)
{
    const bsp_limit_use *const limit = bsp_inventory_limit(&statistics->inventory, name);
    return bsp_number_or_dash(arena, limit ? limit->used : BSP_NONE);
}

static void write_cells(bsp_arena *arena, const bsp_statistics *statistics,
                        bsp_inspected_kind first, bool is_heading, bsp_buffer *out)
{
    const bsp_inspected *const file = statistics->file;
    const char *const sealed = statistics->world->flags & BSP_MODEL_SEALED ? "yes" : "no";
    const char *const visible = bsp_alloc_printf(arena, "%" PRIu64, statistics->visible_pairs);
    const cell cells[] = {
        {"nodes", 7, ALL, bsp_number_or_dash(arena, statistics->world->nodes.count)},
        {"sectors", 7, ALL, bsp_number_or_dash(arena, statistics->sectors)},
        {"faces", 7, ALL, bsp_number_or_dash(arena, statistics->faces)},
        {"splits", 7, BSPZ, bsp_number_or_dash(arena, statistics->splits)},
        {"depth", 5, ALL, bsp_number_or_dash(arena, statistics->depth_max)},
        {"mean", 7, ALL, bsp_alloc_printf(arena, "%.1f", statistics->depth_mean)},
        {"balance", 7, ALL, bsp_alloc_printf(arena, "%.2f", statistics->balance)},
        {"clusters", 8, ALL & ~DOOM, bsp_number_or_dash(arena, statistics->clusters)},
        {"portals", 7, BSPZ, bsp_number_or_dash(arena, statistics->portals)},
        {"visible", 9, ALL & ~DOOM, file->level.pvs.count > 0 ? visible : "-"},
        {"sealed", 6, BSPZ, file->kind == BSP_INSPECTED_BSPZ ? sealed : "-"},
        {"vertices", 8, ALL & ~BSPZ, use_of(arena, statistics, "vertices")},
        {"marksurfaces", 12, QUAKE | QUAKE3, use_of(arena, statistics, "marksurfaces")},
        {"clipnodes", 9, QUAKE, use_of(arena, statistics, "clipnodes")},
        {"segs", 7, DOOM, use_of(arena, statistics, "segs")},
        {"bytes", 9, ALL, bsp_alloc_printf(arena, "%zu", statistics->size)},
        {"format", 11, ALL & ~BSPZ,
         file->kind == BSP_INSPECTED_DOOM ? file->doom.nodes.format : file->format},
    };
    for (const cell *each = cells; each < cells + BSP_COUNT_OF(cells); each++)
        if (each->kinds >> first & 1)
            bsp_buffer_printf(arena, out, "%*s ", each->width,
                              is_heading ? each->heading : each->text);
}

void bsp_statistics_heading(bsp_arena *arena, const bsp_statistics *first, bsp_buffer *out)
{
    write_cells(arena, first, first->file->kind, true, out);
    bsp_buffer_printf(arena, out, "file\n");
}

void bsp_statistics_row(bsp_arena *arena, const bsp_statistics *statistics,
                        bsp_inspected_kind first, const char *name, bsp_buffer *out)
{
    write_cells(arena, statistics, first, false, out);
    bsp_buffer_printf(arena, out, "%s\n", bsp_statistics_title(arena, statistics, name));
}
