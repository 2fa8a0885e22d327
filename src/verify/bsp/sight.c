/* Checks that the PVS hides no leaf that a sight line reaches. The lines leave each leaf through
 * its portals, and stop at a face or a change of contents, so they make no guess at which liquids
 * are clear. */
#include "formats/bsp/pvs.h"
#include "verify/bsp/checks.h"
#include "verify/groups.h"
#include "verify/sampling.h"

/* In units. Every vis drops slivers, so what a narrower beam reaches is only a note. */
#define BEAM_RADIUS 0.5

typedef struct sight_check {
    const verify_file *subject;
    const bsp_quake_file *file;
    verify_hull world;
    const verify_portal_list *portals;
    verify_groups exits; /* By leaf: twice a portal plus the side that the leaf is on. */
    bsp_box bounds; /* The world's. Where it is not filled, vis has no portals far beyond them. */
    size_t row_size;
    uint32_t lines_each; /* For each exit. */
} sight_check;

/* The part of a line that lies in one cell. */
typedef struct segment {
    double start, end;
    int32_t child;
    int32_t entered_by; /* A node, or -1 at the origin. */
} segment;

typedef struct sight_line {
    const verify_job *job;
    bsp_vec3 origin, direction;
    BSP_ARRAY(segment) pending;
    BSP_ARRAY(segment) leaves; /* Those that it passes through, in order. */
} sight_line;

static bsp_vec3 point_at(const sight_line *line, double distance)
{
    return verify_moved(line->origin, line->direction, distance);
}

static segment next_segment(sight_line *line, const verify_hull *world)
{
    segment part = BSP_POP(line->pending);
    while (part.child >= 0) {
        const verify_plane plane = verify_hull_plane(world, part.child);
        const double height = verify_height(plane, line->origin);
        const double climb = bsp_vec3_dot(plane.normal, line->direction);
        const bool starts_behind = height + part.start * climb < 0;
        if (starts_behind != (height + part.end * climb < 0)) {
            const segment far = {-height / climb, part.end,
                                 verify_hull_child(world, part.child, !starts_behind), part.child};
            BSP_PUSH(line->job->scratch, line->pending, far);
            part.end = far.start;
        }
        part.child = verify_hull_child(world, part.child, starts_behind);
    }
    return part;
}

static bool has_face_at(const sight_check *self, int32_t child, int32_t node, bsp_vec3 point)
{
    const bsp_range marks = self->file->leaves.items[bsp_quake_child_leaf(child)].marksurfaces;
    const bsp_range held = self->file->nodes.items[node].faces;
    for (uint32_t i = 0; i < marks.count && held.count > 0; i++) {
        const uint32_t face = self->file->marksurfaces.items[marks.first + i];
        if (face - held.first < held.count &&
            verify_shape_holds(&self->subject->faces[face].shape, point, VERIFY_TOLERANCE))
            return true;
    }
    return false;
}

static void trace(sight_line *line)
{
    const sight_check *const self = line->job->context;
    const bsp_box *const box = &self->subject->box;
    line->pending.count = line->leaves.count = 0;
    BSP_PUSH(line->job->scratch, line->pending,
             (segment){0, bsp_vec3_length(bsp_vec3_sub(box->max, box->min)), self->world.root, -1});
    while (line->pending.count > 0) {
        const segment part = next_segment(line, &self->world);
        const bsp_contents contents = verify_hull_contents(&self->world, part.child);
        const bsp_vec3 point = point_at(line, part.start);
        if (!bsp_contents_is_open(contents) ||
            !bsp_box_overlaps(&self->bounds, &(bsp_box){point, point}))
            return;
        if (line->leaves.count > 0) {
            const int32_t last = BSP_LAST(line->leaves).child;
            if (contents != verify_hull_contents(&self->world, last) ||
                has_face_at(self, last, part.entered_by, point) ||
                has_face_at(self, part.child, part.entered_by, point))
                return;
        }
        BSP_PUSH(line->job->scratch, line->leaves, part);
    }
}

static bool joins(const sight_line *line, int32_t from, int32_t to)
{
    for (uint32_t i = 0; i < line->leaves.count && line->leaves.items[0].child == from; i++)
        if (line->leaves.items[i].child == to)
            return true;
    return false;
}

/* Whether four lines around this one join the same two leaves. */
static bool is_wide(const sight_line *line, int32_t to)
{
    bsp_vec3 axis = {0};
    axis.v[(bsp_vec3_major_axis(line->direction) + 1) % 3] = 1;
    const bsp_vec3 u = bsp_vec3_unit(bsp_vec3_cross(line->direction, axis));
    const bsp_vec3 across[2] = {u, bsp_vec3_cross(line->direction, u)};
    sight_line beside = {line->job, .direction = line->direction};
    for (int i = 0; i < 4; i++) {
        beside.origin =
            verify_moved(line->origin, across[i / 2], i % 2 ? BEAM_RADIUS : -BEAM_RADIUS);
        trace(&beside);
        if (!joins(&beside, line->leaves.items[0].child, to))
            return false;
    }
    return true;
}

static bool is_hidden(const sight_check *self, const uint8_t *row, uint32_t leaf)
{
    const uint32_t cluster = bsp_quake_cluster_of(self->file, leaf);
    return cluster != BSP_NONE && !(row[cluster / 8] >> cluster % 8 & 1);
}

/* Returns false once it has found a fault. */
static bool check_line(const sight_line *line, uint32_t from, const uint8_t *row)
{
    const sight_check *const self = line->job->context;
    if (line->leaves.count == 0 || bsp_quake_child_leaf(line->leaves.items[0].child) != from)
        return true;
    for (uint32_t i = 1; i < line->leaves.count; i++) {
        const segment *const part = &line->leaves.items[i];
        const uint32_t leaf = bsp_quake_child_leaf(part->child);
        if (!is_hidden(self, row, leaf))
            continue;
        const bool is_plain = is_wide(line, part->child);
        const bool is_fault = is_plain && !self->subject->may_hide_on_purpose;
        const bsp_vec3 seen = point_at(line, (part->start + part->end) / 2);
        verify_report(
            line->job, is_fault ? BSP_FAULT : BSP_NOTE, BSP_CHECK_SIGHT, verify_at(line->origin),
            "the PVS hides leaf %u from leaf %u, though (%.2f %.2f %.2f) is in sight%s", leaf, from,
            seen.x, seen.y, seen.z, is_plain ? "" : " through a gap under a unit wide");
        if (is_fault)
            return false;
    }
    return true;
}

/* The first line through an exit goes straight out. Of the rest, every other one goes near the
 * longest so far, since a PVS errs most at a distance. */
static bool check_exit(sight_line *line, uint32_t leaf, uint32_t exit, const uint8_t *row)
{
    const double close_spread = 0.2;
    const double depth = 2 * BEAM_RADIUS;
    const sight_check *const self = line->job->context;
    const verify_portal *const portal = &self->portals->items[exit / 2];
    const bsp_vec3 outward = bsp_vec3_scale(portal->plane.normal, exit % 2 == BSP_FRONT ? -1 : 1);
    const bsp_vec3 centre = verify_polygon_centre(portal->polygon);
    bsp_random random = {bsp_hash_mix(0, exit)};
    bsp_vec3 best = outward;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < self->lines_each; i++) {
        const bsp_vec3 aim = i % 2 || i == 0 ? outward : best;
        const double spread = i == 0 ? 0 : i % 2 ? 1.5 : close_spread;
        const bsp_vec3 corner =
            portal->polygon.points[bsp_random_below(&random, portal->polygon.count)];
        const bsp_vec3 through =
            bsp_vec3_lerp(centre, corner, i == 0 ? 0 : bsp_random_between(&random, 0, 1));
        line->direction = verify_direction_near(aim, spread, &random);
        line->origin = verify_moved(through, outward, -depth);
        trace(line);
        if (!check_line(line, leaf, row))
            return false;
        if (line->leaves.count >= longest) {
            longest = line->leaves.count;
            best = line->direction;
        }
    }
    return true;
}

static void check_leaf(const verify_job *job, uint32_t leaf)
{
    const sight_check *const self = job->context;
    const bsp_range exits = verify_group_range(&self->exits, leaf);
    uint8_t *const row = BSP_NEW(job->scratch, uint8_t, self->row_size);
    if (exits.count == 0 ||
        !bsp_quake_pvs_row(self->file, bsp_quake_cluster_of(self->file, leaf), row, self->row_size))
        return;
    sight_line line = {.job = job};
    for (uint32_t i = exits.first; i < bsp_range_end(exits); i++)
        if (!check_exit(&line, leaf, self->exits.items[i], row))
            return;
    if (is_hidden(self, row, leaf)) {
        const verify_polygon first =
            self->portals->items[self->exits.items[exits.first] / 2].polygon;
        verify_report(job, BSP_FAULT, BSP_CHECK_SIGHT, verify_at(verify_polygon_centre(first)),
                      "the PVS hides leaf %u from itself", leaf);
    }
}

void verify_file_sight(const verify_file *self, uint32_t line_count)
{
    const bsp_quake_file *const file = self->file;
    sight_check check = {self,
                         file,
                         verify_hull_of(file, 0, 0),
                         verify_portals_of(self, 0, 0),
                         .bounds = bsp_box_of_bounds(&file->models.items[0].bounds),
                         .row_size = ((size_t)bsp_quake_cluster_count(file) + 7) / 8};
    verify_members exits = {0};
    for (uint32_t i = 0; i < 2 * check.portals->count; i++) {
        const verify_portal *const portal = &check.portals->items[i / 2];
        if (portal->contents[BSP_FRONT] == portal->contents[BSP_BACK])
            BSP_PUSH(self->run.arena, exits,
                     (bsp_keyed){bsp_quake_child_leaf(portal->leaves[i % 2]), i});
    }
    check.exits = verify_group(self->run.arena, &exits, file->leaves.count);
    if (exits.count == 0)
        return;
    check.lines_each = (uint32_t)(((uint64_t)line_count + exits.count - 1) / exits.count);
    verify_for_each(&self->run, file->leaves.count, check_leaf, &check);
    verify_tally(&self->run, BSP_CHECK_SIGHT, "sight lines compared with the PVS",
                 (uint64_t)check.lines_each * exits.count);
}
