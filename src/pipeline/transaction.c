#include "pipeline/transaction.h"

#include <string.h>

void bsp_transaction_reads(bsp_transaction *self, const char *path)
{
    BSP_PUSH(self->arena, self->inputs, (bsp_input_file){bsp_file_stamp_of(path), NULL});
}

void bsp_transaction_reads_source(bsp_transaction *self, const bsp_source *source)
{
    for (uint32_t i = 0; i < source->paths.count; i++)
        bsp_transaction_reads(self, source->paths.items[i]);
}

void bsp_transaction_rewrites(bsp_transaction *self, const char *path)
{
    const bsp_input_file input = {bsp_file_stamp_of(path), bsp_path_resolve(self->arena, path)};
    BSP_PUSH(self->arena, self->inputs, input);
}

bsp_status bsp_transaction_load(bsp_transaction *self, const char *path, uint32_t workers,
                                bsp_level *level, bsp_error *err)
{
    bsp_transaction_reads(self, path);
    const bsp_status status = bsp_level_load(self->arena, path, workers, level, err);
    self->level = status == BSP_OK ? level : NULL;
    self->level_path = path;
    return status;
}

bsp_output bsp_side_file(bsp_arena *arena, const char *output, const char *ending,
                         bsp_file_kind kind)
{
    return (bsp_output){bsp_path_with_extension(arena, output, ending), kind, BSP_OUTPUT_SIDE};
}

/* The input that an output rewrites in place, or NULL. It is found by its path as well, since
 * another run may have put a new file there. */
static const bsp_input_file *rewritten_input(const bsp_transaction *self, const char *path)
{
    const bsp_file_stamp stamp = bsp_file_stamp_of(path);
    const char *const resolved = bsp_path_resolve(self->arena, path);
    for (uint32_t i = 0; i < self->inputs.count; i++) {
        const bsp_input_file *const input = &self->inputs.items[i];
        if (input->rewritten_as && input->stamp.type == BSP_FILE_REGULAR &&
            (strcmp(input->rewritten_as, resolved) == 0 || bsp_is_same_file(input->stamp, stamp)))
            return input;
    }
    return NULL;
}

static bool is_read(const bsp_transaction *self, bsp_file_stamp stamp)
{
    for (uint32_t i = 0; i < self->inputs.count; i++)
        if (bsp_is_same_file(self->inputs.items[i].stamp, stamp))
            return true;
    return false;
}

static bsp_replacement *find_file(const bsp_transaction *self, const char *path)
{
    const char *const key = bsp_path_key(self->arena, path);
    for (uint32_t i = 0; i < self->files.count; i++)
        if (strcmp(bsp_path_key(self->arena, self->files.items[i].path), key) == 0)
            return &self->files.items[i];
    return NULL;
}

bool bsp_transaction_has(const bsp_transaction *self, const char *path)
{
    return find_file(self, path) != NULL;
}

bsp_status bsp_refuse_output(const char *path, const char *reason, bsp_error *err)
{
    return bsp_fail(err, BSP_BAD_CALL, (bsp_place){path, 0},
                    "will not replace it: %s; choose another name, or use --force", reason);
}

static const char *reason_to_keep(const bsp_transaction *self, bsp_arena *scratch,
                                  const bsp_output *output)
{
    const bsp_file_stamp stamp = bsp_file_stamp_of(output->path);
    if (stamp.type != BSP_FILE_REGULAR)
        return NULL;
    if (is_read(self, stamp) && !rewritten_input(self, output->path))
        return "this run reads it";
    if (bsp_is_stream(scratch, output->path))
        return NULL;

    bsp_bytes contents;
    bsp_error cause;
    if (bsp_file_read(scratch, output->path, &contents, &cause) != BSP_OK)
        return bsp_file_stamp_of(output->path).type == BSP_FILE_ABSENT
                   ? NULL
                   : bsp_alloc_printf(scratch, "its kind is not known (%s)", cause.message);
    if (self->level && bsp_is_source_of(scratch, self->level, contents))
        return "it is the source that the level was built from";
    return bsp_reason_to_keep(scratch, output, contents);
}

static bsp_status check_name(const bsp_output *output, bsp_error *err)
{
    if (output->role != BSP_OUTPUT_NAMED || bsp_name_suits_kind(output->path, output->kind))
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, (bsp_place){output->path, 0},
                    "the name says %s, but the output is %s; end the name with %s",
                    bsp_file_kind_description(bsp_file_kind_by_name(output->path)),
                    bsp_file_kind_description(output->kind), bsp_file_kind_extension(output->kind));
}

bsp_status bsp_transaction_check(const bsp_transaction *self, const bsp_output *output,
                                 bsp_error *err)
{
    const bsp_place place = {output->path, 0};
    if (!*output->path)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "the name of an output is empty");
    if (bsp_file_stamp_of(output->path).type == BSP_FILE_FOLDER)
        return bsp_fail(err, BSP_BAD_CALL, place, "will not replace it: it is a folder");
    if (self->force)
        return BSP_OK;

    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const char *const reason = reason_to_keep(self, scratch, output);
    const bsp_status status =
        reason ? bsp_refuse_output(output->path, reason, err) : check_name(output, err);
    bsp_arena_free(scratch);
    return status;
}

bsp_status bsp_transaction_add_parts(bsp_transaction *self, const bsp_output *output,
                                     bsp_encoded contents, bsp_error *err)
{
    bsp_replacement *const earlier = find_file(self, output->path);
    if (earlier && earlier->parts && !bsp_is_stream(self->arena, output->path))
        return bsp_fail(err, BSP_BAD_CALL, (bsp_place){output->path, 0},
                        "two outputs of this run have that name");
    const bsp_status status = bsp_transaction_check(self, output, err);
    if (status != BSP_OK)
        return status;
    const bsp_input_file *const input = rewritten_input(self, output->path);
    bsp_replacement file = {
        .path = output->path, .parts = contents.parts, .part_count = contents.count};
    if (input)
        file.expected = input->stamp;
    if (earlier && !earlier->parts)
        *earlier = file; /* It was to be removed. */
    else
        BSP_PUSH(self->arena, self->files, file);
    return BSP_OK;
}

bsp_status bsp_transaction_add(bsp_transaction *self, const bsp_output *output, bsp_bytes contents,
                               bsp_error *err)
{
    const bsp_bytes *const part = bsp_alloc_copy(self->arena, &contents, 1, sizeof contents);
    return bsp_transaction_add_parts(self, output, (bsp_encoded){part, 1}, err);
}

bsp_status bsp_transaction_add_level(bsp_transaction *self, const bsp_output *output,
                                     const bsp_level *level, uint32_t workers, bsp_error *err)
{
    bsp_encoded file;
    const bsp_status status = bsp_level_encode(self->arena, level, workers, &file, err);
    return status == BSP_OK ? bsp_transaction_add_parts(self, output, file, err) : status;
}

void bsp_transaction_remove(bsp_transaction *self, const char *path, bsp_file_kind kind)
{
    const bsp_file_stamp stamp = bsp_file_stamp_of(path);
    if (stamp.type != BSP_FILE_REGULAR || is_read(self, stamp) || find_file(self, path))
        return;
    bsp_arena *const scratch = bsp_arena_child(self->arena);
    const bool is_ours = !reason_to_keep(self, scratch, &(bsp_output){path, kind, BSP_OUTPUT_SIDE});
    bsp_arena_free(scratch);
    if (is_ours)
        BSP_PUSH(self->arena, self->files, (bsp_replacement){.path = path});
}

bsp_status bsp_transaction_commit(bsp_transaction *self, bsp_error *err)
{
    const uint32_t count = self->files.count;
    self->files.count = 0;
    if (count == 0)
        return BSP_OK;
    if (!self->folder_is_clean && !bsp_is_stream(self->arena, self->files.items[0].path))
        bsp_remove_abandoned_files(self->arena, self->files.items[0].path);
    return bsp_replace_files(self->arena, self->files.items, count, err);
}
