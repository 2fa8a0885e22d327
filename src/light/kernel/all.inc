/* The parts of the lighting kernel. Each uses those before it. */
// clang-format off
#include "light/kernel/arithmetic.inc"
#include "light/kernel/place.inc"
#include "light/kernel/settle.inc"
#include "light/kernel/shaft.inc"
#include "light/kernel/shadow.inc"
#include "light/kernel/reach.inc"
#include "light/kernel/dirt.inc"
#include "light/kernel/shade.inc"
#include "light/kernel/weigh.inc"
// clang-format on

#define KERNEL_FUNCTIONS                                                                           \
    {                                                                                              \
        place, settle, measure_dirt, add_lamp, add_sun, add_emitter, weigh_group, merge_layers     \
    }
