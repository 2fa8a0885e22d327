#include "common/scene/precedence.h"

#define N BSP_HIDES_NEVER
#define A BSP_HIDES_ALWAYS
#define W BSP_HIDES_WHOLE_FACES
#define S BSP_HIDES_SAME_TYPE
#define B BSP_HIDES_AT_BOUNDARY

/* It gives the results of ericw-tools 2.0. Each row has the contents rank, the face rank, and how
 * the type hides each type, in the order of the rows. */
const bsp_precedence bsp_default_precedence = {{
    /* clang-format off */
    [BSP_BRUSH_TYPE_CLIP] =        { 0,  0, {N, N, N, N, N, N, N, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_HINT] =        { 1,  1, {N, N, N, N, N, N, N, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_ILLUSIONARY] = { 2,  2, {N, N, S, N, N, N, N, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_VISBLOCKER] =  { 3,  6, {N, N, B, S, B, B, B, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_WATER] =       { 4,  3, {N, N, B, N, S, N, N, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_SLIME] =       { 5,  4, {N, N, B, N, B, S, N, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_LAVA] =        { 6,  5, {N, N, B, N, B, B, S, N, N, N, N, N}},
    [BSP_BRUSH_TYPE_FENCE] =       { 8,  7, {N, N, B, B, B, B, B, S, N, N, N, N}},
    [BSP_BRUSH_TYPE_DETAIL_WALL] = { 9,  8, {A, A, A, A, A, A, A, A, A, W, W, W}},
    [BSP_BRUSH_TYPE_DETAIL] =      {10, 10, {A, A, A, A, A, A, A, A, A, A, A, A}},
    [BSP_BRUSH_TYPE_SKY] =         { 7,  9, {A, A, A, A, A, A, A, A, A, A, A, A}},
    [BSP_BRUSH_TYPE_SOLID] =       {11, 10, {A, A, A, A, A, A, A, A, A, A, A, A}},
    /* clang-format on */
}};

/* Sky and the solid kinds of detail may come in any order, between the liquids and solid. */
static bool has_valid_rank(bsp_brush_type type, uint8_t rank)
{
    if (type < BSP_BRUSH_TYPE_FENCE || type == BSP_BRUSH_TYPE_SOLID)
        return rank == type;
    return rank >= BSP_BRUSH_TYPE_FENCE && rank < BSP_BRUSH_TYPE_SOLID;
}

bool bsp_precedence_is_valid(const bsp_precedence *precedence)
{
    uint32_t ranks_taken = 0;
    for (bsp_brush_type type = 0; type < BSP_BRUSH_TYPE_COUNT; type++) {
        const bsp_precedence_row *const row = &precedence->rows[type];
        if (!has_valid_rank(type, row->contents_rank) || ranks_taken >> row->contents_rank & 1)
            return false;
        ranks_taken |= 1u << row->contents_rank;
        for (bsp_brush_type other = 0; other < BSP_BRUSH_TYPE_COUNT; other++)
            if (row->hides[other] >= BSP_HIDING_COUNT)
                return false;
    }
    return true;
}
