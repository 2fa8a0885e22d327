/* How each dialect lays out a .bsp: its header, and the fields of its records. */
#ifndef BSP_FORMATS_BSP_LAYOUT_H
#define BSP_FORMATS_BSP_LAYOUT_H

#include "common/game/game.h"
#include "formats/bsp/decoded.h"

enum { BSP_QUAKE_ENTRY_SIZE = 8 }; /* The offset and the size of a lump. */

/* Reads such an entry. Returns false if it leads outside the file. */
bool bsp_quake_follow_entry(bsp_bytes file, const uint8_t *entry, bsp_bytes *part);

#define BSP_QUAKE_DAMAGED(err, ...)                                                                \
    bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the .bsp is damaged: " __VA_ARGS__)

/* For JSON and options: "bsp29", "bsp2", "2psb", "hexen2", "halflife", "quake2" and so on. */
const char *bsp_quake_dialect_name(bsp_quake_dialect dialect);

/* The bytes that a file begins with. Hexen 2's are Quake's. */
bsp_bytes bsp_quake_magic(bsp_quake_dialect dialect);

/* Whether indices have 32 bits. */
bool bsp_quake_is_wide(bsp_quake_dialect dialect);

bsp_game_id bsp_quake_game(bsp_quake_dialect dialect);

/* The hulls that the game uses, hull 0 included. */
uint32_t bsp_quake_hull_count(bsp_quake_dialect dialect);

/* The entries of the header, which follow the magic. */
uint32_t bsp_quake_lump_count(bsp_quake_dialect dialect);
bsp_quake_lump bsp_quake_lump_at(bsp_quake_dialect dialect, uint32_t place);

const char *bsp_quake_lump_name(bsp_quake_lump lump);

/* In the file. It is 1 for a lump without records. */
size_t bsp_quake_record_size(bsp_quake_dialect dialect, bsp_quake_lump lump);

/* Bytes, for a lump without records. */
uint32_t bsp_quake_record_count(const bsp_quake_file *file, bsp_quake_lump lump);

/* Sets one of the file's lumps from whole records in its dialect. */
void bsp_quake_decode_lump(bsp_arena *arena, bsp_quake_file *file, bsp_quake_lump lump,
                           bsp_bytes bytes);

/* `out` must have room for all the lump's records. */
void bsp_quake_encode_lump(const bsp_quake_file *file, bsp_quake_lump lump, uint8_t *out);

#endif
