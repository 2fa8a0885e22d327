#include "inspect/explorer/page.h"

#include <string.h>

#include "common/base/text.h"

#if defined __APPLE__
#define READ_ONLY_SECTION ".const_data"
#elif defined _WIN32
#define READ_ONLY_SECTION ".section .rdata,\"dr\""
#else
#define READ_ONLY_SECTION ".section .rodata"
#endif

/* Has the assembler put a file of this folder in a string, so that building needs no other tool. */
#define EMBED(symbol, file)                                                                        \
    __asm__(READ_ONLY_SECTION "\nbsp_" #symbol ":\n.incbin \"inspect/explorer/" file               \
                              "\"\n.byte 0\n.text");                                               \
    extern const char(symbol)[] __asm__("bsp_" #symbol) __attribute__((visibility("hidden")));

/* clang-format off */
#define MODULES(EACH) \
    EACH(camera) EACH(colours) EACH(controls) EACH(dom) EACH(geometry) EACH(layers) EACH(level) \
    EACH(main) EACH(model) EACH(overlay) EACH(panel_build) EACH(panel_faults) \
    EACH(panel_selection) EACH(panel_sight) EACH(payload) EACH(picture) EACH(player) \
    EACH(queries) EACH(renderer) EACH(selection) EACH(shapes) EACH(state) EACH(toolbar) \
    EACH(tree) EACH(view)
/* clang-format on */

#define EMBED_MODULE(name) EMBED(explorer_##name##_js, #name ".js")
#define MODULE_ENTRY(name) {#name, explorer_##name##_js},

EMBED(explorer_body, "page.html")
EMBED(explorer_style, "page.css")
MODULES(EMBED_MODULE)

static const struct {
    const char *name, *source;
} modules[] = {MODULES(MODULE_ENTRY)};

/* The policy lets the page load nothing but what it holds. */
static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"" PACKAGE_STRING "\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>Tree explorer</title>\n";

/* A page that is opened from disk cannot import files, so each module gets a data: address. */
static void write_import_map(bsp_arena *arena, bsp_buffer *page)
{
    bsp_buffer_printf(arena, page, "<script type=\"importmap\">{\"imports\": {");
    for (size_t i = 0; i < BSP_COUNT_OF(modules); i++) {
        const char *const source =
            bsp_alloc_printf(arena, "%s//# sourceURL=%s.js\n", modules[i].source, modules[i].name);
        bsp_buffer_printf(
            arena, page, "%s\n\"#%s\": \"data:text/javascript;base64,%s\"", i > 0 ? "," : "",
            modules[i].name,
            bsp_text_base64(arena, (bsp_bytes){(const uint8_t *)source, strlen(source)}));
    }
    bsp_buffer_printf(arena, page, "}}</script>\n");
}

/* Nothing from the level is ever markup: it is all within the base64. */
bsp_bytes bsp_explorer_page(const bsp_payload *payload)
{
    bsp_arena *const arena = payload->arena;
    bsp_buffer page = {0};
    bsp_buffer_printf(arena, &page, "%s<style>\n%s</style>\n", head, explorer_style);
    write_import_map(arena, &page);
    bsp_buffer_printf(arena, &page,
                      "%s<script id=\"payload\" type=\"application/octet-stream\">%s</script>\n"
                      "<script type=\"module\">import '#main';</script>\n</html>\n",
                      explorer_body, bsp_text_base64(arena, bsp_payload_pack(payload)));
    return bsp_buffer_bytes(&page);
}
