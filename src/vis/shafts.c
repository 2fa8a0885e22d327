#include "vis/shafts.h"

#include <float.h>

#include "common/base/parallel.h"
#include "common/base/sort.h"

/* Effort is counted in portals tried. */
enum {
    FIRST_EFFORT = 1 << 25,
    FULL_EFFORT = 3 << 27,
    EFFORT_OF_A_PAIR = 64,
    MOST_PAIRS_TO_SEARCH = 600000, /* Of clusters, as the first effort leaves them. */
    CLUSTERS_PER_LARGE_CLUSTER = 8,
    PAIRS_PER_TASK = 256
};

/* A target's weight estimates its faces, and few faces look into a backfacing cluster. */
#define BACKFACING_WEIGHT 0.1

/* A round takes the pairs that are worth at least this share of the most that any is. */
#define SHARE_OF_BEST_WORTH 0.8

/* A source is halved unless its target is so many times its size. What lets a flood through where
 * no line passes is mostly a seam near the source. */
#define TARGET_SIZE_RATIO 4

enum { SOURCE, TARGET };

typedef struct pair {
    uint32_t groups[2];
} pair;

typedef BSP_ARRAY(pair) pairs;

typedef struct shafts {
    bsp_arena *arena;
    const bsp_vis *vis;
    const vis_graph *graph;
    bsp_cluster_tree groups[2];
    uint32_t *target_places; /* By cluster: where it is in the targets' order. */
    pairs open;              /* Not ruled out, and still to be divided. */
    pairs due;               /* To be divided in this round. */
    pairs settled;           /* Of single clusters that may be in sight. */
    uint64_t effort, last_effort;
} shafts;

/* Six times the volume of the pyramids from one of its corners to each of its portals. */
static double rough_volume(const vis_graph *graph, bsp_range portals)
{
    double volume = 0;
    for (uint32_t i = portals.first; i < bsp_range_end(portals); i++) {
        const vis_portal *const portal = &graph->portals[i];
        const bsp_vec3 first = vis_portal_corner(portal, 0);
        const bsp_vec3 rise =
            bsp_vec3_sub(first, vis_portal_corner(&graph->portals[portals.first], 0));
        for (uint32_t j = 2; j < portal->corner_count; j++)
            volume += fabs(bsp_vec3_dot(
                rise, bsp_vec3_cross(bsp_vec3_sub(vis_portal_corner(portal, j - 1), first),
                                     bsp_vec3_sub(vis_portal_corner(portal, j), first))));
    }
    return volume;
}

/* A source's weight estimates how often the viewer is in it: between its floor area and its volume.
 * Most clusters are crevices, which often see through a seam in the mesh, so they are grouped apart
 * from the large ones. */
static bsp_cluster_tree source_tree(bsp_arena *arena, const vis_graph *graph, const bool *sees_all)
{
    double *const weights = BSP_NEW_ZEROED(arena, double, graph->cluster_count);
    BSP_ARRAY(bsp_keyed) order = {0};
    for (uint32_t i = 0; i < graph->cluster_count; i++) {
        if (sees_all[i])
            continue;
        const double volume = rough_volume(graph, graph->clusters[i].portals);
        weights[i] = sqrt(volume * sqrt(volume)) + (double)FLT_MIN;
        BSP_PUSH(arena, order, (bsp_keyed){~bsp_sort_key((float)weights[i]), i});
    }
    bsp_sort(arena, order.items, order.count);
    const double light_weight =
        order.count > 0 ? weights[order.items[order.count / CLUSTERS_PER_LARGE_CLUSTER].item] : 0;
    return bsp_cluster_tree_of(arena, graph, OUTWARD, weights, light_weight);
}

static shafts prepare(const bsp_vis *vis, const bool *sees_all)
{
    const vis_graph *const graph = &vis->state.graph;
    bsp_arena *const arena = bsp_arena_child(vis->arena);
    double *const weights = BSP_NEW(arena, double, graph->cluster_count);
    for (uint32_t i = 0; i < graph->cluster_count; i++)
        weights[i] = sees_all[i] ? BACKFACING_WEIGHT : 1;
    shafts self = {.arena = arena,
                   .vis = vis,
                   .graph = graph,
                   .groups = {source_tree(arena, graph, sees_all),
                              bsp_cluster_tree_of(arena, graph, INWARD, weights, 1)},

                   .target_places = bsp_alloc_nones(arena, graph->cluster_count)};
    for (uint32_t i = 0; i < self.groups[TARGET].order.count; i++)
        self.target_places[self.groups[TARGET].order.items[i]] = i;
    if (self.groups[SOURCE].list.count > 0)
        BSP_PUSH(arena, self.open, (pair){{0, 0}});
    return self;
}

static const bsp_cluster_group *group_at(const shafts *self, pair both, int end)
{
    return &self->groups[end].list.items[both.groups[end]];
}

/* Less than zero if it cannot be halved. */
static double size_to_halve(const bsp_cluster_group *group)
{
    return group->halves ? bsp_box_side_sum(&group->box) : -1;
}

/* The work on some of the pairs that are due. */
typedef struct batch {
    const shafts *all;
    const pair *due;
    pairs kept;
    uint64_t effort;
} batch;

/* Makes a pair its own first half, and writes the second. Returns false if it has none. */
static bool halve(const shafts *self, pair *whole, pair *second)
{
    const int end = size_to_halve(group_at(self, *whole, TARGET)) >
                    TARGET_SIZE_RATIO * size_to_halve(group_at(self, *whole, SOURCE));
    const uint32_t halves = group_at(self, *whole, end)->halves;
    if (halves) {
        *second = *whole;
        whole->groups[end] = halves;
        second->groups[end] = halves + 1;
    }
    return halves;
}

/* Most floods get through, so none is spent on the halves. Returns how many parts there are. */
static uint32_t quarter(const shafts *self, pair whole, pair parts[4])
{
    parts[0] = whole;
    if (!halve(self, &parts[0], &parts[1]))
        return 1;
    const uint32_t count = 2 + halve(self, &parts[0], &parts[2]);
    return count + halve(self, &parts[1], &parts[count]);
}

static void try_pairs(void *context, uint32_t index, const bsp_worker *worker)
{
    batch *const own = (batch *)context + index;
    const shafts *const all = own->all;
    flood_job job = {.graph = all->graph,

                     .sources = all->groups[SOURCE].order.items,
                     .target_places = all->target_places,
                     .visits = BSP_NEW_ZEROED(worker->scratch, uint32_t, all->graph->cluster_count),
                     .pending =
                         BSP_NEW_ZEROED(worker->scratch, uint32_t, all->graph->cluster_count + 1)};
    const uint32_t end = BSP_MIN((index + 1) * PAIRS_PER_TASK, all->due.count);
    for (uint32_t i = index * PAIRS_PER_TASK; i < end; i++) {
        pair parts[4];
        const uint32_t count = quarter(all, own->due[i], parts);
        for (const pair *part = parts; part < parts + count; part++) {
            job.source = group_at(all, *part, SOURCE);
            job.target = group_at(all, *part, TARGET);
            job.effort += EFFORT_OF_A_PAIR;
            if (bsp_box_overlaps(&job.source->box, &job.target->box) ||
                all->vis->kernel.floods_through(&job))
                BSP_PUSH(worker->keep, own->kept, *part);
        }
    }
    own->effort = job.effort;
}

/* What ruling a pair out would gain. */
static double worth_of(const shafts *self, pair both)
{
    return group_at(self, both, SOURCE)->weight * group_at(self, both, TARGET)->weight;
}

static void select_due(shafts *self, double share)
{
    double most = 0;
    for (uint32_t i = 0; i < self->open.count; i++)
        most = fmax(most, worth_of(self, self->open.items[i]));
    const uint32_t count = self->open.count;
    self->open.count = self->due.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pair both = self->open.items[i];
        pairs *const list = worth_of(self, both) >= share * most ? &self->due : &self->open;
        BSP_PUSH(self->arena, *list, both);
    }
}

/* Floods that follow one another then pass the same clusters, and find them in the cache. */
static const pair *in_order_of_place(bsp_arena *scratch, const shafts *self)
{
    const uint32_t count = self->due.count;
    bsp_keyed *const order = BSP_NEW(scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){group_at(self, self->due.items[i], TARGET)->members.first, i};
    bsp_sort(scratch, order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = group_at(self, self->due.items[order[i].item], SOURCE)->members.first;
    bsp_sort(scratch, order, count);
    pair *const sorted = BSP_NEW(scratch, pair, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = self->due.items[order[i].item];
    return sorted;
}

static void run_round(shafts *self)
{
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const pair *const due = in_order_of_place(scratch, self);
    const uint32_t count = (self->due.count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK;
    batch *const batches = BSP_NEW(scratch, batch, count);
    for (uint32_t i = 0; i < count; i++)
        batches[i] = (batch){.all = self, .due = due};
    bsp_parallel_for(scratch, self->vis->workers, count, try_pairs, batches);

    self->last_effort = self->open.count;
    for (const batch *done = batches; done < batches + count; done++) {
        self->last_effort += done->effort;
        for (uint32_t i = 0; i < done->kept.count; i++) {
            const pair kept = done->kept.items[i];
            pairs *const list =
                group_at(self, kept, SOURCE)->halves || group_at(self, kept, TARGET)->halves
                    ? &self->open
                    : &self->settled;
            BSP_PUSH(self->arena, *list, kept);
        }
    }
    self->effort += self->last_effort;
    bsp_arena_free(scratch);
}

/* A round costs somewhat more than the one before. */
static void refine(shafts *self, double share, uint64_t effort)
{
    while (self->open.count > 0 && self->effort + self->last_effort <= effort) {
        select_due(self, share);
        run_round(self);
    }
}

static uint64_t count_cluster_pairs(const shafts *self)
{
    uint64_t count = self->settled.count;
    for (uint32_t i = 0; i < self->open.count; i++)
        count += (uint64_t)group_at(self, self->open.items[i], SOURCE)->members.count *
                 group_at(self, self->open.items[i], TARGET)->members.count;
    return count;
}

static void write_rows(shafts *self, vis_matrix *rows)
{
    const bsp_cluster_tree *const sources = &self->groups[SOURCE];
    const uint32_t width = rows->row_words;
    uint64_t *const seen =
        BSP_NEW_ZEROED(self->arena, uint64_t, (size_t)sources->list.count * width);
    while (self->open.count + self->settled.count > 0) {
        const pair both = self->open.count > 0 ? BSP_POP(self->open) : BSP_POP(self->settled);
        const bsp_range members = group_at(self, both, TARGET)->members;
        for (uint32_t i = members.first; i < bsp_range_end(members); i++) {
            const uint32_t cluster = self->groups[TARGET].order.items[i];
            seen[(size_t)both.groups[SOURCE] * width + cluster / WORD_BITS] |=
                UINT64_C(1) << cluster % WORD_BITS;
        }
    }
    /* A group's children see what it sees. */
    for (uint32_t i = 0; i < sources->list.count; i++) {
        const bsp_cluster_group *const group = &sources->list.items[i];
        uint64_t *const below =
            group->halves
                ? seen + (size_t)group->halves * width
                : rows->words + (size_t)sources->order.items[group->members.first] * width;
        for (uint32_t word = 0; word < (group->halves ? 2 : 1) * width; word++)
            below[word] |= seen[(size_t)i * width + word % width];
    }
    for (uint32_t row = 0; row < self->graph->cluster_count; row++)
        rows->spans[row] = (bsp_range){0, width};
}

/* Where sight is symmetric, what is ruled out one way is ruled out both. */
static void keep_mutual(vis_matrix *rows, uint32_t count)
{
    for (uint32_t row = 0; row < count; row++) {
        uint64_t *const words = rows->words + (size_t)row * rows->row_words;
        for (uint32_t word = 0; word < rows->row_words; word++) {
            for (uint64_t bits = words[word]; bits; bits &= bits - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctzll(bits);
                if (!vis_row_has(vis_matrix_row(rows, word * WORD_BITS + bit), row))
                    words[word] ^= UINT64_C(1) << bit;
            }
        }
    }
}

bool bsp_bound_by_shafts(bsp_vis *vis, const bool *sees_all, bool fast)
{
    shafts self = prepare(vis, sees_all);
    if (count_cluster_pairs(&self) > MOST_PAIRS_TO_SEARCH)
        refine(&self, 0, FIRST_EFFORT);
    const bool is_too_much = count_cluster_pairs(&self) > MOST_PAIRS_TO_SEARCH;
    if (is_too_much) {
        refine(&self, SHARE_OF_BEST_WORTH, fast ? 2 * FIRST_EFFORT : FULL_EFFORT);
        write_rows(&self, &vis->state.known);
        if (self.graph->two_way)
            keep_mutual(&vis->state.known, self.graph->cluster_count);
    }
    bsp_arena_free(self.arena);
    return is_too_much;
}
