/* Checks a .bsp from any compiler, alone or against its map. Its numbers are floats, so unlike the
 * proof of a .bspz these checks have tolerances; bsp-verify(1) states them. */
#ifndef BSP_VERIFY_BSP_VERIFY_H
#define BSP_VERIFY_BSP_VERIFY_H

#include "common/scene/scene.h"
#include "formats/bsp/quake3.h"
#include "verify/verdict.h"

/* The file need not have been validated: damage is a fault. `source` is a finished scene that was
 * read from a map, or NULL. The verdict lives in the arena and borrows from the scene. */
bsp_verdict bsp_verify_quake(bsp_arena *arena, const bsp_quake_file *file, const bsp_scene *source,
                             const bsp_verify_options *options);

/* For a file that bsp_quake3_read has validated. */
bsp_verdict bsp_verify_quake3(bsp_arena *arena, const bsp_quake3_file *file,
                              const bsp_verify_options *options);

#endif
