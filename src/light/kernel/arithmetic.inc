/* Part of the lighting kernel: arithmetic on eight vectors at once, and sets of lanes as bits. */

KERNEL_INLINE lane_ints mask_of(uint32_t bits)
{
    const lane_ints own = {1, 2, 4, 8, 16, 32, 64, 128};
    return lane_ints_exceed(own & (int32_t)bits, (lane_ints){0});
}

KERNEL_INLINE uint32_t negatives(lanes a)
{
    return lanes_signs((lane_ints)a);
}

KERNEL_INLINE lanes masked(lanes a, lane_ints mask)
{
    return (lanes)((lane_ints)a & mask);
}

KERNEL_INLINE lanes clamped(lanes a, float least, float most)
{
    return lanes_min(lanes_max(a, lanes_of(least)), lanes_of(most));
}

KERNEL_INLINE float least_lane(lanes a)
{
    const quad half = quad_min(LOW_HALF(a), HIGH_HALF(a));
    const quad pair = quad_min(half, (quad){half[2], half[3], half[0], half[1]});
    return BSP_MIN(pair[0], pair[1]);
}

KERNEL_INLINE light_vectors spread(quad a)
{
    return (light_vectors){lanes_of(a[0]), lanes_of(a[1]), lanes_of(a[2])};
}

KERNEL_INLINE light_vectors plus(light_vectors a, light_vectors b)
{
    return (light_vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

KERNEL_INLINE light_vectors minus(light_vectors a, light_vectors b)
{
    return (light_vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

KERNEL_INLINE light_vectors times(light_vectors a, lanes factor)
{
    return (light_vectors){a.x * factor, a.y * factor, a.z * factor};
}

KERNEL_INLINE lanes dot(light_vectors a, light_vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL_INLINE light_vectors magnitudes(light_vectors a)
{
    return (light_vectors){lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z)};
}

KERNEL_INLINE lanes greatest(light_vectors a)
{
    return lanes_max(lanes_max(a.x, a.y), a.z);
}

KERNEL_INLINE light_vectors choose(lane_ints mask, light_vectors a, light_vectors b)
{
    return (light_vectors){lanes_select(mask, a.x, b.x), lanes_select(mask, a.y, b.y),
                           lanes_select(mask, a.z, b.z)};
}

/* One lane of `a` in all of them. */
KERNEL_INLINE light_vectors spread_lane(const light_vectors *a, uint32_t lane)
{
    return (light_vectors){lanes_of(a->x[lane]), lanes_of(a->y[lane]), lanes_of(a->z[lane])};
}

/* Of eight points over one of the planes. */
KERNEL_INLINE lanes heights_over(const light_occluder *planes, uint32_t plane, light_vectors points)
{
    return dot(spread_lane(&planes->normals, plane), points) + planes->offsets[plane];
}

/* Around the lanes of `count` vectors. */
KERNEL_INLINE light_box box_around(const light_vectors *points, uint32_t count)
{
    light_vectors min = points[0];
    light_vectors max = points[0];
    for (const light_vectors *p = points + 1; p < points + count; p++) {
        min =
            (light_vectors){lanes_min(min.x, p->x), lanes_min(min.y, p->y), lanes_min(min.z, p->z)};
        max =
            (light_vectors){lanes_max(max.x, p->x), lanes_max(max.y, p->y), lanes_max(max.z, p->z)};
    }
    return light_box_between((quad){least_lane(min.x), least_lane(min.y), least_lane(min.z)},
                             -(quad){least_lane(-max.x), least_lane(-max.y), least_lane(-max.z)});
}
