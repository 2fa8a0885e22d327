/* The frontier: which pairs of portals a row must search in a round.
 *
 * If a line shows a pair that is not yet known, take its shortest such stretch, from cluster T
 * through K and later L into cluster A. Then K is known to see A, T is known to see L, and both
 * ends are known to see every cluster between. So only pairs of portals on this frontier need a
 * search, each once: in the round after the later of those two facts became known. When a round
 * finds nothing, no line is missing. */
#ifndef BSP_VIS_KERNEL_FRONTIER_INC
#define BSP_VIS_KERNEL_FRONTIER_INC

#include "vis/kernel/flow.inc"
#include "vis/kernel/stab.inc"

typedef struct queued_search {
    uint32_t out, target, in;
} queued_search;

typedef struct frontier {
    row_job *job;
    const vis_graph *graph;
    BSP_ARRAY(queued_search) queue;
    bsp_random random;
    search search;
    ray_caster caster;
} frontier;

/* Of a symmetric pair, the lower row does the work. */
KERNEL_INLINE bool is_wanted(const row_job *job, uint32_t target)
{
    const round_state *const state = job->state;
    return (!state->graph.two_way | (target > job->row)) &
           !vis_row_has(vis_matrix_row(&state->known, job->row), target);
}

/* A line that follows a long chain mostly goes on at both ends. One ray along it then shows many
 * pairs, each of which would need a search still longer. */
static void cast_along_chain(frontier *self, const vis_portal *const portals[2])
{
    enum { SHORTEST_CHAIN = 32 }; /* In clusters. */
    search *const found = &self->search;
    if (found->length < SHORTEST_CHAIN)
        return;
    BSP_PUSH(self->job->scratch, found->chain, portals[OUTWARD]);
    BSP_PUSH(self->job->scratch, found->chain, &self->graph->portals[portals[INWARD]->twin]);
    point ends[2];
    for (int end = 0; end < 2; end++)
        ends[end] = point_in(portals[end], (uint32_t)bsp_random_bits(&self->random));
    if (stab_portals(found->chain.items, found->chain.count, ends))
        cast_ray(&self->caster, portals[OUTWARD], ends[OUTWARD], ends[INWARD]);
}

static void try_portals(frontier *self, queued_search next)
{
    row_job *const job = self->job;
    const vis_portal *const portals[2] = {&self->graph->portals[next.out],
                                          &self->graph->portals[next.in]};
    if (job->marks[next.target] & FOUND_VISIBLE)
        return;
    if (search_between(&self->search, next.target, portals)) {
        job->marks[next.target] |= FOUND_VISIBLE;
        record_line(&self->caster, (uint32_t[]){job->row, next.target}, 2);
        cast_along_chain(self, portals);
        return;
    }
    const bsp_indices *const blocking = &self->search.blocking;
    if (blocking->count > 0) {
        BSP_PUSH(job->scratch, job->deferred.searches, (search_ends){{next.out, next.in}});
        vis_append_counted(job->scratch, &job->deferred.blocking, blocking->items, blocking->count);
    }
}

/* A branch on `qualifies` could not be predicted. */
KERNEL_INLINE void enqueue_if(frontier *self, bool qualifies, queued_search next)
{
    BSP_RESERVE(self->job->scratch, self->queue, 1);
    self->queue.items[self->queue.count] = next;
    self->queue.count += qualifies;
}

static void run_queue(frontier *self)
{
    const queued_search *const queue = self->queue.items;
    for (uint32_t i = 0; i < self->queue.count; i++) {
        if (i + PREFETCH_DISTANCE < self->queue.count)
            prefetch(&self->graph->portals[queue[i + PREFETCH_DISTANCE].in], sizeof(vis_portal));
        try_portals(self, queue[i]);
    }
    for (uint32_t i = 0; i < self->queue.count; i++)
        self->job->marks[queue[i].target] = 0;
}

/* K, beyond the portal `out`, has come to see the target: tries every L that T saw before. */
KERNEL_INLINE void try_target(frontier *self, uint32_t out, uint32_t target)
{
    const row_job *const job = self->job;
    const uint64_t *const seen = vis_matrix_row(&job->state->known, job->row);
    const vis_portal *const portal = &self->graph->portals[out];
    const bsp_range blocks = self->graph->clusters[target].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const vis_portal_block *const block = &self->graph->blocks[i];
        uint32_t facing =
            block->open[INWARD] &
            portals_facing(block, &portal->shape, portal->corner_count, portal->margin);
        for (; facing; facing &= facing - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(facing);
            const uint32_t last = block->to[lane];
            enqueue_if(self, vis_row_has(seen, last) & !(job->marks[last] & NEWLY_VISIBLE),
                       (queued_search){out, target, block->first_portal + lane});
        }
    }
}

/* In the first round, all that a neighbour sees counts as newly found. */
static void try_all_of_neighbour(frontier *self, uint32_t out)
{
    const row_job *const job = self->job;
    const vis_matrix *const known = &job->state->known;
    const uint32_t neighbour = self->graph->portals[out].to;
    const uint64_t *const own = vis_matrix_row(known, job->row);
    const uint64_t *const theirs = vis_matrix_row(known, neighbour);
    const bsp_range span = known->spans[neighbour];
    const uint32_t first_wanted = self->graph->two_way ? job->row / WORD_BITS : 0;
    for (uint32_t word = BSP_MAX(span.first, first_wanted); word < bsp_range_end(span); word++) {
        for (uint64_t bits = theirs[word] & ~own[word]; bits; bits &= bits - 1) {
            const uint32_t target = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
            if (is_wanted(job, target))
                try_target(self, out, target);
        }
    }
}

static void try_new_pairs_of_neighbour(frontier *self, uint32_t out)
{
    const round_state *const state = self->job->state;
    const bsp_range new_pairs = state->row_newly_seen[self->graph->portals[out].to];
    for (uint32_t i = new_pairs.first; i < bsp_range_end(new_pairs); i++)
        if (is_wanted(self->job, state->newly_seen[i]))
            try_target(self, out, state->newly_seen[i]);
}

/* T has come to see L, beyond the portal `in`: tries every K that sees the target. */
static void try_entrance(frontier *self, uint32_t target, uint32_t in)
{
    const row_job *const job = self->job;
    const vis_portal *const portal = &self->graph->portals[in];
    const bsp_range blocks = self->graph->clusters[job->row].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const vis_portal_block *const block = &self->graph->blocks[i];
        uint32_t facing =
            block->open[OUTWARD] &
            portals_facing(block, &portal->shape, portal->corner_count, portal->margin);
        for (; facing; facing &= facing - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(facing);
            enqueue_if(self,
                       vis_row_has(vis_matrix_row(&job->state->known, block->to[lane]), target),
                       (queued_search){block->first_portal + lane, target, in});
        }
    }
}

static void try_beyond(frontier *self, uint32_t last)
{
    const bsp_range blocks = self->graph->clusters[last].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const vis_portal_block *const block = &self->graph->blocks[i];
        for (uint32_t open = block->open[OUTWARD]; open; open &= open - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(open);
            if (is_wanted(self->job, block->to[lane]))
                try_entrance(self, block->to[lane],
                             self->graph->portals[block->first_portal + lane].twin);
        }
    }
}

static void try_due(frontier *self)
{
    const round_state *const state = self->job->state;
    const bsp_range own = state->row_due[self->job->row];
    for (uint32_t i = own.first; i < bsp_range_end(own); i++) {
        const search_ends due = state->due[i];
        const uint32_t target = vis_pair_of_search(self->graph, due).to;
        BSP_PUSH(self->job->scratch, self->queue,
                 (queued_search){due.portals[OUTWARD], target, due.portals[INWARD]});
    }
}

static void search_row(frontier *self)
{
    row_job *const job = self->job;
    const round_state *const state = job->state;
    const bsp_range new_pairs = state->row_newly_seen[job->row];
    for (uint32_t i = new_pairs.first; i < bsp_range_end(new_pairs); i++)
        job->marks[state->newly_seen[i]] |= NEWLY_VISIBLE;

    self->queue.count = 0;
    try_due(self);
    const vis_cluster *const cluster = &state->graph.clusters[job->row];
    for (uint32_t out = cluster->portals.first; out < bsp_range_end(cluster->portals); out++) {
        if (!vis_is_open(&state->graph, cluster, out, OUTWARD))
            continue;
        if (state->round == 0)
            try_all_of_neighbour(self, out);
        else
            try_new_pairs_of_neighbour(self, out);
    }
    for (uint32_t i = new_pairs.first; i < bsp_range_end(new_pairs); i++)
        try_beyond(self, state->newly_seen[i]);
    run_queue(self);

    for (uint32_t i = new_pairs.first; i < bsp_range_end(new_pairs); i++)
        job->marks[state->newly_seen[i]] = 0;
}

static void search_frontier(row_job *job)
{
    frontier self;
    self.job = job;
    self.graph = &job->state->graph;
    self.random = vis_job_random(job);
    BSP_FORGET(self.queue);
    start_searching(&self.search, job);
    start_casting(&self.caster, job);
    for (job->row = job->rows.first; job->row < bsp_range_end(job->rows); job->row++)
        search_row(&self);
}

#endif
