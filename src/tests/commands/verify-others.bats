#!/usr/bin/env bats
# What other compilers and node builders do differently is no fault to bsp-verify.
load common

# hall HEIGHT_OF_ROOF_BRUSH ROOF_MATERIAL: a map whose world also has the brushes of the standard
# input. The room runs from -512 to 512, and is 128 high.
hall() {
    printf '{\n"classname" "worldspawn"\n'
    box -528 -528 -16 528 528 0 floor
    box -528 -528 128 528 528 "$1" "$2"
    box -528 -512 0 -512 512 128 wall
    box 512 -512 0 528 512 128 wall
    box -528 -528 0 528 -512 128 wall
    box -528 512 0 528 528 128 wall
    cat
    printf '}\n{\n"classname" "info_player_start"\n"origin" "400 400 100"\n}\n'
}

@test "water that meets the edge between two faces of a wall makes no T-junction" {
    box -512 -512 0 512 100 64 '*water' | hall 144 roof >pool.map
    bsp-build -q pool.map -o pool.bsp
    bsp-verify --json pool.bsp | holds '.ok and .notes == []'
}

@test "of two sides that are almost in one plane, either may show" {
    # block FALL: a block whose top, beyond x = 0, is a second side that falls by so much.
    block() {
        box -256 -256 0 256 256 64 stone | sed '$d'
        echo "( 0 0 64 ) ( 0 256 64 ) ( 256 0 $(jq -n "64 - $1") ) moss 0 0 0 1 1"
        echo '}'
    }
    box -256 -256 0 256 256 64 stone | sed '7s/stone/moss/' | hall 144 roof >built.map
    bsp-build -q built.map -o built.bsp
    block 0.05 | hall 144 roof >slight.map
    bsp-verify --json built.bsp --source slight.map | holds '.ok'
    block 8 | hall 144 roof >steep.map
    run -1 bsp-verify built.bsp --source steep.map
    [[ $output == *"has the texture moss, where the map shows stone"* ]]
}

@test "sky may win over the detail within it, but not over detail in the open" {
    detail() {
        printf '{\n"classname" "func_detail"\n%s\n}\n' "$(box "$@" rock)"
    }
    hall 256 sky1 </dev/null >built.map
    bsp-build -q built.map -o built.bsp
    { cat built.map; detail 0 0 160 64 64 224; } >within.map
    bsp-verify -q built.bsp --source within.map
    { cat built.map; detail 0 0 96 64 64 224; } >below.map
    run -1 bsp-verify built.bsp --source below.map
}

@test "in Quake 2, .wal files decide what the map leaves unsaid" {
    sed 's/\*water/pool/; s/ clip / fence /' "$TESTDATA/bsp/rooms.map" >renamed.map
    bsp-verify --json "$TESTDATA/bsp/wal/quake2.bsp" --source renamed.map | holds '.ok and .notes == []'
    bsp-verify --json "$TESTDATA/bsp/quake2.bsp" --source "$TESTDATA/bsp/rooms.map" |
        holds '.ok and [.notes[] | select(.message | test("is solid, though")).line] == [76, 84]'
    sed '/ pool /s/$/ 8 0 0/' renamed.map >lava.map
    run -1 bsp-verify "$TESTDATA/bsp/wal/quake2.bsp" --source lava.map
    [[ $output == *"is water within"*"which is lava"* ]]
}

@test "in Half-Life, a brush with a side of skip may be solid" {
    sed '57s/wall/skip/' "$TESTDATA/bsp/rooms.map" >skip.map
    bsp-verify -q "$TESTDATA/bsp/halflife.bsp" --source skip.map
    sed '53,58s/wall/!water/' "$TESTDATA/bsp/rooms.map" >water.map
    run -1 bsp-verify "$TESTDATA/bsp/halflife.bsp" --source water.map
    [[ $output == *"where no brush is solid"* ]]
}

@test "a Quake 3 face is bent by as much as its corners are out of one plane" {
    # raised HEIGHT: the first face becomes a long, flat triangle and an upright sliver.
    raised() {
        python3 - "$TESTDATA/fuzz/inspect/quake3.bsp" "$1" <<'PYTHON'
import struct, sys
data = bytearray(open(sys.argv[1], "rb").read())
vertices, indices, surfaces = (struct.unpack_from("<I", data, 8 + 8 * lump)[0] for lump in (10, 11, 13))
corners = [(0, 0, 0), (0, 1024, 0), (8, 0, 0), (0, 0, 0), (256, 0, 0), (0, 0, float(sys.argv[2]))]
for i, corner in enumerate(corners):
    struct.pack_into("<3f", data, vertices + 44 * i, *corner)
    struct.pack_into("<I", data, indices + 4 * i, i)
struct.pack_into("<I", data, surfaces + 16, len(corners))
sys.stdout.buffer.write(data)
PYTHON
    }
    raised 0.125 >slight.bsp
    bsp-verify --json slight.bsp | holds '.note_counts.faces == 0'
    raised 8 >bent.bsp
    bsp-verify --json bent.bsp | holds '.note_counts.faces == 1'
}

@test "of two lines that lie on one another, GL nodes need only one" {
    python3 "$BATS_TEST_DIRNAME/doom.py" write overlap doom >in.wad
    bsp-build -q --nodes=gl in.wad -o out.wad
    bsp-verify --json out.wad |
        holds '.ok and ([.notes[] | select(.message | test("line 8, which line 4 overlaps"))] | length) == 2'
}

# The level is that of `doom.py write 2 doom`. Its lines lack the two-sided flag, so glBSP's REJECT
# rightly hides their sectors from each other.
@test "the nodes of glBSP, of ZDBSP's --gl-v5 and in DeePBSP's format open and pass" {
    opens() {
        bsp-stat --json "${@:3}" "$TESTDATA/fuzz/nodes/$1" | holds ".node_format == \"$2\" and .nodes == 10"
        echo 'locate 190 50 0' | bsp-query "${@:3}" "$TESTDATA/fuzz/nodes/$1" | holds '.region == 1'
        bsp-verify -q "$TESTDATA/fuzz/nodes/$1"
    }
    for version in 1 3 5; do
        opens glbsp$version.wad "glBSP $version" --gl-nodes
    done
    opens deepbsp.wad DeePBSP
    opens zdbsp-gl5.wad "glBSP 5" --gl-nodes
    bsp-verify --json "$TESTDATA/fuzz/nodes/zdbsp-gl5.wad" | holds 'any(.notes[]; .message | test("20 bytes"))'
    sed 's/gNd5/gNd4/' "$TESTDATA/fuzz/nodes/glbsp5.wad" >version4.wad
    run -1 bsp-stat version4.wad
    [[ $output == *"GL_VERT: version 4 of GL nodes is not supported"* ]]
}
