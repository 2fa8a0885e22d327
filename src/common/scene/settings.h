/* Compiler settings as worldspawn keys: "_NAME" stands for qbsp's flag -NAME. */
#ifndef BSP_SCENE_SETTINGS_H
#define BSP_SCENE_SETTINGS_H

#include "common/scene/scene.h"

typedef struct bsp_settings {
    const bsp_scene *scene;
    /* The flags of the command line, which beat the keys. Spaces between them; may be NULL. */
    const char *given;
    const bsp_warnings *warnings;
} bsp_settings;

/* Whether a list with spaces between its names has this one, in any case. The list may be NULL. */
bool bsp_names_include(const char *names, const char *name);

/* False if the flag was given or the key is absent; and with a warning, if it is no number. */
bool bsp_setting_number(const bsp_settings *settings, const char *name, double *value);

/* Whether "_NAME" is a number other than 0. */
bool bsp_setting_is_on(const bsp_settings *settings, const char *name);

/* For a flag that is on by default: whether "_NAME" is 0, or "_noNAME" is on. */
bool bsp_setting_is_off(const bsp_settings *settings, const char *name);

#endif
