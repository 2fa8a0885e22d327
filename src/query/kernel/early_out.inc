/* Part of the kernel: cheap tests against the voxels and against a face's outline. Each either
 * gives the right answer or says that it cannot tell. */
#include <float.h>

#include "common/base/simd.h"
#include "query/index.h"

enum { PROBES = 8 };

/* What some point of a ray is found to be in. False proves nothing. */
typedef struct voxel_probe {
    bool solid, open;
} voxel_probe;

/* Looks at points spread evenly between the start and a fraction of the move. */
KERNEL_INLINE voxel_probe probe_voxels(const bsp_voxels *voxels, const bsp_body *ray, float end)
{
    const quad scale = {voxels->scale[0], voxels->scale[1], voxels->scale[2], voxels->scale[3]};
    const quad limit = {voxels->limit[0], voxels->limit[1], voxels->limit[2], voxels->limit[3]};
    const quad from = quad_of(bsp_vec3_sub(ray->from, voxels->origin)) * scale;
    const quad move = quad_of(ray->move) * end * scale;
    const quad to = from + move;
    if (quad_signs((quad_min(from, to) >= 0) & (quad_max(from, to) <= limit)) != 0xf)
        return (voxel_probe){false, false};

    lane_words found = {0};
    for (int i = 0; i < PROBES; i += LANES) {
        const lanes fractions =
            (__builtin_convertvector(LANE_NUMBERS, lanes) + (float)i + 1) / (PROBES + 1);
        const lane_ints x = __builtin_convertvector(from[0] + move[0] * fractions, lane_ints);
        const lane_ints y = __builtin_convertvector(from[1] + move[1] * fractions, lane_ints);
        const lane_ints z = __builtin_convertvector(from[2] + move[2] * fractions, lane_ints);
        const lane_ints slabs =
            (x & ~3) | (y & ~3) << voxels->y_shift | (z & ~3) << voxels->z_shift | (z & 3);
        lane_words words;
        for (int lane = 0; lane < LANES; lane++)
            words[lane] = voxels->slabs[(uint32_t)slabs[lane]];
        found |= words >> (lane_words)((x & 3) | (y & 3) << 2);
    }
    return (voxel_probe){lanes_signs((lane_ints)(found << 31)),
                         lanes_signs((lane_ints)(found << (31 - BSP_SLAB_VOXELS)))};
}

typedef enum containment { WELL_INSIDE, WELL_OUTSIDE, TOO_CLOSE } containment;

/* Of a point in the face's plane. "Well" means by more than the margin. Numbers too large or too
 * small for floats fail both comparisons. */
KERNEL_INLINE containment place_on_outline(const bsp_outline_2d *outline, const bsp_vec3 *point,
                                           float margin)
{
    const float u = (float)point->v[outline->u_axis];
    const float v = (float)point->v[outline->v_axis];
    const float blur = margin + BSP_OUTLINE_2D_BLUR * (fabsf(u) + fabsf(v));
    lane_ints within = ~(lane_ints){0};
    lane_ints beyond = {0};
    for (int i = 0; i < BSP_OUTLINE_2D_CORNERS; i += LANES) {
        const lanes au = lanes_at(outline->u + i) - u;
        const lanes av = lanes_at(outline->v + i) - v;
        const lanes bu = lanes_at(outline->u + i + 1) - u;
        const lanes bv = lanes_at(outline->v + i + 1) - v;
        const lanes turn = au * bv - av * bu;
        const lanes span = (lanes_abs(au) + lanes_abs(av)) + (lanes_abs(bu) + lanes_abs(bv));
        const lanes slack = (blur + BSP_OUTLINE_2D_BLUR * span) * span + FLT_MIN;
        within &= lanes_exceed(turn, slack);
        beyond |= lanes_exceed(-slack, turn);
    }
    if (!lanes_signs(~within))
        return WELL_INSIDE;
    return lanes_signs(beyond) && outline->is_whole ? WELL_OUTSIDE : TOO_CLOSE;
}
