/* Runs a check over many records in parallel, and gathers its findings in a repeatable order. */
#ifndef BSP_VERIFY_RUN_H
#define BSP_VERIFY_RUN_H

#include "verify/verdict.h"

typedef struct verify_run {
    bsp_arena *arena; /* For the checks' own results. */
    uint32_t workers; /* Not 0. */
    bsp_arena *verdict_arena;
    bsp_verdict *verdict;
    const char *level; /* For findings in a WAD; else NULL. */
} verify_run;

/* The checking of one record, perhaps beside others on other threads. */
typedef struct verify_job {
    const void *context;
    bsp_arena *scratch; /* Emptied after the job. */
    bsp_arena *keep;    /* Lasts as long as the run's arena. */
    struct verify_log *log;
} verify_job;

typedef void verify_check(const verify_job *job, uint32_t record);

void verify_for_each(const verify_run *run, uint32_t count, verify_check *check,
                     const void *context);

static inline void verify_tally(const verify_run *run, bsp_check check, const char *description,
                                uint64_t count)
{
    bsp_verdict_tally(run->verdict_arena, run->verdict,
                      (bsp_check_tally){check, description, count});
}

typedef struct verify_position {
    bool located;
    bsp_vec3 at;
    bsp_place place; /* In the source, if that is known. */
} verify_position;

#define VERIFY_UNLOCATED ((verify_position){0})

static inline verify_position verify_at(bsp_vec3 at)
{
    return (verify_position){.located = true, .at = at};
}

/* Only a job's first finding of each check and severity counts. */
void verify_report(const verify_job *job, bsp_severity severity, bsp_check check,
                   verify_position position, const char *format, ...) BSP_PRINTF(5, 6);

/* Whether such a finding would be described, and so is worth the making of a costly message. */
bool verify_would_describe(const verify_job *job, bsp_severity severity, bsp_check check);

#endif
