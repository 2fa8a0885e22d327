/* Portal flow: whether any line runs from one portal to another.
 *
 * The search grows a chain of portals from both ends until they meet, always at the end that has
 * fewer ways to go on. What hides one portal from another is mostly close to one of them, so most
 * searches fail within two steps. A chain may only pass clusters that both ends are known to see.
 */
#ifndef BSP_VIS_KERNEL_FLOW_INC
#define BSP_VIS_KERNEL_FLOW_INC

#include "vis/kernel.h"
#include "vis/kernel/separators.inc"

enum cluster_marks {
    ON_CHAIN = 1 << 0,
    BLOCKING = 1 << 1,
    FOUND_VISIBLE = 1 << 2,
    NEWLY_VISIBLE = 1 << 3
};

/* The last portal at one end of the chain. The two ends face each other. */
typedef struct chain_end {
    polygon pass; /* The part of the portal that lines may still cross. */
    separators edges;
    vis_plane plane;
    uint32_t cluster; /* That the portal leads into. */
} chain_end;

/* The least shares of a polygon that are worth cutting off. Looser polygons make each step cheaper,
 * but let long chains through that no line follows. */
#define LEAST_CUT_OF_PASS (1.0f / 48)
#define LEAST_CUT_OF_GOAL (1.0f / 4)

/* The count of exits that have not been listed yet. */
#define UNLISTED BSP_NONE

/* One level of the depth-first search. */
typedef struct frame {
    chain_end newest;
    chain_end narrowed; /* The other end, if lines through the newest reach only a part of it. */
    separators hull;    /* Around the lines between the ends. */
    const chain_end *ends[2]; /* By direction. */
    bsp_range exits[2];       /* In the search's exits: the portals by which each end may go on. */
    vis_direction growing;    /* The end whose exits are being tried, and used up. */
    float margin;             /* The least of the chain's portals. */
    uint32_t exits_end;
    uint32_t taken; /* The exit being tried. */
    struct frame *shallower, *deeper;
} frame;

typedef struct search {
    row_job *job;
    const vis_graph *graph;
    uint32_t target;
    chain_end roots[2];
    frame first;
    bsp_indices exits;
    bsp_indices blocking;                /* Clusters passed over as not yet known to be visible. */
    BSP_ARRAY(const vis_portal *) chain; /* Of a search that joined; all lead toward the target. */
} search;

static void start_searching(search *self, row_job *job)
{
    self->job = job;
    self->graph = &job->state->graph;
    self->first.shallower = self->first.deeper = NULL;
    self->exits = self->blocking = (bsp_indices){0};
    BSP_FORGET(self->chain);
}

/* Keeps the portals of a list that reach into the hull, and returns how many they are. */
KERNEL_INLINE uint32_t keep_in_hull(const search *self, const frame *at, const uint32_t *portals,
                                    uint32_t count, uint32_t *kept)
{
    self->job->work += count;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vis_portal *const portal = &self->graph->portals[portals[i]];
        kept[kept_count] = portals[i];
        kept_count += !separators_exclude(&at->hull, &portal->shape, portal->corner_count,
                                          BSP_MIN(at->margin, portal->margin));
    }
    return kept_count;
}

/* Keeps the portals that lead into a cluster where the chain may go. */
KERNEL_INLINE uint32_t keep_visible_to_both(search *self, uint32_t goal, uint32_t *portals,
                                            uint32_t count)
{
    row_job *const job = self->job;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = self->graph->portals[portals[i]].to;
        if (job->marks[next] & (ON_CHAIN | BLOCKING) && next != goal)
            continue;
        if (vis_both_see(job->state, (vis_pair){job->row, self->target}, next)) {
            portals[kept_count++] = portals[i];
        } else {
            job->marks[next] |= BLOCKING;
            BSP_PUSH(job->scratch, self->blocking, next);
        }
    }
    return kept_count;
}

static void list_exits(search *self, frame *at, vis_direction end)
{
    const vis_cluster *const cluster = &self->graph->clusters[at->ends[end]->cluster];
    const chain_end *const far = at->ends[!end];
    self->exits.count = at->exits_end;
    BSP_RESERVE(self->job->scratch, self->exits, cluster->portals.count);
    uint32_t *const portals = self->exits.items + at->exits_end;
    uint32_t count = 0;
    for (uint32_t i = cluster->blocks.first; i < bsp_range_end(cluster->blocks); i++) {
        const vis_portal_block *const block = &self->graph->blocks[i];
        if (cluster->blocks.count > 1 && separators_exclude_box(&at->hull, &block->bounds))
            continue;
        uint32_t facing =
            block->open[end] & portals_facing(block, &far->pass.shape, far->pass.count, at->margin);
        for (; facing; facing &= facing - 1)
            portals[count++] = block->first_portal + (uint32_t)__builtin_ctz(facing);
    }
    count = keep_in_hull(self, at, portals, count, portals);
    count = keep_visible_to_both(self, far->cluster, portals, count);
    at->exits[end] = (bsp_range){at->exits_end, count};
    at->exits_end += count;
}

/* Drops from an inherited list the exits that the narrower hull now excludes. */
static void refilter_exits(search *self, frame *at, vis_direction end)
{
    const bsp_range before = at->exits[end];
    self->exits.count = at->exits_end;
    BSP_RESERVE(self->job->scratch, self->exits, before.count);
    uint32_t *const items = self->exits.items;
    const uint32_t count =
        keep_in_hull(self, at, items + before.first, before.count, items + at->exits_end);
    at->exits[end] = (bsp_range){at->exits_end, count};
    at->exits_end += count;
}

/* Sets up the first frame. Returns false if the portals do not face each other. */
static bool start_chain(search *self, const vis_portal *const portals[2])
{
    frame *const at = &self->first;
    at->margin = BSP_MIN(portals[OUTWARD]->margin, portals[INWARD]->margin);
    for (int end = 0; end < 2; end++) {
        chain_end *const root = &self->roots[end];
        polygon_set(&root->pass, &portals[end]->shape, portals[end]->corner_count);
        if (!polygon_keep_front(&root->pass, portals[!end]->plane, at->margin))
            return false;
        root->plane = portals[end]->plane;
        root->cluster = portals[end]->to;
        at->ends[end] = root;
    }
    separators halves[2];
    for (int end = 0; end < 2; end++) {
        chain_end *const root = &self->roots[end];
        edge_planes_of(&root->edges, &root->pass, root->plane);
        separators_between(&halves[end], &root->edges, root->plane, &self->roots[!end].pass,
                           at->margin);
    }
    separators_join(&at->hull, &halves[0], &halves[1]);
    return true;
}

/* Makes the part of a portal that lines can reach the new frame's pass, if there is such a part. */
KERNEL_INLINE bool reach_portal(const search *self, const frame *at, const vis_portal *portal,
                                frame *next)
{
    const vis_direction end = at->growing;
    const float margin = next->margin = BSP_MIN(at->margin, portal->margin);
    polygon *const pass = &next->newest.pass;
    polygon_set(pass, &portal->shape, portal->corner_count);
    return polygon_keep_inside(pass, &at->hull, margin, LEAST_CUT_OF_PASS) != CLIPPED_AWAY &&
           polygon_keep_front(pass, at->ends[!end]->plane, margin) &&
           polygon_keep_front(pass, self->roots[end].plane, margin);
}

/* Completes the frame beyond a portal. Returns false if the lines from the first portal
 * through this one miss the other end. */
KERNEL_INLINE bool pass_portal(const search *self, const frame *at, const vis_portal *portal,
                               frame *next)
{
    const vis_direction end = at->growing;
    const float margin = next->margin;
    const chain_end *const root = &self->roots[end];
    const chain_end *far = at->ends[!end];
    chain_end *const near = &next->newest;
    polygon source;
    polygon *const goal = &next->narrowed.pass;
    polygon_set(&source, &root->pass.shape, root->pass.count);
    polygon_set(goal, &far->pass.shape, far->pass.count);
    if (!polygon_keep_front(&source, plane_reversed(portal->plane), margin) ||
        !polygon_keep_front(goal, portal->plane, margin))
        return false;

    edge_planes_of(&near->edges, &near->pass, portal->plane);
    separators beam;
    separators_beyond(&beam, &source, &near->edges, portal->plane, margin);
    const clip_result reached = polygon_keep_inside(goal, &beam, margin, LEAST_CUT_OF_GOAL);
    if (reached == CLIPPED_AWAY)
        return false;
    if (reached == KEPT_PART) {
        next->narrowed.plane = far->plane;
        next->narrowed.cluster = far->cluster;
        edge_planes_of(&next->narrowed.edges, goal, far->plane);
        far = &next->narrowed;
    }

    near->plane = portal->plane;
    near->cluster = portal->to;
    separators halves[2];
    separators_between(&halves[0], &near->edges, near->plane, goal, margin);
    separators_between(&halves[1], &far->edges, far->plane, &near->pass, margin);
    separators_join(&next->hull, &halves[0], &halves[1]);
    next->ends[end] = near;
    next->ends[!end] = far;
    return true;
}

/* Lists the exits of a frame that has just grown at `end`, and picks the end to grow. */
KERNEL_INLINE void choose_end(search *self, frame *at, vis_direction end)
{
    const vis_direction other = !end;
    const frame *const before = at->shallower;
    at->exits_end = before ? before->exits_end : 0;
    at->growing = end;
    list_exits(self, at, end);
    if (at->exits[end].count == 0)
        return;
    at->exits[other] = before ? before->exits[other] : (bsp_range){0, UNLISTED};
    if (at->exits[end].count == 1)
        return;
    if (at->exits[other].count == UNLISTED)
        list_exits(self, at, other);
    else
        refilter_exits(self, at, other);
    if (at->exits[other].count <= at->exits[end].count)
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

KERNEL_INLINE frame *step_back(const search *self, const frame *at)
{
    if (at->shallower)
        self->job->marks[at->newest.cluster] ^= ON_CHAIN;
    return at->shallower;
}

static bool join_chain(search *self)
{
    const uint64_t most_work = self->job->work + self->job->state->step_limit;
    const vis_cluster *const clusters = self->graph->clusters;
    frame *at = &self->first;
    choose_end(self, at,
               clusters[at->ends[INWARD]->cluster].portals.count <
                   clusters[at->ends[OUTWARD]->cluster].portals.count);
    while (at) {
        const vis_direction end = at->growing;
        bsp_range *const untried = &at->exits[end];
        if (untried->count == 0) {
            at = step_back(self, at);
            continue;
        }
        at->taken = self->exits.items[untried->first + --untried->count];
        const vis_portal *const portal = &self->graph->portals[at->taken];
        const bool joins = portal->to == at->ends[!end]->cluster;
        if (!joins && self->job->marks[portal->to] & ON_CHAIN)
            continue;
        frame *const next = frame_after(self, at);
        if (!reach_portal(self, at, portal, next))
            continue;
        if (joins || self->job->work > most_work)
            break;
        if (pass_portal(self, at, portal, next)) {
            self->job->marks[portal->to] |= ON_CHAIN;
            choose_end(self, next, end);
            at = next;
        }
    }
    const bool joined = at;
    for (; at; at = step_back(self, at)) {
        const vis_portal *const taken = &self->graph->portals[at->taken];
        BSP_PUSH(self->job->scratch, self->chain,
                 at->growing == OUTWARD ? taken : &self->graph->portals[taken->twin]);
    }
    return joined;
}

/* Whether a line may leave the job's cluster by one portal and enter `target` against the other.
 * If so, `chain` lists the portals between. If not, `blocking` lists the clusters for which it
 * would be worth trying again. */
static bool search_between(search *self, uint32_t target, const vis_portal *const portals[2])
{
    self->target = target;
    self->blocking.count = self->chain.count = 0;
    if (!start_chain(self, portals))
        return false;
    if (portals[OUTWARD]->to == portals[INWARD]->to)
        return true;

    uint8_t *const marks = self->job->marks;
    const uint32_t end_clusters[] = {self->job->row, portals[OUTWARD]->to, portals[INWARD]->to,
                                     target};
    for (size_t i = 0; i < BSP_COUNT_OF(end_clusters); i++)
        marks[end_clusters[i]] ^= ON_CHAIN;
    const bool joined = join_chain(self);
    for (size_t i = 0; i < BSP_COUNT_OF(end_clusters); i++)
        marks[end_clusters[i]] ^= ON_CHAIN;
    for (uint32_t i = 0; i < self->blocking.count; i++)
        marks[self->blocking.items[i]] ^= BLOCKING;
    return joined;
}

#endif
