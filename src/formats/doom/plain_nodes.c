/* Reads SEGS, SSECTORS and NODES as vanilla Doom has them, or with DeePBSP's 32-bit indices. */
#include "formats/doom/node_reader.h"

void doom_read_plain(doom_reader *self)
{
    static const char deep_signature[8] = "xNd4";
    doom_open_lump(self, "NODES");
    const bool is_deep = doom_accept_signature(self, deep_signature, sizeof deep_signature);
    const size_t index_size = is_deep ? 4 : 2;
    self->tree = is_deep ? (bsp_doom_nodes){"DeePBSP", .is_rounded = true}
                         : (bsp_doom_nodes){"vanilla", .is_rounded = true};
    doom_read_own_vertices(self);

    doom_open_lump(self, "SEGS");
    const uint32_t seg_count = doom_count_records(self, 2 * index_size + 8);
    for (uint32_t i = 0; i < seg_count; i++) {
        bsp_doom_seg seg = {.partner = BSP_NONE};
        seg.vertices[0] = doom_take(self, index_size);
        seg.vertices[1] = doom_take(self, index_size);
        seg.angle = (uint16_t)doom_take(self, 2);
        seg.line = doom_take(self, 2);
        seg.side = doom_take(self, 2);
        seg.offset = (int16_t)doom_take(self, 2);
        doom_add_seg(self, seg, seg_count);
    }
    doom_open_lump(self, "SSECTORS");
    doom_read_subsectors(self, 2, index_size);
    doom_open_lump(self, "NODES");
    doom_accept_signature(self, deep_signature, sizeof deep_signature);
    doom_take_nodes(self, doom_count_records(self, doom_node_size(2, index_size)), 2, index_size);
}
