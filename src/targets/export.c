#include "targets/export.h"

#include "common/base/file.h"
#include "pipeline/export_wad.h"
#include "targets/mesh/mesh.h"
#include "targets/quake/quake.h"

static const struct format {
    const char *extension;
    bsp_export_writer *write;
} formats[] = {
    {".bsp", bsp_export_bsp}, {".glb", bsp_export_glb}, {".obj", bsp_export_obj},
    {".prt", bsp_export_prt}, {".wad", bsp_export_wad},
};

bsp_export_writer *bsp_export_writer_for(const char *path)
{
    for (size_t i = 0; i < BSP_COUNT_OF(formats); i++)
        if (bsp_path_has_extension(path, formats[i].extension))
            return formats[i].write;
    return NULL;
}

const char *bsp_export_extensions(bsp_arena *arena)
{
    const char *list = formats[0].extension;
    for (size_t i = 1; i < BSP_COUNT_OF(formats); i++)
        list = bsp_alloc_printf(arena, "%s, %s", list, formats[i].extension);
    return list;
}
