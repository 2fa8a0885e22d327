/* Splitter choice: the plane that divides a set of pieces. */
#ifndef BSP_TREE_SPLITTER_H
#define BSP_TREE_SPLITTER_H

#include "tree/build.h"
#include "tree/piece.h"

/* A splitter candidate: the pieces of a set that share a plane, and in a sector tree a facing too.
 * However many they are, they cost one node on each side of a splitter, so the auto rule counts
 * these. */
typedef struct bsp_plane_group {
    bsp_bounds bounds; /* In steps, to the nearest float. */
    bsp_pieces pieces;
    bsp_plane_ref plane;
    float area;
    bool leads;
    bool has_exact_bounds;
    uint8_t side; /* Of the plane that is dividing its set. */
    /* Once all other groups are seen to lie on one side, they do in every subset; else zero. */
    uint8_t others_side;
    bool is_outermost; /* The same by the auto rule's estimate. */
} bsp_plane_group;

/* More than a float's error in a group's bounds, and in heights computed from them. In steps. */
#define BSP_GROUP_SLACK 64.0F

typedef struct bsp_policy {
    bsp_tree_kind tree;
    bsp_splitter_rule rule;
    double balance;
    uint32_t most_candidates;    /* How many planes the auto rule weighs at a node. */
    uint32_t least_for_faceless; /* A convex set of so many groups is cut by a plane of no face. */
    bsp_split_log *log;          /* May be NULL. */
} bsp_policy;

/* Only for a policy with a log. The counts are about the plane as the reference faces. */
void bsp_note_candidate(const bsp_policy *policy, const bsp_plane *planes, bsp_plane_ref plane,
                        bsp_split_candidate candidate);

/* For a tree that is only walked a few times and then thrown away. */
bsp_policy bsp_policy_for_temp_tree(void);

bsp_policy bsp_policy_for_output(const bsp_build_options *options);

/* Returns BSP_NONE if the groups, of which there is at least one, make a leaf. */
bsp_plane_ref bsp_choose_splitter(const bsp_job *job, bsp_arena *scratch, const bsp_policy *policy,
                                  bsp_plane_group *groups, uint32_t count);

/* BSP_SIDE_ACROSS means only that the bounds do not tell. */
static inline bsp_side bsp_plane_group_side_by_bounds(const bsp_plane *planes,
                                                      const bsp_plane_group *group,
                                                      bsp_plane_ref ref)
{
    if (bsp_plane_same(group->plane, ref))
        return BSP_SIDE_ON;
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    if (plane->axial & group->has_exact_bounds)
        return bsp_side_from((double)group->bounds.max[plane->axis] > plane->offset,
                             (double)group->bounds.min[plane->axis] < plane->offset, ref);
    double low = -plane->offset;
    double high = low;
    for (int axis = 0; axis < 3; axis++) {
        const double a = plane->unit.v[axis] * (double)group->bounds.min[axis];
        const double b = plane->unit.v[axis] * (double)group->bounds.max[axis];
        low += BSP_MIN(a, b);
        high += BSP_MAX(a, b);
    }
    return bsp_side_from(high > (double)-BSP_GROUP_SLACK, low < (double)BSP_GROUP_SLACK, ref);
}

#endif
