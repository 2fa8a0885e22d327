/* A binary hierarchy is collapsed into wide nodes so that the fewest are visited, by the dynamic
 * programme of Ylitie, Karras and Laine (2017). */
#include "query/bvh.h"

#include <float.h>
#include <string.h>

/* Far below any level's size, and far enough above FLT_MIN to take fractions of. */
#define LEAST_EXTENT 0x1p-100f

/* How a part best fills 1, 2, ... slots of a node. */
typedef struct layout {
    float visits[BSP_BVH_WIDTH]; /* To the nodes below those slots, by a ray through the whole. */
    uint8_t first_half[BSP_BVH_WIDTH]; /* How many of them go to its first half. */
} layout;

typedef struct slot_share {
    uint32_t part, slots;
} slot_share;

static uint32_t most_slots(const bsp_bvh_part *part)
{
    return BSP_MIN(part->count, BSP_BVH_WIDTH);
}

/* From the layouts of its halves. */
static layout lay_out(const bsp_bvh_part *parts, const layout *layouts, const bsp_bvh_part *part)
{
    layout best = {{0}, {0}};
    if (part->count == 1)
        return best;
    const layout *const halves = &layouts[part->first];
    for (uint32_t i = 0; i < most_slots(&parts[part->first]); i++) {
        for (uint32_t j = 0; j < most_slots(&parts[part->first + 1]) && i + j + 1 < BSP_BVH_WIDTH;
             j++) {
            const float visits = halves[0].visits[i] + halves[1].visits[j];
            if (best.first_half[i + j + 1] == 0 || visits < best.visits[i + j + 1]) {
                best.visits[i + j + 1] = visits;
                best.first_half[i + j + 1] = (uint8_t)(i + 1);
            }
        }
    }
    /* With one slot it needs a node of its own. */
    const double chance =
        bsp_bounds_half_area(&part->bounds) / (bsp_bounds_half_area(&parts[0].bounds) + DBL_MIN);
    best.visits[0] = (float)chance + best.visits[most_slots(part) - 1];
    return best;
}

/* Sets the parts that the node for the whole holds, and counts them. */
static uint32_t collect_children(const bsp_bvh_part *parts, const layout *layouts, uint32_t whole,
                                 slot_share shares[BSP_BVH_WIDTH])
{
    uint32_t count = 1;
    shares[0] = (slot_share){whole, most_slots(&parts[whole])};
    for (slot_share *next = shares; next < shares + count; next++) {
        while (next->slots > 1) {
            const uint32_t halves = parts[next->part].first;
            const uint32_t slots = layouts[next->part].first_half[next->slots - 1];
            shares[count++] = (slot_share){halves + 1, next->slots - slots};
            *next = (slot_share){halves, slots};
        }
    }
    return count;
}

static void set_slot(bsp_bvh_node *node, uint32_t slot, const bsp_bounds *bounds, bsp_child child)
{
    for (int axis = 0; axis < 3; axis++) {
        node->sides[axis][0][slot] = bounds->min[axis];
        node->sides[axis][1][slot] = bounds->max[axis];
    }
    node->children[slot] = child;
}

static bsp_bvh_node empty_node(void)
{
    const bsp_box empty = bsp_box_empty();
    const bsp_bounds nowhere = bsp_bounds_around(&empty);
    bsp_bvh_node node;
    for (uint32_t slot = 0; slot < BSP_BVH_WIDTH; slot++)
        set_slot(&node, slot, &nowhere, 0);
    return node;
}

typedef BSP_ARRAY(bsp_bvh_node) node_list;

static node_list collapse(bsp_arena *arena, const bsp_bvh_part *parts)
{
    const uint32_t part_count = 2 * parts[0].count - 1;
    layout *const layouts = BSP_NEW(arena, layout, part_count);
    for (uint32_t i = part_count; i-- > 0;)
        layouts[i] = lay_out(parts, layouts, &parts[i]);

    node_list nodes = {0};
    bsp_indices node_parts = {0}; /* The part that each node stands for. */
    BSP_PUSH(arena, node_parts, 0);
    do {
        slot_share shares[BSP_BVH_WIDTH];
        const uint32_t count =
            collect_children(parts, layouts, node_parts.items[nodes.count], shares);
        BSP_PUSH(arena, nodes, empty_node());
        for (uint32_t slot = 0; slot < count; slot++) {
            const bsp_bvh_part *const part = &parts[shares[slot].part];
            set_slot(&BSP_LAST(nodes), slot, &part->bounds,
                     part->count == 1 ? BSP_LEAF_BIT | part->first : node_parts.count);
            if (part->count > 1)
                BSP_PUSH(arena, node_parts, shares[slot].part);
        }
    } while (nodes.count < node_parts.count);
    return nodes;
}

bsp_bvh bsp_bvh_of(bsp_arena *arena, const bsp_bounds *bounds, bsp_indices faces)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    node_list nodes = {0};
    float extent = LEAST_EXTENT;
    if (faces.count > 0) {
        const bsp_bvh_part *const parts = bsp_bvh_sah_build(scratch, bounds, faces);
        nodes = collapse(scratch, parts);
        for (int axis = 0; axis < 3; axis++)
            extent = fmaxf(extent, fmaxf(-parts[0].bounds.min[axis], parts[0].bounds.max[axis]));
    } else {
        BSP_PUSH(scratch, nodes, empty_node());
    }
    bsp_bvh_node *const kept = bsp_alloc_lines(arena, nodes.count, sizeof *kept);
    memcpy(kept, nodes.items, nodes.count * sizeof *kept);
    bsp_arena_free(scratch);
    return (bsp_bvh){kept, extent};
}
