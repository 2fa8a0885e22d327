/* The lighting kernel for x86-64 processors with AVX2. Elsewhere it is the portable one again. */
#define KERNEL_AVX2
#include "common/geometry/angle.h"
#include "light/faces.h"
#include "light/kernel.h"
#include "light/noise.h"
#include "light/textures.h"

KERNEL_BEGIN
#include "light/kernel/all.inc"
KERNEL_END

const light_kernel light_avx2_kernel = KERNEL_FUNCTIONS;
