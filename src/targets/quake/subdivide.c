#include "targets/quake/subdivide.h"

/* In texels. A face stays a little under the limit, so that no way of rounding takes it over. */
#define SNAP 0.125 /* A cut goes through a vertex that is this near. */
#define MARGIN 0.25

enum { USUAL_TEXELS = 240, MOST_RINGS = 1 << 21 };

typedef struct subdivider {
    bsp_quake_tables *tables;
    bsp_arena *arena;
    double most_texels;
    bsp_hash_index vertex_index;
    bsp_edge_cuts cuts;
    bsp_indices ring; /* Reused. */
} subdivider;

static uint32_t vertex_at(subdivider *self, bsp_vec3 point)
{
    /* Adding zero turns -0 into 0. */
    const bsp_quake_vertex vertex = {
        {(float)point.x + 0.0F, (float)point.y + 0.0F, (float)point.z + 0.0F}};
    return BSP_INTERN(self->tables->arena, self->tables->file.vertices, &self->vertex_index,
                      &vertex);
}

static bsp_vec3 point_of(const subdivider *self, uint32_t vertex)
{
    return bsp_vertex_point(&self->tables->file, vertex);
}

static double texel_of(const subdivider *self, const float row[4], uint32_t vertex)
{
    return bsp_vec3_dot(bsp_quake_point(row), point_of(self, vertex)) + (double)row[3];
}

/* Corners that round to one point become one. */
static bsp_quake_ring ring_of_face(subdivider *self, uint32_t number)
{
    const bsp_level *const level = self->tables->level;
    const bsp_face *const face = &level->faces.items[number];
    for (uint32_t i = face->corners.count; i-- > 0;) {
        const uint32_t vertex = vertex_at(self, bsp_face_point(level, face, i));
        if (self->ring.count == 0 || vertex != BSP_LAST(self->ring))
            BSP_PUSH(self->arena, self->ring, vertex);
    }
    if (self->ring.count > 1 && self->ring.items[0] == BSP_LAST(self->ring))
        self->ring.count--;
    return bsp_take_ring(self->arena, &self->ring, number);
}

typedef struct extent {
    double least, most;
    uint32_t lowest; /* The corner that has the least. */
} extent;

static extent extent_of(const subdivider *self, bsp_quake_ring ring, const float row[4])
{
    extent found = {HUGE_VAL, -HUGE_VAL, 0};
    for (uint32_t i = 0; i < ring.count; i++) {
        const double texel = texel_of(self, row, ring.vertices[i]);
        found.lowest = texel < found.least ? i : found.lowest;
        found.least = fmin(found.least, texel);
        found.most = fmax(found.most, texel);
    }
    return found;
}

/* Any cut that leaves the fewest strips will do. One through a vertex saves making a new one. */
static double choose_cut(const subdivider *self, bsp_quake_ring ring, const float row[4],
                         extent span)
{
    const double strip = self->most_texels - 2 * MARGIN;
    const double strips = ceil((span.most - span.least) / strip);
    const double earliest = fmax(span.most - (strips - 1) * strip, span.least + 1);
    const double latest = fmin(span.least + strip, span.most - 1);
    for (uint32_t i = 0; i < ring.count; i++) {
        const double texel = texel_of(self, row, ring.vertices[i]);
        if (texel >= earliest && texel <= latest)
            return texel;
    }
    const double even = round(span.least + (span.most - span.least) / strips);
    return fmax(earliest, fmin(even, latest));
}

static bsp_quake_ring part_of(subdivider *self, bsp_quake_ring ring, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i != to; i = bsp_ring_next(i, ring.count))
        BSP_PUSH(self->arena, self->ring, ring.vertices[i]);
    BSP_PUSH(self->arena, self->ring, ring.vertices[to]);
    return bsp_take_ring(self->arena, &self->ring, ring.face);
}

/* Returns false if floats are too coarse for the cut. */
static bool cut_ring(subdivider *self, bsp_quake_ring ring, const float row[4], double at,
                     bsp_quake_ring parts[2])
{
    for (uint32_t i = 0; i < ring.count; i++) {
        const uint32_t a = ring.vertices[i];
        const uint32_t b = ring.vertices[bsp_ring_next(i, ring.count)];
        const double from = texel_of(self, row, a) - at;
        const double to = texel_of(self, row, b) - at;
        if (fmin(from, to) < -SNAP && fmax(from, to) > SNAP)
            bsp_cut_edge(&self->cuts, a, b,
                         vertex_at(self, bsp_vec3_lerp(point_of(self, a), point_of(self, b),
                                                       from / (from - to))));
    }
    ring = bsp_ring_with_cuts(&self->cuts, ring);

    /* Walk both ways from the lowest corner, to the first that reaches the cut. */
    const uint32_t lowest = extent_of(self, ring, row).lowest;
    uint32_t ends[2] = {lowest, lowest};
    for (int forward = 0; forward < 2; forward++)
        while (texel_of(self, row, ring.vertices[ends[forward]]) < at - SNAP)
            ends[forward] =
                (forward ? bsp_ring_next : bsp_ring_previous)(ends[forward], ring.count);
    parts[0] = part_of(self, ring, ends[0], ends[1]);
    parts[1] = part_of(self, ring, ends[1], ends[0]);
    return parts[0].count >= 3 && parts[1].count >= 3;
}

static bool cut_if_too_large(subdivider *self, bsp_quake_ring ring,
                             const bsp_quake_texinfo *texinfo, bsp_quake_ring parts[2])
{
    for (int axis = 0; axis < 2 && !(texinfo->flags & BSP_QUAKE_TEXINFO_SPECIAL); axis++) {
        const float *const row = texinfo->rows[axis];
        const extent span = extent_of(self, ring, row);
        if (span.most - span.least > self->most_texels - MARGIN) {
            ring = bsp_ring_with_cuts(&self->cuts, ring);
            return cut_ring(self, ring, row, choose_cut(self, ring, row, span), parts);
        }
    }
    return false;
}

/* From its area in texels, so that a hopeless face is refused before the work of cutting it. */
static double fewest_parts(const subdivider *self, bsp_quake_ring ring,
                           const bsp_quake_texinfo *texinfo)
{
    const float *const s = texinfo->rows[0];
    const float *const t = texinfo->rows[1];
    double doubled = 0;
    for (uint32_t i = 0; i < ring.count && !(texinfo->flags & BSP_QUAKE_TEXINFO_SPECIAL); i++) {
        const uint32_t a = ring.vertices[i];
        const uint32_t b = ring.vertices[bsp_ring_next(i, ring.count)];
        doubled += (texel_of(self, s, a) + texel_of(self, s, b)) *
                   (texel_of(self, t, b) - texel_of(self, t, a));
    }
    return fabs(doubled) / 2 / self->most_texels / self->most_texels;
}

static bsp_status refuse_face(const bsp_level *level, uint32_t face, bsp_error *err)
{
    const bsp_surface *const surface =
        &level->scene.surfaces.items[level->faces.items[face].surface];
    return bsp_fail(err, BSP_BAD_INPUT,
                    bsp_scene_place(&level->scene, surface->object, surface->line),
                    "cutting this face to the size of a lightmap takes the level past %d faces; "
                    "give its texture a larger scale",
                    MOST_RINGS);
}

bsp_status bsp_quake_subdivide(bsp_quake_tables *tables, bsp_arena *arena, const uint32_t *texinfos,
                               bsp_quake_rings *rings, bsp_error *err)
{
    const bsp_level *const level = tables->level;
    const double asked = tables->options->quake.most_texels;
    subdivider self = {tables, arena, .most_texels = asked > 0 ? asked : USUAL_TEXELS,
                       .cuts = {.arena = arena, .file = &tables->file}};
    bsp_hash_reserve(tables->arena, &self.vertex_index, level->vertices.count);
    bsp_quake_rings pending = {0};
    for (uint32_t face = 0; face < level->faces.count; face++) {
        if (texinfos[face] == BSP_NONE)
            continue;
        const bsp_quake_texinfo *const texinfo = &tables->file.texinfos.items[texinfos[face]];
        BSP_PUSH(arena, pending, ring_of_face(&self, face));
        if (rings->count + fewest_parts(&self, BSP_LAST(pending), texinfo) >= MOST_RINGS)
            return refuse_face(level, face, err);
        while (pending.count > 0) {
            const bsp_quake_ring ring = BSP_POP(pending);
            bsp_quake_ring parts[2];
            if (rings->count + pending.count >= MOST_RINGS)
                return refuse_face(level, face, err);
            if (cut_if_too_large(&self, ring, texinfo, parts)) {
                BSP_PUSH(arena, pending, parts[1]);
                BSP_PUSH(arena, pending, parts[0]);
            } else if (ring.count >= 3) {
                BSP_PUSH(arena, *rings, ring);
            }
        }
    }
    for (uint32_t i = 0; i < rings->count; i++)
        rings->items[i] = bsp_ring_with_cuts(&self.cuts, rings->items[i]);
    return BSP_OK;
}
