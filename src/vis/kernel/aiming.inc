/* Aiming the rays that prove pairs visible cheaply, leaving fewer for portal flow.
 *
 * Rays find most pairs for a fraction of what searches would cost. They prove nothing hidden, so
 * bad luck only leaves more to the searches. Most candidates are rejected, at random as far as the
 * processor can tell, so each test is a loop of its own without branches. */
#ifndef BSP_VIS_KERNEL_AIMING_INC
#define BSP_VIS_KERNEL_AIMING_INC

#include "vis/kernel/rays.inc"

/* A round aims at one in this many of a portal's targets, but on average at no more than so many.
 */
enum { TARGETS_PER_RAY = 4, MOST_RAYS_PER_PORTAL = 16 };

/* A ray to be cast from a portal: first toward a cluster, and then toward one of its portals. */
typedef struct aim {
    const uint64_t *seen; /* The row of the cluster that looks. */
    const vis_portal *out;
    const vis_portal_block *block;
    point from;
    uint32_t in;
} aim;

typedef struct row_word {
    uint64_t bits;
    uint32_t first_cluster;
} row_word;

typedef struct aimer {
    row_job *job;
    bsp_random random;
    row_word *words; /* With space for a row, and one more. */
    BSP_ARRAY(aim) aims;
} aimer;

/* Lists in `words` this round's share of the clusters that the neighbour beyond a portal sees and
 * the row does not. Returns how many they are. */
KERNEL_INLINE uint32_t list_targets(const aimer *self, const uint64_t *seen, const vis_portal *out)
{
    const round_state *const state = self->job->state;
    const uint64_t *const theirs = vis_matrix_row(&state->known, out->to);
    const bsp_range span = state->known.spans[out->to];
    const uint64_t evenly_spaced = UINT64_MAX / ((1U << TARGETS_PER_RAY) - 1);
    const uint64_t share = evenly_spaced << (state->round + out->twin) % TARGETS_PER_RAY;
    uint32_t count = 0;
    row_word *word = self->words;
    for (uint32_t i = span.first; i < bsp_range_end(span); i++) {
        *word = (row_word){theirs[i] & ~seen[i] & share, i * WORD_BITS};
        count += (uint32_t)__builtin_popcountll(word->bits);
        word += word->bits != 0;
    }
    return count;
}

static void aim_through(aimer *self, const uint64_t *seen, const vis_portal *out)
{
    const vis_graph *const graph = &self->job->state->graph;
    const uint32_t count = list_targets(self, seen, out);
    if (count == 0)
        return;
    BSP_RESERVE(self->job->scratch, self->aims, count);
    aim *next = self->aims.items + self->aims.count;
    row_word *word = self->words;
    bsp_random random = self->random;
    const point from = point_in(out, (uint32_t)bsp_random_bits(&random));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t target = word->first_cluster + (uint32_t)__builtin_ctzll(word->bits);
        word->bits &= word->bits - 1;
        word += word->bits == 0;
        const uint64_t bits = bsp_random_bits(&random);
        const bsp_range blocks = graph->clusters[target].blocks;
        const uint64_t block = blocks.first + ((bits >> 32) * blocks.count >> 32);
        *next = (aim){seen, out, &graph->blocks[block], from, 0};
        next += (bits & UINT32_MAX) * count >> 32 < MOST_RAYS_PER_PORTAL;
    }
    self->random = random;
    self->aims.count = (uint32_t)(next - self->aims.items);
}

/* Picks a portal of the target that faces the start of the ray. Returns false unless there is one,
 * and the cluster before it is in sight. */
KERNEL_INLINE bool choose_entrance(aimer *self, aim *own)
{
    const vis_portal_block *const block = own->block;
    const vis_planes *const planes = &block->planes;
    const lanes along_normal =
        planes->x * own->from.x + planes->y * own->from.y + planes->z * own->from.z;
    const uint32_t facing =
        block->open[INWARD] & lanes_above(along_normal, planes->offset - VIS_LENIENT);
    /* The first from a random lane on, going round to lane 0, which stands in for none. */
    const uint32_t start = bsp_random_below(&self->random, LANES);
    const uint32_t twice = facing | facing << LANES | 1 << 2 * LANES;
    const uint32_t lane = (start + (uint32_t)__builtin_ctz(twice >> start)) % LANES;
    own->in = block->first_portal + lane;
    return (facing != 0) & vis_row_has(own->seen, block->to[lane]);
}

static void cast_at_aims(aimer *self)
{
    aim *const aims = self->aims.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->aims.count; i++) {
        aim own = aims[i];
        const bool has_entrance = choose_entrance(self, &own);
        aims[count] = own;
        count += has_entrance;
    }
    const vis_portal *const portals = self->job->state->graph.portals;
    uint32_t ahead = 0;
    for (uint32_t i = 0; i < count; i++) {
        const aim own = aims[ahead] = aims[i];
        ahead += reaches_over(&portals[own.in].shape, own.out->plane, own.out->margin);
    }

    ray_caster caster;
    start_casting(&caster, self->job);
    for (uint32_t i = 0; i < ahead; i++)
        cast_ray(&caster, aims[i].out, aims[i].from,
                 point_in(&portals[aims[i].in], (uint32_t)bsp_random_bits(&self->random)));
}

static void cast_rays(row_job *job)
{
    const round_state *const state = job->state;
    aimer self = {.job = job,
                  .random = vis_job_random(job),
                  .words = BSP_NEW(job->scratch, row_word, state->known.row_words + 1)};
    for (uint32_t row = job->rows.first; row < bsp_range_end(job->rows); row++) {
        const vis_cluster *const cluster = &state->graph.clusters[row];
        for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++)
            if (vis_is_open(&state->graph, cluster, i, OUTWARD))
                aim_through(&self, vis_matrix_row(&state->known, row), &state->graph.portals[i]);
    }
    cast_at_aims(&self);
}

#endif
