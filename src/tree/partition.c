#include "tree/partition.h"

#include <string.h>

/* A region with more groups than this is split once and handed back, so that its two halves can
 * go to different workers. */
enum { MOST_FOR_ONE_WORKER = 192, MOST_OFF_A_CHAIN = 16 };

/* A leaf that is still to be divided. */
typedef struct region {
    bsp_branch *branch;
    bsp_plane_group *groups; /* NULL until the branch's pieces are sorted into them. */
    uint32_t count;
} region;

typedef BSP_ARRAY(region) regions;

typedef struct divider {
    const bsp_job *job;
    const bsp_plane *planes;
    const bsp_policy *policy;
    const bsp_worker *worker;
    bsp_arena *group_arena;
} divider;

static void measure(bsp_plane_group *group)
{
    bsp_box box = bsp_box_empty();
    double area = 0;
    for (const bsp_piece *piece = group->pieces.first; piece; piece = piece->next) {
        const bsp_box own = bsp_polygon_outer_box(piece->polygon);
        bsp_box_add_box(&box, &own);
        area += bsp_polygon_area(piece->polygon);
    }
    group->has_exact_bounds = true;
    for (int axis = 0; axis < 3; axis++) {
        const float min = group->bounds.min[axis] = (float)box.min.v[axis];
        const float max = group->bounds.max[axis] = (float)box.max.v[axis];
        group->has_exact_bounds &=
            ((double)min == box.min.v[axis]) & ((double)max == box.max.v[axis]);
    }
    group->area = (float)area;
}

static void group_by_plane(const divider *self, region *area)
{
    const bool by_facing = self->policy->tree == BSP_TREE_SECTOR;
    BSP_ARRAY(bsp_plane_group) groups = {0};
    bsp_hash_index index = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&area->branch->pieces));) {
        bsp_polygon_prefetch(piece->polygon);
        const bsp_plane_ref plane = piece->polygon->plane & (by_facing ? ~0U : ~1U);
        /* Both steps can be undone, so every key has a hash of its own. */
        const uint32_t hash = (2 * plane + piece->leads) * UINT32_C(0x9e3779b1);
        bsp_hash_probe probe = bsp_hash_find(&index, hash ^ hash >> 16);
        uint32_t group = bsp_hash_next(&probe);
        if (group >= groups.count) {
            group = groups.count;
            bsp_hash_add(self->worker->scratch, &index, probe.hash, group);
            BSP_PUSH(self->group_arena, groups,
                     (bsp_plane_group){.plane = plane, .leads = piece->leads});
        }
        bsp_pieces_add(&groups.items[group].pieces, piece);
    }
    for (uint32_t i = 0; i < groups.count; i++)
        measure(&groups.items[i]);
    area->groups = groups.items;
    area->count = groups.count;
}

static void split_group(const divider *self, bsp_pieces pieces, bsp_plane_ref plane,
                        bsp_pieces halves[2])
{
    bsp_arena *const keep = self->worker->keep;
    for (bsp_piece *piece; (piece = bsp_pieces_take(&pieces));) {
        const bsp_polygon *parts[2];
        const bsp_side side = bsp_polygon_split(keep, self->planes, piece->polygon, plane, parts);
        if (side == BSP_SIDE_ACROSS) {
            bsp_pieces_add_like(keep, &halves[BSP_BACK], piece, parts[BSP_BACK]);
            piece->polygon = parts[BSP_FRONT];
        }
        bsp_pieces_add(&halves[side == BSP_SIDE_BACK], piece);
    }
}

/* Notes which way each group goes, and counts how many may go to each side. */
static void classify(const divider *self, const region *area, bsp_plane_ref plane, uint32_t most[2])
{
    most[BSP_FRONT] = most[BSP_BACK] = 0;
    for (uint32_t i = 0; i < area->count; i++) {
        bsp_plane_group *const group = &area->groups[i];
        bsp_side side = bsp_plane_group_side_by_bounds(self->planes, group, plane);
        if (side == BSP_SIDE_ON && self->policy->tree == BSP_TREE_SECTOR && !group->leads)
            side = group->plane == plane ? BSP_SIDE_FRONT : BSP_SIDE_BACK;
        group->side = (uint8_t)side;
        most[BSP_FRONT] += side & BSP_SIDE_FRONT;
        most[BSP_BACK] += side / BSP_SIDE_BACK;
    }
}

static void distribute(const divider *self, bsp_plane_group group, bsp_branch *node,
                       region halves[2])
{
    const bsp_side side = group.side;
    if (side == BSP_SIDE_ON) {
        bsp_pieces_join(&node->pieces, group.pieces);
        return;
    }
    bsp_pieces parts[2] = {{0}, {0}};
    if (side == BSP_SIDE_ACROSS)
        split_group(self, group.pieces, node->plane, parts);
    else
        parts[side == BSP_SIDE_BACK] = group.pieces;
    for (uint32_t half = 0; half < 2; half++) {
        if (!parts[half].first)
            continue;
        bsp_plane_group *const placed = &halves[half].groups[halves[half].count++];
        *placed = group;
        placed->pieces = parts[half];
        if (parts[half ^ 1].first)
            measure(placed);
    }
}

static void log_step(const divider *self, const bsp_branch *node, uint32_t first_candidate)
{
    bsp_split_log *const log = self->policy->log;
    BSP_PUSH(log->arena, log->steps,
             (bsp_split_step){(uintptr_t)node,
                              {(uintptr_t)&node->children[0], (uintptr_t)&node->children[1]},
                              self->planes[bsp_plane_index(node->plane)],
                              {first_candidate, log->candidates.count - first_candidate}});
}

/* The larger half takes over the parent's array, or a chain would need quadratic memory. */
static void keep_halves(bsp_arena *arena, bsp_plane_group *array, region halves[2])
{
    region *const larger = &halves[halves[BSP_BACK].count > halves[BSP_FRONT].count];
    region *const smaller = &halves[larger == halves];
    smaller->groups = bsp_alloc_copy(arena, smaller->groups, smaller->count, sizeof *array);
    if (larger->groups != array)
        larger->groups = memcpy(array, larger->groups, larger->count * sizeof *array);
}

/* Returns false, and leaves the halves alone, if the region is a finished leaf. */
static bool divide(const divider *self, region area, region halves[2])
{
    bsp_branch *const branch = area.branch;
    bsp_arena *const scratch = self->worker->scratch;
    const bsp_split_log *const log = self->policy->log;
    const uint32_t first_candidate = log ? log->candidates.count : 0;
    const bsp_plane_ref chosen =
        bsp_choose_splitter(self->job, scratch, self->policy, area.groups, area.count);
    if (chosen == BSP_NONE) {
        for (uint32_t i = 0; i < area.count; i++)
            bsp_pieces_join(&branch->pieces, area.groups[i].pieces);
        return false;
    }
    branch->plane = chosen & ~1U;
    branch->children = BSP_NEW(self->worker->keep, bsp_branch, 2);
    if (log)
        log_step(self, branch, first_candidate);

    /* The half that may get more groups is written over the array as that is read. */
    uint32_t most[2];
    classify(self, &area, branch->plane, most);
    const uint32_t in_place = most[BSP_BACK] > most[BSP_FRONT];
    for (uint32_t half = 0; half < 2; half++) {
        branch->children[half] = bsp_branch_holding((bsp_pieces){0});
        halves[half] = (region){&branch->children[half], area.groups, 0};
    }
    halves[in_place ^ 1].groups = BSP_NEW(scratch, bsp_plane_group, most[in_place ^ 1]);
    for (uint32_t i = 0; i < area.count; i++)
        distribute(self, area.groups[i], branch, halves);
    if (self->group_arena != scratch)
        keep_halves(self->group_arena, area.groups, halves);
    return true;
}

static void divide_fully(const divider *self, region area)
{
    regions pending = {0};
    BSP_PUSH(self->worker->scratch, pending, area);
    while (pending.count > 0) {
        region halves[2];
        if (!divide(self, BSP_POP(pending), halves))
            continue;
        for (uint32_t half = 0; half < 2; half++)
            if (halves[half].count > 0)
                BSP_PUSH(self->worker->scratch, pending, halves[half]);
    }
}

typedef struct pass {
    const bsp_job *job;
    const bsp_policy *policy;
    const region *regions;
    region *halves; /* Two for each region. */
} pass;

static void work_on_region(void *context, uint32_t index, const bsp_worker *worker)
{
    const pass *const all = context;
    region area = all->regions[index];
    divider self = {all->job, all->job->planes, all->policy, worker, worker->scratch};
    if (!area.groups)
        group_by_plane(&self, &area);
    if (area.count <= MOST_FOR_ONE_WORKER) {
        divide_fully(&self, area);
        return;
    }
    self.group_arena = worker->keep;
    if (!all->regions[index].groups)
        area.groups = bsp_alloc_copy(worker->keep, area.groups, area.count, sizeof *area.groups);

    /* A round for each node of a long chain would cost more than the nodes do. */
    region *const halves = &all->halves[2 * (size_t)index];
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    while (divide(&self, area, halves)) {
        const uint32_t smaller = halves[BSP_BACK].count < halves[BSP_FRONT].count;
        area = halves[smaller ^ 1];
        if (halves[smaller].count > MOST_OFF_A_CHAIN || area.count <= MOST_FOR_ONE_WORKER)
            return;
        if (halves[smaller].count > 0)
            divide_fully(&self, halves[smaller]);
        halves[BSP_FRONT].count = halves[BSP_BACK].count = 0;
        bsp_arena_rewind(worker->scratch, mark);
    }
}

void bsp_partition(const bsp_job *job, bsp_arena *arena, const bsp_policy *policy,
                   bsp_branch *const *leaves, uint32_t count)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    regions small = {0};
    regions large = {0};
    for (uint32_t i = 0; i < count; i++)
        if (leaves[i]->pieces.first)
            BSP_PUSH(scratch, large, (region){leaves[i], NULL, 0});

    while (large.count > 0) {
        const size_t half_count = 2 * (size_t)large.count;
        pass all = {job, policy, large.items, BSP_NEW_ZEROED(scratch, region, half_count)};
        bsp_parallel_for(arena, job->workers, large.count, work_on_region, &all);
        large.count = 0;
        for (const region *half = all.halves; half < all.halves + half_count; half++) {
            regions *const list = half->count > MOST_FOR_ONE_WORKER ? &large : &small;
            if (half->count > 0)
                BSP_PUSH(scratch, *list, *half);
        }
    }
    bsp_parallel_for(arena, job->workers, small.count, work_on_region,
                     &(pass){job, policy, small.items, NULL});
    bsp_arena_free(scratch);
}

bsp_work_tree bsp_temp_tree(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                            bool (*wanted)(const bsp_scene *scene, const bsp_piece *piece))
{
    bsp_branch *const root = BSP_NEW(arena, bsp_branch, 1);
    *root = bsp_branch_holding((bsp_pieces){0});
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next)
        if (wanted(job->scene, piece))
            bsp_pieces_add_like(arena, &root->pieces, piece, piece->polygon);
    const bsp_policy policy = bsp_policy_for_temp_tree();
    bsp_partition(job, arena, &policy, &root, 1);
    return bsp_work_tree_of(job, arena, root, 1);
}
