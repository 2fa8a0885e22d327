/* Portal flow: whether any line runs from one portal to another.
 *
 * The search grows a chain of portals from both ends until they meet, always at the end that has
 * fewer ways to go on. What hides one portal from another is mostly close to one of them, so most
 * searches fail within two steps. A chain may only pass clusters that both ends are known to see.
 *
 * Portals that would hardly narrow the lines are flooded instead. A flood enters a cluster only
 * once, so open space that is cut into many clusters does not multiply the chains. */
#ifndef BSP_VIS_KERNEL_FLOW_INC
#define BSP_VIS_KERNEL_FLOW_INC

#include "vis/kernel.h"
#include "vis/kernel/narrowing.inc"

enum cluster_marks {
    ENTERED = 1 << 0, /* By the chain, or by the flood of one of its frames. */
    BLOCKING = 1 << 1,
    FOUND_VISIBLE = 1 << 2,
    NEWLY_VISIBLE = 1 << 3
};

/* A search that is past its limit still finishes a list of up to this many steps. */
enum { SPARE_STEPS = 64 };

/* One level of the depth-first search. */
typedef struct frame {
    line_bounds bounds;
    uint32_t clusters[2];  /* By direction: where each end of the chain has come to. */
    bsp_range exits[2];    /* In the search's exits: the portals by which each end may go on. */
    bool has_both_lists;   /* Otherwise the end that is not growing has not been looked at. */
    vis_direction growing; /* The end whose exits are being tried, and used up. */
    uint32_t taken;        /* The exit being tried. */
    uint32_t entered_before;
    struct frame *shallower, *deeper;
} frame;

typedef struct search {
    row_job *job;
    const vis_graph *graph;
    vis_pair pair;
    uint64_t most_work; /* The job's work at which the search counts as joined. */
    bool is_cut_short;  /* That happened in the middle of a list, which is then incomplete. */
    frame first;
    bsp_indices exits[2]; /* By direction, a stack of the frames' lists. */
    bsp_indices entered;
    bsp_indices blocking; /* Clusters passed over as not yet known to be visible. */
    /* Of a search that joined: the portals that narrowed it, all leading toward the target. */
    BSP_ARRAY(const vis_portal *) chain;
    uint32_t length; /* The clusters that it had entered. */
} search;

static void start_searching(search *self, row_job *job)
{
    self->job = job;
    self->graph = &job->state->graph;
    self->first.shallower = self->first.deeper = NULL;
    self->exits[OUTWARD] = self->exits[INWARD] = self->entered = self->blocking = (bsp_indices){0};
    BSP_FORGET(self->chain);
}

/* Whether the chain may go on by a portal whose box reaches into the hull. */
KERNEL_INLINE bool may_enter(search *self, const frame *at, vis_direction end,
                             const vis_portal_block *block, uint32_t lane)
{
    row_job *const job = self->job;
    const uint32_t cluster = block->to[lane];
    if (job->marks[cluster] & (ENTERED | BLOCKING))
        return cluster == at->clusters[!end];
    if (vis_both_see(job->state, self->pair, cluster))
        return true;
    if (is_in_hull(&at->bounds, &self->graph->portals[block->first_portal + lane])) {
        job->marks[cluster] |= BLOCKING;
        BSP_PUSH(job->scratch, self->blocking, cluster);
    }
    return false;
}

/* Returns the place after the frame's exits at one end, with space for so many more. */
KERNEL_INLINE uint32_t *after_exits(search *self, const frame *at, vis_direction end, uint32_t more)
{
    bsp_indices *const stack = &self->exits[end];
    stack->count = bsp_range_end(at->exits[end]);
    BSP_RESERVE(self->job->scratch, *stack, more);
    return stack->items + stack->count;
}

static void add_exits(search *self, frame *at, vis_direction end, uint32_t from)
{
    const vis_cluster *const cluster = &self->graph->clusters[from];
    const line_bounds *const bounds = &at->bounds;
    const polygon *const far = &bounds->ends[!end]->pass;
    uint32_t *const exits = after_exits(self, at, end, cluster->portals.count);
    uint32_t count = 0;
    for (uint32_t i = cluster->blocks.first; i < bsp_range_end(cluster->blocks); i++) {
        const vis_portal_block *const block = &self->graph->blocks[i];
        if (cluster->blocks.count > 2 && separators_exclude_box(&bounds->hull, &block->bounds))
            continue;
        const uint32_t facing =
            block->open[end] & portals_facing(block, &far->shape, far->count, bounds->margin);
        if (!facing)
            continue;
        self->job->work += (uint32_t)__builtin_popcount(facing);
        if (self->job->work > self->most_work + SPARE_STEPS) {
            self->is_cut_short = true;
            return;
        }
        for (uint32_t left = facing & boxes_in_hull(bounds, block); left; left &= left - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(left);
            exits[count] = block->first_portal + lane;
            count += may_enter(self, at, end, block, lane);
        }
    }
    at->exits[end].count += count;
}

/* Drops from an inherited list the exits that the narrower hull now excludes. */
static void refilter_exits(search *self, frame *at, vis_direction end)
{
    const bsp_range before = at->exits[end];
    uint32_t *const kept = after_exits(self, at, end, before.count);
    const uint32_t *const inherited = kept - before.count;
    self->job->work += before.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        kept[count] = inherited[i];
        count += is_in_hull(&at->bounds, &self->graph->portals[inherited[i]]);
    }
    at->exits[end] = (bsp_range){bsp_range_end(before), count};
}

/* Lists the exits of a frame that has just grown at `end`, and picks the end to grow. */
KERNEL_INLINE void choose_end(search *self, frame *at, vis_direction end)
{
    const vis_direction other = !end;
    at->growing = end;
    add_exits(self, at, end, at->clusters[end]);
    if (at->exits[end].count <= 1)
        return;
    if (at->has_both_lists)
        refilter_exits(self, at, other);
    else
        add_exits(self, at, other, at->clusters[other]);
    at->has_both_lists = true;
    if (at->exits[other].count < at->exits[end].count)
        at->growing = other;
}

KERNEL_INLINE frame *frame_after(search *self, frame *at)
{
    if (!at->deeper) {
        at->deeper = BSP_NEW(self->job->scratch, frame, 1);
        at->deeper->shallower = at;
        at->deeper->deeper = NULL;
    }
    return at->deeper;
}

KERNEL_INLINE void enter(search *self, uint32_t cluster)
{
    self->job->marks[cluster] |= ENTERED;
    BSP_PUSH(self->job->scratch, self->entered, cluster);
}

KERNEL_INLINE void leave_all_but(search *self, uint32_t kept)
{
    while (self->entered.count > kept)
        self->job->marks[BSP_POP(self->entered)] &= (uint8_t)~ENTERED;
}

/* Completes a frame whose bounds have passed into a cluster. */
KERNEL_INLINE void open_frame(search *self, frame *next, uint32_t cluster)
{
    const frame *const at = next->shallower;
    const vis_direction end = at->growing;
    next->clusters[end] = cluster;
    next->clusters[!end] = at->clusters[!end];
    next->exits[end] = (bsp_range){bsp_range_end(at->exits[end]), 0};
    next->exits[!end] = at->exits[!end];
    next->has_both_lists = at->has_both_lists;
    next->entered_before = self->entered.count;
    enter(self, cluster);
    choose_end(self, next, end);
}

/* Returns the frame at which the ends met or the steps ran out, or else NULL. */
static const frame *join_chain(search *self)
{
    self->most_work = self->job->work + self->job->state->step_limit;
    self->is_cut_short = false;
    const vis_cluster *const clusters = self->graph->clusters;
    frame *at = &self->first;
    choose_end(self, at,
               clusters[at->clusters[INWARD]].portals.count <
                   clusters[at->clusters[OUTWARD]].portals.count);
    while (at && !self->is_cut_short) {
        const vis_direction end = at->growing;
        bsp_range *const untried = &at->exits[end];
        if (untried->count == 0) {
            leave_all_but(self, at->entered_before);
            at = at->shallower;
            continue;
        }
        at->taken = self->exits[end].items[untried->first + --untried->count];
        const vis_portal *const portal = &self->graph->portals[at->taken];
        const bool joins = portal->to == at->clusters[!end];
        if (!joins && self->job->marks[portal->to] & ENTERED)
            continue;
        frame *const next = frame_after(self, at);
        const bool narrows = is_worth_narrowing(&at->bounds, portal);
        if (narrows && !reach_portal(&at->bounds, end, portal, &next->bounds))
            continue;
        if (joins || self->job->work > self->most_work)
            break;
        if (!narrows) {
            enter(self, portal->to);
            add_exits(self, at, end, portal->to);
        } else if (pass_portal(&at->bounds, &self->first.bounds, end, portal, &next->bounds)) {
            open_frame(self, next, portal->to);
            at = next;
        }
    }
    return at;
}

static void list_chain(search *self, const frame *last)
{
    self->chain.count = 0;
    for (const frame *at = last; at; at = at->shallower) {
        const vis_portal *const taken = &self->graph->portals[at->taken];
        BSP_PUSH(self->job->scratch, self->chain,
                 at->growing == OUTWARD ? taken : &self->graph->portals[taken->twin]);
    }
}

/* Whether a line may leave the job's cluster by one portal and enter `target` against the other.
 * If not, `blocking` lists the clusters for which it would be worth trying again. */
static bool search_between(search *self, uint32_t target, const vis_portal *const portals[2])
{
    self->pair = (vis_pair){self->job->row, target};
    self->blocking.count = self->length = 0;
    frame *const first = &self->first;
    if (!bound_lines_between(&first->bounds, portals))
        return false;
    if (portals[OUTWARD]->to == portals[INWARD]->to)
        return true;

    for (int end = 0; end < 2; end++) {
        first->clusters[end] = portals[end]->to;
        first->exits[end] = (bsp_range){0, 0};
        enter(self, portals[end]->to);
        enter(self, end == OUTWARD ? self->pair.from : self->pair.to);
    }
    first->has_both_lists = false;
    first->entered_before = 0;
    const frame *const last = join_chain(self);
    if (last && !self->is_cut_short) {
        list_chain(self, last);
        self->length = self->entered.count;
    }
    leave_all_but(self, 0);
    for (uint32_t i = 0; i < self->blocking.count; i++)
        self->job->marks[self->blocking.items[i]] ^= BLOCKING;
    return last;
}

#endif
