#include "formats/bsp/validate.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/bytes.h"
#include "formats/bsp/layout.h"

typedef struct validator {
    bsp_arena *arena, *scratch;
    const bsp_quake_file *file;
    uint32_t most;
    bsp_quake_damages damages;
    bsp_quake_lump lump; /* These two say what is being checked. */
    uint32_t record;
    uint64_t listed; /* The lengths of the lump's ranges so far. */
} validator;

BSP_PRINTF(2, 3) static void report(validator *self, const char *format, ...)
{
    if (self->damages.count >= self->most)
        return;
    enum { LONGEST_CAUSE = 128 };
    char *const cause = BSP_NEW(self->arena, char, LONGEST_CAUSE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, LONGEST_CAUSE, format, arguments);
    va_end(arguments);
    BSP_PUSH(self->arena, self->damages, (bsp_quake_damage){self->lump, self->record, cause});
}

static bool check_index(validator *self, const char *what, uint32_t index, uint32_t count)
{
    if (index >= count)
        report(self, "%s %u is out of range: there are %u", what, index, count);
    return index < count;
}

static void check_range(validator *self, const char *what, bsp_range range, uint32_t count)
{
    const uint64_t most_listed = 64 * (uint64_t)count + (1 << 20);
    if (range.count > 0 && (uint64_t)range.first + range.count > count)
        report(self, "%u %s from number %u are out of range: there are %u", range.count, what,
               range.first, count);
    else if ((self->listed += range.count) > most_listed + 64 * (uint64_t)self->record)
        report(self, "its %s are listed over and over by other records", what);
}

static void check_finite(validator *self, const char *what, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) {
            report(self, "its %s is not a finite number", what);
            return;
        }
}

static void check_child(validator *self, int32_t child)
{
    if (child >= 0)
        check_index(self, "node", (uint32_t)child, self->file->nodes.count);
    else
        check_index(self, "leaf", (uint32_t)(-1 - child), self->file->leaves.count);
}

static void check_clip_child(validator *self, int32_t child)
{
    enum { LEAST_CONTENTS = -16 }; /* Half-Life's ladder. */
    if (child >= 0)
        check_index(self, "clipnode", (uint32_t)child, self->file->clipnodes.count);
    else if (child < LEAST_CONTENTS)
        report(self, "child %d is neither a clipnode nor contents", child);
}

static void check_model(validator *self, const bsp_quake_model *model)
{
    const bsp_quake_file *const file = self->file;
    check_child(self, model->heads[0]);
    /* A file compiled without hulls has heads of 0 all the same. */
    for (uint32_t hull = 1; hull < bsp_quake_hull_count(file->dialect); hull++)
        if (file->clipnodes.count > 0)
            check_clip_child(self, model->heads[hull]);
    check_range(self, "faces", model->faces, file->faces.count);
    if (self->record == 0)
        check_index(self, "its last leaf", model->visleafs, file->leaves.count);
}

static void check_leaf(validator *self, const bsp_quake_leaf *leaf)
{
    const bsp_quake_file *const file = self->file;
    check_range(self, "marksurfaces", leaf->marksurfaces, file->marksurfaces.count);
    check_range(self, "leafbrushes", leaf->brushes, file->leaf_brushes.count);
    if (bsp_quake_is_quake2(file->dialect)) {
        /* Before vis has run, nothing says how many clusters there are. */
        const uint32_t clusters = file->visibility.size >= 4
                                      ? bsp_load32(file->visibility.data)
                                      : BSP_MAX(2 * file->leaves.count, UINT16_MAX);
        if (leaf->cluster != BSP_NONE)
            check_index(self, "cluster", leaf->cluster, clusters);
    } else if (file->visibility.size > 0 && leaf->visibility != BSP_NONE && self->record > 0 &&
               file->models.count > 0 && self->record <= file->models.items[0].visleafs) {
        check_index(self, "visibility byte", leaf->visibility, (uint32_t)file->visibility.size);
    }
}

static void check_record(validator *self)
{
    const bsp_quake_file *const file = self->file;
    const uint32_t i = self->record;
    switch (self->lump) {
    case BSP_QUAKE_PLANES:
        check_finite(self, "normal", file->planes.items[i].normal, 3);
        check_finite(self, "distance", &file->planes.items[i].distance, 1);
        break;
    case BSP_QUAKE_VERTICES:
        check_finite(self, "position", file->vertices.items[i].at, 3);
        break;
    case BSP_QUAKE_NODES:
        check_index(self, "plane", file->nodes.items[i].plane, file->planes.count);
        check_child(self, file->nodes.items[i].children[0]);
        check_child(self, file->nodes.items[i].children[1]);
        check_range(self, "faces", file->nodes.items[i].faces, file->faces.count);
        break;
    case BSP_QUAKE_TEXINFOS:
        if (file->textures.count > 0)
            check_index(self, "texture", file->texinfos.items[i].texture, file->textures.count);
        break;
    case BSP_QUAKE_FACES:
        check_index(self, "plane", file->faces.items[i].plane, file->planes.count);
        check_index(self, "texinfo", file->faces.items[i].texinfo, file->texinfos.count);
        check_range(self, "surfedges", file->faces.items[i].surfedges, file->surfedges.count);
        break;
    case BSP_QUAKE_CLIPNODES:
        check_index(self, "plane", file->clipnodes.items[i].plane, file->planes.count);
        check_clip_child(self, file->clipnodes.items[i].children[0]);
        check_clip_child(self, file->clipnodes.items[i].children[1]);
        break;
    case BSP_QUAKE_LEAVES:
        check_leaf(self, &file->leaves.items[i]);
        break;
    case BSP_QUAKE_MARKSURFACES:
        check_index(self, "face", file->marksurfaces.items[i], file->faces.count);
        break;
    case BSP_QUAKE_EDGES:
        /* Edge 0 is a placeholder, which even a file without vertices has. */
        for (int end = 0; end < 2 && (i > 0 || file->surfedges.count > 0); end++)
            check_index(self, "vertex", file->edges.items[i].vertices[end], file->vertices.count);
        break;
    case BSP_QUAKE_SURFEDGES:
        check_index(self, "edge", (uint32_t)imaxabs(file->surfedges.items[i]), file->edges.count);
        break;
    case BSP_QUAKE_MODELS:
        check_model(self, &file->models.items[i]);
        break;
    case BSP_QUAKE_LEAF_BRUSHES:
        check_index(self, "brush", file->leaf_brushes.items[i], file->brushes.count);
        break;
    case BSP_QUAKE_BRUSHES:
        check_range(self, "brushsides", file->brushes.items[i].sides, file->brush_sides.count);
        break;
    case BSP_QUAKE_BRUSH_SIDES:
        check_index(self, "plane", file->brush_sides.items[i].plane, file->planes.count);
        if (file->brush_sides.items[i].texinfo != BSP_NONE)
            check_index(self, "texinfo", file->brush_sides.items[i].texinfo, file->texinfos.count);
        break;
    case BSP_QUAKE_AREAS:
        check_range(self, "areaportals", file->areas.items[i].portals, file->area_portals.count);
        break;
    case BSP_QUAKE_AREA_PORTALS:
        if (i > 0) /* The first is a placeholder. */
            check_index(self, "area", file->area_portals.items[i].other_area, file->areas.count);
        break;
    default:
        break;
    }
}

/* With one parent to a node and none to a head, all that a head leads to is a tree. */
static void check_node_trees(validator *self)
{
    const bsp_quake_file *const file = self->file;
    bool *const taken = BSP_NEW_ZEROED(self->scratch, bool, file->nodes.count);
    for (uint32_t i = 0; i < file->models.count; i++)
        if ((uint32_t)file->models.items[i].heads[0] < file->nodes.count)
            taken[file->models.items[i].heads[0]] = true;
    self->lump = BSP_QUAKE_NODES;
    for (self->record = 0; self->record < file->nodes.count; self->record++)
        for (int side = 0; side < 2; side++) {
            const uint32_t child = (uint32_t)file->nodes.items[self->record].children[side];
            if (child >= file->nodes.count)
                continue;
            if (taken[child])
                report(self, "node %u is already a head or a child, so the nodes make no tree",
                       child);
            taken[child] = true;
        }
}

/* A depth-first search, in which a child that is still on the path closes a cycle. */
static void check_clipnode_cycles(validator *self)
{
    enum { UNSEEN, AT_FRONT, AT_BACK, AT_END, DONE };
    const uint32_t count = self->file->clipnodes.count;
    uint8_t *const states = BSP_NEW_ZEROED(self->scratch, uint8_t, count);
    bsp_indices path = {0};
    self->lump = BSP_QUAKE_CLIPNODES;
    for (uint32_t root = 0; root < count; root++) {
        if (states[root] != UNSEEN)
            continue;
        states[root] = AT_FRONT;
        BSP_PUSH(self->scratch, path, root);
        while (path.count > 0) {
            self->record = BSP_LAST(path);
            const int state = states[self->record]++;
            if (state == AT_END) {
                path.count--;
                continue;
            }
            const uint32_t child =
                (uint32_t)self->file->clipnodes.items[self->record].children[state - AT_FRONT];
            if (child >= count || states[child] == DONE)
                continue;
            if (states[child] != UNSEEN) {
                report(self, "clipnode %u is both above and below it", child);
                continue;
            }
            states[child] = AT_FRONT;
            BSP_PUSH(self->scratch, path, child);
        }
    }
}

/* Quake 2's visibility begins with a count of clusters, and the offsets of two rows for each. */
static void check_visibility_header(validator *self)
{
    const bsp_bytes lump = self->file->visibility;
    self->lump = BSP_QUAKE_VISIBILITY;
    self->record = 0;
    if (lump.size < 4 || bsp_load32(lump.data) > (lump.size - 4) / 8) {
        report(self, "its table of clusters runs past the end of the lump");
        return;
    }
    for (size_t row = 0; row < 2 * (size_t)bsp_load32(lump.data); row++) {
        self->record = (uint32_t)(row / 2);
        check_index(self, "byte", bsp_load32(lump.data + 4 + 4 * row), (uint32_t)lump.size);
    }
}

bsp_quake_damages bsp_quake_find_damage(bsp_arena *arena, const bsp_quake_file *file, uint32_t most)
{
    validator self = {arena, bsp_arena_child(arena), file, most, .lump = BSP_QUAKE_MODELS};
    if (file->models.count == 0)
        report(&self, "the world is missing: the file has no models");
    if (bsp_quake_is_quake2(file->dialect) && file->visibility.size > 0)
        check_visibility_header(&self);
    for (self.lump = 0; self.lump < BSP_QUAKE_LUMPS; self.lump++) {
        const bool has_records = bsp_quake_record_size(file->dialect, self.lump) > 1;
        const uint32_t count = has_records ? bsp_quake_record_count(file, self.lump) : 0;
        self.listed = 0;
        for (self.record = 0; self.record < count; self.record++)
            check_record(&self);
    }
    check_node_trees(&self);
    check_clipnode_cycles(&self);
    bsp_arena_free(self.scratch);
    return self.damages;
}

bsp_status bsp_quake_validate(bsp_arena *arena, const bsp_quake_file *file, bsp_error *err)
{
    const bsp_quake_damages damages = bsp_quake_find_damage(arena, file, 1);
    if (damages.count == 0)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "the .bsp is damaged: the lump of %s, record %u: %s",
                    bsp_quake_lump_name(damages.items[0].lump), damages.items[0].record,
                    damages.items[0].cause);
}
