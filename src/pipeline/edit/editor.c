#include "pipeline/edit/editor.h"

#include "common/scene/mobility.h"
#include "dynamic/dynamic_tree.h"
#include "dynamic/strip.h"
#include "pipeline/edit/addition.h"
#include "pipeline/edit/rebuild.h"
#include "pipeline/options.h"
#include "query/index_update.h"

/* Edits only append. Once the records have grown this many times over, and by this many more, the
 * grove is planted afresh. That bounds the memory, at a cost that is spread over many edits. */
enum { MOST_GROWTH = 3, SPARE_RECORDS = 1 << 16 };

struct bsp_editor {
    bsp_arena *arena;
    bsp_arena *scratch; /* For the latest edit. */
    bsp_arena_mark scratch_start;
    bsp_level stored; /* Where the originals are. */
    bsp_inventory inventory;
    bsp_build_options options;
    bool indexed;
    uint32_t edits;

    bsp_arena *still_arena;
    bsp_level still;
    bsp_index still_index;

    bsp_arena *grove_arena;
    bsp_dynamic_tree *grove;
    uint64_t most_records;
    bsp_index_updater *amender;
    const bsp_index *index;
};

/* All the memory that an edit takes is in proportion to this. */
static uint64_t count_records(const bsp_level *level)
{
    return (uint64_t)level->scene.surfaces.count + level->nodes.count + level->leaves.count +
           level->leaf_faces.count + level->fragments.count;
}

static void tell_index(bsp_editor *self, const bsp_delta *news)
{
    if (self->indexed)
        self->index = bsp_index_update(
            self->amender,
            &(bsp_index_changes){news->rewritten.nodes, news->rewritten.leaves, news->faces_gone,
                                 news->faces_back, news->boxes, news->box_count});
}

static bsp_tally replant(bsp_editor *self)
{
    bsp_arena_free(self->grove_arena);
    self->grove_arena = bsp_arena_child(self->arena);
    self->grove = bsp_dynamic_tree_new(self->grove_arena, &self->still, &self->options);
    if (self->indexed)
        self->amender =
            bsp_index_updater_new(self->grove_arena, &self->still_index, &self->grove->level);
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const bsp_delta news =
        bsp_dynamic_tree_add_objects(self->grove, scratch, &self->inventory.stock);
    tell_index(self, &news);
    bsp_arena_free(scratch);
    self->most_records = MOST_GROWTH * count_records(&self->grove->level) + SPARE_RECORDS;
    return news.tally;
}

static bsp_tally take_still(bsp_editor *self, bsp_arena *arena, const bsp_level *still)
{
    bsp_arena_free(self->still_arena);
    self->still_arena = arena;
    self->still = *still;
    bsp_source_objects_lend(&self->inventory.stock, &self->still.scene);
    if (self->indexed)
        self->still_index = bsp_index_of(arena, &self->still);
    return replant(self);
}

static bsp_status damaged(bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                    "the file is damaged: its objects do not fit its tree");
}

static bsp_inventory inventory_of(bsp_arena *arena, const bsp_level *level, bsp_warnings warnings)
{
    bsp_inventory inventory = {.stock = bsp_source_objects_of(arena, &level->scene),
                               .import = bsp_recorded_import(arena, level),
                               .decompose = bsp_recorded_decomposition(arena, level)};
    BSP_DETACH(arena, inventory.stock.tables.text);
    BSP_DETACH(arena, inventory.stock.tables.objects);
    BSP_DETACH(arena, inventory.stock.tables.materials);
    BSP_DETACH(arena, inventory.stock.tables.mappings);
    inventory.import.finish.workers = 1;
    inventory.import.finish.warnings = warnings;
    return inventory;
}

bsp_status bsp_editor_open(bsp_arena *arena, const bsp_level *level,
                           const bsp_editor_options *options, bsp_editor **editor, bsp_error *err)
{
    if (level->scene.is_plan)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "a plan or a Doom level cannot be edited; change its source instead");
    bsp_editor *const self = BSP_NEW(arena, bsp_editor, 1);
    *self = (bsp_editor){.arena = arena,
                         .scratch = bsp_arena_child(arena),
                         .stored = *level,
                         .options = bsp_recorded_build(arena, level),
                         .indexed = options->indexed};
    self->scratch_start = bsp_arena_here(self->scratch);
    self->options.workers = bsp_worker_count(options->workers);
    self->options.warnings = options->warnings;
    self->inventory = inventory_of(arena, &self->stored, options->warnings);
    for (uint32_t i = 0; i < level->scene.objects.count; i++) {
        self->edits = BSP_MAX(self->edits, level->scene.objects.items[i].last_edit);
        if (!bsp_source_objects_fits_grid(&self->inventory.stock, i))
            return damaged(err);
    }

    bsp_arena *const still_arena = bsp_arena_child(arena);
    bsp_level still;
    if (!bsp_strip(still_arena, &self->stored, self->options.workers, &still))
        return damaged(err);
    take_still(self, still_arena, &still);
    *editor = self;
    return BSP_OK;
}

/* The objects before an edit, and what it comes to. */
typedef struct edit {
    uint32_t old_count;
    const bsp_object *old_objects;
    const bsp_source_geometry *old_originals;
    const uint32_t *old_mobilities;
    double old_step;

    BSP_ARRAY(bsp_move) moves;
    bool changes_still, changes_structure;
} edit;

static edit begin(const bsp_editor *self)
{
    const bsp_source_objects *const stock = &self->inventory.stock;
    const uint32_t count = stock->originals.count;
    return (edit){.old_count = count,
                  .old_objects = bsp_alloc_copy(self->scratch, stock->tables.objects.items, count,
                                                sizeof(bsp_object)),
                  .old_originals = bsp_alloc_copy(self->scratch, stock->originals.items, count,
                                                  sizeof(bsp_source_geometry)),
                  .old_mobilities = bsp_scene_mobilities(self->scratch, &stock->tables),
                  .old_step = stock->tables.precision.step};
}

static void undo(bsp_editor *self, const edit *failed)
{
    bsp_source_objects *const stock = &self->inventory.stock;
    stock->tables.objects.count = stock->originals.count = failed->old_count;
    for (uint32_t i = 0; i < failed->old_count; i++) {
        stock->tables.objects.items[i] = failed->old_objects[i];
        stock->originals.items[i] = failed->old_originals[i];
    }
    stock->tables.precision.step = failed->old_step;
}

static bsp_status refuse(const bsp_source_objects *stock, uint32_t object, const char *reason,
                         bsp_error *err)
{
    const char *const name =
        bsp_scene_string(&stock->tables, stock->tables.objects.items[object].name);
    return *name ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "'%.64s' %s", name, reason)
                 : bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "object #%u %s", object, reason);
}

/* What goes beyond the grid makes it coarser, and so changes everything. */
static bsp_status place(bsp_editor *self, edit *work, bsp_move *move, bsp_error *err)
{
    bsp_source_objects *const stock = &self->inventory.stock;
    const bsp_source_geometry *const original = &stock->originals.items[move->object];
    if (move->mobility == 0 && !bsp_may_be_static(&stock->tables, original))
        return refuse(stock, move->object,
                      "must stay mobile: a map's brushes and a mesh's polygons do not mix", err);
    if (!bsp_source_objects_fits_grid(stock, move->object)) {
        const double reach = bsp_source_objects_reach(stock, move->object);
        if (reach > (bsp_scene_is_map(&stock->tables) ? BSP_LARGEST_MAP_COORDINATE
                                                      : BSP_LARGEST_MESH_COORDINATE))
            return refuse(stock, move->object, "would be out of range", err);
        stock->tables.precision.step = bsp_step_for_reach(&stock->tables, reach);
        work->changes_still = work->changes_structure = true;
    }
    move->lone = BSP_NEW(self->scratch, bsp_scene, 1);
    *move->lone = bsp_source_objects_lone_scene(self->scratch, stock, move->object);
    /* A file would not keep the surfaces that have no area on the grid. */
    if (2 * (uint64_t)move->lone->surfaces.count < original->count)
        return refuse(stock, move->object, "would be too small for the level's grid", err);
    stock->tables.objects.items[move->object].last_edit = self->edits + (self->edits < UINT32_MAX);
    return BSP_OK;
}

static void note_still(edit *work, const bsp_object *object, const bsp_source_geometry *original)
{
    work->changes_still = true;
    work->changes_structure |= object->model == 0 && bsp_is_structure(original);
}

/* Compares the objects with what they were. */
static bsp_status plan(bsp_editor *self, edit *work, bsp_error *err)
{
    const bsp_source_objects *const stock = &self->inventory.stock;
    const uint32_t *const mobilities = bsp_scene_mobilities(self->scratch, &stock->tables);
    for (uint32_t i = 0; i < stock->originals.count; i++) {
        const bsp_object *const object = &stock->tables.objects.items[i];
        const bsp_source_geometry *const original = &stock->originals.items[i];
        const bool was = i < work->old_count && work->old_originals[i].count > 0;
        if (was ? original->surfaces == work->old_originals[i].surfaces &&
                      mobilities[i] == work->old_mobilities[i] &&
                      bsp_same_transform(object, &work->old_objects[i])
                : original->count == 0)
            continue;
        if (was && work->old_mobilities[i] == 0)
            note_still(work, &work->old_objects[i], &work->old_originals[i]);
        if (original->count > 0 && mobilities[i] == 0)
            note_still(work, object, original);
        bsp_move move = {i, mobilities[i], NULL};
        if (original->count > 0 && place(self, work, &move, err) != BSP_OK)
            return BSP_BAD_INPUT;
        BSP_PUSH(self->scratch, work->moves, move);
    }
    return BSP_OK;
}

static bsp_status rebuild(bsp_editor *self, const edit *work, bsp_edit_report *report,
                          bsp_error *err)
{
    bsp_arena *const arena = bsp_arena_child(self->arena);
    bsp_level still;
    if (bsp_rebuild(arena, &self->inventory.stock, &self->options, &self->still,
                    work->changes_structure, &still, err) != BSP_OK) {
        BSP_DETACH(self->scratch, still.leak);
        if (still.leak.count > 0)
            report->leaky = bsp_alloc_copy(self->scratch, &still, 1, sizeof still);
        bsp_arena_free(arena);
        return BSP_BAD_INPUT;
    }
    report->dropped_pvs = self->still.pvs.count > still.pvs.count;
    report->rebuilt_still = report->regrafted = true;
    report->tally = take_still(self, arena, &still);
    report->tally.nodes_rebuilt += still.models.items[0].nodes.count;
    return BSP_OK;
}

static void graft(bsp_editor *self, const edit *work, bsp_edit_report *report)
{
    report->regrafted = count_records(&self->grove->level) > self->most_records;
    if (report->regrafted) {
        report->tally = replant(self);
        return;
    }
    const bsp_delta news = bsp_dynamic_tree_change(
        self->grove, self->scratch, &self->inventory.stock, work->moves.items, work->moves.count);
    tell_index(self, &news);
    report->tally = news.tally;
}

static bsp_indices newcomers(const bsp_editor *self, const edit *work)
{
    const bsp_source_objects *const stock = &self->inventory.stock;
    bsp_indices found = {0};
    for (uint32_t i = 0; i < stock->originals.count; i++)
        if (!bsp_source_objects_is_vacant(stock, i) &&
            (i >= work->old_count ||
             stock->originals.items[i].scene != work->old_originals[i].scene))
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
        status = bsp_apply_change(&self->inventory, self->scratch, &changes[i], err);
    if (status == BSP_OK)
        status = plan(self, &work, err);
    if (status == BSP_OK && work.changes_still)
        status = rebuild(self, &work, report, err);
    else if (status == BSP_OK)
        graft(self, &work, report);

    if (status == BSP_OK) {
        self->edits += self->edits < UINT32_MAX;
        report->added = newcomers(self, &work);
    } else {
        undo(self, &work);
    }
    bsp_source_objects_lend(&self->inventory.stock, &self->still.scene);
    bsp_source_objects_lend(&self->inventory.stock, &self->grove->level.scene);
    bsp_drop_spent_additions(&self->inventory);
    return status;
}

const bsp_index *bsp_editor_index(const bsp_editor *self)
{
    return self->index;
}

const bsp_source_objects *bsp_editor_objects(const bsp_editor *self)
{
    return &self->inventory.stock;
}

static void drop_vacant_objects(const bsp_source_objects *stock, bsp_scene *scene)
{
    uint32_t *const numbers = BSP_NEW(scene->arena, uint32_t, stock->originals.count);
    BSP_FORGET(scene->objects);
    for (uint32_t i = 0; i < stock->originals.count; i++) {
        numbers[i] = scene->objects.count;
        if (!bsp_source_objects_is_vacant(stock, i))
            BSP_PUSH(scene->arena, scene->objects, stock->tables.objects.items[i]);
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
    if (!bsp_dynamic_tree_level(arena, self->grove, self->options.workers, level))
        return damaged(err);
    drop_vacant_objects(&self->inventory.stock, &level->scene);
    return BSP_OK;
}
