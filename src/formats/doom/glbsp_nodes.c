/* Reads GL nodes from the lumps that glBSP defined: GL_VERT, GL_SEGS, GL_SSECT and GL_NODES.
 *
 * Version 2 has fixed-point vertices, 3 also has 32-bit segs and subsectors, and 5 nodes too. */
#include <stdio.h>

#include "formats/doom/node_reader.h"

/* ZDBSP's version 5 departs from the specification. Its segs have a line of 4 bytes, and padding
 * after the side. Its GL_NODES has room for records of 40 bytes, but packs the usual ones. */
enum { ZDBSP_SEG_SIZE = 20, ZDBSP_NODE_ROOM = 40 };

static bool accept(doom_reader *self, const char *signature)
{
    return doom_accept_signature(self, signature, 4);
}

/* Only the number of segs that the subsectors list tells how large a seg is. */
static bool has_zdbsp_segs(doom_reader *self)
{
    uint64_t listed = 0;
    doom_open_lump(self, "GL_SSECT");
    for (uint32_t left = doom_count_records(self, 8); left > 0; left--) {
        listed += doom_take(self, 4);
        doom_take(self, 4);
    }
    doom_open_lump(self, "GL_SEGS");
    return listed > 0 && self->rest.size == listed * ZDBSP_SEG_SIZE;
}

/* The GL vertices follow the level's own, of which there are `own_count`. */
static uint32_t take_seg_end(doom_reader *self, int version, uint32_t own_count)
{
    const uint32_t gl_bit = UINT32_C(1) << (version == 5 ? 31 : version == 3 ? 30 : 15);
    const uint32_t vertex = doom_take(self, version >= 3 ? 4 : 2);
    if (vertex & gl_bit)
        return own_count + (vertex ^ gl_bit);
    doom_check_index(self, "seg", self->tree.segs.count, "vertex", vertex, own_count);
    return vertex;
}

static void take_segs(doom_reader *self, int version, uint32_t own_count)
{
    const bool is_padded = self->tree.has_padded_segs;
    const size_t index_size = version >= 3 ? 4 : 2;
    const uint32_t count =
        doom_count_records(self, is_padded ? ZDBSP_SEG_SIZE : 3 * index_size + 4);
    for (uint32_t i = 0; i < count; i++) {
        bsp_doom_seg seg = {0};
        seg.vertices[0] = take_seg_end(self, version, own_count);
        seg.vertices[1] = take_seg_end(self, version, own_count);
        seg.line = doom_take_optional(self, is_padded ? 4 : 2);
        seg.side = doom_take(self, 2);
        if (is_padded)
            doom_take(self, 2);
        seg.partner = doom_take_optional(self, index_size);
        doom_add_seg(self, seg, count);
    }
}

static void take_nodes(doom_reader *self, int version)
{
    const size_t child_size = version == 5 ? 4 : 2;
    const size_t tree_size = (size_t)self->tree.subsectors.count - 1;
    const bool has_spare_room =
        self->tree.has_padded_segs && self->rest.size == tree_size * ZDBSP_NODE_ROOM;
    const size_t room = has_spare_room ? ZDBSP_NODE_ROOM : doom_node_size(2, child_size);
    doom_take_nodes(self, doom_count_records(self, room), 2, child_size);
}

void doom_read_glbsp(doom_reader *self)
{
    bsp_doom_nodes *const tree = &self->tree;
    *tree = (bsp_doom_nodes){.is_gl = true};
    doom_read_own_vertices(self);
    const uint32_t own_count = tree->vertices.count;
    doom_open_lump(self, "GL_VERT");
    if (accept(self, "gNd4"))
        doom_fail(self, "version 4 of GL nodes is not supported; rebuild them with bsp-build");
    int version = accept(self, "gNd5") ? 5 : accept(self, "gNd2") ? 2 : 1;
    const size_t coordinate_size = version == 1 ? 2 : 4;
    doom_take_vertices(self, doom_count_records(self, 2 * coordinate_size), coordinate_size);

    tree->has_padded_segs = version == 5 && has_zdbsp_segs(self);
    doom_open_lump(self, "GL_SEGS");
    if (version == 2 && accept(self, "gNd3"))
        version = 3;
    take_segs(self, version, own_count);
    doom_open_lump(self, "GL_SSECT");
    if (version == 3)
        accept(self, "gNd3");
    const size_t index_size = version >= 3 ? 4 : 2;
    doom_read_subsectors(self, index_size, index_size);
    doom_open_lump(self, "GL_NODES");
    take_nodes(self, version);

    tree->is_rounded = version == 1;
    (void)snprintf(tree->format, sizeof tree->format, "glBSP %d", version);
}
