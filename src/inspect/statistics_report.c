/* The statistics of one file, as JSON and as a page of text. */
#include "inspect/statistics.h"

#include <inttypes.h>

#include "common/base/text.h"
#include "common/level/meta.h"
#include "inspect/describe.h"
#include "inspect/detail_counts.h"

enum { MOST_OBJECTS_SHOWN = 20 };

static bool is_bspz(const bsp_statistics *statistics)
{
    return statistics->file->kind == BSP_INSPECTED_BSPZ;
}

static bool is_sealed(const bsp_statistics *statistics)
{
    return statistics->world->flags & BSP_MODEL_SEALED;
}

static bool has_pvs(const bsp_statistics *statistics)
{
    return statistics->file->level.pvs.count > 0;
}

static const char *tag_of(bsp_arena *arena, const bsp_chunk *chunk)
{
    return bsp_alloc_printf(arena, "%.4s", chunk->tag);
}

static const char *file_of(bsp_arena *arena, const bsp_level *level, bsp_place place)
{
    return place.file ? place.file : bsp_level_source_name(arena, level);
}

static json_t *to_thousandths(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static void add_counts(bsp_arena *arena, json_t *object, const bsp_statistics *statistics)
{
    const bsp_level *const level = &statistics->file->level;
    const struct {
        const char *key;
        uint32_t value;
    } counts[] = {
        {"nodes", statistics->world->nodes.count}, {"leaves", statistics->world->leaves.count},
        {"sectors", statistics->sectors},          {"faces", statistics->faces},
        {"fragments", statistics->fragments},      {"splits", statistics->splits},
        {"clusters", statistics->clusters},        {"portals", statistics->portals},
        {"models", level->models.count},           {"entities", level->scene.entities.count},
        {"brushes", statistics->brushes},          {"materials", statistics->materials},
        {"bytes", (uint32_t)statistics->size},     {"depth_max", statistics->depth_max},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(counts); i++)
        bsp_json_set(arena, object, counts[i].key, bsp_json_index(counts[i].value));
}

static void add_lists(bsp_arena *arena, json_t *object, const bsp_statistics *statistics)
{
    const bsp_costs *const costs = &statistics->costs;
    const bsp_scene *const scene = &statistics->file->level.scene;
    json_t *list = bsp_json_add_array(arena, object, "objects");
    for (uint32_t i = 0; is_bspz(statistics) && i < scene->objects.count; i++)
        bsp_json_append(arena, list, bsp_object_json(arena, scene, statistics->object_counts, i));
    list = bsp_json_add_array(arena, object, "costly_brushes");
    for (uint32_t i = 0; i < costs->sources.count; i++) {
        const bsp_source_cost *const cost = &costs->sources.items[i];
        const char *const file = file_of(arena, &statistics->file->level, cost->place);
        bsp_json_append(arena, list,
                        json_pack("{sI ss sI ss}", "nodes", (json_int_t)cost->nodes, "file",
                                  bsp_text_utf8(arena, file), "line", (json_int_t)cost->place.line,
                                  "what", bsp_text_utf8(arena, cost->what)));
    }
    list = bsp_json_add_array(arena, object, "costly_areas");
    for (uint32_t i = 0; i < costs->areas.count; i++) {
        const bsp_area_cost *const cost = &costs->areas.items[i];
        bsp_json_append(arena, list,
                        json_pack("{sI so so}", "nodes", (json_int_t)cost->nodes, "min",
                                  bsp_json_point(cost->box.min), "max",
                                  bsp_json_point(cost->box.max)));
    }
    list = bsp_json_add_array(arena, object, "chunks");
    for (uint32_t i = 0; i < statistics->chunks.count; i++) {
        const bsp_chunk *const chunk = &statistics->chunks.items[i];
        bsp_json_append(arena, list,
                        json_pack("{ss sI sI}", "tag", bsp_text_utf8(arena, tag_of(arena, chunk)),
                                  "stored", (json_int_t)chunk->stored.size, "raw",
                                  (json_int_t)chunk->raw_size));
    }
}

void bsp_statistics_json(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out)
{
    static const char *const bspz_only[] = {"sealed", "parts", "objects", "costly_brushes",
                                            "chunks"};
    const bsp_inspected *const file = statistics->file;
    json_t *const object = bsp_json_own(arena, json_object());
    bsp_json_set(arena, object, "file", bsp_json_name(arena, name));
    bsp_json_set(arena, object, "format", json_string(file->format));
    if (file->kind == BSP_INSPECTED_DOOM) {
        bsp_json_set(arena, object, "level", bsp_json_name(arena, file->doom.level.name));
        bsp_json_set(arena, object, "node_format", json_string(file->doom.nodes.format));
    }
    bsp_json_set(arena, object, "tree",
                 json_string(bsp_tree_kind_names[statistics->file->level.tree]));
    bsp_json_set(arena, object, "sealed", json_boolean(is_sealed(statistics)));
    add_counts(arena, object, statistics);
    bsp_json_set(arena, object, "depth_mean", to_thousandths(statistics->depth_mean));
    bsp_json_set(arena, object, "balance", to_thousandths(statistics->balance));
    bsp_json_set(arena, object, "visible_pairs",
                 has_pvs(statistics) ? json_integer((json_int_t)statistics->visible_pairs)
                                     : json_null());
    bsp_json_set(arena, object, "seen",
                 has_pvs(statistics) ? bsp_views_json(arena, &statistics->views) : json_null());
    bsp_json_set(arena, object, "parts",
                 bsp_detail_counts_json(arena, &statistics->file->level.scene));
    add_lists(arena, object, statistics);
    for (size_t i = 0; i < BSP_COUNT_OF(bspz_only) && !is_bspz(statistics); i++)
        bsp_json_set(arena, object, bspz_only[i], json_null());
    bsp_inventory_json(arena, &statistics->inventory, object);
    bsp_buffer_printf(arena, out, "%s\n", bsp_json_text(arena, object));
}

typedef struct figure {
    const char *name;
    uint32_t value;
} figure;

/* Leaves out those that the file cannot answer. Returns what should precede anything more. */
static const char *write_figures(bsp_arena *arena, const char *label, const figure *figures,
                                 bsp_buffer *out)
{
    const char *separator = "";
    bsp_buffer_printf(arena, out, "  %-10s", label);
    for (; figures->name; figures++)
        if (figures->value != BSP_NONE) {
            bsp_buffer_printf(arena, out, "%s%s %u", separator, figures->name, figures->value);
            separator = ", ";
        }
    return separator;
}

static void write_counts(bsp_arena *arena, const bsp_statistics *statistics, bsp_buffer *out)
{
    const bsp_level *const level = &statistics->file->level;
    write_figures(arena, is_bspz(statistics) ? "source" : "contents",
                  (const figure[]){{"brushes", statistics->brushes},
                                   {"entities", level->scene.entities.count},
                                   {"materials", statistics->materials},
                                   {"models", level->models.count},
                                   {0}},
                  out);
    bsp_buffer_printf(arena, out, "\n");
    if (is_bspz(statistics))
        bsp_detail_counts_text(arena, &level->scene, out);
    write_figures(arena, "world",
                  (const figure[]){{"nodes", statistics->world->nodes.count},
                                   {"leaves", statistics->world->leaves.count},
                                   {"sectors", statistics->sectors},
                                   {"faces", statistics->faces},
                                   {"fragments", statistics->fragments},
                                   {"splits", statistics->splits},
                                   {0}},
                  out);
    bsp_buffer_printf(arena, out, "\n  depth     most %u, mean %.1f, balance %.2f\n",
                      statistics->depth_max, statistics->depth_mean, statistics->balance);
    if (statistics->file->kind == BSP_INSPECTED_DOOM || statistics->file->hull > 0)
        return;
    const char *const separator = write_figures(
        arena, "sight",
        (const figure[]){{"clusters", statistics->clusters}, {"portals", statistics->portals}, {0}},
        out);
    bsp_buffer_printf(arena, out, "%s", separator);
    if (has_pvs(statistics)) {
        const double all_pairs = (double)level->clusters.count * level->clusters.count;
        bsp_buffer_printf(arena, out, "visible pairs %" PRIu64 " (%.1f%%)\n",
                          statistics->visible_pairs,
                          100 * (double)statistics->visible_pairs / all_pairs);
        bsp_views_text(arena, &statistics->views, out);
    } else {
        bsp_buffer_printf(arena, out, "no PVS yet\n");
    }
}

static void write_costs(bsp_arena *arena, const bsp_statistics *statistics, bsp_buffer *out)
{
    const bsp_costs *const costs = &statistics->costs;
    if (costs->areas.count == 0)
        return;
    if (costs->sources.count > 0)
        bsp_buffer_printf(arena, out, "\n  nodes  costliest brushes\n");
    for (uint32_t i = 0; i < costs->sources.count; i++) {
        const bsp_source_cost *const cost = &costs->sources.items[i];
        const char *const file = file_of(arena, &statistics->file->level, cost->place);
        const char *const line =
            cost->place.line ? bsp_alloc_printf(arena, ":%u", cost->place.line) : "";
        bsp_buffer_printf(arena, out, "%7u  %s%s: %s\n", cost->nodes,
                          bsp_text_printable(arena, file), line,
                          bsp_text_printable(arena, cost->what));
    }
    bsp_buffer_printf(arena, out, "\n  nodes  costliest areas\n");
    for (uint32_t i = 0; i < costs->areas.count; i++) {
        const bsp_box *const box = &costs->areas.items[i].box;
        bsp_buffer_printf(arena, out, "%7u  (%.9g %.9g %.9g) to (%.9g %.9g %.9g)\n",
                          costs->areas.items[i].nodes, box->min.x, box->min.y, box->min.z,
                          box->max.x, box->max.y, box->max.z);
    }
}

static void write_chunks(bsp_arena *arena, const bsp_statistics *statistics, bsp_buffer *out)
{
    bsp_buffer_printf(arena, out, "\n  chunk   records       raw    stored   share\n");
    for (uint32_t i = 0; i < statistics->chunks.count; i++) {
        const bsp_chunk *const chunk = &statistics->chunks.items[i];
        bsp_buffer_printf(arena, out, "  %-5s %9u %9u %9zu %6.1f%%\n",
                          bsp_text_printable(arena, tag_of(arena, chunk)),
                          chunk->raw_size / chunk->stride, chunk->raw_size, chunk->stored.size,
                          100 * (double)chunk->stored.size / (double)statistics->size);
    }
}

static const char *describe_format(bsp_arena *arena, const bsp_inspected *file)
{
    if (file->kind == BSP_INSPECTED_DOOM)
        return bsp_alloc_printf(arena, "%s level with %s nodes", file->format,
                                file->doom.nodes.format);
    return file->hull > 0 ? bsp_alloc_printf(arena, "%s, hull %u", file->format, file->hull)
                          : file->format;
}

void bsp_statistics_text(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out)
{
    const bsp_level *const level = &statistics->file->level;
    if (!is_bspz(statistics)) {
        bsp_buffer_printf(arena, out, "%s: %s, %zu bytes\n",
                          bsp_statistics_title(arena, statistics, name),
                          describe_format(arena, statistics->file), statistics->size);
        write_counts(arena, statistics, out);
        write_costs(arena, statistics, out);
        bsp_inventory_text(arena, &statistics->inventory, statistics->top, out);
        return;
    }
    const char *const not_sealed = level->leak.count > 0 ? "leaks" : "not sealed";
    bsp_buffer_printf(arena, out, "%s: %s tree of %s, %s, %zu bytes\n",
                      bsp_text_printable(arena, name), bsp_tree_kind_names[level->tree],
                      bsp_text_printable(arena, bsp_level_source_name(arena, level)),
                      is_sealed(statistics) ? "sealed" : not_sealed, statistics->size);
    write_counts(arena, statistics, out);
    bsp_objects_text(arena, &level->scene, statistics->object_counts, MOST_OBJECTS_SHOWN, out);
    write_costs(arena, statistics, out);
    write_chunks(arena, statistics, out);
}
