#include "formats/bsp/faces.h"

bsp_box bsp_quake_face_box(const bsp_quake_file *file, const bsp_quake_face *face)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < face->surfedges.count; i++)
        bsp_box_add(&box, bsp_quake_face_corner(file, face, i));
    return box;
}

bsp_quake_extents bsp_quake_face_extents(const bsp_quake_file *file, const bsp_quake_face *face)
{
    const double farthest = 0x1p30;
    const bsp_quake_texinfo *const texinfo = &file->texinfos.items[face->texinfo];
    bsp_quake_extents extents = {0};
    for (int axis = 0; axis < 2 && face->surfedges.count > 0; axis++) {
        float least = HUGE_VALF;
        float most = -HUGE_VALF;
        for (uint32_t i = 0; i < face->surfedges.count; i++) {
            const double texel =
                bsp_quake_texel(texinfo, axis, bsp_quake_face_corner(file, face, i));
            if (!(fabs(texel) <= farthest))
                return (bsp_quake_extents){0};
            /* Engines sum in extended precision, and then round once to a float. */
            least = BSP_MIN(least, (float)texel);
            most = BSP_MAX(most, (float)texel);
        }
        extents.first[axis] = (int32_t)floorf(least / BSP_QUAKE_TEXELS_PER_LUXEL);
        const int32_t last = (int32_t)ceilf(most / BSP_QUAKE_TEXELS_PER_LUXEL);
        extents.size[axis] = (uint32_t)(last - extents.first[axis] + 1);
    }
    return extents;
}

bsp_bytes bsp_quake_face_lightmaps(const bsp_quake_file *file, const bsp_quake_face *face)
{
    if (face->lightmap >= file->lighting.size)
        return (bsp_bytes){NULL, 0};
    const bsp_quake_extents extents = bsp_quake_face_extents(file, face);
    const uint64_t size = (uint64_t)extents.size[0] * extents.size[1] *
                          bsp_quake_luxel_size(file->dialect) * bsp_quake_style_count(face);
    if (size == 0 || size > file->lighting.size - face->lightmap)
        return (bsp_bytes){NULL, 0};
    return (bsp_bytes){file->lighting.data + face->lightmap, (size_t)size};
}
