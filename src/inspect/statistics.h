/* The figures that bsp-stat reports. */
#ifndef BSP_INSPECT_STATISTICS_H
#define BSP_INSPECT_STATISTICS_H

#include "inspect/costs.h"
#include "inspect/objects.h"
#include "inspect/views.h"

typedef struct bsp_statistics {
    bsp_level level;
    size_t file_size;
    bsp_chunks chunks;
    const bsp_object_share *shares;

    /* Of the world. */
    const bsp_model *world;
    uint32_t sectors; /* Leaves that are not solid. */
    uint32_t faces;   /* Drawn ones. */
    uint32_t fragments;
    uint32_t depth_max; /* A leaf's depth is the number of nodes above it. */
    double depth_mean;
    double balance;         /* The least mean depth that so many leaves allow, over the true one. */
    uint64_t visible_pairs; /* If the level has a PVS. */
    bsp_views views;        /* Likewise. */
    bsp_costs costs;
} bsp_statistics;

/* Decodes and measures a .bspz, which it borrows, and lists up to `top` of each kind of cost. */
bsp_status bsp_statistics_gather(bsp_arena *arena, bsp_bytes file, uint32_t top,
                                 bsp_statistics *statistics, bsp_error *err);

/* Each of these appends whole lines. `name` is what to call the file. */
void bsp_statistics_json(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out);
void bsp_statistics_text(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out);

/* A table of several files has the names last, so that they cannot push a column out of line. */
void bsp_statistics_heading(bsp_arena *arena, bsp_buffer *out);
void bsp_statistics_row(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                        bsp_buffer *out);

#endif
