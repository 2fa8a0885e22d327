/* Makes a level's explorer page, with the parts that have to be compiled for it. */
#ifndef BSP_PIPELINE_EXPLORER_H
#define BSP_PIPELINE_EXPLORER_H

#include "common/base/json.h"
#include "inspect/open.h"

typedef struct bsp_explorer_request {
    const char *path; /* Of the level's file. Only its last part goes into the page. */
    const bsp_inspected *file;
    json_t *faults; /* NULL, or the `faults` that payload.js describes. */
    uint32_t workers;
} bsp_explorer_request;

bsp_bytes bsp_explore(bsp_arena *arena, const bsp_explorer_request *request);

#endif
