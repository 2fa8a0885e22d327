/* Part of the lighting kernel: the most that each of some sources can add to a receiver. */

/* `heights` bound how far one end lies in front of the other, and `inverse` is of their least
 * distance. */
KERNEL_INLINE lanes angle_factors(lanes heights, lanes inverse, lanes sideways)
{
    const lanes cosines = heights * inverse;
    const lanes factors = sideways + (1 - sideways) * clamped(cosines, 0, 1);
    return masked(factors,
                  lanes_exceed(cosines, lanes_of(-GRAZING)) | ~lanes_exceed(lanes_of(1), sideways));
}

static uint32_t weigh_group(const light_source_bounds *group, const light_receiver *receiver,
                            float gate, float most[LIGHT_GROUP_SIZE])
{
    const light_vectors half = spread(receiver->box.half);
    const light_face *const face = light_faces_one_way(receiver) ? receiver->face : NULL;
    uint32_t bright = 0;
    for (uint32_t first = 0; first < LIGHT_GROUP_SIZE; first += LANES, group++) {
        const light_vectors offset = minus(spread(receiver->box.centre), group->centre);
        light_vectors gap = minus(magnitudes(offset), plus(half, group->half));
        gap = (light_vectors){lanes_max(gap.x, lanes_of(0)), lanes_max(gap.y, lanes_of(0)),
                              lanes_max(gap.z, lanes_of(0))};
        const uint32_t near = lanes_above(group->reach * group->reach, dot(gap, gap));
        if (!near)
            continue;
        const lanes distances = lanes_max(lanes_sqrt(dot(gap, gap)), lanes_of(0.01f));
        const lanes inverse = 1 / distances;
        const light_vectors normal = group->normal;
        lanes factors =
            lanes_select(lanes_exceed(dot(normal, normal), lanes_of(0)),
                         angle_factors(dot(normal, offset) + dot(magnitudes(normal), half), inverse,
                                       group->sideways),
                         lanes_of(1));
        if (face)
            factors *= angle_factors(dot(group->centre, spread(face->normal)) +
                                         dot(group->half, spread(light_abs(face->normal))) -
                                         (face->distance + LIGHT_LIFT / 4),
                                     inverse, group->sideways);
        const lanes far = lanes_max(distances, group->near);
        const lanes bounds = group->power * factors / (far * far);
        lanes_store(most + first, bounds);
        bright |= (lanes_above(bounds, lanes_of(gate)) & near) << first;
    }
    return bright;
}
