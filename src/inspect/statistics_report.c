/* The statistics as JSON, as a page about one file, and as a row of a table. */
#include "inspect/statistics.h"

#include <inttypes.h>

#include "common/base/text.h"
#include "common/level/meta.h"
#include "inspect/choices.h"
#include "inspect/describe.h"

enum { MOST_OBJECTS_SHOWN = 20 };

static bool is_sealed(const bsp_statistics *statistics)
{
    return statistics->world->flags & BSP_MODEL_SEALED;
}

static bool has_pvs(const bsp_statistics *statistics)
{
    return statistics->level.pvs.count > 0;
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
    const bsp_level *const level = &statistics->level;
    const struct {
        const char *key;
        size_t value;
    } counts[] = {
        {"nodes", statistics->world->nodes.count}, {"leaves", statistics->world->leaves.count},
        {"sectors", statistics->sectors},          {"faces", statistics->faces},
        {"fragments", statistics->fragments},      {"splits", statistics->world->splits},
        {"clusters", level->clusters.count},       {"portals", level->portals.count},
        {"models", level->models.count},           {"entities", level->scene.entities.count},
        {"brushes", level->scene.brushes.count},   {"materials", level->scene.materials.count},
        {"bytes", statistics->file_size},          {"depth_max", statistics->depth_max},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(counts); i++)
        bsp_json_set(arena, object, counts[i].key, json_integer((json_int_t)counts[i].value));
}

static void add_lists(bsp_arena *arena, json_t *object, const bsp_statistics *statistics)
{
    const bsp_costs *const costs = &statistics->costs;
    const bsp_scene *const scene = &statistics->level.scene;
    json_t *list = bsp_json_add_array(arena, object, "objects");
    for (uint32_t i = 0; i < scene->objects.count; i++)
        bsp_json_append(arena, list, bsp_object_json(arena, scene, statistics->shares, i));
    list = bsp_json_add_array(arena, object, "costly_brushes");
    for (uint32_t i = 0; i < costs->sources.count; i++) {
        const bsp_source_cost *const cost = &costs->sources.items[i];
        const char *const file = file_of(arena, &statistics->level, cost->place);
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
    json_t *const object = bsp_json_own(arena, json_object());
    bsp_json_set(arena, object, "file", bsp_json_name(arena, name));
    bsp_json_set(arena, object, "tree", json_string(bsp_tree_kind_names[statistics->level.tree]));
    bsp_json_set(arena, object, "sealed", json_boolean(is_sealed(statistics)));
    add_counts(arena, object, statistics);
    bsp_json_set(arena, object, "depth_mean", to_thousandths(statistics->depth_mean));
    bsp_json_set(arena, object, "balance", to_thousandths(statistics->balance));
    bsp_json_set(arena, object, "visible_pairs",
                 has_pvs(statistics) ? json_integer((json_int_t)statistics->visible_pairs)
                                     : json_null());
    bsp_json_set(arena, object, "seen",
                 has_pvs(statistics) ? bsp_views_json(arena, &statistics->views) : json_null());
    bsp_json_set(arena, object, "parts", bsp_choices_json(arena, &statistics->level.scene));
    add_lists(arena, object, statistics);
    bsp_buffer_printf(arena, out, "%s\n", bsp_json_text(arena, object));
}

static void write_counts(bsp_arena *arena, const bsp_statistics *statistics, bsp_buffer *out)
{
    const bsp_level *const level = &statistics->level;
    const bsp_model *const world = statistics->world;
    bsp_buffer_printf(arena, out, "  source    brushes %u, entities %u, materials %u, models %u\n",
                      level->scene.brushes.count, level->scene.entities.count,
                      level->scene.materials.count, level->models.count);
    bsp_choices_text(arena, &level->scene, out);
    bsp_buffer_printf(
        arena, out,
        "  world     nodes %u, leaves %u, sectors %u, faces %u, fragments %u, splits %u\n",
        world->nodes.count, world->leaves.count, statistics->sectors, statistics->faces,
        statistics->fragments, world->splits);
    bsp_buffer_printf(arena, out, "  depth     most %u, mean %.1f, balance %.2f\n",
                      statistics->depth_max, statistics->depth_mean, statistics->balance);
    bsp_buffer_printf(arena, out, "  sight     clusters %u, portals %u, ", level->clusters.count,
                      level->portals.count);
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
    if (costs->sources.count == 0)
        return;
    bsp_buffer_printf(arena, out, "\n  nodes  costliest brushes\n");
    for (uint32_t i = 0; i < costs->sources.count; i++) {
        const bsp_source_cost *const cost = &costs->sources.items[i];
        const char *const file = file_of(arena, &statistics->level, cost->place);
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
                          100 * (double)chunk->stored.size / (double)statistics->file_size);
    }
}

void bsp_statistics_text(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                         bsp_buffer *out)
{
    const bsp_level *const level = &statistics->level;
    const char *const not_sealed = level->leak.count > 0 ? "leaks" : "not sealed";
    bsp_buffer_printf(arena, out, "%s: %s tree of %s, %s, %zu bytes\n",
                      bsp_text_printable(arena, name), bsp_tree_kind_names[level->tree],
                      bsp_text_printable(arena, bsp_level_source_name(arena, level)),
                      is_sealed(statistics) ? "sealed" : not_sealed, statistics->file_size);
    write_counts(arena, statistics, out);
    bsp_objects_text(arena, &level->scene, statistics->shares, MOST_OBJECTS_SHOWN, out);
    write_costs(arena, statistics, out);
    write_chunks(arena, statistics, out);
}

void bsp_statistics_heading(bsp_arena *arena, bsp_buffer *out)
{
    bsp_buffer_printf(arena, out,
                      "  nodes sectors   faces  splits depth    mean balance clusters portals"
                      "   visible sealed     bytes file\n");
}

void bsp_statistics_row(bsp_arena *arena, const bsp_statistics *statistics, const char *name,
                        bsp_buffer *out)
{
    const char *const visible =
        has_pvs(statistics) ? bsp_alloc_printf(arena, "%" PRIu64, statistics->visible_pairs) : "-";
    bsp_buffer_printf(arena, out, "%7u %7u %7u %7u %5u %7.1f %7.2f %8u %7u %9s %6s %9zu %s\n",
                      statistics->world->nodes.count, statistics->sectors, statistics->faces,
                      statistics->world->splits, statistics->depth_max, statistics->depth_mean,
                      statistics->balance, statistics->level.clusters.count,
                      statistics->level.portals.count, visible,
                      is_sealed(statistics) ? "yes" : "no", statistics->file_size,
                      bsp_text_printable(arena, name));
}
