/* The third round: mobile objects, below the leaves of a tree that was built without them.
 *
 * A grove keeps a copy of the still level and appends to it. After each change that copy answers
 * queries as it stands, but it is out of order and holds dead records until it is renumbered. */
#ifndef BSP_GROVE_H
#define BSP_GROVE_H

#include "build/build.h"
#include "build/mobile/dress.h"
#include "build/mobile/stock.h"

typedef struct bsp_grove {
    bsp_level level; /* Its arena is the grove's. */
    bsp_ground ground;
    const struct bsp_policy *policy;
    BSP_ARRAY(bsp_prop) props; /* By object. */
    bsp_plot **plots;          /* By still leaf; NULL until an object comes near. */
    bool *climbed;             /* By still node, during a change. */
} bsp_grove;

/* An object that comes, goes or changes. */
typedef struct bsp_move {
    uint32_t object;
    uint32_t mobility;
    bsp_scene *lone; /* Its geometry, from bsp_stock_lone_scene; NULL if it goes. */
} bsp_move;

/* What a change did, besides adding records. */
typedef struct bsp_news {
    bsp_tally tally;
    bsp_rewritten rewritten;
    bsp_indices faces_gone;
    bsp_indices faces_back; /* Still faces that had gone. */
    const bsp_box *boxes;   /* Around where each moved object now is, in steps. */
    uint32_t box_count;
} bsp_news;

/* Borrows the still level. */
bsp_grove *bsp_grove_new(bsp_arena *arena, const bsp_level *still,
                         const bsp_build_options *options);

/* Grafts all the stock's mobile objects, which must fit the grid. The news lives in the arena. */
bsp_news bsp_grove_plant(bsp_grove *grove, bsp_arena *arena, const bsp_stock *stock);

/* Each object has at most one move. */
bsp_news bsp_grove_change(bsp_grove *grove, bsp_arena *arena, const bsp_stock *stock,
                          const bsp_move *moves, uint32_t count);

/* The level as a file holds it. It borrows from the still level and the stock. Returns false
 * only if the still level is damaged. */
bool bsp_grove_level(bsp_arena *arena, const bsp_grove *grove, uint32_t workers, bsp_level *level);

#endif
