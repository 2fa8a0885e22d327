/* Pieces: the parts of source surfaces that the stages of a build hand to one another. */
#ifndef BSP_TREE_PIECE_H
#define BSP_TREE_PIECE_H

#include "common/base/parallel.h"
#include "common/level/level.h"
#include "tree/free_cuts.h"

/* What every stage needs. No plane is added once a job exists. */
typedef struct bsp_job {
    const bsp_scene *scene;
    const bsp_plane *planes;
    uint32_t workers;
    bsp_free_cuts free_cuts;
} bsp_job;

/* The tree is built in two rounds: the structure, whose open leaves are the clusters, and then
 * everything. In each, the borders are the whole boundary between different contents, which is
 * how the leaves get theirs. Most pieces play several roles. Where detail or a liquid meets a
 * surface, the roles cover different areas, and each gets pieces of its own. */
enum bsp_piece_roles {
    BSP_ROLE_STRUCTURE = 1 << 0,        /* Takes part in the first round. */
    BSP_ROLE_STRUCTURE_BORDER = 1 << 1, /* A border in the first round. */
    BSP_ROLE_SCREEN = 1 << 2,           /* Blocks sight between two clusters. */
    BSP_ROLE_BORDER = 1 << 3,           /* A border in the second round. */
    BSP_ROLE_FACE = 1 << 4,             /* Becomes a fragment. */

    BSP_ROLES_OF_FIRST_ROUND = BSP_ROLE_STRUCTURE | BSP_ROLE_STRUCTURE_BORDER | BSP_ROLE_SCREEN,
    BSP_ROLES_OF_SECOND_ROUND = BSP_ROLE_BORDER | BSP_ROLE_FACE,
    BSP_ROLES_OF_BORDERS = BSP_ROLE_STRUCTURE_BORDER | BSP_ROLE_BORDER
};

typedef struct bsp_piece bsp_piece;

struct bsp_piece {
    bsp_piece *next;
    const bsp_polygon *polygon;
    uint32_t surface; /* BSP_NONE for a plug. */
    uint8_t roles;
    bool leads;          /* A hint: it splits before the rest of its round. */
    uint8_t contents[2]; /* In front and behind, if it is a border. */
};

/* Makes a piece of a polygon a border in each round that it takes part in. */
static inline void bsp_piece_back_with_solid(bsp_piece *piece)
{
    piece->roles &= (uint8_t)~BSP_ROLE_SCREEN;
    piece->roles |= piece->roles & BSP_ROLE_FACE ? BSP_ROLE_BORDER : 0;
    piece->roles |= piece->roles & BSP_ROLE_STRUCTURE ? BSP_ROLE_STRUCTURE_BORDER : 0;
    piece->contents[BSP_BACK] = BSP_CONTENTS_SOLID;
}

/* A list that keeps its order. Zeroed, it is empty. */
typedef struct bsp_pieces {
    bsp_piece *first, *last;
} bsp_pieces;

static inline void bsp_pieces_add(bsp_pieces *list, bsp_piece *piece)
{
    piece->next = NULL;
    *(list->last ? &list->last->next : &list->first) = piece;
    list->last = piece;
}

static inline void bsp_pieces_join(bsp_pieces *list, bsp_pieces more)
{
    if (more.first) {
        *(list->last ? &list->last->next : &list->first) = more.first;
        list->last = more.last;
    }
}

/* Removes the first piece and returns it, or NULL. */
static inline bsp_piece *bsp_pieces_take(bsp_pieces *list)
{
    bsp_piece *const piece = list->first;
    if (piece) {
        list->first = piece->next;
        list->last = piece->next ? list->last : NULL;
    }
    return piece;
}

/* Adds a piece like `model` but with another polygon, and returns it. */
static inline bsp_piece *bsp_pieces_add_like(bsp_arena *arena, bsp_pieces *list,
                                             const bsp_piece *model, const bsp_polygon *polygon)
{
    bsp_piece *const piece = BSP_NEW(arena, bsp_piece, 1);
    *piece = *model;
    piece->polygon = polygon;
    bsp_pieces_add(list, piece);
    return piece;
}

/* Gives each piece to `map`, in parallel, and returns all that it adds to `out`, in order. */
typedef void bsp_piece_mapper(const void *context, bsp_piece *piece, const bsp_worker *worker,
                              bsp_pieces *out);
bsp_pieces bsp_pieces_map(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                          bsp_piece_mapper *map, const void *context);

uint32_t bsp_pieces_count(bsp_pieces pieces, unsigned roles);

#endif
