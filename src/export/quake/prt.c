/* The portal file that editors and other vis tools read. */
#include "export/quake/quake.h"

static void put_portal(bsp_arena *arena, const bsp_level *level, const bsp_portal *portal,
                       const bsp_polygon *polygon, bsp_buffer *text)
{
    /* The corners run clockwise as seen from the first cluster. */
    bsp_buffer_printf(arena, text, "%u %u %u", polygon->count, portal->clusters[BSP_BACK],
                      portal->clusters[BSP_FRONT]);
    for (uint32_t i = 0; i < polygon->count; i++) {
        const bsp_vec3 at = bsp_scene_to_units(&level->scene, polygon->corners[i].at);
        bsp_buffer_printf(arena, text, " (%.12g %.12g %.12g)", at.x, at.y, at.z);
    }
    bsp_buffer_printf(arena, text, "\n");
}

bsp_status bsp_export_prt(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    (void)options;
    bsp_buffer text = {0};
    bsp_buffer_printf(arena, &text, "PRT1\n%u\n%u\n", level->clusters.count, level->portals.count);
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const bsp_portal *const portal = &level->portals.items[i];
        const bsp_polygon *const polygon = bsp_ring_polygon(arena, level, &portal->ring);
        if (!polygon)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "portal %u is no polygon", i);
        put_portal(arena, level, portal, polygon, &text);
    }
    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_buffer_bytes(&text)});
    return BSP_OK;
}
