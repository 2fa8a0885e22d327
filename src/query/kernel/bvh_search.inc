/* Part of the kernel: the faces along a body's path. Boxes are tested in floats, and the body is
 * grown by more than their rounding, so no face is lost. */
#include <string.h>

#include "common/base/simd.h"
#include "query/index_update.h"

/* As a share of the largest coordinate, several times what floats can misplace a body by. */
#define SLACK 0x1p-19f

/* The slab test's constants along one axis. */
typedef struct slab_axis {
    lanes inverse;    /* The fraction of the move that one unit takes. */
    lanes lead, tail; /* Where its two ends start, in such fractions. */
    size_t near, far; /* Where in a node the sides are that it meets first and last. */
} slab_axis;

KERNEL_INLINE quad quad_of(bsp_vec3 a)
{
    return (quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

KERNEL_INLINE void set_slab_axes(slab_axis axes[3], const bsp_bvh *bvh, const bsp_body *body,
                                 quad size)
{
    const quad from = quad_of(body->from);
    const quad move = quad_of(body->move);
    const quad_ints sign = (quad_ints)move & INT32_MIN;
    const quad slack = SLACK * ((quad)((quad_ints)from & INT32_MAX) + (size + bvh->extent));
    const quad reach = (quad)((quad_ints)(size + slack) | sign);
    /* The slack also covers a nudge that keeps the inverse finite. */
    const quad inverse = 1 / (move + (quad)((quad_ints)(slack / 4) | sign));
    const quad lead = (from + reach) * inverse;
    const quad tail = (from - reach) * inverse;
    const uint32_t falls = quad_signs(sign);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t near = (size_t)BSP_BVH_WIDTH * (2 * axis + (falls >> axis & 1));
        axes[axis] = (slab_axis){lanes_of(inverse[axis]), lanes_of(lead[axis]),
                                 lanes_of(tail[axis]), near, near ^ BSP_BVH_WIDTH};
    }
}

KERNEL_INLINE lanes enters(const float *sides, const slab_axis *axes)
{
    return lanes_mul_sub(lanes_at(sides + axes->near), axes->inverse, axes->lead);
}

KERNEL_INLINE lanes leaves(const float *sides, const slab_axis *axes)
{
    return lanes_mul_sub(lanes_at(sides + axes->far), axes->inverse, axes->tail);
}

/* Bit i is set if the body touches box i by the end, and starts[i] then says when. */
KERNEL_INLINE uint32_t boxes_touched(const bsp_bvh_node *node, const slab_axis axes[3], float end,
                                     float starts[BSP_BVH_WIDTH])
{
    uint32_t misses = 0;
    for (int i = 0; i < BSP_BVH_WIDTH; i += LANES) {
        const float *const sides = (const float *)node + i;
        const lanes first =
            lanes_quick_max(lanes_quick_max(enters(sides, &axes[0]), lanes_of(0)),
                            lanes_quick_max(enters(sides, &axes[1]), enters(sides, &axes[2])));
        const lanes last =
            lanes_quick_min(lanes_quick_min(leaves(sides, &axes[0]), lanes_of(end)),
                            lanes_quick_min(leaves(sides, &axes[1]), leaves(sides, &axes[2])));
        lanes_store(starts + i, first);
        misses |= lanes_signs(lane_ints_exceed((lane_ints)first, (lane_ints)last)) << i;
    }
    return misses ^ ((1 << BSP_BVH_WIDTH) - 1);
}

/* Both searches return the last end that they were given. */
KERNEL_INLINE double search_unordered(const bsp_bvh *bvh, const slab_axis axes[3],
                                      bsp_search search)
{
    struct branch {
        const bsp_bvh_node *node;
        uint32_t boxes;
    } pending[BSP_BVH_MOST_DEPTH];
    uint32_t count = 0;
    float starts[BSP_BVH_WIDTH];
    struct branch at = {bvh->nodes, boxes_touched(bvh->nodes, axes, (float)search.end, starts)};
    while (at.boxes || count > 0) {
        if (!at.boxes)
            at = pending[--count];
        const bsp_child child = at.node->children[__builtin_ctz(at.boxes)];
        at.boxes &= at.boxes - 1;
        if (!bsp_is_leaf(child)) {
            pending[count] = at;
            count += at.boxes != 0;
            at.node = &bvh->nodes[child];
            at.boxes = boxes_touched(at.node, axes, (float)search.end, starts);
            continue;
        }
        search.end = search.visit(search.context, bsp_leaf_index(child));
        if (search.end < 0)
            break;
    }
    return search.end;
}

/* Sorts by when a child is touched, and holds that child in its low half. */
KERNEL_INLINE uint64_t sort_key_for(float start, bsp_child child)
{
    uint32_t bits = 0;
    memcpy(&bits, &start, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

KERNEL_INLINE double search_in_order(const bsp_bvh *bvh, const slab_axis axes[3], bsp_search search)
{
    uint64_t pending[BSP_BVH_MOST_DEPTH * BSP_BVH_WIDTH];
    uint32_t count = 0;
    float end = fabsf((float)search.end);
    for (uint64_t next = 0;;) {
        const bsp_child child = (bsp_child)next;
        if (bsp_is_leaf(child)) {
            search.end = search.visit(search.context, bsp_leaf_index(child));
            if (search.end < 0)
                return search.end;
            end = fabsf((float)search.end);
        } else {
            const bsp_bvh_node *const node = &bvh->nodes[child];
            float starts[BSP_BVH_WIDTH];
            uint32_t boxes = boxes_touched(node, axes, end, starts);
            if (boxes) {
                int place = __builtin_ctz(boxes);
                next = sort_key_for(starts[place], node->children[place]);
                while ((boxes &= boxes - 1)) {
                    place = __builtin_ctz(boxes);
                    const uint64_t other = sort_key_for(starts[place], node->children[place]);
                    pending[count++] = BSP_MAX(next, other);
                    next = BSP_MIN(next, other);
                }
                continue;
            }
        }
        do {
            if (count == 0)
                return search.end;
            next = pending[--count];
        } while (next > sort_key_for(end, UINT32_MAX));
    }
}

/* `size` is half that of a box around the body and its skin. */
KERNEL_INLINE double search_bvh(const bsp_bvh *bvh, quad size, bsp_search search)
{
    slab_axis axes[3];
    set_slab_axes(axes, bvh, search.body, size);
    return search.in_order ? search_in_order(bvh, axes, search)
                           : search_unordered(bvh, axes, search);
}

/* Liquids and added faces. Few queries need them, so this is not inlined. */
static __attribute__((noinline)) void search_rest(const bsp_index_model *model, quad size,
                                                  bsp_search search)
{
    if (search.mask & BSP_MASK_LIQUID)
        search.end = search_bvh(&model->liquid, size, search);
    if (model->updater)
        bsp_added_faces_find(model->updater, search);
}

KERNEL_INLINE void search_model(const bsp_index_model *model, quad size, bsp_search search)
{
    search.end = search_bvh(&model->closed, size, search);
    if (((search.mask & BSP_MASK_LIQUID) || model->updater) && search.end >= 0)
        search_rest(model, size, search);
}

static void find_faces(const bsp_index *index, uint32_t model, const bsp_search *search)
{
    const bsp_body *const body = search->body;
    search_model(&index->models[model],
                 quad_of(body->half_size) + (float)(body->radius + index->skin), *search);
}

static void find_in_bvh(const bsp_index *index, const bsp_bvh *bvh, const bsp_search *search)
{
    const bsp_body *const body = search->body;
    search_bvh(bvh, quad_of(body->half_size) + (float)(body->radius + index->skin), *search);
}
