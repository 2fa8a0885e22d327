#include "query/clusters.h"

/* Leaves come in the order of the tree, so those of one cluster come together. */
typedef struct cluster_list {
    uint32_t *clusters;
    uint32_t room, count;
    uint32_t last;
    bool has_none;
} cluster_list;

static void add(cluster_list *list, uint32_t cluster)
{
    if (cluster == BSP_NONE ? list->has_none : cluster == list->last)
        return;
    list->has_none |= cluster == BSP_NONE;
    list->last = cluster == BSP_NONE ? list->last : cluster;
    if (list->count < list->room)
        list->clusters[list->count] = cluster;
    list->count++;
}

uint32_t bsp_face_clusters(const bsp_index *index, const bsp_trace_face *trace_face,
                           uint32_t *clusters, uint32_t room)
{
    cluster_list list = {.room = room, .last = BSP_NONE};
    list.clusters = clusters;
    const bsp_range faced = index->trace_face_clusters[trace_face - index->trace_faces];
    for (uint32_t i = faced.first; trace_face->count > 0 && i < bsp_range_end(faced); i++)
        add(&list, index->clusters_faced[i]);
    return list.count;
}

/* As for bsp_locate, a point on the plane counts as in front. */
static bool reaches(const bsp_index *index, const bsp_box *box, const bsp_node *node, uint32_t side)
{
    const bsp_halfspace *const plane = &index->planes[node->plane];
    bsp_vec3 farthest;
    for (int axis = 0; axis < 3; axis++)
        farthest.v[axis] =
            ((plane->normal.v[axis] > 0) == (side == BSP_FRONT) ? box->max : box->min).v[axis];
    return (bsp_height(plane, farthest) < -index->rounding) == (side == BSP_BACK);
}

static void add_leaf(const bsp_level *level, bsp_child child, cluster_list *list)
{
    const bsp_leaf *const leaf = &level->leaves.items[bsp_leaf_index(child)];
    if (leaf->cluster != BSP_NONE || bsp_contents_is_open(leaf->contents))
        add(list, leaf->cluster);
}

/* Parent links take the place of a stack. A link is twice a node's number plus a side. */
uint32_t bsp_box_clusters(const bsp_index *index, const bsp_box *box, uint32_t *clusters,
                          uint32_t room)
{
    const bsp_level *const level = index->level;
    cluster_list list = {.room = room, .last = BSP_NONE};
    list.clusters = clusters;
    const bsp_box *const frame = &index->models[0].frame;
    if (!bsp_box_holds(frame, box->min) || !bsp_box_holds(frame, box->max))
        add(&list, BSP_NONE);

    const bsp_child root = level->models.items[0].root;
    if (bsp_is_leaf(root))
        add_leaf(level, root, &list);
    for (uint32_t link = bsp_is_leaf(root) ? BSP_NONE : 2 * root; link != BSP_NONE;) {
        const bsp_node *const node = &level->nodes.items[link / 2];
        const bsp_child child = node->children[link % 2];
        if (reaches(index, box, node, link % 2)) {
            if (!bsp_is_leaf(child)) {
                link = 2 * child;
                continue;
            }
            add_leaf(level, child, &list);
        }
        while (link != BSP_NONE && link % 2 == BSP_BACK)
            link = index->node_parents[link / 2];
        link += link != BSP_NONE;
    }
    return list.count;
}
