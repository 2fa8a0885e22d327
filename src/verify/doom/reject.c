/* Checks that REJECT hides no sector from its neighbour. What it hides along longer sight lines is
 * a note, since mappers edit it to blind monsters. The lines start on each two-sided line and end
 * at the first one-sided line, as any floor or ceiling may move. */
#include "common/base/hash.h"
#include "common/base/random.h"
#include "common/geometry/angle.h"
#include "common/geometry/box_tree.h"
#include "verify/doom/checks.h"

/* In units. */
#define LONGEST_LINE 4096.0
#define STEP 2.0 /* From a line, to be clear of its rounding. */

typedef struct reject_check {
    const bsp_doom_level *level;
    const bsp_doom_nodes *tree;
    bsp_bytes reject;
    bsp_box_tree lines;
    bsp_indices openings; /* The two-sided lines. */
    uint32_t lines_each;
} reject_check;

static bool is_two_sided(const bsp_doom_level *level, uint32_t line)
{
    const uint32_t *const sides = level->lines.items[line].sides;
    return level->lines.items[line].is_two_sided && sides[0] != BSP_NONE && sides[1] != BSP_NONE;
}

/* The distances at which a ray crosses two-sided lines. The ray is cut short at a one-sided one. */
typedef BSP_ARRAY(double) crossings;

static crossings trace(const verify_job *job, verify_segment *ray)
{
    const reject_check *const self = job->context;
    bsp_indices near = {0};
    bsp_box_tree_find_along(job->scratch, &self->lines, ray->start,
                            verify_point_along(ray, ray->length), 1, &near);
    crossings found = {0};
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t *const ends = self->level->lines.items[near.items[i]].vertices;
        const bsp_vec3 a = verify_doom_point(self->level->vertices.items[ends[0]]);
        const bsp_vec3 b = verify_doom_point(self->level->vertices.items[ends[1]]);
        const double left[2] = {verify_distance_left(ray, a), verify_distance_left(ray, b)};
        if ((left[0] < 0) == (left[1] < 0))
            continue;
        const double distance =
            verify_distance_along(ray, bsp_vec3_lerp(a, b, left[0] / (left[0] - left[1])));
        if (distance >= 0 && is_two_sided(self->level, near.items[i]))
            BSP_PUSH(job->scratch, found, distance);
        else if (distance >= 0)
            ray->length = fmin(ray->length, distance);
    }
    return found;
}

/* As an engine finds it. */
static uint32_t sector_at(const reject_check *self, bsp_vec3 at)
{
    return bsp_doom_subsector_sector(
        self->level, self->tree, bsp_doom_subsector_at(self->tree, (bsp_doom_vertex){at.x, at.y}));
}

static bool is_rejected(const reject_check *self, uint32_t from, uint32_t to)
{
    return from != BSP_NONE && to != BSP_NONE &&
           (bsp_doom_rejects(self->level, self->reject, from, to) ||
            bsp_doom_rejects(self->level, self->reject, to, from));
}

/* The eye stands a little before the opening, and looks at a point a little past each line. */
static void check_ray(const verify_job *job, bsp_vec3 through, bsp_vec3 direction)
{
    const reject_check *const self = job->context;
    verify_segment ray = {bsp_vec3_sub(through, bsp_vec3_scale(direction, STEP)), direction,
                          LONGEST_LINE};
    const crossings found = trace(job, &ray);
    const uint32_t from = sector_at(self, ray.start);
    for (uint32_t i = 0; i < found.count; i++) {
        const verify_segment part = {ray.start, direction, found.items[i] + STEP};
        if (part.length >= ray.length)
            continue;
        const bsp_vec3 end = verify_point_along(&part, part.length);
        const uint32_t to = sector_at(self, end);
        if (is_rejected(self, from, to))
            verify_report(
                job, BSP_NOTE, BSP_CHECK_REJECT, verify_at(ray.start),
                "REJECT hides sectors %u and %u from each other, though (%.1f %.1f) is in sight",
                from, to, end.x, end.y);
    }
}

static void check_opening(const verify_job *job, uint32_t index)
{
    const reject_check *const self = job->context;
    const uint32_t number = self->openings.items[index];
    const verify_segment line = verify_line_side(self->level, number, 0);
    const uint32_t front = bsp_doom_sector_beside(self->level, number, 0);
    const uint32_t back = bsp_doom_sector_beside(self->level, number, 1);
    if (front != back && is_rejected(self, front, back))
        verify_report(job, BSP_FAULT, BSP_CHECK_REJECT,
                      verify_at(verify_point_along(&line, line.length / 2)),
                      "REJECT hides sectors %u and %u from each other, though line %u joins them",
                      front, back, number);
    bsp_random random = {bsp_hash_mix(0, index)};
    for (uint32_t i = 0; i < self->lines_each; i++) {
        const bsp_arena_mark mark = bsp_arena_here(job->scratch);
        const bsp_turn turn = bsp_turn_of(bsp_random_between(&random, 0, 360));
        check_ray(job, verify_point_along(&line, bsp_random_between(&random, 0, line.length)),
                  bsp_vec3_of(turn.cosine, turn.sine, 0));
        bsp_arena_rewind(job->scratch, mark);
    }
}

void verify_doom_reject(const verify_run *run, const verify_doom_tree *subject, bsp_bytes reject,
                        uint32_t line_count)
{
    size_t zeros = 0;
    while (zeros < reject.size && reject.data[zeros] == 0)
        zeros++;
    if (zeros == reject.size) {
        verify_tally(run, BSP_CHECK_REJECT, "levels whose REJECT hides nothing", 1);
        return;
    }

    const bsp_doom_level *const level = subject->level;
    reject_check self = {level, subject->tree, .reject = reject};
    bsp_bounds *const bounds = BSP_NEW(run->arena, bsp_bounds, level->lines.count);
    for (uint32_t i = 0; i < level->lines.count; i++) {
        const verify_segment line = verify_line_side(level, i, 0);
        bsp_box box = {line.start, line.start};
        bsp_box_add(&box, verify_point_along(&line, line.length));
        bounds[i] = bsp_bounds_around(&box);
        if (line.length > 0 && is_two_sided(level, i))
            BSP_PUSH(run->arena, self.openings, i);
    }
    self.lines = bsp_box_tree_build(run->arena, bounds, level->lines.count);
    self.lines_each = line_count / BSP_MAX(self.openings.count, 1) + (line_count > 0);
    verify_for_each(run, self.openings.count, check_opening, &self);
    verify_tally(run, BSP_CHECK_REJECT, "two-sided lines across which REJECT lets sight pass",
                 self.openings.count);
    verify_tally(run, BSP_CHECK_REJECT, "sight lines compared with REJECT",
                 (uint64_t)self.lines_each * self.openings.count);
}
