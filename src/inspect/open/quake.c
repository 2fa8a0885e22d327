/* Opens a .bsp for inspection: its trees or one of its hulls, its faces and its entities. */
#include <string.h>

#include "common/base/string_map.h"
#include "common/base/text.h"
#include "common/level/bounds.h"
#include "formats/bsp/entities.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/textures.h"
#include "formats/bsp/tree.h"
#include "inspect/open/boundary.h"
#include "inspect/open/builder.h"

#define FRAME_MARGIN 128 /* In units; more than any hull grows. */

typedef struct opener {
    bsp_arena *scratch;
    bsp_inspected *file;
    bsp_level *level;
    const bsp_quake_file *bsp;
    uint32_t *planes;       /* By the file's plane: the level's, once it has been made. */
    uint32_t first_surface; /* The level has one for each texinfo. */
    bsp_range *faces;       /* By the file's face: the level's, in the last model that had it. */
    bool *has_faces;        /* By the file's leaf: whether a copy of it has listed them. */
} opener;

static bsp_plane_ref plane_of(const opener *self, uint32_t number)
{
    const bsp_quake_plane *const plane = &self->bsp->planes.items[number];
    if (self->planes[number] == BSP_NONE)
        self->planes[number] =
            bsp_builder_plane(self->level, bsp_quake_point(plane->normal), (double)plane->distance);
    return self->planes[number];
}

static bsp_stored_node *stored_nodes(const opener *self, uint32_t count)
{
    bsp_stored_node *const stored = BSP_NEW_ZEROED(self->scratch, bsp_stored_node, count);
    for (uint32_t i = 0; i < count; i++) {
        const bool in_hull = self->file->hull > 0;
        stored[i].plane = plane_of(self, in_hull ? self->bsp->clipnodes.items[i].plane
                                                 : self->bsp->nodes.items[i].plane);
        memcpy(stored[i].children,
               in_hull ? self->bsp->clipnodes.items[i].children
                       : self->bsp->nodes.items[i].children,
               sizeof stored[i].children);
    }
    return stored;
}

static bsp_contents contents_of(bsp_quake_dialect dialect, int32_t stored)
{
    enum { FIRST_CURRENT = -9, LAST_CURRENT = -14 }; /* Half-Life's moving water. */
    static const bsp_contents by_number[] = {[-BSP_QUAKE_SOLID] = BSP_CONTENTS_SOLID,
                                             [-BSP_QUAKE_WATER] = BSP_CONTENTS_WATER,
                                             [-BSP_QUAKE_SLIME] = BSP_CONTENTS_SLIME,
                                             [-BSP_QUAKE_LAVA] = BSP_CONTENTS_LAVA,
                                             [-BSP_QUAKE_SKY] = BSP_CONTENTS_SKY};
    if (bsp_quake_is_quake2(dialect))
        return bsp_contents_of_bits((uint32_t)stored);
    if (stored <= FIRST_CURRENT && stored >= LAST_CURRENT)
        return BSP_CONTENTS_WATER;
    return stored < 0 && stored >= BSP_QUAKE_SKY ? by_number[-stored] : BSP_CONTENTS_EMPTY;
}

/* A face does not say what it bounds, so this goes by its texture. */
static bsp_contents contents_of_texinfo(const bsp_quake_file *bsp, uint32_t texinfo)
{
    enum { QUAKE2_SKY = 4, QUAKE2_WARP = 8 };
    const char *const name = bsp_quake_texture_name(bsp, texinfo);
    const uint32_t flags = bsp->texinfos.items[texinfo].flags;
    const bool is_quake2 = bsp_quake_is_quake2(bsp->dialect);
    if (is_quake2 ? flags & QUAKE2_SKY : bsp_text_starts_with(name, "sky"))
        return BSP_CONTENTS_SKY;
    if (!(is_quake2 ? flags & QUAKE2_WARP : name[0] == '*' || name[0] == '!'))
        return BSP_CONTENTS_SOLID;
    if (strstr(name, "lava"))
        return BSP_CONTENTS_LAVA;
    return strstr(name, "slime") ? BSP_CONTENTS_SLIME : BSP_CONTENTS_WATER;
}

static void add_surfaces(opener *self)
{
    self->first_surface = self->level->scene.surfaces.count;
    for (uint32_t i = 0; i < self->bsp->texinfos.count; i++) {
        if (self->file->quake3) {
            const bsp_quake3_shader *const shader = &self->file->quake3->shaders.items[i];
            const bsp_contents contents = bsp_contents_of_bits(shader->contents);
            bsp_builder_surface(self->level, shader->name, contents, NULL);
            /* The tree lacks the detail brushes, so traces must stop at the faces. */
            if (contents == BSP_CONTENTS_SOLID)
                BSP_LAST(self->level->scene.surfaces).brush = BSP_NONE;
            continue;
        }
        bsp_mapping mapping;
        for (int j = 0; j < 8; j++)
            mapping.rows[j / 4][j % 4] = (double)self->bsp->texinfos.items[i].rows[j / 4][j % 4];
        bsp_builder_surface(self->level, bsp_quake_texture_name(self->bsp, i),
                            contents_of_texinfo(self->bsp, i), &mapping);
    }
}

static bool model_has(const opener *self, uint32_t face)
{
    return self->faces[face].count > 0 &&
           self->faces[face].first >= BSP_LAST(self->level->models).faces.first;
}

/* Adds those of the model's faces in the range that it lacks, and that look along `way`. */
static uint32_t add_faces(const opener *self, bsp_range range, bsp_vec3 way)
{
    const bsp_range own = self->bsp->models.items[self->level->models.count - 1].faces;
    const uint32_t before = self->level->faces.count;
    for (uint32_t i = BSP_MAX(range.first, own.first);
         i < BSP_MIN(bsp_range_end(range), bsp_range_end(own)); i++) {
        const bsp_quake_face *const face = &self->bsp->faces.items[i];
        const uint32_t count = face->surfedges.count;
        if (count < 3 || model_has(self, i) ||
            bsp_vec3_dot(bsp_quake_face_normal(self->bsp, face), way) < 0)
            continue;
        const bsp_arena_mark mark = bsp_arena_here(self->scratch);
        bsp_vec3 *const corners = BSP_NEW(self->scratch, bsp_vec3, count);
        for (uint32_t j = 0; j < count; j++)
            corners[j] = bsp_quake_face_corner(self->bsp, face, (count - j) % count);
        self->faces[i] = (bsp_range){self->level->faces.count, 1};
        bsp_builder_face(self->file, i, plane_of(self, face->plane) ^ (face->side != 0),
                         self->first_surface + face->texinfo, corners, count);
        bsp_arena_rewind(self->scratch, mark);
    }
    return self->level->faces.count - before;
}

static void add_model_faces(const opener *self, const bsp_quake_model *stored)
{
    bsp_level *const level = self->level;
    const bsp_range nodes = BSP_LAST(level->models).nodes;
    for (uint32_t i = nodes.first; i < bsp_range_end(nodes); i++) {
        bsp_node *const node = &level->nodes.items[i];
        const bsp_range faces = self->bsp->nodes.items[self->file->numbers.nodes.items[i]].faces;
        node->first_face = level->faces.count;
        for (uint32_t side = 0; side < 2; side++)
            node->face_counts[side] = add_faces(
                self, faces, bsp_plane_normal(bsp_level_planes(level), node->plane ^ side));
    }
    add_faces(self, stored->faces, bsp_vec3_of(0, 0, 0)); /* Any that no node holds. */
}

static void fill_leaf(const opener *self, bsp_leaf *leaf, uint32_t *number)
{
    if (self->file->hull > 0) {
        leaf->contents = contents_of(self->bsp->dialect, -1 - (int32_t)*number);
        *number = BSP_NONE;
        return;
    }
    bsp_level *const level = self->level;
    const bsp_quake_leaf *const stored = &self->bsp->leaves.items[*number];
    leaf->contents = contents_of(self->bsp->dialect, stored->contents);
    leaf->faces.first = level->leaf_faces.count;
    for (uint32_t i = 0; i < stored->marksurfaces.count && !self->has_faces[*number]; i++) {
        const uint32_t face = self->bsp->marksurfaces.items[stored->marksurfaces.first + i];
        for (uint32_t j = 0; model_has(self, face) && j < self->faces[face].count; j++)
            BSP_PUSH(level->scene.arena, level->leaf_faces, self->faces[face].first + j);
    }
    leaf->faces.count = level->leaf_faces.count - leaf->faces.first;
    self->has_faces[*number] = true;
}

/* Around its faces, and around its stored bounds if they are sane, since those take in its clip
 * brushes. */
static bsp_box frame_of(const opener *self, const bsp_quake_model *model, const bsp_box *all)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = model->faces.first; i < bsp_range_end(model->faces); i++) {
        const bsp_box face = bsp_quake_face_box(self->bsp, &self->bsp->faces.items[i]);
        bsp_box_add_box(&box, &face);
    }
    const bsp_box stored = bsp_box_of_bounds(&model->bounds);
    const bsp_box room = bsp_box_grown(*all, 1024);
    if (bsp_box_holds(&room, stored.min) && bsp_box_holds(&room, stored.max)) {
        bsp_box_add(&box, stored.min);
        bsp_box_add(&box, stored.max);
    }
    return bsp_box_grown(bsp_box_is_empty(&box) ? *all : box, FRAME_MARGIN);
}

static bsp_status add_models(const opener *self, const bsp_box *all, bsp_error *err)
{
    const uint32_t hull = self->file->hull;
    const uint32_t count = hull > 0 ? self->bsp->clipnodes.count : self->bsp->nodes.count;
    bsp_stored_node *const nodes = stored_nodes(self, count);
    for (uint32_t i = 0; i < self->bsp->models.count; i++) {
        const bsp_quake_model *const model = &self->bsp->models.items[i];
        const bsp_box frame = frame_of(self, model, all);
        const int32_t root = hull > 0 ? bsp_quake_hull_root(self->bsp, i, hull) : model->heads[0];
        const bsp_status status = bsp_builder_model(self->file, nodes, count, root, &frame, err);
        if (status != BSP_OK)
            return status;
        if (self->file->quake3)
            bsp_add_quake3_faces(self->file, self->first_surface, self->faces);
        else if (hull == 0)
            add_model_faces(self, model);
        const bsp_range leaves = BSP_LAST(self->level->models).leaves;
        for (uint32_t j = leaves.first; j < bsp_range_end(leaves); j++)
            fill_leaf(self, &self->level->leaves.items[j], &self->file->numbers.leaves.items[j]);
    }
    return BSP_OK;
}

static void add_entity(const opener *self, const bsp_quake_entity *entity)
{
    const char *const classname = bsp_quake_value(entity, "classname");
    const uint32_t model =
        self->level->scene.entities.count == 0 ? 0 : bsp_quake_entity_model(entity);
    bsp_vec3 origin;
    bsp_builder_entity(self->level, classname ? classname : "",
                       bsp_quake_entity_origin(entity, &origin) ? &origin : NULL,
                       model < self->bsp->models.count ? model : BSP_NONE);
    const bsp_quake_pair *const pairs = entity->pairs.items;
    bsp_string_map last = {0};
    for (uint32_t i = entity->pairs.count; i-- > 0;)
        bsp_string_map_add(self->scratch, &last, pairs[i].key, i);
    for (uint32_t i = 0; i < entity->pairs.count; i++)
        if (bsp_string_map_find(&last, pairs[i].key) == i)
            bsp_builder_pair(self->level, pairs[i].key, pairs[i].value);
}

static bsp_status add_entities(const opener *self, bsp_error *err)
{
    bsp_quake_entities entities;
    const bsp_status status =
        bsp_quake_parse_entities(self->scratch, self->bsp->entity_text, &entities, err);
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    for (uint32_t i = 0; i < entities.count; i++, bsp_arena_rewind(self->scratch, mark))
        add_entity(self, &entities.items[i]);
    return status;
}

static bsp_status read_file(bsp_arena *arena, bsp_inspected *file, bsp_error *err)
{
    if (file->kind == BSP_INSPECTED_QUAKE3) {
        bsp_quake3_file *const quake3 = BSP_NEW(arena, bsp_quake3_file, 1);
        file->quake3 = quake3;
        file->quake = &quake3->tree;
        file->format = "quake3";
        file->level.tree = BSP_TREE_SECTOR; /* Its leaves hold its faces. */
        return bsp_quake3_read(arena, file->bytes, quake3, err);
    }
    bsp_quake_file *const bsp = BSP_NEW(arena, bsp_quake_file, 1);
    file->quake = bsp;
    const bsp_status status = bsp_quake_read(arena, file->bytes, bsp, err);
    if (status != BSP_OK)
        return status;
    file->format = bsp_quake_dialect_name(bsp->dialect);
    if (file->hull < bsp_quake_hull_count(bsp->dialect))
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "a %s file has no hull %u; the last is %u",
                    file->format, file->hull, bsp_quake_hull_count(bsp->dialect) - 1);
}

bsp_status bsp_open_quake(bsp_arena *arena, bsp_inspected *file, bsp_error *err)
{
    bsp_status status = read_file(arena, file, err);
    if (status != BSP_OK)
        return status;
    const bsp_quake_file *const bsp = file->quake;
    bsp_box all = bsp->vertices.count > 0 ? bsp_box_empty() : (bsp_box){0};
    for (uint32_t i = 0; i < bsp->vertices.count; i++)
        bsp_box_add(&all, bsp_quake_point(bsp->vertices.items[i].at));
    status = bsp_builder_start(arena, file, BSP_SOURCE_MAP, &all, err);
    if (status != BSP_OK)
        return status;

    bsp_arena *const scratch = bsp_arena_child(arena);
    opener self = {scratch,
                   file,
                   &file->level,
                   bsp,
                   .planes = bsp_alloc_nones(scratch, bsp->planes.count),
                   .faces = BSP_NEW_ZEROED(scratch, bsp_range, bsp->faces.count),
                   .has_faces = BSP_NEW_ZEROED(scratch, bool, bsp->leaves.count)};
    add_surfaces(&self);
    status = add_models(&self, &all, err);
    if (status == BSP_OK)
        status = add_entities(&self, err);
    bsp_arena_free(scratch);
    if (status != BSP_OK)
        return status;
    if (file->hull > 0) {
        *file = bsp_boundary_of(arena, file);
        return BSP_OK;
    }
    bsp_add_bounds(&file->level);
    return bsp_add_quake_pvs(file, err);
}
