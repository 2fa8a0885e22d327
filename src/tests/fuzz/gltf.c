/* Reads any bytes as a .gltf or .glb file, and builds the scene if it is small. */
#include "tests/fuzz/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_source("input.gltf", data, size);
    return 0;
}
