#include "formats/bsp/file.h"

#include <stdio.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/file.h"

enum { ENTRY_SIZE = 8, EXTRA_ENTRY_SIZE = BSP_QUAKE_EXTRA_NAME_SIZE + ENTRY_SIZE, MAGIC_SIZE = 4 };

static const struct dialect {
    const char *magic;
    uint32_t magic_size;
    bool wide; /* Its indices have 32 bits. */
} dialects[BSP_QUAKE_DIALECTS] = {
    {"\x1d\0\0\0", 4, false},
    {"BSP2", 4, true},
    {"2PSB", 4, true},
    {"\x1e\0\0\0", 4, false},
    {"IBSP\x26\0\0\0", 8, false},
    {"QBSP\x26\0\0\0", 8, true},
};

/* A size of 0 is for a lump that the dialect lacks, and 1 for one that is not taken apart. */
static const struct lump {
    const char *name;
    uint8_t record_sizes[BSP_QUAKE_DIALECTS];
} lumps[BSP_QUAKE_LUMPS] = {
    {"entities", {1, 1, 1, 1, 1, 1}},
    {"planes", {20, 20, 20, 20, 20, 20}},
    {"textures", {1, 1, 1, 1, 0, 0}},
    {"vertices", {12, 12, 12, 12, 12, 12}},
    {"visibility", {1, 1, 1, 1, 1, 1}},
    {"nodes", {24, 44, 32, 24, 28, 44}},
    {"texture alignments", {40, 40, 40, 40, 76, 76}},
    {"faces", {20, 28, 28, 20, 20, 28}},
    {"lighting", {1, 1, 1, 1, 1, 1}},
    {"clipnodes", {8, 12, 12, 8, 0, 0}},
    {"leaves", {28, 44, 32, 28, 28, 52}},
    {"marked faces", {2, 4, 4, 2, 2, 4}},
    {"edges", {4, 8, 8, 4, 4, 8}},
    {"face edges", {4, 4, 4, 4, 4, 4}},
    {"models", {16, 16, 16, 64, 48, 48}}, /* Quake's have 64 bytes, and Hexen 2's have 80. */
    {"leaf brushes", {0, 0, 0, 0, 2, 4}},
    {"brushes", {0, 0, 0, 0, 12, 12}},
    {"brush sides", {0, 0, 0, 0, 4, 8}},
    {"pop", {0, 0, 0, 0, 1, 1}},
    {"areas", {0, 0, 0, 0, 8, 8}},
    {"area portals", {0, 0, 0, 0, 8, 8}},
};

/* The lump at a place in the header, or BSP_QUAKE_LUMPS past its end. */
static bsp_quake_lump lump_at(bsp_quake_dialect dialect, uint32_t place)
{
    static const bsp_quake_lump sequel[] = {
        BSP_QUAKE_ENTITIES,  BSP_QUAKE_PLANES,   BSP_QUAKE_VERTICES,     BSP_QUAKE_VISIBILITY,
        BSP_QUAKE_NODES,     BSP_QUAKE_TEXINFOS, BSP_QUAKE_FACES,        BSP_QUAKE_LIGHTING,
        BSP_QUAKE_LEAVES,    BSP_QUAKE_MARKS,    BSP_QUAKE_LEAF_BRUSHES, BSP_QUAKE_EDGES,
        BSP_QUAKE_SURFEDGES, BSP_QUAKE_MODELS,   BSP_QUAKE_BRUSHES,      BSP_QUAKE_BRUSH_SIDES,
        BSP_QUAKE_POP,       BSP_QUAKE_AREAS,    BSP_QUAKE_AREA_PORTALS};
    if (bsp_quake_is_quake2(dialect))
        return place < BSP_COUNT_OF(sequel) ? sequel[place] : BSP_QUAKE_LUMPS;
    return place <= BSP_QUAKE_MODELS ? (bsp_quake_lump)place : BSP_QUAKE_LUMPS;
}

static size_t entry_offset(bsp_quake_dialect dialect, uint32_t place)
{
    return dialects[dialect].magic_size + (size_t)ENTRY_SIZE * place;
}

static size_t header_size(bsp_quake_dialect dialect)
{
    uint32_t places = 0;
    while (lump_at(dialect, places) != BSP_QUAKE_LUMPS)
        places++;
    return entry_offset(dialect, places);
}

uint32_t bsp_quake_count(const bsp_quake_file *file, bsp_quake_lump lump)
{
    return (uint32_t)(file->lumps[lump].size / lumps[lump].record_sizes[file->dialect]);
}

const uint8_t *bsp_quake_record(const bsp_quake_file *file, bsp_quake_lump lump, uint32_t number)
{
    return file->lumps[lump].data + (size_t)number * lumps[lump].record_sizes[file->dialect];
}

static size_t index_size(const bsp_quake_file *file)
{
    return dialects[file->dialect].wide ? 4 : 2;
}

static uint32_t load_index(const bsp_quake_file *file, const uint8_t *bytes)
{
    return dialects[file->dialect].wide ? bsp_load32(bytes) : bsp_load16(bytes);
}

double bsp_quake_height(const bsp_quake_file *file, uint32_t node, bsp_vec3 point)
{
    const uint32_t plane = bsp_load32(bsp_quake_record(file, BSP_QUAKE_NODES, node));
    float values[4];
    for (size_t i = 0; i < 4; i++) {
        const uint32_t bits = bsp_load32(bsp_quake_record(file, BSP_QUAKE_PLANES, plane) + 4 * i);
        memcpy(&values[i], &bits, sizeof bits);
    }
    return bsp_vec3_dot(bsp_quake_point(values), point) - (double)values[3];
}

int32_t bsp_quake_child(const bsp_quake_file *file, uint32_t node, uint32_t side)
{
    const uint8_t *const children = bsp_quake_record(file, BSP_QUAKE_NODES, node) + 4;
    if (dialects[file->dialect].wide || bsp_quake_is_quake2(file->dialect))
        return (int32_t)bsp_load32(children + 4 * (size_t)side);
    /* Nodes count up from 0 and leaves down from 65535, and may meet anywhere. */
    const int32_t child = bsp_load16(children + 2 * (size_t)side);
    return (uint32_t)child < bsp_quake_count(file, BSP_QUAKE_NODES) ? child : child - 0x10000;
}

uint32_t bsp_quake_leaf_cluster(const bsp_quake_file *file, uint32_t leaf)
{
    const uint32_t cluster = load_index(file, bsp_quake_record(file, BSP_QUAKE_LEAVES, leaf) + 4);
    return !dialects[file->dialect].wide && cluster == UINT16_MAX ? BSP_NONE : cluster;
}

bool bsp_quake_leaf_is_solid(const bsp_quake_file *file, uint32_t leaf)
{
    const int32_t contents = (int32_t)bsp_load32(bsp_quake_record(file, BSP_QUAKE_LEAVES, leaf));
    if (bsp_quake_is_quake2(file->dialect))
        return bsp_quake_leaf_cluster(file, leaf) == BSP_NONE;
    return leaf == 0 || contents == BSP_QUAKE_SOLID || contents == BSP_QUAKE_SKY;
}

bsp_range bsp_quake_leaf_marks(const bsp_quake_file *file, uint32_t leaf)
{
    /* Only the four bytes of ambient sound come after them. */
    const uint8_t *const count =
        bsp_quake_record(file, BSP_QUAKE_LEAVES, leaf + 1) - 4 - index_size(file);
    return (bsp_range){load_index(file, count - index_size(file)), load_index(file, count)};
}

uint32_t bsp_quake_marked_face(const bsp_quake_file *file, uint32_t mark)
{
    return load_index(file, bsp_quake_record(file, BSP_QUAKE_MARKS, mark));
}

uint32_t bsp_quake_face_texinfo(const bsp_quake_file *file, uint32_t face)
{
    /* After the plane, the side, a first edge of 32 bits and the count of edges. */
    return load_index(file,
                      bsp_quake_record(file, BSP_QUAKE_FACES, face) + 3 * index_size(file) + 4);
}

uint32_t bsp_quake_last_world_leaf(bsp_arena *scratch, const bsp_quake_file *file)
{
    const uint32_t node_count = bsp_quake_count(file, BSP_QUAKE_NODES);
    bool *const seen = BSP_NEW_ZEROED(scratch, bool, node_count);
    bsp_indices pending = {0};
    BSP_PUSH(scratch, pending, 0);
    uint32_t last = 0;
    while (pending.count > 0) {
        const uint32_t node = BSP_POP(pending);
        if (node >= node_count || seen[node])
            return BSP_NONE;
        seen[node] = true;
        for (uint32_t side = 0; side < 2; side++) {
            const int32_t child = bsp_quake_child(file, node, side);
            if (child >= 0)
                BSP_PUSH(scratch, pending, (uint32_t)child);
            else
                last = BSP_MAX(last, (uint32_t)(-1 - child));
        }
    }
    return last;
}

static const char *fault_in_marks(const bsp_quake_file *file)
{
    const uint32_t mark_count = bsp_quake_count(file, BSP_QUAKE_MARKS);
    for (uint32_t i = 0; i < bsp_quake_count(file, BSP_QUAKE_LEAVES); i++) {
        const bsp_range marks = bsp_quake_leaf_marks(file, i);
        if (marks.count > 0 && (uint64_t)marks.first + marks.count > mark_count)
            return "a leaf's list of faces runs past the end";
    }
    for (uint32_t i = 0; i < mark_count; i++)
        if (bsp_quake_marked_face(file, i) >= bsp_quake_count(file, BSP_QUAKE_FACES))
            return "a leaf lists a face that is not there";
    for (uint32_t i = 0; i < bsp_quake_count(file, BSP_QUAKE_FACES); i++)
        if (bsp_quake_face_texinfo(file, i) >= bsp_quake_count(file, BSP_QUAKE_TEXINFOS))
            return "a face has a texture alignment that is not there";
    return NULL;
}

static const char *fault_in_records(bsp_arena *scratch, const bsp_quake_file *file)
{
    if (file->lumps[BSP_QUAKE_MODELS].size == 0)
        return "it has no models";
    if (bsp_quake_last_world_leaf(scratch, file) >= bsp_quake_count(file, BSP_QUAKE_LEAVES))
        return "the world's nodes and leaves do not make a tree";
    for (uint32_t i = 0; i < bsp_quake_count(file, BSP_QUAKE_NODES); i++)
        if (bsp_load32(bsp_quake_record(file, BSP_QUAKE_NODES, i)) >=
            bsp_quake_count(file, BSP_QUAKE_PLANES))
            return "a node has a plane that is not there";
    return bsp_quake_is_quake2(file->dialect) ? NULL : fault_in_marks(file);
}

/* Reads an offset and a size. Returns false if they lead outside the file. */
static bool follow_entry(bsp_bytes file, const uint8_t *entry, bsp_bytes *part)
{
    const size_t size = bsp_load32(entry + 4);
    const size_t offset = size > 0 ? bsp_load32(entry) : 0;
    if (offset > file.size || size > file.size - offset)
        return false;
    *part = (bsp_bytes){file.data + offset, size};
    return true;
}

static size_t aligned(size_t offset)
{
    return (offset + 3) & ~(size_t)3;
}

/* The BSPX directory, if there is one, follows the last of the ordinary lumps. */
static const char *read_extras(bsp_arena *arena, bsp_bytes bytes, size_t at, bsp_quake_file *file)
{
    const size_t first_entry = at + MAGIC_SIZE + 4;
    if (first_entry > bytes.size || memcmp(bytes.data + at, "BSPX", MAGIC_SIZE) != 0)
        return NULL;
    const uint32_t count = bsp_load32(bytes.data + at + MAGIC_SIZE);
    if (count > (bytes.size - first_entry) / EXTRA_ENTRY_SIZE)
        return "the BSPX directory runs past the end";
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        bsp_quake_extra extra = {.name = bytes.data + first_entry + i * EXTRA_ENTRY_SIZE};
        if (!follow_entry(bytes, extra.name + BSP_QUAKE_EXTRA_NAME_SIZE, &extra.contents))
            return "a BSPX lump runs past the end";
        total += extra.contents.size;
        BSP_PUSH(arena, file->extras, extra);
    }
    return total > bytes.size ? "its BSPX lumps overlap" : NULL;
}

static const char *read_lumps(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file)
{
    size_t end = header_size(file->dialect);
    if (bytes.size < end)
        return "it ends within its header";
    bsp_quake_lump lump;
    for (uint32_t place = 0; (lump = lump_at(file->dialect, place)) != BSP_QUAKE_LUMPS; place++) {
        bsp_bytes *const part = &file->lumps[lump];
        if (!follow_entry(bytes, bytes.data + entry_offset(file->dialect, place), part))
            return bsp_alloc_printf(arena, "the lump of %s runs past the end", lumps[lump].name);
        if (part->size % lumps[lump].record_sizes[file->dialect] != 0)
            return bsp_alloc_printf(arena, "the lump of %s ends within a record", lumps[lump].name);
        end = BSP_MAX(end, (size_t)(part->data - bytes.data) + part->size);
    }
    return read_extras(arena, bytes, aligned(end), file);
}

bsp_status bsp_quake_file_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file,
                               bsp_error *err)
{
    *file = (bsp_quake_file){0};
    for (; file->dialect < BSP_QUAKE_DIALECTS; file->dialect++) {
        const struct dialect *const dialect = &dialects[file->dialect];
        if (bytes.size < dialect->magic_size ||
            memcmp(bytes.data, dialect->magic, dialect->magic_size) != 0)
            continue;
        const char *fault = read_lumps(arena, bytes, file);
        if (!fault)
            fault = fault_in_records(arena, file);
        return fault ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the .bsp is damaged: %s", fault)
                     : BSP_OK;
    }
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "not a .bsp file of Quake, Half-Life or Quake 2");
}

bsp_status bsp_quake_file_load(bsp_arena *arena, const char *path, bsp_quake_file *file,
                               bsp_error *err)
{
    bsp_bytes bytes;
    bsp_status status = bsp_file_read(arena, path, &bytes, err);
    if (status == BSP_OK)
        status = bsp_quake_file_read(arena, bytes, file, err);
    if (status != BSP_OK)
        snprintf(err->file, sizeof err->file, "%s", path);
    return status;
}

static void append_zeros(bsp_arena *arena, bsp_buffer *out, size_t count)
{
    memset(BSP_EXTEND(arena, *out, count), 0, count);
}

/* Appends a lump, and points the entry at that offset to it. */
static void append_lump(bsp_arena *arena, bsp_buffer *out, size_t entry, bsp_bytes lump)
{
    bsp_store32(out->items + entry, out->count);
    bsp_store32(out->items + entry + 4, (uint32_t)lump.size);
    bsp_buffer_append(arena, out, lump.data, lump.size);
    append_zeros(arena, out, aligned(out->count) - out->count);
}

static void append_extras(bsp_arena *arena, bsp_buffer *out, const bsp_quake_file *file)
{
    bsp_buffer_append(arena, out, "BSPX", MAGIC_SIZE);
    bsp_buffer_put32(arena, out, file->extras.count);
    size_t entry = out->count;
    append_zeros(arena, out, (size_t)file->extras.count * EXTRA_ENTRY_SIZE);
    for (uint32_t i = 0; i < file->extras.count; i++, entry += EXTRA_ENTRY_SIZE) {
        const bsp_quake_extra *const extra = &file->extras.items[i];
        memcpy(out->items + entry, extra->name, BSP_QUAKE_EXTRA_NAME_SIZE);
        append_lump(arena, out, entry + BSP_QUAKE_EXTRA_NAME_SIZE, extra->contents);
    }
}

bsp_bytes bsp_quake_file_bytes(bsp_arena *arena, const bsp_quake_file *file)
{
    const struct dialect *const dialect = &dialects[file->dialect];
    bsp_buffer out = {0};
    append_zeros(arena, &out, header_size(file->dialect));
    memcpy(out.items, dialect->magic, dialect->magic_size);
    bsp_quake_lump lump;
    for (uint32_t place = 0; (lump = lump_at(file->dialect, place)) != BSP_QUAKE_LUMPS; place++)
        append_lump(arena, &out, entry_offset(file->dialect, place), file->lumps[lump]);
    if (file->extras.count > 0)
        append_extras(arena, &out, file);
    return bsp_buffer_bytes(&out);
}
