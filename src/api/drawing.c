/* bspz_get_triangles, bspz_face_clusters and bspz_box_clusters: what a renderer needs. */
#include "api/handle.h"
#include "common/geometry/convex_triangles.h"
#include "query/clusters.h"

static bspz_vertex vertex_of(const bspz_face *face, uint32_t corner, const double size[2],
                             bool v_runs_up)
{
    const bspz_vec3 at = face->points[corner];
    const bspz_vec3 normal = face->plane.normal;
    double uv[2];
    for (int i = 0; i < 2; i++) {
        const double *const row = face->texture[i];
        uv[i] = (row[0] * at.x + row[1] * at.y + row[2] * at.z + row[3]) /
                (face->in_texels ? size[i] : 1);
    }
    return (bspz_vertex){{(float)at.x, (float)at.y, (float)at.z},
                         {(float)normal.x, (float)normal.y, (float)normal.z},
                         {(float)uv[0], (float)(v_runs_up ? 1 - uv[1] : uv[1])}};
}

bspz_status bspz_get_triangles(const bspz_level *level, uint32_t model, uint32_t number,
                               uint32_t width, uint32_t height, bspz_vertex *vertices,
                               uint32_t room, uint32_t *count)
{
    bspz_face face;
    if (bspz_get_face(level, model, number, &face) != BSPZ_OK || width == 0 || height == 0 ||
        (!vertices && room > 0) || !count)
        return BSPZ_BAD_CALL;
    const double size[] = {width, height};
    const bool v_runs_up = !face.in_texels && !bsp_scene_is_map(&level->stored.scene);
    bsp_ear_cutter cutter = bsp_ear_cutter_of((const bsp_vec3 *)face.points, face.point_count,
                                              bsp_vec3_in(face.plane.normal));
    *count = 0;
    for (uint32_t triangle[3]; bsp_cut_ear(&cutter, triangle); *count += 3)
        for (uint32_t i = 0; i < 3 && *count + 3 <= room; i++)
            vertices[*count + i] = vertex_of(&face, triangle[i], size, v_runs_up);
    return BSPZ_OK;
}

bspz_status bspz_face_clusters(const bspz_level *level, uint32_t face, uint32_t *clusters,
                               uint32_t room, uint32_t *count)
{
    if (!level || face >= level->index.models[0].drawn.count || (!clusters && room > 0) || !count)
        return BSPZ_BAD_CALL;
    *count = bsp_face_clusters(&level->index, bsp_drawn_trace_face(&level->index, 0, face),
                               clusters, room);
    return BSPZ_OK;
}

bspz_status bspz_box_clusters(const bspz_level *level, bspz_vec3 min, bspz_vec3 max,
                              uint32_t *clusters, uint32_t room, uint32_t *count)
{
    if (!level || !bsp_is_point(min) || !bsp_is_point(max) || min.x > max.x || min.y > max.y ||
        min.z > max.z || (!clusters && room > 0) || !count)
        return BSPZ_BAD_CALL;
    *count = bsp_box_clusters(&level->index, &(bsp_box){bsp_vec3_in(min), bsp_vec3_in(max)},
                              clusters, room);
    return BSPZ_OK;
}
