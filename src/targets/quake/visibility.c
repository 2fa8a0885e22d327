#include "targets/quake/visibility.h"

#include <stdio.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/json.h"
#include "common/base/text.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/textures.h"

static const uint8_t *row_of(const bsp_quake_pvs *pvs, uint32_t cluster)
{
    return pvs->rows + cluster * bsp_pvs_row_size(pvs->cluster_count);
}

static void list_visible(bsp_arena *arena, const bsp_quake_pvs *pvs, uint32_t cluster,
                         bsp_indices *visible)
{
    const uint8_t *const row = row_of(pvs, cluster);
    visible->count = 0;
    for (uint32_t first = 0; first < pvs->cluster_count; first += 8)
        for (uint32_t bit = 0; row[first / 8] >> bit != 0; bit++)
            if ((row[first / 8] >> bit & 1) && first + bit < pvs->cluster_count)
                BSP_PUSH(arena, *visible, first + bit);
}

/* Quake 2 keeps two rows for a cluster: its PVS, and its PHS, the union of the PVS of every
 * cluster that it sees. */
static bsp_bytes quake2_lump(bsp_arena *arena, const bsp_quake_pvs *pvs)
{
    const size_t row_size = bsp_pvs_row_size(pvs->cluster_count);
    uint8_t *const heard = BSP_NEW(arena, uint8_t, row_size);
    bsp_indices visible = {0};
    bsp_buffer lump = {0};
    bsp_buffer_put32(arena, &lump, pvs->cluster_count);
    (void)BSP_EXTEND(arena, lump, 8 * (size_t)pvs->cluster_count);
    for (uint32_t i = 0; i < pvs->cluster_count; i++) {
        bsp_store32(lump.items + 4 + 8 * (size_t)i, lump.count);
        bsp_quake_compress_row(arena, &lump, row_of(pvs, i), row_size);

        memset(heard, 0, row_size);
        list_visible(arena, pvs, i, &visible);
        for (uint32_t j = 0; j < visible.count; j++) {
            const uint8_t *const row = row_of(pvs, visible.items[j]);
            for (size_t k = 0; k < row_size; k++)
                heard[k] |= row[k];
        }
        bsp_store32(lump.items + 8 + 8 * (size_t)i, lump.count);
        bsp_quake_compress_row(arena, &lump, heard, row_size);
    }
    return bsp_buffer_bytes(&lump);
}

/* Returns one of bsp_quake_ambients, or 0. A texture that is missing makes no sound. */
static unsigned ambient_of_texinfo(const bsp_quake_file *file, uint32_t texinfo)
{
    static const struct {
        const char *prefix;
        unsigned ambient;
    } sources[] = {{"*water", BSP_QUAKE_AMBIENT_WATER},
                   {"*04water", BSP_QUAKE_AMBIENT_WATER},
                   {"sky", BSP_QUAKE_AMBIENT_SKY},
                   {"*slime", BSP_QUAKE_AMBIENT_SLIME},
                   {"*lava", BSP_QUAKE_AMBIENT_LAVA}};
    for (size_t i = 0; i < BSP_COUNT_OF(sources); i++)
        if (bsp_text_starts_with(bsp_quake_texture_name(file, texinfo), sources[i].prefix))
            return sources[i].ambient;
    return 0;
}

bsp_status bsp_quake_read_silent_texinfos(bsp_arena *arena, const bsp_quake_file *file,
                                          bsp_bytes json, const bool **silent, bsp_error *err)
{
    const json_t *const flags = bsp_json_parse(arena, json, 0, err);
    if (!flags)
        return BSP_BAD_INPUT;
    bool *const by_texinfo = BSP_NEW(arena, bool, file->texinfos.count);
    for (uint32_t i = 0; i < file->texinfos.count; i++) {
        char key[sizeof "4294967295"];
        snprintf(key, sizeof key, "%u", i);
        by_texinfo[i] = json_is_true(json_object_get(json_object_get(flags, key), "noambient"));
    }
    *silent = by_texinfo;
    return BSP_OK;
}

static unsigned ambients_in_leaf(const bsp_quake_file *file, uint32_t leaf,
                                 const bsp_quake_silence *silence)
{
    const bsp_range marks = file->leaves.items[leaf].marksurfaces;
    unsigned ambients = 0;
    for (uint32_t i = marks.first; i < bsp_range_end(marks); i++) {
        const uint32_t texinfo = file->faces.items[file->marksurfaces.items[i]].texinfo;
        if (!silence->texinfos || !silence->texinfos[texinfo])
            ambients |= ambient_of_texinfo(file, texinfo);
    }
    return ambients & ~silence->kinds;
}

static void store_ambients(uint8_t levels[BSP_QUAKE_AMBIENT_CHANNELS], unsigned ambients)
{
    /* The game has no sound for slime, so it borrows water's. */
    if (ambients & BSP_QUAKE_AMBIENT_SLIME)
        ambients = (ambients ^ BSP_QUAKE_AMBIENT_SLIME) | BSP_QUAKE_AMBIENT_WATER;
    for (unsigned channel = 0; channel < BSP_QUAKE_AMBIENT_CHANNELS; channel++)
        levels[channel] = ambients >> channel & 1 ? UINT8_MAX : 0;
}

/* The leaves of each cluster, as linked lists, and what sounds in them. Leaves count from 0. */
typedef struct membership {
    uint32_t *firsts, *nexts;
    unsigned *ambients;
} membership;

static membership membership_of(bsp_arena *arena, const bsp_quake_file *file,
                                const bsp_quake_pvs *pvs, const bsp_quake_silence *silence)
{
    const membership members = {bsp_alloc_nones(arena, pvs->cluster_count),
                                BSP_NEW(arena, uint32_t, pvs->leaf_count),
                                BSP_NEW_ZEROED(arena, unsigned, pvs->cluster_count)};
    for (uint32_t leaf = 0; leaf < pvs->leaf_count; leaf++) {
        const uint32_t cluster = pvs->leaf_clusters[leaf];
        if (cluster == BSP_NONE)
            continue;
        members.nexts[leaf] = members.firsts[cluster];
        members.firsts[cluster] = leaf;
        members.ambients[cluster] |= ambients_in_leaf(file, leaf + 1, silence);
    }
    return members;
}

void bsp_quake_set_visibility(bsp_arena *arena, bsp_quake_file *file, const bsp_quake_pvs *pvs,
                              const bsp_quake_silence *silence)
{
    if (bsp_quake_is_quake2(file->dialect)) {
        file->visibility = quake2_lump(arena, pvs);
        return;
    }
    for (uint32_t leaf = 1; leaf <= pvs->leaf_count; leaf++)
        file->leaves.items[leaf].visibility = BSP_NONE;

    const membership members = membership_of(arena, file, pvs, silence);
    const size_t row_size = bsp_pvs_row_size(pvs->leaf_count);
    uint8_t *const row = BSP_NEW(arena, uint8_t, row_size);
    bsp_indices visible = {0};
    bsp_buffer lump = {0};
    for (uint32_t cluster = 0; cluster < pvs->cluster_count; cluster++) {
        unsigned heard = 0;
        memset(row, 0, row_size);
        list_visible(arena, pvs, cluster, &visible);
        for (uint32_t i = 0; i < visible.count; i++) {
            heard |= members.ambients[visible.items[i]];
            for (uint32_t j = members.firsts[visible.items[i]]; j != BSP_NONE; j = members.nexts[j])
                row[j / 8] |= (uint8_t)(1U << j % 8);
        }
        for (uint32_t j = members.firsts[cluster]; j != BSP_NONE; j = members.nexts[j]) {
            bsp_quake_leaf *const leaf = &file->leaves.items[j + 1];
            leaf->visibility = lump.count;
            if (file->dialect != BSP_QUAKE_HALF_LIFE)
                store_ambients(leaf->ambients, heard);
        }
        bsp_quake_compress_row(arena, &lump, row, row_size);
    }
    file->visibility = bsp_buffer_bytes(&lump);
}
