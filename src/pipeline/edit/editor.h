/* The editor of a compiled level. An edit to mobile objects touches only the branches near them;
 * one to anything static builds the level again. */
#ifndef BSP_PIPELINE_EDIT_EDITOR_H
#define BSP_PIPELINE_EDIT_EDITOR_H

#include "dynamic/subtree.h"
#include "pipeline/edit/change.h"
#include "query/index.h"

typedef struct bsp_editor bsp_editor;

typedef struct bsp_editor_options {
    bool indexed; /* Keep an index for queries. */
    uint32_t workers;
    bsp_warnings warnings;
} bsp_editor_options;

typedef struct bsp_edit_report {
    bsp_change_counts counts;
    bool full_build; /* The whole level was built again. */
    bool regrafted;  /* All mobile objects were grafted afresh, and all numbers have changed. */
    bool dropped_pvs;
    bsp_indices added;                  /* Objects. */
    bsp_indices faces_gone, faces_back; /* Unless regrafted. New faces follow the old ones. */
    const bsp_level *leaky; /* If the edit failed by opening a leak: only its `leak` is valid. */
} bsp_edit_report;

/* The editor lives in the arena, and borrows what the level points to. */
bsp_status bsp_editor_open(bsp_arena *arena, const bsp_level *level,
                           const bsp_editor_options *options, bsp_editor **editor, bsp_error *err);

/* Applies the changes as one. If that fails, nothing has changed. What the report points to holds
 * until the next edit. */
bsp_status bsp_edit(bsp_editor *self, const bsp_change *changes, uint32_t count,
                    bsp_edit_report *report, bsp_error *err);

/* What these three yield holds until the next edit. */
const bsp_index *bsp_editor_index(const bsp_editor *self); /* NULL unless it is indexed. */
const bsp_source_objects *bsp_editor_objects(const bsp_editor *self);
bsp_status bsp_editor_level(const bsp_editor *self, bsp_arena *arena, bsp_level *level,
                            bsp_error *err); /* As a file holds it. */

#endif
