/* Greedy cover: each region is worth the sight lines that it blocks and that others do not. */
#include "tree/occluders/choose.h"

#include "common/base/heap.h"
#include "tree/occluders/sightlines.h"

enum {
    FEWEST_REGIONS = 256,
    MOST_REGIONS = 6144, /* For a scene in which everything hides everything else. */
    FEW_REGIONS = 512,   /* Too few to be worth setting aside. */
    MOST_REGIONS_WHOLE = 2 * MOST_REGIONS,
    MOST_GROWTH_TO_WHOLE = 3,
    TRIES = 1 << 18
};

/* A PVS loses all that one gap lets through, so blocking a line again is still worth something. */
#define WORTH_OF_ANOTHER_BLOCK 0.25

/* In lines, shared out by area. It orders the regions that no line met. */
#define WORTH_OF_ALL_AREA 100.0

/* A region that blocks nothing new is a prop, even with budget to spare, if it is so many times
 * smaller than an even share of the area. */
#define PROP_SMALLNESS 4

typedef struct occluder_search {
    bsp_regions regions;
    bsp_indices *crossings; /* By region: the lines that it blocks. */
    double *worths;         /* By line: of blocking it once more. */
    double blocked_share;   /* Of the lines. */
    double area;
} occluder_search;

static void sample(occluder_search *self, bsp_arena *arena, const bsp_scene *scene,
                   uint32_t workers)
{
    const bsp_sightlines lines =
        bsp_sample_sightlines(arena, scene, &self->regions, TRIES, workers);
    self->crossings = BSP_NEW_ZEROED(arena, bsp_indices, self->regions.areas.count);
    self->worths = BSP_NEW(arena, double, lines.count);
    for (uint32_t i = 0; i < lines.count; i++) {
        self->worths[i] = 1;
        self->blocked_share += (double)(lines.items[i].count > 0) / lines.count;
        for (uint32_t j = 0; j < lines.items[i].count; j++)
            BSP_PUSH(arena, self->crossings[lines.items[i].regions[j]], i);
    }
    for (uint32_t i = 0; i < self->regions.areas.count; i++)
        self->area += self->regions.areas.items[i];
}

/* Where little is hidden, more clusters gain little. */
static uint32_t fitting_budget(const occluder_search *self)
{
    return (uint32_t)fmax(FEWEST_REGIONS, MOST_REGIONS * self->blocked_share * self->blocked_share);
}

/* Of many small regions some will meet a line by luck, so no region's best line counts. */
static double worth_of(const occluder_search *self, uint32_t region)
{
    double worth = WORTH_OF_ALL_AREA * self->regions.areas.items[region] / fmax(self->area, 1);
    double best = 0;
    for (uint32_t i = 0; i < self->crossings[region].count; i++) {
        const double line = self->worths[self->crossings[region].items[i]];
        worth += fmin(line, best);
        best = fmax(line, best);
    }
    return worth;
}

/* A tiny region may block a line, but hides nothing from a whole cluster. The largest regions do
 * not set the scale, since they may be a sky box and the ground. */
static double least_useful_area(const occluder_search *self, bsp_arena *arena)
{
    enum { BACKDROP_REGIONS = 8, SMALLEST_SHARE = 32 };
    const double *const areas = self->regions.areas.items;
    bsp_heap largest = {0};
    double area = 0;
    for (uint32_t i = 0; i < self->regions.areas.count; i++) {
        bsp_heap_push(arena, &largest, areas[i], i);
        if (largest.count > BACKDROP_REGIONS)
            area += areas[bsp_heap_pop(&largest)];
    }
    return area / MOST_REGIONS / SMALLEST_SHARE;
}

/* Lazy greedy: worths only fall, so a popped region whose worth is unchanged is the best. */
static const bool *take_best(const occluder_search *self, bsp_arena *arena, uint32_t budget)
{
    const uint32_t count = self->regions.areas.count;
    bool *const taken = BSP_NEW_ZEROED(arena, bool, count);
    double *const queued = BSP_NEW(arena, double, count);
    const double smallest = least_useful_area(self, arena);
    bsp_heap heap = {0};
    for (uint32_t i = 0; i < count; i++) {
        queued[i] = worth_of(self, i);
        if (self->regions.areas.items[i] >= smallest)
            bsp_heap_push(arena, &heap, -queued[i], i);
    }
    const double least = WORTH_OF_ALL_AREA / PROP_SMALLNESS / BSP_MIN(budget, count);
    while (budget > 0 && heap.count > 0) {
        const uint32_t region = bsp_heap_pop(&heap);
        const double worth = worth_of(self, region);
        if (worth < least)
            continue;
        if (worth < queued[region]) {
            queued[region] = worth;
            bsp_heap_push(arena, &heap, -worth, region);
            continue;
        }
        taken[region] = true;
        budget--;
        for (uint32_t i = 0; i < self->crossings[region].count; i++)
            self->worths[self->crossings[region].items[i]] *= WORTH_OF_ANOTHER_BLOCK;
    }
    return taken;
}

/* Where much of a mesh blocks sight, the holes that the rest would leave cost more than it does. */
static bool is_better_whole(const bool *taken, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += taken[i];
    return count <= MOST_REGIONS_WHOLE && count <= FEW_REGIONS + MOST_GROWTH_TO_WHOLE * kept;
}

void bsp_choose_occluders(const bsp_scene *scene, uint32_t budget, uint32_t workers, bool *chosen)
{
    bsp_arena *const arena = bsp_arena_child(scene->arena);
    occluder_search self = {.regions = bsp_find_regions(arena, scene, chosen)};
    if (self.regions.areas.count > (budget ? budget : FEW_REGIONS)) {
        sample(&self, arena, scene, workers);
        const bool *const taken = take_best(&self, arena, budget ? budget : fitting_budget(&self));
        const bool whole = !budget && is_better_whole(taken, self.regions.areas.count);
        for (uint32_t i = 0; !whole && i < scene->surfaces.count; i++)
            chosen[i] = chosen[i] && taken[self.regions.of_surface[i]];
    }
    bsp_arena_free(arena);
}
