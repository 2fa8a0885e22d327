#include "tools/cli/commit.h"

#include <stdatomic.h>

/* A signal may arrive on any thread while others commit. Each side sets its own flag and then
 * reads the other's. So either the handler sees a commit, which ends the program when it is done,
 * or the commit sees the signal and never starts. */
static atomic_int commits_in_progress;
static atomic_int fatal_signal;

static void die_if_due(void)
{
    const int number = atomic_load(&fatal_signal);
    if (number != 0 && atomic_load(&commits_in_progress) == 0)
        bsp_os_die_of(number);
}

static void on_signal(int number)
{
    atomic_store(&fatal_signal, number);
    die_if_due();
}

void tool_catch_signals(void)
{
    bsp_os_catch_interrupts(on_signal);
}

static bsp_status commit(void *transaction, bsp_error *err)
{
    if (atomic_load(&fatal_signal) != 0)
        return bsp_fail(err, BSP_SYSTEM_FAILURE, BSP_NOWHERE, "interrupted");
    return bsp_transaction_commit(transaction, err);
}

bsp_status tool_commit(bsp_transaction *transaction, bsp_error *err)
{
    atomic_fetch_add(&commits_in_progress, 1);
    const bsp_status status = bsp_arena_guard(transaction->arena, commit, transaction, err);
    atomic_fetch_sub(&commits_in_progress, 1);
    die_if_due();
    return status;
}

bsp_status tool_commit_file(bsp_transaction *transaction, const bsp_output *output,
                            bsp_bytes contents, bsp_error *err)
{
    const bsp_status status = bsp_transaction_add(transaction, output, contents, err);
    return status == BSP_OK ? tool_commit(transaction, err) : status;
}
