#include "common/level/storage.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/parallel.h"
#include "common/base/sort.h"
#include "common/level/validate.h"
#include "common/level/version_1.h"

/* The level's single values. */
typedef struct head_record {
    bsp_precision precision;
    uint32_t up, outside, tree, kind, game, reserved;
} head_record;

/* A plane without what can be derived from it. */
typedef struct plane_record {
    int64_t normal[3];
    uint64_t distance_low;
    int64_t distance_high;
} plane_record;

/* A level with the arrays that exist only in the file. */
typedef struct image {
    bsp_level level;
    BSP_ARRAY(head_record) head;
    BSP_ARRAY(plane_record) planes;
    BSP_ARRAY(bsp_precedence_row) precedence;
    BSP_ARRAY(bsp_version_1_head) version_1_head;
    BSP_ARRAY(bsp_version_1_brush) version_1_brushes;
} image;

/* Every BSP_ARRAY has this shape. */
typedef BSP_ARRAY(void) any_array;

typedef struct chunk_kind {
    char tag[5];
    size_t array_at;
    bsp_layout layout;
    uint32_t version; /* The only one that has it, or 0 if all do. */
} chunk_kind;

/* The numbers are of fields of 64, 32 and 8 bits. */
#define KIND_IN(version, tag, array, ...)                                                          \
    {                                                                                              \
        tag, offsetof(image, array), BSP_LAYOUT(*((image *)NULL)->array.items, __VA_ARGS__),       \
            version                                                                                \
    }
#define KIND(...) KIND_IN(0, __VA_ARGS__)

static const chunk_kind kinds[] = {
    KIND("META", level.meta, 0, 0, 1),
    KIND_IN(1, "HEAD", version_1_head, 3, 4, 0),
    KIND_IN(2, "HEAD", head, 6, 6, 0),
    KIND("PLAN", planes, 5, 0, 0),
    KIND("TEXT", level.scene.text, 0, 0, 1),
    KIND("PAIR", level.scene.pairs, 0, 2, 0),
    KIND("ENTS", level.scene.entities, 3, 6, 0),
    KIND("OBJS", level.scene.objects, 12, 8, 0),
    KIND("MATS", level.scene.materials, 0, 1, 0),
    KIND("MAPS", level.scene.mappings, 8, 0, 0),
    KIND_IN(2, "PREC", precedence, 0, 0, 14),
    KIND_IN(2, "NUMS", level.scene.side_numbers, 0, 3, 0),
    KIND_IN(1, "BRSH", version_1_brushes, 0, 6, 0),
    KIND_IN(2, "BRSH", level.scene.brushes, 0, 10, 0),
    KIND("SURF", level.scene.surfaces, 0, 10, 0),
    KIND("SPTS", level.scene.points, 3, 0, 0),
    KIND("SEDG", level.scene.edges, 0, 1, 0),
    KIND("MODL", level.models, 0, 21, 0),
    KIND("NODE", level.nodes, 0, 6, 0),
    KIND("BNDS", level.node_bounds, 0, 12, 0),
    KIND("LEAF", level.leaves, 0, 7, 0),
    KIND("WALL", level.walls, 0, 2, 0),
    KIND("LFAC", level.leaf_faces, 0, 1, 0),
    KIND("FACE", level.faces, 0, 7, 0),
    KIND("CORN", level.face_corners, 0, 1, 0),
    KIND("VERT", level.vertices, 3, 4, 0),
    KIND("FRAG", level.fragments, 0, 4, 0),
    KIND("EDGE", level.edges, 0, 1, 0),
    KIND("CLUS", level.clusters, 0, 4, 0),
    KIND("PORT", level.portals, 0, 6, 0),
    KIND("SEED", level.seeds, 0, 4, 0),
    KIND("PLUG", level.plugs, 0, 3, 0),
    KIND("doom", level.scene.doom_wad, 0, 0, 1),
    KIND("grft", level.grafts, 0, 5, 0),
    KIND("leak", level.leak, 3, 0, 0),
    KIND("pvis", level.pvs, 0, 0, 1),
};

enum { KIND_COUNT = BSP_COUNT_OF(kinds) };

static any_array get_array(const image *file, const chunk_kind *kind)
{
    any_array array;
    memcpy(&array, (const char *)file + kind->array_at, sizeof array);
    return array;
}

static void set_array(image *file, const chunk_kind *kind, any_array array)
{
    memcpy((char *)file + kind->array_at, &array, sizeof array);
}

typedef struct transfer {
    image file;
    uint32_t version;
    bsp_chunk chunks[KIND_COUNT]; /* Zeroed where the array is empty, and so not stored. */
    bsp_keyed order[KIND_COUNT];  /* Largest first, to keep the workers evenly busy. */
    bool damaged[KIND_COUNT];
} transfer;

static void transfer_chunks(bsp_arena *arena, uint32_t workers, transfer *job, bsp_task *task)
{
    for (uint32_t i = 0; i < KIND_COUNT; i++)
        job->order[i] = (bsp_keyed){~job->chunks[i].raw_size, i};
    bsp_sort(arena, job->order, KIND_COUNT);
    uint32_t count = 0;
    while (count < KIND_COUNT && job->chunks[job->order[count].item].raw_size > 0)
        count++;
    bsp_parallel_for(arena, workers, count, task, job);
}

static void pack_chunk(void *context, uint32_t index, const bsp_worker *worker)
{
    transfer *const job = context;
    const uint32_t i = job->order[index].item;
    const any_array array = get_array(&job->file, &kinds[i]);
    job->chunks[i] = bsp_chunk_pack(worker->keep, worker->scratch, kinds[i].tag, kinds[i].layout,
                                    array.items, array.count);
}

static image image_of(bsp_arena *arena, const bsp_level *level)
{
    const bsp_scene *const scene = &level->scene;
    image file = {.level = *level};
    BSP_PUSH(arena, file.head,
             (head_record){scene->precision, scene->up, scene->outside, level->tree, scene->kind,
                           scene->game, 0});
    for (bsp_brush_type type = 0; type < BSP_BRUSH_TYPE_COUNT; type++)
        BSP_PUSH(arena, file.precedence, scene->precedence.rows[type]);
    BSP_RESERVE(arena, file.planes, scene->planes.list.count);
    for (uint32_t i = 0; i < scene->planes.list.count; i++) {
        const bsp_plane *const plane = &scene->planes.list.items[i];
        BSP_PUSH(arena, file.planes,
                 (plane_record){{plane->normal[0], plane->normal[1], plane->normal[2]},
                                (uint64_t)plane->distance,
                                (int64_t)(plane->distance >> 64)});
    }
    return file;
}

bsp_status bsp_level_encode(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                            bsp_encoded *out, bsp_error *err)
{
    transfer job = {.file = image_of(arena, level)};
    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        const uint64_t size =
            (uint64_t)get_array(&job.file, &kinds[i]).count * bsp_layout_size(kinds[i].layout);
        if (size > BSP_LARGEST_CHUNK)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the level is too large: chunk %s would pass the limit of 1 GiB",
                            kinds[i].tag);
        job.chunks[i].raw_size = (uint32_t)size;
    }
    transfer_chunks(arena, workers, &job, pack_chunk);

    bsp_chunks chunks = {0};
    for (uint32_t i = 0; i < KIND_COUNT; i++)
        if (job.chunks[i].raw_size > 0)
            BSP_PUSH(arena, chunks, job.chunks[i]);
    for (uint32_t i = 0; i < level->foreign.count; i++)
        BSP_PUSH(arena, chunks, level->foreign.items[i]);

    bsp_bytes *const parts = BSP_NEW(arena, bsp_bytes, chunks.count + 1);
    parts[0] = bsp_container_directory(arena, BSP_FORMAT_VERSION, chunks.items, chunks.count);
    for (uint32_t i = 0; i < chunks.count; i++)
        parts[i + 1] = chunks.items[i].stored;
    *out = (bsp_encoded){parts, chunks.count + 1};
    return BSP_OK;
}

bsp_buffer bsp_encoded_join(bsp_arena *arena, bsp_encoded file)
{
    bsp_buffer whole = {0};
    for (size_t i = 0; i < file.count; i++)
        bsp_buffer_append(arena, &whole, file.parts[i].data, file.parts[i].size);
    return whole;
}

static bsp_status damaged_chunk(bsp_error *err, const char *tag, const char *how)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the file is damaged: chunk %.4s %s", tag,
                    how);
}

static bsp_status accept_chunk(bsp_arena *arena, transfer *job, bsp_chunk chunk, bsp_error *err)
{
    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        if (memcmp(chunk.tag, kinds[i].tag, sizeof chunk.tag) != 0 ||
            (kinds[i].version != 0 && kinds[i].version != job->version))
            continue;
        if (job->chunks[i].stride != 0)
            return damaged_chunk(err, chunk.tag, "occurs twice");
        if (chunk.stride != bsp_layout_size(kinds[i].layout))
            return damaged_chunk(err, chunk.tag, "has records of the wrong size");
        job->chunks[i] = chunk;
        return BSP_OK;
    }
    if (!bsp_chunk_is_optional(&chunk))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the file needs chunk %.4s, which this release does not know", chunk.tag);
    chunk.stored.data = bsp_alloc_copy(arena, chunk.stored.data, chunk.stored.size, 1);
    BSP_PUSH(arena, job->file.level.foreign, chunk);
    return BSP_OK;
}

static void unpack_chunk(void *context, uint32_t index, const bsp_worker *worker)
{
    transfer *const job = context;
    const uint32_t i = job->order[index].item;
    job->damaged[i] = !bsp_chunk_unpack(worker->scratch, &job->chunks[i], kinds[i].layout,
                                        get_array(&job->file, &kinds[i]).items);
}

static bsp_status restore_planes(bsp_arena *arena, image *file, bsp_error *err)
{
    bsp_plane_table *const table = &file->level.scene.planes;
    bsp_plane_table_init(arena, table);
    BSP_RESERVE(arena, table->list, file->planes.count);
    bsp_hash_reserve(arena, &table->index, file->planes.count);
    for (uint32_t i = 0; i < file->planes.count; i++) {
        const plane_record *const record = &file->planes.items[i];
        const bsp_equation equation = {
            {record->normal[0], record->normal[1], record->normal[2]},
            (bsp_int128)((bsp_uint128)record->distance_high << 64 | record->distance_low)};
        if (!bsp_equation_fits(&equation) || bsp_plane_add(arena, table, equation) != 2 * i)
            return damaged_chunk(err, "PLAN", "has a plane that is out of range or repeated");
    }
    return BSP_OK;
}

static void restore_single_values(const image *file, bsp_level *level)
{
    const head_record *const head = file->head.items;
    level->tree = head->tree;
    level->scene.precision = head->precision;
    level->scene.up = head->up;
    level->scene.outside = head->outside;
    level->scene.kind = head->kind;
    level->scene.game = head->game;
    memcpy(&level->scene.precedence, file->precedence.items, sizeof level->scene.precedence);
}

static bsp_status restore_level(bsp_arena *arena, image *file, uint32_t version, bsp_level *level,
                                bsp_error *err)
{
    if (file->head.count + file->version_1_head.count != 1)
        return damaged_chunk(err, "HEAD", "does not hold one record");
    if (version > 1 && file->precedence.count != BSP_BRUSH_TYPE_COUNT)
        return damaged_chunk(err, "PREC", "does not hold one record for each type of brush");
    const bsp_status status = restore_planes(arena, file, err);
    if (status != BSP_OK)
        return status;
    *level = file->level;
    level->scene.arena = arena;
    level->scene.model_count = level->models.count;
    if (version == 1)
        bsp_migrate_version_1(level, file->version_1_head.items, file->version_1_brushes.items,
                              file->version_1_brushes.count);
    else
        restore_single_values(file, level);
    return bsp_level_validate(level, err);
}

bsp_status bsp_level_decode(bsp_arena *arena, bsp_bytes file, uint32_t workers, bsp_level *level,
                            bsp_error *err)
{
    transfer job = {0};
    bsp_chunks chunks = {0};
    bsp_status status = bsp_container_open(arena, file, &chunks, err);
    job.version = status == BSP_OK ? bsp_container_version(file) : 0;
    for (uint32_t i = 0; status == BSP_OK && i < chunks.count; i++)
        status = accept_chunk(arena, &job, chunks.items[i], err);
    if (status != BSP_OK)
        return status;

    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        const uint32_t size = job.chunks[i].raw_size;
        const uint32_t count = size > 0 ? size / job.chunks[i].stride : 0;
        set_array(&job.file, &kinds[i], (any_array){bsp_alloc(arena, size, 1), count, count});
    }
    transfer_chunks(arena, workers, &job, unpack_chunk);
    for (uint32_t i = 0; i < KIND_COUNT; i++)
        if (job.damaged[i])
            return damaged_chunk(err, kinds[i].tag, "does not inflate to the size it claims");
    return restore_level(arena, &job.file, job.version, level, err);
}

bsp_status bsp_level_load(bsp_arena *arena, const char *path, uint32_t workers, bsp_level *level,
                          bsp_error *err)
{
    bsp_arena *const temporary = bsp_arena_child(arena);
    bsp_bytes file;
    bsp_status status = bsp_file_read(temporary, path, &file, err);
    if (status == BSP_OK)
        status = bsp_level_decode(arena, file, workers, level, err);
    bsp_arena_free(temporary);
    return status;
}
