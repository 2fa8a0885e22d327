#include "formats/map/groups.h"

#include <string.h>

#include "common/base/string_map.h"

/* Each is both a value of "_tb_type", and the key by which a member names one of that type. */
typedef enum kind { GROUP, LAYER, KINDS } kind;
static const char *const kind_names[KINDS] = {"_tb_group", "_tb_layer"};

static kind kind_of(const bsp_map_document *document, const bsp_map_entity *entity)
{
    const char *const type = bsp_map_value(document, entity, "_tb_type");
    for (kind candidate = GROUP; type && candidate < KINDS; candidate++)
        if (strcmp(type, kind_names[candidate]) == 0)
            return candidate;
    return KINDS;
}

bool bsp_map_is_group_or_layer(const bsp_map_document *document, const bsp_map_entity *entity)
{
    return kind_of(document, entity) != KINDS;
}

static void find_parents(bsp_arena *scratch, bsp_map_document *document)
{
    bsp_map_entity *const entities = document->entities.items;
    bsp_string_map by_id[KINDS] = {0};
    for (uint32_t i = 1; i < document->entities.count; i++) {
        const kind own = kind_of(document, &entities[i]);
        const char *const id =
            own == KINDS ? NULL : bsp_map_value(document, &entities[i], "_tb_id");
        if (id)
            bsp_string_map_add(scratch, &by_id[own], id, i);
    }
    for (uint32_t i = 0; i < document->entities.count; i++) {
        entities[i].parent = BSP_NONE;
        for (kind link = GROUP; i > 0 && link < KINDS && entities[i].parent == BSP_NONE; link++)
            entities[i].parent = bsp_string_map_find(
                &by_id[link], bsp_map_value(document, &entities[i], kind_names[link]));
    }
}

/* For an entity whose parent has been decided. Worldspawn stands for the default layer. */
static bool is_omitted(const bsp_map_document *document, const bsp_map_entity *entity)
{
    const bsp_map_entity *const world = document->entities.items;
    if (entity == world || kind_of(document, entity) == LAYER)
        return bsp_map_is_set(document, entity, "_tb_layer_omit_from_export");
    return entity->parent == BSP_NONE ? world->omitted : world[entity->parent].omitted;
}

void bsp_map_link_groups(const bsp_reading *reading, bsp_map_document *document)
{
    find_parents(reading->scratch, document);

    /* From each entity, climb to one that was reached before, then decide each on the way back
     * down. */
    bsp_map_entity *const entities = document->entities.items;
    uint32_t *const reached_from = bsp_alloc_nones(reading->scratch, document->entities.count);
    bsp_indices path = {0};
    for (uint32_t start = 0; start < document->entities.count; start++) {
        for (uint32_t i = start; i != BSP_NONE && reached_from[i] == BSP_NONE;
             i = entities[i].parent) {
            reached_from[i] = start;
            BSP_PUSH(reading->scratch, path, i);
            if (entities[i].parent != BSP_NONE && reached_from[entities[i].parent] == start) {
                bsp_warn(reading->warnings, (bsp_place){document->file, entities[i].line},
                         "entity %u: ignoring a link that puts a group inside itself", i);
                entities[i].parent = BSP_NONE;
            }
        }
        while (path.count > 0) {
            bsp_map_entity *const entity = &entities[BSP_POP(path)];
            entity->omitted = is_omitted(document, entity);
        }
    }
}
