/* The options for a .bsp that a map sets in worldspawn, and the settings of qbsp that we lack. */
#ifndef BSP_TARGETS_QUAKE_SETTINGS_H
#define BSP_TARGETS_QUAKE_SETTINGS_H

#include "targets/export.h"

/* Flags of ericw-tools' qbsp that tune or debug its own algorithms; the second take an argument. */
#define BSP_QBSP_IGNORED_SWITCHES                                                                  \
    "chop chopfragment contenthack debug_missing_portal_sides debugbspbrushes debugchop "          \
    "debugleafvolumes debugleak filldetail fixupdetailfence forcegoodtree includeskip keepprt "    \
    "logbmodels loghulls noextendedcontentflags noextendedsurfflags nomerge nomergeacrossliquids " \
    "notjunc objexport oldleak oldrottex outsidedebug transsky"
#define BSP_QBSP_IGNORED_VALUES                                                                    \
    "epsilon filltype leakdist lmscale maxnodesize microvolume midsplitbrushfraction "             \
    "midsplitsurffraction tjunc worldextent"

/* Those that ask for an output that we cannot make. */
#define BSP_QBSP_REFUSED_SWITCHES "debugexpand expand hexen2 hlbsp q2bsp qbism"
#define BSP_QBSP_REFUSED_VALUES "aliasdef convert scale texturedefs"

/* The options, with what worldspawn adds to them. An option that is set already stays. */
bsp_export_options bsp_quake_options_for(const bsp_scene *scene, const bsp_export_options *options);

/* Warns of each key that ericw-tools' qbsp knows and that has no effect here. */
void bsp_quake_warn_of_ignored_keys(const bsp_scene *scene, const bsp_warnings *warnings);

#endif
