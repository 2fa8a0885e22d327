#include "common/level/version_1.h"

static bsp_hiding hiding_of(bsp_brush_type type, bsp_brush_type hidden)
{
    if (type == BSP_BRUSH_TYPE_DETAIL_WALL && hidden > type)
        return BSP_HIDES_WHOLE_FACES;
    if (bsp_brush_type_is_opaque(type))
        return BSP_HIDES_ALWAYS;
    if (bsp_brush_type_is_liquid(type))
        return bsp_brush_type_is_liquid(hidden) && type >= hidden ? BSP_HIDES_ALWAYS
                                                                  : BSP_HIDES_NEVER;
    return type == hidden && type >= BSP_BRUSH_TYPE_ILLUSIONARY ? BSP_HIDES_UNLESS_KEPT
                                                                : BSP_HIDES_NEVER;
}

/* Version 1 had fixed rules, which ranked the types by their numbers. */
static bsp_precedence fixed_precedence(void)
{
    bsp_precedence precedence;
    for (bsp_brush_type type = 0; type < BSP_BRUSH_TYPE_COUNT; type++) {
        bsp_precedence_row *const row = &precedence.rows[type];
        row->contents_rank = row->face_rank = (uint8_t)type;
        for (bsp_brush_type hidden = 0; hidden < BSP_BRUSH_TYPE_COUNT; hidden++)
            row->hides[hidden] = (uint8_t)hiding_of(type, hidden);
    }
    return precedence;
}

/* BSP_SOURCE_KIND_COUNT, which is not valid, if the head is damaged. */
static bsp_source_kind kind_of(const bsp_scene *scene, const bsp_version_1_head *head)
{
    if (head->is_plan != 0)
        return head->is_plan == 1 ? BSP_SOURCE_PLAN : BSP_SOURCE_KIND_COUNT;
    return scene->entities.count > 0 ? BSP_SOURCE_MAP : BSP_SOURCE_MESH;
}

void bsp_migrate_version_1(bsp_level *level, const bsp_version_1_head *head,
                           const bsp_version_1_brush *brushes, uint32_t brush_count)
{
    bsp_scene *const scene = &level->scene;
    level->tree = head->tree;
    scene->precision =
        (bsp_precision){.step = head->step, .weld = head->weld, .crack = head->crack};
    scene->up = head->up;
    scene->outside = head->outside;
    scene->kind = kind_of(scene, head);
    scene->game = BSP_GAME_UNKNOWN;
    scene->precedence = fixed_precedence();

    BSP_RESERVE(scene->arena, scene->brushes, brush_count);
    for (uint32_t i = 0; i < brush_count; i++) {
        const bsp_version_1_brush *const old = &brushes[i];
        const bsp_contents contents = old->type < BSP_BRUSH_TYPE_COUNT
                                          ? bsp_brush_type_contents(old->type)
                                          : BSP_CONTENTS_EMPTY;
        BSP_PUSH(scene->arena, scene->brushes,
                 (bsp_brush){.sides = old->sides,
                             .object = old->object,
                             .type = old->type,
                             .flags = old->flags,
                             .line = old->line,
                             .clips = old->type == BSP_BRUSH_TYPE_CLIP ? BSP_CLIP_WALKERS : 0,
                             .texture_contents = contents});
    }
    /* A side did not use this field, so it could hold anything. */
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        if (scene->surfaces.items[i].brush != BSP_NONE)
            scene->surfaces.items[i].numbers = 0;
}
