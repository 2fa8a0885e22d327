#include "common/level/storage.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/parallel.h"
#include "common/base/sort.h"
#include "common/level/validate.h"

/* The level's single values. */
typedef struct head_record {
    bsp_precision precision;
    uint32_t up, outside, tree, is_plan;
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
} image;

/* Every BSP_ARRAY has this shape. */
typedef BSP_ARRAY(void) any_array;

typedef struct chunk_kind {
    char tag[5];
    size_t array_at;
    const char *layout;
} chunk_kind;

#define KIND(tag, array, layout)                                                                   \
    {                                                                                              \
        tag, offsetof(image, array), layout                                                        \
    }

static const chunk_kind kinds[] = {
    KIND("META", level.meta, "1"),
    KIND("HEAD", head, "8884444"),
    KIND("PLAN", planes, "88888"),
    KIND("TEXT", level.scene.text, "1"),
    KIND("PAIR", level.scene.pairs, "44"),
    KIND("ENTS", level.scene.entities, "888444444"),
    KIND("OBJS", level.scene.objects, "88888888888844444444"),
    KIND("MATS", level.scene.materials, "4"),
    KIND("MAPS", level.scene.mappings, "88888888"),
    KIND("BRSH", level.scene.brushes, "444444"),
    KIND("SURF", level.scene.surfaces, "4444444444"),
    KIND("SPTS", level.scene.points, "888"),
    KIND("SEDG", level.scene.edges, "4"),
    KIND("MODL", level.models, "444444444444444444444"),
    KIND("NODE", level.nodes, "444444"),
    KIND("BNDS", level.node_bounds, "444444444444"),
    KIND("LEAF", level.leaves, "4444444"),
    KIND("WALL", level.walls, "44"),
    KIND("LFAC", level.leaf_faces, "4"),
    KIND("FACE", level.faces, "4444444"),
    KIND("CORN", level.face_corners, "4"),
    KIND("VERT", level.vertices, "8884444"),
    KIND("FRAG", level.fragments, "4444"),
    KIND("EDGE", level.edges, "4"),
    KIND("CLUS", level.clusters, "4444"),
    KIND("PORT", level.portals, "444444"),
    KIND("SEED", level.seeds, "4444"),
    KIND("PLUG", level.plugs, "444"),
    KIND("doom", level.scene.doom_wad, "1"),
    KIND("grft", level.grafts, "44444"),
    KIND("leak", level.leak, "888"),
    KIND("pvis", level.pvs, "1"),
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
    BSP_PUSH(
        arena, file.head,
        (head_record){scene->precision, scene->up, scene->outside, level->tree, scene->is_plan});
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
    parts[0] = bsp_container_directory(arena, chunks.items, chunks.count);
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
        if (memcmp(chunk.tag, kinds[i].tag, sizeof chunk.tag) != 0)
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

static bsp_status restore_level(bsp_arena *arena, image *file, bsp_level *level, bsp_error *err)
{
    if (file->head.count != 1)
        return damaged_chunk(err, "HEAD", "does not hold one record");
    const bsp_status status = restore_planes(arena, file, err);
    if (status != BSP_OK)
        return status;
    const head_record *const head = file->head.items;
    *level = file->level;
    level->tree = head->tree;
    level->scene.arena = arena;
    level->scene.precision = head->precision;
    level->scene.up = head->up;
    level->scene.outside = head->outside;
    level->scene.is_plan = head->is_plan;
    level->scene.model_count = level->models.count;
    return bsp_level_validate(level, err);
}

bsp_status bsp_level_decode(bsp_arena *arena, bsp_bytes file, uint32_t workers, bsp_level *level,
                            bsp_error *err)
{
    transfer job = {0};
    bsp_chunks chunks = {0};
    bsp_status status = bsp_container_open(arena, file, &chunks, err);
    for (uint32_t i = 0; status == BSP_OK && i < chunks.count; i++)
        status = accept_chunk(arena, &job, chunks.items[i], err);
    if (status != BSP_OK)
        return status;

    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        const uint32_t size = job.chunks[i].raw_size;
        const uint32_t count = size / bsp_layout_size(kinds[i].layout);
        set_array(&job.file, &kinds[i], (any_array){bsp_alloc(arena, size, 1), count, count});
    }
    transfer_chunks(arena, workers, &job, unpack_chunk);
    for (uint32_t i = 0; i < KIND_COUNT; i++)
        if (job.damaged[i])
            return damaged_chunk(err, kinds[i].tag, "does not inflate to the size it claims");
    return restore_level(arena, &job.file, level, err);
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
