#include "targets/quake/tables.h"

#include <string.h>

#include "common/base/bytes.h"

uint32_t bsp_quake_plane_at(bsp_quake_tables *tables, bsp_vec3 normal, double distance)
{
    /* Adding zero turns -0 into 0. */
    const bsp_quake_plane plane = {
        {(float)normal.x + 0.0F, (float)normal.y + 0.0F, (float)normal.z + 0.0F},
        (float)distance + 0.0F};
    return BSP_INTERN(tables->arena, tables->planes, &tables->plane_index, &plane);
}

uint32_t bsp_quake_plane_of(bsp_quake_tables *tables, const bsp_scene *scene, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &scene->planes.list.items[bsp_plane_index(ref)];
    return bsp_quake_plane_at(tables, plane->unit, plane->offset * scene->precision.step);
}

static bool faces_fit(const bsp_quake_tables *tables)
{
    for (uint32_t i = 0; i < tables->faces.count; i++)
        if (BSP_MAX(tables->faces.items[i].plane, tables->faces.items[i].texinfo) > INT16_MAX)
            return false;
    return true;
}

static bool bounds_fit(const bsp_quake_tables *tables)
{
    for (uint32_t i = 0; i < tables->level->models.count; i++) {
        const bsp_box *const box = &tables->models[i].box;
        for (int axis = 0; axis < 3; axis++)
            if (box->min.v[axis] < -INT16_MAX || box->max.v[axis] > INT16_MAX)
                return false;
    }
    return true;
}

const char *bsp_quake_needs_bsp2(const bsp_quake_tables *tables)
{
    enum { KEPT_FOR_CONTENTS = 16 };
    const struct {
        const char *name;
        uint32_t count, limit;
    } kinds[] = {
        {"vertices", tables->vertices.count, UINT16_MAX},
        {"faces", tables->faces.count, UINT16_MAX},
        {"nodes", tables->nodes.count, INT16_MAX},
        {"leaves", tables->leaves.count, INT16_MAX},
        {"marked faces", tables->marksurfaces.count, UINT16_MAX},
        {"clipnodes", tables->clipnodes.count, UINT16_MAX - KEPT_FOR_CONTENTS},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(kinds); i++)
        if (kinds[i].count > kinds[i].limit)
            return bsp_alloc_printf(tables->arena, "%u %s, past the limit of %u", kinds[i].count,
                                    kinds[i].name, kinds[i].limit);
    if (!faces_fit(tables))
        return "more than 32767 planes or texture alignments";
    return bounds_fit(tables) ? NULL : "coordinates past 32767";
}

typedef struct packer {
    bsp_arena *arena;
    bsp_buffer bytes;
    bool wide;
} packer;

static void put32(packer *out, int64_t value)
{
    bsp_buffer_put32(out->arena, &out->bytes, (uint32_t)value);
}

static void put_floats(packer *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        put32(out, bits);
    }
}

/* 16 bits in BSP29, and 32 in BSP2. */
static void put_index(packer *out, int64_t value)
{
    if (out->wide)
        put32(out, value);
    else
        bsp_buffer_put16(out->arena, &out->bytes, (uint16_t)value);
}

static void put_box(packer *out, const bsp_box *box)
{
    for (int i = 0; i < 6; i++) {
        const double whole = bsp_box_is_empty(box) ? 0
                             : i < 3               ? floor(box->min.v[i])
                                                   : ceil(box->max.v[i - 3]);
        if (out->wide)
            put_floats(out, &(float){(float)whole}, 1);
        else
            put_index(out, (int64_t)fmax(INT16_MIN, fmin(whole, INT16_MAX)));
    }
}

static void put_plane(packer *out, const bsp_quake_plane *plane)
{
    const bsp_vec3 normal = bsp_quake_point(plane->normal);
    const uint32_t axis = bsp_vec3_major_axis(normal);
    const bool axial = normal.v[(axis + 1) % 3] == 0 && normal.v[(axis + 2) % 3] == 0;
    put_floats(out, plane->normal, 3);
    put_floats(out, &plane->distance, 1);
    put32(out, axial ? axis : 3 + axis);
}

static void put_texinfo(packer *out, const bsp_quake_texinfo *texinfo)
{
    put_floats(out, texinfo->rows[0], 4);
    put_floats(out, texinfo->rows[1], 4);
    put32(out, texinfo->texture);
    put32(out, texinfo->unlit);
}

static void put_face(packer *out, const bsp_quake_face *face)
{
    put_index(out, face->plane);
    put_index(out, face->side);
    put32(out, face->surfedges.first);
    put_index(out, face->surfedges.count);
    put_index(out, face->texinfo);
    put32(out, -1); /* No light styles. */
    put32(out, -1); /* No lightmap. */
}

static void put_node(packer *out, const bsp_quake_node *node)
{
    put32(out, node->plane);
    put_index(out, node->children[0]);
    put_index(out, node->children[1]);
    put_box(out, &node->box);
    put_index(out, node->faces.first);
    put_index(out, node->faces.count);
}

static void put_leaf(packer *out, const bsp_quake_leaf *leaf)
{
    put32(out, leaf->contents);
    put32(out, -1); /* No visibility data. */
    put_box(out, &leaf->box);
    put_index(out, leaf->marksurfaces.first);
    put_index(out, leaf->marksurfaces.count);
    put32(out, 0); /* No ambient sounds. */
}

static void put_clipnode(packer *out, const bsp_quake_clipnode *clipnode)
{
    put32(out, clipnode->plane);
    put_index(out, clipnode->children[0]);
    put_index(out, clipnode->children[1]);
}

static void put_edge(packer *out, const bsp_quake_edge *edge)
{
    put_index(out, edge->vertices[0]);
    put_index(out, edge->vertices[1]);
}

static void put_model(packer *out, const bsp_quake_model *model)
{
    const bsp_box shrunk = bsp_box_grown(model->box, -1); /* Engines grow it again. */
    const bsp_bounds bounds = bsp_bounds_around(&shrunk);
    put_floats(out, bounds.min, 3);
    put_floats(out, bounds.max, 3);
    put_floats(out, (const float[]){0, 0, 0}, 3); /* The origin. */
    for (int hull = 0; hull < BSP_QUAKE_HULLS; hull++)
        put32(out, model->headnodes[hull]);
    put32(out, 0); /* A fourth hull, which Quake does not use. */
    put32(out, model->leaf_count);
    put32(out, model->faces.first);
    put32(out, model->faces.count);
}

void bsp_quake_pack(const bsp_quake_tables *tables, bsp_quake_file *file)
{
    packer lumps[BSP_QUAKE_LUMPS];
    for (int i = 0; i < BSP_QUAKE_LUMPS; i++)
        lumps[i] = (packer){tables->arena, {0}, file->dialect == BSP_QUAKE_BSP2};

    for (uint32_t i = 0; i < tables->planes.count; i++)
        put_plane(&lumps[BSP_QUAKE_PLANES], &tables->planes.items[i]);
    for (uint32_t i = 0; i < tables->vertices.count; i++)
        put_floats(&lumps[BSP_QUAKE_VERTICES], tables->vertices.items[i].at, 3);
    for (uint32_t i = 0; i < tables->nodes.count; i++)
        put_node(&lumps[BSP_QUAKE_NODES], &tables->nodes.items[i]);
    for (uint32_t i = 0; i < tables->texinfos.count; i++)
        put_texinfo(&lumps[BSP_QUAKE_TEXINFOS], &tables->texinfos.items[i]);
    for (uint32_t i = 0; i < tables->faces.count; i++)
        put_face(&lumps[BSP_QUAKE_FACES], &tables->faces.items[i]);
    for (uint32_t i = 0; i < tables->clipnodes.count; i++)
        put_clipnode(&lumps[BSP_QUAKE_CLIPNODES], &tables->clipnodes.items[i]);
    for (uint32_t i = 0; i < tables->leaves.count; i++)
        put_leaf(&lumps[BSP_QUAKE_LEAVES], &tables->leaves.items[i]);
    for (uint32_t i = 0; i < tables->marksurfaces.count; i++)
        put_index(&lumps[BSP_QUAKE_MARKS], tables->marksurfaces.items[i]);
    for (uint32_t i = 0; i < tables->edges.count; i++)
        put_edge(&lumps[BSP_QUAKE_EDGES], &tables->edges.items[i]);
    for (uint32_t i = 0; i < tables->surfedges.count; i++)
        put32(&lumps[BSP_QUAKE_SURFEDGES], tables->surfedges.items[i]);
    for (uint32_t i = 0; i < tables->level->models.count; i++)
        put_model(&lumps[BSP_QUAKE_MODELS], &tables->models[i]);

    for (int i = 0; i < BSP_QUAKE_LUMPS; i++)
        if (lumps[i].bytes.count > 0)
            file->lumps[i] = bsp_buffer_bytes(&lumps[i].bytes);
}
