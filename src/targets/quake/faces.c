#include "targets/quake/faces.h"

#include "targets/quake/slivers.h"
#include "targets/quake/subdivide.h"

enum { MOST_CORNERS = 48 }; /* Engines have room for 60 or 64, and clipping adds some. */

typedef struct face_builder {
    bsp_quake_tables *tables;
    bsp_arena *scratch;
    bsp_hash_index edge_index; /* Of the current model. */
    bsp_indices users;         /* By edge: the level's face that has it alone, or BSP_NONE. */
    const uint8_t *contents;   /* By face of the level: what it looks into. */
    uint32_t most_corners;
} face_builder;

static const uint8_t *contents_in_front(bsp_arena *arena, const bsp_level *level)
{
    uint8_t *const contents = BSP_NEW_ZEROED(arena, uint8_t, level->faces.count);
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        for (uint32_t j = leaf->faces.first; j < bsp_range_end(leaf->faces); j++)
            contents[level->leaf_faces.items[j]] = (uint8_t)leaf->contents;
    }
    return contents;
}

/* A software renderer lets an edge serve two faces of one model, once each way. It draws them
 * wrongly if one is the inside of a surface and the other the outside. */
static bool may_share_edge(const face_builder *self, uint32_t a, uint32_t b)
{
    const bsp_face *const faces = self->tables->level->faces.items;
    return !self->tables->options->quake.no_edge_reuse && self->contents[a] == self->contents[b] &&
           faces[a].plane != bsp_plane_flip(faces[b].plane);
}

static int32_t surfedge_for(face_builder *self, uint32_t face, uint32_t from, uint32_t to)
{
    bsp_quake_tables *const tables = self->tables;
    bsp_hash_probe probe =
        bsp_hash_find(&self->edge_index, bsp_hash_mix(bsp_hash_mix(0, to), from));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;) {
        const uint32_t *const ends = tables->file.edges.items[i].vertices;
        if (ends[0] == to && ends[1] == from && self->users.items[i] != BSP_NONE &&
            may_share_edge(self, self->users.items[i], face)) {
            self->users.items[i] = BSP_NONE;
            return -(int32_t)i;
        }
    }
    bsp_hash_add(self->scratch, &self->edge_index, bsp_hash_mix(bsp_hash_mix(0, from), to),
                 tables->file.edges.count);
    BSP_PUSH(self->scratch, self->users, face);
    BSP_PUSH(tables->arena, tables->file.edges, (bsp_quake_edge){{from, to}});
    return (int32_t)tables->file.edges.count - 1;
}

static bsp_vec3 corner_of(const face_builder *self, bsp_quake_ring ring, uint32_t corner)
{
    return bsp_quake_point(
        self->tables->file.vertices.items[ring.vertices[corner % ring.count]].at);
}

static void add_face(face_builder *self, bsp_quake_ring ring, uint32_t first, uint32_t texinfo)
{
    bsp_quake_tables *const tables = self->tables;
    const bsp_plane_ref plane = tables->level->faces.items[ring.face].plane;
    const bsp_quake_face face = {
        .plane = bsp_quake_plane_of(tables, &tables->level->scene, plane),
        .side = bsp_plane_is_flipped(plane),
        .surfedges = {tables->file.surfedges.count, ring.count},
        .texinfo = texinfo,
        .styles = {BSP_QUAKE_NO_STYLE, BSP_QUAKE_NO_STYLE, BSP_QUAKE_NO_STYLE, BSP_QUAKE_NO_STYLE},
        .lightmap = BSP_NONE};
    bsp_box box = bsp_box_empty();
    for (uint32_t i = first; i < first + ring.count; i++) {
        const int32_t surfedge = surfedge_for(self, ring.face, ring.vertices[i % ring.count],
                                              ring.vertices[(i + 1) % ring.count]);
        BSP_PUSH(tables->arena, tables->file.surfedges, surfedge);
        bsp_box_add(&box, corner_of(self, ring, i));
    }
    BSP_PUSH(tables->arena, tables->file.faces, face);
    BSP_PUSH(tables->arena, tables->face_boxes, box);
}

static double doubled_area(const face_builder *self, bsp_quake_ring ring, uint32_t first,
                           uint32_t last)
{
    const bsp_vec3 apex = corner_of(self, ring, first);
    double area = 0;
    for (uint32_t i = first + 1; i < last; i++)
        area += bsp_vec3_length(bsp_vec3_cross(bsp_vec3_sub(corner_of(self, ring, i), apex),
                                               bsp_vec3_sub(corner_of(self, ring, i + 1), apex)));
    return area;
}

/* Most corners may lie along one edge, so cut along the chord whose smaller part is largest. */
static void split_in_half(const face_builder *self, bsp_quake_ring ring, bsp_quake_rings *out)
{
    const uint32_t half = ring.count / 2;
    uint32_t best = 0;
    double most = 0;
    for (uint32_t i = 0; i < ring.count; i++) {
        const double lesser = fmin(doubled_area(self, ring, i, i + half),
                                   doubled_area(self, ring, i + half, i + ring.count));
        best = lesser > most ? i : best;
        most = fmax(most, lesser);
    }
    uint32_t *const rotated = BSP_NEW(self->scratch, uint32_t, ring.count + 1);
    for (uint32_t i = 0; i < ring.count; i++)
        rotated[i] = ring.vertices[(best + i) % ring.count];
    rotated[ring.count] = ring.vertices[best];
    BSP_PUSH(self->scratch, *out, (bsp_quake_ring){rotated, half + 1, ring.face});
    BSP_PUSH(self->scratch, *out,
             (bsp_quake_ring){rotated + half, ring.count - half + 1, ring.face});
}

/* Rounding can make a tiny edge double back, which counts too. */
static bool is_straight(const face_builder *self, bsp_quake_ring ring, uint32_t corner)
{
    const double least_height = 0x1p-8; /* In units; more than floats bend an edge. */
    const bsp_vec3 at = corner_of(self, ring, corner);
    const bsp_vec3 in = bsp_vec3_sub(at, corner_of(self, ring, corner + ring.count - 1));
    const bsp_vec3 out = bsp_vec3_sub(corner_of(self, ring, corner + 1), at);
    const double turn = bsp_vec3_length(bsp_vec3_cross(in, out));
    return turn <= fabs(bsp_vec3_dot(in, out)) &&
           turn <= least_height * bsp_vec3_length(bsp_vec3_add(in, out));
}

static bool follows_axial_edge(const face_builder *self, bsp_quake_ring ring, uint32_t corner)
{
    const bsp_vec3 edge =
        bsp_vec3_sub(corner_of(self, ring, corner), corner_of(self, ring, corner + ring.count - 1));
    return (edge.x != 0) + (edge.y != 0) + (edge.z != 0) == 1;
}

/* Engines draw a face as a fan from its first corner, and a triangle with no area sparkles.
 * Returns a corner that gives none, or BSP_NONE if the ring must be divided for that.
 *
 * A light tool's rays can slip through a fan's closing edge, and whole rows of them meet an axial
 * one exactly, so an oblique closing edge is preferred. */
static uint32_t choose_apex(const face_builder *self, bsp_quake_ring ring)
{
    uint32_t apex = BSP_NONE;
    uint32_t bends = 0;
    for (uint32_t i = 0; i < ring.count; i++) {
        if (is_straight(self, ring, i + 1))
            continue;
        bends++;
        if (is_straight(self, ring, i + ring.count - 1))
            continue;
        if (!follows_axial_edge(self, ring, i))
            return i;
        apex = BSP_MIN(apex, i);
    }
    return apex == BSP_NONE && bends < 3 ? 0 : apex; /* Nothing helps a sliver. */
}

static void add_ring(face_builder *self, bsp_quake_ring ring, uint32_t texinfo)
{
    bsp_quake_rings pending = {0};
    for (;; ring = BSP_POP(pending)) {
        const uint32_t apex = ring.count > self->most_corners ? BSP_NONE : choose_apex(self, ring);
        if (apex == BSP_NONE)
            split_in_half(self, ring, &pending);
        else
            add_face(self, ring, apex, texinfo);
        if (pending.count == 0)
            return;
    }
}

bsp_status bsp_quake_add_faces(bsp_quake_tables *tables, const uint32_t *texinfos,
                               const uint32_t **starts, bsp_error *err)
{
    const bsp_level *const level = tables->level;
    const uint32_t asked = tables->options->quake.most_corners;
    face_builder self = {.tables = tables,
                         .scratch = bsp_arena_child(tables->arena),
                         .most_corners = asked > 0 ? BSP_MIN(asked, MOST_CORNERS) : MOST_CORNERS};
    self.contents = contents_in_front(self.scratch, level);
    bsp_quake_rings rings = {0};
    const bsp_status status = bsp_quake_subdivide(tables, self.scratch, texinfos, &rings, err);
    if (status != BSP_OK)
        return status;
    rings = bsp_quake_remove_slivers(tables, self.scratch, rings);

    /* Edge 0 could not be reversed, so it is not used. */
    BSP_PUSH(tables->arena, tables->file.edges, (bsp_quake_edge){{0, 0}});
    BSP_PUSH(self.scratch, self.users, BSP_NONE);
    uint32_t *const firsts = BSP_NEW(tables->arena, uint32_t, (size_t)level->faces.count + 1);
    uint32_t next = 0;
    for (uint32_t model = 0; model < level->models.count; model++) {
        const bsp_range faces = level->models.items[model].faces;
        self.edge_index = (bsp_hash_index){0};
        for (uint32_t face = faces.first; face < bsp_range_end(faces); face++) {
            firsts[face] = tables->file.faces.count;
            for (; next < rings.count && rings.items[next].face == face; next++)
                add_ring(&self, rings.items[next], texinfos[face]);
        }
    }
    firsts[level->faces.count] = tables->file.faces.count;
    *starts = firsts;
    bsp_arena_free(self.scratch);
    return BSP_OK;
}
