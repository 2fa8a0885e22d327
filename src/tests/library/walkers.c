/* Usage: walkers FILE.bspz COUNT FRAMES
 * Runs players with positions and velocities in floats about a map, and prints what went wrong as
 * JSON. COUNT of them move by bspz_slide, and as many by a loop of their own around bspz_trace_box.
 * They are checked against the tree's contents and the clip brushes' planes, which no sweep uses.
 */
#include <stdio.h>
#include <stdlib.h>

#include "api/handle.h"
#include "common/base/random.h"

enum { FRAMES_A_TURN = 90, FRAMES_A_JUMP = 70, MOST_BUMPS = 4, MOST_TRIES = 100000 };

#define MASK (BSPZ_SOLID | BSPZ_SKY | BSPZ_PLAYER_CLIP)
#define FRAME_TIME (1.0 / 60)
#define MARGIN 0.25 /* How far into a surface a corner may be. */

static const bspz_vec3 half_size = {16, 16, 28};

typedef struct trial {
    const bspz_level *level;
    bsp_random random;
    uint32_t stuck, escaped, in_clip, clip_contacts, frames;
    double distance;
} trial;

static bsp_vec3 in_floats(bsp_vec3 at)
{
    return bsp_vec3_of((double)(float)at.x, (double)(float)at.y, (double)(float)at.z);
}

static bspz_hit trace(const trial *self, bsp_vec3 from, bsp_vec3 move)
{
    bspz_hit hit = {.stuck = true};
    bspz_trace_box(self->level, BSPZ_WORLD, bsp_vec3_out(from),
                   bsp_vec3_out(bsp_vec3_add(from, move)), half_size, MASK, &hit);
    return hit;
}

static bool is_solid(const trial *self, bsp_vec3 at)
{
    bspz_sector sector = {.contents = BSPZ_SOLID};
    bspz_locate(self->level, BSPZ_WORLD, bsp_vec3_out(at), &sector);
    return sector.contents & MASK;
}

static bool has_escaped(const trial *self, bsp_vec3 at)
{
    for (int corner = 0; corner < 8; corner++) {
        bsp_vec3 point = at;
        for (int axis = 0; axis < 3; axis++)
            point.v[axis] +=
                (bsp_vec3_in(half_size).v[axis] - MARGIN) * (corner >> axis & 1 ? 1 : -1);
        if (is_solid(self, point))
            return true;
    }
    return is_solid(self, at);
}

/* Whether the centre's path meets a clip brush. */
static bool enters_clip(const trial *self, bsp_vec3 from, bsp_vec3 to)
{
    const bsp_clip_brushes *const clips = &self->level->clips[0];
    bsp_box path = {from, from};
    bsp_box_add(&path, to);
    for (const bsp_clip_brush *brush = clips->brushes.items;
         brush && brush < clips->brushes.items + clips->brushes.count; brush++) {
        if (brush->model != 0 || !(brush->kinds & MASK) || !bsp_box_overlaps(&path, &brush->box))
            continue;
        double enters = 0;
        double leaves = 1;
        for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++) {
            const double start = bsp_height(&clips->sides.items[i].plane, from);
            const double end = bsp_height(&clips->sides.items[i].plane, to);
            enters = start > 0 ? fmax(enters, end >= start ? 2 : start / (start - end)) : enters;
            leaves = start <= 0 && end > 0 ? fmin(leaves, start / (start - end)) : leaves;
        }
        if (enters <= leaves)
            return true;
    }
    return false;
}

/* Near an entity, where the box is free. */
static bool find_start(trial *self, bsp_vec3 *at)
{
    for (int i = 0; i < MOST_TRIES; i++) {
        bspz_entity entity;
        bspz_hit hit;
        bspz_get_entity(self->level,
                        bsp_random_below(&self->random, self->level->stored.scene.entities.count),
                        &entity);
        *at = bsp_vec3_in(entity.origin);
        for (int axis = 0; axis < 3; axis++)
            at->v[axis] += bsp_random_between(&self->random, -32, 32);
        *at = in_floats(*at);
        if (entity.model == BSPZ_NONE &&
            bspz_collide_box(self->level, BSPZ_WORLD, bsp_vec3_out(*at), half_size, MASK, &hit) ==
                BSPZ_OK &&
            !hit.hit)
            return true;
    }
    return false;
}

/* These return the last thing hit, and say whether the walker stands on a floor. */
static bspz_hit move_by_slide(const trial *self, bsp_vec3 *at, bsp_vec3 *velocity, bool *stands)
{
    bspz_body body = {bsp_vec3_out(*at), half_size, .mask = MASK, .own_object = BSPZ_NONE};
    bspz_vec3 speed = bsp_vec3_out(*velocity);
    bspz_contact floor = {0};
    bspz_contact wall = {.hit.stuck = true};
    bspz_slide(self->level, &body, &speed, FRAME_TIME, 18, &floor, &wall);
    *at = in_floats(bsp_vec3_in(body.centre));
    *velocity = in_floats(bsp_vec3_in(speed));
    *stands = floor.hit.hit;
    return wall.hit;
}

static bspz_hit move_by_traces(const trial *self, bsp_vec3 *at, bsp_vec3 *velocity, bool *stands)
{
    bspz_hit last = {0};
    double left = FRAME_TIME;
    *stands = false;
    for (int i = 0; i < MOST_BUMPS && !last.stuck; i++) {
        const bsp_vec3 move = bsp_vec3_scale(*velocity, left);
        const bspz_hit hit = trace(self, *at, move);
        *at = in_floats(bsp_vec3_add(*at, bsp_vec3_scale(move, hit.fraction)));
        if (!hit.hit)
            break;
        const bsp_vec3 normal = bsp_vec3_in(hit.normal);
        *velocity = in_floats(
            bsp_vec3_sub(*velocity, bsp_vec3_scale(normal, bsp_vec3_dot(*velocity, normal))));
        *stands |= normal.z > 0.7;
        left *= 1 - hit.fraction;
        last = hit;
    }
    return last;
}

static bool can_move(const trial *self, bsp_vec3 at)
{
    for (int i = 0; i < 27; i++) {
        const int steps[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const bsp_vec3 move = bsp_vec3_of(steps[0], steps[1], steps[2]);
        if (bsp_vec3_length(move) > 0 && trace(self, at, move).fraction > 0.5)
            return true;
    }
    return false;
}

/* The count that a move adds to, or NULL if it was sound. */
static uint32_t *fault_of(trial *self, bsp_vec3 from, bsp_vec3 to, bool is_stuck)
{
    if (is_stuck)
        return &self->stuck;
    if (has_escaped(self, to))
        return &self->escaped;
    return enters_clip(self, from, to) ? &self->in_clip : NULL;
}

static void walk(trial *self, bsp_vec3 at, uint32_t frames, bool slides)
{
    bsp_vec3 heading = {0};
    bsp_vec3 velocity = {0};
    bool stands = false;
    for (uint32_t frame = 0; frame < frames; frame++, self->frames++) {
        for (int axis = 0; axis < 2 && frame % FRAMES_A_TURN == 0; axis++)
            heading.v[axis] = bsp_random_between(&self->random, -320, 320);
        const bool jumps = stands && bsp_random_below(&self->random, FRAMES_A_JUMP) == 0;
        velocity = in_floats(bsp_vec3_of(heading.x, heading.y,
                                         jumps ? 270 : fmax(velocity.z - 800 * FRAME_TIME, -2000)));
        const bsp_vec3 from = at;
        const bspz_hit hit =
            (slides ? move_by_slide : move_by_traces)(self, &at, &velocity, &stands);
        self->distance += bsp_vec3_length(bsp_vec3_sub(at, from));
        self->clip_contacts += hit.hit && hit.contents & BSPZ_PLAYER_CLIP;
        uint32_t *const fault = fault_of(
            self, from, at, hit.stuck || (frame % FRAMES_A_TURN == 0 && !can_move(self, at)));
        if (fault) {
            fprintf(stderr, "%s: from %.9g %.9g %.9g to %.9g %.9g %.9g\n",
                    slides ? "slide" : "traces", from.x, from.y, from.z, at.x, at.y, at.z);
            ++*fault;
            return;
        }
    }
}

int main(int argc, char **argv)
{
    bspz_level *level = NULL;
    if (argc != 4 || bspz_open(argv[1], &level, NULL) != BSPZ_OK)
        return 2;
    trial self = {.level = level};
    bsp_vec3 start;
    for (unsigned long i = 2 * strtoul(argv[2], NULL, 10); i > 0 && find_start(&self, &start); i--)
        walk(&self, start, (uint32_t)strtoul(argv[3], NULL, 10), i % 2);
    printf("{\"frames\": %u, \"distance\": %.0f, \"clip_contacts\": %u, \"stuck\": %u, "
           "\"escaped\": %u, "
           "\"in_clip\": %u}\n",
           self.frames, self.distance, self.clip_contacts, self.stuck, self.escaped, self.in_clip);
    bspz_close(level);
    return 0;
}
