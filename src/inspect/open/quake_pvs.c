/* Gives an opened .bsp its clusters and its PVS.
 *
 * Only Quake 2 and 3 store clusters. Elsewhere the leaves of a cluster share a row, so leaves are
 * taken for one cluster if they have the same row and are seen by the same rows. */
#include "common/base/hash.h"
#include "common/level/portal_graph.h"
#include "formats/bsp/pvs.h"
#include "inspect/open/builder.h"

/* Which cluster each bit of a stored row stands for. */
typedef struct cluster_map {
    uint32_t *clusters; /* By bit; BSP_NONE for a leaf that has no row. */
    bsp_indices bits;   /* By cluster: the first of its bits. */
} cluster_map;

typedef struct leaf_signature {
    uint64_t offset;  /* Of its row. */
    uint64_t seen_by; /* A hash of the rows that have its bit. */
} leaf_signature;

static void list_bits(const uint8_t *row, uint32_t count, bsp_indices *set)
{
    set->count = 0;
    for (uint32_t first = 0; first < count; first += 8)
        for (unsigned bits = row[first / 8]; bits; bits &= bits - 1)
            if (first + (uint32_t)__builtin_ctz(bits) < count)
                set->items[set->count++] = first + (uint32_t)__builtin_ctz(bits);
}

static cluster_map group_leaves(bsp_arena *scratch, const bsp_quake_file *bsp,
                                const leaf_signature *signatures)
{
    const uint32_t count = bsp_quake_cluster_count(bsp);
    cluster_map map = {.clusters = bsp_alloc_nones(scratch, count)};
    BSP_ARRAY(leaf_signature) distinct = {0};
    bsp_hash_index index = {0};
    for (uint32_t bit = 0; bit < count; bit++) {
        if (signatures[bit].offset == BSP_NONE)
            continue;
        map.clusters[bit] = BSP_INTERN(scratch, distinct, &index, &signatures[bit]);
        if (map.clusters[bit] == map.bits.count)
            BSP_PUSH(scratch, map.bits, bit);
    }
    return map;
}

/* `row` and `set` are room for a stored row and its bits. */
static cluster_map find_clusters(bsp_arena *scratch, const bsp_quake_file *bsp, uint8_t *row,
                                 bsp_indices *set)
{
    const uint32_t count = bsp_quake_cluster_count(bsp);
    leaf_signature *const signatures = BSP_NEW_ZEROED(scratch, leaf_signature, count);
    const bool is_quake2 = bsp_quake_is_quake2(bsp->dialect);
    for (uint32_t bit = 0; bit < count; bit++)
        signatures[bit].offset = is_quake2 ? bit : bsp->leaves.items[bit + 1].visibility;
    const cluster_map by_row = group_leaves(scratch, bsp, signatures);
    if (by_row.bits.count == count || by_row.bits.count > BSP_MOST_VIS_CLUSTERS ||
        bsp->visibility.size == 0)
        return by_row;
    for (uint32_t i = 0; i < by_row.bits.count; i++) {
        bsp_quake_pvs_row(bsp, by_row.bits.items[i], row, bsp_pvs_row_size(count));
        list_bits(row, count, set);
        for (uint32_t j = 0; j < set->count; j++)
            signatures[set->items[j]].seen_by =
                bsp_hash_mix(signatures[set->items[j]].seen_by, i + 1);
    }
    return group_leaves(scratch, bsp, signatures);
}

static void add_clusters(bsp_inspected *file, const cluster_map *map)
{
    bsp_level *const level = &file->level;
    for (uint32_t i = 0; i < map->bits.count; i++)
        BSP_PUSH(level->scene.arena, level->clusters, (bsp_cluster){.root = BSP_NONE});
    for (uint32_t i = 0; i < level->models.items[0].leaves.count; i++) {
        const uint32_t bit = bsp_quake_cluster_of(file->quake, file->numbers.leaves.items[i]);
        bsp_leaf *const leaf = &level->leaves.items[i];
        leaf->cluster = bit == BSP_NONE ? BSP_NONE : map->clusters[bit];
        if (leaf->cluster != BSP_NONE && bsp_contents_is_open(leaf->contents))
            level->clusters.items[leaf->cluster].contents = leaf->contents;
    }
}

bsp_status bsp_add_quake_pvs(bsp_inspected *file, bsp_error *err)
{
    const bsp_quake_file *const bsp = file->quake;
    if (bsp->visibility.size == 0 && !bsp_quake_is_quake2(bsp->dialect))
        return BSP_OK;
    bsp_arena *const arena = file->level.scene.arena;
    bsp_arena *const scratch = bsp_arena_child(arena);
    const uint32_t stored_count = bsp_quake_cluster_count(bsp);
    uint8_t *const stored = BSP_NEW(scratch, uint8_t, bsp_pvs_row_size(stored_count));
    bsp_indices set = {0};
    BSP_RESERVE(scratch, set, stored_count);
    const cluster_map map = find_clusters(scratch, bsp, stored, &set);

    /* Runs of zeros shrink a row 128 times at most, so more than that is only claimed. */
    const size_t row_size = bsp_pvs_row_size(map.bits.count);
    const size_t size = bsp->visibility.size > 0 ? row_size * map.bits.count : 0;
    if (size > 0 &&
        (map.bits.count > BSP_MOST_VIS_CLUSTERS || size > 128 * bsp->visibility.size + (1 << 24)))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the lump of visibility has %u clusters, too many for its %zu bytes or for "
                        "the limit of %d",
                        map.bits.count, bsp->visibility.size, BSP_MOST_VIS_CLUSTERS);
    add_clusters(file, &map);
    uint8_t *row = BSP_NEW_ZEROED(arena, uint8_t, size);
    file->level.pvs = (bsp_buffer){row, (uint32_t)size, (uint32_t)size};
    for (uint32_t i = 0; i < map.bits.count && size > 0; i++, row += row_size) {
        bsp_quake_pvs_row(bsp, map.bits.items[i], stored, bsp_pvs_row_size(stored_count));
        list_bits(stored, stored_count, &set);
        for (uint32_t j = 0; j < set.count; j++) {
            const uint32_t seen = map.clusters[set.items[j]];
            if (seen != BSP_NONE)
                row[seen / 8] |= (uint8_t)(1U << seen % 8);
        }
    }
    bsp_arena_free(scratch);
    return BSP_OK;
}
