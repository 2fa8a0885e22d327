/* Checks that each face has a lightmap of a size that engines take, within the lighting and apart
 * from others. */
#include "common/base/sort.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/layout.h"
#include "verify/bsp/checks.h"

/* The most texels across a face in software renderers, in GLQuake and in QuakeSpasm. */
enum { SOFTWARE_EXTENT = 256, GL_EXTENT = 512, MODERN_EXTENT = 2000 };

typedef struct lightmap_check {
    const verify_file *subject;
    uint32_t *next_offsets; /* By face: where the next lightmap in the lighting starts. */
} lightmap_check;

static bool is_unlit(const bsp_quake_file *file, const bsp_quake_face *face)
{
    enum { QUAKE2_SKY = 4, QUAKE2_WARP = 8, QUAKE2_BLENDED = 0x30, QUAKE2_NODRAW = 0x80 };
    const uint32_t flags = file->texinfos.items[face->texinfo].flags;
    return flags & (bsp_quake_is_quake2(file->dialect)
                        ? QUAKE2_SKY | QUAKE2_WARP | QUAKE2_BLENDED | QUAKE2_NODRAW
                        : BSP_QUAKE_TEXINFO_SPECIAL);
}

static void check_lightmap(const verify_job *job, uint32_t index)
{
    const lightmap_check *const self = job->context;
    const bsp_quake_file *const file = self->subject->file;
    const bsp_quake_face *const face = &file->faces.items[index];
    const verify_polygon polygon = self->subject->faces[index].polygon;
    if (polygon.count == 0 || is_unlit(file, face))
        return;
    const verify_position position = verify_at(verify_polygon_centre(polygon));
    const bsp_quake_extents extents = bsp_quake_face_extents(file, face);
    if (extents.size[0] == 0) {
        verify_report(job, BSP_FAULT, BSP_CHECK_LIGHTMAPS, position,
                      "the texture coordinates of face %u are vast or not numbers", index);
        return;
    }

    const uint64_t extent =
        (uint64_t)(BSP_MAX(extents.size[0], extents.size[1]) - 1) * BSP_QUAKE_TEXELS_PER_LUXEL;
    const uint32_t limit = bsp_quake_is_wide(file->dialect) ? MODERN_EXTENT : GL_EXTENT;
    if (extent > (bsp_quake_is_wide(file->dialect) ? limit : SOFTWARE_EXTENT))
        verify_report(job, extent > limit ? BSP_FAULT : BSP_NOTE, BSP_CHECK_LIGHTMAPS, position,
                      "face %u is %.0f texels across, and %s stop with \"bad surface extents\" "
                      "above %u",
                      index, (double)extent, extent > limit ? "engines" : "software renderers",
                      extent > limit ? limit : SOFTWARE_EXTENT);
    if (face->lightmap == BSP_NONE || file->lighting.size == 0 || bsp_quake_style_count(face) == 0)
        return;
    const size_t size = bsp_quake_face_lightmaps(file, face).size;
    if (size == 0 || face->lightmap + size > self->next_offsets[index])
        verify_report(job, BSP_FAULT, BSP_CHECK_LIGHTMAPS, position,
                      "the lightmap of face %u, of %u x %u luxels, runs %s", index, extents.size[0],
                      extents.size[1], size == 0 ? "past the end of the lighting" : "into another");
}

void verify_file_lightmaps(const verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    /* These give each face a scale of its own, so its texture no longer tells its size. */
    if (bsp_quake_find_bspx(file, "DECOUPLED_LM") || bsp_quake_find_bspx(file, "LMSHIFT"))
        return;
    BSP_ARRAY(bsp_keyed) order = {0};
    for (uint32_t i = 0; i < file->faces.count; i++)
        if (bsp_quake_style_count(&file->faces.items[i]) > 0)
            BSP_PUSH(self->run.arena, order, (bsp_keyed){file->faces.items[i].lightmap, i});
    bsp_sort(self->run.arena, order.items, order.count);
    const lightmap_check check = {self, bsp_alloc_nones(self->run.arena, file->faces.count)};
    for (uint32_t i = order.count; i-- > 1;) {
        const bsp_keyed face = order.items[i - 1];
        const bsp_keyed next = order.items[i];
        check.next_offsets[face.item] =
            next.key > face.key ? next.key : check.next_offsets[next.item];
    }
    verify_for_each(&self->run, file->faces.count, check_lightmap, &check);
    verify_tally(&self->run, BSP_CHECK_LIGHTMAPS, "faces within the limits of lightmaps",
                 file->faces.count);
}
