/* The textures and lightmaps of a .bsp, in the tables that renderer.js reads. */
#ifndef BSP_EXPLORER_TEXTURE_TABLES_H
#define BSP_EXPLORER_TEXTURE_TABLES_H

#include "inspect/explorer/payload.h"
#include "inspect/open.h"

/* For the drawn tree of a decoded .bsp. Adds only what the file has. */
void bsp_payload_add_textures(bsp_payload *payload, const bsp_inspected *file);

#endif
