#include "targets/mesh/culling/viewers.h"

#include <string.h>

#include "common/base/random.h"
#include "common/level/pvs.h"
#include "query/locate.h"
#include "targets/mesh/axes.h"

enum { SAMPLES = 1 << 16 };

/* Most viewers stand over a floor, but some fly. */
#define FLOOR_STEEPNESS 0.7
#define WALL_WEIGHT 0.125

/* The share of the viewers that is spread evenly, so that no cluster is wholly neglected. */
#define EVEN_SHARE 0.0625

static double weight_of_fan(const bsp_level *level, const bsp_face *face, uint32_t last)
{
    const bsp_vec3 corners[] = {bsp_face_point(level, face, 0),
                                bsp_face_point(level, face, last - 1),
                                bsp_face_point(level, face, last)};
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(level), face->plane);
    return bsp_loop_area(corners, 3) *
           (normal.v[level->scene.up] > FLOOR_STEEPNESS ? 1 : WALL_WEIGHT);
}

/* A mesh has no known unit, so heights range from 1/512 to 1/16 of the frame's diagonal. */
static bsp_vec3 eye_over_fan(const bsp_level *level, const cull_tree *tree, const bsp_face *face,
                             uint32_t last, bsp_random *random)
{
    const bsp_vec3 on_edge =
        bsp_vec3_lerp(bsp_face_point(level, face, last - 1), bsp_face_point(level, face, last),
                      bsp_random_between(random, 0, 1));
    const bsp_vec3 foot = bsp_vec3_lerp(bsp_face_point(level, face, 0), on_edge,
                                        sqrt(bsp_random_between(random, 0, 1)));
    const double diagonal = bsp_vec3_length(bsp_vec3_sub(tree->frame.max, tree->frame.min));
    const double share = bsp_random_between(random, 1, 2);
    const double height = diagonal * share / (32U << bsp_random_below(random, 5));
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(level), face->plane);
    return glb_axes(level->scene.up, bsp_vec3_add(foot, bsp_vec3_scale(normal, height)));
}

static void count_eyes(const bsp_level *level, const cull_tree *tree, double *counts)
{
    const bsp_face *const faces = level->faces.items + level->models.items[0].faces.first;
    const bsp_face *const end = faces + level->models.items[0].faces.count;
    double total = 0;
    for (const bsp_face *face = faces; face < end; face++)
        for (uint32_t last = 2; last < face->corners.count; last++)
            total += weight_of_fan(level, face, last);

    bsp_random random = {0};
    double due = 0;
    for (const bsp_face *face = faces; face < end && total > 0; face++) {
        for (uint32_t last = 2; last < face->corners.count; last++) {
            due += weight_of_fan(level, face, last) / total * SAMPLES;
            for (uint32_t i = (uint32_t)due; i > 0; i--)
                counts[cull_tree_locate(tree, eye_over_fan(level, tree, face, last, &random))]++;
            due -= floor(due);
        }
    }
}

const double *cull_viewer_weights(bsp_arena *arena, const bsp_level *level, const cull_tree *tree)
{
    const uint32_t count = level->clusters.count;
    double *const weights = BSP_NEW_ZEROED(arena, double, (size_t)count + 1);
    count_eyes(level, tree, weights);
    weights[tree->no_cluster] = 0;
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i] += EVEN_SHARE * SAMPLES / count;
    for (uint32_t i = 0; i < count; i++)
        weights[i] /= total;
    return weights;
}

/* Each sampled viewer's cluster, evenly spaced by weight. Those that see everything tell no chunk
 * from another, so they are left out; if all do, there are no viewers. */
static bsp_indices sample_viewers(bsp_arena *arena, const bsp_level *level, const double *weights)
{
    const uint32_t count = level->clusters.count;
    double *const useful = BSP_NEW(arena, double, count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += useful[i] =
            bsp_pvs_count_row(bsp_pvs_row(level, i), count) < count ? weights[i] : 0;

    bsp_indices viewers = {0};
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += useful[i];
        while (viewers.count < CULL_VIEWERS && (viewers.count + 0.5) * total < sum * CULL_VIEWERS)
            BSP_PUSH(arena, viewers, i);
    }
    return viewers;
}

const cull_signature *cull_signatures(bsp_arena *arena, const bsp_level *level,
                                      const double *weights, const cull_sets *sets)
{
    const uint32_t count = level->clusters.count;
    cull_signature *const of_set = BSP_NEW_ZEROED(arena, cull_signature, sets->sets.count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    cull_signature *const of_cluster = BSP_NEW_ZEROED(scratch, cull_signature, (size_t)count + 1);
    memset(&of_cluster[count], 0xff, sizeof *of_cluster);
    const bsp_indices viewers = sample_viewers(scratch, level, weights);
    for (uint32_t i = 0; i < viewers.count; i++) {
        const uint8_t *const row = bsp_pvs_row(level, viewers.items[i]);
        for (uint32_t cluster = 0; cluster < count; cluster++)
            of_cluster[cluster].words[i / 64] |= (uint64_t)bsp_row_sees(row, cluster) << i % 64;
    }

    for (uint32_t set = 0; set < sets->sets.count; set++) {
        const bsp_range words = sets->sets.items[set];
        for (uint32_t i = words.first; i < bsp_range_end(words); i++) {
            const cull_word word = sets->words.items[i];
            for (uint64_t bits = word.bits; bits; bits &= bits - 1)
                cull_signature_add(&of_set[set],
                                   &of_cluster[64 * word.index + (uint64_t)__builtin_ctzll(bits)]);
        }
    }
    bsp_arena_free(scratch);
    return of_set;
}
