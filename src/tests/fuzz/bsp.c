/* Reads any bytes as a .bsp. What decodes must encode to the same file again; what validates is
 * walked, verified, and given a PVS as bsp-vis would. */
#include <stdlib.h>
#include <string.h>

#include "formats/bsp/entities.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/textures.h"
#include "formats/bsp/tree.h"
#include "formats/bsp/validate.h"
#include "targets/quake/visibility.h"
#include "verify/bsp/verify.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void revise(bsp_arena *arena, bsp_quake_file *file)
{
    static const uint8_t rows[] = {1, 3};
    const uint32_t leaf_count = file->models.items[0].visleafs;
    uint32_t *const clusters = BSP_NEW(arena, uint32_t, leaf_count);
    for (uint32_t i = 0; i < leaf_count; i++)
        clusters[i] = i % 3 == 2 ? BSP_NONE : i % 3;

    bsp_prt prt = {{.cluster_count = sizeof rows}, leaf_count, clusters};
    BSP_PUSH(arena, prt.graph.corners, bsp_vec3_of(0, 0, 0));
    BSP_PUSH(arena, prt.graph.portals, (bsp_graph_portal){.corners = {0, 1}, .clusters = {0, 1}});
    bsp_error err;
    if (bsp_quake_check_portals(arena, file, &prt, &err) != BSP_OK &&
        bsp_quake_is_quake2(file->dialect))
        return;

    bsp_quake_set_visibility(arena, file, &(bsp_quake_pvs){rows, sizeof rows, clusters, leaf_count},
                             &(bsp_quake_silence){0});
    bsp_quake_file again;
    if (bsp_quake_decode(arena, bsp_quake_encode(arena, file), &again, &err) != BSP_OK ||
        again.bspx.count != file->bspx.count)
        abort();
}

/* Returns a sum only so that the work is not optimised away. */
static size_t walk(bsp_arena *arena, const bsp_quake_file *file)
{
    size_t sum = 0;
    for (uint32_t i = 0; i < file->faces.count; i++) {
        const bsp_quake_face *const face = &file->faces.items[i];
        const bsp_bytes lightmaps = bsp_quake_face_lightmaps(file, face);
        sum += bsp_quake_face_extents(file, face).size[0] +
               (lightmaps.size > 0 ? lightmaps.data[lightmaps.size - 1] : 0) +
               strlen(bsp_quake_texture_name(file, face->texinfo));
    }
    for (uint32_t i = 0; i < file->models.count; i++) {
        sum += bsp_quake_leaf_at(file, i, bsp_vec3_of(1, 2, 3));
        for (uint32_t hull = 1; hull < bsp_quake_hull_count(file->dialect); hull++)
            sum += (size_t)bsp_quake_hull_contents_at(file, i, hull, bsp_vec3_of(1, 2, 3));
    }
    const size_t row_size = (bsp_quake_cluster_count(file) + 7) / 8;
    uint8_t *const row = BSP_NEW(arena, uint8_t, row_size);
    for (uint32_t i = 0; i < file->leaves.count; i++)
        bsp_quake_pvs_row(file, bsp_quake_cluster_of(file, i), row, row_size);
    return sum;
}

static void rewrite(bsp_arena *arena, const bsp_quake_file *file)
{
    bsp_error err;
    bsp_quake_file again;
    const bsp_bytes first = bsp_quake_encode(arena, file);
    if (bsp_quake_decode(arena, first, &again, &err) != BSP_OK)
        abort();
    const bsp_bytes second = bsp_quake_encode(arena, &again);
    if (first.size != second.size || memcmp(first.data, second.data, first.size) != 0)
        abort();
    bsp_quake_entities entities;
    if (bsp_quake_parse_entities(arena, file->entity_text, &entities, &err) == BSP_OK)
        bsp_quake_entity_text(arena, &entities);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_quake_file file;
    bsp_error err;
    if (bsp_quake_decode(arena, (bsp_bytes){data, size}, &file, &err) == BSP_OK) {
        rewrite(arena, &file);
        if (bsp_quake_validate(arena, &file, &err) == BSP_OK) {
            const volatile size_t sum = walk(arena, &file);
            (void)sum;
            bsp_verify_quake(arena, &file, NULL, &(bsp_verify_options){1, 20});
            revise(arena, &file);
        }
    }
    bsp_quake3_file quake3;
    if (bsp_quake3_recognises((bsp_bytes){data, size}) &&
        bsp_quake3_read(arena, (bsp_bytes){data, size}, &quake3, &err) == BSP_OK)
        bsp_verify_quake3(arena, &quake3, &(bsp_verify_options){1, 20});
    bsp_arena_free(arena);
    return 0;
}
