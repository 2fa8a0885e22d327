#include "inspect/views.h"

#include "common/base/sort.h"
#include "common/level/pvs.h"
#include "inspect/describe.h"

/* By cluster, the drawn faces that look into it. A face may be listed more than once. */
static const bsp_indices *list_faces(bsp_arena *arena, const bsp_level *level)
{
    bsp_indices *const lists = BSP_NEW_ZEROED(arena, bsp_indices, level->clusters.count);
    for (uint32_t i = 0; i < level->models.items[0].leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        for (uint32_t j = leaf->faces.first; j < bsp_range_end(leaf->faces); j++) {
            const uint32_t face = level->leaf_faces.items[j];
            if (leaf->cluster != BSP_NONE && bsp_face_is_drawn(&level->faces.items[face]))
                BSP_PUSH(arena, lists[leaf->cluster], face);
        }
    }
    return lists;
}

/* `counted_for` holds the last cluster for which each face was counted. */
static bsp_cluster_view view_from(const bsp_level *level, uint32_t cluster,
                                  const bsp_indices *faces, uint32_t *counted_for)
{
    const uint32_t count = level->clusters.count;
    const uint8_t *const row = level->pvs.items + cluster * bsp_pvs_row_size(count);
    bsp_cluster_view view = {.cluster = cluster, .clusters = bsp_pvs_count_row(row, count)};
    for (uint32_t first = 0; first < count; first += 8) {
        for (uint32_t bits = row[first / 8], seen = first; bits && seen < count;
             bits /= 2, seen++) {
            for (uint32_t i = 0; bits % 2 && i < faces[seen].count; i++) {
                view.faces += counted_for[faces[seen].items[i]] != cluster;
                counted_for[faces[seen].items[i]] = cluster;
            }
        }
    }
    return view;
}

/* The mean of the centres of its portals, or of its faces if it has no portal. */
static bsp_vec3 point_of(bsp_arena *scratch, const bsp_level *level, uint32_t cluster,
                         const bsp_indices *faces)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const bsp_portal *const portal = &level->portals.items[i];
        if (portal->clusters[BSP_FRONT] != cluster && portal->clusters[BSP_BACK] != cluster)
            continue;
        const bsp_polygon *const polygon = bsp_ring_polygon(scratch, level, &portal->ring);
        if (polygon) {
            sum = bsp_vec3_add(sum, bsp_scene_to_units(&level->scene, bsp_polygon_centre(polygon)));
            count++;
        }
    }
    if (count == 0)
        for (; count < faces->count; count++)
            sum =
                bsp_vec3_add(sum, bsp_face_centre(level, &level->faces.items[faces->items[count]]));
    return bsp_vec3_scale(sum, 1.0 / BSP_MAX(count, 1));
}

static void add_share(bsp_shares *shares, uint32_t part, uint32_t whole, uint32_t cluster_count)
{
    const double share = (double)part / BSP_MAX(whole, 1);
    shares->mean += share / cluster_count;
    shares->worst = BSP_MAX(shares->worst, share);
}

bsp_views bsp_views_find(bsp_arena *arena, const bsp_level *level, uint32_t drawn_faces,
                         uint32_t most)
{
    const uint32_t count = level->clusters.count;
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_indices *const faces = list_faces(scratch, level);
    uint32_t *const counted_for = bsp_alloc_nones(scratch, level->faces.count);
    bsp_cluster_view *const all = BSP_NEW(scratch, bsp_cluster_view, count);
    bsp_keyed *const order = BSP_NEW(scratch, bsp_keyed, count);
    bsp_views views = {0};
    for (uint32_t i = 0; i < count; i++) {
        all[i] = view_from(level, i, faces, counted_for);
        order[i] = (bsp_keyed){~all[i].faces, i};
        add_share(&views.clusters, all[i].clusters, count, count);
        add_share(&views.faces, all[i].faces, drawn_faces, count);
    }
    bsp_sort(scratch, order, count);
    for (uint32_t i = 0; i < BSP_MIN(most, count); i++) {
        bsp_cluster_view view = all[order[i].item];
        view.at = point_of(scratch, level, view.cluster, &faces[view.cluster]);
        BSP_PUSH(arena, views.widest, view);
    }
    bsp_arena_free(scratch);
    return views;
}

static json_t *shares_json(bsp_shares shares)
{
    const double parts = 10000;
    return json_pack("{sf sf}", "mean", round(shares.mean * parts) / parts, "worst",
                     round(shares.worst * parts) / parts);
}

json_t *bsp_views_json(bsp_arena *arena, const bsp_views *views)
{
    json_t *const widest = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < views->widest.count; i++) {
        const bsp_cluster_view *const view = &views->widest.items[i];
        bsp_json_append(arena, widest,
                        json_pack("{sI sI sI so}", "cluster", (json_int_t)view->cluster, "clusters",
                                  (json_int_t)view->clusters, "faces", (json_int_t)view->faces,
                                  "at", bsp_json_point(view->at)));
    }
    return json_pack("{so so sO}", "clusters", shares_json(views->clusters), "faces",
                     shares_json(views->faces), "widest", widest);
}

void bsp_views_text(bsp_arena *arena, const bsp_views *views, bsp_buffer *out)
{
    bsp_buffer_printf(arena, out,
                      "  seen      clusters: mean %.1f%%, worst %.1f%%; "
                      "faces: mean %.1f%%, worst %.1f%%\n",
                      100 * views->clusters.mean, 100 * views->clusters.worst,
                      100 * views->faces.mean, 100 * views->faces.worst);
    if (views->widest.count > 0)
        bsp_buffer_printf(arena, out, "\n  faces  widest views\n");
    for (uint32_t i = 0; i < views->widest.count; i++) {
        const bsp_cluster_view *const view = &views->widest.items[i];
        bsp_buffer_printf(arena, out, "%7u  from (%.6g %.6g %.6g) in cluster %u\n", view->faces,
                          view->at.x, view->at.y, view->at.z, view->cluster);
    }
}
