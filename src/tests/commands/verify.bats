#!/usr/bin/env bats
# bsp-verify on each kind of file: its report, its JSON and its exit status.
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
    [[ $output == "solid.bspz: ok"*"portals, which cover every opening: "[1-9]*"sector.bspz: ok"*"convex sectors: "[1-9]* ]]
    run -0 bsp-verify -q solid.bspz
    [ -z "$output" ]
}

@test "a fault has its source line and place, and repeats are counted" {
    build_flooded
    run -1 bsp-verify flooded.bspz
    grep -E '^sample.map:[0-9]+: error: in flooded.bspz, entity 0 \(worldspawn\), brush [0-9]+: leaf [0-9]+ is water, but the scene is [a-z]+ at \(.*\) \[contents\]$' <<<"$output"
    grep -E '^flooded.bspz: error: and [0-9]+ more \[contents\]$' <<<"$output"
    [ "$(grep -c '\[contents\]' <<<"$output")" = 6 ]
    grep -E '^flooded.bspz: [0-9]+ faults$' <<<"$output"
    [[ $output == *"flat, convex faces"* && $output != *"contents throughout"* ]]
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

@test "--source tells whether a level's source or a prefab has changed" {
    cp -r "$TESTDATA/import" maps
    bsp-build -q --allow-leak maps/prefabs.map -o level.bspz
    mv maps moved
    run -0 bsp-verify level.bspz --source moved/prefabs.map
    [[ $output == *"unchanged source files: 3"* ]]
    echo >>moved/prefabs/post.map
    run -1 bsp-verify level.bspz --source moved/prefabs.map
    [[ $output == *"moved/prefabs/post.map has changed"*"1 fault"* ]]
    echo >>moved/prefabs.map
    rm moved/prefabs/gate.map
    run -1 bsp-verify level.bspz --source moved/prefabs.map
    [[ $output == *"moved/prefabs.map has changed"*"gate.map, which the source named"*"3 faults"* ]]
}

@test "another compiler's .bsp passes in every dialect, whatever its name" {
    bsp-verify --json "$TESTDATA"/bsp/*.bsp |
        holds --slurp 'length == 9 and all(.ok and any(.proved[]; .check == "sight"))'
    for dialect in bsp29 bsp2 2psb hexen2 halflife; do
        cp "$TESTDATA/bsp/$dialect.bsp" level.tmp
        bsp-verify --json level.tmp --source "$TESTDATA/bsp/rooms.map" |
            holds '.ok and .notes == [] and any(.proved[]; .check == "textures" and .count > 90)'
    done
}

@test "our .bsp passes against its map, and fails against an edited one" {
    for map in bsp/rooms sample; do
        bsp-build -q --vis "$TESTDATA/$map.map" -o level.bsp
        bsp-verify -q level.bsp --source "$TESTDATA/$map.map"
    done
    bsp-build -q "$TESTDATA/bsp/rooms.map" -o level.bsp
    sed 's/( -56 /( -48 /g' "$TESTDATA/bsp/rooms.map" >edited.map
    run -1 bsp-verify level.bsp --source edited.map
    grep -E '^edited.map:[0-9]+: error: in level.bsp, leaf [0-9]+ is empty within entity 0 \(worldspawn\), brush 6, which is solid at \(-5[0-9.]+ .*\) \[contents\]$' <<<"$output"
    [[ $output == *"[surface]"*"[hulls]"* ]]
    [ "$(bsp-verify -j1 --json level.bsp --source edited.map 2>&1)" = "$(bsp-verify -j5 --json level.bsp --source edited.map 2>&1)" ]
    run -2 bsp-verify level.bsp --source "$TESTDATA/h-plan.json"
}

@test "a .bsp that is cut short is refused" {
    head -c 5000 "$TESTDATA/bsp/bsp29.bsp" >cut.bsp
    run -1 bsp-verify cut.bsp
    [[ $output == *"lump"* ]]
}

@test "a WAD's findings name the level and a place, and notes do not fail it" {
    run -1 bsp-verify "$TESTDATA/doom/stale-gl-nodes.wad"
    [[ $output == *"error: MAP01: SEGS: seg 4 names vertex 11, which is not there [structure]"* ]]
    bsp-build -q "$TESTDATA/doom/short-reject.wad" -o built.wad
    python3 - <<'PYTHON'
import struct
data = bytearray(open("built.wad", "rb").read())
(position,) = struct.unpack_from("<I", data, data.rindex(b"REJECT") - 8)
data[position] = 255
open("blind.wad", "wb").write(data)
PYTHON
    run -1 bsp-verify blind.wad
    grep -E 'error: MAP01: REJECT hides sectors .* at \([0-9.]+ [0-9.]+\) \[reject\]$' <<<"$output"
    bsp-build -q "$TESTDATA/doom/empty-level.wad" -o new.wad
    run -0 bsp-verify new.wad
    [[ $output == *"note: MAP02: the level has no nodes"*"new.wad: ok"*"convex subsectors: 1"* ]]
    run -0 bsp-verify -q new.wad
    [ -z "$output" ]
    bsp-verify --json --level=map01 new.wad | holds '.ok and .notes == []'
}

@test "Freedoom's nodes pass, and so do ours for it" {
    [ -f /usr/share/games/doom/freedoom2.wad ] || skip "freedoom is not installed"
    bsp-build -q --gl-lumps /usr/share/games/doom/freedoom2.wad -o ours.wad
    bsp-verify -q /usr/share/games/doom/freedoom2.wad ours.wad
}

@test "our .bsp of real maps passes against its source" {
    need_shared
    for map in id1/e1m1 librequake/lq_e0m1; do
        bsp-build -q "$SHARED/maps/$map.map" -o level.bsp
        bsp-verify -q level.bsp --source "$SHARED/maps/$map.map"
    done
}

@test "a Quake 3 file is checked, and what its PVS hides is a note" {
    local file=$TESTDATA/fuzz/inspect/quake3.bsp
    bsp-verify --json "$file" | holds '.ok and .notes[0].check == "sight" and .notes[0].at[0] < 0'
    run -2 bsp-verify "$file" --source "$TESTDATA/sample.map"
    # Every leaf's list of faces is emptied.
    python3 - "$file" <<'PYTHON'
import struct, sys
data = bytearray(open(sys.argv[1], "rb").read())
start, size = struct.unpack_from("<II", data, 8 + 8 * 4)
for leaf in range(start, start + size, 48):
    struct.pack_into("<I", data, leaf + 36, 0)
open("lost.bsp", "wb").write(data)
PYTHON
    run -1 bsp-verify lost.bsp
    [[ $output == *"face 0 looks into leaf"*"no leaf lists it at ("* ]]
}
