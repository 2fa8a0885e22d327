/* Turns the .bsp of a level with Y up, so that Z is up as Quake has it. */
#ifndef BSP_TARGETS_QUAKE_UPRIGHT_H
#define BSP_TARGETS_QUAKE_UPRIGHT_H

#include "common/scene/scene.h"
#include "formats/bsp/decoded.h"

/* A point or a direction of the scene in Quake's axes: a quarter turn about X, if Y is up. */
static inline bsp_vec3 bsp_quake_upright(const bsp_scene *scene, bsp_vec3 v)
{
    return scene->up == BSP_UP_Y ? bsp_vec3_of(v.x, 0 - v.z, v.y) : v; /* 0 - 0 is not -0. */
}

bsp_box bsp_quake_upright_box(const bsp_scene *scene, const bsp_box *box);

/* The reverse: from Quake's axes into the scene's. */
static inline bsp_vec3 bsp_quake_in_scene(const bsp_scene *scene, bsp_vec3 v)
{
    return scene->up == BSP_UP_Y ? bsp_vec3_of(v.x, v.z, 0 - v.y) : v;
}

bsp_box bsp_quake_box_in_scene(const bsp_scene *scene, const bsp_box *box);

/* Turns the geometry of a file that was made in the scene's axes. */
void bsp_quake_make_upright(bsp_arena *arena, const bsp_scene *scene, bsp_quake_file *file);

#endif
