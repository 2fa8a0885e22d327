/* bspz_edit and bspz_save. Only a program that calls one of them links the editor. */
#include <string.h>

#include "api/handle.h"
#include "common/scene/mobility.h"
#include "pipeline/edit/editor.h"
#include "pipeline/transaction.h"

_Static_assert((int)BSPZ_MOVE == (int)BSP_CHANGE_MOVE &&
                   (int)BSPZ_ROTATE == (int)BSP_CHANGE_ROTATE &&
                   (int)BSPZ_SCALE == (int)BSP_CHANGE_SCALE &&
                   (int)BSPZ_REMOVE == (int)BSP_CHANGE_REMOVE &&
                   (int)BSPZ_ADD == (int)BSP_CHANGE_ADD &&
                   (int)BSPZ_REPARENT == (int)BSP_CHANGE_REPARENT &&
                   (int)BSPZ_MOBILITY == (int)BSP_CHANGE_MOBILITY,
               "changes");

struct bsp_editing {
    bsp_arena *arena; /* Owns this too. */
    bsp_arena *lists_arena;
    bsp_arena *clips_arena; /* For the clip brushes of mobile objects. */
    bsp_editor *editor;
    BSP_ARRAY(bool) is_present; /* By number: whether a face of the world has points. */
    bsp_indices faces_gone, faces_added;
    bspz_level opened; /* To fall back on if memory runs out. */
};

typedef struct edit_call {
    bspz_level *level;
    const bspz_change *changes;
    uint32_t count;
    bspz_edit_report *report;
    bsp_arena *scratch;
} edit_call;

static bool has_clip_brush(const bsp_source_geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->count && geometry->scene->brushes.count > 0; i++) {
        const uint32_t brush = geometry->scene->surfaces.items[geometry->surfaces[i]].brush;
        if (brush != BSP_NONE && geometry->scene->brushes.items[brush].clips)
            return true;
    }
    return false;
}

/* The clip brushes come from each object's source geometry, since the editor's level still holds
 * those of its earlier places. */
static void refresh_mobile_clips(bspz_level *level)
{
    struct bsp_editing *const editing = level->editing;
    const bsp_source_objects *const sources = bsp_editor_objects(editing->editor);
    level->clips[1] = (bsp_clip_brushes){0};
    bsp_arena_free(editing->clips_arena);
    editing->clips_arena = NULL;
    bsp_arena *const arena = editing->clips_arena = bsp_arena_child(editing->arena);
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, &sources->tables);
    for (uint32_t i = 0; i < sources->geometries.count; i++) {
        if (mobilities[i] == 0 || !has_clip_brush(&sources->geometries.items[i]))
            continue;
        const bsp_scene alone = bsp_isolated_scene_of(arena, sources, i);
        for (uint32_t brush = 0; brush < alone.brushes.count; brush++)
            bsp_clip_brushes_add(arena, &level->clips[1], &alone, brush, i);
    }
    bsp_clip_brushes_finish(arena, &level->clips[1], level->stored.models.count);
}

static void note_face(struct bsp_editing *editing, uint32_t number, bool is_present)
{
    if (number == BSP_NONE || editing->is_present.items[number] == is_present)
        return;
    editing->is_present.items[number] = is_present;
    bsp_indices *const list = is_present ? &editing->faces_added : &editing->faces_gone;
    BSP_PUSH(editing->arena, *list, number);
}

/* Takes in the faces that have numbers from `is_present.count` up. */
static void note_new_faces(struct bsp_editing *editing, const bsp_index *index)
{
    for (uint32_t i = editing->is_present.count; i < index->models[0].drawn.count; i++) {
        BSP_PUSH(editing->arena, editing->is_present, false);
        note_face(editing, i, bsp_drawn_trace_face(index, 0, i)->count > 0);
    }
}

static void refresh_face_changes(bspz_level *level, const bsp_edit_report *report, bool renumbered)
{
    struct bsp_editing *const editing = level->editing;
    editing->faces_gone.count = editing->faces_added.count = 0;
    for (; renumbered && editing->is_present.count > 0; editing->is_present.count--)
        note_face(editing, editing->is_present.count - 1, false);
    note_new_faces(editing, &level->index);
    const bsp_indices lists[] = {report->faces_gone, report->faces_back};
    for (size_t i = 0; i < BSP_COUNT_OF(lists); i++) {
        for (uint32_t j = 0; j < lists[i].count; j++) {
            const bsp_trace_face *const trace_face = &level->index.trace_faces[lists[i].items[j]];
            note_face(editing, trace_face->number, trace_face->count > 0);
        }
    }
    level->face_changes =
        (bspz_face_changes){editing->faces_gone.items, editing->faces_added.items,
                            editing->faces_gone.count, editing->faces_added.count};
}

static void refresh_from_editor(bspz_level *level, const bsp_edit_report *report, bool is_first)
{
    struct bsp_editing *const editing = level->editing;
    level->index = *bsp_editor_index(editing->editor);
    level->stored = *level->index.level;
    if (is_first || report->regrafted) {
        bsp_arena_free(editing->lists_arena);
        editing->lists_arena = bsp_arena_child(editing->arena);
        level->sectors = bsp_sector_lists_of(editing->lists_arena, &level->index);
        level->metadata = bsp_alloc_printf(editing->lists_arena, "%.*s",
                                           (int)level->stored.meta.count, level->stored.meta.items);
        level->clips[0] = bsp_clip_brushes_of(editing->lists_arena, &level->stored.scene, false);
        level->models =
            bsp_summarize_models(editing->lists_arena, &level->stored.scene, &level->clips[0]);
    }
    refresh_mobile_clips(level);
    refresh_face_changes(level, report, is_first || report->regrafted);
    bsp_sector_lists_extend(editing->lists_arena, &level->index, &level->sectors);
}

static bool object_is_removed(const struct bsp_editing *editing, uint32_t object)
{
    return bsp_source_objects_is_vacant(bsp_editor_objects(editing->editor), object);
}

static bsp_status start_editing(bspz_level *level, bsp_error *err)
{
    bsp_arena *const arena = bsp_arena_child(level->arena);
    struct bsp_editing *const editing = BSP_NEW(arena, struct bsp_editing, 1);
    *editing = (struct bsp_editing){.arena = arena, .opened = *level};
    level->editing = editing;
    level->object_is_removed = object_is_removed;
    note_new_faces(editing, &level->index);
    return bsp_editor_open(arena, &level->stored,
                           &(bsp_editor_options){.indexed = true, .workers = 1}, &editing->editor,
                           err);
}

static bool changes_are_valid(const bspz_change *changes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!changes || (unsigned)changes[i].kind >= BSP_CHANGE_KIND_COUNT || !changes[i].name)
            return false;
        for (int j = 0; j < 3; j++)
            if (!bsp_is_usable(changes[i].numbers[j]))
                return false;
    }
    return true;
}

static bsp_status edit(void *context, bsp_error *err)
{
    edit_call *const self = context;
    bspz_level *const level = self->level;
    if (!changes_are_valid(self->changes, self->count))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "a change has a bad kind, name or number");
    self->scratch = bsp_arena_child(level->arena);
    bsp_change *const changes = BSP_NEW(self->scratch, bsp_change, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        const bspz_change *const given = &self->changes[i];
        changes[i] = (bsp_change){(bsp_change_kind)given->kind,
                                  given->name,
                                  given->parent,
                                  {given->numbers[0], given->numbers[1], given->numbers[2]}};
    }

    const bool is_first = !level->editing;
    if (is_first && start_editing(level, err) != BSP_OK)
        return BSP_BAD_INPUT;
    bsp_edit_report report;
    const bsp_status status = bsp_edit(level->editing->editor, changes, self->count, &report, err);
    refresh_from_editor(level, &report, is_first);
    if (self->report)
        *self->report =
            (bspz_edit_report){report.counts.nodes_rebuilt, is_first || report.regrafted,
                               report.full_build, report.dropped_pvs};
    return status;
}

static bsp_status refuse_null(void *context, bsp_error *err)
{
    (void)context;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "an argument is NULL");
}

static bspz_status wrong_call(bspz_error *error)
{
    bsp_arena *const arena = bsp_arena_new();
    const bspz_status status = bsp_api_run(arena, refuse_null, NULL, NULL, error);
    bsp_arena_free(arena);
    return status;
}

bspz_status bspz_edit(bspz_level *level, const bspz_change *changes, uint32_t count,
                      bspz_edit_report *report, bspz_error *error)
{
    if (!level)
        return wrong_call(error);
    const bool was_editing = level->editing;
    edit_call self = {level, changes, count, report, NULL};
    const bspz_status status = bsp_api_run(level->arena, edit, &self, NULL, error);
    bsp_arena_free(self.scratch);
    if (level->editing && (status == BSPZ_SYSTEM_FAILURE || (status != BSPZ_OK && !was_editing))) {
        bsp_arena *const arena = level->editing->arena;
        *level = level->editing->opened;
        bsp_arena_free(arena);
    }
    return status;
}

typedef struct saving {
    const bspz_level *level;
    const char *path;
    bsp_arena *arena;
} saving;

static bsp_status save(void *context, bsp_error *err)
{
    const saving *const self = context;
    if (!self->path)
        return refuse_null(NULL, err);
    bsp_level_origin *const origin = self->level->origin;
    const bsp_output output = {self->path, BSP_FILE_BSPZ, BSP_OUTPUT_NAMED};
    const bool is_in_place =
        origin->path && strcmp(origin->path, bsp_path_resolve(self->arena, self->path)) == 0;
    bsp_transaction transaction = {.arena = self->arena};
    if (is_in_place && bsp_file_stamp_of(self->path).type != BSP_FILE_ABSENT)
        BSP_PUSH(self->arena, transaction.inputs, (bsp_input_file){origin->stamp, origin->path});

    bsp_level level = self->level->stored;
    bsp_status status = bsp_transaction_check(&transaction, &output, err);
    if (status == BSP_OK && self->level->editing)
        status = bsp_editor_level(self->level->editing->editor, self->arena, &level, err);
    if (status == BSP_OK)
        status = bsp_transaction_add_level(&transaction, &output, &level, 1, err);
    if (status == BSP_OK)
        status = bsp_transaction_commit(&transaction, err);
    if (status == BSP_OK && is_in_place)
        origin->stamp = bsp_file_stamp_of(self->path);
    return status;
}

bspz_status bspz_save(const bspz_level *level, const char *path, bspz_error *error)
{
    if (!level)
        return wrong_call(error);
    saving self = {level, path, bsp_arena_new()};
    const double pause = 0.001;
    while (atomic_exchange(&level->origin->is_saving, true))
        bsp_os_sleep(pause);
    const bspz_status status = bsp_api_run(self.arena, save, &self, path, error);
    atomic_store(&level->origin->is_saving, false);
    bsp_arena_free(self.arena);
    return status;
}
