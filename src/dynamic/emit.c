#include "dynamic/emit.h"

#include "common/base/sort.h"
#include "tree/faces.h"
#include "tree/output.h"

static void append_face(const bsp_merged *merged, bsp_level *level)
{
    bsp_arena *const arena = level->scene.arena;
    const bsp_polygon *const outline = merged->polygon;
    bsp_add_face(merged, level);
    BSP_LAST(level->faces).corners = (bsp_range){level->face_corners.count, outline->count};
    for (uint32_t i = 0; i < outline->count; i++) {
        BSP_PUSH(arena, level->face_corners, level->vertices.count);
        BSP_PUSH(arena, level->vertices,
                 (bsp_vertex){.at = bsp_scene_to_units(&level->scene, outline->corners[i].at),
                              .exact = bsp_polygon_triple(outline, i)});
    }
}

bsp_polygons bsp_append_faces(const bsp_job *job, const bsp_worker *worker, bsp_pieces pieces,
                              uint32_t first_mobile, bsp_level *level)
{
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    BSP_ARRAY(bsp_piece) copies = {0};
    BSP_ARRAY(bsp_keyed) order = {0};
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next) {
        const bool is_mobile = piece->surface != BSP_NONE && piece->surface >= first_mobile;
        const uint32_t owner =
            is_mobile ? job->scene->surfaces.items[piece->surface].object + 1 : 0;
        const uint32_t facing = bsp_plane_is_flipped(piece->polygon->plane);
        BSP_PUSH(worker->scratch, order, (bsp_keyed){facing << 31 | owner, copies.count});
        BSP_PUSH(worker->scratch, copies, *piece);
    }
    bsp_sort(worker->scratch, order.items, order.count);

    bsp_polygons outlines = {0};
    for (uint32_t i = 0; i < order.count;) {
        bsp_pieces alike = {0};
        for (const uint32_t key = order.items[i].key; i < order.count && order.items[i].key == key;)
            bsp_pieces_add(&alike, &copies.items[order.items[i++].item]);
        uint32_t count = 0;
        const bsp_merged *const faces = bsp_merge_pieces(job, worker, alike, &count);
        for (uint32_t j = 0; j < count; j++) {
            append_face(&faces[j], level);
            BSP_PUSH(worker->keep, outlines, faces[j].polygon);
        }
    }
    bsp_arena_rewind(worker->scratch, mark);
    return outlines;
}

typedef struct dresser {
    bsp_update_context *season;
    bsp_level *level;
    bsp_leaf still; /* The leaf that the twigs divide. */
    uint32_t first_mobile;
} dresser;

/* A twig, with the faces from above it that look into its cell. */
typedef struct visit {
    bsp_dyn_node *twig;
    bsp_patches patches;
} visit;

static bsp_polygons renew_faces(const dresser *self, bsp_dyn_node *twig, bsp_pieces pieces)
{
    bsp_update_context *const season = self->season;
    bsp_dyn_node_shed_faces(season, twig);
    const bsp_polygons outlines =
        bsp_append_faces(&season->job, &season->worker, pieces, self->first_mobile, self->level);
    twig->faces = (bsp_range){self->level->faces.count - outlines.count, outlines.count};
    return outlines;
}

/* Every wall lies in the boundary of the cell, with nothing behind it. */
static void list_sector(const dresser *self, const visit *at, bsp_leaf *leaf)
{
    bsp_level *const level = self->level;
    bsp_pieces pieces = {0};
    for (uint32_t i = 0; i < at->patches.count; i++) {
        const bsp_patch patch = at->patches.items[i];
        bsp_pieces_add_like(self->season->worker.keep, &pieces,
                            &(bsp_piece){.surface = patch.number, .roles = BSP_ROLE_FACE},
                            patch.polygon);
    }
    renew_faces(self, at->twig, pieces);
    for (uint32_t face = at->twig->faces.first; face < bsp_range_end(at->twig->faces); face++) {
        BSP_PUSH(level->scene.arena, level->leaf_faces, face);
        const bsp_plane_ref plane = level->faces.items[face].plane;
        uint32_t wall = leaf->walls.first;
        while (wall < level->walls.count && level->walls.items[wall].plane != plane)
            wall++;
        if (wall == level->walls.count)
            BSP_PUSH(level->scene.arena, level->walls,
                     (bsp_wall){.plane = plane, .behind = leaf->contents});
    }
}

static void dress_leaf(const dresser *self, const visit *at)
{
    bsp_level *const level = self->level;
    bsp_dyn_node *const twig = at->twig;
    bsp_leaf leaf = self->still;
    leaf.contents = twig->contents;
    leaf.cluster = bsp_contents_is_open(twig->ground) ? leaf.cluster : BSP_NONE;
    leaf.faces.first = level->leaf_faces.count;
    leaf.walls.first = level->walls.count;
    if (level->tree == BSP_TREE_SECTOR) {
        list_sector(self, at, &leaf);
    } else {
        const bsp_patch *const patches = at->patches.items;
        for (uint32_t i = 0; i < at->patches.count; i++)
            if (i == 0 || patches[i].number != patches[i - 1].number)
                BSP_PUSH(level->scene.arena, level->leaf_faces, patches[i].number);
    }
    leaf.faces.count = level->leaf_faces.count - leaf.faces.first;
    leaf.walls.count = level->walls.count - leaf.walls.first;

    if (twig->record == BSP_NONE) {
        twig->record = level->leaves.count | BSP_LEAF_BIT;
        BSP_PUSH(level->scene.arena, level->leaves, leaf);
    }
    level->leaves.items[bsp_leaf_index(twig->record)] = leaf;
}

/* Its children's records are not known yet. */
static void dress_node(const dresser *self, bsp_dyn_node *twig)
{
    bsp_level *const level = self->level;
    if (twig->record == BSP_NONE) {
        twig->record = level->nodes.count;
        BSP_PUSH(level->scene.arena, level->nodes, (bsp_node){.plane = twig->plane});
        BSP_PUSH(level->scene.arena, level->node_bounds, (bsp_node_bounds){0});
    }
    if (level->tree == BSP_TREE_SECTOR || !twig->altered)
        return;

    const bsp_polygons outlines = renew_faces(self, twig, twig->pieces);
    const bsp_polygon **const kept =
        BSP_NEW(self->season->keep, const bsp_polygon *, outlines.count);
    bsp_node node = {.plane = twig->plane, .first_face = twig->faces.first};
    for (uint32_t i = 0; i < outlines.count; i++) {
        kept[i] = bsp_polygon_copy(self->season->keep, outlines.items[i]);
        node.face_counts[bsp_plane_is_flipped(kept[i]->plane)]++;
    }
    twig->outlines = kept;
    level->nodes.items[twig->record] = node;
}

static void hand_down(const dresser *self, const bsp_dyn_node *node, bsp_patch patch,
                      visit halves[2])
{
    bsp_arena *const arena = self->season->worker.keep;
    const bsp_polygon *parts[2];
    if (bsp_polygon_split(arena, self->season->job.planes, patch.polygon, node->plane, parts) ==
        BSP_SIDE_ON)
        parts[patch.polygon->plane != node->plane] = patch.polygon;
    for (uint32_t half = 0; half < 2; half++)
        if (parts[half] && halves[half].twig->reached)
            BSP_PUSH(arena, halves[half].patches, (bsp_patch){parts[half], patch.number});
}

static void divide_patches(const dresser *self, const visit *at, visit halves[2])
{
    const bsp_dyn_node *const node = at->twig;
    for (uint32_t i = 0; i < at->patches.count; i++)
        hand_down(self, node, at->patches.items[i], halves);
    for (uint32_t i = 0; i < node->faces.count; i++)
        hand_down(self, node, (bsp_patch){node->outlines[i], node->faces.first + i}, halves);
    if (self->level->tree == BSP_TREE_SECTOR)
        for (const bsp_piece *piece = node->pieces.first; piece; piece = piece->next)
            if (piece->roles & BSP_ROLE_FACE)
                hand_down(self, node, (bsp_patch){piece->polygon, piece->surface}, halves);
}

void bsp_emit_subtree(bsp_update_context *season, const bsp_static_tree *ground,
                      bsp_host_leaf *plot, bsp_level *level, bsp_rewritten *rewritten)
{
    bsp_arena *const arena = season->worker.keep;
    const dresser self = {season, level, ground->level->leaves.items[plot->leaf],
                          ground->level->scene.surfaces.count};
    BSP_ARRAY(visit) visits = {0};
    BSP_PUSH(arena, visits, (visit){&plot->root, bsp_host_leaf_patches(season, ground, plot)});
    for (uint32_t i = 0; i < visits.count; i++) {
        const visit at = visits.items[i];
        if (!at.twig->children) {
            dress_leaf(&self, &at);
            BSP_PUSH(arena, rewritten->leaves, bsp_leaf_index(at.twig->record));
            continue;
        }
        dress_node(&self, at.twig);
        visit halves[2] = {{.twig = &at.twig->children[0]}, {.twig = &at.twig->children[1]}};
        divide_patches(&self, &at, halves);
        for (uint32_t half = 0; half < 2; half++)
            if (halves[half].twig->reached)
                BSP_PUSH(arena, visits, halves[half]);
    }

    while (visits.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(visits).twig;
        twig->reached = twig->altered = false;
        if (!twig->children)
            continue;
        for (uint32_t half = 0; half < 2; half++) {
            const bsp_child child = twig->children[half].record;
            level->nodes.items[twig->record].children[half] = child;
            level->node_bounds.items[twig->record].children[half] = bsp_bounds_below(level, child);
        }
        BSP_PUSH(arena, rewritten->nodes, twig->record);
    }
}
