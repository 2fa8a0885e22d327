#include "targets/mesh/soup.h"

#include <string.h>

#include "query/index.h"

const char *const bsp_mesh_shapes_names[BSP_MESH_SHAPES_COUNT] = {"surface", "sectors", "solids",
                                                                  "portals"};

uint32_t soup_table_add(bsp_arena *arena, soup_table *table, const float *row)
{
    const size_t size = table->width * sizeof *row;
    const uint64_t hash = bsp_hash_bytes(row, size);
    bsp_hash_probe probe = bsp_hash_find(&table->index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp(soup_table_row(table, i), row, size) == 0)
            return i;
    bsp_hash_add(arena, &table->index, hash, table->index.count);
    memcpy(BSP_EXTEND(arena, table->numbers, table->width), row, size);
    return table->index.count - 1;
}

static uint32_t start_of_polygon(const mesh_soup *soup)
{
    return soup->polygons.count > 0 ? bsp_range_end(BSP_LAST(soup->polygons).corners) : 0;
}

void soup_add_corner(mesh_soup *soup, bsp_vec3 at, double s, double t)
{
    const float point[3] = {soup_float(at.x), soup_float(at.y), soup_float(at.z)};
    const soup_corner corner = {soup_table_add(soup->arena, &soup->points, point), soup_float(s),
                                soup_float(t)};
    const uint32_t count = soup->corners.count - start_of_polygon(soup);
    if (count >= 2 && soup->corners.items[soup->corners.count - 2].point == corner.point)
        soup->corners.count--; /* The last corner was the tip of a collapsed sliver. */
    else if (count == 0 || BSP_LAST(soup->corners).point != corner.point)
        BSP_PUSH(soup->arena, soup->corners, corner);
}

void soup_end_polygon(mesh_soup *soup, uint32_t material)
{
    const uint32_t start = start_of_polygon(soup);
    const soup_corner *const corners = soup->corners.items;
    uint32_t first = start;
    uint32_t end = soup->corners.count;
    while (end - first >= 3) {
        if (corners[end - 1].point == corners[first].point ||
            corners[end - 2].point == corners[first].point)
            end--;
        else if (corners[end - 1].point == corners[first + 1].point)
            first++;
        else
            break;
    }
    soup->corners.count = end - first >= 3 ? end : start;
    if (end - first >= 3)
        BSP_PUSH(soup->arena, soup->polygons, (soup_polygon){{first, end - first}, material});
}

void soup_end_group(mesh_soup *soup, const char *name, bsp_indices clusters)
{
    const uint32_t first =
        soup->groups.count > 0 ? bsp_range_end(BSP_LAST(soup->groups).polygons) : 0;
    if (soup->polygons.count > first)
        BSP_PUSH(soup->arena, soup->groups,
                 (soup_group){name, {first, soup->polygons.count - first}, clusters});
}

bsp_status soup_of_level(bsp_arena *arena, const bsp_level *level, const bsp_mesh_options *options,
                         mesh_soup *soup, bsp_error *err)
{
    const bsp_status status = bsp_check_model(level, options->model, err);
    if (status != BSP_OK)
        return status;
    *soup = (mesh_soup){
        .arena = arena, .is_textured = options->shapes == BSP_MESH_SURFACE, .points.width = 3};
    if (options->shapes == BSP_MESH_SURFACE)
        soup_add_surface(soup, level, options);
    else if (options->shapes != BSP_MESH_PORTALS)
        soup_add_cells(soup, level, options);
    else if (options->model == 0)
        soup_add_portals(soup, level);
    if (soup->groups.count == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "model %u has no %s to export",
                        options->model, bsp_mesh_shapes_names[options->shapes]);
    return BSP_OK;
}
