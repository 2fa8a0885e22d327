/* Checks that the PVS holds every pair that a random sight line joins. The lines run through the
 * tree and stop at the barriers; portals only say where to start them, so that slivers get their
 * share. */
#include "common/level/meta.h"
#include "verify/proof.h"
#include "verify/sampling.h"

/* In steps. Far more than rounding, and far less than anything that was drawn. */
#define SIGHT_EPSILON 0x1p-12

typedef struct sight_check {
    uint32_t line_count;
    bool opaque_liquids;
    BSP_ARRAY(verify_barrier) barriers;
    verify_groups cluster_barriers;
    bsp_box frame;
} sight_check;

/* The part of a line that lies in one cell. */
typedef struct segment {
    double start, end;
    bsp_child cell;
    bsp_plane_ref entered_by;
} segment;

typedef struct sight_line {
    const verify_task *task;
    bsp_vec3 origin, direction;
    BSP_ARRAY(segment) pending;
    bsp_indices clusters;
    /* It has met two planes so close that rounding may have skipped a cell, barriers and all. */
    bool is_ambiguous;
} sight_line;

static bool may_see(const bsp_level *level, uint32_t from, uint32_t to)
{
    return level->pvs.items[from * bsp_pvs_row_size(level->clusters.count) + to / 8] >> to % 8 & 1;
}

static bool covers(const bsp_plane *planes, const bsp_polygon *polygon, bsp_vec3 point)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (bsp_plane_height(planes, polygon->corners[i].edge, point) > SIGHT_EPSILON)
            return false;
    return true;
}

/* Whether sight goes on from one cluster to the next at a point of the plane between them. */
static bool passes(const verify_task *task, uint32_t from, uint32_t to, bsp_plane_ref plane,
                   bsp_vec3 point)
{
    const sight_check *const self = task->context;
    const bsp_cluster *const clusters = task->proof->level->clusters.items;
    if (self->opaque_liquids && clusters[from].contents != clusters[to].contents)
        return false;
    const bsp_range own = verify_group_range(&self->cluster_barriers, from);
    for (uint32_t i = own.first; i < bsp_range_end(own); i++) {
        const bsp_polygon *const barrier =
            self->barriers.items[self->cluster_barriers.items[i]].polygon;
        if (bsp_plane_same(barrier->plane, plane) && covers(task->proof->planes, barrier, point))
            return false;
    }
    return true;
}

static double distance_to_leave(const bsp_box *box, bsp_vec3 origin, bsp_vec3 direction)
{
    double distance = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        const double wall = direction.v[axis] > 0 ? box->max.v[axis] : box->min.v[axis];
        if (direction.v[axis] != 0)
            distance = fmin(distance, (wall - origin.v[axis]) / direction.v[axis]);
    }
    return distance;
}

/* The nearest segment that lies in a single region. */
static segment next_segment(sight_line *line, bsp_vec3 direction)
{
    const bsp_tree_view *const tree = &line->task->proof->coarse.tree;
    segment part = BSP_POP(line->pending);
    while (!bsp_is_leaf(part.cell)) {
        const bsp_node *const node = &tree->nodes[part.cell];
        const double height = bsp_plane_height(tree->planes, node->plane, line->origin);
        const double climb = bsp_vec3_dot(bsp_plane_normal(tree->planes, node->plane), direction);
        const bool starts_behind = height + part.start * climb < 0;
        line->is_ambiguous |= fabs(height + part.start * climb) < BSP_ROUNDING ||
                              fabs(height + part.end * climb) < BSP_ROUNDING;
        if (starts_behind != (height + part.end * climb < 0)) {
            const segment far = {-height / climb, part.end, node->children[!starts_behind],
                                 node->plane};
            BSP_PUSH(line->task->scratch, line->pending, far);
            part.end = far.start;
        }
        part.cell = node->children[starts_behind];
    }
    return part;
}

/* Appends the clusters ahead of the origin, or those behind it, nearest first. */
static void follow(sight_line *line, uint32_t first, bool ahead)
{
    const verify_task *const task = line->task;
    const verify_proof *const proof = task->proof;
    const sight_check *const self = task->context;
    const bsp_vec3 direction = bsp_vec3_scale(line->direction, ahead ? 1 : -1);
    const double length = distance_to_leave(&self->frame, line->origin, direction);
    const bsp_child root = verify_entry(proof, &proof->coarse, proof->level->models.items[0].root);
    line->pending.count = 0;
    line->is_ambiguous = false;
    BSP_PUSH(task->scratch, line->pending, (segment){SIGHT_EPSILON, length, root, BSP_NONE});
    BSP_PUSH(task->scratch, line->clusters, first);
    while (line->pending.count > 0) {
        const segment part = next_segment(line, direction);
        const uint32_t last = BSP_LAST(line->clusters);
        const uint32_t next = verify_cluster_of(proof, (bsp_filtered_polygon){NULL, part.cell});
        if (next == last)
            continue;
        const bsp_vec3 point = bsp_vec3_add(line->origin, bsp_vec3_scale(direction, part.start));
        if (next == BSP_NONE || part.entered_by == BSP_NONE || line->is_ambiguous ||
            !passes(task, ahead ? last : next, ahead ? next : last, part.entered_by, point))
            return;
        BSP_PUSH(task->scratch, line->clusters, next);
    }
}

/* Lists in order the clusters on a line whose origin lies on the portal. */
static void trace(sight_line *line, const bsp_portal *portal)
{
    const bsp_vec3 normal = bsp_plane_normal(line->task->proof->planes, portal->ring.plane);
    const uint32_t side = bsp_vec3_dot(normal, line->direction) > 0 ? BSP_BACK : BSP_FRONT;
    const uint32_t near = portal->clusters[side];
    const uint32_t far = portal->clusters[!side];
    line->clusters.count = 0;
    follow(line, near, false);
    uint32_t *const behind = line->clusters.items;
    for (uint32_t i = 0, j = line->clusters.count - 1; i < j; i++, j--) {
        const uint32_t nearer = behind[i];
        behind[i] = behind[j];
        behind[j] = nearer;
    }
    if (passes(line->task, near, far, portal->ring.plane, line->origin))
        follow(line, far, true);
}

static void check_line(const sight_line *line)
{
    const bsp_indices *const clusters = &line->clusters;
    const bsp_vec3 way = line->direction;
    for (uint32_t i = 0; i < clusters->count; i++)
        for (uint32_t j = i + 1; j < clusters->count; j++)
            if (!may_see(line->task->proof->level, clusters->items[i], clusters->items[j]))
                verify_fail(
                    line->task, BSP_CHECK_SIGHT,
                    (verify_location){.brush = BSP_NONE, .located = true, .at = line->origin},
                    "the PVS hides cluster %u from cluster %u, which sees it along the "
                    "line with direction (%.9g %.9g %.9g)",
                    clusters->items[j], clusters->items[i], way.x, way.y, way.z);
}

static bsp_vec3 random_point_in(const bsp_polygon *polygon, bsp_random *random)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    double total = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const double root = bsp_random_between(random, 0.1, 1);
        sum = bsp_vec3_add(sum, bsp_vec3_scale(polygon->corners[i].at, root * root));
        total += root * root;
    }
    return bsp_vec3_scale(sum, 1 / total);
}

/* The first few lines of each batch go in any direction, and the rest near the longest so far. */
static void check_lines_through(const verify_task *task, uint32_t index)
{
    enum { FREE_LINES = 4, BATCH_SIZE = 12 };
    const double close_spread = 0.2;
    const sight_check *const self = task->context;
    const bsp_level *const level = task->proof->level;
    const bsp_portal *const portal = &level->portals.items[index];
    const bsp_polygon *const polygon = bsp_ring_polygon(task->scratch, level, &portal->ring);
    bsp_random random = {bsp_hash_mix(0, index)};
    sight_line line = {.task = task};
    bsp_vec3 best = bsp_vec3_of(0, 0, 0);
    uint32_t longest = 0;
    for (uint32_t i = 0; (uint64_t)i * level->portals.count < self->line_count; i++) {
        line.origin = random_point_in(polygon, &random);
        line.direction = i % BATCH_SIZE < FREE_LINES
                             ? verify_direction_near(bsp_vec3_of(0, 0, 0), 1, &random)
                             : verify_direction_near(best, close_spread, &random);
        trace(&line, portal);
        check_line(&line);
        if (i % BATCH_SIZE == 0 || line.clusters.count >= longest) {
            best = line.direction;
            longest = line.clusters.count;
        }
    }
}

static void check_own_bit(const verify_task *task, uint32_t cluster)
{
    if (!may_see(task->proof->level, cluster, cluster))
        verify_fail(task, BSP_CHECK_SIGHT, VERIFY_NOWHERE, "the PVS hides cluster %u from itself",
                    cluster);
}

static void check_symmetry(const verify_task *task, uint32_t cluster)
{
    const bsp_level *const level = task->proof->level;
    for (uint32_t other = 0; other < level->clusters.count; other++)
        if (may_see(level, cluster, other) && !may_see(level, other, cluster))
            verify_fail(task, BSP_CHECK_SIGHT, VERIFY_NOWHERE,
                        "the PVS hides cluster %u from cluster %u, but not the other way round",
                        cluster, other);
}

static bool all_portals_are_two_way(const bsp_level *level)
{
    for (uint32_t i = 0; i < level->portals.count; i++)
        if (level->portals.items[i].flags == BSP_PORTAL_OPEN_FROM_FRONT ||
            level->portals.items[i].flags == BSP_PORTAL_OPEN_FROM_BACK)
            return false;
    return true;
}

static void gather_barriers(const verify_proof *proof, sight_check *self)
{
    const bsp_level *const level = proof->level;
    verify_members members = {0};
    for (uint32_t i = 0; i < level->scene.surfaces.count + level->plugs.count; i++) {
        for (uint32_t j = 0; j < proof->barriers[i].count; j++) {
            const verify_barrier barrier = proof->barriers[i].items[j];
            BSP_PUSH(proof->arena, members, (bsp_keyed){barrier.cluster, self->barriers.count});
            BSP_PUSH(proof->arena, self->barriers, barrier);
        }
    }
    self->cluster_barriers = verify_group(proof->arena, &members, level->clusters.count);
}

void verify_sight(verify_proof *proof, uint32_t line_count)
{
    const bsp_level *const level = proof->level;
    const json_t *const options = json_object_get(bsp_level_meta(proof->arena, level), "vis");
    sight_check self = {.line_count = line_count,
                        .opaque_liquids = json_is_true(json_object_get(options, "opaque_liquids"))};
    for (int axis = 0; axis < 3; axis++) {
        const bsp_plane_ref *const walls = level->models.items[0].frame.walls[axis];
        self.frame.min.v[axis] = -bsp_plane_offset(proof->planes, walls[0]);
        self.frame.max.v[axis] = bsp_plane_offset(proof->planes, walls[1]);
    }
    gather_barriers(proof, &self);
    verify_each(proof, level->clusters.count, check_own_bit, NULL);
    if (all_portals_are_two_way(level))
        verify_each(proof, level->clusters.count, check_symmetry, NULL);
    verify_each(proof, level->portals.count, check_lines_through, &self);
    const uint64_t portals = BSP_MAX(level->portals.count, 1);
    verify_tally(&proof->run, BSP_CHECK_SIGHT, "sight lines that the PVS does not block",
                 (line_count + portals - 1) / portals * level->portals.count);
}
