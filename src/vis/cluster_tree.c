#include "vis/cluster_tree.h"

/* Dividing by size keeps a few large clusters from swelling the boxes of many small ones. */
enum { BY_SIZE = 3, KEY_COUNT, BY_WEIGHT = KEY_COUNT };

typedef struct tree_builder {
    bsp_arena *arena;
    bsp_cluster_group *singles; /* By cluster. */
    uint32_t *order;
    double light_weight;
} tree_builder;

/* The last winding is filled up with points that the first has too. */
static void set_hull(bsp_arena *arena, const bsp_vec3 *corners, uint32_t count,
                     bsp_cluster_group *group)
{
    group->hull_count = (count + LANES - 1) / LANES;
    vis_winding *const hull = BSP_NEW(arena, vis_winding, group->hull_count);
    for (uint32_t i = 0; i < group->hull_count * LANES; i++) {
        hull[i / LANES].x[i % LANES] = (float)corners[i % count].x;
        hull[i / LANES].y[i % LANES] = (float)corners[i % count].y;
        hull[i / LANES].z[i % LANES] = (float)corners[i % count].z;
    }
    group->hull = hull;
}

static bool is_among(const bsp_vec3 *points, uint32_t count, bsp_vec3 at)
{
    for (const bsp_vec3 *other = points; other < points + count; other++)
        if (other->x == at.x && other->y == at.y && other->z == at.z)
            return true;
    return false;
}

/* The group gets no hull if that would cost more than a flood. */
static bsp_cluster_group group_of_cluster(bsp_arena *arena, const vis_graph *graph,
                                          const vis_cluster *cluster, vis_direction direction)
{
    enum { MOST_CORNERS = 512 };
    bsp_cluster_group group = {.box = bsp_box_empty()};
    bsp_vec3 corners[MOST_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++) {
        if (!vis_is_open(graph, cluster, i, direction))
            continue;
        for (uint32_t j = 0; j < graph->portals[i].corner_count; j++) {
            const bsp_vec3 at = vis_portal_corner(&graph->portals[i], j);
            bsp_box_add(&group.box, at);
            if (count < MOST_CORNERS && !is_among(corners, count, at))
                corners[count++] = at;
        }
    }
    if (count > 0 && count < MOST_CORNERS)
        set_hull(arena, corners, count, &group);
    return group;
}

static double key_of(const tree_builder *self, uint32_t member, int key)
{
    const bsp_cluster_group *const single = &self->singles[member];
    if (key == BY_WEIGHT)
        return single->weight >= self->light_weight;
    return key == BY_SIZE ? bsp_box_side_sum(&single->box) : bsp_box_middle(&single->box).v[key];
}

static bsp_cluster_group group_of(const tree_builder *self, bsp_range members)
{
    bsp_cluster_group group = {.box = bsp_box_empty(), .members = members};
    for (uint32_t i = members.first; i < bsp_range_end(members); i++) {
        bsp_box_add_box(&group.box, &self->singles[self->order[i]].box);
        group.weight += self->singles[self->order[i]].weight;
    }
    return group;
}

/* Splits the members at the mean of a key, or else evenly, and returns what the halves cost. */
static double divide(const tree_builder *self, bsp_range members, int key,
                     bsp_cluster_group halves[2])
{
    uint32_t *const own = self->order + members.first;
    double sum = 0;
    for (uint32_t i = 0; i < members.count; i++)
        sum += key_of(self, own[i], key);
    uint32_t low = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t member = own[i];
        if (key_of(self, member, key) * members.count < sum) {
            own[i] = own[low];
            own[low++] = member;
        }
    }
    low = low == 0 || low == members.count ? members.count / 2 : low;
    halves[0] = group_of(self, (bsp_range){members.first, low});
    halves[1] = group_of(self, (bsp_range){members.first + low, members.count - low});
    return bsp_box_side_sum(&halves[0].box) * low +
           bsp_box_side_sum(&halves[1].box) * (members.count - low);
}

static int best_key(const tree_builder *self, bsp_range members)
{
    int best = 0;
    double least = HUGE_VAL;
    for (int key = 0; key < KEY_COUNT; key++) {
        const double cost = divide(self, members, key, (bsp_cluster_group[2]){0});
        best = cost < least ? key : best;
        least = fmin(least, cost);
    }
    return best;
}

static void set_bounds(const tree_builder *self, bsp_cluster_group *group)
{
    group->bounds = bsp_bounds_around(&group->box);
    const bsp_cluster_group *const first = &self->singles[self->order[group->members.first]];
    if (group->members.count == 1 && first->hull) {
        group->hull = first->hull;
        group->hull_count = first->hull_count;
        return;
    }
    bsp_vec3 corners[8];
    for (uint32_t i = 0; i < BSP_COUNT_OF(corners); i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i].v[axis] = (i >> axis & 1 ? group->box.max : group->box.min).v[axis];
    set_hull(self->arena, corners, BSP_COUNT_OF(corners), group);
}

bsp_cluster_tree bsp_cluster_tree_of(bsp_arena *arena, const vis_graph *graph,
                                     vis_direction direction, const double *weights,
                                     double light_weight)
{
    bsp_cluster_tree all = {0};
    tree_builder self = {arena, BSP_NEW(arena, bsp_cluster_group, graph->cluster_count), NULL,
                         light_weight};
    for (uint32_t i = 0; i < graph->cluster_count; i++) {
        self.singles[i] = group_of_cluster(arena, graph, &graph->clusters[i], direction);
        self.singles[i].weight = weights[i];
        if (weights[i] > 0 && !bsp_box_is_empty(&self.singles[i].box))
            BSP_PUSH(arena, all.order, i);
    }
    self.order = all.order.items;
    if (all.order.count > 0)
        BSP_PUSH(arena, all.list, group_of(&self, (bsp_range){0, all.order.count}));

    for (uint32_t i = 0; i < all.list.count; i++) {
        set_bounds(&self, &all.list.items[i]);
        const bsp_range members = all.list.items[i].members;
        if (members.count == 1)
            continue;
        all.list.items[i].halves = all.list.count;
        const int key = i == 0 ? BY_WEIGHT : best_key(&self, members);
        divide(&self, members, key, BSP_EXTEND(arena, all.list, 2));
    }
    return all;
}
