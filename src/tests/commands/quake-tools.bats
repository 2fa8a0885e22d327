#!/usr/bin/env bats
# bsp-qbsp, bsp-qvis, and bsp-vis on a .bsp.
# shellcheck disable=SC2016,SC2154 # The dollars are for jq, and bats sets stderr.
load quake

# kept_but BEFORE.json FILE LUMP...: all other lumps are as they were.
kept_but() {
    lumps show "$2" | holds --slurpfile before "$1" '
        [., $before[0]] | map(.sums | delpaths($ARGS.positional | map([.]))) | .[0] == .[1]' \
        --args "${@:3}"
}

@test "qbsp and vis give a .bsp that plays, and the usual side files" {
    cp "$TESTDATA/sample.map" .
    bsp-qbsp -transwater -splitturb -nopercent -threads 2 sample out.bsp
    [[ -s out.prt && -s out.log && -s out.texinfo.json && ! -e out.pts ]]
    bsp-qvis out
    [ -s out-vis.log ]
    bsp-build -q sample.map -o out.bspz
    run -0 quake-play out.bsp
    [[ $output != *" 0 targets culled"* ]]
}

@test "a missing texture is reported as build scripts expect" {
    zigzag >a.map
    run -0 --separate-stderr bsp-qbsp -quiet a.map
    grep -x 'WARNING: unable to find texture wall' <<<"$output"
    grep -q 'texture wall' a.log
}

@test "a leak exits with 0, a .pts and no .prt, unless -leaktest" {
    open_room | world_with_player >a.map
    cp "$TESTDATA/portals/quake.prt" a.prt
    run -0 bsp-qbsp a
    [[ $output == *"WARNING: leak"* && -s a.bsp && -s a.pts && ! -e a.prt ]]
    run -1 bsp-qvis a.bsp
    [[ $output == *"a.prt: error: "*leaks* ]]
    rm a.bsp a.pts
    run -1 bsp-qbsp -leaktest a
    [[ -s a.pts && ! -e a.bsp ]]
    bsp-qbsp -leaktest -nofill a
    [[ -s a.prt && ! -e a.pts ]]
}

@test "a flag is honoured, or named" {
    zigzag >a.map
    run -0 bsp-qbsp -forcegoodtree -maxnodesize 512 -BSP2 a
    [[ $output == *"ignoring -forcegoodtree"*"ignoring -maxnodesize"* ]]
    bsp_holds a.bsp '.dialect == "bsp2"'
    run -0 bsp-qvis -level 4 a
    [[ $output == *"ignoring -level"* ]]
    for flag in -hlbsp -bogus -subdivide; do
        run -1 bsp-qbsp a $flag
        [[ $output == *error:*$flag* ]]
    done
    run -1 bsp-qbsp missing
    run -1 bsp-qvis
}

@test "flags for liquids, subdivision, textures and sounds take effect" {
    {
        room
        box -128 -128 -128 128 128 -120 '*water1'
    } | world_with_player >a.map
    bsp-qbsp a
    bsp-qvis a
    lumps show a.bsp >usual.json
    holds '(.texinfos | all(.flags == 0)) and (.ambients | any(.[0] > 0))' <usual.json
    [ "$(sed -n 3p a.prt)" -gt 0 ]

    bsp-qbsp -litwater 0 -notranswater -nosubdivide -notex a
    bsp-qvis -noambientwater a
    [ "$(sed -n 3p a.prt)" -eq 0 ]
    lumps show a.bsp | holds --slurpfile usual usual.json '
        (.texinfos | any(.flags == 1)) and (.ambients | all(.[0] == 0)) and
        .sizes.faces < $usual[0].sizes.faces and .sizes.textures < 400'
}

@test "-onlyents keeps light and vis, and refuses other models" {
    zigzag >a.map
    bsp-qbsp a
    bsp-qvis a
    lumps recast a.bsp bsp29
    lumps show a.bsp >before.json
    point light '0 0 0' >>a.map
    bsp-qbsp -onlyents a
    bsp_holds a.bsp '.entities[-1].classname == "light" and .sizes.lighting == 5'
    kept_but before.json a.bsp entities
    box 0 0 0 8 8 8 door | entity func_door >>a.map
    run -1 bsp-qbsp -onlyents a
    [[ $output == *"without -onlyents"* ]]
}

@test "bsp-vis keeps every other lump of Quake's and Half-Life's files, BSPX too" {
    zigzag >a.map
    for dialect in bsp29 halflife; do
        bsp-qbsp a
        lumps recast a.bsp $dialect
        lumps show a.bsp >before.json
        bsp-vis -q a.bsp
        bsp_holds a.bsp ".dialect == \"$dialect\" and .sizes.visibility > 0 and .sizes.RGBLIGHTING == 5"
        kept_but before.json a.bsp visibility leaves
    done
}

@test "a Quake 2 file gets rows for sight and for hearing" {
    zigzag >a.map
    bsp-qbsp a
    lumps recast a.bsp quake2
    lumps show a.bsp >before.json
    bsp-vis -q a.bsp
    kept_but before.json a.bsp visibility
    # With under 9 clusters, a row is one byte.
    bsp_holds a.bsp '.visibility | .[0] as $count | .[4 + 8 * $count:] as $rows
        | $count < 9 and ($rows | length) == 2 * $count
          and ([range($count) | $rows[2 * . + 1] - $rows[2 * .]] | all(. >= 0) and any(. > 0))'
}

@test "another map's portals are refused, even with as many leaves" {
    zigzag >a.map
    sed 's/( -48 /( -80 /g; s/( -32 /( -64 /g' a.map >moved.map
    bsp-qbsp moved
    bsp-qbsp "$TESTDATA/sample.map" sample.bsp
    bsp-qbsp a
    [ "$(sed -n 2p a.prt)" = "$(sed -n 2p moved.prt)" ]
    cp a.bsp before
    for other in sample moved; do
        cp $other.prt a.prt
        run -1 bsp-vis a.bsp
        [[ $output == "a.prt: error: "*"another map"* ]]
        cmp a.bsp before
    done
}

@test "a damaged .bsp is refused and left alone" {
    zigzag >a.map
    bsp-qbsp a
    mv a.bsp whole
    for size in 0 3 100 2000 $(($(wc -c <whole) - 4)); do
        head -c "$size" whole | tee a.bsp >before
        run -1 bsp-vis a.bsp
        [[ $output == "a.bsp: error: "*".bsp"* ]]
        cmp a.bsp before
    done
}
