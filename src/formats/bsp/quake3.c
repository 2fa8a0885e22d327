#include "formats/bsp/quake3.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/tree.h"
#include "formats/bsp/validate.h"

enum { MAGIC_SIZE = 8, SOLID = 1 };

/* In the order of the header. */
enum lump {
    ENTITIES,
    SHADERS,
    PLANES,
    NODES,
    LEAVES,
    LEAF_SURFACES,
    LEAF_BRUSHES,
    MODELS,
    BRUSHES,
    BRUSH_SIDES,
    VERTICES,
    INDICES,
    FOGS,
    SURFACES,
    LIGHTMAPS,
    LIGHT_GRID,
    VISIBILITY
};

static const struct {
    const char *name;
    uint32_t record_size;
} layouts[BSP_QUAKE3_LUMPS] = {{"entities", 1},    {"shaders", 72},  {"planes", 16},
                               {"nodes", 36},      {"leaves", 48},   {"marksurfaces", 4},
                               {"leafbrushes", 4}, {"models", 40},   {"brushes", 12},
                               {"brushsides", 8},  {"vertices", 44}, {"indices", 4},
                               {"fogs", 72},       {"faces", 104},   {"lightmaps", 3 * 128 * 128},
                               {"lightgrid", 8},   {"visibility", 1}};

bool bsp_quake3_recognises(bsp_bytes bytes)
{
    return bytes.size >= MAGIC_SIZE && memcmp(bytes.data, "IBSP", 4) == 0 &&
           (bsp_load32(bytes.data + 4) == 46 || bsp_load32(bytes.data + 4) == 47);
}

/* Every field that is read has 32 bits, so these count in words. */
static uint32_t word(const uint8_t *record, size_t i)
{
    return bsp_load32(record + 4 * i);
}

static bsp_range range_at(const uint8_t *record, size_t i)
{
    return (bsp_range){word(record, i), word(record, i + 1)};
}

static float float_at(const uint8_t *record, size_t i)
{
    const uint32_t bits = word(record, i);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bsp_bounds bounds_at(const uint8_t *record, size_t first, bool whole)
{
    bsp_bounds bounds;
    for (size_t i = 0; i < 6; i++)
        (i < 3 ? bounds.min : bounds.max)[i % 3] =
            whole ? (float)(int32_t)word(record, first + i) : float_at(record, first + i);
    return bounds;
}

/* The file stores no type. */
static bsp_quake_plane plane_at(const uint8_t *at)
{
    bsp_quake_plane plane = {{float_at(at, 0), float_at(at, 1), float_at(at, 2)},
                             .distance = float_at(at, 3)};
    const uint32_t axis = bsp_vec3_major_axis(bsp_quake_point(plane.normal));
    plane.type = plane.normal[axis] == 1 ? axis : 3 + axis;
    return plane;
}

static void add_shader(bsp_arena *arena, bsp_quake3_file *file, const uint8_t *at)
{
    bsp_quake3_shader shader = {.flags = word(at, 16), .contents = word(at, 17)};
    memcpy(shader.name, at, BSP_QUAKE3_SHADER_NAME_SIZE);
    BSP_PUSH(arena, file->shaders, shader);
    BSP_PUSH(arena, file->tree.texinfos, (bsp_quake_texinfo){0});
}

static void add_record(bsp_arena *arena, bsp_quake3_file *file, enum lump lump, const uint8_t *at)
{
    bsp_quake_file *const tree = &file->tree;
    switch (lump) {
    case SHADERS:
        add_shader(arena, file, at);
        break;
    case PLANES:
        BSP_PUSH(arena, tree->planes, plane_at(at));
        break;
    case NODES:
        BSP_PUSH(arena, tree->nodes,
                 (bsp_quake_node){word(at, 0),
                                  {(int32_t)word(at, 1), (int32_t)word(at, 2)},
                                  .bounds = bounds_at(at, 3, true)});
        break;
    case LEAVES:
        BSP_PUSH(arena, tree->leaves,
                 (bsp_quake_leaf){.contents = word(at, 0) == BSP_NONE ? SOLID : 0,
                                  .cluster = word(at, 0),
                                  .area = word(at, 1),
                                  .bounds = bounds_at(at, 2, true),
                                  .marksurfaces = range_at(at, 8),
                                  .brushes = range_at(at, 10)});
        break;
    case LEAF_SURFACES:
        BSP_PUSH(arena, tree->marksurfaces, word(at, 0));
        break;
    case LEAF_BRUSHES:
        BSP_PUSH(arena, tree->leaf_brushes, word(at, 0));
        break;
    case BRUSHES: /* Until validation, `contents` holds the number of the brush's shader. */
        BSP_PUSH(arena, tree->brushes, (bsp_quake_brush){range_at(at, 0), (int32_t)word(at, 2)});
        break;
    case BRUSH_SIDES:
        BSP_PUSH(arena, tree->brush_sides, (bsp_quake_brush_side){word(at, 0), word(at, 1)});
        break;
    case VERTICES:
        BSP_PUSH(arena, tree->vertices,
                 (bsp_quake_vertex){{float_at(at, 0), float_at(at, 1), float_at(at, 2)}});
        break;
    case INDICES:
        BSP_PUSH(arena, file->indices, word(at, 0));
        break;
    case SURFACES:
        BSP_PUSH(arena, file->surfaces,
                 (bsp_quake3_surface){word(at, 0),
                                      word(at, 2),
                                      range_at(at, 3),
                                      range_at(at, 5),
                                      {word(at, 24), word(at, 25)}});
        BSP_PUSH(arena, tree->faces,
                 (bsp_quake_face){.texinfo = word(at, 0), .lightmap = BSP_NONE});
        break;
    default:
        break;
    }
}

static bool fits(bsp_range range, uint32_t count)
{
    return range.count == 0 || (uint64_t)range.first + range.count <= count;
}

static bsp_range append_run(bsp_arena *arena, bsp_indices *list, bsp_range run)
{
    for (uint32_t i = 0; i < run.count; i++)
        BSP_PUSH(arena, *list, run.first + i);
    return (bsp_range){list->count - run.count, run.count};
}

static bsp_status add_models(bsp_arena *arena, bsp_quake3_file *file, const uint8_t *at,
                             bsp_error *err)
{
    bsp_quake_file *const tree = &file->tree;
    uint64_t listed = 0;
    for (uint32_t i = 0; i < file->lumps[MODELS].records; i++, at += layouts[MODELS].record_size) {
        bsp_quake_model model = {.bounds = bounds_at(at, 0, false), .faces = range_at(at, 6)};
        const bsp_range brushes = range_at(at, 8);
        listed += (uint64_t)model.faces.count + brushes.count;
        if (!fits(model.faces, tree->faces.count) || !fits(brushes, tree->brushes.count) ||
            listed > 2 * ((uint64_t)tree->faces.count + tree->brushes.count))
            return BSP_QUAKE_DAMAGED(
                err, "the lump of models, record %u: its faces or brushes are out of range", i);
        if (i > 0) {
            model.heads[0] = -1 - (int32_t)tree->leaves.count;
            const bsp_quake_leaf leaf = {
                .cluster = BSP_NONE,
                .bounds = model.bounds,
                .marksurfaces = append_run(arena, &tree->marksurfaces, model.faces),
                .brushes = append_run(arena, &tree->leaf_brushes, brushes)};
            BSP_PUSH(arena, tree->leaves, leaf);
        }
        BSP_PUSH(arena, tree->models, model);
    }
    return BSP_OK;
}

/* The lump is a count of clusters, the size of a row, and the rows, which are not compressed. */
static bsp_status add_visibility(bsp_arena *arena, bsp_quake_file *tree, bsp_bytes lump,
                                 bsp_error *err)
{
    if (lump.size == 0)
        return BSP_OK;
    const size_t count = lump.size >= 8 ? word(lump.data, 0) : 0;
    const size_t stride = lump.size >= 8 ? word(lump.data, 1) : 0;
    if (lump.size < 8 || stride < (count + 7) / 8 || (uint64_t)count * stride > lump.size - 8)
        return BSP_QUAKE_DAMAGED(err, "the lump of visibility is too short for its rows");
    bsp_buffer rows = {0};
    bsp_buffer_put32(arena, &rows, (uint32_t)count);
    (void)BSP_EXTEND(arena, rows, 8 * count);
    for (size_t i = 0; i < count; i++) {
        bsp_store32(rows.items + 4 + 8 * i, rows.count);
        bsp_store32(rows.items + 8 + 8 * i, rows.count);
        bsp_quake_compress_row(arena, &rows, lump.data + 8 + i * stride, (count + 7) / 8);
    }
    tree->visibility = bsp_buffer_bytes(&rows);
    return BSP_OK;
}

static const char *fault_in_surface(const bsp_quake3_file *file, const bsp_quake3_surface *surface)
{
    if (!fits(surface->vertices, file->tree.vertices.count))
        return "its vertices are out of range";
    const uint32_t *const size = surface->patch_size;
    if (surface->type == BSP_QUAKE3_PATCH)
        return size[0] % 2 && size[1] % 2 && (uint64_t)size[0] * size[1] <= surface->vertices.count
                   ? NULL
                   : "its control points make no patch";
    if (!fits(surface->indices, file->indices.count))
        return "its indices are out of range";
    for (uint32_t i = 0; i < surface->indices.count; i++)
        if (file->indices.items[surface->indices.first + i] >= surface->vertices.count)
            return "one of its indices is past its vertices";
    return NULL;
}

/* What bsp_quake_validate does not know of. */
static bsp_status validate_rest(bsp_quake3_file *file, size_t file_size, bsp_error *err)
{
    /* Surfaces may share indices, but real ones do not draw more than the file has bytes. */
    uint64_t drawn = 0;
    for (uint32_t i = 0; i < file->surfaces.count; i++) {
        const bsp_quake3_surface *const surface = &file->surfaces.items[i];
        drawn += (uint64_t)surface->indices.count + 8 * (uint64_t)surface->vertices.count;
        const char *fault = fault_in_surface(file, surface);
        if (!fault && drawn > file_size)
            fault = "its vertices are listed over and over by other records";
        if (fault)
            return BSP_QUAKE_DAMAGED(err, "the lump of faces, record %u: %s", i, fault);
    }
    for (uint32_t i = 0; i < file->tree.brushes.count; i++) {
        int32_t *const contents = &file->tree.brushes.items[i].contents;
        if ((uint32_t)*contents >= file->shaders.count)
            return BSP_QUAKE_DAMAGED(
                err, "the lump of brushes, record %u: its shader is out of range", i);
        *contents = (int32_t)file->shaders.items[*contents].contents;
    }
    return BSP_OK;
}

bsp_status bsp_quake3_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake3_file *file, bsp_error *err)
{
    *file = (bsp_quake3_file){.tree.dialect = BSP_QUAKE_QBISM};
    if (!bsp_quake3_recognises(bytes))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "not a .bsp file of Quake 3");
    if (bytes.size < MAGIC_SIZE + BSP_QUAKE_ENTRY_SIZE * BSP_QUAKE3_LUMPS)
        return BSP_QUAKE_DAMAGED(err, "it ends within its header");
    bsp_bytes lumps[BSP_QUAKE3_LUMPS];
    for (enum lump lump = 0; lump < (enum lump)BSP_QUAKE3_LUMPS; lump++) {
        const char *const name = layouts[lump].name;
        const size_t record_size = layouts[lump].record_size;
        const uint8_t *const entry = bytes.data + MAGIC_SIZE + (size_t)BSP_QUAKE_ENTRY_SIZE * lump;
        if (!bsp_quake_follow_entry(bytes, entry, &lumps[lump]))
            return BSP_QUAKE_DAMAGED(err, "the lump of %s runs past the end", name);
        const uint32_t count = (uint32_t)(lumps[lump].size / record_size);
        if (lumps[lump].size % record_size != 0 && lump != LIGHTMAPS && lump != LIGHT_GRID)
            return BSP_QUAKE_DAMAGED(err, "the lump of %s ends within record %u", name, count);
        file->lumps[lump] =
            (bsp_quake3_lump){name, record_size > 1 ? count : BSP_NONE, (uint32_t)lumps[lump].size};
        for (size_t i = 0; i < count && record_size > 1; i++)
            add_record(arena, file, lump, lumps[lump].data + i * record_size);
    }
    file->tree.entity_text = lumps[ENTITIES];
    bsp_status status = add_models(arena, file, lumps[MODELS].data, err);
    if (status == BSP_OK)
        status = add_visibility(arena, &file->tree, lumps[VISIBILITY], err);
    if (status == BSP_OK)
        status = bsp_quake_validate(arena, &file->tree, err);
    return status == BSP_OK ? validate_rest(file, bytes.size, err) : status;
}

uint32_t bsp_quake3_brush_contents(const bsp_quake3_file *file, uint32_t leaf, bsp_vec3 point)
{
    const bsp_quake_file *const tree = &file->tree;
    const bsp_range brushes = tree->leaves.items[leaf].brushes;
    uint32_t contents = 0;
    for (uint32_t i = brushes.first; i < bsp_range_end(brushes); i++) {
        const bsp_quake_brush *const brush = &tree->brushes.items[tree->leaf_brushes.items[i]];
        bool inside = brush->sides.count > 0;
        for (uint32_t j = brush->sides.first; inside && j < bsp_range_end(brush->sides); j++)
            inside = bsp_quake_plane_height(&tree->planes.items[tree->brush_sides.items[j].plane],
                                            point) < 0;
        contents |= inside ? (uint32_t)brush->contents : 0;
    }
    return contents;
}
