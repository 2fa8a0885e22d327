#include "query/slide.h"

#include "query/camera.h"

enum { MOST_BUMPS = 6, MOST_PUSHES = 4 };

#define LEAST_FLOOR_COSINE 0.7 /* A floor slopes by up to about 45 degrees, as in Quake. */
#define ROUNDING 0x1p-40       /* As a share of a move. */

/* The world comes first, and then each obstacle. */
static bsp_obstacle obstacle_at(const bsp_surroundings *around, uint32_t i)
{
    return i == 0 ? (bsp_obstacle){0} : around->obstacles[i - 1];
}

bsp_model_touch bsp_sweep_all(const bsp_surroundings *around, const bsp_body *body)
{
    bsp_model_touch first = {BSP_NO_TOUCH, BSP_NONE};
    for (uint32_t i = 0; i <= around->obstacle_count; i++) {
        const bsp_obstacle obstacle = obstacle_at(around, i);
        bsp_body local = *body;
        local.from = bsp_vec3_sub(body->from, obstacle.origin);
        const bsp_touch touch = bsp_sweep(&around->blockers, obstacle.model, &local);
        if (bsp_touch_is_sooner(&touch, &first.touch, body->move))
            first = (bsp_model_touch){touch, obstacle.model};
    }
    return first;
}

static bsp_touch deepest_overlap(const bsp_surroundings *around, bsp_body body, bsp_vec3 at)
{
    bsp_touch deepest = BSP_NO_TOUCH;
    for (uint32_t i = 0; i <= around->obstacle_count; i++) {
        const bsp_obstacle obstacle = obstacle_at(around, i);
        body.from = bsp_vec3_sub(at, obstacle.origin);
        const bsp_touch touch = bsp_overlap(&around->blockers, obstacle.model, &body);
        deepest = touch.depth > deepest.depth ? touch : deepest;
    }
    return deepest;
}

/* Undoes rounding, and the push of a door. A body whose centre is inside something is left there,
 * since the nearest way out may be on the wrong side of a wall. */
static bsp_vec3 pushed_out(const bsp_surroundings *around, const bsp_body *body)
{
    bsp_vec3 at = body->from;
    bsp_vec3 best = at;
    double least = HUGE_VAL;
    for (int i = 0; i <= MOST_PUSHES; i++) {
        const bsp_touch touch = deepest_overlap(around, *body, at);
        if (touch.depth < least) {
            least = touch.depth;
            best = at;
        }
        if (!touch.found || touch.depth >= bsp_body_reach(body, touch.hit.normal))
            break;
        at = bsp_vec3_add(at, bsp_vec3_scale(touch.hit.normal, touch.depth));
    }
    return best;
}

static bool clears_all(bsp_vec3 move, const bsp_vec3 *normals, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (bsp_vec3_dot(move, normals[i]) < -ROUNDING * bsp_vec3_length(move))
            return false;
    return true;
}

/* The most of a move that goes into none of the planes: along one, or along the crease of two. */
static bsp_vec3 deflect(bsp_vec3 move, const bsp_vec3 *normals, uint32_t count)
{
    bsp_vec3 best = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j <= i; j++) {
            const bsp_vec3 crease = bsp_vec3_unit(bsp_vec3_cross(normals[i], normals[j]));
            const bsp_vec3 along =
                i == j
                    ? bsp_vec3_sub(move, bsp_vec3_scale(normals[i], bsp_vec3_dot(move, normals[i])))
                    : bsp_vec3_scale(crease, bsp_vec3_dot(move, crease));
            if (bsp_vec3_dot(along, along) > bsp_vec3_dot(best, best) &&
                clears_all(along, normals, count))
                best = along;
        }
    }
    return best;
}

typedef struct slider {
    const bsp_surroundings *around;
    bsp_body shape;
    bsp_vec3 up;
} slider;

static bsp_model_touch advance(const slider *self, bsp_vec3 *at, bsp_vec3 move)
{
    const bsp_body body = {*at, move, self->shape.radius, self->shape.half_size};
    const bsp_model_touch first = bsp_sweep_all(self->around, &body);
    *at = bsp_body_at(&body, first.touch.hit.fraction);
    return first;
}

static bool is_floor(const slider *self, const bsp_touch *touch)
{
    return touch->found && !touch->hit.stuck &&
           bsp_vec3_dot(touch->hit.normal, self->up) > LEAST_FLOOR_COSINE;
}

static bsp_slide_result fly(const slider *self, bsp_vec3 from, bsp_vec3 move)
{
    const bsp_model_touch none = {BSP_NO_TOUCH, BSP_NONE};
    bsp_slide_result result = {from, move, none, none};
    bsp_vec3 normals[MOST_BUMPS];
    double left = 1;
    for (uint32_t count = 0; count < MOST_BUMPS && bsp_vec3_length(result.move) > 0;) {
        const bsp_model_touch met =
            advance(self, &result.centre, bsp_vec3_scale(result.move, left));
        if (!met.touch.found)
            break;
        if (met.touch.hit.stuck)
            return (bsp_slide_result){result.centre, bsp_vec3_of(0, 0, 0), none, met};
        if (!is_floor(self, &met.touch) && !result.wall.touch.found)
            result.wall = met;
        left *= 1 - met.touch.hit.fraction;
        normals[count++] = met.touch.hit.normal;
        result.move = deflect(move, normals, count);
    }
    return result;
}

static bsp_model_touch floor_under(const slider *self, bsp_vec3 at)
{
    const double reach = BSP_SINK_SHARE * bsp_body_reach(&self->shape, self->up);
    const bsp_model_touch below = advance(self, &at, bsp_vec3_scale(self->up, -reach));
    return is_floor(self, &below.touch) ? below : (bsp_model_touch){BSP_NO_TOUCH, BSP_NONE};
}

static bsp_vec3 level_part(const slider *self, bsp_vec3 vector)
{
    return bsp_vec3_sub(vector, bsp_vec3_scale(self->up, bsp_vec3_dot(vector, self->up)));
}

/* Goes up, across and down again. That is taken if it ends on a floor, and farther on. */
static void try_step(const slider *self, bsp_vec3 from, bsp_vec3 move, double height,
                     bsp_slide_result *result)
{
    const bsp_vec3 across = level_part(self, move);
    bsp_vec3 raised = from;
    const double rise =
        height * advance(self, &raised, bsp_vec3_scale(self->up, height)).touch.hit.fraction;
    bsp_slide_result stepped = fly(self, raised, across);
    const double drop = rise + bsp_vec3_dot(bsp_vec3_sub(stepped.centre, raised), self->up);
    const bsp_model_touch landing = advance(self, &stepped.centre, bsp_vec3_scale(self->up, -drop));
    const double gain =
        bsp_vec3_dot(bsp_vec3_sub(stepped.centre, result->centre), bsp_vec3_unit(across));
    if (is_floor(self, &landing.touch) && gain > self->around->blockers.index->skin) {
        stepped.move = level_part(self, stepped.move);
        *result = stepped;
    }
}

bsp_slide_result bsp_slide(const bsp_surroundings *around, const bsp_body *body, double step_height)
{
    const slider self = {around, *body, bsp_level_up(around->blockers.index->level)};
    const bsp_vec3 from = pushed_out(around, body);
    bsp_slide_result result = fly(&self, from, body->move);
    const bsp_touch *const wall = &result.wall.touch;
    /* A jump is not cut short by a step; a walk up a ramp also rises, but stays on its floor. */
    if (wall->found && !wall->hit.stuck && step_height > 0) {
        const bsp_touch start = floor_under(&self, from).touch;
        if (start.found && bsp_vec3_dot(body->move, start.hit.normal) <=
                               BSP_SINK_SHARE * bsp_body_reach(body, self.up))
            try_step(&self, from, body->move, step_height, &result);
    }
    result.floor = floor_under(&self, result.centre);
    return result;
}
