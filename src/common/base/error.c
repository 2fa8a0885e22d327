#include "common/base/error.h"

#include <errno.h>
#include <stdio.h>

#include "common/base/os.h"

bsp_status bsp_vfail(bsp_error *err, bsp_status status, bsp_place place, const char *format,
                     va_list arguments)
{
    snprintf(err->file, sizeof err->file, "%s", place.file ? place.file : "");
    err->line = place.line;
    vsnprintf(err->message, sizeof err->message, format, arguments);
    return status;
}

bsp_status bsp_fail(bsp_error *err, bsp_status status, bsp_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(err, status, place, format, arguments);
    va_end(arguments);
    return status;
}

bsp_status bsp_fail_errno(bsp_error *err, const char *file, const char *action)
{
    char cause[128] = "";
    bsp_os_describe_error(errno, cause, sizeof cause);
    return bsp_fail(err, BSP_SYSTEM_FAILURE, (bsp_place){file, 0}, "cannot %s: %s", action, cause);
}

void bsp_warn(const bsp_warnings *warnings, bsp_place place, const char *format, ...)
{
    if (!warnings->receive)
        return;
    bsp_error warning;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&warning, BSP_OK, place, format, arguments);
    va_end(arguments);
    warnings->receive(warnings->context, format, &warning);
}
