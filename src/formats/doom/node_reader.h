/* A cursor over a level's lumps of nodes, and the records that their formats have in common. */
#ifndef BSP_FORMATS_DOOM_NODE_READER_H
#define BSP_FORMATS_DOOM_NODE_READER_H

#include "formats/doom/nodes.h"

/* After the first failure it yields zeros and empty tables, so callers test once, at the end. */
typedef struct doom_reader {
    bsp_arena *arena;
    const bsp_doom_wad *wad;
    uint32_t index;
    const bsp_doom_level *level;
    bsp_doom_nodes tree;
    const char *lump; /* The name of the one being read, and the rest of it. */
    bsp_bytes rest;
    bsp_error *err;
    bool failed;
} doom_reader;

/* Each reads a whole tree, and is in the file of its format. */
void doom_read_plain(doom_reader *self);
void doom_read_extended(doom_reader *self, const char *lump);
void doom_read_glbsp(doom_reader *self);

void doom_fail(doom_reader *self, const char *format, ...) BSP_PRINTF(2, 3);
void doom_check_index(doom_reader *self, const char *record, uint32_t number, const char *target,
                      uint32_t wanted, uint32_t count);

/* A missing lump is empty. */
void doom_open_lump(doom_reader *self, const char *name);

/* Skips these bytes if they come next. */
bool doom_accept_signature(doom_reader *self, const char *signature, size_t size);

/* An unsigned number of 1, 2 or 4 bytes. */
uint32_t doom_take(doom_reader *self, size_t size);

/* All ones comes out as BSP_NONE. */
uint32_t doom_take_optional(doom_reader *self, size_t size);

/* For a table that fills the rest of the lump. */
uint32_t doom_count_records(doom_reader *self, size_t record_size);

/* The level's, with any that a node builder appended to VERTEXES. */
void doom_read_own_vertices(doom_reader *self);

/* A coordinate is a whole number of 2 bytes, or a 16.16 fixed-point number of 4. */
void doom_take_vertices(doom_reader *self, uint32_t count, size_t coordinate_size);

void doom_add_seg(doom_reader *self, bsp_doom_seg seg, uint32_t seg_count);

/* The rest of the lump, in which each has a count of segs and then the first of them. */
void doom_read_subsectors(doom_reader *self, size_t count_size, size_t index_size);
void doom_check_subsectors(doom_reader *self);

size_t doom_node_size(size_t coordinate_size, size_t child_size);
void doom_take_nodes(doom_reader *self, uint32_t count, size_t coordinate_size, size_t child_size);

#endif
