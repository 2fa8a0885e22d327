#!/usr/bin/env bats
# Maps of other games mean what those games' compilers take them to mean.
# shellcheck disable=SC2016 # The dollars are for jq.
load scenes

fault() {
    cp "$TESTDATA/faults/maps/$1.map" a.map
    compile a
}

# numbered X0 Y0 Z0 X1 Y1 Z1 MATERIAL NUMBERS
numbered() {
    box "${@:1:7}" | sed "/(/s/\$/ $8/"
}

# divided [OPTION]...: a room with the brush on the standard input across it at x = 0.
divided() {
    { room; cat; } | world_with_player >a.map
    compile a "$@"
}

# Beyond a brush that seals, the room is filled.
far_side_is() {
    [ "$(contents_at a.bspz 100 0 0)" = "$1" ]
}

draws() {
    bsp-dump --format=json a.bspz | holds --arg name "$1" 'any(.faces[]; .material == $name)'
}

@test "a Quake 2 brush is a window if any side is translucent or alpha-tested" {
    for name in q2-glass q2-alphatest; do
        fault $name
        [ "$(contents_at a.bspz 64 200 64)" = empty ]
    done
    numbered 0 -128 -128 8 128 128 e/frame '1 0 0' | sed '7s/1 0 0$/1 32 0/' | divided
    far_side_is empty
    [ "$(contents_at a.bspz 4 0 0)" = solid ]
    numbered 0 -128 -128 8 128 128 e/frame '1 0 0' | divided
    far_side_is solid
}

@test "--game overrules the guess" {
    numbered 0 -128 -128 8 128 128 glass '0 16 0' | divided --game=quake
    far_side_is solid
    run -0 bsp-build --game=quake a.map
    [[ $output == *'ignoring the Quake 2 contents and flags of faces, since the game is quake'* ]]
    box 0 -128 -128 8 128 128 '!slime' | divided --game=halflife
    [ "$(contents_at a.bspz 4 0 0)" = slime ]
    run -2 bsp-build --game=doom a.map
    [[ $output == *quake3* ]]
}

@test "Quake 3's nodraw and glass neither seal nor block sight" {
    fault q3-glass
    [ "$(contents_at a.bspz 64 200 64)" = empty ]
    box 0 -128 -128 8 128 128 common/nodraw | sed '2s,common/nodraw,base/grate,' | divided
    far_side_is empty
    [ "$(contents_at a.bspz 4 0 0) $(stat_of a.bspz clusters)" = 'solid 1' ]
    box 0 -128 -128 8 128 128 common/nodraw | divided
    [ "$(contents_at a.bspz 4 0 0)" = empty ]
}

@test "Quake 3 keeps only the detail bit" {
    fault q3-old-flags
    [ "$(contents_at a.bspz 64 124 64)" = solid ]
    draws base/wall
    numbered 0 -128 -128 8 128 128 base/wall '32 128 0' | divided --game=quake3
    far_side_is solid
    draws base/wall
    numbered 0 -128 -128 8 128 128 base/wall '134217760 0 0' | divided --game=quake3
    far_side_is empty
    [ "$(contents_at a.bspz 4 0 0)" = solid ]
}

@test "other games' clips are not drawn and do not seal" {
    fault q2-clip-mon
    run -1 draws e1u1/clip_mon
    [ "$(contents_at a.bspz 64 124 64) $(contents_at a.bspz 64 200 64)" = 'empty empty' ]
    fault hl-cliphull
    run -1 draws CLIPHULL1
    [ "$(contents_at a.bspz 64 124 64) $(contents_at a.bspz 64 200 64)" = 'empty empty' ]
    box 0 -128 -128 8 128 128 e3u2/CLIP_PLAYER | divided
    far_side_is empty
}

@test "a cliphull brush is in its own hull only" {
    box 0 -128 -128 8 128 128 cliphull2 | divided
    bsp-export -q a.bspz -o a.bsp
    export PYTHONDONTWRITEBYTECODE=1
    [ "$("$SOURCE_DIR/src/tests/quake/probe.py" a.bsp contents 1 4 0 0)" = empty ]
    [ "$("$SOURCE_DIR/src/tests/quake/probe.py" a.bsp contents 2 4 0 0)" = solid ]
}

@test "one content texture gives a Half-Life brush its contents" {
    fault hl-contentwater
    run -1 draws CONTENTWATER
    [ "$(contents_at a.bspz 64 124 64)" = water ]
    box 0 -128 -128 8 128 128 bush | sed '5s/bush/CONTENTEMPTY/' | divided
    [ "$(contents_at a.bspz 4 0 0)" = empty ]
    draws bush
}

@test "a Quake 2 model keeps its contents, and an area portal is no model" {
    {
        room | world_with_player
        numbered 0 0 0 32 32 32 e/water '32 8 0' | entity func_water
        box 64 0 0 72 32 32 e/trigger | entity func_areaportal
    } >a.map
    compile a
    echo 'locate 8 8 8' | bsp-query --model=1 a.bspz | holds '.contents == "water"'
    run -2 bsp-query --model=2 a.bspz </dev/null
}

@test "comments in the style of C are skipped" {
    fault c-comment
    { printf '/* {\n( */'; room | sed '4s,^,/*"*/,' | world_with_player; } >a.map
    compile a
    [ "$(stat_of a.bspz faces)" = 6 ]
    printf '/*\n\n*/\n/* x\n' >>a.map
    run -1 bsp-build a.map
    [[ $output == *"a.map:$(wc -l <a.map): error: "*'never ends'* ]]
}

@test "Radiant's keys within a patch or a brushDef are skipped" {
    fault patch-key
    draws wall
    {
        printf '{ brushDef {\n"group" "arch"\n'
        box 0 0 0 8 8 8 @ | sed -n 's,@.*,( ( 1 0 0 ) ( 0 1 0 ) ) base/post 0 0 0,p'
        printf '} }\n'
    } | divided
    draws base/post
}
