/* View cells: the tree and the PVS, reduced to which chunks an eye may see, as `extras.bsp`.
 *
 * Sibling cells become one, those whose union adds least to what is drawn first, until that would
 * show and the result fits its budget. A merge only ever culls less. */
#ifndef BSP_TARGETS_MESH_CULLING_VIEW_CELLS_H
#define BSP_TARGETS_MESH_CULLING_VIEW_CELLS_H

#include "common/base/json.h"
#include "targets/mesh/culling/cluster_tree.h"

/* A bit of each row. Chunks with the same clusters in front share one. */
typedef struct cull_column {
    uint32_t set;
    double triangles;
    bool is_ever_culled; /* The result. */
} cull_column;

typedef struct cull_view_job {
    const bsp_level *level;
    const cull_tree *tree;
    const cull_sets *sets;
    const double *weights; /* From cull_viewer_weights. */
    cull_column *columns;
    uint32_t column_count; /* If it is 0, only the level and the tree are used. */
    size_t budget;         /* In bytes, before base64. */
} cull_view_job;

/* A new reference. bsp-meshes(7) describes it. */
json_t *cull_view_cells(bsp_arena *arena, const cull_view_job *job);

#endif
