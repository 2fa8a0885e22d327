#!/usr/bin/env bats
# Where a .bsp gets its textures, and which way up they lie in a .bsp and in an .obj.
# shellcheck disable=SC2016 # The dollars are for jq.
load quake

FAULTS=$TESTDATA/faults/maps

# texture_is FILE NAME JSON: its size and first pixel.
texture_is() {
    geometry "$1" textures |
        holds --arg name "$2" --argjson wanted "$3" '.[] | select(.name == $name) | .size + [.pixel] == $wanted'
}

# tga FILE WIDTH HEIGHT: a grey image, with sides under 256.
tga() {
    mkdir -p "${1%/*}"
    printf '\0\0\3\0\0\0\0\0\0\0\0\0%b\0%b\0\10\0' "\\x$(printf %x "$2")" "\\x$(printf %x "$3")" >"$1"
    head -c $(($2 * $3)) /dev/zero >>"$1"
}

# v_rises FILE: on upright faces of an .obj with Z up, the higher of two corners has the greater v.
v_rises() {
    awk '$1 == "v" { z[++points] = $4 } $1 == "vt" { v[++uvs] = $3 }
        $1 == "f" { split($2, a, "/")
            for (i = 3; i <= NF; i++) {
                split($i, b, "/"); rise = (z[b[1]] - z[a[1]]) * (v[b[2]] - v[a[2]])
                up += rise > 0; down += rise < 0 } }
        END { exit !(up > 0 && down == 0) }' "$1"
}

t_falls_with_height() {
    geometry "$1" faces | holds 'map(select(.normal[2] == 0).t[2]) | length > 0 and all(. < 0)'
}

@test "a WAD3 gives its textures, in Quake's colours, beside those of a WAD2" {
    qbsp_fault wad3
    geometry wad3.bsp textures | holds '.[0].size == [32, 32]'
    cp "$FAULTS/half-life.wad" .
    # Every colour of the palette that ends the texture becomes pure blue, which is Quake's 208.
    python3 -c 'b = bytearray(open("half-life.wad", "rb").read())
b[-802:-34] = b"\0\0\xff" * 256
open("half-life.wad", "wb").write(b)'
    lumps wad quake.wad floor wall
    zigzag wad 'quake.wad;half-life.wad' >a.map
    bsp-qbsp a
    texture_is a.bsp wall '[32, 32, 208]'
    texture_is a.bsp floor '[32, 16, 0]'
}

@test "a loose PNG or TGA gives its size" {
    qbsp_fault loose-texture -notex -path "$FAULTS/game"
    texture_is loose-texture.bsp mine '[128, 32, null]'

    tga 'mod/textures/#water.tga' 48 16
    tga mod/textures/wall.tga 96 80
    echo 'no image' >mod/textures/roof.png
    lumps wad a.wad wall
    { room && box 0 0 -128 64 64 -64 '*WATER'; } | world_with_player >a.map
    run -0 bsp-build a.map -o a.bsp --game-path=mod
    [[ $output == *"roof.png: warning: ignoring this image"* && $output == *"texture roof"* ]]
    texture_is a.bsp '*water' '[48, 16, 10]'
    texture_is a.bsp wall '[32, 16, 0]'
    bsp-build -q a.map -o a.bsp --game-path=mod --no-pixels
    texture_is a.bsp wall '[96, 80, null]'
}

@test "-xwadpath leaves out the pixels of its WADs alone, and a missing texture can have no size" {
    mkdir free bought
    lumps wad free/free.wad floor
    lumps wad bought/bought.wad wall
    zigzag wad 'free.wad;bought.wad' >a.map
    bsp-qbsp -wadpath free -xwadpath bought -missing_textures_as_zero_size a
    texture_is a.bsp floor '[32, 16, 0]'
    texture_is a.bsp wall '[32, 16, null]'
    texture_is a.bsp roof '[0, 0, null]'
    bsp-build -q a.map -o b.bsp --wad-path=free --external-wad-path=bought --no-placeholders
    cmp a.bsp b.bsp
    bsp-qvis a
}

@test "v rises with height in an .obj, and t falls in a .bsp, whatever the source" {
    for kind in standard brushdef patch; do
        bsp-build -q "$FAULTS/uv-$kind.map" -o $kind.obj
        v_rises $kind.obj
        bsp-build -q "$FAULTS/uv-$kind.map" -o $kind.bsp
        t_falls_with_height $kind.bsp
        bsp-build -q $kind.obj -o again.bsp
        t_falls_with_height again.bsp
    done
    bsp-build -q "$FAULTS/uv-brushdef.map" -o a.glb
    bsp-build -q a.glb -o a.bsp
    t_falls_with_height a.bsp
}

@test "an .obj defines each material once, see-through only if it is so everywhere" {
    bsp-build -q "$FAULTS/material-twice.map" -o twice.obj
    [ "$(grep -c '^newmtl wall$' twice.mtl)" = 1 ]
    {
        room | world_with_player
        { box 0 0 0 8 8 8 floor && box 16 0 0 24 8 8 vine; } | entity func_detail_fence
    } >a.map
    bsp-build -q a.map -o a.obj
    [ "$(awk '$1 == "newmtl" { name = $2 } $1 == "d" { print name, $2 }' a.mtl | sort | xargs)" = \
        'floor 1 roof 1 vine 0.5 wall 1' ]
}
