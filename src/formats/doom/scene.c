/* One Doom level as a plan. Object n stands for sector n, and holds the sides that face into it. */
#include <string.h>

#include "formats/doom/level.h"
#include "formats/plan/gaps.h"

static bsp_status choose_level(const bsp_reading *reading, const bsp_doom_wad *wad, uint32_t *index)
{
    if (reading->options->level)
        return bsp_doom_wad_find_level(wad, reading->options->level, index, reading->err);
    *index = 0;
    if (wad->levels.count == 1)
        return BSP_OK;
    return bsp_fail(reading->err, BSP_BAD_CALL, BSP_NOWHERE,
                    "it has %u levels; name one, as in --level=%s", wad->levels.count,
                    wad->lumps.items[wad->levels.items[0].first].name);
}

static bsp_string add_string(bsp_scene *scene, const char *text)
{
    return bsp_scene_add_string(scene, text, strlen(text));
}

/* Doors and lifts move, so every wall is given all the height that the level has. */
static bsp_doom_sector whole_height(const bsp_doom_level *level)
{
    bsp_doom_sector whole =
        level->sectors.count > 0 ? level->sectors.items[0] : (bsp_doom_sector){0};
    for (uint32_t i = 0; i < level->sectors.count; i++) {
        whole.floor = fmin(whole.floor, level->sectors.items[i].floor);
        whole.ceiling = fmax(whole.ceiling, level->sectors.items[i].ceiling);
    }
    whole.ceiling = fmax(whole.ceiling, whole.floor + 1);
    return whole;
}

static bsp_vec3 end_of(const bsp_doom_level *level, const bsp_doom_line *line, uint32_t end)
{
    const bsp_doom_vertex vertex = level->vertices.items[line->vertices[end]];
    return bsp_vec3_of(vertex.x, vertex.y, 0);
}

static bsp_segments segments_of(const bsp_reading *reading, const bsp_doom_level *level,
                                bsp_doom_sector height)
{
    bsp_segments segments = {0};
    for (uint32_t i = 0; i < level->lines.count; i++) {
        const bsp_doom_line *const line = &level->lines.items[i];
        for (uint32_t which = 0; which < 2; which++) {
            if (line->sides[which] == BSP_NONE)
                continue;
            const bsp_doom_side *const side = &level->sides.items[line->sides[which]];
            const bool is_wall = line->sides[which ^ 1] == BSP_NONE;
            /* A line's front is on its right, and a segment's on its left. */
            const bsp_segment segment = {
                .ends = {end_of(level, line, which ^ 1), end_of(level, line, which)},
                .bottom = height.floor,
                .top = height.ceiling,
                .material = bsp_scene_material(reading->scene, side->middle, strlen(side->middle)),
                .flags = is_wall ? BSP_WALL_FLAGS : BSP_SURFACE_HELPER,
                .object = side->sector};
            BSP_PUSH(reading->scratch, segments, segment);
        }
    }
    return segments;
}

/* To the last entity. */
static void add_pair(bsp_scene *scene, const char *key, const char *value)
{
    bsp_pair pair = {.key = add_string(scene, key)};
    pair.value = add_string(scene, value);
    BSP_PUSH(scene->arena, scene->pairs, pair);
    BSP_LAST(scene->entities).pairs.count++;
}

static void add_entity(bsp_scene *scene, const char *classname, bsp_entity entity)
{
    entity.pairs.first = scene->pairs.count;
    BSP_PUSH(scene->arena, scene->entities, entity);
    add_pair(scene, "classname", classname);
}

/* NULL for a thing that is no player's start. */
static const char *class_of_start(uint32_t type)
{
    enum { FIRST_PLAYER = 1, FOURTH_PLAYER = 4, DEATHMATCH = 11 };
    if (type >= FIRST_PLAYER && type <= FOURTH_PLAYER)
        return type == FIRST_PLAYER ? "info_player_start" : "info_player_coop";
    return type == DEATHMATCH ? "info_player_deathmatch" : NULL;
}

static void add_entities(const bsp_reading *reading, const bsp_doom_level *level, double height)
{
    bsp_scene *const scene = reading->scene;
    add_entity(scene, "worldspawn", (bsp_entity){0});
    add_pair(scene, "message", level->name);
    for (uint32_t i = 0; i < level->things.count; i++) {
        const bsp_doom_thing *const thing = &level->things.items[i];
        const char *const classname = class_of_start(thing->type);
        if (!classname)
            continue;
        const bsp_vec3 at = bsp_vec3_of(thing->at.x, thing->at.y, height);
        add_entity(scene, classname,
                   (bsp_entity){.origin = at,
                                .model = BSP_NONE,
                                .flags = BSP_ENTITY_SEED | BSP_ENTITY_PLAYER});
        add_pair(scene, "origin",
                 bsp_alloc_printf(reading->scratch, "%.0f %.0f %.0f", at.x, at.y, at.z));
        add_pair(scene, "angle", bsp_alloc_printf(reading->scratch, "%.0f", thing->angle));
    }
}

/* The scene lacks the floors, things and specials that it would take to write the level again. */
static bsp_status keep_lumps(const bsp_reading *reading, const bsp_doom_wad *wad, bsp_range lumps)
{
    bsp_encoded file;
    const bsp_status status = bsp_doom_wad_write(
        reading->scratch, false, wad->lumps.items + lumps.first, lumps.count, &file, reading->err);
    if (status == BSP_OK)
        reading->scene->doom_wad = bsp_encoded_join(reading->scene->arena, file);
    return status;
}

bsp_status bsp_read_wad(const bsp_reading *reading, bsp_bytes contents)
{
    bsp_doom_wad wad;
    uint32_t index = 0;
    bsp_doom_level level;
    bsp_status status = bsp_doom_wad_open(reading->scratch, contents, &wad, reading->err);
    if (status == BSP_OK)
        status = choose_level(reading, &wad, &index);
    if (status == BSP_OK)
        status = bsp_doom_level_read(reading->scratch, &wad, index, &level, reading->err);
    if (status == BSP_OK)
        status = keep_lumps(reading, &wad, wad.levels.items[index]);
    if (status != BSP_OK)
        return status;

    bsp_scene *const scene = reading->scene;
    scene->up = BSP_UP_Z;
    for (uint32_t i = 0; i < level.sectors.count; i++) {
        bsp_scene_add_object(scene, 0);
        BSP_LAST(scene->objects).name =
            add_string(scene, bsp_alloc_printf(reading->scratch, "sector %u", i));
    }
    const bsp_doom_sector height = whole_height(&level);
    add_entities(reading, &level, (height.floor + height.ceiling) / 2);
    bsp_segments segments = segments_of(reading, &level, height);
    bsp_close_gaps(reading, &segments);
    return bsp_raise_walls(reading, &segments);
}
