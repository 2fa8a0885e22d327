/* What lighting reads from the entities, and what it writes back to them. */
#ifndef BSP_LIGHT_ENTITIES_H
#define BSP_LIGHT_ENTITIES_H

#include "light/job.h"

/* Reads the keys of the world and the submodels, numbers the switchable styles, and turns text
 * between \b escapes into Quake's red letters. */
bsp_status light_read_entities(light_job *job, bsp_error *err);

bool light_is_lamp(const bsp_quake_entity *entity);

/* Warns of values that cannot be used. */
light_lamp_keys light_read_lamp_keys(const light_job *job, const bsp_quake_entity *entity);

/* Sets the origin of the first entity with that "targetname". Returns false if there is none. */
bool light_find_target(const light_job *job, const char *name, bsp_vec3 *origin);

/* The style that is switched by that name, or a new one for NULL. Fails if none is left. */
bsp_status light_switchable_style(light_job *job, const char *name, uint32_t *style,
                                  bsp_error *err);

/* Such as "light at (0 64 32)". */
const char *light_describe(const light_job *job, const bsp_quake_entity *entity);

#endif
