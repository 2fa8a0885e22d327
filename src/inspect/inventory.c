#include "inspect/inventory.h"

#include <string.h>

#include "common/base/sort.h"
#include "common/base/string_map.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/textures.h"
#include "formats/doom/tables.h"

typedef struct inventory_builder {
    bsp_arena *arena;
    bsp_inventory inventory;
    bsp_string_map textures;
} inventory_builder;

static void add_lump(inventory_builder *self, const char *name, uint32_t records, size_t size)
{
    BSP_PUSH(self->arena, self->inventory.lumps, (bsp_lump_use){name, records, size});
}

/* Finds or adds. */
static bsp_texture_use *texture_named(inventory_builder *self, const char *name)
{
    const uint32_t count = self->inventory.textures.count;
    const uint32_t number = bsp_string_map_add(self->arena, &self->textures, name, count);
    if (number == count)
        BSP_PUSH(self->arena, self->inventory.textures, (bsp_texture_use){.name = name});
    return &self->inventory.textures.items[number];
}

static void add_limit(inventory_builder *self, const char *name, uint32_t used, uint32_t allowed,
                      uint32_t storable)
{
    if (allowed > 0)
        BSP_PUSH(self->arena, self->inventory.limits,
                 (bsp_limit_use){name, used, allowed, storable});
}

static void add_bsp_limits(inventory_builder *self, const bsp_quake_file *bsp, bsp_game_id game,
                           uint32_t leaves, uint32_t marksurfaces)
{
    enum { KEPT_FOR_CONTENTS = 16 };
    const bsp_game_limits *const limits = &bsp_game_of(game)->limits;
    const uint32_t index = bsp_quake_is_wide(bsp->dialect) ? BSP_NONE : UINT16_MAX;
    const uint32_t child =
        index == BSP_NONE || bsp_quake_is_quake2(bsp->dialect) ? BSP_NONE : INT16_MAX;
    add_limit(self, "models", bsp->models.count, limits->models, BSP_NONE);
    add_limit(self, "nodes", bsp->nodes.count, limits->nodes, child);
    add_limit(self, "leaves", leaves, limits->leaves, child);
    add_limit(self, "clipnodes", bsp->clipnodes.count, limits->clipnodes,
              index == BSP_NONE ? index : index - KEPT_FOR_CONTENTS);
    add_limit(self, "faces", bsp->faces.count, limits->faces, index);
    add_limit(self, "marksurfaces", marksurfaces, limits->marksurfaces, index);
    add_limit(self, "vertices", bsp->vertices.count, limits->vertices, index);
}

/* In texels. */
static uint32_t largest_lightmap_extent(const bsp_quake_file *bsp)
{
    enum {
        QUAKE2_UNLIT = 4 | 8 | 16 | 32 | 128
    }; /* Sky, warp, the two translucencies and nodraw. */
    const uint32_t unlit =
        bsp_quake_is_quake2(bsp->dialect) ? QUAKE2_UNLIT : BSP_QUAKE_TEXINFO_SPECIAL;
    uint32_t luxels = 1;
    for (uint32_t i = 0; i < bsp->faces.count; i++) {
        if (bsp->texinfos.items[bsp->faces.items[i].texinfo].flags & unlit)
            continue;
        const bsp_quake_extents extents = bsp_quake_face_extents(bsp, &bsp->faces.items[i]);
        luxels = BSP_MAX(luxels, BSP_MAX(extents.size[0], extents.size[1]));
    }
    return BSP_QUAKE_TEXELS_PER_LUXEL * (luxels - 1);
}

static void list_quake(inventory_builder *self, const bsp_quake_file *bsp)
{
    enum { SOFTWARE_EXTENT = 256 };
    for (uint32_t place = 0; place < bsp_quake_lump_count(bsp->dialect); place++) {
        const bsp_quake_lump lump = bsp_quake_lump_at(bsp->dialect, place);
        const size_t record_size = bsp_quake_record_size(bsp->dialect, lump);
        const uint32_t count = bsp_quake_record_count(bsp, lump);
        const uint32_t records = record_size > 1 ? count : BSP_NONE;
        add_lump(self, bsp_quake_lump_name(lump),
                 lump == BSP_QUAKE_TEXTURES ? bsp->textures.count : records, count * record_size);
    }
    for (uint32_t i = 0; i < bsp->bspx.count; i++)
        add_lump(self, bsp->bspx.items[i].name, BSP_NONE, bsp->bspx.items[i].contents.size);

    for (const bsp_miptex *each = bsp->textures.items;
         each && each < bsp->textures.items + bsp->textures.count; each++)
        if (each->name[0])
            *texture_named(self, each->name) = (bsp_texture_use){
                each->name, each->width, each->height, each->levels[0] != NULL, 0};
    for (uint32_t i = 0; i < bsp->faces.count; i++)
        texture_named(self, bsp_quake_texture_name(bsp, bsp->faces.items[i].texinfo))->faces++;

    /* Quake's limit is on the bits of a PVS row, which only the world's leaves have. */
    add_bsp_limits(self, bsp, bsp_quake_game(bsp->dialect),
                   bsp_quake_is_quake2(bsp->dialect) ? bsp->leaves.count
                                                     : bsp->models.items[0].visleafs,
                   bsp->marksurfaces.count);
    add_limit(self, "lightmap_extent", largest_lightmap_extent(bsp), SOFTWARE_EXTENT, BSP_NONE);
}

static void list_quake3(inventory_builder *self, const bsp_quake3_file *file)
{
    /* The tree has more of these two than the file, for the submodels. */
    uint32_t leaves = 0;
    uint32_t marksurfaces = 0;
    for (const bsp_quake3_lump *lump = file->lumps; lump < file->lumps + BSP_QUAKE3_LUMPS; lump++) {
        add_lump(self, lump->name, lump->records, lump->size);
        leaves = strcmp(lump->name, "leaves") == 0 ? lump->records : leaves;
        marksurfaces = strcmp(lump->name, "marksurfaces") == 0 ? lump->records : marksurfaces;
    }
    for (uint32_t i = 0; i < file->shaders.count; i++)
        texture_named(self, file->shaders.items[i].name);
    for (uint32_t i = 0; i < file->surfaces.count; i++)
        texture_named(self, file->shaders.items[file->surfaces.items[i].shader].name)->faces++;
    add_bsp_limits(self, &file->tree, BSP_GAME_QUAKE3, leaves, marksurfaces);
}

static void list_doom_lumps(inventory_builder *self, const bsp_doom_wad *wad, bsp_range lumps)
{
    for (uint32_t i = lumps.first + 1; i < bsp_range_end(lumps); i++)
        add_lump(self, wad->lumps.items[i].name, BSP_NONE, wad->lumps.items[i].contents.size);
}

static void list_doom(inventory_builder *self, const bsp_inspected *file)
{
    const bsp_doom_level *const level = &file->doom.level;
    const bsp_doom_nodes *const tree = &file->doom.nodes;
    list_doom_lumps(self, &file->doom.wad, file->doom.wad.levels.items[file->doom.index]);
    list_doom_lumps(self, &file->doom.wad, file->doom.wad.gl_lumps[file->doom.index]);
    for (uint32_t i = 0; i < level->sides.count; i++) {
        const bsp_doom_side *const side = &level->sides.items[i];
        const char *const names[] = {side->upper, side->middle, side->lower};
        for (size_t j = 0; j < BSP_COUNT_OF(names); j++)
            if (strcmp(names[j], "-") != 0)
                texture_named(self, names[j])->faces++;
    }

    /* Vanilla Doom takes every index as signed. A child's top bit marks a subsector. */
    const bool is_vanilla = strcmp(tree->format, "vanilla") == 0;
    const uint32_t in_map = level->dialect == BSP_DOOM_UDMF ? BSP_NONE : UINT16_MAX;
    const uint32_t in_tree = is_vanilla ? UINT16_MAX : BSP_NONE;
    const uint32_t child = is_vanilla ? INT16_MAX : BSP_NONE;
    add_limit(self, "linedefs", level->lines.count, INT16_MAX, in_map);
    add_limit(self, "sidedefs", level->sides.count, INT16_MAX, in_map);
    add_limit(self, "sectors", level->sectors.count, INT16_MAX, in_map);
    add_limit(self, "vertices", tree->vertices.count, INT16_MAX, in_tree);
    add_limit(self, "segs", tree->segs.count, INT16_MAX, in_tree);
    add_limit(self, "subsectors", tree->subsectors.count, INT16_MAX, child);
    add_limit(self, "nodes", tree->nodes.count, INT16_MAX, child);
    const bsp_lump *const blockmap =
        bsp_doom_wad_lump(&file->doom.wad, file->doom.index, "BLOCKMAP");
    if (blockmap)
        add_limit(self, "blockmap_bytes", (uint32_t)blockmap->contents.size,
                  BSP_VANILLA_BLOCKMAP_SIZE, 2 * BSP_VANILLA_BLOCKMAP_SIZE);
}

bsp_inventory bsp_inventory_of(bsp_arena *arena, const bsp_inspected *file)
{
    inventory_builder self = {.arena = arena};
    if (file->kind == BSP_INSPECTED_QUAKE)
        list_quake(&self, file->quake);
    else if (file->kind == BSP_INSPECTED_QUAKE3)
        list_quake3(&self, file->quake3);
    else if (file->kind == BSP_INSPECTED_DOOM)
        list_doom(&self, file);

    const uint32_t count = self.inventory.textures.count;
    const bsp_texture_use *const unsorted = self.inventory.textures.items;
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (bsp_keyed){~unsorted[i].faces, i};
    bsp_sort(arena, order, count);
    BSP_FORGET(self.inventory.textures);
    for (uint32_t i = 0; i < count; i++)
        BSP_PUSH(arena, self.inventory.textures, unsorted[order[i].item]);
    return self.inventory;
}

const bsp_limit_use *bsp_inventory_limit(const bsp_inventory *inventory, const char *name)
{
    for (uint32_t i = 0; i < inventory->limits.count; i++)
        if (strcmp(inventory->limits.items[i].name, name) == 0)
            return &inventory->limits.items[i];
    return NULL;
}
