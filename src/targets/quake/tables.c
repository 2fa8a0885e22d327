#include "targets/quake/tables.h"

static uint32_t plane_type(bsp_vec3 normal)
{
    const uint32_t axis = bsp_vec3_major_axis(normal);
    return normal.v[(axis + 1) % 3] == 0 && normal.v[(axis + 2) % 3] == 0 ? axis : 3 + axis;
}

uint32_t bsp_quake_plane_at(bsp_quake_tables *tables, bsp_vec3 normal, double distance)
{
    /* Adding zero turns -0 into 0. */
    bsp_quake_plane plane = {
        .normal = {(float)normal.x + 0.0F, (float)normal.y + 0.0F, (float)normal.z + 0.0F},
        .distance = (float)distance + 0.0F};
    plane.type = plane_type(bsp_quake_point(plane.normal));
    return BSP_INTERN(tables->arena, tables->file.planes, &tables->plane_index, &plane);
}

uint32_t bsp_quake_plane_of(bsp_quake_tables *tables, const bsp_scene *scene, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &scene->planes.list.items[bsp_plane_index(ref)];
    return bsp_quake_plane_at(tables, plane->unit, plane->offset * scene->precision.step);
}

static bool faces_fit(const bsp_quake_tables *tables)
{
    for (uint32_t i = 0; i < tables->file.faces.count; i++)
        if (BSP_MAX(tables->file.faces.items[i].plane, tables->file.faces.items[i].texinfo) >
            INT16_MAX)
            return false;
    return true;
}

static bool bounds_fit(const bsp_quake_tables *tables)
{
    for (uint32_t i = 0; i < tables->level->models.count; i++) {
        const bsp_box *const box = &tables->model_boxes[i];
        for (int axis = 0; axis < 3; axis++)
            if (box->min.v[axis] < -INT16_MAX || box->max.v[axis] > INT16_MAX)
                return false;
    }
    return true;
}

const char *bsp_quake_needs_bsp2(const bsp_quake_tables *tables)
{
    enum { KEPT_FOR_CONTENTS = 16 };
    const struct {
        const char *name;
        uint32_t count, limit;
    } kinds[] = {
        {"vertices", tables->file.vertices.count, UINT16_MAX},
        {"faces", tables->file.faces.count, UINT16_MAX},
        {"nodes", tables->file.nodes.count, INT16_MAX},
        {"leaves", tables->file.leaves.count, INT16_MAX},
        {"marked faces", tables->file.marksurfaces.count, UINT16_MAX},
        {"clipnodes", tables->file.clipnodes.count, UINT16_MAX - KEPT_FOR_CONTENTS},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++)
        if (kinds[i].count > kinds[i].limit)
            return bsp_alloc_printf(tables->arena, "%u %s, past the limit of %u", kinds[i].count,
                                    kinds[i].name, kinds[i].limit);
    if (!faces_fit(tables))
        return "more than 32767 planes or texture alignments";
    return bounds_fit(tables) ? NULL : "coordinates past 32767";
}
