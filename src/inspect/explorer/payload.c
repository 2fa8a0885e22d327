#include "inspect/explorer/payload.h"

#include <string.h>
#include <zlib.h>

#include "common/base/bytes.h"

bsp_payload bsp_payload_start(bsp_arena *arena)
{
    return (bsp_payload){arena, bsp_json_own(arena, json_pack("{s{}}", "tables")), {0}};
}

void bsp_payload_set(bsp_payload *payload, const char *key, json_t *value)
{
    bsp_json_set(payload->arena, payload->header, key, value);
}

void bsp_payload_add_table(bsp_payload *payload, const char *name, const bsp_buffer *table)
{
    if (table->count == 0)
        return;
    /* A typed array of JavaScript must be aligned. */
    while (payload->tables.count % sizeof(double) != 0)
        BSP_PUSH(payload->arena, payload->tables, 0);
    bsp_json_set(payload->arena, json_object_get(payload->header, "tables"), name,
                 json_pack("[II]", (json_int_t)payload->tables.count, (json_int_t)table->count));
    bsp_buffer_append(payload->arena, &payload->tables, table->items, table->count);
}

void bsp_payload_put_integers(bsp_arena *arena, bsp_buffer *table, const uint32_t *values,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        bsp_buffer_put32(arena, table, values[i]);
}

void bsp_payload_put_double(bsp_arena *arena, bsp_buffer *table, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    BSP_PAYLOAD_ROW(arena, table, (uint32_t)bits, (uint32_t)(bits >> 32));
}

void bsp_payload_put_float(bsp_arena *arena, bsp_buffer *table, double value)
{
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    bsp_buffer_put32(arena, table, bits);
}

bsp_bytes bsp_payload_pack(const bsp_payload *payload)
{
    bsp_arena *const arena = payload->arena;
    const char *const header = bsp_json_text(arena, payload->header);
    bsp_buffer whole = {0};
    bsp_buffer_append(arena, &whole, header, strlen(header) + 1);
    bsp_buffer_append(arena, &whole, payload->tables.items, payload->tables.count);

    uLongf size = compressBound(whole.count);
    uint8_t *const packed = BSP_NEW(arena, uint8_t, size);
    if (compress(packed, &size, whole.items, whole.count) != Z_OK)
        bsp_arena_exhausted(arena);
    return (bsp_bytes){packed, size};
}
