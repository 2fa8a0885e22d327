#include "common/scene/settings.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

bool bsp_names_include(const char *names, const char *name)
{
    while (names && *(names += strspn(names, " "))) {
        const size_t length = strcspn(names, " ");
        if (length == strlen(name) && bsp_text_starts_with(names, name))
            return true;
        names += length;
    }
    return false;
}

static bool read_key(const bsp_settings *settings, const char *prefix, const char *name,
                     double *value)
{
    enum { LONGEST_KEY = 63 };
    char key[LONGEST_KEY + 1];
    snprintf(key, sizeof key, "%s%s", prefix, name);
    const bsp_scene *const scene = settings->scene;
    const char *const text = scene->entities.count > 0 ? bsp_scene_value(scene, 0, key) : NULL;
    if (!text || !*text || bsp_names_include(settings->given, name))
        return false;
    if (bsp_text_number(text + strspn(text, " \t"), value))
        return true;
    bsp_warn(settings->warnings, bsp_scene_entity_place(scene, 0),
             "worldspawn: ignoring \"%s\", which is not a number", key);
    return false;
}

bool bsp_setting_number(const bsp_settings *settings, const char *name, double *value)
{
    return read_key(settings, "_", name, value);
}

bool bsp_setting_is_on(const bsp_settings *settings, const char *name)
{
    double value = 0;
    return read_key(settings, "_", name, &value) && value != 0;
}

bool bsp_setting_is_off(const bsp_settings *settings, const char *name)
{
    double value = 0;
    return read_key(settings, "_", name, &value)
               ? value == 0
               : read_key(settings, "_no", name, &value) && value != 0;
}
