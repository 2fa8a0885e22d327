#include "targets/mesh/culling/cluster_tree.h"

#include <float.h>

#include "targets/mesh/axes.h"

#define NEARLY_PARALLEL 0.9995 /* The cosine of about 2 degrees. */

static bsp_child add_node(bsp_arena *arena, cull_tree *tree, const bsp_level *level,
                          bsp_plane_ref ref, bsp_child front, bsp_child back)
{
    if (front == back)
        return front;
    bsp_halfspace plane = bsp_halfspace_of(level, ref);
    plane.normal = glb_axes(level->scene.up, plane.normal);
    BSP_PUSH(arena, tree->nodes, (cull_node){plane, {front, back}});
    return tree->nodes.count - 1;
}

/* In a sector tree, solid lies behind a cluster's walls with no node to say so. */
static bsp_child add_cluster(bsp_arena *arena, cull_tree *tree, const bsp_level *level,
                             uint32_t cluster)
{
    const bsp_range walls = level->clusters.items[cluster].walls;
    bsp_child child = cluster | BSP_LEAF_BIT;
    for (uint32_t i = walls.first; i < bsp_range_end(walls); i++)
        if (!bsp_contents_is_open(level->walls.items[i].behind))
            child = add_node(arena, tree, level, level->walls.items[i].plane, child,
                             tree->no_cluster | BSP_LEAF_BIT);
    return child;
}

static bsp_box frame_of(const bsp_level *level)
{
    bsp_box frame = bsp_box_empty();
    for (int side = 0; side < 2; side++) {
        bsp_vec3 corner;
        for (int axis = 0; axis < 3; axis++) {
            const bsp_halfspace wall =
                bsp_halfspace_of(level, level->models.items[0].frame.walls[axis][side]);
            corner.v[axis] = wall.offset * wall.normal.v[axis];
        }
        bsp_box_add(&frame, glb_axes(level->scene.up, corner));
    }
    return frame;
}

cull_tree cull_tree_of(bsp_arena *arena, const bsp_level *level)
{
    cull_tree tree = {.no_cluster = level->clusters.count, .frame = frame_of(level)};
    const bsp_vec3 size = bsp_vec3_sub(tree.frame.max, tree.frame.min);
    tree.tolerance =
        2 * level->scene.precision.step + size.v[bsp_vec3_major_axis(size)] * (double)FLT_EPSILON;

    /* By the level's leaves and nodes: what stands for each. The world's come first. */
    const bsp_model *const world = &level->models.items[0];
    bsp_child *const of_leaf = BSP_NEW(arena, bsp_child, level->leaves.count);
    bsp_child *const of_node = bsp_alloc_nones(arena, level->nodes.count);
    for (uint32_t i = 0; i < level->leaves.count; i++)
        of_leaf[i] = tree.no_cluster | BSP_LEAF_BIT;
    for (uint32_t i = 0; i < level->clusters.count; i++) {
        const bsp_child root = level->clusters.items[i].root;
        (bsp_is_leaf(root) ? of_leaf : of_node)[bsp_leaf_index(root)] =
            add_cluster(arena, &tree, level, i);
    }
    for (uint32_t i = world->nodes.count; i-- > 0;) {
        const bsp_node *const node = &level->nodes.items[i];
        bsp_child children[2];
        for (int side = 0; side < 2; side++) {
            const bsp_child child = node->children[side];
            children[side] = (bsp_is_leaf(child) ? of_leaf : of_node)[bsp_leaf_index(child)];
        }
        if (of_node[i] == BSP_NONE)
            of_node[i] = add_node(arena, &tree, level, node->plane, children[0], children[1]);
    }
    tree.root = (bsp_is_leaf(world->root) ? of_leaf : of_node)[bsp_leaf_index(world->root)];
    return tree;
}

uint32_t cull_tree_locate(const cull_tree *tree, bsp_vec3 point)
{
    bsp_child child = tree->root;
    while (!bsp_is_leaf(child)) {
        const cull_node *const node = &tree->nodes.items[child];
        child = node->children[bsp_height(&node->plane, point) < 0];
    }
    return bsp_box_holds(&tree->frame, point) ? bsp_leaf_index(child) : tree->no_cluster;
}

/* The part of a triangle that lies in a child's cell. */
typedef struct part {
    const bsp_vec3 *corners;
    uint32_t count;
    bsp_child child;
} part;

static part clip(bsp_arena *arena, part whole, bsp_halfspace keep, bsp_child child)
{
    /* Rounding can make a part cross a plane at any of its edges. */
    bsp_vec3 *const corners = BSP_NEW(arena, bsp_vec3, 2 * (size_t)whole.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        const bsp_vec3 from = whole.corners[i];
        const bsp_vec3 to = whole.corners[bsp_ring_next(i, whole.count)];
        const double start = bsp_height(&keep, from);
        const double end = bsp_height(&keep, to);
        if (start >= 0)
            corners[count++] = from;
        if ((start > 0 && end < 0) || (start < 0 && end > 0))
            corners[count++] = bsp_vec3_lerp(from, to, start / (start - end));
    }
    return (part){corners, count, child};
}

static bsp_side side_of(part polygon, const bsp_halfspace *plane, double tolerance)
{
    unsigned side = BSP_SIDE_ON;
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double height = bsp_height(plane, polygon.corners[i]);
        side |=
            (height > tolerance ? BSP_SIDE_FRONT : 0U) | (height < -tolerance ? BSP_SIDE_BACK : 0U);
    }
    return side;
}

/* A plane that is nearly parallel to the triangle is moved behind it by twice the tolerance. So the
 * triangle lies clear in front of its own compiled face, however that was snapped. It only touches
 * other planes, and passes over the cells beyond them, unless it crosses by the tolerance. */
static bsp_halfspace plane_for(const cull_tree *tree, const cull_node *node, bsp_vec3 normal)
{
    bsp_halfspace plane = node->plane;
    const double cosine = bsp_vec3_dot(plane.normal, normal);
    if (fabs(cosine) > NEARLY_PARALLEL)
        plane.offset -= 2 * tree->tolerance * cosine;
    return plane;
}

void cull_tree_gather(bsp_arena *scratch, const cull_tree *tree, const bsp_vec3 triangle[3],
                      cull_sets *sets)
{
    const bsp_box frame = bsp_box_grown(tree->frame, tree->tolerance);
    for (int i = 0; i < 3; i++) {
        if (!bsp_box_holds(&frame, triangle[i])) {
            cull_sets_add_cluster(sets, tree->no_cluster);
            return;
        }
    }

    const bsp_vec3 normal = bsp_vec3_unit(bsp_vec3_cross(bsp_vec3_sub(triangle[1], triangle[0]),
                                                         bsp_vec3_sub(triangle[2], triangle[0])));
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    BSP_ARRAY(part) pending = {0};
    for (part at = {triangle, 3, tree->root};; at = BSP_POP(pending)) {
        while (!bsp_is_leaf(at.child)) {
            const cull_node *const node = &tree->nodes.items[at.child];
            const bsp_child *const children = node->children;
            const bsp_halfspace plane = plane_for(tree, node, normal);
            const bsp_side side = side_of(at, &plane, tree->tolerance);
            if (side == BSP_SIDE_ACROSS) {
                const part back = clip(scratch, at, bsp_opposite(plane), children[BSP_BACK]);
                BSP_PUSH(scratch, pending, back);
                at = clip(scratch, at, plane, children[BSP_FRONT]);
                continue;
            }
            if (side == BSP_SIDE_ON)
                BSP_PUSH(scratch, pending, (part){at.corners, at.count, children[BSP_BACK]});
            at.child = children[side == BSP_SIDE_BACK];
        }
        if (bsp_leaf_index(at.child) != tree->no_cluster)
            cull_sets_add_cluster(sets, bsp_leaf_index(at.child));
        if (pending.count == 0)
            break;
    }
    bsp_arena_rewind(scratch, mark);
}
