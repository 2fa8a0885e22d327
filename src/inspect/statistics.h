/* The figures that bsp-stat reports. */
#ifndef BSP_INSPECT_STATISTICS_H
#define BSP_INSPECT_STATISTICS_H

#include "inspect/costs.h"
#include "inspect/inventory.h"
#include "inspect/objects.h"
#include "inspect/views.h"

/* A count that the file cannot answer is BSP_NONE. */
typedef struct bsp_statistics {
    const bsp_inspected *file;
    size_t size; /* Of the file, or of a WAD's level. */
    bsp_inventory inventory;
    uint32_t brushes, materials;
    bsp_chunks chunks;
    const bsp_object_counts *object_counts;

    /* Of the world. */
    const bsp_model *world;
    uint32_t sectors; /* Leaves that are not solid. */
    uint32_t faces;   /* Drawn ones. */
    uint32_t fragments, splits, clusters, portals;
    uint32_t depth_max; /* A leaf's depth is the number of nodes above it. */
    double depth_mean;
    double balance;         /* The least mean depth that so many leaves allow, over the true one. */
    uint64_t visible_pairs; /* If the level has a PVS. */
    bsp_views views;        /* Likewise. */
    bsp_costs costs;
    uint32_t top; /* The most rows of a list. */
} bsp_statistics;

/* Borrows the file, and lists up to `top` of each kind of cost. */
bsp_statistics bsp_statistics_of(bsp_arena *arena, const bsp_inspected *file, uint32_t top);

/* The name, and a WAD's level after it. Safe for a terminal. */
const char *bsp_statistics_title(bsp_arena *arena, const bsp_statistics *statistics,
                                 const char *name);

/* Each of these appends whole lines. `name` is what to call the file. */
void bsp_statistics_json(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out);
void bsp_statistics_text(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out);

/* A table of several files has the columns that suit the kind of the first. The names come last, so
 * that they cannot push a column out of line. */
void bsp_statistics_heading(bsp_arena *arena, const bsp_statistics *first, bsp_buffer *out);
void bsp_statistics_row(bsp_arena *arena, const bsp_statistics *statistics,
                        bsp_inspected_kind first, const char *name, bsp_buffer *out);

#endif
