#include "tools/edit/commands.h"

#include <string.h>

#include "common/base/text.h"
#include "tools/cli/lines.h"

static const struct form {
    const char *verb;
    const char *usage;
    uint32_t names, numbers;
} forms[BSP_CHANGE_KIND_COUNT] = {
    [BSP_CHANGE_MOVE] = {"move", "NAME DX DY DZ", 1, 3},
    [BSP_CHANGE_ROTATE] = {"rotate", "NAME YAW PITCH ROLL", 1, 3},
    [BSP_CHANGE_SCALE] = {"scale", "NAME FACTOR", 1, 1},
    [BSP_CHANGE_REMOVE] = {"remove", "NAME", 1, 0},
    [BSP_CHANGE_ADD] = {"add", "FILE", 1, 0},
    [BSP_CHANGE_REPARENT] = {"reparent", "NAME PARENT", 2, 0},
    [BSP_CHANGE_MOBILITY] = {"mobility", "NAME N", 1, 1},
};

typedef BSP_ARRAY(const char *) words;

/* Reads up to a semicolon or the end. Returns where it stopped, or NULL within a quote. */
static const char *read_words(bsp_arena *arena, const char *text, words *found)
{
    for (text += strspn(text, TOOL_BLANKS); *text && *text != ';';
         text += strspn(text, TOOL_BLANKS)) {
        const bool quoted = *text == '"';
        text += quoted;
        const size_t length = strcspn(text, quoted ? "\"" : TOOL_BLANKS ";");
        if (quoted && !text[length])
            return NULL;
        char *const word = bsp_alloc_copy(arena, text, length + 1, 1);
        word[length] = '\0';
        BSP_PUSH(arena, *found, word);
        text += length + quoted;
    }
    return text;
}

static bsp_status read_change(const words *given, bsp_change *change, bsp_error *err)
{
    bsp_change_kind kind = 0;
    while (kind < BSP_CHANGE_KIND_COUNT && !bsp_text_equal(given->items[0], forms[kind].verb))
        kind++;
    if (kind == BSP_CHANGE_KIND_COUNT)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "'%.40s' is no change; use move, rotate, scale, remove, add, reparent or "
                        "mobility",
                        given->items[0]);
    const struct form *const form = &forms[kind];
    if (given->count != 1 + form->names + form->numbers)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%s takes %s, with double quotes around a name that has spaces", form->verb,
                        form->usage);

    *change = (bsp_change){kind, given->items[1], form->names > 1 ? given->items[2] : NULL, {0}};
    for (uint32_t i = 0; i < form->numbers; i++) {
        const char *const word = given->items[1 + form->names + i];
        const char *const end = bsp_text_number(word, &change->numbers[i]);
        if (!end || *end)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "'%.40s' is no number", word);
    }
    return BSP_OK;
}

bsp_status bsp_read_changes(bsp_arena *arena, const char *line, size_t length, bsp_changes *changes,
                            bsp_error *err)
{
    *changes = (bsp_changes){0};
    line = tool_line_text(line, length, err);
    if (!line)
        return BSP_BAD_INPUT;
    if (line[strspn(line, TOOL_BLANKS)] == '#')
        return BSP_OK;
    for (; *line; line += *line == ';') {
        words given = {0};
        line = read_words(arena, line, &given);
        if (!line)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "a double quote is not closed");
        if (given.count > 0 && read_change(&given, BSP_EXTEND(arena, *changes, 1), err) != BSP_OK)
            return BSP_BAD_INPUT;
    }
    return BSP_OK;
}
