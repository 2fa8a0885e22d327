/* The sources are sorted by leaf, which keeps neighbours together both in space and in the rows of
 * the PVS. They are the lowest tier. Each run of LIGHT_GROUP_SIZE is one member of the next. */
#include "light/source_tree.h"

#include "common/base/sort.h"
#include "formats/bsp/tree.h"

enum { MOST_TIERS = 7 }; /* Enough for 2^32 sources. */

typedef struct tier {
    light_source_bounds *bounds; /* By packet. Spare lanes, to the end of a group, have no power. */
    bsp_range *clusters;         /* By member. */
    uint32_t count;
} tier;

struct light_source_tree {
    tier tiers[MOST_TIERS];
    uint32_t top;     /* The tier that is a single group. */
    bsp_keyed *order; /* Of the sources in the lowest tier. */
    float gate, faint;
};

static uint32_t groups_in(uint32_t count)
{
    return (count + LIGHT_GROUP_SIZE - 1) / LIGHT_GROUP_SIZE;
}

static tier new_tier(bsp_arena *arena, uint32_t count)
{
    const size_t packets = (size_t)groups_in(count) * LIGHT_GROUP_SIZE / LANES;
    return (tier){bsp_alloc_lines(arena, packets, sizeof(light_source_bounds)),
                  BSP_NEW(arena, bsp_range, count), count};
}

static void set_member(const tier *self, uint32_t member, const light_source *source, quad half)
{
    light_source_bounds *const bounds = &self->bounds[member / LANES];
    const uint32_t lane = member % LANES;
    light_set_lane(&bounds->centre, lane, source->at);
    light_set_lane(&bounds->half, lane, half);
    light_set_lane(&bounds->normal, lane, source->normal);
    bounds->power[lane] = source->power;
    bounds->near[lane] = source->near;
    bounds->reach[lane] = source->reach;
    bounds->sideways[lane] = source->sideways;
}

static bsp_range spanning(bsp_range a, bsp_range b)
{
    if (a.first == BSP_NONE || b.first == BSP_NONE)
        return (bsp_range){BSP_NONE, 0};
    const uint32_t first = BSP_MIN(a.first, b.first);
    return (bsp_range){first, BSP_MAX(bsp_range_end(a), bsp_range_end(b)) - first};
}

static void sum_group(const tier *lower, const tier *upper, uint32_t group)
{
    const uint32_t first = group * LIGHT_GROUP_SIZE;
    light_source sum = {.near = HUGE_VALF};
    quad min = light_grey(HUGE_VALF);
    quad max = -min;
    upper->clusters[group] = lower->clusters[first];
    for (uint32_t i = first; i < BSP_MIN(first + LIGHT_GROUP_SIZE, lower->count); i++) {
        const light_source_bounds *const bounds = &lower->bounds[i / LANES];
        const uint32_t lane = i % LANES;
        min = quad_min(min, light_lane(&bounds->centre, lane) - light_lane(&bounds->half, lane));
        max = quad_max(max, light_lane(&bounds->centre, lane) + light_lane(&bounds->half, lane));
        sum.power = BSP_MIN(sum.power + bounds->power[lane], LIGHT_UNBOUNDED);
        sum.near = BSP_MIN(sum.near, bounds->near[lane]);
        sum.reach = BSP_MAX(sum.reach, bounds->reach[lane]);
        sum.sideways = BSP_MAX(sum.sideways, bounds->sideways[lane]);
        upper->clusters[group] = spanning(upper->clusters[group], lower->clusters[i]);
    }
    const light_box box = light_box_between(min, max);
    sum.at = box.centre;
    set_member(upper, group, &sum, box.half);
}

/* A range above the usual, or a gamma above 1, makes faint light count for more. That is judged
 * where a lightmap is dim but not black. */
static float magnification(const light_world_keys *world)
{
    const float gamma = (float)world->gamma;
    const float slope = light_power(light_grey(1 / 8.0f), 1 - BSP_MIN(gamma, 3))[0] / gamma;
    return BSP_MAX(2 * (float)world->range * slope, 1);
}

const light_source_tree *light_make_source_tree(const light_job *job, const light_source *sources,
                                                uint32_t count, float gate, float faint)
{
    light_source_tree tree = {.order = BSP_NEW(job->arena, bsp_keyed, count),
                              .gate = gate,
                              .faint = faint / magnification(&job->world)};
    for (uint32_t i = 0; i < count; i++)
        tree.order[i] = (bsp_keyed){bsp_quake_leaf_at(job->file, 0, light_vec3(sources[i].at)), i};
    bsp_sort(job->arena, tree.order, count);
    tree.tiers[0] = new_tier(job->arena, count);
    for (uint32_t i = 0; i < count; i++) {
        const light_source *const source = &sources[tree.order[i].item];
        set_member(&tree.tiers[0], i, source, (quad){0});
        tree.tiers[0].clusters[i] = (bsp_range){
            source->passes_walls ? BSP_NONE : light_cluster_of(job, tree.order[i].key), 1};
    }
    for (; tree.tiers[tree.top].count > LIGHT_GROUP_SIZE; tree.top++) {
        tier *const lower = &tree.tiers[tree.top];
        lower[1] = new_tier(job->arena, groups_in(lower->count));
        for (uint32_t group = 0; group < lower[1].count; group++)
            sum_group(lower, &lower[1], group);
    }
    return bsp_alloc_copy(job->arena, &tree, 1, sizeof tree);
}

typedef struct picker {
    bsp_arena *arena;
    const light_kernel *kernel;
    const light_source_tree *tree;
    const light_receiver *receiver;
    const light_row *row;
    light_picks picks;
} picker;

/* Lays the members' chances end to end, and picks those that hold a whole number. The start differs
 * between groups but not between receivers, so neighbouring faces pick much the same. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_TIERS
static void pick_from(picker *self, uint32_t height, uint32_t group, float scale)
{
    enum { CERTAIN = 1 << 16, GOLDEN = 40503 /* CERTAIN over the golden ratio. */ };
    const tier *const own = &self->tree->tiers[height];
    const uint32_t first = group * LIGHT_GROUP_SIZE;
    float most[LIGHT_GROUP_SIZE];
    const uint32_t bright = self->kernel->weigh_group(own->bounds + first / LANES, self->receiver,
                                                      self->tree->gate, most);
    const float rate = scale / self->tree->faint;
    uint32_t place = (CERTAIN / 2 + (group + height) * GOLDEN) % CERTAIN;
    uint32_t picked = 0;
    FOR_EACH_BIT (member, bright) {
        place = place % CERTAIN + (uint32_t)(BSP_MIN(most[member] * rate, 1) * CERTAIN);
        picked |= place / CERTAIN << member;
    }
    FOR_EACH_BIT (member, picked) {
        if (!light_row_meets(self->row, own->clusters[first + member]))
            continue;
        const float raised = scale / BSP_MIN(most[member] * rate, 1);
        if (height > 0)
            pick_from(self, height - 1, first + member, raised);
        else
            BSP_PUSH(self->arena, self->picks,
                     (light_pick){self->tree->order[first + member].item, most[member], raised});
    }
}

light_picks light_pick_sources(bsp_arena *arena, const light_job *job,
                               const light_source_tree *tree, const light_receiver *receiver,
                               const light_row *row)
{
    picker self = {arena, job->kernel, tree, receiver, row, {0}};
    BSP_RESERVE(arena, self.picks, 256);
    if (tree->tiers[0].count > 0)
        pick_from(&self, tree->top, 0, 1);
    return self.picks;
}
