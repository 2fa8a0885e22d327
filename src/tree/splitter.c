#include "tree/splitter.h"

#include "tree/splitter_cost.h"

bsp_policy bsp_policy_for_temp_tree(void)
{
    return (bsp_policy){BSP_TREE_SOLID, BSP_SPLITTER_AUTO, .balance = 0.3, .most_candidates = 4,
                        .least_for_faceless = 32};
}

bsp_policy bsp_policy_for_output(const bsp_build_options *options)
{
    return (bsp_policy){options->tree,
                        options->splitter,
                        options->balance,
                        .most_candidates = 20,
                        .least_for_faceless = BSP_LEAST_FOR_FREE_CUT,
                        .log = options->log};
}

void bsp_note_candidate(const bsp_policy *policy, const bsp_plane *planes, bsp_plane_ref plane,
                        bsp_split_candidate candidate)
{
    bsp_split_candidate noted = candidate;
    noted.plane = planes[bsp_plane_index(plane)];
    if (bsp_plane_is_flipped(plane)) {
        noted.front = candidate.back;
        noted.back = candidate.front;
    }
    BSP_PUSH(policy->log->arena, policy->log->candidates, noted);
}

/* How the pieces of a set fall about a plane, exactly. */
typedef struct tally {
    uint32_t by_side[4];
} tally;

static void tally_group(const bsp_plane *planes, const bsp_plane_group *group, bsp_plane_ref plane,
                        tally *counts)
{
    const bsp_side side = bsp_plane_group_side_by_bounds(planes, group, plane);
    for (const bsp_piece *piece = group->pieces.first; piece; piece = piece->next)
        counts->by_side[side == BSP_SIDE_ACROSS ? bsp_polygon_side(planes, piece->polygon, plane)
                                                : side]++;
}

bool bsp_plane_group_may_split(const bsp_plane_group_set *set, bsp_plane_group *group)
{
    if (set->policy->tree == BSP_TREE_SOLID || group->leads)
        return true;
    /* In a sector tree something must go to the back. */
    for (uint32_t i = 0; i < set->count && group->others_side != BSP_SIDE_FRONT; i++) {
        tally counts = {{0}};
        tally_group(set->planes, &set->groups[i], group->plane, &counts);
        if (counts.by_side[BSP_SIDE_BACK] + counts.by_side[BSP_SIDE_ACROSS] > 0 ||
            set->groups[i].plane == bsp_plane_flip(group->plane))
            return true;
    }
    group->others_side = BSP_SIDE_FRONT;
    return false;
}

static bsp_plane_ref choose_first(const bsp_plane_group_set *set)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->groups[i].leads == set->has_hints &&
            bsp_plane_group_may_split(set, &set->groups[i]))
            return set->groups[i].plane;
    return BSP_NONE;
}

typedef struct weight {
    uint32_t imbalance, splits, surface;
} weight;

static bool lighter(weight a, weight b)
{
    if (a.imbalance != b.imbalance)
        return a.imbalance < b.imbalance;
    return a.splits != b.splits ? a.splits < b.splits : a.surface < b.surface;
}

static weight weigh(const bsp_plane_group_set *set, bsp_plane_group *group, uint32_t all_pieces)
{
    const uint32_t own_pieces = bsp_pieces_count(group->pieces, ~0U);
    const uint32_t surface = group->pieces.first->surface;
    tally counts = {{0}};
    /* Without this a convex mesh would take time in the cube of its size. */
    if (group->others_side)
        counts.by_side[group->others_side] = all_pieces - own_pieces;
    for (uint32_t i = 0; !group->others_side && i < set->count; i++)
        tally_group(set->planes, &set->groups[i], group->plane, &counts);

    const uint32_t front = counts.by_side[BSP_SIDE_FRONT];
    const uint32_t back = counts.by_side[BSP_SIDE_BACK];
    const weight own = {BSP_MAX(front, back) - BSP_MIN(front, back),
                        counts.by_side[BSP_SIDE_ACROSS], surface};
    if (!group->others_side && BSP_MAX(front, back) + own_pieces == all_pieces)
        group->others_side = back ? BSP_SIDE_BACK : BSP_SIDE_FRONT;
    if (set->policy->log)
        bsp_note_candidate(
            set->policy, set->planes, group->plane,
            (bsp_split_candidate){
                .front = front, .back = back, .across = own.splits, .score = own.imbalance});
    return own;
}

static bsp_plane_ref choose_by_weights(const bsp_plane_group_set *set)
{
    uint32_t all_pieces = 0;
    for (uint32_t i = 0; i < set->count; i++)
        all_pieces += bsp_pieces_count(set->groups[i].pieces, ~0U);

    bsp_plane_ref chosen = BSP_NONE;
    weight least = {UINT32_MAX, 0, 0};
    for (bsp_plane_group *group = set->groups; group < set->groups + set->count; group++) {
        if (group->leads != set->has_hints || !bsp_plane_group_may_split(set, group))
            continue;
        const weight own = weigh(set, group, all_pieces);
        if (lighter(own, least)) {
            least = own;
            chosen = group->plane;
        }
    }
    return chosen;
}

bsp_plane_ref bsp_choose_splitter(const bsp_job *job, bsp_arena *scratch, const bsp_policy *policy,
                                  bsp_plane_group *groups, uint32_t count)
{
    bsp_plane_group_set set = {job->planes, &job->free_cuts, policy, groups, count, false};
    for (uint32_t i = 0; i < count; i++)
        set.has_hints |= groups[i].leads;
    if (policy->rule == BSP_SPLITTER_WEIGHTS)
        return choose_by_weights(&set);

    const bsp_plane_ref cheapest = policy->rule == BSP_SPLITTER_AUTO && count > 1
                                       ? bsp_choose_by_cost(&set, scratch)
                                       : BSP_NONE;
    return cheapest != BSP_NONE ? cheapest : choose_first(&set);
}
