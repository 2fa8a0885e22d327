#include "tree/splitter_cost.h"

#include <float.h>

#include "common/base/simd.h"
#include "common/base/sort.h"

/* The groups' bounds by column, to test four against a plane at once. The places after the last
 * group hold NaN, which lies on neither side. */
typedef struct columns {
    float *min[3], *max[3];
    uint32_t *undecided;
} columns;

typedef struct estimate {
    uint32_t front, back, across; /* Groups across count on both sides as well. */
} estimate;

static columns gather(const bsp_plane_group_set *set, bsp_arena *scratch)
{
    const size_t padded = (size_t)set->count + 4;
    float *const values = BSP_NEW(scratch, float, 6 * padded);
    columns table = {.undecided = BSP_NEW(scratch, uint32_t, padded)};
    for (size_t axis = 0; axis < 3; axis++) {
        table.min[axis] = values + 2 * axis * padded;
        table.max[axis] = table.min[axis] + padded;
        for (size_t i = 0; i < 4; i++)
            table.min[axis][set->count + i] = table.max[axis][set->count + i] = NAN;
    }
    for (uint32_t i = 0; i < set->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            table.min[axis][i] = set->groups[i].bounds.min[axis];
            table.max[axis][i] = set->groups[i].bounds.max[axis];
        }
    }
    return table;
}

/* A comparison gives -1 where it holds, so sums of them count downward. */
static uint32_t count_of(quad_ints sums)
{
    return (uint32_t)(-sums[0] - sums[1] - sums[2] - sums[3]);
}

static estimate estimate_axial(const columns *table, uint32_t count, const bsp_plane *plane)
{
    const float *const min = table->min[plane->axis];
    const float *const max = table->max[plane->axis];
    const float above = (float)plane->offset + BSP_GROUP_SLACK;
    const float below = (float)plane->offset - BSP_GROUP_SLACK;
    quad_ints fronts = {0};
    quad_ints backs = {0};
    quad_ints both = {0};
    for (size_t i = 0; i < count; i += 4) {
        const quad_ints front = quad_at(max + i) > above;
        const quad_ints back = quad_at(min + i) < below;
        fronts += front;
        backs += back;
        both += front & back;
    }
    return (estimate){count_of(fronts), count_of(backs), count_of(both)};
}

static unsigned sides_by_corners(const bsp_plane_group *group, const bsp_plane *plane)
{
    unsigned sides = 0;
    for (const bsp_piece *piece = group->pieces.first; piece && sides != BSP_SIDE_ACROSS;
         piece = piece->next) {
        const bsp_corner_masks masks = bsp_corners_beyond(piece->polygon, plane, 4 * BSP_ROUNDING);
        sides |= (masks.above ? BSP_SIDE_FRONT : 0U) | (masks.below ? BSP_SIDE_BACK : 0U);
    }
    return sides;
}

/* A candidate's cost is (across + price) / (the lesser side + LEAST_GAIN). */
typedef struct cost_limit {
    double price;
    double cost; /* The least so far. */
} cost_limit;

#define LEAST_GAIN 4.0 /* Without it, a plane that separates nothing would never win. */
#define NO_LIMIT ((cost_limit){0, HUGE_VAL})

static bool may_beat(cost_limit limit, uint32_t across, uint32_t lesser_side)
{
    return across + limit.price <= limit.cost * (lesser_side + LEAST_GAIN);
}

static inline quad dot_at(const float normal[3], const float *const coordinates[3], size_t first)
{
    return normal[0] * quad_at(coordinates[0] + first) +
           normal[1] * quad_at(coordinates[1] + first) +
           normal[2] * quad_at(coordinates[2] + first);
}

/* Gives up once the limit is out of reach, and then takes the undecided groups to be across. */
static estimate estimate_oblique(const bsp_plane_group_set *set, const columns *table,
                                 const bsp_plane *plane, cost_limit limit)
{
    float normal[3];
    const float *nearest[3];
    const float *farthest[3];
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = (float)plane->unit.v[axis];
        nearest[axis] = normal[axis] < 0 ? table->max[axis] : table->min[axis];
        farthest[axis] = normal[axis] < 0 ? table->min[axis] : table->max[axis];
    }
    const float above = (float)plane->offset + BSP_GROUP_SLACK;
    const float below = (float)plane->offset - BSP_GROUP_SLACK;
    quad_ints fronts = {0};
    quad_ints backs = {0};
    uint32_t undecided = 0;
    for (uint32_t i = 0; i < set->count; i += 4) {
        const quad_ints in_front = dot_at(normal, farthest, i) > above;
        const quad_ints behind = dot_at(normal, nearest, i) < below;
        fronts += in_front;
        backs += behind;
        const uint32_t both = quad_signs(in_front & behind);
        for (uint32_t lane = 0; lane < 4; lane++) {
            table->undecided[undecided] = i + lane;
            undecided += both >> lane & 1;
        }
    }

    uint32_t front = count_of(fronts) - undecided;
    uint32_t back = count_of(backs) - undecided;
    uint32_t across = 0;
    while (undecided > 0 &&
           may_beat(limit, across,
                    BSP_MIN(BSP_MIN(front, back) + undecided, (front + back + undecided) / 2))) {
        const unsigned side = sides_by_corners(&set->groups[table->undecided[--undecided]], plane);
        front += side == BSP_SIDE_FRONT;
        back += side == BSP_SIDE_BACK;
        across += side == BSP_SIDE_ACROSS;
    }
    across += undecided;
    return (estimate){front + across, back + across, across};
}

static estimate estimate_split(const bsp_plane_group_set *set, const columns *table,
                               bsp_plane_ref ref, cost_limit limit)
{
    const bsp_plane *const plane = &set->planes[bsp_plane_index(ref)];
    return plane->axial ? estimate_axial(table, set->count, plane)
                        : estimate_oblique(set, table, plane, limit);
}

/* What a plane pays besides the groups that it splits: for its own node, and for being small beside
 * the largest candidate (`relative_area` is the ratio of their areas): a plane that its faces do
 * not fill cuts open space, and makes portals. The costlier a node, the more an even division is
 * worth. The constants gave the fewest nodes over a range of real maps, and the optimum is broad.
 */
static double price_of(const bsp_plane_group_set *set, double relative_area)
{
    const double cheapest_node = 0.5;
    const double costliest_node = 12;
    const double smallness_weight = 0.15;
    const double balance = set->policy->balance;

    return cheapest_node + costliest_node * balance * balance +
           smallness_weight * (1 - balance) * (1 - relative_area) * sqrt(set->count);
}

static double mean_along(const columns *table, uint32_t count, uint32_t axis)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (double)(table->min[axis][i] + table->max[axis][i]);
    return sum / 2 / count;
}

/* A convex shape has no face that divides the others, and would give a tree as deep as it is
 * large. The plane through some piece's edge may cut it nearer the middle, or else a free cut. */
static bsp_plane_ref choose_faceless(const bsp_plane_group_set *set, const columns *table)
{
    enum { EDGES = 8 };
    bsp_plane_ref tried[EDGES + 3];
    for (uint32_t i = 0; i < EDGES; i++) {
        const bsp_polygon *const polygon =
            set->groups[(uint64_t)set->count * i / EDGES].pieces.first->polygon;
        tried[i] = polygon->corners[i % polygon->count].edge;
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        tried[EDGES + axis] =
            bsp_free_cut_from(set->free_cuts, axis, mean_along(table, set->count, axis));

    bsp_plane_ref chosen = BSP_NONE;
    uint32_t least_half = set->count - set->count / 4;
    for (size_t i = 0; i < BSP_COUNT_OF(tried); i++) {
        if (tried[i] == BSP_NONE)
            continue;
        const estimate split = estimate_split(set, table, tried[i], NO_LIMIT);
        const uint32_t half = BSP_MAX(split.front, split.back) + split.across;
        if (half < least_half && split.front > 0 && split.back > 0) {
            least_half = half;
            chosen = tried[i];
        }
    }
    return chosen;
}

/* The largest groups make the best splitters, but in a wide, flat level they are all floors, so a
 * large set also tries some from all over. Returns how many, with the largest group first. */
static uint32_t pick_candidates(const bsp_plane_group_set *set, bsp_arena *scratch,
                                bsp_keyed *candidates)
{
    enum { AREA_KEY_SHIFT = 16, GROUPS_FOR_EACH_SAMPLE = 8, MOST_SAMPLES = 32 };
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (set->groups[i].leads == set->has_hints)
            candidates[count++] =
                (bsp_keyed){~bsp_sort_key(set->groups[i].area) >> AREA_KEY_SHIFT, i};
    bsp_sort(scratch, candidates, count);

    const uint32_t largest = set->policy->most_candidates;
    if (count <= largest)
        return count;
    const uint32_t rest = count - largest;
    const uint32_t samples = BSP_MIN(rest / GROUPS_FOR_EACH_SAMPLE, (uint32_t)MOST_SAMPLES);
    for (uint32_t i = 0; i < samples; i++)
        candidates[largest + i] = candidates[largest + (uint64_t)rest * i / samples];
    return largest + samples;
}

/* Whether the set is large, and no candidate so far has had much of it on both sides. */
static bool looks_convex(const bsp_plane_group_set *set, uint32_t most_separated)
{
    const uint64_t least = set->policy->least_for_faceless;
    return set->count >= least && (most_separated + 1) * least <= UINT64_C(8) * set->count;
}

bsp_plane_ref bsp_choose_by_cost(const bsp_plane_group_set *set, bsp_arena *scratch)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const columns table = gather(set, scratch);
    bsp_keyed *const candidates = BSP_NEW(scratch, bsp_keyed, set->count);
    const uint32_t count = pick_candidates(set, scratch, candidates);
    const float largest = BSP_MAX(set->groups[candidates[0].item].area, FLT_MIN);

    bsp_plane_ref chosen = BSP_NONE;
    double least = HUGE_VAL;
    uint32_t most_separated = 0;
    for (uint32_t i = 0; i < count; i++) {
        bsp_plane_group *const group = &set->groups[candidates[i].item];
        const double price = price_of(set, (double)(group->area / largest));
        const bool needs_counts = set->policy->log || looks_convex(set, most_separated);
        const cost_limit limit = needs_counts ? NO_LIMIT : (cost_limit){price, least};
        if (!may_beat(limit, 0, (set->count - 1) / 2))
            continue;
        const estimate split = group->is_outermost && !set->policy->log
                                   ? (estimate){0, 0, 0}
                                   : estimate_split(set, &table, group->plane, limit);
        group->is_outermost = BSP_MIN(split.front, split.back) == 0;
        const double cost =
            (split.across + price) / (BSP_MIN(split.front, split.back) - split.across + LEAST_GAIN);
        most_separated = BSP_MAX(most_separated, BSP_MIN(split.front, split.back));
        if (set->policy->log && bsp_plane_group_may_split(set, group))
            bsp_note_candidate(set->policy, set->planes, group->plane & ~1U,
                               (bsp_split_candidate){.front = split.front - split.across,
                                                     .back = split.back - split.across,
                                                     .across = split.across,
                                                     .score = cost});
        if (cost < least && bsp_plane_group_may_split(set, group)) {
            least = cost;
            chosen = group->plane;
        }
    }
    if (looks_convex(set, most_separated) && chosen != BSP_NONE && !set->has_hints) {
        const bsp_plane_ref cut = choose_faceless(set, &table);
        chosen = cut != BSP_NONE ? cut : chosen;
    }
    bsp_arena_rewind(scratch, mark);
    return chosen;
}
