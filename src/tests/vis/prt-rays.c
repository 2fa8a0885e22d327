/* prt-rays: checks a picture from bsp-vis against random sight lines through its portal file. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "formats/prt.h"
#include "tests/vis/graph_rays.h"
#include "tools/cli/tool.h"

static bsp_status compare(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    char *const *const arguments = context;
    bsp_bytes text;
    bsp_bytes picture;
    bsp_prt prt;
    bsp_status status = bsp_file_read(arena, input, &text, err);
    if (status == BSP_OK)
        status = bsp_prt_read(arena, text, &prt, err);
    if (status == BSP_OK)
        status = bsp_file_read(arena, arguments[2], &picture, err);
    if (status != BSP_OK)
        return status;

    const uint32_t count = prt.graph.cluster_count;
    const size_t size = count * bsp_pvs_row_size(count);
    const char *const header = bsp_alloc_printf(arena, "P4\n%u %u\n", count, count);
    if (picture.size != strlen(header) + size || memcmp(picture.data, header, strlen(header)) != 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the picture is not of this file");

    const uint8_t *const pixels = picture.data + strlen(header);
    const uint8_t *const rows =
        graph_rays_cast(arena, &prt.graph, (uint32_t)strtoul(arguments[3], NULL, 10));
    uint64_t joined = 0;
    uint64_t lost = 0;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        const bool is_joined = rows[bit / 8] >> bit % 8 & 1;
        joined += is_joined;
        lost += is_joined && !(pixels[bit / 8] & 0x80 >> bit % 8);
    }
    printf("{\"joined\": %" PRIu64 ", \"lost\": %" PRIu64 "}\n", joined, lost);
    return BSP_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: prt-rays FILE.prt FILE.pbm LINES\n", stderr);
        return BSP_BAD_CALL;
    }
    return tool_finish(tool_run(compare, argv, argv[1]));
}
