/* Scene to tree. bsp-architecture(7) follows a map through the stages. */
#ifndef BSP_TREE_BUILD_H
#define BSP_TREE_BUILD_H

#include "common/level/level.h"
#include "tree/split_log.h"

typedef enum bsp_splitter_rule {
    BSP_SPLITTER_AUTO,
    BSP_SPLITTER_WEIGHTS,
    BSP_SPLITTER_FIRST
} bsp_splitter_rule;

typedef struct bsp_build_options {
    bsp_tree_kind tree;
    bsp_splitter_rule splitter;
    double balance;   /* For the auto rule: 0 for the fewest splits, 1 for the most even tree. */
    bool allow_leak;  /* Build a leaking map anyway, unfilled, with a warning. */
    bool no_fill;     /* Keep the outside of a map, and look for no leak. */
    uint32_t workers; /* 0 uses every core. Never changes the result. */
    bsp_warnings warnings;
    bsp_split_log *log; /* Usually NULL. */

    /* Where a viewer can be in a mesh, in its units. If there are any, all that none of them
     * reaches is filled. */
    const bsp_vec3 *viewpoints;
    uint32_t viewpoint_count;
} bsp_build_options;

bsp_build_options bsp_build_defaults(void);

/* Takes over a finished scene with no mobile surface; the level lives in that scene's arena. Its
 * metadata holds the counts. A leak fails with BSP_BAD_INPUT and leaves the way out in
 * level->leak. */
bsp_status bsp_build_static(const bsp_scene *scene, const bsp_build_options *options,
                            bsp_level *level, bsp_error *err);

/* Brings the counts in the metadata up to date. */
void bsp_record_counts(bsp_arena *scratch, bsp_level *level);

extern const char *const bsp_splitter_rule_names[3];

#endif
