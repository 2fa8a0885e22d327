#include "verify/run.h"

#include "common/base/parallel.h"
#include "common/base/sort.h"

typedef struct logged_finding {
    uint32_t record;
    bsp_severity severity;
    bsp_finding finding;
} logged_finding;

/* One worker's findings. It takes records in rising order, so the first few of each kind that it
 * finds include all of its own that are among the first few overall. */
typedef struct verify_log {
    uint32_t record;
    uint64_t reported[2]; /* By severity: a bit for each check that this record has failed. */
    uint32_t counts[2][BSP_CHECK_COUNT];
    BSP_ARRAY(logged_finding) findings;
} verify_log;

typedef struct batch {
    verify_check *check;
    const void *context;
    verify_log *logs;
} batch;

bool verify_would_describe(const verify_job *job, bsp_severity severity, bsp_check check)
{
    return !(job->log->reported[severity] >> check & 1) &&
           job->log->counts[severity][check] < BSP_MOST_FINDINGS_DESCRIBED;
}

void verify_report(const verify_job *job, bsp_severity severity, bsp_check check,
                   verify_position position, const char *format, ...)
{
    verify_log *const log = job->log;
    const bool is_described = verify_would_describe(job, severity, check);
    log->counts[severity][check] += !(log->reported[severity] >> check & 1);
    log->reported[severity] |= UINT64_C(1) << check;
    if (!is_described)
        return;

    bsp_error report;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&report, BSP_BAD_INPUT, BSP_NOWHERE, format, arguments);
    va_end(arguments);
    const bsp_finding finding = {check, position.place, position.located, position.at,
                                 .message = bsp_alloc_printf(job->keep, "%s", report.message)};
    BSP_PUSH(job->keep, log->findings, (logged_finding){log->record, severity, finding});
}

static void run_job(void *context, uint32_t record, const bsp_worker *worker)
{
    const batch *const self = context;
    verify_log *const log = &self->logs[worker->number];
    log->record = record;
    log->reported[BSP_FAULT] = log->reported[BSP_NOTE] = 0;
    self->check(&(verify_job){self->context, worker->scratch, worker->keep, log}, record);
}

/* Leaves in the logs' counts only the findings that were not described. */
static void add_described(const verify_run *run, verify_log *logs)
{
    BSP_ARRAY(logged_finding) findings = {0};
    BSP_ARRAY(bsp_keyed) order = {0};
    for (verify_log *log = logs; log < logs + run->workers; log++) {
        for (uint32_t i = 0; i < log->findings.count; i++) {
            const logged_finding logged = log->findings.items[i];
            log->counts[logged.severity][logged.finding.check]--;
            BSP_PUSH(run->arena, order, (bsp_keyed){logged.record, findings.count});
            BSP_PUSH(run->arena, findings, logged);
        }
    }
    bsp_sort(run->arena, order.items, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        logged_finding *const logged = &findings.items[order.items[i].item];
        logged->finding.level = run->level;
        bsp_verdict_add(run->verdict_arena, run->verdict, logged->severity, logged->finding);
    }
}

void verify_for_each(const verify_run *run, uint32_t count, verify_check *check,
                     const void *context)
{
    verify_log *const logs = BSP_NEW_ZEROED(run->arena, verify_log, run->workers);
    batch self = {check, context, logs};
    bsp_parallel_for(run->arena, run->workers, count, run_job, &self);

    add_described(run, logs);
    bsp_verdict *const verdict = run->verdict;
    for (const verify_log *log = logs; log < logs + run->workers; log++) {
        for (int i = 0; i < BSP_CHECK_COUNT; i++) {
            verdict->counts[i] += log->counts[BSP_FAULT][i];
            verdict->total += log->counts[BSP_FAULT][i];
            verdict->note_counts[i] += log->counts[BSP_NOTE][i];
            verdict->note_total += log->counts[BSP_NOTE][i];
        }
    }
}
