#include "formats/bsp/layout.h"

#include <string.h>

#include "common/base/bytes.h"

/* How a number is stored. In memory all but BYTE have 32 bits. */
typedef enum field_kind {
    BYTE,
    WORD,       /* Any 32 bits: an integer or a float. */
    INDEX,      /* Unsigned, of 16 bits unless the dialect is wide. */
    NULLABLE,   /* An INDEX in which all ones is BSP_NONE. */
    CHILD,      /* An INDEX that is negative unless it is a record of its own lump. */
    COORDINATE, /* A signed 16-bit integer, or a float if the dialect has float bounds. */
} field_kind;

/* Consecutive numbers of one kind. A list of fields ends with a count of 0. */
typedef struct field {
    field_kind kind;
    uint32_t count;
    size_t offset; /* In the decoded record. */
} field;

#define AT(record, member) offsetof(bsp_quake_##record, member)
#define FIELDS(...) ((const field[]){__VA_ARGS__, {0}})

/* Each list has the order of the file. */
static const struct lump {
    const char *name;
    size_t offset;       /* Of its array or its bytes, in a bsp_quake_file. */
    size_t decoded_size; /* Of a record. */
    const field *fields; /* NULL if it has no records. */
    const field *quake2; /* Where Quake 2's differ. */
    const field *hexen2;
} lumps[BSP_QUAKE_LUMPS] = {
    [BSP_QUAKE_ENTITIES] = {.name = "entities", AT(file, entity_text)},
    [BSP_QUAKE_TEXTURES] = {.name = "textures", AT(file, texture_lump)},
    [BSP_QUAKE_VISIBILITY] = {.name = "visibility", AT(file, visibility)},
    [BSP_QUAKE_LIGHTING] = {.name = "lighting", AT(file, lighting)},
    [BSP_QUAKE_POP] = {.name = "pop", AT(file, pop)},
    [BSP_QUAKE_PLANES] = {"planes", AT(file, planes), sizeof(bsp_quake_plane),
                          .fields =
                              FIELDS({WORD, 3, AT(plane, normal)}, {WORD, 1, AT(plane, distance)},
                                     {WORD, 1, AT(plane, type)})},
    [BSP_QUAKE_VERTICES] = {"vertices", AT(file, vertices), sizeof(bsp_quake_vertex),
                            .fields = FIELDS({WORD, 3, AT(vertex, at)})},
    [BSP_QUAKE_NODES] = {"nodes", AT(file, nodes), sizeof(bsp_quake_node),
                         .fields =
                             FIELDS({WORD, 1, AT(node, plane)}, {CHILD, 2, AT(node, children)},
                                    {COORDINATE, 6, AT(node, bounds)}, {INDEX, 2, AT(node, faces)}),
                         .quake2 = FIELDS({WORD, 1, AT(node, plane)}, {WORD, 2, AT(node, children)},
                                          {COORDINATE, 6, AT(node, bounds)},
                                          {INDEX, 2, AT(node, faces)})},
    [BSP_QUAKE_TEXINFOS] = {"texinfos", AT(file, texinfos), sizeof(bsp_quake_texinfo),
                            .fields = FIELDS({WORD, 8, AT(texinfo, rows)},
                                             {WORD, 1, AT(texinfo, texture)},
                                             {WORD, 1, AT(texinfo, flags)}),
                            .quake2 =
                                FIELDS({WORD, 8, AT(texinfo, rows)}, {WORD, 1, AT(texinfo, flags)},
                                       {WORD, 1, AT(texinfo, value)},
                                       {BYTE, BSP_QUAKE_TEXINFO_NAME_SIZE, AT(texinfo, name)},
                                       {WORD, 1, AT(texinfo, next_frame)})},
    [BSP_QUAKE_FACES] = {"faces", AT(file, faces), sizeof(bsp_quake_face),
                         .fields = FIELDS({INDEX, 1, AT(face, plane)}, {INDEX, 1, AT(face, side)},
                                          {WORD, 1, AT(face, surfedges.first)},
                                          {INDEX, 1, AT(face, surfedges.count)},
                                          {INDEX, 1, AT(face, texinfo)},
                                          {BYTE, BSP_QUAKE_FACE_STYLES, AT(face, styles)},
                                          {WORD, 1, AT(face, lightmap)})},
    [BSP_QUAKE_CLIPNODES] = {"clipnodes", AT(file, clipnodes), sizeof(bsp_quake_clipnode),
                             .fields = FIELDS({WORD, 1, AT(clipnode, plane)},
                                              {CHILD, 2, AT(clipnode, children)})},
    [BSP_QUAKE_LEAVES] =
        {"leaves", AT(file, leaves), sizeof(bsp_quake_leaf),
         .fields = FIELDS({WORD, 1, AT(leaf, contents)}, {WORD, 1, AT(leaf, visibility)},
                          {COORDINATE, 6, AT(leaf, bounds)}, {INDEX, 2, AT(leaf, marksurfaces)},
                          {BYTE, BSP_QUAKE_AMBIENT_CHANNELS, AT(leaf, ambients)}),
         .quake2 = FIELDS({WORD, 1, AT(leaf, contents)}, {NULLABLE, 1, AT(leaf, cluster)},
                          {INDEX, 1, AT(leaf, area)}, {COORDINATE, 6, AT(leaf, bounds)},
                          {INDEX, 2, AT(leaf, marksurfaces)}, {INDEX, 2, AT(leaf, brushes)})},
    [BSP_QUAKE_MARKSURFACES] = {"marksurfaces", AT(file, marksurfaces), sizeof(uint32_t),
                                .fields = FIELDS({INDEX, 1, 0})},
    [BSP_QUAKE_EDGES] = {"edges", AT(file, edges), sizeof(bsp_quake_edge),
                         .fields = FIELDS({INDEX, 2, AT(edge, vertices)})},
    [BSP_QUAKE_SURFEDGES] = {"surfedges", AT(file, surfedges), sizeof(int32_t),
                             .fields = FIELDS({WORD, 1, 0})},
    [BSP_QUAKE_MODELS] =
        {"models", AT(file, models), sizeof(bsp_quake_model),
         .fields = FIELDS({WORD, 6, AT(model, bounds)}, {WORD, 3, AT(model, origin)},
                          {WORD, 4, AT(model, heads)}, {WORD, 1, AT(model, visleafs)},
                          {WORD, 2, AT(model, faces)}),
         .quake2 = FIELDS({WORD, 6, AT(model, bounds)}, {WORD, 3, AT(model, origin)},
                          {WORD, 1, AT(model, heads)}, {WORD, 2, AT(model, faces)}),
         .hexen2 = FIELDS({WORD, 6, AT(model, bounds)}, {WORD, 3, AT(model, origin)},
                          {WORD, BSP_QUAKE_MOST_HULLS, AT(model, heads)},
                          {WORD, 1, AT(model, visleafs)}, {WORD, 2, AT(model, faces)})},
    [BSP_QUAKE_LEAF_BRUSHES] = {"leafbrushes", AT(file, leaf_brushes), sizeof(uint32_t),
                                .fields = FIELDS({INDEX, 1, 0})},
    [BSP_QUAKE_BRUSHES] = {"brushes", AT(file, brushes), sizeof(bsp_quake_brush),
                           .fields =
                               FIELDS({WORD, 2, AT(brush, sides)}, {WORD, 1, AT(brush, contents)})},
    [BSP_QUAKE_BRUSH_SIDES] = {"brushsides", AT(file, brush_sides), sizeof(bsp_quake_brush_side),
                               .fields = FIELDS({INDEX, 1, AT(brush_side, plane)},
                                                {NULLABLE, 1, AT(brush_side, texinfo)})},
    [BSP_QUAKE_AREAS] = {"areas", AT(file, areas), sizeof(bsp_quake_area),
                         .fields = FIELDS({WORD, 1, AT(area, portals.count)},
                                          {WORD, 1, AT(area, portals.first)})},
    [BSP_QUAKE_AREA_PORTALS] = {"areaportals", AT(file, area_portals),
                                sizeof(bsp_quake_area_portal),
                                .fields = FIELDS({WORD, 1, AT(area_portal, number)},
                                                 {WORD, 1, AT(area_portal, other_area)})},
};

static const bsp_quake_lump quake2_header[] = {
    BSP_QUAKE_ENTITIES,  BSP_QUAKE_PLANES,       BSP_QUAKE_VERTICES,     BSP_QUAKE_VISIBILITY,
    BSP_QUAKE_NODES,     BSP_QUAKE_TEXINFOS,     BSP_QUAKE_FACES,        BSP_QUAKE_LIGHTING,
    BSP_QUAKE_LEAVES,    BSP_QUAKE_MARKSURFACES, BSP_QUAKE_LEAF_BRUSHES, BSP_QUAKE_EDGES,
    BSP_QUAKE_SURFEDGES, BSP_QUAKE_MODELS,       BSP_QUAKE_BRUSHES,      BSP_QUAKE_BRUSH_SIDES,
    BSP_QUAKE_POP,       BSP_QUAKE_AREAS,        BSP_QUAKE_AREA_PORTALS};

static const struct dialect {
    const char *name;
    const char *magic;
    uint8_t magic_size;
    bsp_game_id game;
    bool wide;
    bool float_bounds;
} dialects[BSP_QUAKE_DIALECTS] = {
    [BSP_QUAKE_BSP29] = {"bsp29", "\x1d\0\0\0", 4, BSP_GAME_QUAKE, false, false},
    [BSP_QUAKE_BSP2] = {"bsp2", "BSP2", 4, BSP_GAME_QUAKE, true, true},
    [BSP_QUAKE_2PSB] = {"2psb", "2PSB", 4, BSP_GAME_QUAKE, true, false},
    [BSP_QUAKE_HEXEN2] = {"hexen2", "\x1d\0\0\0", 4, BSP_GAME_HEXEN2, false, false},
    [BSP_QUAKE_HEXEN2_BSP2] = {"hexen2-bsp2", "BSP2", 4, BSP_GAME_HEXEN2, true, true},
    [BSP_QUAKE_HEXEN2_2PSB] = {"hexen2-2psb", "2PSB", 4, BSP_GAME_HEXEN2, true, false},
    [BSP_QUAKE_HALF_LIFE] = {"halflife", "\x1e\0\0\0", 4, BSP_GAME_HALF_LIFE, false, false},
    [BSP_QUAKE_QUAKE2] = {"quake2", "IBSP\x26\0\0\0", 8, BSP_GAME_QUAKE2, false, false},
    [BSP_QUAKE_QBISM] = {"qbism", "QBSP\x26\0\0\0", 8, BSP_GAME_QUAKE2, true, true},
};

/* Any BSP_ARRAY is copied to and from this. */
typedef BSP_ARRAY(uint8_t) any_array;

const char *bsp_quake_dialect_name(bsp_quake_dialect dialect)
{
    return dialects[dialect].name;
}

bsp_bytes bsp_quake_magic(bsp_quake_dialect dialect)
{
    return (bsp_bytes){(const uint8_t *)dialects[dialect].magic, dialects[dialect].magic_size};
}

bool bsp_quake_is_wide(bsp_quake_dialect dialect)
{
    return dialects[dialect].wide;
}

bsp_game_id bsp_quake_game(bsp_quake_dialect dialect)
{
    return dialects[dialect].game;
}

uint32_t bsp_quake_hull_count(bsp_quake_dialect dialect)
{
    return bsp_game_of(dialects[dialect].game)->hull_count;
}

uint32_t bsp_quake_lump_count(bsp_quake_dialect dialect)
{
    return bsp_quake_is_quake2(dialect) ? BSP_COUNT_OF(quake2_header) : BSP_QUAKE_MODELS + 1;
}

bsp_quake_lump bsp_quake_lump_at(bsp_quake_dialect dialect, uint32_t place)
{
    return bsp_quake_is_quake2(dialect) ? quake2_header[place] : (bsp_quake_lump)place;
}

const char *bsp_quake_lump_name(bsp_quake_lump lump)
{
    return lumps[lump].name;
}

static const field *fields_of(bsp_quake_dialect dialect, bsp_quake_lump lump)
{
    if (lumps[lump].quake2 && bsp_quake_is_quake2(dialect))
        return lumps[lump].quake2;
    if (lumps[lump].hexen2 && bsp_quake_is_hexen2(dialect))
        return lumps[lump].hexen2;
    return lumps[lump].fields;
}

static size_t stored_size(bsp_quake_dialect dialect, field_kind kind)
{
    if (kind == BYTE)
        return 1;
    const bool wide = kind == COORDINATE ? dialects[dialect].float_bounds : dialects[dialect].wide;
    return kind == WORD || wide ? 4 : 2;
}

size_t bsp_quake_record_size(bsp_quake_dialect dialect, bsp_quake_lump lump)
{
    size_t size = 0;
    for (const field *each = fields_of(dialect, lump); each && each->count > 0; each++)
        size += each->count * stored_size(dialect, each->kind);
    return BSP_MAX(size, 1);
}

static any_array records_of(const bsp_quake_file *file, bsp_quake_lump lump)
{
    any_array records;
    memcpy(&records, (const char *)file + lumps[lump].offset, sizeof records);
    return records;
}

static bsp_bytes bytes_of(const bsp_quake_file *file, bsp_quake_lump lump)
{
    bsp_bytes bytes;
    memcpy(&bytes, (const char *)file + lumps[lump].offset, sizeof bytes);
    return bytes;
}

uint32_t bsp_quake_record_count(const bsp_quake_file *file, bsp_quake_lump lump)
{
    return lumps[lump].fields ? records_of(file, lump).count : (uint32_t)bytes_of(file, lump).size;
}

/* The 32 bits in memory for 16 in the file. */
static uint32_t widened(field_kind kind, uint16_t stored, uint32_t record_count)
{
    if (kind == COORDINATE) {
        const float coordinate = (int16_t)stored;
        uint32_t bits = 0;
        memcpy(&bits, &coordinate, sizeof bits);
        return bits;
    }
    /* A child is a record counted up from 0, or a negative number counted down from 65535. */
    const bool negative =
        kind == CHILD ? stored >= record_count : kind == NULLABLE && stored == UINT16_MAX;
    return negative ? stored - 0x10000U : stored;
}

static uint16_t narrowed(field_kind kind, uint32_t bits)
{
    if (kind != COORDINATE)
        return (uint16_t)bits;
    float coordinate = 0;
    memcpy(&coordinate, &bits, sizeof coordinate);
    return (uint16_t)(int16_t)fmaxf(INT16_MIN, fminf(coordinate, INT16_MAX));
}

/* Returns where the stored field ends. */
static const uint8_t *decode_field(const field *each, size_t size, uint32_t record_count,
                                   const uint8_t *in, uint8_t *record)
{
    if (size == 1)
        memcpy(record + each->offset, in, each->count);
    for (size_t i = 0; size > 1 && i < each->count; i++) {
        const uint32_t bits = size == 4 ? bsp_load32(in + 4 * i)
                                        : widened(each->kind, bsp_load16(in + 2 * i), record_count);
        memcpy(record + each->offset + 4 * i, &bits, sizeof bits);
    }
    return in + size * each->count;
}

static uint8_t *encode_field(const field *each, size_t size, const uint8_t *record, uint8_t *out)
{
    if (size == 1)
        memcpy(out, record + each->offset, each->count);
    for (size_t i = 0; size > 1 && i < each->count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, record + each->offset + 4 * i, sizeof bits);
        if (size == 4)
            bsp_store32(out + 4 * i, bits);
        else
            bsp_store16(out + 2 * i, narrowed(each->kind, bits));
    }
    return out + size * each->count;
}

void bsp_quake_decode_lump(bsp_arena *arena, bsp_quake_file *file, bsp_quake_lump lump,
                           bsp_bytes bytes)
{
    const field *const fields = fields_of(file->dialect, lump);
    if (!fields) {
        memcpy((char *)file + lumps[lump].offset, &bytes, sizeof bytes);
        return;
    }
    const uint32_t count = (uint32_t)(bytes.size / bsp_quake_record_size(file->dialect, lump));
    const size_t size = lumps[lump].decoded_size;
    const any_array records = {bsp_alloc_zeroed(arena, count, size), count, count};
    const uint8_t *in = bytes.data;
    for (size_t i = 0; i < count; i++)
        for (const field *each = fields; each->count > 0; each++)
            in = decode_field(each, stored_size(file->dialect, each->kind), count, in,
                              records.items + i * size);
    memcpy((char *)file + lumps[lump].offset, &records, sizeof records);
}

void bsp_quake_encode_lump(const bsp_quake_file *file, bsp_quake_lump lump, uint8_t *out)
{
    const field *const fields = fields_of(file->dialect, lump);
    if (!fields) {
        const bsp_bytes bytes = bytes_of(file, lump);
        if (bytes.size > 0)
            memcpy(out, bytes.data, bytes.size);
        return;
    }
    const any_array records = records_of(file, lump);
    for (size_t i = 0; i < records.count; i++)
        for (const field *each = fields; each->count > 0; each++)
            out = encode_field(each, stored_size(file->dialect, each->kind),
                               records.items + i * lumps[lump].decoded_size, out);
}
