/* Checks that each subsector is convex and of one sector, and lies where the nodes above it say. */
#include "verify/doom/checks.h"

typedef struct subsector_check {
    const bsp_doom_level *level;
    const bsp_doom_nodes *tree;
    const char *noun;
    /* Twice the node above plus the side, or BSP_NONE. */
    uint32_t *node_parents, *subsector_parents;
} subsector_check;

static bsp_vec3 centre_of(const bsp_doom_nodes *tree, bsp_range segs)
{
    bsp_vec3 sum = {0};
    for (uint32_t i = 2 * segs.first; i < 2 * bsp_range_end(segs); i++)
        sum = bsp_vec3_add(sum, verify_seg_end(tree, &tree->segs.items[i / 2], (int)(i % 2)));
    return bsp_vec3_scale(sum, 0.5 / segs.count);
}

/* A seg's own ends may be rounded, so it is its line that the others must not be behind. */
static void check_convex(const verify_job *job, uint32_t index, bsp_range range)
{
    const subsector_check *const self = job->context;
    const bsp_doom_seg *const segs = self->tree->segs.items + range.first;
    for (const bsp_doom_seg *seg = segs; seg < segs + range.count; seg++) {
        if (seg->line == BSP_NONE)
            continue;
        const verify_segment side = verify_line_side(self->level, seg->line, seg->side);
        for (uint32_t i = 0; i < 2 * range.count; i++) {
            const bsp_vec3 at = verify_seg_end(self->tree, &segs[i / 2], (int)(i % 2));
            const double depth = verify_distance_left(&side, at);
            if (depth <= VERIFY_DOOM_TOLERANCE)
                continue;
            verify_report(job, BSP_FAULT, BSP_CHECK_SUBSECTORS, verify_at(at),
                          "%s %u is not convex: seg %u reaches %.4g units behind line %u",
                          self->noun, index, range.first + i / 2, depth, seg->line);
            return;
        }
    }
}

static void check_closed(const verify_job *job, uint32_t index, bsp_range range)
{
    const bsp_doom_nodes *const tree = ((const subsector_check *)job->context)->tree;
    const bsp_doom_seg *const segs = tree->segs.items + range.first;
    for (uint32_t i = 0; i < range.count; i++) {
        const bsp_vec3 end = verify_seg_end(tree, &segs[i], 1);
        const bsp_vec3 next = verify_seg_end(tree, &segs[bsp_ring_next(i, range.count)], 0);
        if (bsp_vec3_length(bsp_vec3_sub(next, end)) > VERIFY_DOOM_TOLERANCE)
            verify_report(job, BSP_FAULT, BSP_CHECK_SUBSECTORS, verify_at(end),
                          "the outline of GL subsector %u is open after seg %u", index,
                          range.first + i);
    }
}

/* The lines themselves disagree where a sector is unclosed or refers to itself, which no builder
 * can mend and mappers do on purpose. */
static void check_sector(const verify_job *job, uint32_t index, bsp_range range)
{
    const subsector_check *const self = job->context;
    const uint32_t sector = bsp_doom_subsector_sector(self->level, self->tree, index);
    if (sector == BSP_NONE)
        verify_report(job, BSP_NOTE, BSP_CHECK_SUBSECTORS, verify_at(centre_of(self->tree, range)),
                      "%s %u touches no line, so it has no sector", self->noun, index);
    for (uint32_t i = range.first; i < bsp_range_end(range); i++) {
        const bsp_doom_seg *const seg = &self->tree->segs.items[i];
        const uint32_t other = seg->line == BSP_NONE
                                   ? BSP_NONE
                                   : bsp_doom_sector_beside(self->level, seg->line, seg->side);
        if (other != BSP_NONE && other != sector)
            verify_report(job, BSP_NOTE, BSP_CHECK_SUBSECTORS,
                          verify_at(centre_of(self->tree, (bsp_range){i, 1})),
                          "%s %u is in sector %u, but line %u has sector %u on that side",
                          self->noun, index, sector, seg->line, other);
    }
}

/* A short partition line is imprecise far from its start. That does no harm while the strip that it
 * gives to the other side is narrow, and stays in the same sector. */
static bsp_severity severity_of_overshoot(const subsector_check *self, const bsp_doom_seg *seg,
                                          bsp_vec3 at, double distance)
{
    const double widest_harmless = 16;
    const verify_segment side = verify_line_side(self->level, seg->line, seg->side);
    const bsp_vec3 middle =
        centre_of(self->tree, (bsp_range){(uint32_t)(seg - self->tree->segs.items), 1});
    const bsp_vec3 near = bsp_vec3_lerp(at, middle, 0.25);
    const uint32_t found = bsp_doom_subsector_at(
        self->tree, (bsp_doom_vertex){near.x + side.direction.y, near.y - side.direction.x});
    return distance <= widest_harmless &&
                   bsp_doom_subsector_sector(self->level, self->tree, found) ==
                       bsp_doom_sector_beside(self->level, seg->line, seg->side)
               ? BSP_NOTE
               : BSP_FAULT;
}

static void check_against_node(const verify_job *job, uint32_t index, bsp_range range,
                               uint32_t link)
{
    const subsector_check *const self = job->context;
    const bsp_doom_node *const node = &self->tree->nodes.items[link / 2];
    const bsp_doom_box *const box = &node->boxes[link % 2];
    const verify_segment partition = verify_segment_of(
        node->start, (bsp_doom_vertex){node->start.x + node->step.x, node->start.y + node->step.y});
    for (uint32_t i = 2 * range.first; i < 2 * bsp_range_end(range); i++) {
        const bsp_doom_seg *const seg = &self->tree->segs.items[i / 2];
        if (seg->line == BSP_NONE)
            continue;
        const bsp_vec3 at = verify_seg_end(self->tree, seg, (int)(i % 2));
        const double beyond = verify_distance_left(&partition, at) * (link % 2 ? -1 : 1);
        if (beyond > VERIFY_DOOM_TOLERANCE)
            verify_report(job, severity_of_overshoot(self, seg, at, beyond), BSP_CHECK_CELLS,
                          verify_at(at),
                          "%s %u reaches %.4g units past the partition line of node %u", self->noun,
                          index, beyond, link / 2);
        const double outside = BSP_MAX(BSP_MAX(box->left - at.x, at.x - box->right),
                                       BSP_MAX(box->bottom - at.y, at.y - box->top));
        if (outside > VERIFY_DOOM_TOLERANCE)
            verify_report(job, BSP_FAULT, BSP_CHECK_BOUNDS, verify_at(at),
                          "%s %u reaches %.4g units out of its box in node %u", self->noun, index,
                          outside, link / 2);
    }
    if (partition.length == 0)
        verify_report(job, BSP_FAULT, BSP_CHECK_CELLS, verify_at(partition.start),
                      "the partition line of node %u has no direction", link / 2);
}

static void check_subsector(const verify_job *job, uint32_t index)
{
    const subsector_check *const self = job->context;
    const bsp_range range = self->tree->subsectors.items[index];
    const uint32_t parent = self->subsector_parents[index];
    if (range.count == 0) {
        if (parent != BSP_NONE || bsp_doom_root(self->tree) == (index | BSP_LEAF_BIT))
            verify_report(job, BSP_FAULT, BSP_CHECK_SUBSECTORS, VERIFY_UNLOCATED,
                          "%s %u has no segs", self->noun, index);
        return;
    }
    if (parent == BSP_NONE && bsp_doom_root(self->tree) != (index | BSP_LEAF_BIT))
        verify_report(job, BSP_FAULT, BSP_CHECK_CELLS, verify_at(centre_of(self->tree, range)),
                      "no node leads to %s %u, so it is never drawn", self->noun, index);
    check_convex(job, index, range);
    if (self->tree->is_gl)
        check_closed(job, index, range);
    check_sector(job, index, range);
    for (uint32_t link = parent; link != BSP_NONE; link = self->node_parents[link / 2])
        check_against_node(job, index, range, link);
}

void verify_doom_subsectors(const verify_run *run, const verify_doom_tree *subject)
{
    const bsp_doom_nodes *const tree = subject->tree;
    const subsector_check self = {subject->level, tree, tree->is_gl ? "GL subsector" : "subsector",
                                  bsp_alloc_nones(run->arena, tree->nodes.count),
                                  bsp_alloc_nones(run->arena, tree->subsectors.count)};
    bsp_indices pending = {0};
    if (tree->nodes.count > 0)
        BSP_PUSH(run->arena, pending, bsp_doom_root(tree));
    while (pending.count > 0) {
        const uint32_t node = BSP_POP(pending);
        for (uint32_t side = 0; side < 2; side++) {
            const bsp_child child = tree->nodes.items[node].children[side];
            (bsp_is_leaf(child) ? self.subsector_parents
                                : self.node_parents)[bsp_leaf_index(child)] = 2 * node + side;
            if (!bsp_is_leaf(child))
                BSP_PUSH(run->arena, pending, child);
        }
    }
    verify_for_each(run, tree->subsectors.count, check_subsector, &self);
    verify_tally(run, BSP_CHECK_SUBSECTORS,
                 tree->is_gl ? "convex, closed GL subsectors" : "convex subsectors",
                 tree->subsectors.count);
    verify_tally(run, BSP_CHECK_CELLS, "nodes whose lines separate their children",
                 tree->nodes.count);
    verify_tally(run, BSP_CHECK_BOUNDS, "boxes that hold their segs",
                 2 * (uint64_t)tree->nodes.count);
}
