#include "vis/shafts.h"

#include "common/base/parallel.h"
#include "common/base/sort.h"
#include "vis/flocks.h"

/* Effort is counted in gates tried. */
enum {
    FIRST_EFFORT = 1 << 24,
    FULL_EFFORT = 3 << 26,
    EFFORT_OF_A_PAIR = 32,
    MOST_PAIRS_TO_SEARCH = 600000, /* Of clusters, as the first effort leaves them. */
    CLUSTERS_TO_A_ROOMY_ONE = 8,
    PAIRS_A_TASK = 256
};

enum { SOURCE, TARGET };

/* One way through a portal. */
typedef struct gate {
    bsp_box box;
    bsp_vec3 onward;
    double offset, area;
    uint32_t to;
} gate;

typedef BSP_ARRAY(gate) gates;

typedef struct pair {
    uint32_t flocks[2];
} pair;

typedef BSP_ARRAY(pair) pairs;

typedef struct shafts {
    bsp_arena *arena;
    uint32_t cluster_count, workers;
    gates *exits; /* By cluster. */
    bsp_flocks flocks[2];
    uint32_t *target_places; /* By cluster: where it is in the targets' order. */
    pairs open;              /* Not ruled out, and still to be halved. */
    pairs settled;           /* Of single clusters that may be in sight. */
    uint64_t effort, last_effort;
} shafts;

/* A line leaves its source by a gate and enters its target by one, so those make the boxes. They
 * are grown by a step, which is far more than any rounding. */
static void hang_gates(shafts *self, const bsp_portal_graph *graph, bsp_box *const boxes[2])
{
    for (uint32_t i = 0; i < 2 * graph->portals.count; i++) {
        const bsp_graph_portal *const portal = &graph->portals.items[i / 2];
        const uint32_t side = i % 2;
        if (!(portal->flags & (uint32_t)BSP_PORTAL_OPEN_FROM_FRONT << side))
            continue;
        const bsp_vec3 *const corners = graph->corners.items + portal->corners.first;
        gate way = {.box = bsp_box_empty(),
                    .onward = bsp_vec3_scale(portal->normal, side == BSP_FRONT ? -1 : 1),
                    .to = portal->clusters[!side]};
        for (uint32_t j = 0; j < portal->corners.count; j++)
            bsp_box_add(&way.box, corners[j]);
        way.box = bsp_box_grown(way.box, graph->step);
        way.area = bsp_loop_area(corners, portal->corners.count);
        way.offset = bsp_vec3_dot(way.onward, corners[0]);
        BSP_PUSH(self->arena, self->exits[portal->clusters[side]], way);
        if (!graph->sees_all[portal->clusters[side]])
            bsp_box_add_box(&boxes[SOURCE][portal->clusters[side]], &way.box);
        bsp_box_add_box(&boxes[TARGET][way.to], &way.box);
    }
}

/* That of the pyramids from the middle of its gates to each of them. */
static double rough_volume(const gates *exits)
{
    bsp_vec3 middle = {0};
    for (const gate *way = exits->items; way < exits->items + exits->count; way++)
        middle = bsp_vec3_add(
            middle, bsp_vec3_scale(bsp_vec3_add(way->box.min, way->box.max), 0.5 / exits->count));
    double volume = 0;
    for (const gate *way = exits->items; way < exits->items + exits->count; way++)
        volume += way->area * fabs(way->offset - bsp_vec3_dot(way->onward, middle)) / 3;
    return volume;
}

/* Most clusters are crevices, where an eye seldom is and from where it would often see through a
 * seam. They must not spoil the flocks of the roomy ones, so their boxes move to a set of their
 * own. */
static bsp_box *take_crevices(const shafts *self, bsp_box *sources)
{
    const uint32_t count = self->cluster_count;
    bsp_keyed *const order = BSP_NEW(self->arena, bsp_keyed, count);
    bsp_box *const crevices = BSP_NEW(self->arena, bsp_box, count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        crevices[i] = bsp_box_empty();
        if (!bsp_box_is_empty(&sources[i]))
            order[used++] = (bsp_keyed){~bsp_sort_key((float)rough_volume(&self->exits[i])), i};
    }
    bsp_sort(self->arena, order, used);
    for (uint32_t i = used / CLUSTERS_TO_A_ROOMY_ONE; i < used; i++) {
        crevices[order[i].item] = sources[order[i].item];
        sources[order[i].item] = bsp_box_empty();
    }
    return crevices;
}

static void set_sources(shafts *self, const bsp_box *boxes)
{
    self->flocks[SOURCE] = bsp_flocks_of(self->arena, boxes, self->cluster_count);
    if (self->flocks[SOURCE].list.count > 0)
        BSP_PUSH(self->arena, self->open, (pair){{0, 0}});
}

/* One search from the roomy clusters, and one from the crevices. */
static void prepare(bsp_arena *arena, const bsp_portal_graph *graph, uint32_t workers,
                    shafts *roomy, shafts *cramped)
{
    const uint32_t count = graph->cluster_count;
    shafts self = {.arena = arena,
                   .cluster_count = count,
                   .workers = workers,
                   .exits = BSP_NEW_ZEROED(arena, gates, count),
                   .target_places = bsp_alloc_nones(arena, count)};
    bsp_box *const boxes[2] = {BSP_NEW(arena, bsp_box, count), BSP_NEW(arena, bsp_box, count)};
    for (uint32_t i = 0; i < count; i++)
        boxes[SOURCE][i] = boxes[TARGET][i] = bsp_box_empty();
    hang_gates(&self, graph, boxes);
    self.flocks[TARGET] = bsp_flocks_of(arena, boxes[TARGET], count);
    for (uint32_t i = 0; i < self.flocks[TARGET].order.count; i++)
        self.target_places[self.flocks[TARGET].order.items[i]] = i;

    *roomy = *cramped = self;
    set_sources(cramped, take_crevices(&self, boxes[SOURCE]));
    set_sources(roomy, boxes[SOURCE]);
}

/* The boxes between two, by a fraction from 0 to 1. */
typedef struct shaft {
    const bsp_box *source, *target;
    bsp_box slowness; /* For each side of the box, one over how far it moves. */
} shaft;

static shaft shaft_between(const bsp_box *source, const bsp_box *target)
{
    const double never = 1e100;
    shaft made = {.source = source, .target = target};
    for (int axis = 0; axis < 3; axis++) {
        const double low = target->min.v[axis] - source->min.v[axis];
        const double high = target->max.v[axis] - source->max.v[axis];
        made.slowness.min.v[axis] = low != 0 ? 1 / low : never;
        made.slowness.max.v[axis] = high != 0 ? 1 / high : -never;
    }
    return made;
}

/* Rises with how far along the shaft a line passes the gate, and is less than 0 if none can. */
static double progress_at(const shaft *within, const gate *way)
{
    double first = 0;
    double last = 1;
    double behind = 0;
    double ahead = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double source[2] = {within->source->min.v[axis], within->source->max.v[axis]};
        const double target[2] = {within->target->min.v[axis], within->target->max.v[axis]};
        const double low = (way->box.max.v[axis] - source[0]) * within->slowness.min.v[axis];
        const double high = (way->box.min.v[axis] - source[1]) * within->slowness.max.v[axis];
        if (within->slowness.min.v[axis] > 0)
            last = BSP_MIN(last, low);
        else
            first = BSP_MAX(first, low);
        if (within->slowness.max.v[axis] < 0)
            last = BSP_MIN(last, high);
        else
            first = BSP_MAX(first, high);
        const double onward = way->onward.v[axis];
        behind += BSP_MIN(onward * source[0], onward * source[1]);
        ahead += BSP_MAX(onward * target[0], onward * target[1]);
    }
    return first <= last && behind <= way->offset && ahead >= way->offset ? first + last : -1;
}

/* The work on some of the open pairs. */
typedef struct batch {
    const shafts *all;
    pairs kept;
    uint64_t effort;
    uint32_t *visits; /* By cluster: the last flood to reach it. */
    uint32_t *pending;
    uint32_t floods;
} batch;

/* It goes on first from whichever gate is nearest the target, so that success comes quickly. */
static bool floods_through(batch *self, const bsp_flock *source, const bsp_flock *target)
{
    const shafts *const all = self->all;
    const shaft within = shaft_between(&source->box, &target->box);
    const uint32_t flood = ++self->floods;
    uint32_t count = 0;
    for (uint32_t seed = source->members.first;
         count > 0 || seed < bsp_range_end(source->members);) {
        const uint32_t cluster =
            count > 0 ? self->pending[--count] : all->flocks[SOURCE].order.items[seed++];
        const gates *const exits = &all->exits[cluster];
        self->effort += exits->count;
        double farthest = -1;
        for (const gate *way = exits->items; way < exits->items + exits->count; way++) {
            const double progress = self->visits[way->to] == flood ? -1 : progress_at(&within, way);
            if (progress < 0)
                continue;
            if (all->target_places[way->to] - target->members.first < target->members.count)
                return true;
            self->visits[way->to] = flood;
            const uint32_t place = progress > farthest ? count : count - 1;
            self->pending[count] = self->pending[place];
            self->pending[place] = way->to;
            count++;
            farthest = BSP_MAX(farthest, progress);
        }
    }
    return false;
}

static const bsp_flock *flock_at(const shafts *self, pair both, int end)
{
    return &self->flocks[end].list.items[both.flocks[end]];
}

/* Zero if it cannot be halved. */
static double size_to_halve(const bsp_flock *flock)
{
    return flock->halves ? bsp_box_girth(&flock->box) : 0;
}

static void halve_pairs(void *context, uint32_t index, const bsp_worker *worker)
{
    batch self = ((batch *)context)[index];
    const shafts *const all = self.all;
    self.visits = BSP_NEW_ZEROED(worker->scratch, uint32_t, all->cluster_count);
    self.pending = BSP_NEW_ZEROED(worker->scratch, uint32_t, all->cluster_count + 1);
    const uint32_t end = BSP_MIN((index + 1) * PAIRS_A_TASK, all->open.count);
    for (uint32_t i = index * PAIRS_A_TASK; i < end; i++) {
        const pair whole = all->open.items[i];
        const int larger = size_to_halve(flock_at(all, whole, TARGET)) >
                           size_to_halve(flock_at(all, whole, SOURCE));
        const uint32_t halves = flock_at(all, whole, larger)->halves;
        for (uint32_t half = 0; half < (halves ? 2 : 1); half++) {
            pair part = whole;
            part.flocks[larger] = halves + half;
            const bsp_flock *const source = flock_at(all, part, SOURCE);
            const bsp_flock *const target = flock_at(all, part, TARGET);
            self.effort += EFFORT_OF_A_PAIR;
            if (bsp_box_overlaps(&source->box, &target->box) ||
                floods_through(&self, source, target))
                BSP_PUSH(worker->keep, self.kept, part);
        }
    }
    ((batch *)context)[index] = self;
}

static void run_round(shafts *self)
{
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const uint32_t count = (self->open.count + PAIRS_A_TASK - 1) / PAIRS_A_TASK;
    batch *const batches = BSP_NEW(scratch, batch, count);
    for (uint32_t i = 0; i < count; i++)
        batches[i] = (batch){.all = self};
    bsp_parallel_for(scratch, self->workers, count, halve_pairs, batches);

    self->open.count = 0;
    self->last_effort = 0;
    for (const batch *done = batches; done < batches + count; done++) {
        self->last_effort += done->effort;
        for (uint32_t i = 0; i < done->kept.count; i++) {
            const pair kept = done->kept.items[i];
            pairs *const list =
                flock_at(self, kept, SOURCE)->halves || flock_at(self, kept, TARGET)->halves
                    ? &self->open
                    : &self->settled;
            BSP_PUSH(self->arena, *list, kept);
        }
    }
    self->effort += self->last_effort;
    bsp_arena_free(scratch);
}

/* A round costs somewhat more than the one before. */
static void refine(shafts *self, uint64_t effort)
{
    while (self->open.count > 0 && self->effort + self->last_effort <= effort)
        run_round(self);
}

static uint64_t count_cluster_pairs(const shafts *self)
{
    uint64_t count = self->settled.count;
    for (uint32_t i = 0; i < self->open.count; i++)
        count += (uint64_t)flock_at(self, self->open.items[i], SOURCE)->members.count *
                 flock_at(self, self->open.items[i], TARGET)->members.count;
    return count;
}

static void write_rows(shafts *self, sight_matrix *rows)
{
    const bsp_flocks *const sources = &self->flocks[SOURCE];
    const uint32_t width = rows->row_words;
    uint64_t *const seen =
        BSP_NEW_ZEROED(self->arena, uint64_t, (size_t)sources->list.count * width);
    while (self->open.count + self->settled.count > 0) {
        const pair both = self->open.count > 0 ? BSP_POP(self->open) : BSP_POP(self->settled);
        const bsp_range members = flock_at(self, both, TARGET)->members;
        for (uint32_t i = members.first; i < bsp_range_end(members); i++) {
            const uint32_t cluster = self->flocks[TARGET].order.items[i];
            seen[(size_t)both.flocks[SOURCE] * width + cluster / WORD_BITS] |=
                UINT64_C(1) << cluster % WORD_BITS;
        }
    }
    /* Each flock hands down what it sees. */
    for (uint32_t i = 0; i < sources->list.count; i++) {
        const bsp_flock *const flock = &sources->list.items[i];
        uint64_t *const heirs =
            flock->halves
                ? seen + (size_t)flock->halves * width
                : rows->words + (size_t)sources->order.items[flock->members.first] * width;
        for (uint32_t word = 0; word < (flock->halves ? 2 : 1) * width; word++)
            heirs[word] |= seen[(size_t)i * width + word % width];
    }
    for (uint32_t row = 0; row < self->cluster_count; row++)
        rows->spans[row] = (bsp_range){0, width};
}

bool bsp_bound_by_shafts(bsp_arena *arena, const bsp_portal_graph *graph, bool fast,
                         uint32_t workers, sight_matrix *rows)
{
    shafts roomy;
    shafts cramped;
    prepare(bsp_arena_child(arena), graph, workers, &roomy, &cramped);
    if (count_cluster_pairs(&roomy) + count_cluster_pairs(&cramped) > MOST_PAIRS_TO_SEARCH) {
        refine(&roomy, FIRST_EFFORT / CLUSTERS_TO_A_ROOMY_ONE);
        refine(&cramped, FIRST_EFFORT);
    }
    const bool is_too_much =
        count_cluster_pairs(&roomy) + count_cluster_pairs(&cramped) > MOST_PAIRS_TO_SEARCH;
    if (is_too_much) {
        refine(&roomy, fast ? FIRST_EFFORT : FULL_EFFORT);
        refine(&cramped, fast ? FIRST_EFFORT : FULL_EFFORT - BSP_MIN(roomy.effort, FULL_EFFORT));
        write_rows(&roomy, rows);
        write_rows(&cramped, rows);
    }
    bsp_arena_free(roomy.arena);
    return is_too_much;
}
