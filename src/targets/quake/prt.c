/* Writes the portal file that editors and other vis tools read. */
#include "common/level/about_zero.h"
#include "common/level/portal_graph.h"
#include "targets/quake/numbering.h"
#include "targets/quake/quake.h"
#include "targets/quake/settings.h"
#include "targets/quake/upright.h"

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
    /* ericw-tools' vis ignores the lists if there are as many clusters as leaves. */
    if (self.count == by_leaf->count && self.with_leaves < self.count) {
        self.count++;
        bsp_buffer_printf(arena, &self.members, "-1\n");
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

/* Other vis tools take at most 64 corners, so a rounder portal is written as a fan of parts. */
enum { MOST_CORNERS = 64, TRIANGLES_IN_A_PART = MOST_CORNERS - 2 };

static uint32_t count_parts(const bsp_graph_portal *portal)
{
    return (portal->corners.count - 2 + TRIANGLES_IN_A_PART - 1) / TRIANGLES_IN_A_PART;
}

static void put_corner(bsp_arena *arena, bsp_buffer *text, bsp_vec3 corner)
{
    for (int axis = 0; axis < 3; axis++)
        put_coordinate(arena, text, axis == 0 ? " (" : " ", corner.v[axis]);
    BSP_PUSH(arena, *text, ')');
}

static void put_portal(bsp_arena *arena, bsp_buffer *text, const bsp_scene *scene,
                       const bsp_portal_graph *graph, const bsp_graph_portal *portal,
                       const uint32_t *numbers)
{
    const bsp_vec3 *const corners = graph->corners.items + portal->corners.first;
    const uint32_t parts = count_parts(portal);
    for (uint32_t part = 1, first = 1; part <= parts; part++) {
        const uint32_t last = 1 + (uint32_t)((uint64_t)(portal->corners.count - 2) * part / parts);
        /* The corners run clockwise as seen from the first cluster. */
        bsp_buffer_printf(arena, text, "%u %u %u", last - first + 2,
                          numbers[portal->clusters[BSP_BACK]],
                          numbers[portal->clusters[BSP_FRONT]]);
        put_corner(arena, text, bsp_quake_upright(scene, corners[0]));
        for (uint32_t i = first; i <= last; i++)
            put_corner(arena, text, bsp_quake_upright(scene, corners[i]));
        BSP_PUSH(arena, *text, '\n');
        first = last;
    }
}

bsp_status bsp_export_prt(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    level = bsp_level_about_zero(arena, level);
    if (level->leak.count > 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the map leaks, so it gets no portal file");
    const bsp_quake_options quake = bsp_quake_options_for(&level->scene, options).quake;
    bsp_portal_graph graph;
    if (bsp_portal_graph_of_level(arena, level, quake.opaque_liquids, &graph, err) != BSP_OK)
        return BSP_BAD_INPUT;

    const bsp_indices by_leaf = bsp_quake_number(arena, level).clusters;
    const clustering clusters = cluster(arena, level, &by_leaf);
    const bool is_prt1 = quake.force_prt1 ||
                         (clusters.count == by_leaf.count && clusters.with_leaves == by_leaf.count);
    uint32_t portal_count = 0;
    for (uint32_t i = 0; i < graph.portals.count; i++)
        portal_count += count_parts(&graph.portals.items[i]);
    bsp_buffer text = {0};
    if (is_prt1)
        bsp_buffer_printf(arena, &text, "PRT1\n%u\n%u\n", clusters.count, portal_count);
    else
        bsp_buffer_printf(arena, &text, "PRT2\n%u\n%u\n%u\n", by_leaf.count, clusters.count,
                          portal_count);
    for (uint32_t i = 0; i < graph.portals.count; i++)
        put_portal(arena, &text, &level->scene, &graph, &graph.portals.items[i], clusters.numbers);
    if (!is_prt1)
        bsp_buffer_append(arena, &text, clusters.members.items, clusters.members.count);
    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_buffer_bytes(&text)});
    return BSP_OK;
}
