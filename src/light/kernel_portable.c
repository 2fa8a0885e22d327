/* The lighting kernel for any processor. */
#include "common/geometry/angle.h"
#include "light/faces.h"
#include "light/kernel.h"
#include "light/noise.h"
#include "light/textures.h"

#include "light/kernel/all.inc"

const light_kernel light_portable_kernel = KERNEL_FUNCTIONS;
