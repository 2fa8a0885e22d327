/* The .glb writer: the source's own glTF, or a plain one made here, with visibility added. */
#include "common/scene/mobility.h"
#include "targets/mesh/culling/visibility.h"
#include "targets/mesh/mesh.h"
#include "targets/mesh/plain/plain.h"
#include "targets/mesh/source.h"

enum { DEFAULT_EXTRA_DRAW_CALLS = 256 };

typedef struct writer {
    bsp_arena *arena;
    const bsp_level *level;
    const bsp_export_options *options;
    bsp_error *err;
    mesh_reading source;
} writer;

static bsp_status add_visibility(const writer *self, cull_job job, bsp_bytes *file)
{
    const uint32_t chunks = self->options->mesh.chunks;
    job.level = self->level;
    job.extra_draw_calls = self->options->mesh.has_chunks ? chunks : DEFAULT_EXTRA_DRAW_CALLS;
    gltf_glb glb = gltf_glb_of(self->arena, job.document);
    if (job.document->status == BSP_OK)
        cull_add_visibility(&job, &glb);
    return job.document->status == BSP_OK ? gltf_glb_encode(&glb, file, self->err)
                                          : job.document->status;
}

static bsp_status write_source_gltf(writer *self, bsp_bytes contents, bsp_bytes *file)
{
    gltf_document document = gltf_open(&self->source.reading, contents);
    const gltf_placements placements = gltf_read_scene(&document);
    if (document.status != BSP_OK)
        return document.status;
    const bsp_status status = mesh_check_source(self->arena, self->level, &self->source, self->err);
    if (status != BSP_OK)
        return status;
    self->source.warnings = self->options->warnings;

    const uint32_t *const mobilities = bsp_scene_mobilities(self->arena, &self->level->scene);
    bool *const moves = BSP_NEW_ZEROED(
        self->arena, bool, gltf_length(&document, gltf_member(&document, &document.root, "nodes")));
    for (uint32_t i = 0; i < placements.count; i++)
        moves[placements.items[i].node] |= mobilities[placements.items[i].object] > 0;
    return add_visibility(self, (cull_job){.document = &document, placements, moves}, file);
}

/* The plain file is read back, so that chunks are made in one way for every kind of source. */
static bsp_status write_plain(const writer *self, plain_builder *builder, bsp_bytes *file)
{
    const bsp_mesh_options *const options = &self->options->mesh;
    const bsp_status status = gltf_glb_encode(&builder->glb, file, self->err);
    if (status != BSP_OK || options->shapes != BSP_MESH_SURFACE || options->model != 0)
        return status;
    mesh_reading plain;
    mesh_reading_start(&plain, self->arena, self->options->input, self->err);
    gltf_document document = gltf_open(&plain.reading, *file);
    document.is_ours = true;
    const gltf_placements placements = gltf_read_scene(&document);
    if (document.status != BSP_OK)
        return document.status;
    return add_visibility(self, (cull_job){.document = &document, placements, builder->moves.items},
                          file);
}

static bsp_status write_source_obj(writer *self, bsp_bytes contents, bsp_bytes *file)
{
    bsp_obj_attributes attributes = {0};
    bsp_status status = bsp_read_obj_attributes(&self->source.reading, contents, &attributes);
    if (status == BSP_OK)
        status = mesh_check_source(self->arena, self->level, &self->source, self->err);
    if (status != BSP_OK)
        return status;
    self->source.warnings = self->options->warnings;
    plain_builder builder = plain_builder_new(self->arena);
    plain_add_obj(&builder, self->level, &self->source.reading, &attributes);
    return write_plain(self, &builder, file);
}

static bsp_status write_source(writer *self, mesh_source_kind kind, const char *path,
                               bsp_bytes *file)
{
    mesh_reading_start(&self->source, self->arena, path, self->err);
    bsp_bytes contents;
    bsp_status status = mesh_load_source(self->arena, self->level, path, &contents, self->err);
    if (status == BSP_OK)
        status = kind == MESH_SOURCE_GLTF ? write_source_gltf(self, contents, file)
                                          : write_source_obj(self, contents, file);
    for (uint32_t i = 0; self->options->source && i < self->source.files.paths.count; i++)
        BSP_PUSH(self->arena, self->options->source->paths, self->source.files.paths.items[i]);
    return status;
}

static bsp_status write_level(const writer *self, bsp_bytes *file)
{
    plain_builder builder = plain_builder_new(self->arena);
    const bsp_status status =
        self->options->mesh.shapes == BSP_MESH_SURFACE
            ? plain_add_level(&builder, self->level, self->options, self->err)
            : plain_add_shapes(&builder, self->level, &self->options->mesh, self->err);
    return status == BSP_OK ? write_plain(self, &builder, file) : status;
}

bsp_status bsp_export_glb(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    writer self = {arena, level, options, .err = err};
    const char *source = NULL;
    const mesh_source_kind kind =
        options->mesh.shapes == BSP_MESH_SURFACE && options->mesh.model == 0
            ? mesh_find_source(arena, level, options, &source)
            : MESH_SOURCE_NONE;
    bsp_bytes file = {0};
    const bsp_status status = kind == MESH_SOURCE_NONE ? write_level(&self, &file)
                                                       : write_source(&self, kind, source, &file);
    if (status == BSP_OK)
        BSP_PUSH(arena, *files, (bsp_export_file){path, file});
    return status;
}
