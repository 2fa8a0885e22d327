#include "light/clusters.h"

#include "formats/bsp/pvs.h"

static uint32_t contents_bit(const light_job *job, uint32_t leaf)
{
    const int32_t contents = job->file->leaves.items[leaf].contents;
    return contents < 0 && contents > -32 ? UINT32_C(1) << -contents : 0;
}

uint32_t light_cluster_of(const light_job *job, uint32_t leaf)
{
    const uint32_t cluster = bsp_quake_cluster_of(job->file, leaf);
    return (contents_bit(job, leaf) & job->clear_contents) && cluster < job->cluster_count
               ? cluster
               : BSP_NONE;
}

/* Adds what a leaf sees, straight from the compressed row, so that a large level costs no more than
 * a small one. Returns false if it has no row. */
static bool add_row(const light_job *job, uint32_t leaf, uint64_t *words, light_row *row)
{
    const bsp_bytes lump = job->file->visibility;
    const uint32_t offset = job->file->leaves.items[leaf].visibility;
    for (size_t in = offset, at = 0; in < lump.size && at < job->cluster_count; in++) {
        if (lump.data[in] != 0) {
            words[at / 64] |= (uint64_t)lump.data[in] << at % 64;
            row->first = BSP_MIN(row->first, (uint32_t)at);
            at += 8;
            row->end = BSP_MAX(row->end, (uint32_t)at);
        } else if (++in < lump.size) {
            at += (size_t)8 * lump.data[in];
        }
    }
    return offset != BSP_NONE;
}

static light_row empty_row(const light_job *job, const uint64_t *words)
{
    return (light_row){words, job->cluster_count, 0};
}

/* Detail gives many leaves one long row. Each such row is decoded once, and not for every face. */
static void decode_shared_rows(light_job *job)
{
    enum { LEAST_LEAVES = 64 };
    const bsp_quake_leaf *const leaves = job->file->leaves.items;
    const light_row **const rows =
        BSP_NEW_ZEROED(job->arena, const light_row *, job->cluster_count + 1);
    for (uint32_t first = 1, end = 1; first <= job->cluster_count && job->has_pvs; first = end) {
        while (end <= job->cluster_count && leaves[end].visibility == leaves[first].visibility)
            end++;
        if (end - first < LEAST_LEAVES || leaves[first].visibility == BSP_NONE)
            continue;
        uint64_t *const words = BSP_NEW_ZEROED(job->arena, uint64_t, job->row_words);
        light_row *const row = BSP_NEW(job->arena, light_row, 1);
        *row = empty_row(job, words);
        add_row(job, first, words, row);
        for (uint32_t leaf = first; leaf < end; leaf++)
            rows[leaf] = row;
    }
    job->shared_rows = rows;
}

light_row light_row_from(bsp_arena *arena, const light_job *job, bsp_indices leaves)
{
    if (!job->has_pvs || leaves.count == 0)
        return (light_row){0};
    bool share_one_row = true;
    for (uint32_t i = 0; i < leaves.count; i++) {
        if (light_cluster_of(job, leaves.items[i]) == BSP_NONE)
            return (light_row){0};
        share_one_row &= job->shared_rows[leaves.items[i]] == job->shared_rows[leaves.items[0]];
    }
    if (share_one_row && job->shared_rows[leaves.items[0]])
        return *job->shared_rows[leaves.items[0]];

    const bsp_quake_leaf *const all = job->file->leaves.items;
    uint64_t *const words = BSP_NEW_ZEROED(arena, uint64_t, job->row_words);
    light_row row = empty_row(job, words);
    for (uint32_t i = 0; i < leaves.count; i++) {
        const uint32_t leaf = leaves.items[i];
        const bool is_repeat = i > 0 && all[leaf].visibility == all[leaves.items[i - 1]].visibility;
        if (!is_repeat && !add_row(job, leaf, words, &row))
            return (light_row){0};
    }
    return row;
}

static bool share_a_cluster(const light_row *row, const uint64_t *words)
{
    for (uint32_t word = row->first / 64; 64 * word < row->end; word++)
        if (row->words[word] & words[word])
            return true;
    return false;
}

static bool sees_air(const light_job *job, uint32_t leaf, const uint64_t *air)
{
    const bsp_arena_mark mark = bsp_arena_here(job->arena);
    uint64_t *const words = BSP_NEW_ZEROED(job->arena, uint64_t, job->row_words);
    light_row row = empty_row(job, words);
    const bool sees = add_row(job, leaf, words, &row) && share_a_cluster(&row, air);
    bsp_arena_rewind(job->arena, mark);
    return sees;
}

/* As engines do, takes a liquid to be clear if the air can be seen from anywhere in it. */
static void find_clear_contents(light_job *job)
{
    const bsp_quake_leaf *const leaves = job->file->leaves.items;
    uint64_t *const air = BSP_NEW_ZEROED(job->arena, uint64_t, job->row_words);
    for (uint32_t i = 0; i < job->cluster_count; i++)
        air[i / 64] |= (uint64_t)(leaves[i + 1].contents == BSP_QUAKE_EMPTY) << i % 64;
    job->clear_contents = 1 << -BSP_QUAKE_EMPTY;
    for (uint32_t leaf = 1; leaf <= job->cluster_count && job->has_pvs; leaf++)
        if (leaves[leaf].contents <= BSP_QUAKE_WATER && leaves[leaf].contents >= BSP_QUAKE_LAVA &&
            light_cluster_of(job, leaf) == BSP_NONE && sees_air(job, leaf, air))
            job->clear_contents |= contents_bit(job, leaf);
}

static void list_face_leaves(light_job *job)
{
    const bsp_quake_file *const file = job->file;
    const uint32_t last = job->cluster_count;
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
    job->cluster_count = BSP_MIN(bsp_quake_cluster_count(job->file), job->file->leaves.count - 1);
    job->row_words = job->cluster_count / 64 + 1;
    job->has_pvs = job->file->visibility.size > 0 && !job->options->ignores_pvs;
    decode_shared_rows(job);
    find_clear_contents(job);
    list_face_leaves(job);
    job->sky_clusters = find_sky_clusters(job);
}

bool light_row_sees_sky(const light_job *job, const light_row *row)
{
    return !row->words || !job->sky_clusters || share_a_cluster(row, job->sky_clusters);
}
