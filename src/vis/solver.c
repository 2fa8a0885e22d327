/* The driver of vis: rounds of rays while they pay, then rounds of searches until one finds
 * nothing.
 *
 * Rows run side by side and read only what was known before they started. What they find is merged
 * afterwards in their order, so no result depends on the threads. */
#include "vis/solver.h"

#include <string.h>

#include "common/base/parallel.h"
#include "vis/cluster_mask.h"
#include "vis/shafts.h"

enum {
    /* Rows. Later batches aim by what earlier ones found, and search with the budget that they
       left. */
    BATCH = 512,
    ROWS_PER_JOB = 4,
    /* Rays go on until they cost this many for each new pair; searches are cheaper from there. */
    MOST_RAYS_PER_PAIR = 4,
    /* Deferred searches seldom fall due, so they are looked through only once in this many rounds,
       unless they are so many that their memory matters. */
    ROUNDS_PER_REVIEW = 8,
    MANY_DEFERRED = 1 << 18
};

/* The budget, in steps. A step tests one portal. Real maps take about 20 for each visible pair, a
 * hall of thousands of pillars 35, and open terrain hundreds. Searches that are cut short make more
 * pairs to search from, so that pays only well past the usual. */
enum { FREE_STEPS = 1 << 24, STEPS_PER_PAIR = 48, FULL_STEP_LIMIT = 4096 };

static uint32_t step_limit(const bsp_vis *vis)
{
    const bool is_within_budget =
        vis->position.work < FREE_STEPS + STEPS_PER_PAIR * vis->position.pairs;
    return !vis->fast && (vis->thorough || is_within_budget) ? FULL_STEP_LIMIT : 0;
}

bool bsp_vis_ran_over_budget(const bsp_vis *vis)
{
    return vis->position.over_budget;
}

void bsp_vis_mark_visible(bsp_vis *vis, vis_pair pair)
{
    vis_matrix *const known = &vis->state.known;
    vis->position.pairs += !vis_row_has(vis_matrix_row(known, pair.from), pair.to);
    vis_matrix_add(known, pair.from, pair.to / WORD_BITS, UINT64_C(1) << pair.to % WORD_BITS);
    if (vis->state.graph.two_way)
        vis_matrix_add(known, pair.to, pair.from / WORD_BITS, UINT64_C(1) << pair.from % WORD_BITS);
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
                     .kernel = options->portable || !bsp_has_avx2() ? bsp_vis_portable_kernel()
                                                                    : bsp_vis_avx2_kernel(),
                     .fast = options->fast,
                     .thorough = options->thorough,
                     .workers = bsp_worker_count(options->workers),
                     .state = {.graph = bsp_vis_graph_new(arena, graph),
                               .known = {BSP_NEW_ZEROED(arena, uint64_t, (size_t)rows * row_words),
                                         row_words, BSP_NEW(arena, bsp_range, rows)}}};
    vis->marks = bsp_alloc_zeroed(arena, vis->workers, marks_size(&vis->state.graph));
    vis->is_reviewed = BSP_NEW_ZEROED(arena, bool, rows);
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
    uint32_t *const seen =
        BSP_NEW(arena, uint32_t, counts_to_ranges(rows, state->graph.cluster_count));
    for (uint32_t i = 0; i < found->count; i++) {
        const vis_pair pair = found->items[i];
        seen[rows[pair.from].first + rows[pair.from].count++] = pair.to;
        if (two_way)
            seen[rows[pair.to].first + rows[pair.to].count++] = pair.from;
    }
    state->newly_seen = seen;
    state->row_newly_seen = rows;
}

static void index_due(bsp_arena *arena, const search_list *due, round_state *state)
{
    bsp_range *const rows = BSP_NEW_ZEROED(arena, bsp_range, state->graph.cluster_count);
    for (uint32_t i = 0; i < due->count; i++)
        rows[vis_pair_of_search(&state->graph, due->items[i]).from].count++;
    search_ends *const sorted =
        BSP_NEW(arena, search_ends, counts_to_ranges(rows, state->graph.cluster_count));
    for (uint32_t i = 0; i < due->count; i++) {
        bsp_range *const row = &rows[vis_pair_of_search(&state->graph, due->items[i]).from];
        sorted[row->first + row->count++] = due->items[i];
    }
    state->due = sorted;
    state->row_due = rows;
}

void bsp_vis_open_round(bsp_vis *vis)
{
    bsp_arena_free(vis->round_arena);
    vis->round_arena = bsp_arena_child(vis->arena);
    vis->state.round = vis->position.round;
    index_new_pairs(vis->round_arena, &vis->new_pairs, &vis->state);
    index_due(vis->round_arena, &vis->due, &vis->state);
}

typedef struct batch {
    const bsp_vis *vis;
    bsp_range rows;
    row_job *jobs;
} batch;

static void run_job(void *context, uint32_t index, const bsp_worker *worker)
{
    const batch *const work = context;
    const bsp_vis *const vis = work->vis;
    const uint32_t first = work->rows.first + index * ROWS_PER_JOB;
    row_job job = {
        .state = &vis->state,
        .rows = {first, BSP_MIN(bsp_range_end(work->rows) - first, (uint32_t)ROWS_PER_JOB)},
        .scratch = worker->scratch,
        .marks = vis->marks + worker->number * marks_size(&vis->state.graph)};
    if (vis->position.stage == STAGE_RAYS)
        vis->kernel.cast_rays(&job);
    else
        vis->kernel.search_frontier(&job);
    BSP_DETACH(worker->keep, job.deferred.searches);
    BSP_DETACH(worker->keep, job.deferred.blocking);
    BSP_DETACH(worker->keep, job.lines);
    work->jobs[index] = job;
}

/* Searches follow up each new pair, whereas rays need only their number. */
static void add_new_pairs(bsp_vis *vis, uint32_t row, uint32_t word, uint64_t bits)
{
    vis_matrix *const known = &vis->state.known;
    vis_matrix_add(known, row, word, bits);
    for (; bits; bits &= bits - 1) {
        const uint32_t column = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
        vis->position.pairs++;
        vis->position.gained++;
        vis->is_reviewed[row] = vis->is_reviewed[column] = false;
        if (vis->state.graph.two_way)
            vis_matrix_add(known, column, row / WORD_BITS, UINT64_C(1) << row % WORD_BITS);
        if (vis->position.stage == STAGE_SEARCHES)
            BSP_PUSH(vis->arena, vis->found, (vis_pair){row, column});
    }
}

/* Marks each cluster of a line as seeing those that follow it. */
static void mark_line(bsp_vis *vis, cluster_mask *mask, const uint32_t *line, uint32_t count)
{
    while (count-- > 0) {
        const uint64_t *const seen = vis_matrix_row(&vis->state.known, line[count]);
        for (uint32_t i = 0; i < mask->count; i++) {
            const uint32_t word = mask->used[i];
            const uint64_t unknown = mask->words[word] & ~seen[word];
            if (unknown)
                add_new_pairs(vis, line[count], word, unknown);
        }
        cluster_mask_add(mask, line[count]);
    }
    cluster_mask_clear(mask);
}

static void merge_job(bsp_vis *vis, cluster_mask *mask, const row_job *job)
{
    vis->position.work += job->work;
    const bsp_indices *const lines = &job->lines;
    for (uint32_t at = 0; at < lines->count; at += 1 + lines->items[at])
        mark_line(vis, mask, lines->items + at + 1, lines->items[at]);
    const deferred_searches *const more = &job->deferred;
    BSP_APPEND(vis->arena, vis->deferred.searches, more->searches.items, more->searches.count);
    BSP_APPEND(vis->arena, vis->deferred.blocking, more->blocking.items, more->blocking.count);
}

static void finish_rays(bsp_vis *vis)
{
    vis_position *const position = &vis->position;
    const uint64_t rays_per_pair = vis->fast ? 1 : MOST_RAYS_PER_PAIR;
    const bool pays = position->gained * rays_per_pair > position->work;
    *position = (vis_position){.pairs = position->pairs,
                               .stage = pays ? STAGE_RAYS : STAGE_SEARCHES,
                               .round = pays ? position->round + 1 : 0};
}

/* By portal: whether a search from it may have been settled or unblocked since the last review.
 * Where sight is symmetric, that depends only on the rows of its two ends. */
static const bool *take_changes(bsp_arena *arena, bsp_vis *vis)
{
    const vis_graph *const graph = &vis->state.graph;
    bool *const changed = BSP_NEW(arena, bool, graph->portal_count);
    for (uint32_t row = 0; row < graph->cluster_count; row++) {
        const bsp_range portals = graph->clusters[row].portals;
        memset(changed + portals.first, !vis->is_reviewed[row] || !graph->two_way, portals.count);
        vis->is_reviewed[row] = true;
    }
    return changed;
}

/* Drops the deferred searches whose pair is known, and moves those that could now succeed to
 * `due`. */
static void review_deferred(bsp_vis *vis)
{
    const bool *const changed = take_changes(vis->round_arena, vis);
    const deferred_searches all = vis->deferred;
    deferred_searches *const kept = &vis->deferred;
    kept->searches.count = kept->blocking.count = 0;
    const uint32_t *next = all.blocking.items;
    for (uint32_t i = 0; i < all.searches.count; i++) {
        const search_ends search = all.searches.items[i];
        const uint32_t *const counted = next;
        next += 1 + *counted;
        if (changed[search.portals[OUTWARD]] || changed[search.portals[INWARD]]) {
            const vis_pair pair = vis_pair_of_search(&vis->state.graph, search);
            if (vis_row_has(vis_matrix_row(&vis->state.known, pair.from), pair.to))
                continue;
            bool is_due = false;
            for (const uint32_t *cluster = counted + 1; cluster < next; cluster++)
                is_due |= vis_both_see(&vis->state, pair, *cluster);
            if (is_due) {
                BSP_PUSH(vis->arena, vis->due, search);
                continue;
            }
        }
        kept->searches.items[kept->searches.count++] = search;
        for (const uint32_t *word = counted; word < next; word++)
            kept->blocking.items[kept->blocking.count++] = *word;
    }
}

static void finish_searches(bsp_vis *vis)
{
    vis_position *const position = &vis->position;
    const vis_pairs found = vis->found;
    vis->found = vis->new_pairs;
    vis->found.count = vis->due.count = 0;
    vis->new_pairs = found;
    position->row = 0;
    const uint32_t deferred = vis->deferred.searches.count;
    const bool would_free_much = deferred > MANY_DEFERRED && found.count > deferred / 16;
    if (++position->round % ROUNDS_PER_REVIEW == 0 || found.count == 0 || would_free_much)
        review_deferred(vis);
    if (found.count == 0 && vis->due.count == 0)
        position->stage = STAGE_DONE;
}

bool bsp_vis_step(bsp_vis *vis)
{
    vis_position *const position = &vis->position;
    if (position->stage == STAGE_DONE)
        return false;
    const uint32_t rows_left = vis->state.graph.cluster_count - position->row;
    const uint32_t count = BSP_MIN(rows_left, (uint32_t)BATCH);
    vis->state.step_limit = step_limit(vis);
    position->over_budget |= vis->state.step_limit == 0 && !vis->fast;

    bsp_arena *const results = bsp_arena_child(vis->arena);
    const uint32_t job_count = (count + ROWS_PER_JOB - 1) / ROWS_PER_JOB;
    batch work = {vis, {position->row, count}, BSP_NEW(results, row_job, job_count)};
    bsp_parallel_for(results, vis->workers, job_count, run_job, &work);
    cluster_mask mask = cluster_mask_new(results, &vis->state.known);
    for (uint32_t i = 0; i < job_count; i++)
        merge_job(vis, &mask, &work.jobs[i]);
    bsp_arena_free(results);

    position->row += count;
    if (count == rows_left) {
        (position->stage == STAGE_RAYS ? finish_rays : finish_searches)(vis);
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
