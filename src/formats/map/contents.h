/* Decides a brush's type and its sides' flags, from its textures and its entity's class. */
#ifndef BSP_FORMATS_MAP_CONTENTS_H
#define BSP_FORMATS_MAP_CONTENTS_H

#include "formats/map/document.h"

typedef enum bsp_map_mirroring {
    BSP_MAP_MIRROR_BY_TYPE,
    BSP_MAP_MIRROR_NEVER,
    BSP_MAP_MIRROR_ALWAYS
} bsp_map_mirroring;

/* What an entity asks of its brushes. */
typedef struct bsp_map_class {
    const bsp_map_options *options;
    bsp_game_id game;
    bool merges; /* Into the world, where others make a model of their own. */
    bool is_trigger;
    bsp_brush_type solid; /* What its solid brushes become. */
    uint32_t hulls;       /* A bit for each hull of its model that is wanted. */
    int32_t chop_order;
    bsp_map_mirroring mirroring;
    bool keeps_faces;
    bool no_ambient;
} bsp_map_class;

bsp_map_class bsp_map_class_of(const bsp_map_options *options, const bsp_map_document *document,
                               const bsp_map_entity *entity, const char *classname);

/* Applies the keys that count for an entity's own brushes, even within a prefab. */
void bsp_map_read_face_keys(const bsp_map_document *document, const bsp_map_entity *entity,
                            bsp_map_class *class);

typedef struct bsp_map_brush_kind {
    bsp_texture_role role; /* Of the side that decided. */
    bsp_brush_type type;
    bsp_contents texture_contents;
    uint32_t clips;
    uint32_t omitted_hulls;
    bool two_sided;
    bool omitted; /* By the options. */
    bool mixed;   /* A liquid's texture shares the brush with something else's. */
    bool is_textured_hint;
} bsp_map_brush_kind;

/* The texdefs must have their meanings. */
bsp_map_brush_kind bsp_map_classify_brush(const bsp_map_class *class, const bsp_map_brush *brush);

uint32_t bsp_map_side_flags(const bsp_map_class *class, const bsp_map_brush_kind *kind,
                            const bsp_map_texdef *texdef);
uint32_t bsp_map_patch_flags(const bsp_map_class *class, const bsp_map_texdef *texdef);

/* Whether the options leave out the class's brushes and patches. */
bool bsp_map_class_is_omitted(const bsp_map_class *class);

#endif
