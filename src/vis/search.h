/* Whether any line runs from one door to another. Part of the kernel.
 *
 * The search grows a chain of doors from both ends until they meet, always at the end that has
 * fewer ways to go on. What hides one door from another is mostly close to one of them, so most
 * searches fail within two steps. A chain may only pass rooms that both ends are known to see. */
#ifndef BSP_VIS_SEARCH_H
#define BSP_VIS_SEARCH_H

#include "vis/beam.h"
#include "vis/kernel.h"

enum room_marks { ON_CHAIN = 1 << 0, IN_THE_WAY = 1 << 1, SIGHTED = 1 << 2, IN_THE_NEWS = 1 << 3 };

/* The last door of one end's chain. The two tips face each other. */
typedef struct tip {
    polygon pass; /* The part of the door that lines may still cross. */
    fence edges;
    fence beam[2]; /* Around the lines from the first door through the pass, unless they are one. */
    plane plane;
    uint32_t room; /* That the door leads into. */
} tip;

typedef struct frame {
    tip newest;
    fence hull[2];      /* Around the lines between the tips. */
    const tip *tips[2]; /* By heading. */
    bsp_range exits[2]; /* In the search's exits: the doors by which each tip may go on. */
    heading growing;    /* The end whose exits are being tried, and used up. */
    float margin;       /* The least of the chain's doors. */
    uint32_t exits_end;
    struct frame *shallower, *deeper;
} frame;

typedef struct search {
    row_job *job;
    const bsp_vis_layout *maze;
    uint32_t target;
    tip roots[2];
    frame first;
    bsp_indices exits;
    bsp_indices in_the_way; /* Rooms that a chain could have entered, were they known in sight. */
} search;

KERNEL_INLINE bool both_ends_see(const round_state *state, uint32_t from, uint32_t between,
                                 uint32_t to)
{
    /* With symmetry to draw on, a whole search reads just two rows. */
    const bool two_way = state->maze.two_way;
    const bool first = row_has(matrix_row(&state->known, from), between);
    const bool second =
        row_has(matrix_row(&state->known, two_way ? to : between), two_way ? between : to);
    return first && second;
}

/* Keeps the doors of a list that reach into the hull, and returns how many they are. */
KERNEL_INLINE uint32_t keep_unbarred(const search *self, const frame *at, const uint32_t *doors,
                                     uint32_t count, uint32_t *kept)
{
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const door *const way = &self->maze->doors[doors[i]];
        kept[kept_count] = doors[i];
        kept_count +=
            !fences_bar(at->hull, &way->shape, way->corner_count, BSP_MIN(at->margin, way->margin));
    }
    return kept_count;
}

/* Keeps the doors that lead into a room where the chain may go. */
KERNEL_INLINE uint32_t keep_admitted(search *self, uint32_t goal, uint32_t *doors, uint32_t count)
{
    row_job *const job = self->job;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = self->maze->doors[doors[i]].to;
        if (job->marks[next] & (ON_CHAIN | IN_THE_WAY) && next != goal)
            continue;
        if (both_ends_see(job->state, job->row, next, self->target)) {
            doors[kept_count++] = doors[i];
        } else {
            job->marks[next] |= IN_THE_WAY;
            BSP_PUSH(job->scratch, self->in_the_way, next);
        }
    }
    return kept_count;
}

static void list_exits(search *self, frame *at, heading end)
{
    const room *const here = &self->maze->rooms[at->tips[end]->room];
    const tip *const far = at->tips[!end];
    self->exits.count = at->exits_end;
    BSP_RESERVE(self->job->scratch, self->exits, here->doors.count);
    uint32_t *const doors = self->exits.items + at->exits_end;
    uint32_t count = 0;
    for (uint32_t i = here->blocks.first; i < bsp_range_end(here->blocks); i++) {
        const door_block *const block = &self->maze->blocks[i];
        uint32_t facing =
            block->open[end] & doors_facing(block, &far->pass.shape, far->pass.count, at->margin);
        for (; facing; facing &= facing - 1)
            doors[count++] = block->first_door + (uint32_t)__builtin_ctz(facing);
    }
    count = keep_unbarred(self, at, doors, count, doors);
    count = keep_admitted(self, far->room, doors, count);
    at->exits[end] = (bsp_range){at->exits_end, count};
    at->exits_end += count;
}

/* Drops from an inherited list the exits that the narrower hull now bars. */
static void review_exits(search *self, frame *at, heading end)
{
    const bsp_range before = at->exits[end];
    self->exits.count = at->exits_end;
    BSP_RESERVE(self->job->scratch, self->exits, before.count);
    uint32_t *const items = self->exits.items;
    const uint32_t count =
        keep_unbarred(self, at, items + before.first, before.count, items + at->exits_end);
    at->exits[end] = (bsp_range){at->exits_end, count};
    at->exits_end += count;
}

/* Sets up the first frame. Returns false if the doors do not face each other. */
static bool start_chain(search *self, const door *const doors[2])
{
    frame *const at = &self->first;
    at->margin = BSP_MIN(doors[OUTWARD]->margin, doors[INWARD]->margin);
    for (int end = 0; end < 2; end++) {
        tip *const root = &self->roots[end];
        polygon_set(&root->pass, &doors[end]->shape, doors[end]->corner_count);
        if (!polygon_keep_front(&root->pass, doors[!end]->plane, at->margin))
            return false;
        root->plane = doors[end]->plane;
        root->room = doors[end]->to;
        at->tips[end] = root;
    }
    for (int end = 0; end < 2; end++) {
        tip *const root = &self->roots[end];
        fence_around(&root->edges, &root->pass, root->plane);
        fence_between(&at->hull[end], &root->edges, root->plane, &self->roots[!end].pass,
                      at->margin);
    }
    return true;
}

/* Makes the part of a door that lines can reach the new frame's pass, if there is such a part. */
KERNEL_INLINE bool reach_door(const search *self, const frame *at, const door *way, frame *next)
{
    const heading end = at->growing;
    const float margin = next->margin = BSP_MIN(at->margin, way->margin);
    polygon *const pass = &next->newest.pass;
    polygon_set(pass, &way->shape, way->corner_count);
    const tip *const near = at->tips[end];
    const fence *const fences[] = {&at->hull[0], &at->hull[1], &near->beam[0], &near->beam[1]};
    const bool inside = near == &self->roots[end]
                            ? polygon_keep_inside(pass, fences, 2, margin)
                            : polygon_keep_inside(pass, fences, MOST_FENCES, margin);
    return inside && polygon_keep_front(pass, at->tips[!end]->plane, margin) &&
           polygon_keep_front(pass, self->roots[end].plane, margin);
}

/* Completes the frame beyond a door. Returns false if its beam misses the other end. */
KERNEL_INLINE bool pass_door(const search *self, const frame *at, const door *way, frame *next)
{
    const heading end = at->growing;
    const float margin = next->margin;
    const tip *const root = &self->roots[end];
    const tip *const far = at->tips[!end];
    tip *const near = &next->newest;
    polygon source;
    polygon goal;
    polygon_set(&source, &root->pass.shape, root->pass.count);
    polygon_set(&goal, &far->pass.shape, far->pass.count);
    if (!polygon_keep_front(&source, plane_reversed(way->plane), margin) ||
        !polygon_keep_front(&goal, way->plane, margin))
        return false;

    fence_around(&near->edges, &near->pass, way->plane);
    fences_beyond(near->beam, &source, &root->edges, root->plane, &near->pass, &near->edges,
                  way->plane, margin);
    if (fences_bar(near->beam, &goal.shape, goal.count, margin))
        return false;

    near->plane = way->plane;
    near->room = way->to;
    fence_between(&next->hull[0], &near->edges, near->plane, &goal, margin);
    fence_between(&next->hull[1], &far->edges, far->plane, &near->pass, margin);
    next->tips[end] = near;
    next->tips[!end] = far;
    return true;
}

/* Lists the exits of a frame whose tip at `end` is new, and picks the end to grow. */
KERNEL_INLINE void choose_end(search *self, frame *at, heading end)
{
    const heading other = !end;
    const frame *const before = at->shallower;
    at->exits_end = before ? before->exits_end : 0;
    at->growing = end;
    list_exits(self, at, end);
    if (at->exits[end].count == 0)
        return;
    if (before) {
        at->exits[other] = before->exits[other];
        if (at->exits[end].count == 1)
            return;
        review_exits(self, at, other);
    } else {
        list_exits(self, at, other);
    }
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
        self->job->marks[at->newest.room] ^= ON_CHAIN;
    return at->shallower;
}

static bool join_chain(search *self)
{
    uint32_t steps_left = self->job->state->effort.step_limit;
    frame *at = &self->first;
    choose_end(self, at, OUTWARD);
    while (at) {
        const heading end = at->growing;
        bsp_range *const untried = &at->exits[end];
        if (untried->count == 0) {
            at = step_back(self, at);
            continue;
        }
        const door *const way =
            &self->maze->doors[self->exits.items[untried->first + --untried->count]];
        const bool joins = way->to == at->tips[!end]->room;
        if (!joins && self->job->marks[way->to] & ON_CHAIN)
            continue;
        frame *const next = frame_after(self, at);
        if (!reach_door(self, at, way, next))
            continue;
        if (joins || steps_left-- == 0)
            break;
        if (pass_door(self, at, way, next)) {
            self->job->marks[way->to] |= ON_CHAIN;
            choose_end(self, next, end);
            at = next;
        }
    }
    const bool joined = at;
    while (at)
        at = step_back(self, at);
    return joined;
}

/* Whether a line may leave the job's room by one door and enter `target` against the other. After a
 * failure, in_the_way lists the rooms for which it would be worth trying again. */
static bool search_between(search *self, uint32_t target, const door *const doors[2])
{
    self->target = target;
    self->in_the_way.count = 0;
    if (!start_chain(self, doors))
        return false;
    if (doors[OUTWARD]->to == doors[INWARD]->to)
        return true;

    uint8_t *const marks = self->job->marks;
    const uint32_t ends[] = {self->job->row, doors[OUTWARD]->to, doors[INWARD]->to, target};
    for (size_t i = 0; i < BSP_COUNT_OF(ends); i++)
        marks[ends[i]] ^= ON_CHAIN;
    const bool joined = join_chain(self);
    for (size_t i = 0; i < BSP_COUNT_OF(ends); i++)
        marks[ends[i]] ^= ON_CHAIN;
    for (uint32_t i = 0; i < self->in_the_way.count; i++)
        marks[self->in_the_way.items[i]] ^= IN_THE_WAY;
    return joined;
}

#endif
