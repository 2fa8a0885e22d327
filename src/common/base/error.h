/* Failures and warnings. The library describes them; only the tools print. */
#ifndef BSP_BASE_ERROR_H
#define BSP_BASE_ERROR_H

#include <stdarg.h>

#include "common/base/basics.h"

/* The values are the tools' exit statuses, in rising order of gravity. */
typedef enum bsp_status {
    BSP_OK = 0,
    BSP_BAD_INPUT = 1,
    BSP_BAD_CALL = 2,
    BSP_SYSTEM_FAILURE = 3
} bsp_status;

typedef struct bsp_place {
    const char *file; /* NULL for the input that the caller named. */
    uint32_t line;    /* 0 for the file as a whole. */
} bsp_place;

#define BSP_NOWHERE ((bsp_place){NULL, 0})

/* Holds copies, cut to fit, so that it outlives the work that failed. */
typedef struct bsp_error {
    char file[1024]; /* Empty for the input that the caller named. */
    uint32_t line;
    char message[1024];
} bsp_error;

/* Fills err and returns status. */
bsp_status bsp_fail(bsp_error *err, bsp_status status, bsp_place place, const char *format, ...)
    BSP_PRINTF(4, 5);
bsp_status bsp_vfail(bsp_error *err, bsp_status status, bsp_place place, const char *format,
                     va_list arguments) BSP_PRINTF(4, 0);

/* Fails with "cannot <action>: <what errno says>". */
bsp_status bsp_fail_errno(bsp_error *err, const char *file, const char *action);

/* Receives warnings, always on the thread that called the library. Warnings of one kind share
 * the same `kind` pointer, which lets the receiver count repeats. */
typedef struct bsp_warnings {
    void (*receive)(void *context, const void *kind, const bsp_error *warning); /* May be NULL. */
    void *context;
} bsp_warnings;

void bsp_warn(const bsp_warnings *warnings, bsp_place place, const char *format, ...)
    BSP_PRINTF(3, 4);

#endif
