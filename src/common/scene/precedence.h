/* Precedence: which contents and which faces result where brushes overlap or lie flush.
 *
 * Each scene holds its own table, so a stored level is verified and edited by the rules that it was
 * compiled with. bspz(5) states them under "Visible surface". */
#ifndef BSP_SCENE_PRECEDENCE_H
#define BSP_SCENE_PRECEDENCE_H

#include "common/scene/contents.h"

/* When one brush hides the side of another. These numbers are stored. */
typedef enum bsp_hiding {
    BSP_HIDES_NEVER,
    BSP_HIDES_ALWAYS,      /* Where it fills the space in front, or is flush and outranks it. */
    BSP_HIDES_WHOLE_FACES, /* Likewise, but it does not cut a face that it covers only in part. */
    BSP_HIDES_UNLESS_KEPT, /* As ALWAYS, unless the side's own brush keeps its faces. */
    BSP_HIDES_SAME_TYPE,   /* As ALWAYS, but any brush there that keeps faces stops the hiding. */
    BSP_HIDES_AT_BOUNDARY, /* Where brushes of its type lie on one side of the face alone. */
    BSP_HIDING_COUNT
} bsp_hiding;

/* One type's row of the table. */
typedef struct bsp_precedence_row {
    uint8_t contents_rank; /* The highest gives a place its contents. No two are equal. */
    uint8_t face_rank;     /* Of flush sides the highest shows; see bsp_brush_outranks. */
    uint8_t hides[BSP_BRUSH_TYPE_COUNT]; /* A bsp_hiding, by the type of the side's brush. */
} bsp_precedence_row;

typedef struct bsp_precedence {
    bsp_precedence_row rows[BSP_BRUSH_TYPE_COUNT];
} bsp_precedence;

/* The table that new scenes get. */
extern const bsp_precedence bsp_default_precedence;

/* Whether CSG can work by a table that came from a file. */
bool bsp_precedence_is_valid(const bsp_precedence *precedence);

#endif
