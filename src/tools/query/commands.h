/* The questions of bsp-query(1): a line of text in, a JSON object out. */
#ifndef BSP_TOOLS_QUERY_COMMANDS_H
#define BSP_TOOLS_QUERY_COMMANDS_H

#include "common/base/json.h"
#include "inspect/open.h"
#include "query/clip_brushes.h"

/* One model of a file, made ready for questions. */
typedef struct bsp_query_subject {
    const bsp_inspected *file;
    uint32_t model;
    const bsp_index *faces; /* For what is drawn. */
    const bsp_index *solid; /* For what blocks: in a .bsp, the boundary of the tree's solid. */
    const uint32_t *shown;  /* From bsp_shown_faces. */
    bsp_mask mask;
    bsp_clip_brushes clips; /* Empty unless the mask asks for them. */
} bsp_query_subject;

/* Borrows the file, which must have the model. */
bsp_query_subject bsp_query_subject_of(bsp_arena *arena, const bsp_inspected *file, uint32_t model,
                                       bsp_mask mask);

/* A NUL follows the line. A bad one gets {"error": "..."}. The arena owns the answer. */
json_t *bsp_answer(bsp_arena *arena, const bsp_query_subject *subject, const char *line,
                   size_t length);

#endif
