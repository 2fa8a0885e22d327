/* Scene decomposition: which parts are structure, and which are set aside as detail. */
#ifndef BSP_TREE_DETAIL_H
#define BSP_TREE_DETAIL_H

#include "common/scene/scene.h"

typedef enum bsp_auto_detail {
    BSP_AUTO_DETAIL_NONE,
    BSP_AUTO_DETAIL_MESHES,
    BSP_AUTO_DETAIL_ALL /* A map's brushes too. */
} bsp_auto_detail;

extern const char *const bsp_auto_detail_names[3];

/* Makes detail or structure of the materials and objects that match a shell pattern, and of all
 * that is below such an object. */
typedef struct bsp_detail_rule {
    const char *pattern;
    bool is_detail;
} bsp_detail_rule;

typedef struct bsp_decompose_options {
    bsp_auto_detail automatic;
    uint32_t occluders; /* The most regions to choose as structure; 0 to let the scene decide. */
    const bsp_detail_rule *rules; /* The last that matches holds. */
    uint32_t rule_count;
    bool two_way; /* A polygon that occludes does so from behind too. */
} bsp_decompose_options;

/* Changes the flags of a finished scene's polygons, and the type of its brushes. Warns of a rule
 * that matches nothing. */
void bsp_decompose(bsp_scene *scene, const bsp_decompose_options *options, uint32_t workers,
                   const bsp_warnings *warnings);

#endif
