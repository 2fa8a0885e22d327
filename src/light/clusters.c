#include "light/clusters.h"

#include <string.h>

#include "common/base/bytes.h"
#include "formats/bsp/pvs.h"

uint32_t light_cluster_of(const light_job *job, uint32_t leaf)
{
    const uint32_t cluster = bsp_quake_cluster_of(job->file, leaf);
    const bool is_open = !job->has_pvs || job->file->leaves.items[leaf].contents == BSP_QUAKE_EMPTY;
    return is_open && cluster < job->cluster_count ? cluster : BSP_NONE;
}

static void list_face_leaves(light_job *job)
{
    const bsp_quake_file *const file = job->file;
    const uint32_t last = BSP_MIN(job->cluster_count, file->leaves.count - 1);
    uint32_t *const starts = BSP_NEW_ZEROED(job->arena, uint32_t, file->faces.count + 2);
    for (uint32_t leaf = 1; leaf <= last; leaf++) {
        const bsp_range marks = file->leaves.items[leaf].marksurfaces;
        for (uint32_t i = marks.first; i < bsp_range_end(marks); i++)
            starts[file->marksurfaces.items[i] + 2]++;
    }
    for (uint32_t face = 0; face < file->faces.count; face++)
        starts[face + 2] += starts[face + 1];
    uint32_t *const leaves = BSP_NEW(job->arena, uint32_t, starts[file->faces.count + 1]);
    for (uint32_t leaf = 1; leaf <= last; leaf++) {
        const bsp_range marks = file->leaves.items[leaf].marksurfaces;
        for (uint32_t i = marks.first; i < bsp_range_end(marks); i++)
            leaves[starts[file->marksurfaces.items[i] + 1]++] = leaf;
    }
    job->face_leaf_starts = starts;
    job->face_leaves = leaves;
}

static const uint64_t *find_sky_clusters(const light_job *job)
{
    uint64_t *const row = BSP_NEW_ZEROED(job->arena, uint64_t, job->row_words);
    for (uint32_t face = 0; face < job->file->faces.count; face++) {
        if (!job->faces[face].is_sky || !job->faces[face].is_opaque)
            continue;
        if (job->face_leaf_starts[face] == job->face_leaf_starts[face + 1])
            return NULL;
        for (uint32_t i = job->face_leaf_starts[face]; i < job->face_leaf_starts[face + 1]; i++) {
            const uint32_t cluster = light_cluster_of(job, job->face_leaves[i]);
            if (cluster == BSP_NONE)
                return NULL;
            row[cluster / 64] |= UINT64_C(1) << cluster % 64;
        }
    }
    return row;
}

void light_prepare_clusters(light_job *job)
{
    job->cluster_count = BSP_MIN(bsp_quake_cluster_count(job->file), job->file->leaves.count);
    job->row_words = job->cluster_count / 64 + 1;
    job->has_pvs = job->file->visibility.size > 0 && !job->options->ignores_pvs;
    list_face_leaves(job);
    job->sky_clusters = find_sky_clusters(job);
}

const uint64_t *light_row_from(bsp_arena *arena, const light_job *job, const uint32_t *leaves,
                               uint32_t count)
{
    uint64_t *const row = BSP_NEW_ZEROED(arena, uint64_t, job->row_words);
    uint8_t *const bytes = bsp_alloc_zeroed(arena, job->row_words, sizeof *row);
    bool sees_all = !job->has_pvs || count == 0;
    for (uint32_t i = 0; i < count && !sees_all; i++) {
        sees_all = !bsp_quake_pvs_row(job->file, light_cluster_of(job, leaves[i]), bytes,
                                      (job->cluster_count + 7) / 8);
        for (size_t word = 0; word < job->row_words; word++)
            row[word] |= bsp_load32(bytes + 8 * word) | (uint64_t)bsp_load32(bytes + 8 * word + 4)
                                                            << 32;
    }
    if (sees_all)
        memset(row, UINT8_MAX, job->row_words * sizeof *row);
    row[job->row_words - 1] &= (UINT64_C(1) << job->cluster_count % 64) - 1;
    return row;
}

bool light_row_sees_sky(const light_job *job, const uint64_t *row)
{
    for (uint32_t word = 0; job->sky_clusters && word < job->row_words; word++)
        if (row[word] & job->sky_clusters[word])
            return true;
    return !job->sky_clusters;
}

light_source_index light_index_sources(const light_job *job, const light_source_place *places,
                                       uint32_t count, const void *sources, size_t size,
                                       void *sorted)
{
    const uint32_t last = job->cluster_count;
    uint32_t *const starts = BSP_NEW_ZEROED(job->arena, uint32_t, last + 3);
    bsp_bounds *const reach = BSP_NEW(job->arena, bsp_bounds, job->row_words);
    const bsp_box empty = bsp_box_empty();
    for (uint32_t word = 0; word < job->row_words; word++)
        reach[word] = bsp_bounds_around(&empty);
    for (const light_source_place *place = places; place < places + count; place++) {
        starts[BSP_MIN(place->cluster, last) + 2]++;
        for (int axis = 0; axis < 3 && place->cluster != BSP_NONE; axis++) {
            bsp_bounds *const bounds = &reach[place->cluster / 64];
            bounds->min[axis] = BSP_MIN(bounds->min[axis], place->at[axis] - place->reach);
            bounds->max[axis] = BSP_MAX(bounds->max[axis], place->at[axis] + place->reach);
        }
    }
    for (uint32_t cluster = 0; cluster <= last; cluster++)
        starts[cluster + 2] += starts[cluster + 1];
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)sorted + size * starts[BSP_MIN(places[i].cluster, last) + 1]++,
               (const char *)sources + size * i, size);
    return (light_source_index){starts, reach};
}

static void add_run(bsp_arena *arena, light_ranges *runs, uint32_t first, uint32_t end)
{
    if (runs->count > 0 && bsp_range_end(BSP_LAST(*runs)) == first)
        BSP_LAST(*runs).count += end - first;
    else if (first < end)
        BSP_PUSH(arena, *runs, (bsp_range){first, end - first});
}

light_ranges light_find_sources(bsp_arena *arena, const light_job *job,
                                const light_source_index *index, const uint64_t *row,
                                const light_box *box)
{
    light_ranges runs = {0};
    BSP_RESERVE(arena, runs, 64);
    const quad min = box->centre - box->half;
    const quad max = box->centre + box->half;
    for (uint32_t word = 0; word < job->row_words; word++) {
        uint64_t bits = row[word];
        for (int axis = 0; axis < 3 && bits; axis++)
            if (index->reach[word].min[axis] > max[axis] ||
                index->reach[word].max[axis] < min[axis])
                bits = 0;
        while (bits) {
            /* Adding the lowest bit carries through its run of ones. */
            const uint64_t carried = bits + (bits & -bits);
            const uint32_t *const starts = index->starts + (size_t)64 * word;
            add_run(arena, &runs, starts[__builtin_ctzll(bits)],
                    starts[carried ? __builtin_ctzll(carried) : 64]);
            bits &= carried;
        }
    }
    add_run(arena, &runs, index->starts[job->cluster_count], index->starts[job->cluster_count + 1]);
    return runs;
}
