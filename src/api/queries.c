/* The public calls that locate, order and trace. They check their arguments, and call src/query. */
#include "api/handle.h"
#include "query/camera.h"
#include "query/collide.h"
#include "query/locate.h"
#include "query/order.h"
#include "query/trace.h"

bspz_status bspz_locate(const bspz_level *level, uint32_t model, bspz_vec3 point,
                        bspz_sector *sector)
{
    if (!bsp_has_model(level, model) || !bsp_is_point(point) || !sector)
        return BSPZ_BAD_CALL;
    const bsp_location location = bsp_locate(&level->index, model, bsp_vec3_in(point));
    const bsp_sector_lists *const lists = &level->sectors;
    const bsp_range faces = level->stored.leaves.items[location.leaf].faces;
    const uint32_t first_wall = lists->wall_offsets.items[faces.first];
    *sector =
        (bspz_sector){.leaf = location.leaf,
                      .cluster = location.cluster,
                      .contents = BSP_MASK_OF(location.contents),
                      .walls = lists->walls.items + first_wall,
                      .wall_count = lists->wall_offsets.items[bsp_range_end(faces)] - first_wall};
    if (location.cluster != BSP_NONE) {
        const uint32_t *const offsets = &lists->portal_offsets[location.cluster];
        sector->portals = lists->portals + offsets[0];
        sector->portal_count = offsets[1] - offsets[0];
    }
    return BSPZ_OK;
}

bspz_status bspz_visible(const bspz_level *level, bspz_vec3 from, bspz_vec3 to, bool *visible)
{
    if (!level || !bsp_is_point(from) || !bsp_is_point(to) || !visible)
        return BSPZ_BAD_CALL;
    *visible = bsp_may_see(&level->index, bsp_vec3_in(from), bsp_vec3_in(to));
    return BSPZ_OK;
}

bspz_status bspz_frustum(bspz_vec3 eye, bspz_vec3 forward, bspz_vec3 up, double field,
                         double aspect, bspz_plane planes[4])
{
    bsp_camera camera;
    if (!bsp_is_point(eye) || !bsp_is_point(forward) || !bsp_is_point(up) || !bsp_is_size(aspect) ||
        !bsp_is_size(1 / aspect) || !planes ||
        !bsp_camera_aim(&camera, bsp_vec3_in(eye), bsp_vec3_in(forward), bsp_vec3_in(up), field,
                        aspect))
        return BSPZ_BAD_CALL;
    bsp_halfspace sides[BSP_FRUSTUM_PLANES];
    bsp_camera_frustum(&camera, sides);
    for (int i = 0; i < BSP_FRUSTUM_PLANES; i++)
        planes[i] = bsp_plane_out(sides[i]);
    return BSPZ_OK;
}

static bool is_view(const bspz_view *view)
{
    if (!view || !bsp_is_point(view->eye) || !bsp_is_point(view->forward) ||
        view->flags > (BSPZ_NEAR_FIRST | BSPZ_PARALLEL | BSPZ_USE_PVS))
        return false;
    for (uint32_t i = 0; i < view->plane_count; i++)
        if (!view->planes || !bsp_is_point(view->planes[i].normal) ||
            !bsp_is_usable(view->planes[i].offset))
            return false;
    /* A parallel view has a direction, and no eye whose cluster the PVS could go by. */
    return !(view->flags & BSPZ_PARALLEL) ||
           (bsp_vec3_length(bsp_vec3_in(view->forward)) > 0 && !(view->flags & BSPZ_USE_PVS));
}

bspz_status bspz_order(const bspz_level *level, uint32_t model, const bspz_view *view,
                       uint32_t *faces, uint32_t room, uint32_t *count)
{
    if (!bsp_has_model(level, model) || !is_view(view) || (!faces && room > 0) || !count)
        return BSPZ_BAD_CALL;
    const bsp_vec3 eye = bsp_vec3_in(view->eye);
    const bsp_view own = {
        .eye = eye,
        .forward = bsp_vec3_in(view->forward),
        .parallel = view->flags & BSPZ_PARALLEL,
        .near_first = view->flags & BSPZ_NEAR_FIRST,
        .planes = (const bsp_halfspace *)view->planes,
        .plane_count = view->plane_count,
        .pvs_row = view->flags & BSPZ_USE_PVS ? bsp_pvs_row_at(&level->index, model, eye) : NULL};
    *count = bsp_order(&level->index, model, &own, faces, room);
    return BSPZ_OK;
}

static bool is_move(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                    uint32_t mask)
{
    return bsp_has_model(level, model) && bsp_is_point(from) && bsp_is_point(to) &&
           bsp_is_mask(mask);
}

static bspz_hit swept(const bspz_level *level, uint32_t model, const bsp_body *body, uint32_t mask)
{
    const bsp_blockers blockers = bsp_blockers_of(level, mask);
    return bsp_touch_out(bsp_sweep(&blockers, model, body));
}

bspz_status bspz_line_of_sight(const bspz_level *level, uint32_t model, bspz_vec3 from,
                               bspz_vec3 to, uint32_t mask, bool *clear)
{
    if (!is_move(level, model, from, to, mask) || !clear)
        return BSPZ_BAD_CALL;
    const bsp_body ray = bsp_ray_between(bsp_vec3_in(from), bsp_vec3_in(to));
    *clear = mask & BSP_MASK_CLIPS ? !swept(level, model, &ray, mask).hit
                                   : !bsp_ray_is_blocked(&level->index, model, &ray, mask);
    return BSPZ_OK;
}

static bspz_hit trace_body(const bspz_level *level, uint32_t model, const bsp_body *body,
                           uint32_t mask)
{
    if (mask & BSP_MASK_CLIPS)
        return swept(level, model, body, mask);
    bsp_hit hit;
    const bool hits = bsp_trace(&level->index, model, body, mask, &hit);
    return (bspz_hit){hits,     hit.stuck,   hit.fraction, 0, bsp_vec3_out(hit.normal),
                      hit.face, hit.contents};
}

bspz_status bspz_trace(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                       double radius, uint32_t mask, bspz_hit *hit)
{
    if (!is_move(level, model, from, to, mask) || !bsp_is_size(radius) || !hit)
        return BSPZ_BAD_CALL;
    bsp_body sphere = bsp_ray_between(bsp_vec3_in(from), bsp_vec3_in(to));
    sphere.radius = radius;
    *hit = trace_body(level, model, &sphere, mask);
    return BSPZ_OK;
}

bspz_status bspz_trace_box(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                           bspz_vec3 half_size, uint32_t mask, bspz_hit *hit)
{
    if (!is_move(level, model, from, to, mask) || !bsp_is_half_size(half_size) || !hit)
        return BSPZ_BAD_CALL;
    bsp_body box = bsp_ray_between(bsp_vec3_in(from), bsp_vec3_in(to));
    box.half_size = bsp_vec3_in(half_size);
    *hit = trace_body(level, model, &box, mask);
    if (hit->stuck && !(mask & BSP_MASK_CLIPS))
        *hit = swept(level, model, &box, mask); /* It may be only slightly inside. */
    return BSPZ_OK;
}

static bspz_hit overlap_of(const bspz_level *level, uint32_t model, const bsp_body *body,
                           uint32_t mask)
{
    const bsp_blockers blockers = bsp_blockers_of(level, mask);
    return bsp_touch_out(bsp_overlap(&blockers, model, body));
}

bspz_status bspz_collide(const bspz_level *level, uint32_t model, bspz_vec3 centre, double radius,
                         uint32_t mask, bspz_hit *hit)
{
    if (!is_move(level, model, centre, centre, mask) || !bsp_is_size(radius) || !hit)
        return BSPZ_BAD_CALL;
    const bsp_body sphere = {.from = bsp_vec3_in(centre), .radius = radius};
    bsp_collision found;
    if (mask & BSP_MASK_CLIPS)
        *hit = overlap_of(level, model, &sphere, mask);
    else if (bsp_collide(&level->index, model, &sphere.from, radius, mask, &found))
        *hit = (bspz_hit){true,       true,          0, found.depth, bsp_vec3_out(found.normal),
                          found.face, found.contents};
    else
        *hit = (bspz_hit){.fraction = 1, .face = BSPZ_NONE};
    return BSPZ_OK;
}

bspz_status bspz_collide_box(const bspz_level *level, uint32_t model, bspz_vec3 centre,
                             bspz_vec3 half_size, uint32_t mask, bspz_hit *hit)
{
    if (!is_move(level, model, centre, centre, mask) || !bsp_is_half_size(half_size) || !hit)
        return BSPZ_BAD_CALL;
    const bsp_body box = {.from = bsp_vec3_in(centre), .half_size = bsp_vec3_in(half_size)};
    *hit = overlap_of(level, model, &box, mask);
    return BSPZ_OK;
}
