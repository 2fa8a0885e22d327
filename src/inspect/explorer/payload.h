/* The data in an explorer page: a JSON header and named tables of little-endian numbers.
 * payload.js unpacks it, and lists the header's keys. */
#ifndef BSP_EXPLORER_PAYLOAD_H
#define BSP_EXPLORER_PAYLOAD_H

#include "common/base/array.h"
#include "common/base/json.h"

typedef struct bsp_payload {
    bsp_arena *arena;
    json_t *header;
    bsp_buffer tables;
} bsp_payload;

bsp_payload bsp_payload_start(bsp_arena *arena);

/* Takes the reference. */
void bsp_payload_set(bsp_payload *payload, const char *key, json_t *value);

/* An empty table is left out, which is how the page knows that the level lacks something. */
void bsp_payload_add_table(bsp_payload *payload, const char *name, const bsp_buffer *table);

/* These append to a table. The page reads integers as signed, so BSP_NONE becomes -1. */
void bsp_payload_put_integers(bsp_arena *arena, bsp_buffer *table, const uint32_t *values,
                              size_t count);
void bsp_payload_put_double(bsp_arena *arena, bsp_buffer *table, double value);
void bsp_payload_put_float(bsp_arena *arena, bsp_buffer *table, double value);

#define BSP_PAYLOAD_ROW(arena, table, ...)                                                         \
    bsp_payload_put_integers(arena, table, (const uint32_t[]){__VA_ARGS__},                        \
                             BSP_COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

/* The header, a NUL and the tables, as one zlib stream. */
bsp_bytes bsp_payload_pack(const bsp_payload *payload);

#endif
