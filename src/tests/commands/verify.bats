#!/usr/bin/env bats
load common

# Changes the first byte of each record of a chunk, and mends the checksums. This follows bspz(5).
spoil() {
    python3 - "$@" <<'PYTHON'
import struct, sys, zlib

path, tag, value = sys.argv[1], sys.argv[2].encode(), int(sys.argv[3])
data = open(path, "rb").read()
(count,) = struct.unpack_from("<I", data, 12)
directory, body, position = data[:16], b"", 16 + 20 * count + 4
for i in range(count):
    name, stride, raw, size, _ = struct.unpack_from("<4s4I", data, 16 + 20 * i)
    stored = data[position : position + size]
    position += size
    if name == tag:
        records = raw // stride
        stored = zlib.compress(bytes([value]) * records + zlib.decompress(stored)[records:])
    directory += struct.pack("<4s4I", name, stride, raw, len(stored), zlib.crc32(stored))
    body += stored
open(path, "wb").write(directory + struct.pack("<I", zlib.crc32(directory)) + body)
PYTHON
}

build_flooded() {
    bsp-build -q "$TESTDATA/sample.map" -o flooded.bspz
    spoil flooded.bspz LEAF 3
}

@test "the sample verifies as either kind of tree" {
    bsp-build -q "$TESTDATA/sample.map" -o solid.bspz
    bsp-build -q --tree=sector "$TESTDATA/sample.map" -o sector.bspz
    run -0 bsp-verify solid.bspz sector.bspz
    [ "$output" = $'solid.bspz: ok\nsector.bspz: ok' ]
    run -0 bsp-verify -q solid.bspz
    [ -z "$output" ]
}

@test "a fault has its source line and place, and repeats are counted" {
    build_flooded
    run -1 bsp-verify flooded.bspz
    grep -E '^sample.map:[0-9]+: error: in flooded.bspz, entity 0 \(worldspawn\), brush [0-9]+: leaf [0-9]+ is water, but the scene is [a-z]+ at \(.*\) \[contents\]$' <<<"$output"
    grep -E '^flooded.bspz: error: and [0-9]+ more \[contents\]$' <<<"$output"
    [ "$(grep -c '\[contents\]' <<<"$output")" = 6 ]
    [[ ${lines[-1]} =~ ^flooded.bspz:\ [0-9]+\ faults$ ]]
}

@test "the report is the same on any number of threads" {
    build_flooded
    [ "$(bsp-verify -j1 --json flooded.bspz 2>&1)" = "$(bsp-verify -j7 --json flooded.bspz 2>&1)" ]
}

@test "--json has a line for every file, and the status is the worst" {
    build_flooded
    head -c 100 flooded.bspz >cut.bspz
    run -3 --separate-stderr bsp-verify --json flooded.bspz missing.bspz cut.bspz "$TESTDATA/versions/1-sector.bspz"
    [ "$(jq -sc 'map(.ok)' <<<"$output")" = '[false,false,false,true]' ]
    jq -e '.counts.contents > 5 and .counts.portals == 0' <<<"${lines[0]}"
    jq -e 'any(.faults[]; .source == "sample.map" and .line > 0 and (.at | length) == 3)' <<<"${lines[0]}"
    jq -e '.error | test("cut short")' <<<"${lines[2]}"
}

@test "what is no level is refused" {
    run -1 bsp-verify "$TESTDATA/sample.map"
    [[ $output == *"not a .bspz file" ]]
    run -2 bsp-verify
}
