#include "pipeline/edit/addition.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/string_map.h"
#include "tree/mesh_join.h"

bsp_status bsp_fail_because(bsp_error *err, const char *file, const bsp_error *cause)
{
    file = cause->file[0] ? cause->file : file;
    return cause->line > 0
               ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s:%u: %s", file, cause->line,
                          cause->message)
               : bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: %s", file, cause->message);
}

bool bsp_may_be_static(const bsp_scene *scene, const bsp_source_geometry *geometry)
{
    const bool is_map = bsp_scene_is_map(scene);
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_surface *const surface = &geometry->scene->surfaces.items[geometry->surfaces[i]];
        const bool is_patch =
            (surface->flags & (BSP_SURFACE_DETAIL | BSP_SURFACE_CLOSED)) == BSP_SURFACE_DETAIL;
        if (surface->brush == BSP_NONE ? is_map && !is_patch : !is_map)
            return false;
    }
    return true;
}

/* What a scene's text held before a file was added. */
typedef struct string_table {
    bsp_arena *scratch;
    bsp_scene *scene;
    bsp_string_map strings, object_names;
} string_table;

static string_table string_table_of(bsp_arena *scratch, bsp_scene *scene)
{
    string_table self = {.scratch = scratch, .scene = scene};
    const char *const text = bsp_alloc_copy(scratch, scene->text.items, scene->text.count, 1);
    for (bsp_string at = 0; at < scene->text.count; at += (uint32_t)strlen(text + at) + 1)
        bsp_string_map_add(scratch, &self.strings, text + at, at);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        bsp_string_map_add(scratch, &self.object_names, text + scene->objects.items[i].name, i);
    return self;
}

/* Finds or adds, so that adding and removing one file over and over takes no more memory. */
static bsp_string intern(string_table *self, const char *text)
{
    const bsp_string known = bsp_string_map_find(&self->strings, text);
    return known != BSP_NONE
               ? known
               : bsp_string_map_add(self->scratch, &self->strings, text,
                                    bsp_scene_add_string(self->scene, text, strlen(text)));
}

static const char *unused_name(const string_table *self, const char *wanted)
{
    const char *name = wanted;
    for (uint32_t copy = 2; *name && bsp_string_map_find(&self->object_names, name) != BSP_NONE;
         copy++)
        name = bsp_alloc_printf(self->scratch, "%s.%u", wanted, copy);
    return name;
}

static void import_materials(bsp_scene *tables, bsp_scene *added)
{
    for (uint32_t i = 0; i < added->surfaces.count; i++) {
        bsp_surface *const surface = &added->surfaces.items[i];
        const char *const material = bsp_scene_material_name(added, surface->material);
        surface->material = bsp_scene_material(tables, material, strlen(material));
        surface->mapping = bsp_scene_mapping(tables, &added->mappings.items[surface->mapping]);
        const bsp_side_numbers *const numbers = bsp_surface_numbers(added, surface);
        if (numbers)
            surface->numbers = bsp_scene_side_numbers(tables, numbers);
    }
}

/* An object with no name and no parent could not be edited. The first such object is named after
 * the file and carries the others, unless they are all empty, when they are left out. */
static void name_root_objects(bsp_source_objects *added, const char *path, bool *wanted)
{
    bsp_scene *const scene = &added->tables;
    uint32_t head = BSP_NONE;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        bsp_object *const object = &scene->objects.items[i];
        if (!wanted[i] || object->name != BSP_EMPTY_STRING || object->parent != BSP_NONE)
            continue;
        wanted[i] = added->geometries.items[i].count > 0;
        if (wanted[i] && head == BSP_NONE) {
            const char *const name = bsp_path_name(path);
            object->name =
                bsp_scene_add_string(scene, name, (size_t)(bsp_path_extension(name) - name));
            head = i;
        } else if (wanted[i]) {
            object->parent = head;
        }
    }
}

static uint32_t allocate_object(bsp_source_objects *sources, uint32_t from)
{
    while (from < sources->geometries.count && !bsp_source_objects_is_vacant(sources, from))
        from++;
    if (from == sources->geometries.count) {
        bsp_scene_add_object(&sources->tables, 0);
        BSP_PUSH(sources->tables.arena, sources->geometries, (bsp_source_geometry){0});
    }
    return from;
}

static void import_objects(bsp_source_objects *sources, bsp_arena *scratch,
                           const bsp_source_objects *added, const bool *wanted, const char *path)
{
    const bsp_scene *const scene = &added->tables;
    uint32_t *const places = bsp_alloc_nones(scratch, scene->objects.count);
    string_table strings = string_table_of(scratch, &sources->tables);
    bool must_move = false;
    for (uint32_t i = 0, next = 0; i < scene->objects.count; i++) {
        if (wanted[i]) {
            next = places[i] = allocate_object(sources, next);
            sources->geometries.items[next] = added->geometries.items[i];
            must_move |= !bsp_may_be_static(&sources->tables, &added->geometries.items[i]);
        }
    }
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        if (!wanted[i])
            continue;
        bsp_object object = scene->objects.items[i];
        object.name = intern(&strings, unused_name(&strings, bsp_scene_string(scene, object.name)));
        object.file = intern(&strings, object.file == BSP_EMPTY_STRING
                                           ? bsp_path_name(path)
                                           : bsp_scene_string(scene, object.file));
        object.entity = BSP_NONE;
        object.parent = object.parent == BSP_NONE ? BSP_NONE : places[object.parent];
        if (must_move && object.parent == BSP_NONE)
            object.mobility = BSP_MAX(object.mobility, 1);
        sources->tables.objects.items[places[i]] = object;
    }
}

/* Whether a brush may be detail depends on what it seals, which the file alone cannot tell. */
static void decompose(bsp_scene *scene, bsp_decompose_options options)
{
    options.automatic = BSP_MIN(options.automatic, BSP_AUTO_DETAIL_MESHES);
    bsp_decompose(scene, &options, 1, &(bsp_warnings){0});
    bsp_join_polygons(scene, 1);
}

bsp_status bsp_add_file(bsp_edit_scene *edited, bsp_arena *scratch, const char *path,
                        bsp_error *err)
{
    bsp_scene *const tables = &edited->sources.tables;
    bsp_arena *const arena = bsp_arena_child(tables->arena);
    bsp_scene *const scene = BSP_NEW(arena, bsp_scene, 1);
    BSP_PUSH(tables->arena, edited->additions, (bsp_addition){arena, scene});

    /* The file's own warnings would not say which file they are about. */
    bsp_import_options options = edited->import;
    options.finish.warnings = (bsp_warnings){0};
    bsp_error cause = {.line = 0};
    bsp_bytes contents;
    bsp_source source;
    if (options.loader.load(options.loader.context, scratch, path, &contents, &cause) != BSP_OK ||
        bsp_import_bytes(arena, path, contents, &options, scene, &source, &cause) != BSP_OK)
        return bsp_fail_because(err, path, &cause);

    if (bsp_scene_is_plan(scene))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: a plan cannot be added", path);
    decompose(scene, edited->decompose);
    bsp_source_objects added = bsp_source_objects_of(arena, scene);
    bool *const wanted = BSP_NEW(scratch, bool, scene->objects.count);
    bool has_geometry = false;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        wanted[i] = scene->objects.items[i].model == 0;
        has_geometry |= wanted[i] && added.geometries.items[i].count > 0;
    }
    if (!has_geometry)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: its world has no geometry", path);
    if (scene->model_count > 1)
        bsp_warn(&edited->import.finish.warnings, (bsp_place){path, 0},
                 "adding only its world, without its brush entities");
    import_materials(tables, scene);
    name_root_objects(&added, path, wanted);
    import_objects(&edited->sources, scratch, &added, wanted, path);
    return BSP_OK;
}

void bsp_free_unused_additions(bsp_edit_scene *edited)
{
    const bsp_source_objects *const sources = &edited->sources;
    for (uint32_t i = edited->additions.count; i-- > 0;) {
        bsp_addition *const addition = &edited->additions.items[i];
        uint32_t user = 0;
        while (user < sources->geometries.count &&
               sources->geometries.items[user].scene != addition->scene)
            user++;
        if (user == sources->geometries.count) {
            bsp_arena_free(addition->arena);
            *addition = BSP_POP(edited->additions);
        }
    }
}
