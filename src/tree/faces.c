#include "tree/faces.h"

#include "common/base/sort.h"
#include "tree/csg_rules.h"
#include "tree/tjunc.h"

/* The faces of one holder: a node of a solid tree, or a leaf of a sector tree. */
typedef struct held_faces {
    bsp_merged *faces;
    uint32_t count;
    bsp_keyed *touches; /* A leaf, and which of these faces looks into it. */
    uint32_t touch_count;
} held_faces;

typedef struct face_builder {
    const bsp_job *job;
    const bsp_work_tree *tree;
    bsp_child holder_bit; /* What turns a holder's number into a child. */
    held_faces *held;
} face_builder;

/* Fragments merge only if they agree in all of these, most significant first. */
enum { FACING, PLANE, MATERIAL, MAPPING, FLAGS, STYLING, TRAIT_COUNT };

typedef struct candidate {
    bsp_piece *piece;
    uint32_t traits[TRAIT_COUNT];
} candidate;

static uint32_t flags_of(const bsp_scene *scene, uint32_t surface)
{
    return surface == BSP_NONE ? BSP_PLUG_FLAGS : scene->surfaces.items[surface].flags;
}

static candidate candidate_of(const bsp_scene *scene, bsp_piece *piece)
{
    const bsp_plane_ref plane = piece->polygon->plane;
    candidate made = {
        piece,
        {bsp_plane_is_flipped(plane), plane, BSP_NONE, BSP_NONE, flags_of(scene, piece->surface)}};
    if (piece->surface != BSP_NONE) {
        made.traits[MATERIAL] = scene->surfaces.items[piece->surface].material;
        made.traits[MAPPING] = scene->surfaces.items[piece->surface].mapping;
        made.traits[STYLING] =
            bsp_scene_tool_keys_hash(scene, scene->surfaces.items[piece->surface].object);
    }
    return made;
}

bsp_merged *bsp_merge_pieces(const bsp_job *job, const bsp_worker *worker, bsp_pieces pieces,
                             uint32_t *face_count)
{
    const uint32_t count = bsp_pieces_count(pieces, BSP_ROLE_FACE);
    candidate *const candidates = BSP_NEW(worker->scratch, candidate, count);
    bsp_keyed *const order = BSP_NEW(worker->scratch, bsp_keyed, count);
    uint32_t varies[TRAIT_COUNT] = {0};
    for (uint32_t i = 0; i < count;) {
        bsp_piece *const piece = bsp_pieces_take(&pieces);
        if (piece->roles & BSP_ROLE_FACE) {
            candidates[i] = candidate_of(job->scene, piece);
            for (int trait = 0; trait < TRAIT_COUNT; trait++)
                varies[trait] |= candidates[i].traits[trait] ^ candidates[0].traits[trait];
            order[i].item = i;
            i++;
        }
    }
    for (int trait = TRAIT_COUNT; count > 1 && trait-- > 0;) {
        if (!varies[trait])
            continue;
        for (uint32_t i = 0; i < count; i++)
            order[i].key = candidates[order[i].item].traits[trait];
        bsp_sort(worker->scratch, order, count);
    }

    bsp_merged *const faces = BSP_NEW(worker->keep, bsp_merged, count);
    *face_count = 0;
    for (uint32_t i = 0; i < count;) {
        const uint32_t *const traits = candidates[order[i].item].traits;
        bsp_merged *const alike = faces + *face_count;
        uint32_t found = 0;
        for (; i < count &&
               !memcmp(candidates[order[i].item].traits, traits, sizeof candidates->traits);
             i++, found++) {
            bsp_piece *const piece = candidates[order[i].item].piece;
            alike[found] = (bsp_merged){piece->polygon, {0}};
            bsp_pieces_add(&alike[found].fragments, piece);
        }
        *face_count += bsp_merge(job->planes, worker, alike, found);
    }
    return faces;
}

/* A branch, its pieces and their polygons all lie apart. Each is fetched a holder earlier than
 * what it leads to. */
static void prefetch_after(const face_builder *self, uint32_t index)
{
    const bsp_work_tree *const tree = self->tree;
    if (self->holder_bit || index + 3 >= tree->nodes.count)
        return;
    bsp_branch *const *const ahead = tree->node_branches.items + index;
    __builtin_prefetch(ahead[3]);
    __builtin_prefetch(ahead[2]->pieces.first);
    __builtin_prefetch(ahead[2]->pieces.last);
    if (ahead[1]->pieces.first) {
        bsp_polygon_prefetch(ahead[1]->pieces.first->polygon);
        bsp_polygon_prefetch(ahead[1]->pieces.last->polygon);
    }
}

static void merge_held_faces(void *context, uint32_t index, const bsp_worker *worker)
{
    const face_builder *const self = context;
    const bsp_child holder = index | self->holder_bit;
    held_faces *const own = &self->held[index];
    prefetch_after(self, index);
    own->faces = bsp_merge_pieces(self->job, worker,
                                  bsp_work_tree_branch(self->tree, holder)->pieces, &own->count);

    BSP_ARRAY(bsp_keyed) touches = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        bsp_tree_filter filter = bsp_tree_filter_start(worker->scratch, &self->tree->view, holder,
                                                       own->faces[i].polygon, BSP_FRONT);
        for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);)
            BSP_PUSH(worker->scratch, touches, (bsp_keyed){bsp_leaf_index(part.child), i});
    }
    own->touches =
        bsp_alloc_copy(worker->keep, touches.items, touches.count, sizeof *touches.items);
    own->touch_count = touches.count;
}

void bsp_add_face(const bsp_merged *merged, bsp_level *level)
{
    bsp_arena *const arena = level->scene.arena;
    const uint32_t surface = merged->fragments.first->surface;
    bsp_face face = {.plane = merged->polygon->plane,
                     .surface = surface,
                     .flags = flags_of(&level->scene, surface),
                     .fragments = {level->fragments.count, 0}};
    for (const bsp_piece *piece = merged->fragments.first; piece; piece = piece->next) {
        const bsp_fragment fragment = {bsp_level_add_ring(level, piece->polygon), piece->surface};
        BSP_PUSH(arena, level->fragments, fragment);
        face.fragments.count++;
    }
    BSP_PUSH(arena, level->faces, face);
}

static void add_model_faces(const face_builder *self, bsp_arena *scratch, bsp_model *model,
                            bsp_polygons *polygons, bsp_level *level)
{
    const bsp_range holders = self->holder_bit ? model->leaves : model->nodes;
    model->faces.first = level->faces.count;
    for (uint32_t i = model->nodes.first; i < bsp_range_end(model->nodes); i++)
        level->nodes.items[i].first_face = model->faces.first;
    for (uint32_t i = holders.first; i < bsp_range_end(holders); i++) {
        const held_faces *const own = &self->held[i];
        for (uint32_t j = 0; j < own->touch_count; j++) {
            own->touches[j].item += level->faces.count;
            level->leaves.items[own->touches[j].key].faces.count++;
        }
        bsp_node *const node = self->holder_bit ? &(bsp_node){0} : &level->nodes.items[i];
        node->first_face = level->faces.count;
        for (const bsp_merged *face = own->faces; face < own->faces + own->count; face++) {
            node->face_counts[bsp_plane_is_flipped(face->polygon->plane)]++;
            bsp_add_face(face, level);
            BSP_PUSH(scratch, *polygons, face->polygon);
        }
    }
    model->faces.count = level->faces.count - model->faces.first;
}

static void list_leaf_faces(const face_builder *self, uint32_t holder_count, bsp_level *level)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        bsp_range *const faces = &level->leaves.items[i].faces;
        faces->first = total;
        total += faces->count;
        faces->count = 0;
    }
    uint32_t *const listed = BSP_EXTEND(level->scene.arena, level->leaf_faces, total);
    for (const held_faces *own = self->held; own < self->held + holder_count; own++) {
        for (const bsp_keyed *touch = own->touches; touch < own->touches + own->touch_count;
             touch++) {
            bsp_range *const faces = &level->leaves.items[touch->key].faces;
            listed[faces->first + faces->count++] = touch->item;
        }
    }
}

void bsp_add_faces(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *tree,
                   bsp_level *level)
{
    const bool leaves_hold = level->tree == BSP_TREE_SECTOR;
    const uint32_t holder_count = leaves_hold ? tree->leaves.count : tree->nodes.count;
    face_builder self = {job, tree, leaves_hold ? BSP_LEAF_BIT : 0,
                         BSP_NEW_ZEROED(scratch, held_faces, holder_count)};
    bsp_parallel_for(scratch, job->workers, holder_count, merge_held_faces, &self);

    bsp_polygons polygons = {0};
    for (uint32_t i = 0; i < level->models.count; i++) {
        bsp_model *const model = &level->models.items[i];
        add_model_faces(&self, scratch, model, &polygons, level);
        if (model->faces.count > 0)
            bsp_add_corners(job, scratch, polygons.items, model->faces, level);
    }
    list_leaf_faces(&self, holder_count, level);
}
