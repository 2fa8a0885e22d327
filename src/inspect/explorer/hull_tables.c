#include "inspect/explorer/hull_tables.h"

#include "formats/bsp/tree.h"
#include "inspect/describe.h"

void bsp_payload_add_hulls(bsp_payload *payload, const bsp_quake_file *file, const bsp_game *game)
{
    bsp_arena *const arena = payload->arena;
    json_t *const hulls = bsp_json_add_array(arena, payload->header, "hulls");
    for (uint32_t hull = 1; file->clipnodes.count > 0 && hull < game->hull_count; hull++) {
        json_t *const roots = bsp_json_own(arena, json_array());
        for (uint32_t model = 0; model < file->models.count; model++)
            bsp_json_append(arena, roots, json_integer(bsp_quake_hull_root(file, model, hull)));
        const bsp_vec3 size = bsp_vec3_sub(game->hulls[hull].max, game->hulls[hull].min);
        bsp_json_append(arena, hulls,
                        json_pack("{so sO}", "size", bsp_json_point(size), "roots", roots));
    }

    bsp_buffer planes = {0};
    for (uint32_t i = 0; file->clipnodes.count > 0 && i < file->planes.count; i++) {
        for (int axis = 0; axis < 3; axis++)
            bsp_payload_put_float(arena, &planes, (double)file->planes.items[i].normal[axis]);
        bsp_payload_put_float(arena, &planes, (double)file->planes.items[i].distance);
    }
    bsp_buffer clipnodes = {0};
    for (uint32_t i = 0; i < file->clipnodes.count; i++) {
        const bsp_quake_clipnode *const node = &file->clipnodes.items[i];
        BSP_PAYLOAD_ROW(arena, &clipnodes, node->plane, (uint32_t)node->children[0],
                        (uint32_t)node->children[1]);
    }
    bsp_payload_add_table(payload, "hullPlanes", &planes);
    bsp_payload_add_table(payload, "clipnodes", &clipnodes);
}
