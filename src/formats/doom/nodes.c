#include "formats/doom/nodes.h"

#include <string.h>

#include "formats/doom/node_reader.h"

bool bsp_doom_is_extended_signature(const uint8_t bytes[4])
{
    static const char kinds[][4] = {"NOD", "GLN", "GL2", "GL3"};
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++)
        if ((bytes[0] == 'X' || bytes[0] == 'Z') && memcmp(bytes + 1, kinds[i], 3) == 0)
            return true;
    return false;
}

static bool has_contents(doom_reader *self, const char *lump)
{
    doom_open_lump(self, lump);
    return self->rest.size > 0;
}

static bool is_extended(doom_reader *self, const char *lump)
{
    doom_open_lump(self, lump);
    return self->rest.size >= 4 && bsp_doom_is_extended_signature(self->rest.data);
}

bsp_status bsp_doom_trees_read(bsp_arena *arena, const bsp_doom_wad *wad, uint32_t index,
                               const bsp_doom_level *level, bsp_doom_trees *trees, bsp_error *err)
{
    static const char *const extended_lumps[] = {"NODES", "SSECTORS", "ZNODES"};
    doom_reader self = {arena, wad, index, level, .err = err};
    *trees = (bsp_doom_trees){0};
    if (has_contents(&self, "ZNODES") && !is_extended(&self, "ZNODES"))
        doom_fail(&self, "it does not start with a known signature");
    if (!is_extended(&self, "NODES") && !is_extended(&self, "SSECTORS") &&
        (has_contents(&self, "SSECTORS") || has_contents(&self, "NODES"))) {
        doom_read_plain(&self);
        BSP_PUSH(arena, *trees, self.tree);
    }
    for (size_t i = 0; i < BSP_COUNT_OF(extended_lumps); i++) {
        if (is_extended(&self, extended_lumps[i])) {
            doom_read_extended(&self, extended_lumps[i]);
            BSP_PUSH(arena, *trees, self.tree);
        }
    }
    if (has_contents(&self, "GL_SSECT")) {
        doom_read_glbsp(&self);
        BSP_PUSH(arena, *trees, self.tree);
    }
    return self.failed ? BSP_BAD_INPUT : BSP_OK;
}

uint32_t bsp_doom_subsector_at(const bsp_doom_nodes *tree, bsp_doom_vertex at)
{
    bsp_child child = bsp_doom_root(tree);
    while (!bsp_is_leaf(child)) {
        const bsp_doom_node *const node = &tree->nodes.items[child];
        child = node->children[(at.y - node->start.y) * node->step.x >=
                               (at.x - node->start.x) * node->step.y];
    }
    return bsp_leaf_index(child);
}

uint32_t bsp_doom_subsector_sector(const bsp_doom_level *level, const bsp_doom_nodes *tree,
                                   uint32_t subsector)
{
    const bsp_range segs = tree->subsectors.items[subsector];
    uint32_t sector = BSP_NONE;
    for (uint32_t i = segs.first; i < bsp_range_end(segs) && sector == BSP_NONE; i++)
        if (tree->segs.items[i].line != BSP_NONE)
            sector =
                bsp_doom_sector_beside(level, tree->segs.items[i].line, tree->segs.items[i].side);
    return sector;
}
