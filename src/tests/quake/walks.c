/* Random points, slides and sight lines. */
#include <stdio.h>

#include "tests/quake/touch.h"
#include "tests/quake/trial.h"

#define TOLERANCE 0.02 /* In units: under the 1/32 that an engine keeps from a plane. */
#define FAR 4096.0

static const bsp_box hull_boxes[BSP_QUAKE_HULLS] = {
    {{.v = {0, 0, 0}}, {.v = {0, 0, 0}}},
    {{.v = {-16, -16, -24}}, {.v = {16, 16, 32}}},
    {{.v = {-32, -32, -24}}, {.v = {32, 32, 64}}},
};

typedef struct walker {
    trial *trial;
    toucher brushes;
    uint32_t model;
    int hull;
    uint32_t slides, snags;
} walker;

static bsp_vec3 point_in(trial *self, bsp_box box)
{
    bsp_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = bsp_random_between(&self->random, box.min.v[axis], box.max.v[axis]);
    return point;
}

static bsp_vec3 any_direction(trial *self)
{
    return bsp_vec3_unit(point_in(self, bsp_box_grown((bsp_box){0}, 1)));
}

/* Small leaves get as many points as large ones. */
static bsp_vec3 point_in_world(trial *self)
{
    const uint32_t leaves = self->game.file.models.items[0].visleafs;
    const uint32_t leaf = 1 + bsp_random_below(&self->random, leaves);
    return point_in(self, bsp_box_of_bounds(&self->game.file.leaves.items[leaf].bounds));
}

static bool box_is_blocked(const walker *self, bsp_vec3 origin, double margin)
{
    const engine *const game = &self->trial->game;
    const bsp_box box = bsp_box_grown(hull_boxes[self->hull], margin);
    const bsp_box placed = {bsp_vec3_add(box.min, origin), bsp_vec3_add(box.max, origin)};
    return engine_is_solid(game, 0, engine_head(game, self->model, 0), origin) ||
           toucher_touches(&self->brushes, self->model, &placed);
}

/* Returns whether the hull is solid there. */
static bool check_point(const walker *self, bsp_vec3 point)
{
    const engine *const game = &self->trial->game;
    const bool solid =
        engine_is_solid(game, self->hull, engine_head(game, self->model, self->hull), point);
    if (solid != box_is_blocked(self, point, solid ? TOLERANCE : -TOLERANCE))
        trial_fault(self->trial, solid ? "a hull is solid in the open" : "a hull is open in solid",
                    point);
    return solid;
}

static engine_trace move(const walker *self, bsp_vec3 from, bsp_vec3 way, double length)
{
    const engine *const game = &self->trial->game;
    return engine_move(game, self->hull, engine_head(game, self->model, self->hull), from,
                       bsp_vec3_add(from, bsp_vec3_scale(way, length)));
}

/* Whether nothing is where the slide would have met the plane that stopped it. An engine lets a
 * box catch on a corner that it only just misses, so a little to each side counts too. */
static bool is_snag(const walker *self, const engine_trace *stop, bsp_vec3 way, bsp_vec3 floor)
{
    const double just_missed = 0.125;
    const double gap = bsp_vec3_dot(stop->normal, stop->end) - stop->distance;
    const double farther = gap / -bsp_vec3_dot(stop->normal, way);
    const bsp_vec3 ahead = bsp_vec3_add(stop->end, bsp_vec3_scale(way, farther + just_missed));
    for (int side = -1; side <= 1; side++) {
        const bsp_vec3 aside = bsp_vec3_scale(bsp_vec3_cross(floor, way), side * just_missed);
        if (box_is_blocked(self, bsp_vec3_add(ahead, aside), TOLERANCE) ||
            box_is_blocked(self, bsp_vec3_add(stop->end, aside), TOLERANCE))
            return false;
    }
    return !box_is_blocked(self, bsp_vec3_sub(stop->end, bsp_vec3_scale(stop->normal, gap)),
                           TOLERANCE / 4);
}

/* Drops a box to the floor, and slides it along that. */
static void check_slide(walker *self, bsp_vec3 start)
{
    const double steepest_floor = 0.7;
    const double length = 256;
    const engine_trace fall = move(self, start, bsp_vec3_of(0, 0, -1), FAR);
    if (box_is_blocked(self, fall.end, -TOLERANCE))
        trial_fault(self->trial, "a box falls into solid", fall.end);
    if (!fall.hit || fall.normal.z < steepest_floor)
        return;
    self->slides++;
    const bsp_vec3 way = bsp_vec3_unit(bsp_vec3_cross(fall.normal, any_direction(self->trial)));
    const engine_trace slide = move(self, fall.end, way, length);
    if (box_is_blocked(self, slide.end, -TOLERANCE))
        trial_fault(self->trial, "a box slides into solid", slide.end);
    if (slide.hit && is_snag(self, &slide, way, fall.normal)) {
        trial_fault(self->trial, "a box snags", slide.end);
        self->snags++;
    }
}

static bsp_vec3 point_in_model(const walker *self)
{
    const double around = 80;
    if (self->model == 0)
        return point_in_world(self->trial);
    const bsp_box box = bsp_box_of_bounds(&self->trial->level->models.items[self->model].bounds);
    return point_in(self->trial,
                    bsp_box_grown(bsp_box_is_empty(&box) ? (bsp_box){0} : box, around));
}

void trial_check_hulls(trial *self)
{
    enum { SHARE_OF_SUBMODELS = 8 };
    walker box = {self, .brushes = toucher_of(self->arena, &self->level->scene)};
    uint32_t open = 0;
    for (uint32_t i = 0; i < 2 * self->samples; i++) {
        box.hull = 1 + (int)(i % 2);
        box.model = i / 2 % SHARE_OF_SUBMODELS
                        ? 0
                        : bsp_random_below(&self->random, self->level->models.count);
        const bsp_vec3 point = point_in_model(&box);
        if (check_point(&box, point))
            continue;
        open++;
        /* Most faults would be at the hull's surface. */
        const bsp_vec3 edge = move(&box, point, any_direction(self), FAR).end;
        check_point(&box, point_in(self, bsp_box_grown((bsp_box){edge, edge}, 0.5)));
        check_slide(&box, point);
    }
    printf("hulls: %u points each, %u open, %u slides, %u snags\n", self->samples, open, box.slides,
           box.snags);
}

void trial_check_sight(trial *self)
{
    const engine *const game = &self->game;
    uint32_t lines = 0;
    uint32_t culled = 0;
    for (uint32_t i = 0; i < self->samples; i++) {
        const bsp_vec3 eye = point_in_world(self);
        const bsp_vec3 far = bsp_vec3_add(eye, bsp_vec3_scale(any_direction(self), FAR));
        const bsp_vec3 target = i % 2 ? point_in_world(self) : far;
        const engine_trace sight = engine_move(game, 0, 0, eye, target);
        if (sight.in_solid || engine_is_solid(game, 0, 0, sight.end))
            continue;
        lines++;
        const uint32_t viewer = (uint32_t)(-1 - engine_descend(game, 0, 0, eye));
        if (!engine_leaf_sees(game, viewer, (uint32_t)(-1 - engine_descend(game, 0, 0, sight.end))))
            trial_fault(self, "the PVS hides what can be seen from", eye);
        const bsp_box bounds =
            bsp_box_grown(bsp_box_of_bounds(&game->file.leaves.items[viewer].bounds), TOLERANCE);
        if (!bsp_box_overlaps(&(bsp_box){eye, eye}, &bounds))
            trial_fault(self, "a leaf reaches beyond its bounds", eye);
        const uint32_t other = (uint32_t)(-1 - engine_descend(game, 0, 0, target));
        culled += other > 0 && !engine_leaf_sees(game, viewer, other);
    }
    printf("sight: %u lines, %u targets culled\n", lines, culled);
}
