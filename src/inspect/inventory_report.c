/* A file's inventory as JSON and as tables. */
#include "inspect/inventory.h"

#include "common/base/text.h"
#include "inspect/describe.h"

static json_t *size_or_null(uint32_t size)
{
    return bsp_json_index(size > 0 ? size : BSP_NONE);
}

void bsp_inventory_json(bsp_arena *arena, const bsp_inventory *inventory, json_t *object)
{
    json_t *const lumps = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < inventory->lumps.count; i++) {
        const bsp_lump_use *const lump = &inventory->lumps.items[i];
        bsp_json_append(arena, lumps,
                        json_pack("{so so sI}", "name", bsp_json_name(arena, lump->name), "records",
                                  bsp_json_index(lump->records), "bytes", (json_int_t)lump->size));
    }
    json_t *const textures = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < inventory->textures.count; i++) {
        const bsp_texture_use *const texture = &inventory->textures.items[i];
        bsp_json_append(arena, textures,
                        json_pack("{so so so sb sI}", "name", bsp_json_name(arena, texture->name),
                                  "width", size_or_null(texture->width), "height",
                                  size_or_null(texture->height), "embedded", texture->embedded,
                                  "faces", (json_int_t)texture->faces));
    }
    json_t *const limits = bsp_json_own(arena, json_object());
    for (uint32_t i = 0; i < inventory->limits.count; i++) {
        const bsp_limit_use *const limit = &inventory->limits.items[i];
        bsp_json_set(arena, limits, limit->name,
                     json_pack("{sI sI so}", "used", (json_int_t)limit->used, "allowed",
                               (json_int_t)limit->allowed, "storable",
                               bsp_json_index(limit->storable)));
    }
    const bool is_empty = inventory->lumps.count == 0;
    bsp_json_set(arena, object, "lumps", is_empty ? json_null() : json_incref(lumps));
    bsp_json_set(arena, object, "textures", is_empty ? json_null() : json_incref(textures));
    bsp_json_set(arena, object, "limits", is_empty ? json_null() : json_incref(limits));
}

static void write_textures(bsp_arena *arena, const bsp_inventory *inventory, uint32_t most,
                           bsp_buffer *out)
{
    const uint32_t count = inventory->textures.count;
    if (BSP_MIN(count, most) > 0)
        bsp_buffer_printf(arena, out, "\n  faces       size  most used textures\n");
    for (uint32_t i = 0; i < BSP_MIN(count, most); i++) {
        const bsp_texture_use *const texture = &inventory->textures.items[i];
        const char *const size =
            texture->width > 0 ? bsp_alloc_printf(arena, "%ux%u", texture->width, texture->height)
                               : "-";
        bsp_buffer_printf(arena, out, "%7u %10s  %s\n", texture->faces, size,
                          texture->name[0] ? bsp_text_printable(arena, texture->name)
                                           : "(missing)");
    }
    if (most > 0 && count > most)
        bsp_buffer_printf(arena, out, "  and %u more; see --top or --json\n", count - most);
}

void bsp_inventory_text(bsp_arena *arena, const bsp_inventory *inventory, uint32_t most_textures,
                        bsp_buffer *out)
{
    write_textures(arena, inventory, most_textures, out);
    bsp_buffer_printf(arena, out, "\n  limit                used   engine   share   format\n");
    for (uint32_t i = 0; i < inventory->limits.count; i++) {
        const bsp_limit_use *const limit = &inventory->limits.items[i];
        bsp_buffer_printf(arena, out, "  %-16s %8u %8u %6.1f%% %8s%s\n", limit->name, limit->used,
                          limit->allowed, 100.0 * limit->used / limit->allowed,
                          bsp_number_or_dash(arena, limit->storable),
                          limit->used > limit->allowed ? "  needs a source port" : "");
    }
    size_t total = 1;
    for (uint32_t i = 0; i < inventory->lumps.count; i++)
        total += inventory->lumps.items[i].size;
    bsp_buffer_printf(arena, out, "\n  lump              records     bytes   share\n");
    for (uint32_t i = 0; i < inventory->lumps.count; i++) {
        const bsp_lump_use *const lump = &inventory->lumps.items[i];
        bsp_buffer_printf(arena, out, "  %-16s %8s %9zu %6.1f%%\n",
                          bsp_text_printable(arena, lump->name),
                          bsp_number_or_dash(arena, lump->records), lump->size,
                          100 * (double)lump->size / (double)total);
    }
}
