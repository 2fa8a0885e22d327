#include "targets/quake/entities.h"

#include <string.h>

#include "common/base/text.h"

enum { LONGEST_TOKEN = 1023 }; /* A longer one overruns an engine's buffer. */

typedef struct entity_writer {
    bsp_arena *arena;
    const bsp_scene *scene;
    const bsp_warnings *warnings;
    bsp_buffer text;
} entity_writer;

/* An engine knows no escapes, so the first quote within a token would end it. */
static void put_token(entity_writer *self, uint32_t entity, const char *key, const char *token)
{
    const bsp_place place = bsp_scene_entity_place(self->scene, entity);
    if (strlen(token) > LONGEST_TOKEN)
        bsp_warn(self->warnings, place, "entity %u: cutting \"%.64s\" to %d bytes, for the engine",
                 entity, key, LONGEST_TOKEN);
    if (strchr(token, '"'))
        bsp_warn(self->warnings, place,
                 "entity %u: an engine cannot load a quote within \"%.64s\"; writing ' instead",
                 entity, key);
    BSP_PUSH(self->arena, self->text, '"');
    for (size_t i = 0; token[i] && i < LONGEST_TOKEN; i++)
        if (token[i] != '\\' || token[i + 1] != '"')
            BSP_PUSH(self->arena, self->text, token[i] == '"' ? '\'' : (uint8_t)token[i]);
    BSP_PUSH(self->arena, self->text, '"');
}

static void put_entity(entity_writer *self, uint32_t number)
{
    const bsp_scene *const scene = self->scene;
    const bsp_entity *const entity = &scene->entities.items[number];
    const bool has_model = entity->model != BSP_NONE && entity->model > 0;
    bsp_buffer_printf(self->arena, &self->text, "{\n");
    if (number == 0 && !bsp_scene_value(scene, 0, "classname"))
        bsp_buffer_printf(self->arena, &self->text, "\"classname\" \"worldspawn\"\n");
    for (uint32_t i = entity->pairs.first; i < bsp_range_end(entity->pairs); i++) {
        const char *const key = bsp_scene_string(scene, scene->pairs.items[i].key);
        if (bsp_text_starts_with(key, "_tb_") || (has_model && strcmp(key, "model") == 0))
            continue;
        put_token(self, number, key, key);
        BSP_PUSH(self->arena, self->text, ' ');
        put_token(self, number, key, bsp_scene_string(scene, scene->pairs.items[i].value));
        BSP_PUSH(self->arena, self->text, '\n');
    }
    if (has_model)
        bsp_buffer_printf(self->arena, &self->text, "\"model\" \"*%u\"\n", entity->model);
    bsp_buffer_printf(self->arena, &self->text, "}\n");
}

bsp_bytes bsp_quake_entity_lump(bsp_arena *arena, const bsp_scene *scene,
                                const bsp_warnings *warnings)
{
    entity_writer self = {arena, scene, warnings, {0}};
    if (scene->entities.count == 0)
        bsp_buffer_printf(arena, &self.text, "{\n\"classname\" \"worldspawn\"\n}\n");
    for (uint32_t i = 0; i < scene->entities.count; i++)
        if (!(scene->entities.items[i].flags & BSP_ENTITY_MERGED))
            put_entity(&self, i);
    BSP_PUSH(arena, self.text, '\0');
    return bsp_buffer_bytes(&self.text);
}
