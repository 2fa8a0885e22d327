#include "targets/quake/tables.h"

static uint32_t plane_type(bsp_vec3 normal)
{
    const uint32_t axis = bsp_vec3_major_axis(normal);
    return normal.v[(axis + 1) % 3] == 0 && normal.v[(axis + 2) % 3] == 0 ? axis : 3 + axis;
}

bsp_quake_plane bsp_quake_make_plane(bsp_vec3 normal, double distance)
{
    /* Adding zero turns -0 into 0. */
    bsp_quake_plane plane = {
        .normal = {(float)normal.x + 0.0F, (float)normal.y + 0.0F, (float)normal.z + 0.0F},
        .distance = (float)distance + 0.0F};
    plane.type = plane_type(bsp_quake_point(plane.normal));
    return plane;
}

uint32_t bsp_quake_plane_at(bsp_quake_tables *tables, bsp_vec3 normal, double distance)
{
    const bsp_quake_plane plane = bsp_quake_make_plane(normal, distance);
    return BSP_INTERN(tables->arena, tables->file.planes, &tables->plane_index, &plane);
}

uint32_t bsp_quake_plane_of(bsp_quake_tables *tables, const bsp_scene *scene, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &scene->planes.list.items[bsp_plane_index(ref)];
    return bsp_quake_plane_at(tables, plane->unit, plane->offset * scene->precision.step);
}

int32_t bsp_quake_contents_of(bsp_contents contents)
{
    static const int32_t numbers[BSP_CONTENTS_COUNT] = {
        [BSP_CONTENTS_EMPTY] = BSP_QUAKE_EMPTY, [BSP_CONTENTS_SOLID] = BSP_QUAKE_SOLID,
        [BSP_CONTENTS_SKY] = BSP_QUAKE_SKY,     [BSP_CONTENTS_WATER] = BSP_QUAKE_WATER,
        [BSP_CONTENTS_SLIME] = BSP_QUAKE_SLIME, [BSP_CONTENTS_LAVA] = BSP_QUAKE_LAVA};
    return numbers[contents];
}
