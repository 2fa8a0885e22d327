/* The one way to write files. A transaction gathers the outputs of a run, refuses any that would
 * destroy other work, and puts all in place or none.
 *
 * First tell it what the run reads, and check each output, so that a refusal comes before the work.
 * Then add the contents and commit. Adding checks the output again, because the work may have
 * revealed more inputs, such as prefabs, and the file may have changed meanwhile. */
#ifndef BSP_PIPELINE_TRANSACTION_H
#define BSP_PIPELINE_TRANSACTION_H

#include "common/base/replace.h"
#include "common/level/storage.h"
#include "formats/source.h"
#include "pipeline/gate.h"

typedef struct bsp_input_file {
    bsp_file_stamp stamp;
    const char *rewritten_as; /* Its resolved path if an output may replace it, else NULL. */
} bsp_input_file;

/* It starts empty, with all but the arena zeroed. */
typedef struct bsp_transaction {
    bsp_arena *arena;
    bool force;           /* Replace whatever is there. */
    bool folder_is_clean; /* The caller has removed abandoned temporary files. */

    const bsp_level *level; /* Unless NULL, no output may replace this level's source. */
    const char *level_path;

    BSP_ARRAY(bsp_input_file) inputs;
    BSP_ARRAY(bsp_replacement) files;
} bsp_transaction;

/* No output may replace this file, under any name. */
void bsp_transaction_reads(bsp_transaction *self, const char *path);
void bsp_transaction_reads_source(bsp_transaction *self, const bsp_source *source);

/* An output may replace this file, unless it changes before the commit. Call it before reading. */
void bsp_transaction_rewrites(bsp_transaction *self, const char *path);

/* bsp_level_load for a run that writes. It borrows the level, to protect that level's source. */
bsp_status bsp_transaction_load(bsp_transaction *self, const char *path, uint32_t workers,
                                bsp_level *level, bsp_error *err);

/* Fails with BSP_BAD_CALL and the reason, if the output must not be written. */
bsp_status bsp_transaction_check(const bsp_transaction *self, const bsp_output *output,
                                 bsp_error *err);

/* These check the output too. They borrow the path and the bytes until the commit. */
bsp_status bsp_transaction_add(bsp_transaction *self, const bsp_output *output, bsp_bytes contents,
                               bsp_error *err);
bsp_status bsp_transaction_add_parts(bsp_transaction *self, const bsp_output *output,
                                     bsp_encoded contents, bsp_error *err);
bsp_status bsp_transaction_add_level(bsp_transaction *self, const bsp_output *output,
                                     const bsp_level *level, uint32_t workers, bsp_error *err);

/* Whether the file is to be written or removed. */
bool bsp_transaction_has(const bsp_transaction *self, const char *path);

/* Removes a side file that is out of date, unless the run reads or writes it. A file that is not
 * of that kind is someone else's, and stays. */
void bsp_transaction_remove(bsp_transaction *self, const char *path, bsp_file_kind kind);

/* After a failure every earlier file is as it was. Either way the transaction is left empty. */
bsp_status bsp_transaction_commit(bsp_transaction *self, bsp_error *err);

/* The gate's refusal, for a caller with a reason of its own. */
bsp_status bsp_refuse_output(const char *path, const char *reason, bsp_error *err);

/* The side file that has the output's name with another ending. */
bsp_output bsp_side_file(bsp_arena *arena, const char *output, const char *ending,
                         bsp_file_kind kind);

#endif
