#include "pipeline/edit/editor.h"

#include "common/scene/mobility.h"
#include "dynamic/dynamic_tree.h"
#include "dynamic/strip.h"
#include "pipeline/edit/addition.h"
#include "pipeline/edit/rebuild.h"
#include "pipeline/options.h"
#include "query/index_update.h"

/* Edits only append records. The dynamic tree is built afresh once they number MOST_GROWTH times as
 * many as at first, plus SPARE_RECORDS. That bounds the memory, at a cost spread over many edits.
 */
enum { MOST_GROWTH = 3, SPARE_RECORDS = 1 << 16 };

struct bsp_editor {
    bsp_arena *arena;
    bsp_arena *scratch; /* For the latest edit. */
    bsp_arena_mark scratch_start;
    bsp_level stored; /* Holds the source geometry. */
    bsp_edit_scene edited;
    bsp_build_options options;
    bool indexed;
    uint32_t edits;

    bsp_arena *static_arena;
    bsp_level static_level;
    bsp_index static_index;

    bsp_arena *dynamic_arena;
    bsp_dynamic_tree *dynamic;
    uint64_t most_records;
    bsp_index_updater *index_updater;
    const bsp_index *index;
};

/* All the memory that an edit takes is in proportion to this. */
static uint64_t count_records(const bsp_level *level)
{
    return (uint64_t)level->scene.surfaces.count + level->nodes.count + level->leaves.count +
           level->leaf_faces.count + level->fragments.count;
}

static void update_index(bsp_editor *self, const bsp_delta *delta)
{
    if (self->indexed)
        self->index = bsp_index_update(
            self->index_updater,
            &(bsp_index_changes){delta->rewritten.nodes, delta->rewritten.leaves, delta->faces_gone,
                                 delta->faces_back, delta->boxes, delta->box_count});
}

static bsp_change_counts rebuild_dynamic_tree(bsp_editor *self)
{
    bsp_arena_free(self->dynamic_arena);
    self->dynamic_arena = bsp_arena_child(self->arena);
    self->dynamic = bsp_dynamic_tree_new(self->dynamic_arena, &self->static_level, &self->options);
    if (self->indexed)
        self->index_updater =
            bsp_index_updater_new(self->dynamic_arena, &self->static_index, &self->dynamic->level);
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const bsp_delta delta =
        bsp_dynamic_tree_add_objects(self->dynamic, scratch, &self->edited.sources);
    update_index(self, &delta);
    bsp_arena_free(scratch);
    self->most_records = MOST_GROWTH * count_records(&self->dynamic->level) + SPARE_RECORDS;
    return delta.counts;
}

static bsp_change_counts adopt_static_level(bsp_editor *self, bsp_arena *arena,
                                            const bsp_level *static_level)
{
    bsp_arena_free(self->static_arena);
    self->static_arena = arena;
    self->static_level = *static_level;
    bsp_share_source_tables(&self->edited.sources, &self->static_level.scene);
    if (self->indexed)
        self->static_index = bsp_index_of(arena, &self->static_level);
    return rebuild_dynamic_tree(self);
}

static bsp_status damaged(bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "the file is damaged: its objects do not fit its tree");
}

static bsp_edit_scene edit_scene_of(bsp_arena *arena, const bsp_level *level, bsp_warnings warnings)
{
    const bsp_compile_options options = bsp_restore_options(arena, level);
    bsp_edit_scene edited = {.sources = bsp_source_objects_of(arena, &level->scene),
                             .import = options.import,
                             .decompose = options.decompose};
    BSP_DETACH(arena, edited.sources.tables.text);
    BSP_DETACH(arena, edited.sources.tables.objects);
    BSP_DETACH(arena, edited.sources.tables.materials);
    BSP_DETACH(arena, edited.sources.tables.mappings);
    BSP_DETACH(arena, edited.sources.tables.side_numbers);
    edited.import.finish.workers = 1;
    edited.import.finish.warnings = warnings;
    return edited;
}

bsp_status bsp_editor_open(bsp_arena *arena, const bsp_level *level,
                           const bsp_editor_options *options, bsp_editor **editor, bsp_error *err)
{
    if (bsp_scene_is_plan(&level->scene))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "a plan or a Doom level cannot be edited; change its source instead");
    bsp_editor *const self = BSP_NEW(arena, bsp_editor, 1);
    *self = (bsp_editor){.arena = arena,
                         .scratch = bsp_arena_child(arena),
                         .stored = *level,
                         .options = bsp_restore_options(arena, level).build,
                         .indexed = options->indexed};
    self->scratch_start = bsp_arena_here(self->scratch);
    self->options.workers = bsp_worker_count(options->workers);
    self->options.warnings = options->warnings;
    self->edited = edit_scene_of(arena, &self->stored, options->warnings);
    for (uint32_t i = 0; i < level->scene.objects.count; i++) {
        self->edits = BSP_MAX(self->edits, level->scene.objects.items[i].last_edit);
        if (!bsp_object_fits_grid(&self->edited.sources, i))
            return damaged(err);
    }

    bsp_arena *const static_arena = bsp_arena_child(arena);
    bsp_level static_level;
    if (!bsp_strip(static_arena, &self->stored, self->options.workers, &static_level))
        return damaged(err);
    adopt_static_level(self, static_arena, &static_level);
    *editor = self;
    return BSP_OK;
}

/* The objects before an edit, and what it changes. */
typedef struct edit {
    uint32_t old_count;
    const bsp_object *old_objects;
    const bsp_source_geometry *old_geometries;
    const uint32_t *old_mobilities;
    double old_step;

    BSP_ARRAY(bsp_move) moves;
    bool changes_static, changes_structure;
} edit;

static edit begin(const bsp_editor *self)
{
    const bsp_source_objects *const sources = &self->edited.sources;
    const uint32_t count = sources->geometries.count;
    return (edit){.old_count = count,
                  .old_objects = bsp_alloc_copy(self->scratch, sources->tables.objects.items, count,
                                                sizeof(bsp_object)),
                  .old_geometries = bsp_alloc_copy(self->scratch, sources->geometries.items, count,
                                                   sizeof(bsp_source_geometry)),
                  .old_mobilities = bsp_scene_mobilities(self->scratch, &sources->tables),
                  .old_step = sources->tables.precision.step};
}

static void undo(bsp_editor *self, const edit *failed)
{
    bsp_source_objects *const sources = &self->edited.sources;
    sources->tables.objects.count = sources->geometries.count = failed->old_count;
    for (uint32_t i = 0; i < failed->old_count; i++) {
        sources->tables.objects.items[i] = failed->old_objects[i];
        sources->geometries.items[i] = failed->old_geometries[i];
    }
    sources->tables.precision.step = failed->old_step;
}

static bsp_status refuse(const bsp_source_objects *sources, uint32_t object, const char *reason,
                         bsp_error *err)
{
    const char *const name =
        bsp_scene_string(&sources->tables, sources->tables.objects.items[object].name);
    return *name ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "'%.64s' %s", name, reason)
                 : bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "object #%u %s", object, reason);
}

/* An object that moves beyond the grid makes the grid coarser, which needs a full build. */
static bsp_status place(bsp_editor *self, edit *work, bsp_move *move, bsp_error *err)
{
    bsp_source_objects *const sources = &self->edited.sources;
    const bsp_source_geometry *const geometry = &sources->geometries.items[move->object];
    if (move->mobility == 0 && !bsp_may_be_static(&sources->tables, geometry))
        return refuse(sources, move->object,
                      "must stay mobile: a map's brushes and a mesh's polygons do not mix", err);
    if (!bsp_object_fits_grid(sources, move->object)) {
        const double reach = bsp_object_reach(sources, move->object);
        if (reach > (bsp_scene_is_map(&sources->tables) ? BSP_LARGEST_MAP_COORDINATE
                                                        : BSP_LARGEST_MESH_COORDINATE))
            return refuse(sources, move->object, "would be out of range", err);
        sources->tables.precision.step = bsp_step_for_reach(&sources->tables, reach);
        work->changes_static = work->changes_structure = true;
    }
    move->isolated = BSP_NEW(self->scratch, bsp_scene, 1);
    *move->isolated = bsp_isolated_scene_of(self->scratch, sources, move->object);
    /* A file would not keep the surfaces that have no area on the grid. */
    if (2 * (uint64_t)move->isolated->surfaces.count < geometry->count)
        return refuse(sources, move->object, "would be too small for the level's grid", err);
    sources->tables.objects.items[move->object].last_edit =
        self->edits + (self->edits < UINT32_MAX);
    return BSP_OK;
}

static void note_static_change(edit *work, const bsp_object *object,
                               const bsp_source_geometry *geometry)
{
    work->changes_static = true;
    work->changes_structure |= object->model == 0 && bsp_is_structure(geometry);
}

/* Lists the objects that the edit changed, and notes whether any is static or structure. */
static bsp_status plan(bsp_editor *self, edit *work, bsp_error *err)
{
    const bsp_source_objects *const sources = &self->edited.sources;
    const uint32_t *const mobilities = bsp_scene_mobilities(self->scratch, &sources->tables);
    for (uint32_t i = 0; i < sources->geometries.count; i++) {
        const bsp_object *const object = &sources->tables.objects.items[i];
        const bsp_source_geometry *const geometry = &sources->geometries.items[i];
        const bool was = i < work->old_count && work->old_geometries[i].count > 0;
        if (was ? geometry->surfaces == work->old_geometries[i].surfaces &&
                      mobilities[i] == work->old_mobilities[i] &&
                      bsp_same_transform(object, &work->old_objects[i])
                : geometry->count == 0)
            continue;
        if (was && work->old_mobilities[i] == 0)
            note_static_change(work, &work->old_objects[i], &work->old_geometries[i]);
        if (geometry->count > 0 && mobilities[i] == 0)
            note_static_change(work, object, geometry);
        bsp_move move = {i, mobilities[i], NULL};
        if (geometry->count > 0 && place(self, work, &move, err) != BSP_OK)
            return BSP_BAD_INPUT;
        BSP_PUSH(self->scratch, work->moves, move);
    }
    return BSP_OK;
}

static bsp_status rebuild(bsp_editor *self, const edit *work, bsp_edit_report *report,
                          bsp_error *err)
{
    bsp_arena *const arena = bsp_arena_child(self->arena);
    bsp_level static_level;
    if (bsp_rebuild(arena, &self->edited.sources, &self->options, &self->static_level,
                    work->changes_structure, &static_level, err) != BSP_OK) {
        BSP_DETACH(self->scratch, static_level.leak);
        if (static_level.leak.count > 0)
            report->leaky = bsp_alloc_copy(self->scratch, &static_level, 1, sizeof static_level);
        bsp_arena_free(arena);
        return BSP_BAD_INPUT;
    }
    report->dropped_pvs = self->static_level.pvs.count > static_level.pvs.count;
    report->full_build = report->regrafted = true;
    report->counts = adopt_static_level(self, arena, &static_level);
    report->counts.nodes_rebuilt += static_level.models.items[0].nodes.count;
    return BSP_OK;
}

static void graft(bsp_editor *self, const edit *work, bsp_edit_report *report)
{
    report->regrafted = count_records(&self->dynamic->level) > self->most_records;
    if (report->regrafted) {
        report->counts = rebuild_dynamic_tree(self);
        return;
    }
    const bsp_delta delta = bsp_dynamic_tree_change(
        self->dynamic, self->scratch, &self->edited.sources, work->moves.items, work->moves.count);
    update_index(self, &delta);
    report->counts = delta.counts;
    report->faces_gone = delta.faces_gone;
    report->faces_back = delta.faces_back;
}

static bsp_indices added_objects(const bsp_editor *self, const edit *work)
{
    const bsp_source_objects *const sources = &self->edited.sources;
    bsp_indices found = {0};
    for (uint32_t i = 0; i < sources->geometries.count; i++)
        if (!bsp_source_objects_is_vacant(sources, i) &&
            (i >= work->old_count ||
             sources->geometries.items[i].scene != work->old_geometries[i].scene))
            BSP_PUSH(self->scratch, found, i);
    return found;
}

bsp_status bsp_edit(bsp_editor *self, const bsp_change *changes, uint32_t count,
                    bsp_edit_report *report, bsp_error *err)
{
    *report = (bsp_edit_report){0};
    bsp_arena_rewind(self->scratch, self->scratch_start);
    edit work = begin(self);
    bsp_status status = BSP_OK;
    for (uint32_t i = 0; status == BSP_OK && i < count; i++)
        status = bsp_apply_change(&self->edited, self->scratch, &changes[i], err);
    if (status == BSP_OK)
        status = plan(self, &work, err);
    if (status == BSP_OK && work.changes_static)
        status = rebuild(self, &work, report, err);
    else if (status == BSP_OK)
        graft(self, &work, report);

    if (status == BSP_OK) {
        self->edits += self->edits < UINT32_MAX;
        report->added = added_objects(self, &work);
    } else {
        undo(self, &work);
    }
    bsp_share_source_tables(&self->edited.sources, &self->static_level.scene);
    bsp_share_source_tables(&self->edited.sources, &self->dynamic->level.scene);
    bsp_free_unused_additions(&self->edited);
    return status;
}

const bsp_index *bsp_editor_index(const bsp_editor *self)
{
    return self->index;
}

const bsp_source_objects *bsp_editor_objects(const bsp_editor *self)
{
    return &self->edited.sources;
}

static void drop_removed_objects(const bsp_source_objects *sources, bsp_scene *scene)
{
    uint32_t *const numbers = BSP_NEW(scene->arena, uint32_t, sources->geometries.count);
    BSP_FORGET(scene->objects);
    for (uint32_t i = 0; i < sources->geometries.count; i++) {
        numbers[i] = scene->objects.count;
        if (!bsp_source_objects_is_vacant(sources, i))
            BSP_PUSH(scene->arena, scene->objects, sources->tables.objects.items[i]);
    }
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].parent != BSP_NONE)
            scene->objects.items[i].parent = numbers[scene->objects.items[i].parent];
    for (uint32_t i = 0; i < scene->brushes.count; i++)
        scene->brushes.items[i].object = numbers[scene->brushes.items[i].object];
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        scene->surfaces.items[i].object = numbers[scene->surfaces.items[i].object];
}

bsp_status bsp_editor_level(const bsp_editor *self, bsp_arena *arena, bsp_level *level,
                            bsp_error *err)
{
    if (!bsp_dynamic_tree_level(arena, self->dynamic, self->options.workers, level))
        return damaged(err);
    drop_removed_objects(&self->edited.sources, &level->scene);
    return BSP_OK;
}
