/* Reads a .texinfo.json, which holds the keys of groups and detail for each texinfo. */
#ifndef BSP_LIGHT_TEXINFO_FLAGS_H
#define BSP_LIGHT_TEXINFO_FLAGS_H

#include "light/job.h"

/* Sets an array of keys by texinfo, all of them defaults if the text is empty. Fails if the text
 * is damaged, or was plainly written for another .bsp. */
bsp_status light_read_texinfo_flags(const light_job *job, bsp_bytes text,
                                    const light_brush_keys *const **keys, bsp_error *err);

#endif
