#include "tools/cli/options.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

enum { HELP_COLUMN = 26 };

static bsp_status take_switch(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    (void)err;
    *(bool *)value->target = argument->on == (value->most > 0);
    return BSP_OK;
}

tool_value tool_switch(bool *target)
{
    return (tool_value){take_switch, target, .most = 1};
}

tool_value tool_inverse_switch(bool *target)
{
    return (tool_value){take_switch, target, .most = 0};
}

static bsp_status take_constant(const tool_value *value, const tool_argument *argument,
                                bsp_error *err)
{
    (void)err;
    if (argument->on)
        *(uint32_t *)value->target = (uint32_t)value->most;
    return BSP_OK;
}

tool_value tool_constant(uint32_t *target, uint32_t value)
{
    return (tool_value){take_constant, target, .most = value};
}

static bsp_status take_bits(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    (void)err;
    uint32_t *const target = value->target;
    const uint32_t bits = (uint32_t)value->most;
    *target = argument->on ? *target | bits : *target & ~bits;
    return BSP_OK;
}

tool_value tool_bits(uint32_t *target, uint32_t bits)
{
    return (tool_value){take_bits, target, .most = bits};
}

static bsp_status take_text(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    (void)err;
    *(const char **)value->target = argument->text ? argument->text : "";
    return BSP_OK;
}

tool_value tool_text(const char **target)
{
    return tool_custom(take_text, (void *)target);
}

static bsp_status take_text_list(const tool_value *value, const tool_argument *argument,
                                 bsp_error *err)
{
    (void)err;
    const char **const list = value->target;
    *list =
        *list ? bsp_alloc_printf(argument->arena, "%s;%s", *list, argument->text) : argument->text;
    return BSP_OK;
}

tool_value tool_text_list(const char **target)
{
    return tool_custom(take_text_list, (void *)target);
}

static bsp_status refuse(const tool_argument *argument, const char *wanted, bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s takes %s, not '%s'", argument->option,
                    wanted, argument->text);
}

static bsp_status take_number(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    double number = 0;
    const char *const end = bsp_text_number(argument->text, &number);
    if (!end || *end || number < value->least || number > value->most)
        return refuse(argument,
                      bsp_alloc_printf(argument->arena, "a number from %.10g to %.10g",
                                       value->least, value->most),
                      err);
    *(double *)value->target = number;
    return BSP_OK;
}

tool_value tool_number(double *target, double least, double most)
{
    return (tool_value){take_number, target, least, most, NULL};
}

static bsp_status take_whole_number(const tool_value *value, const tool_argument *argument,
                                    bsp_error *err)
{
    double number = 0;
    if (tool_parse(tool_number(&number, value->least, value->most), argument, err) != BSP_OK)
        return BSP_BAD_CALL;
    if (number != floor(number))
        return refuse(argument, "a whole number", err);
    *(uint32_t *)value->target = (uint32_t)number;
    return BSP_OK;
}

tool_value tool_whole_number(uint32_t *target, uint32_t least, uint32_t most)
{
    return (tool_value){take_whole_number, target, least, most, NULL};
}

static bsp_status take_point(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    bsp_vec3 *const point = value->target;
    const char *text = argument->text;
    for (int axis = 0; axis < 3; axis++, text++) {
        text = bsp_text_number(text, &point->v[axis]);
        if (!text || *text != (axis < 2 ? ',' : '\0') || !isfinite(point->v[axis]))
            return refuse(argument, "X,Y,Z", err);
    }
    return BSP_OK;
}

tool_value tool_point(bsp_vec3 *target)
{
    return tool_custom(take_point, target);
}

static bsp_status take_choice(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    const char *others = NULL;
    const char *last = NULL;
    for (uint32_t i = 0; i <= (uint32_t)value->most; i++) {
        const char *const choice = value->choices[i];
        if (!choice)
            continue;
        if (bsp_text_equal(argument->text, choice)) {
            *(uint32_t *)value->target = i;
            return BSP_OK;
        }
        others = others ? bsp_alloc_printf(argument->arena, "%s, %s", others, last) : last;
        last = choice;
    }
    return refuse(argument,
                  others ? bsp_alloc_printf(argument->arena, "%s or %s", others, last) : last, err);
}

tool_value tool_choice(uint32_t *target, const char *const *choices, uint32_t count)
{
    return (tool_value){take_choice, target, 0, count - 1, choices};
}

tool_value tool_custom(tool_take *take, void *target)
{
    return (tool_value){.take = take, .target = target};
}

void tool_add(tool_options *options, const char *synopsis, tool_value value, const char *help)
{
    bsp_arena *const arena = options->arena;
    const char *const end = synopsis + strcspn(synopsis, "[=");
    tool_option option = {
        .argument_is_optional = *end == '[', .help = help, .value = value, .scope = options->scope};
    if (*end) {
        const char *const argument = strchr(end, '=') + 1;
        option.argument = bsp_alloc_printf(arena, "%.*s", (int)strcspn(argument, "]"), argument);
    }
    for (const char *name = synopsis; name < end; name += strlen(option.name) + 1) {
        option.name = bsp_alloc_printf(arena, "%.*s", (int)strcspn(name, " [="), name);
        BSP_PUSH(arena, options->list, option);
        option.help = NULL;
    }
}

tool_option *tool_find_option(const tool_options *options, const char *name)
{
    for (uint32_t i = 0; i < options->list.count; i++)
        if (bsp_text_equal(options->list.items[i].name, name))
            return &options->list.items[i];
    return NULL;
}

bool tool_is_given(const tool_options *options, const char *name)
{
    const tool_option *const option = tool_find_option(options, name);
    return option && option->given;
}

/* A short option is the alias that follows its long one. */
static const char *short_name(const tool_options *options, uint32_t index)
{
    const tool_option *const next = &options->list.items[index + 1];
    return index + 1 < options->list.count && !next->help && strlen(next->name) == 1 &&
                   next->value.target == next[-1].value.target
               ? next->name
               : NULL;
}

static void print_option(const tool_option *option, const char *letter, const char *dashes,
                         const char *joint)
{
    const int indent = strlen(dashes) > 1 ? 6 : 2;
    int column = letter ? printf("  -%s, ", letter) : printf("%*s", indent, "");
    column += printf("%s%s", dashes, option->name);
    if (option->argument)
        column += printf(option->argument_is_optional ? "[%s%s]" : "%s%s", joint, option->argument);
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    for (const char *line = option->help; *line; column = 0) {
        const size_t length = strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

void tool_print_options(const tool_options *options, const char *dashes, const char *joint)
{
    /* Those for all runs come first, wherever they were declared. */
    const char *heading = NULL;
    for (int scoped = 0; scoped < 2; scoped++) {
        for (uint32_t i = 0; i < options->list.count; i++) {
            const tool_option *const option = &options->list.items[i];
            if (!option->help || (option->scope.description != NULL) != scoped)
                continue;
            if (option->scope.description != heading)
                printf("\nFor %s:\n", option->scope.description);
            heading = option->scope.description;
            print_option(option, short_name(options, i), dashes, joint);
        }
    }
}

void tool_use_options(const tool_options *options, bsp_file_kind input, bsp_file_kind output)
{
    for (uint32_t i = 0; i < options->list.count; i++) {
        tool_option *const option = &options->list.items[i];
        const tool_scope *const scope = &option->scope;
        option->used |= (!scope->inputs || scope->inputs & BSP_KIND_BIT(input)) &&
                        (!scope->outputs || scope->outputs & BSP_KIND_BIT(output));
    }
}

void tool_rule_out(const tool_options *options, const char *name, const char *description)
{
    tool_find_option(options, name)->scope =
        (tool_scope){description, .outputs = BSP_KIND_BIT(BSP_FILE_OTHER)};
}

void tool_warn_of_unused(const tool_options *options, const bsp_warnings *warnings)
{
    for (uint32_t i = 0; i < options->list.count; i++) {
        const tool_option *const option = &options->list.items[i];
        if (option->given && !option->used && option->scope.description)
            bsp_warn(warnings, BSP_NOWHERE, "ignoring --%s, which is only for %s", option->name,
                     option->scope.description);
    }
}
