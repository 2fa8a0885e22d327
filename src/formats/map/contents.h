/* What a brush is made of, and what its sides do: from its textures and its entity's class. */
#ifndef BSP_FORMATS_MAP_CONTENTS_H
#define BSP_FORMATS_MAP_CONTENTS_H

#include "formats/map/document.h"

/* What an entity asks of its brushes. */
typedef struct bsp_map_class {
    bool merges;          /* Into the world, where others make a model of their own. */
    bsp_brush_type solid; /* What its solid brushes become. */
    bool mirrors_inside;
    bool keeps_faces;
} bsp_map_class;

bsp_map_class bsp_map_class_of(const bsp_map_document *document, const bsp_map_entity *entity,
                               const char *classname);

bsp_map_meaning bsp_map_meaning_of(const bsp_map_texdef *texdef, bool uses_shaders);

typedef struct bsp_map_brush_kind {
    bsp_brush_type type;
    bsp_contents texture_contents;
    uint32_t clips;
    bool is_origin;
    bool mixed; /* A liquid's texture shares the brush with something else's. */
} bsp_map_brush_kind;

/* The texdefs must have their meanings. */
bsp_map_brush_kind bsp_map_classify_brush(const bsp_map_class *class, const bsp_map_brush *brush);

uint32_t bsp_map_side_flags(const bsp_map_class *class, bsp_brush_type type,
                            const bsp_map_texdef *texdef);
uint32_t bsp_map_patch_flags(const bsp_map_class *class, const bsp_map_texdef *texdef);

#endif
