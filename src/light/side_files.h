/* Reads what qbsp writes beside a .bsp: the .texinfo.json, with the keys of groups and detail, and
 * the .content.json, which tells fences from walls. Either is refused if it is damaged, or was
 * plainly written for another .bsp. */
#ifndef BSP_LIGHT_SIDE_FILES_H
#define BSP_LIGHT_SIDE_FILES_H

#include "light/job.h"

/* Sets an array of keys by texinfo, all of them defaults if the text is empty. */
bsp_status light_read_texinfo_flags(const light_job *job, bsp_bytes text,
                                    const light_brush_keys *const **keys, bsp_error *err);

/* Sets which leaves no sample or lamp may lie in. Without the text, the .bsp alone decides. */
bsp_status light_read_solid_leaves(const light_job *job, bsp_bytes text, bool *is_solid,
                                   bsp_error *err);

#endif
