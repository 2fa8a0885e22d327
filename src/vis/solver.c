/* Rounds of rays while they pay, then rounds of searches until one finds nothing.
 *
 * Rows run side by side and read only what was known before they started. What they find is merged
 * afterwards in their order, so no result depends on the threads. */
#include "vis/solver.h"

#include <string.h>

#include "common/base/parallel.h"
#include "vis/shafts.h"

enum {
    RAY_BATCH = 512,   /* Rows. Later batches aim by what earlier ones found. */
    SEARCH_BATCH = 512 /* Rows for each worker. */
};

/* Only dense slivers come near the full limit. With the fast one, any chain that can start at
 * both ends counts as visible. */
static const vis_effort full_effort = {.step_limit = 1 << 12, .most_rays_per_pair = 6};
static const vis_effort fast_effort = {.step_limit = 0, .most_rays_per_pair = 1};

static bsp_vis_kernel choose_kernel(bool portable)
{
#ifdef __x86_64__
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return bsp_vis_avx2_kernel();
#endif
    (void)portable;
    return bsp_vis_portable_kernel();
}

static bool set_bit(vis_matrix *matrix, uint32_t row, uint32_t column)
{
    const uint32_t word = column / WORD_BITS;
    if (vis_row_has(vis_matrix_row(matrix, row), column))
        return false;
    matrix->words[(size_t)row * matrix->row_words + word] |= UINT64_C(1) << column % WORD_BITS;
    bsp_range *const span = &matrix->spans[row];
    const uint32_t first = BSP_MIN(span->first, word);
    *span = (bsp_range){first, BSP_MAX(bsp_range_end(*span), word + 1) - first};
    return true;
}

bool bsp_vis_mark_visible(bsp_vis *vis, vis_pair pair)
{
    vis_matrix *const known = &vis->state.known;
    const bool is_new = set_bit(known, pair.from, pair.to);
    if (is_new && vis->state.graph.two_way)
        set_bit(known, pair.to, pair.from);
    return is_new;
}

static void mark_neighbours(bsp_vis *vis)
{
    const vis_graph *const graph = &vis->state.graph;
    for (uint32_t i = 0; i < graph->cluster_count; i++)
        vis->state.known.spans[i] = (bsp_range){i / WORD_BITS, 1};
    for (uint32_t i = 0; i < graph->cluster_count; i++) {
        const vis_cluster *const cluster = &graph->clusters[i];
        bsp_vis_mark_visible(vis, (vis_pair){i, i});
        for (uint32_t portal = cluster->portals.first; portal < bsp_range_end(cluster->portals);
             portal++)
            if (vis_is_open(graph, cluster, portal, OUTWARD))
                bsp_vis_mark_visible(vis, (vis_pair){i, graph->portals[portal].to});
    }
}

/* Padded, so that no two workers write to one cache line. */
static size_t marks_size(const vis_graph *graph)
{
    return (size_t)graph->cluster_count + BSP_CACHE_LINE;
}

/* A mesh in which too much is in sight for searches is done at once, with the bound from shafts. */
static void start_on_mesh(bsp_vis *vis, const bsp_portal_graph *graph, bool fast)
{
    vis_matrix *const known = &vis->state.known;
    if (bsp_bound_by_shafts(vis, graph->sees_all, fast))
        vis->position.stage = STAGE_DONE;
    for (uint32_t row = 0; row < graph->cluster_count; row++) {
        if (!graph->sees_all[row] || vis->state.graph.two_way)
            continue;
        uint64_t *const words = known->words + (size_t)row * known->row_words;
        memset(words, 0xff, known->row_words * sizeof *words);
        words[known->row_words - 1] >>= -graph->cluster_count % WORD_BITS;
        known->spans[row] = (bsp_range){0, known->row_words};
    }
}

bsp_vis *bsp_vis_start(bsp_arena *arena, const bsp_portal_graph *graph,
                       const bsp_vis_options *options)
{
    bsp_vis *const vis = BSP_NEW(arena, bsp_vis, 1);
    const uint32_t rows = graph->cluster_count;
    const uint32_t row_words = (rows + WORD_BITS - 1) / WORD_BITS;
    *vis = (bsp_vis){.arena = arena,
                     .kernel = choose_kernel(options->portable),
                     .workers = bsp_worker_count(options->workers),
                     .state = {.graph = bsp_vis_graph_new(arena, graph),
                               .known = {BSP_NEW_ZEROED(arena, uint64_t, (size_t)rows * row_words),
                                         row_words, BSP_NEW(arena, bsp_range, rows)},
                               .effort = options->fast ? fast_effort : full_effort}};
    vis->marks = bsp_alloc_zeroed(arena, vis->workers, marks_size(&vis->state.graph));
    mark_neighbours(vis);
    if (graph->sees_all)
        start_on_mesh(vis, graph, options->fast);
    return vis;
}

/* Turns counts into ranges that are still empty, and returns the sum. */
static uint32_t counts_to_ranges(bsp_range *ranges, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t share = ranges[i].count;
        ranges[i] = (bsp_range){total, 0};
        total += share;
    }
    return total;
}

static void index_new_pairs(bsp_arena *arena, const vis_pairs *found, round_state *state)
{
    const bool two_way = state->graph.two_way;
    bsp_range *const rows = BSP_NEW_ZEROED(arena, bsp_range, state->graph.cluster_count);
    for (uint32_t i = 0; i < found->count; i++) {
        rows[found->items[i].from].count++;
        rows[found->items[i].to].count += two_way;
    }
    vis_pair *const new_pairs =
        BSP_NEW(arena, vis_pair, counts_to_ranges(rows, state->graph.cluster_count));
    for (uint32_t i = 0; i < found->count; i++) {
        const vis_pair pair = found->items[i];
        new_pairs[rows[pair.from].first + rows[pair.from].count++] = pair;
        if (two_way)
            new_pairs[rows[pair.to].first + rows[pair.to].count++] = (vis_pair){pair.to, pair.from};
    }
    state->new_pairs = new_pairs;
    state->row_new_pairs = rows;
}

static void index_deferred(bsp_arena *arena, const deferred_searches *deferred, round_state *state)
{
    const vis_graph *const graph = &state->graph;
    bsp_range *const rows = BSP_NEW(arena, bsp_range, graph->cluster_count);
    uint32_t next = 0;
    for (uint32_t row = 0; row < graph->cluster_count; row++) {
        const uint32_t first = next;
        while (next < deferred->count &&
               deferred->items[next].portals[OUTWARD] < bsp_range_end(graph->clusters[row].portals))
            next++;
        rows[row] = (bsp_range){first, next - first};
    }
    state->deferred = deferred->items;
    state->row_deferred = rows;
}

void bsp_vis_open_round(bsp_vis *vis)
{
    bsp_arena_free(vis->round_arena);
    vis->round_arena = bsp_arena_child(vis->arena);
    vis->state.round = vis->position.round;
    index_new_pairs(vis->round_arena, &vis->last.found, &vis->state);
    index_deferred(vis->round_arena, &vis->last.deferred, &vis->state);
}

typedef struct batch {
    const bsp_vis *vis;
    row_job *jobs;
} batch;

static void run_row(void *context, uint32_t index, const bsp_worker *worker)
{
    const batch *const work = context;
    const bsp_vis *const vis = work->vis;
    row_job job = {.state = &vis->state,
                   .row = vis->position.row + index,
                   .scratch = worker->scratch,
                   .marks = vis->marks + worker->number * marks_size(&vis->state.graph)};
    if (vis->position.stage == STAGE_RAYS)
        vis->kernel.cast_rays(&job);
    else
        vis->kernel.search_frontier(&job);
    job.found.items =
        bsp_alloc_copy(worker->keep, job.found.items, job.found.count, sizeof(vis_pair));
    job.deferred.items = bsp_alloc_copy(worker->keep, job.deferred.items, job.deferred.count,
                                        sizeof(deferred_search));
    work->jobs[index] = job;
}

static void merge_rays(bsp_vis *vis, const row_job *job)
{
    vis->position.rays += job->rays;
    for (uint32_t i = 0; i < job->found.count; i++)
        vis->position.gained += bsp_vis_mark_visible(vis, job->found.items[i]);
}

void bsp_vis_add_results(bsp_vis *vis, round_results *results, const vis_pair *found,
                         uint32_t found_count, const deferred_search *searches,
                         uint32_t search_count)
{
    memcpy(BSP_EXTEND(vis->arena, results->found, found_count), found, found_count * sizeof *found);
    memcpy(BSP_EXTEND(vis->arena, results->deferred, search_count), searches,
           search_count * sizeof *searches);
}

static void merge_searches(bsp_vis *vis, const row_job *job)
{
    bsp_vis_add_results(vis, &vis->current, job->found.items, job->found.count, job->deferred.items,
                        job->deferred.count);
}

static vis_position after_rays(const bsp_vis *vis)
{
    const vis_position *const position = &vis->position;
    if (position->gained * vis->state.effort.most_rays_per_pair > position->rays)
        return (vis_position){.stage = STAGE_RAYS, .round = position->round + 1};
    return (vis_position){.stage = STAGE_SEARCHES};
}

static vis_position after_searches(bsp_vis *vis)
{
    const round_results finished = vis->current;
    for (uint32_t i = 0; i < finished.found.count; i++)
        bsp_vis_mark_visible(vis, finished.found.items[i]);
    vis->current = vis->last;
    vis->current.found.count = vis->current.deferred.count = 0;
    vis->last = finished;
    return (vis_position){.stage = finished.found.count > 0 ? STAGE_SEARCHES : STAGE_DONE,
                          .round = vis->position.round + 1};
}

bool bsp_vis_step(bsp_vis *vis)
{
    vis_position *const position = &vis->position;
    if (position->stage == STAGE_DONE)
        return false;
    const bool casting = position->stage == STAGE_RAYS;
    const uint32_t rows_left = vis->state.graph.cluster_count - position->row;
    const uint32_t count = BSP_MIN(rows_left, casting ? RAY_BATCH : SEARCH_BATCH * vis->workers);

    bsp_arena *const results = bsp_arena_child(vis->arena);
    batch work = {vis, BSP_NEW(results, row_job, count)};
    bsp_parallel_for(results, vis->workers, count, run_row, &work);
    for (uint32_t i = 0; i < count; i++)
        (casting ? merge_rays : merge_searches)(vis, &work.jobs[i]);
    bsp_arena_free(results);

    position->row += count;
    if (count == rows_left) {
        *position = casting ? after_rays(vis) : after_searches(vis);
        bsp_vis_open_round(vis);
    }
    return position->stage != STAGE_DONE;
}

/* Within a stage each round takes about a fixed share of the time that the one before took. */
double bsp_vis_progress(const bsp_vis *vis)
{
    static const struct {
        double start, length, decay;
    } stages[] = {[STAGE_RAYS] = {0, 0.2, 0.9}, [STAGE_SEARCHES] = {0.2, 0.8, 0.6}};
    const vis_position *const position = &vis->position;
    if (position->stage == STAGE_DONE)
        return 1;
    const double rounds =
        position->round + (double)position->row / BSP_MAX(vis->state.graph.cluster_count, 1);
    return stages[position->stage].start +
           stages[position->stage].length * (1 - pow(stages[position->stage].decay, rounds));
}

bsp_buffer bsp_vis_rows(bsp_arena *arena, const bsp_vis *vis)
{
    const vis_matrix *const known = &vis->state.known;
    const uint32_t count = vis->state.graph.cluster_count;
    const size_t row_size = bsp_pvs_row_size(count);
    bsp_buffer rows = {0};
    uint8_t *bytes = BSP_EXTEND(arena, rows, count * row_size);
    for (uint32_t row = 0; row < count; row++, bytes += row_size) {
        const uint64_t *const words = vis_matrix_row(known, row);
        for (size_t i = 0; i < row_size; i++)
            bytes[i] = (uint8_t)(words[i / sizeof *words] >> i % sizeof *words * 8);
    }
    return rows;
}
