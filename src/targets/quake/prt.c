/* The portal file that editors and other vis tools read. */
#include "common/level/portal_graph.h"
#include "targets/quake/numbering.h"
#include "targets/quake/quake.h"

/* The file's clusters come in the order of their leaves, and a leaf within sky makes one alone.
 * Any that are all solid come last. */
typedef struct clustering {
    uint32_t *numbers; /* By cluster of the level. */
    uint32_t count;
    uint32_t with_leaves;
    bsp_buffer members; /* The lines of a PRT2 that list each one's leaves. */
} clustering;

static clustering cluster(bsp_arena *arena, const bsp_level *level, const bsp_indices *by_leaf)
{
    clustering self = {.numbers = bsp_alloc_nones(arena, level->clusters.count)};
    for (uint32_t leaf = 0; leaf < by_leaf->count; leaf++) {
        const uint32_t own = by_leaf->items[leaf];
        if (own != BSP_NONE)
            self.numbers[own] = self.count;
        const bool is_last =
            own == BSP_NONE || leaf + 1 == by_leaf->count || by_leaf->items[leaf + 1] != own;
        bsp_buffer_printf(arena, &self.members, is_last ? "%u -1\n" : "%u ", leaf);
        self.count += is_last;
    }
    self.with_leaves = self.count;
    for (uint32_t i = 0; i < level->clusters.count; i++) {
        if (self.numbers[i] == BSP_NONE) {
            self.numbers[i] = self.count++;
            bsp_buffer_printf(arena, &self.members, "-1\n");
        }
    }
    return self;
}

/* To six places, with none that are not needed. Integers are formatted much faster than doubles. */
static void put_coordinate(bsp_arena *arena, bsp_buffer *text, const char *before, double value)
{
    const double whole = round(value);
    if (fabs(value - whole) < 5e-7 && fabs(whole) < INT32_MAX)
        bsp_buffer_printf(arena, text, "%s%d", before, (int)whole);
    else
        bsp_buffer_printf(arena, text, "%s%.6f", before, value);
}

static void put_portal(bsp_arena *arena, bsp_buffer *text, const bsp_portal_graph *graph,
                       const bsp_graph_portal *portal, const uint32_t *numbers)
{
    /* The corners run clockwise as seen from the first cluster. */
    bsp_buffer_printf(arena, text, "%u %u %u", portal->corners.count,
                      numbers[portal->clusters[BSP_BACK]], numbers[portal->clusters[BSP_FRONT]]);
    for (uint32_t i = portal->corners.first; i < bsp_range_end(portal->corners); i++) {
        for (int axis = 0; axis < 3; axis++)
            put_coordinate(arena, text, axis == 0 ? " (" : " ", graph->corners.items[i].v[axis]);
        BSP_PUSH(arena, *text, ')');
    }
    BSP_PUSH(arena, *text, '\n');
}

bsp_status bsp_export_prt(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    if (level->leak.count > 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the map leaks, so it gets no portal file");
    bsp_portal_graph graph;
    if (bsp_portal_graph_of_level(arena, level, options->quake.opaque_liquids, &graph, err) !=
        BSP_OK)
        return BSP_BAD_INPUT;

    const bsp_indices by_leaf = bsp_quake_number(arena, level).clusters;
    const clustering clusters = cluster(arena, level, &by_leaf);
    const bool one_leaf_each =
        clusters.count == by_leaf.count && clusters.with_leaves == by_leaf.count;
    bsp_buffer text = {0};
    if (one_leaf_each)
        bsp_buffer_printf(arena, &text, "PRT1\n%u\n%u\n", by_leaf.count, graph.portals.count);
    else
        bsp_buffer_printf(arena, &text, "PRT2\n%u\n%u\n%u\n", by_leaf.count, clusters.count,
                          graph.portals.count);
    for (uint32_t i = 0; i < graph.portals.count; i++)
        put_portal(arena, &text, &graph, &graph.portals.items[i], clusters.numbers);
    if (!one_leaf_each)
        bsp_buffer_append(arena, &text, clusters.members.items, clusters.members.count);
    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_buffer_bytes(&text)});
    return BSP_OK;
}
