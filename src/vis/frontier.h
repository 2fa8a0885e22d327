/* Which searches a row needs in a round. Part of the kernel.
 *
 * If a line shows a pair that is not yet known, take its shortest such stretch, from room T through
 * K and later L into room A. Then K is known to see A, T is known to see L, and both ends are known
 * to see every room between. So only pairs of doors on this frontier need a search, each once: in
 * the round after the later of those two facts became known. When a round finds nothing, no line
 * is missing. */
#ifndef BSP_VIS_FRONTIER_H
#define BSP_VIS_FRONTIER_H

#include "vis/search.h"

/* Of a symmetric pair, the lower row does the work. */
KERNEL_INLINE bool is_wanted(const row_job *job, uint32_t target)
{
    const round_state *const state = job->state;
    return (!state->maze.two_way | (target > job->row)) &
           !row_has(matrix_row(&state->known, job->row), target) & !(job->marks[target] & SIGHTED);
}

static void try_doors(search *self, uint32_t out, uint32_t target, uint32_t in)
{
    row_job *const job = self->job;
    const door *const doors[2] = {&self->maze->doors[out], &self->maze->doors[in]};
    if (job->marks[target] & SIGHTED)
        return;
    if (search_between(self, target, doors)) {
        job->marks[target] |= SIGHTED;
        BSP_PUSH(job->scratch, job->found, (sighting){job->row, target});
        return;
    }
    for (uint32_t i = 0; i < self->in_the_way.count; i++)
        BSP_PUSH(job->scratch, job->postponed, (postponed){{out, in}, self->in_the_way.items[i]});
}

/* K, beyond the door `out`, has come to see the target: tries every L that T saw before. */
static void try_target(search *self, uint32_t out, uint32_t target)
{
    const row_job *const job = self->job;
    const uint64_t *const seen = matrix_row(&job->state->known, job->row);
    const door *const way = &self->maze->doors[out];
    const bsp_range blocks = self->maze->rooms[target].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const door_block *const block = &self->maze->blocks[i];
        uint32_t facing =
            block->open[INWARD] & doors_facing(block, &way->shape, way->corner_count, way->margin);
        for (; facing; facing &= facing - 1) {
            const uint32_t in = block->first_door + (uint32_t)__builtin_ctz(facing);
            const uint32_t last = self->maze->doors[in].to;
            if (row_has(seen, last) & !(job->marks[last] & IN_THE_NEWS))
                try_doors(self, out, target, in);
        }
    }
}

/* Before the first round, all that a neighbour sees is news. */
static void try_all_of_neighbour(search *self, uint32_t out)
{
    const row_job *const job = self->job;
    const sight_matrix *const known = &job->state->known;
    const uint32_t neighbour = self->maze->doors[out].to;
    const uint64_t *const own = matrix_row(known, job->row);
    const uint64_t *const theirs = matrix_row(known, neighbour);
    const bsp_range span = known->spans[neighbour];
    for (uint32_t word = span.first; word < bsp_range_end(span); word++) {
        for (uint64_t bits = theirs[word] & ~own[word]; bits; bits &= bits - 1) {
            const uint32_t target = word * WORD_BITS + (uint32_t)__builtin_ctzll(bits);
            if (is_wanted(job, target))
                try_target(self, out, target);
        }
    }
}

static void try_news_of_neighbour(search *self, uint32_t out)
{
    const round_state *const state = self->job->state;
    const bsp_range news = state->row_news[self->maze->doors[out].to];
    for (uint32_t i = news.first; i < bsp_range_end(news); i++)
        if (is_wanted(self->job, state->news[i].to))
            try_target(self, out, state->news[i].to);
}

/* T has come to see L, beyond the door `in`: tries every K that sees the target. */
static void try_entrance(search *self, uint32_t target, uint32_t in)
{
    const row_job *const job = self->job;
    const door *const way = &self->maze->doors[in];
    const bsp_range blocks = self->maze->rooms[job->row].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const door_block *const block = &self->maze->blocks[i];
        uint32_t facing =
            block->open[OUTWARD] & doors_facing(block, &way->shape, way->corner_count, way->margin);
        for (; facing; facing &= facing - 1) {
            const uint32_t out = block->first_door + (uint32_t)__builtin_ctz(facing);
            if (row_has(matrix_row(&job->state->known, self->maze->doors[out].to), target))
                try_doors(self, out, target, in);
        }
    }
}

static void try_beyond(search *self, uint32_t last)
{
    const room *const here = &self->maze->rooms[last];
    for (uint32_t i = here->doors.first; i < bsp_range_end(here->doors); i++) {
        const door *const way = &self->maze->doors[i];
        if (is_wanted(self->job, way->to) && maze_is_open(self->maze, here, i, OUTWARD))
            try_entrance(self, way->to, way->twin);
    }
}

/* Runs again the searches that a room is no longer in the way of, and hands on the others. */
static void try_waiting(search *self)
{
    row_job *const job = self->job;
    const round_state *const state = job->state;
    const bsp_range mine = state->row_waiting[job->row];
    if (mine.count == 0)
        return;
    const postponed *const end = state->waiting + bsp_range_end(mine);
    for (const postponed *next = state->waiting + mine.first; next < end;) {
        const postponed *const first = next;
        const uint32_t target = maze_room_behind(self->maze, &self->maze->doors[first->doors[1]]);
        bool due = false;
        for (; next < end && next->doors[0] == first->doors[0] && next->doors[1] == first->doors[1];
             next++)
            due |= both_ends_see(state, job->row, next->room, target);
        if (!is_wanted(job, target))
            continue;
        if (due)
            try_doors(self, first->doors[0], target, first->doors[1]);
        else
            for (const postponed *kept = first; kept < next; kept++)
                BSP_PUSH(job->scratch, job->postponed, *kept);
    }
}

static void search_frontier(row_job *job)
{
    const round_state *const state = job->state;
    search self;
    self.job = job;
    self.maze = &state->maze;
    self.first.shallower = self.first.deeper = NULL;
    self.exits = self.in_the_way = (bsp_indices){0};

    const bsp_range news = state->row_news[job->row];
    for (uint32_t i = news.first; i < bsp_range_end(news); i++)
        job->marks[state->news[i].to] |= IN_THE_NEWS;

    try_waiting(&self);
    const room *const here = &state->maze.rooms[job->row];
    for (uint32_t out = here->doors.first; out < bsp_range_end(here->doors); out++) {
        if (!maze_is_open(&state->maze, here, out, OUTWARD))
            continue;
        if (state->round == 0)
            try_all_of_neighbour(&self, out);
        else
            try_news_of_neighbour(&self, out);
    }
    for (uint32_t i = news.first; i < bsp_range_end(news); i++)
        try_beyond(&self, state->news[i].to);

    for (uint32_t i = news.first; i < bsp_range_end(news); i++)
        job->marks[state->news[i].to] = 0;
    for (uint32_t i = 0; i < job->found.count; i++)
        job->marks[job->found.items[i].to] = 0;
}

#endif
