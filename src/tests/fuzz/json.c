/* Reads any bytes as a plan in JSON, and builds the scene if it is small. */
#include "tests/fuzz/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_source("input.json", data, size);
    return 0;
}
