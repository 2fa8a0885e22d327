/* Checks that each seg lies along its line, and the segs of a line cover it. */
#include "common/base/sort.h"
#include "common/geometry/angle.h"
#include "verify/doom/checks.h"
#include "verify/groups.h"

/* In units. A rounded vertex this far off its line leaves a gap of a pixel at ordinary range. */
#define SLIME_TRAIL_DISTANCE 0.5

typedef struct seg_check {
    const bsp_doom_level *level;
    const bsp_doom_nodes *tree;
    verify_groups by_side; /* The segs of each side of each line. */
} seg_check;

/* A level may hold two trees, so messages say which. */
static const char *seg_name(const bsp_doom_nodes *tree)
{
    return tree->is_gl ? "GL seg" : "seg";
}

static bool check_on_line(const verify_job *job, uint32_t index, const verify_segment *side)
{
    const bsp_doom_nodes *const tree = ((const seg_check *)job->context)->tree;
    const bsp_doom_seg *const seg = &tree->segs.items[index];
    double along[2];
    for (int end = 0; end < 2; end++) {
        const bsp_vec3 at = verify_seg_end(tree, seg, end);
        along[end] = verify_distance_along(side, at);
        const bsp_vec3 nearest = verify_point_along(side, fmax(0, fmin(along[end], side->length)));
        const double distance = bsp_vec3_length(bsp_vec3_sub(at, nearest));
        if (distance > VERIFY_DOOM_TOLERANCE) {
            verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(at),
                          "%s %u ends %.3g units from its line, number %u", seg_name(tree), index,
                          distance, seg->line);
            return false;
        }
        if (end == 0 && distance > SLIME_TRAIL_DISTANCE)
            verify_report(job, BSP_NOTE, BSP_CHECK_SLIME_TRAILS, verify_at(at),
                          "%s %u starts %.2g units off line %u, where the floor may bleed through",
                          seg_name(tree), index, distance, seg->line);
    }
    if (along[0] - along[1] <= VERIFY_DOOM_TOLERANCE)
        return true;
    verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(verify_seg_end(tree, seg, 0)),
                  "%s %u runs the wrong way for side %u of line %u", seg_name(tree), index,
                  seg->side, seg->line);
    return false;
}

/* Vanilla Doom draws a wall from these two. Builders take the angle from the line or from the
 * rounded ends, so it is judged by how far it would take the seg's end astray. */
static void check_angle_and_offset(const verify_job *job, uint32_t index,
                                   const verify_segment *side)
{
    const double least_angle = 0.02; /* In radians: about a degree. */
    const bsp_doom_nodes *const tree = ((const seg_check *)job->context)->tree;
    const bsp_doom_seg *const seg = &tree->segs.items[index];
    const bsp_vec3 start = verify_seg_end(tree, seg, 0);
    const double length = bsp_vec3_length(bsp_vec3_sub(verify_seg_end(tree, seg, 1), start));
    const double degrees = seg->angle * (360.0 / 65536);
    const bsp_turn turn = bsp_turn_of(degrees);
    const double chord =
        bsp_vec3_length(bsp_vec3_sub(bsp_vec3_of(turn.cosine, turn.sine, 0), side->direction));
    if (chord > least_angle && chord * length > 2 * VERIFY_DOOM_TOLERANCE)
        verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(start),
                      "seg %u has an angle of %.4g degrees, which is not that of line %u", index,
                      degrees, seg->line);
    const double along = verify_distance_along(side, start);
    if (along <= INT16_MAX && fabs(seg->offset - along) > 2 * VERIFY_DOOM_TOLERANCE)
        verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(start),
                      "seg %u has a texture offset of %d, but starts %.0f units along line %u",
                      index, seg->offset, along, seg->line);
}

static void check_partner(const verify_job *job, uint32_t index)
{
    const bsp_doom_nodes *const tree = ((const seg_check *)job->context)->tree;
    const bsp_doom_seg *const seg = &tree->segs.items[index];
    const bsp_doom_seg *const partner = &tree->segs.items[seg->partner];
    for (int end = 0; end < 2; end++) {
        const bsp_vec3 at = verify_seg_end(tree, seg, end);
        const bsp_vec3 gap = bsp_vec3_sub(at, verify_seg_end(tree, partner, !end));
        if (partner->partner != index || bsp_vec3_length(gap) > VERIFY_DOOM_TOLERANCE)
            verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(at),
                          "GL seg %u names seg %u as its partner, which is not its other side",
                          index, seg->partner);
    }
}

static void check_seg(const verify_job *job, uint32_t index)
{
    const seg_check *const self = job->context;
    const bsp_doom_seg *const seg = &self->tree->segs.items[index];
    if (seg->partner != BSP_NONE)
        check_partner(job, index);
    if (seg->line == BSP_NONE)
        return;
    const verify_segment side = verify_line_side(self->level, seg->line, seg->side);
    if (self->level->lines.items[seg->line].sides[seg->side] == BSP_NONE)
        verify_report(job, BSP_FAULT, BSP_CHECK_SEGS, verify_at(verify_seg_end(self->tree, seg, 0)),
                      "%s %u is on side %u of line %u, which has no such side",
                      seg_name(self->tree), index, seg->side, seg->line);
    else if (check_on_line(job, index, &side) && self->tree->is_rounded && !self->tree->is_gl)
        check_angle_and_offset(job, index, &side);
}

/* Returns where the side's first gap after `reached` starts, and sets where it ends. */
static double find_gap(const verify_job *job, bsp_range members, const verify_segment *side,
                       double reached, double *end)
{
    const seg_check *const self = job->context;
    const bsp_doom_seg *const segs = self->tree->segs.items;
    bsp_keyed *const order = BSP_NEW(job->scratch, bsp_keyed, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t seg = self->by_side.items[members.first + i];
        const double start = verify_distance_along(side, verify_seg_end(self->tree, &segs[seg], 0));
        order[i] = (bsp_keyed){bsp_sort_key((float)start), seg};
    }
    bsp_sort(job->scratch, order, members.count);

    for (uint32_t i = 0; i < members.count; i++) {
        const bsp_doom_seg *const seg = &segs[order[i].item];
        *end = fmin(verify_distance_along(side, verify_seg_end(self->tree, seg, 0)), side->length);
        if (*end - reached > VERIFY_DOOM_TOLERANCE)
            return reached;
        reached = fmax(reached, verify_distance_along(side, verify_seg_end(self->tree, seg, 1)));
    }
    *end = side->length;
    return reached;
}

static bool is_near(const verify_segment *line, bsp_vec3 point)
{
    const double along = fmax(0, fmin(verify_distance_along(line, point), line->length));
    return bsp_vec3_length(bsp_vec3_sub(point, verify_point_along(line, along))) <=
           VERIFY_DOOM_TOLERANCE;
}

/* Where two lines lie on one another, an outline has room for only one, and glBSP drops the other
 * from its normal nodes too. Returns the line that has the segs in a gap, or BSP_NONE. */
static uint32_t line_over_gap(const seg_check *self, uint32_t line, const verify_segment *side,
                              double start, double end)
{
    const double step = 0.25; /* In units, to the right of the side. */
    const bsp_vec3 middle = verify_point_along(side, (start + end) / 2);
    const bsp_doom_vertex beside = {middle.x + step * side->direction.y,
                                    middle.y - step * side->direction.x};
    const bsp_range segs = self->tree->subsectors.items[bsp_doom_subsector_at(self->tree, beside)];
    for (uint32_t i = segs.first; i < bsp_range_end(segs); i++) {
        const bsp_doom_seg *const seg = &self->tree->segs.items[i];
        if (seg->line == BSP_NONE || seg->line == line)
            continue;
        const verify_segment other = verify_line_side(self->level, seg->line, seg->side);
        if (bsp_vec3_dot(other.direction, side->direction) > 0 &&
            is_near(&other, verify_point_along(side, start)) &&
            is_near(&other, verify_point_along(side, end)))
            return seg->line;
    }
    return BSP_NONE;
}

static void check_side(const verify_job *job, uint32_t line_side)
{
    const seg_check *const self = job->context;
    const uint32_t line = line_side / 2;
    if (self->level->lines.items[line].sides[line_side % 2] == BSP_NONE)
        return;
    const verify_segment side = verify_line_side(self->level, line, line_side % 2);
    const bsp_range members = verify_group_range(&self->by_side, line_side);
    for (double end = 0;;) {
        const double start = find_gap(job, members, &side, end, &end);
        if (end - start <= VERIFY_DOOM_TOLERANCE)
            return;
        const uint32_t other = line_over_gap(self, line, &side, start, end);
        const bool is_harmless = other != BSP_NONE || verify_line_is_unseen(self->level, line);
        verify_report(job, is_harmless ? BSP_NOTE : BSP_FAULT, BSP_CHECK_LINES,
                      verify_at(verify_point_along(&side, (start + end) / 2)),
                      "no %s covers %.4g units of the %s of line %u%s", seg_name(self->tree),
                      end - start, line_side % 2 ? "back" : "front", line,
                      other == BSP_NONE
                          ? ""
                          : bsp_alloc_printf(job->scratch, ", which line %u overlaps", other));
        if (other == BSP_NONE)
            return;
    }
}

void verify_doom_segs(const verify_run *run, const verify_doom_tree *subject)
{
    const bsp_doom_nodes *const tree = subject->tree;
    verify_members members = {0};
    for (uint32_t i = 0; i < tree->subsectors.count; i++) {
        const bsp_range own = tree->subsectors.items[i];
        for (uint32_t j = own.first; j < bsp_range_end(own); j++) {
            const bsp_doom_seg *const seg = &tree->segs.items[j];
            if (seg->line != BSP_NONE)
                BSP_PUSH(run->arena, members, (bsp_keyed){2 * seg->line + seg->side, j});
        }
    }
    const uint32_t line_count = subject->level->lines.count;
    const seg_check self = {subject->level, tree,
                            verify_group(run->arena, &members, 2 * line_count)};
    verify_for_each(run, tree->segs.count, check_seg, &self);
    verify_for_each(run, 2 * line_count, check_side, &self);
    verify_tally(run, BSP_CHECK_SEGS,
                 tree->is_gl ? "GL segs that follow their lines and partners"
                             : "segs that follow their lines",
                 tree->segs.count);
    verify_tally(run, BSP_CHECK_LINES,
                 tree->is_gl ? "lines checked for gaps between GL segs"
                             : "lines checked for gaps between segs",
                 line_count);
}
