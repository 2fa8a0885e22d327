/* A long file is cut into chunks where a brush seems to start, and these are parsed side by
 * side. The guess can be wrong: the brace may be in a string. Then the chunk before does not
 * meet it, reads on to the end of the file by itself, and the later ones are thrown away. */
#include "formats/map/document.h"

#include <string.h>

#include "common/base/parallel.h"
#include "common/base/string_map.h"
#include "common/base/text.h"
#include "formats/map/grammar.h"
#include "formats/map/groups.h"
#include "formats/map/guess.h"
#include "formats/map/tokens.h"

/* A shorter chunk takes less time to parse than a thread takes to start. */
enum { LEAST_CHUNK_SIZE = 128 * 1024 };

static const char *next_brush_start(const char *text)
{
    for (; (text = strchr(text, '{')); text++)
        if (!bsp_is_visible(text[-1]) && text[1 + strspn(text + 1, " \t\r\n")] == '(')
            return text;
    return NULL;
}

/* Returns the number of chunks. */
static uint32_t cut_chunks(bsp_cursor cursor, bsp_map_chunk *chunks, uint32_t most)
{
    uint32_t count = 1;
    chunks[0] = (bsp_map_chunk){.cursor = cursor};
    for (; count < most; count++) {
        const size_t share = (size_t)(cursor.end - cursor.at) / (most - count + 1);
        const char *const start = next_brush_start(cursor.at + share + 1);
        if (!start)
            break;
        cursor.place.line += bsp_count_lines(cursor.at, start);
        cursor.at = chunks[count - 1].stop = start;
        chunks[count] = (bsp_map_chunk){.cursor = cursor, .in_entity = true};
    }
    return count;
}

static void parse_chunk(void *context, uint32_t index, const bsp_worker *worker)
{
    /* Working on a copy keeps the threads off each other's cache lines. */
    bsp_map_chunk *const chunks = context;
    bsp_map_chunk chunk = chunks[index];
    chunk.cursor.err = BSP_NEW(worker->keep, bsp_error, 1);
    bsp_map_parse(worker->keep, worker->scratch, &chunk);
    chunks[index] = chunk;
}

/* A repeated key keeps its first place and takes its last value. */
static void merge_repeated_keys(bsp_arena *scratch, bsp_map_document *document, bsp_range *range)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_map_pair *const pairs = document->pairs.items;
    bsp_string_map keys = {0};
    for (uint32_t i = range->first; i < bsp_range_end(*range); i++)
        pairs[bsp_string_map_add(scratch, &keys, pairs[i].key, range->first + keys.entries.count)] =
            pairs[i];
    range->count = keys.entries.count;
    document->pairs.count = bsp_range_end(*range);
    bsp_arena_rewind(scratch, mark);
}

/* An area portal's brush only marks a doorway for Quake 2's engine. */
static void end_entity(bsp_arena *scratch, bsp_map_document *document)
{
    bsp_map_entity *const entity = &BSP_LAST(document->entities);
    merge_repeated_keys(scratch, document, &entity->pairs);
    if (entity->brushes.count + entity->patches.count == 0)
        return;
    const char *const classname = bsp_map_value(document, entity, "classname");
    if (bsp_map_is_set(document, entity, "_omitbrushes") ||
        (classname && bsp_text_equal(classname, "func_areaportal")))
        entity->brushes.count = entity->patches.count = 0;
}

static void add_item(bsp_arena *arena, bsp_map_document *document, const bsp_map_item *item)
{
    switch (item->kind) {
    case BSP_MAP_ENTITY_START:
        BSP_PUSH(arena, document->entities,
                 (bsp_map_entity){.pairs.first = document->pairs.count,
                                  .brushes.first = document->brushes.count,
                                  .patches.first = document->patches.count,
                                  .line = item->line});
        break;
    case BSP_MAP_ENTITY_END:
        end_entity(arena, document);
        break;
    case BSP_MAP_PAIR:
        BSP_PUSH(arena, document->pairs, item->pair);
        BSP_LAST(document->entities).pairs.count++;
        break;
    case BSP_MAP_BRUSH:
        BSP_PUSH(arena, document->brushes, item->brush);
        BSP_LAST(document->entities).brushes.count++;
        break;
    case BSP_MAP_PATCH:
        BSP_PUSH(arena, document->patches, *item->patch);
        BSP_LAST(document->entities).patches.count++;
        break;
    }
}

/* Only now is it known which entity and brush the chunk failed in. */
static bsp_status report_failure(const bsp_reading *reading, const bsp_map_document *document,
                                 const bsp_map_chunk *chunk)
{
    const bsp_error *const cause = chunk->cursor.err;
    const bsp_place place = {document->file, cause->line};
    if (!chunk->in_entity)
        return bsp_fail(reading->err, BSP_BAD_INPUT, place, "%s", cause->message);

    const bsp_map_entity *const entity = &BSP_LAST(document->entities);
    const char *const classname = bsp_map_value(document, entity, "classname");
    const char *const brush = bsp_alloc_printf(reading->scratch, ", brush %u",
                                               entity->brushes.count + entity->patches.count);
    return bsp_fail(reading->err, BSP_BAD_INPUT, place, "entity %u (%.64s)%s: %s",
                    document->entities.count - 1, classname ? classname : "no classname",
                    chunk->in_brush ? brush : "", cause->message);
}

static bsp_status join_chunks(const bsp_reading *reading, bsp_map_document *document,
                              const bsp_map_chunk *chunk)
{
    for (uint32_t item_count = 0;; chunk++) {
        item_count += chunk->counted_items;
        if (item_count > BSP_MAP_MOST_ITEMS)
            return bsp_fail(
                reading->err, BSP_BAD_INPUT, (bsp_place){document->file, 0},
                "the map has more than the limit of %d entities, keys, brushes and patches",
                BSP_MAP_MOST_ITEMS);
        for (uint32_t i = 0; i < chunk->items.count; i++)
            add_item(reading->scratch, document, &chunk->items.items[i]);
        for (uint32_t i = 0; i < chunk->texdefs.count; i++)
            BSP_PUSH(reading->scratch, document->texdefs, chunk->texdefs.items[i]);
        if (chunk->cursor.failed)
            return report_failure(reading, document, chunk);
        if (chunk->cursor.at != chunk->stop)
            return BSP_OK;
    }
}

bsp_status bsp_map_read_document(const bsp_reading *reading, const char *file, bsp_bytes contents,
                                 bsp_map_document *document)
{
    *document = (bsp_map_document){.file = file};
    bsp_cursor cursor = bsp_cursor_open(reading->scratch, file, contents, reading->err);
    double version = 0;
    if (bsp_map_accept_word(&cursor, "Version"))
        bsp_map_numbers(&cursor, &version, 1);
    if (bsp_map_peek(&cursor) == '\0')
        bsp_cursor_fail(&cursor, "the map has no entities");
    if (cursor.failed)
        return BSP_BAD_INPUT;

    const uint32_t workers = bsp_worker_count(reading->options->finish.workers);
    const uint32_t most =
        (uint32_t)BSP_MIN(workers, 1 + (size_t)(cursor.end - cursor.at) / LEAST_CHUNK_SIZE);
    bsp_map_chunk *const chunks = BSP_NEW(reading->scratch, bsp_map_chunk, most);
    const uint32_t count = cut_chunks(cursor, chunks, most);
    bsp_parallel_for(reading->scratch, workers, count, parse_chunk, chunks);
    const bsp_status status = join_chunks(reading, document, chunks);
    if (status != BSP_OK)
        return status;
    /* A prefab is for the game of the map that includes it. */
    document->game = file ? reading->scene->game : reading->options->map.game;
    if (document->game == BSP_GAME_UNKNOWN)
        document->game = bsp_map_guess_game(document);
    bsp_map_link_groups(reading, document);
    return BSP_OK;
}

const char *bsp_map_value(const bsp_map_document *document, const bsp_map_entity *entity,
                          const char *key)
{
    for (uint32_t i = entity->pairs.first; i < bsp_range_end(entity->pairs); i++) {
        const bsp_map_pair *const pair = &document->pairs.items[i];
        if (pair->key[0] == key[0] && strcmp(pair->key, key) == 0)
            return pair->value;
    }
    return NULL;
}

uint32_t bsp_map_vector(const bsp_map_document *document, const bsp_map_entity *entity,
                        const char *key, bsp_vec3 *vector)
{
    *vector = bsp_vec3_of(0, 0, 0);
    const char *text = bsp_map_value(document, entity, key);
    uint32_t count = 0;
    while (count < 3 && text) {
        text = bsp_any_number(text + strspn(text, " \t"), &vector->v[count]);
        count += text != NULL;
    }
    return count;
}

bool bsp_map_is_set(const bsp_map_document *document, const bsp_map_entity *entity, const char *key)
{
    bsp_vec3 value;
    return bsp_map_vector(document, entity, key, &value) > 0 && value.x != 0;
}
