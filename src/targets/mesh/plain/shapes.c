/* Sectors, solids or portals as glTF: a node for each, which lists its clusters. */
#include "common/geometry/convex_triangles.h"
#include "targets/mesh/axes.h"
#include "targets/mesh/plain/plain.h"
#include "targets/mesh/soup.h"

static void add_polygon(plain_builder *builder, const mesh_soup *soup, bsp_up_axis up,
                        const soup_polygon *polygon)
{
    const uint32_t count = polygon->corners.count;
    bsp_vec3 *const corners = BSP_NEW(builder->arena, bsp_vec3, count);
    bsp_vec3 normal = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float *const at =
            soup_table_row(&soup->points, soup->corners.items[polygon->corners.first + i].point);
        corners[i] = glb_axes(up, bsp_vec3_of((double)at[0], (double)at[1], (double)at[2]));
        if (i >= 2)
            normal = bsp_vec3_add(normal, bsp_vec3_cross(bsp_vec3_sub(corners[i - 1], corners[0]),
                                                         bsp_vec3_sub(corners[i], corners[0])));
    }
    bsp_ear_cutter cutter = bsp_ear_cutter_of(corners, count, normal);
    for (uint32_t triangle[3]; bsp_cut_ear(&cutter, triangle);)
        for (int i = 0; i < 3; i++)
            BSP_PUSH(builder->arena, builder->corners,
                     (plain_vertex){.position = corners[triangle[i]]});
}

/* All the polygons of a shape have one material. */
static void add_shape(plain_builder *builder, const mesh_soup *soup, bsp_up_axis up,
                      const soup_group *shape)
{
    json_t *const clusters = bsp_json_own(builder->arena, json_array());
    for (uint32_t i = 0; i < shape->clusters.count; i++)
        bsp_json_append(builder->arena, clusters, json_integer(shape->clusters.items[i]));
    const uint32_t node = plain_add_node(builder, shape->name, BSP_NONE, false,
                                         json_pack("{sO}", "clusters", clusters));
    for (uint32_t i = shape->polygons.first; i < bsp_range_end(shape->polygons); i++)
        add_polygon(builder, soup, up, &soup->polygons.items[i]);
    plain_end_primitive(builder, node, 0, soup->polygons.items[shape->polygons.first].material);
}

bsp_status plain_add_shapes(plain_builder *builder, const bsp_level *level,
                            const bsp_mesh_options *options, bsp_error *err)
{
    mesh_soup soup;
    const bsp_status status = soup_of_level(builder->arena, level, options, &soup, err);
    if (status != BSP_OK)
        return status;
    for (uint32_t i = 0; i < soup.materials.count; i++) {
        const soup_material *const material = &soup.materials.items[i];
        plain_add_material(
            builder, &(plain_material){.name = material->name,
                                       .colour = PLAIN_GREY,
                                       .opacity = material->see_through ? 0.5 : 1,
                                       .alpha = material->see_through ? PLAIN_BLEND : PLAIN_OPAQUE,
                                       .texture = BSP_NONE});
    }
    for (uint32_t i = 0; i < soup.groups.count; i++)
        add_shape(builder, &soup, level->scene.up, &soup.groups.items[i]);
    return BSP_OK;
}
