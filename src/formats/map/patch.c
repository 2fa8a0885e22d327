#include "formats/map/patch.h"

/* How far, in map units, the flat pieces may stray from a curve. Quake 3 draws them so. */
#define LARGEST_SAG 4.0

enum { MOST_SEGMENTS = 16 };

/* A place along one direction of a patch: on the curve that starts at a control point. */
typedef struct sample {
    uint32_t control;
    double weights[3];
} sample;

typedef BSP_ARRAY(sample) sample_list;

bool bsp_map_patch_is_valid(const bsp_map_patch *patch)
{
    return patch->size[0] >= 3 && patch->size[1] >= 3 && patch->size[0] % 2 && patch->size[1] % 2;
}

static const bsp_outline_corner *control_point(const bsp_map_patch *patch, int way, uint32_t along,
                                               uint32_t across)
{
    return way == 0 ? &patch->points[along * patch->size[1] + across]
                    : &patch->points[across * patch->size[1] + along];
}

/* Curves that lie side by side are cut alike, so that the pieces meet corner to corner. */
static uint32_t count_segments(const bsp_map_patch *patch, int way, uint32_t start)
{
    if (patch->segments[way] > 0)
        return BSP_MIN(patch->segments[way], (uint32_t)MOST_SEGMENTS);
    double sag = 0;
    for (uint32_t across = 0; across < patch->size[1 - way]; across++) {
        const bsp_vec3 chord = bsp_vec3_lerp(control_point(patch, way, start, across)->at,
                                             control_point(patch, way, start + 2, across)->at, 0.5);
        const bsp_vec3 handle = control_point(patch, way, start + 1, across)->at;
        sag = fmax(sag, bsp_vec3_length(bsp_vec3_sub(handle, chord)) / 2);
    }
    /* Even a slight bend gets two segments: else a thin pipe would be a square one. */
    const double straight = LARGEST_SAG / 16;
    uint32_t segments = sag > straight ? 2 : 1;
    while (segments < MOST_SEGMENTS && sag > LARGEST_SAG * segments * segments)
        segments *= 2;
    return segments;
}

uint32_t bsp_map_patch_piece_count(const bsp_map_patch *patch)
{
    uint32_t segments[2] = {0, 0};
    for (int way = 0; way < 2; way++)
        for (uint32_t start = 0; start + 2 < patch->size[way]; start += 2)
            segments[way] += count_segments(patch, way, start);
    return segments[0] * segments[1];
}

static sample_list list_samples(bsp_arena *arena, const bsp_map_patch *patch, int way)
{
    sample_list samples = {0};
    for (uint32_t start = 0; start + 2 < patch->size[way]; start += 2) {
        const uint32_t segments = count_segments(patch, way, start);
        for (uint32_t i = start > 0; i <= segments; i++) {
            const double t = (double)i / segments;
            BSP_PUSH(arena, samples, (sample){start, {(1 - t) * (1 - t), 2 * t * (1 - t), t * t}});
        }
    }
    return samples;
}

static bsp_outline_corner evaluate(const bsp_map_patch *patch, const sample *row,
                                   const sample *column)
{
    bsp_outline_corner sum = {0};
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3; j++) {
            const bsp_outline_corner *const point =
                control_point(patch, 0, row->control + i, column->control + j);
            const double weight = row->weights[i] * column->weights[j];
            sum.at = bsp_vec3_add(sum.at, bsp_vec3_scale(point->at, weight));
            sum.s += point->s * weight;
            sum.t += point->t * weight;
        }
    }
    return sum;
}

/* Caps and cones gather control points in one place, which leaves pieces of no area. */
static bool has_area(const bsp_outline_corner corners[4])
{
    const double least_area = 1e-3;
    const bsp_vec3 twice_area = bsp_vec3_cross(bsp_vec3_sub(corners[2].at, corners[0].at),
                                               bsp_vec3_sub(corners[3].at, corners[1].at));
    return bsp_vec3_length(twice_area) > 2 * least_area;
}

void bsp_map_tessellate(bsp_scene *scene, bsp_arena *scratch, const bsp_map_patch *patch,
                        bsp_outline model, bool reversed)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const sample_list rows = list_samples(scratch, patch, 0);
    const sample_list columns = list_samples(scratch, patch, 1);
    for (const sample *row = rows.items; row < &BSP_LAST(rows); row++) {
        for (const sample *column = columns.items; column < &BSP_LAST(columns); column++) {
            const bsp_outline_corner corners[4] = {
                evaluate(patch, row, column), evaluate(patch, row + !reversed, column + reversed),
                evaluate(patch, row + 1, column + 1),
                evaluate(patch, row + reversed, column + !reversed)};
            if (!has_area(corners))
                continue;
            model.corners = (bsp_range){scene->outline_corners.count, 4};
            BSP_PUSH(scene->arena, scene->outlines, model);
            for (int i = 0; i < 4; i++)
                BSP_PUSH(scene->arena, scene->outline_corners, corners[i]);
        }
    }
    bsp_arena_rewind(scratch, mark);
}
