/* bsp-build's options for detail, occluders and viewpoints. */
#ifndef BSP_TOOLS_COMPILE_MESHES_H
#define BSP_TOOLS_COMPILE_MESHES_H

#include "pipeline/compile.h"
#include "tools/cli/tool.h"

enum {
    TOOL_AUTO_DETAIL = 2 * TOOL_FIRST_CODE,
    TOOL_DETAIL,
    TOOL_STRUCTURE,
    TOOL_OCCLUDERS,
    TOOL_TWO_WAY,
    TOOL_VIEWPOINT
};

/* clang-format off */
#define TOOL_MESH_OPTIONS                                       \
    {"auto-detail", required_argument, NULL, TOOL_AUTO_DETAIL}, \
    {"detail", required_argument, NULL, TOOL_DETAIL},           \
    {"structure", required_argument, NULL, TOOL_STRUCTURE},     \
    {"occluders", required_argument, NULL, TOOL_OCCLUDERS},     \
    {"two-way", no_argument, NULL, TOOL_TWO_WAY},               \
    {"viewpoint", required_argument, NULL, TOOL_VIEWPOINT}
/* clang-format on */

#define TOOL_MESH_HELP                                                                             \
    "      --auto-detail=WHERE find detail in none, meshes (default) or all\n"                     \
    "      --detail=NAME       make detail of an object or material; * and ? match\n"              \
    "      --structure=NAME    make structure of one\n"                                            \
    "      --occluders=N       choose at most N flat regions of a mesh as structure\n"             \
    "      --two-way           a mesh's faces block sight from behind too\n"                       \
    "      --viewpoint=X,Y,Z   drop what of a mesh cannot be reached from such points\n"

/* The lists that it makes last as long as the program. */
void tool_take_mesh_option(bsp_compile_options *options, int code, const char *argument);

#endif
