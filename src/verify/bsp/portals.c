#include "verify/bsp/portals.h"

enum { BOX_SIDES = 6, STEPS_FOR_EACH_NODE = 512, FREE_NODES = 256 };

typedef struct portal_finder {
    bsp_arena *arena, *scratch;
    const verify_hull *hull;
    const bsp_box *box;
    bool open_too;
    verify_portal_list *portals;
    BSP_ARRAY(verify_plane) limits; /* The current cell is behind them all. */
    uint64_t steps, most_steps;
} portal_finder;

typedef struct pending_cell {
    int32_t node;
    uint32_t limit_count; /* Of its parent's cell. */
    verify_plane limit;
    bsp_vec3 sample; /* A point of the cell, in that last limit. */
} pending_cell;

/* The part of a plane within the current cell. Empty if it only touches the cell. */
static verify_polygon section_of(const portal_finder *self, verify_plane plane)
{
    verify_polygon section = verify_polygon_across(self->scratch, plane, self->box);
    for (uint32_t i = self->limits.count; i-- > 0 && section.count > 0;) {
        verify_polygon parts[2];
        verify_polygon_split(self->scratch, section, self->limits.items[i], parts);
        section = parts[BSP_BACK];
    }
    return section;
}

static void add_portal(const portal_finder *self, int32_t node, verify_plane plane, int32_t front,
                       verify_piece back)
{
    const int32_t leaves[2] = {front, back.child};
    const bsp_contents contents[2] = {verify_hull_contents(self->hull, front),
                                      verify_hull_contents(self->hull, back.child)};
    const bool are_alike = contents[BSP_FRONT] == contents[BSP_BACK];
    if ((!bsp_contents_is_open(contents[BSP_FRONT]) && !bsp_contents_is_open(contents[BSP_BACK])) ||
        (are_alike && !self->open_too))
        return;
    const bool flip =
        !are_alike &&
        bsp_stronger_contents(contents[BSP_FRONT], contents[BSP_BACK]) == contents[BSP_FRONT];
    const verify_polygon polygon = {
        bsp_alloc_copy(self->arena, back.polygon.points, back.polygon.count, sizeof(bsp_vec3)),
        back.polygon.count};
    BSP_PUSH(self->arena, *self->portals,
             (verify_portal){polygon,
                             flip ? verify_plane_flipped(plane) : plane,
                             node,
                             {leaves[flip], leaves[!flip]},
                             {contents[flip], contents[!flip]}});
}

static void add_portals(portal_finder *self, int32_t node, verify_plane plane,
                        verify_polygon section)
{
    const verify_hull *const hull = self->hull;
    verify_filter fronts = verify_filter_start(
        self->scratch, hull, (verify_piece){section, verify_hull_child(hull, node, BSP_FRONT)},
        plane.normal);
    for (verify_piece front;
         self->steps + fronts.steps < self->most_steps && verify_filter_next(&fronts, &front);) {
        verify_filter backs = verify_filter_start(
            self->scratch, hull,
            (verify_piece){front.polygon, verify_hull_child(hull, node, BSP_BACK)},
            bsp_vec3_negate(plane.normal));
        for (verify_piece back;
             self->steps + backs.steps < self->most_steps && verify_filter_next(&backs, &back);)
            add_portal(self, node, plane, front.child, back);
        self->steps += backs.steps;
    }
    self->steps += fronts.steps + 1;
}

/* For a plane that misses the cell. */
static uint32_t side_of_cell(const pending_cell *cell, verify_plane plane)
{
    const double height = verify_height(plane, cell->sample);
    return fabs(height) > 2 * VERIFY_ON_EPSILON
               ? height < 0
               : bsp_vec3_dot(plane.normal, cell->limit.normal) > 0;
}

static void walk(portal_finder *self, bsp_arena *lists, pending_cell root)
{
    BSP_ARRAY(pending_cell) pending = {0};
    BSP_PUSH(lists, pending, root);
    while (pending.count > 0 && self->steps < self->most_steps) {
        pending_cell cell = BSP_POP(pending);
        if (cell.node < 0)
            continue;
        self->limits.count = cell.limit_count;
        BSP_PUSH(lists, self->limits, cell.limit);

        const bsp_arena_mark mark = bsp_arena_here(self->scratch);
        const verify_plane plane = verify_hull_plane(self->hull, cell.node);
        const verify_polygon section = section_of(self, plane);
        add_portals(self, cell.node, plane, section);
        for (uint32_t side = 0; side < 2 && section.count > 0; side++)
            BSP_PUSH(lists, pending,
                     (pending_cell){verify_hull_child(self->hull, cell.node, side),
                                    self->limits.count, side ? plane : verify_plane_flipped(plane),
                                    verify_polygon_centre(section)});
        if (section.count == 0) {
            cell.node = verify_hull_child(self->hull, cell.node, side_of_cell(&cell, plane));
            BSP_PUSH(lists, pending, cell);
        }
        bsp_arena_rewind(self->scratch, mark);
    }
}

bool verify_find_portals(bsp_arena *arena, bsp_arena *scratch, const verify_hull *hull,
                         const bsp_box *box, bool open_too, verify_portal_list *portals)
{
    const uint64_t most_steps =
        hull->number == 0
            ? UINT64_MAX
            : STEPS_FOR_EACH_NODE * ((uint64_t)hull->file->clipnodes.count + FREE_NODES);
    portal_finder self = {arena,   bsp_arena_child(scratch), hull, box, open_too,
                          portals, .most_steps = most_steps};
    for (int axis = 0; axis < 3; axis++) {
        bsp_vec3 normal = {0};
        normal.v[axis] = 1;
        BSP_PUSH(scratch, self.limits, (verify_plane){bsp_vec3_negate(normal), -box->min.v[axis]});
        BSP_PUSH(scratch, self.limits, (verify_plane){normal, box->max.v[axis]});
    }
    walk(&self, scratch,
         (pending_cell){hull->root, BOX_SIDES - 1, BSP_LAST(self.limits), box->max});
    bsp_arena_free(self.scratch);
    return self.steps < most_steps;
}
