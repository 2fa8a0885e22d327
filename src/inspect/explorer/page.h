/* The tree explorer: one HTML page that holds its style, its scripts and a level. main.js is where
 * the scripts begin, and bsp-explorer(7) describes what they show. */
#ifndef BSP_EXPLORER_PAGE_H
#define BSP_EXPLORER_PAGE_H

#include "inspect/explorer/payload.h"

/* The page lives in the payload's arena. */
bsp_bytes bsp_explorer_page(const bsp_payload *payload);

#endif
