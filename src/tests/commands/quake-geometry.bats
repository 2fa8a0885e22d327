#!/usr/bin/env bats
# What engines and other tools need of the faces, models, hulls and portals in Quake's files.
# shellcheck disable=SC2016 # The dollars are for jq.
load quake

# prism TEXTURE Z0 Z1 X Y X Y...: corners counter-clockwise from above.
prism() {
    echo "${*:4} $4 $5" | awk -v paint="$1 0 0 0 1 1" -v low="$2" -v high="$3" '{
        print "{"
        print "( 0 0", low, ") ( 1 0", low, ") ( 0 1", low, ")", paint
        print "( 0 0", high, ") ( 0 1", high, ") ( 1 0", high, ")", paint
        for (i = 1; i < NF - 2; i += 2)
            print "(", $i, $(i + 1), "0 ) (", $i, $(i + 1), "64 ) (", $(i + 2), $(i + 3), "0 )", paint
        print "}" }'
}

no_face_collapses() {
    geometry "$1" faces | holds 'all(.normal as [$x, $y, $z] | .corners
        | (unique | length) == length and
          (.[0] as $first | map([., $first] | transpose | map(.[0] - .[1]))
           | [., .[1:] + .[:1]] | transpose
           | map(.[0] as [$a, $b, $c] | .[1] as [$p, $q, $r]
                 | $x * ($c * $q - $b * $r) + $y * ($a * $r - $c * $p) + $z * ($b * $p - $a * $q))
           | add > 0))'
}

# Faces that share an edge must both look out of the brush, or both into it.
sides_share_no_edge() {
    geometry "$1" faces | holds --arg texture "$2" 'map(select(.texture == $texture)) as $all
        | [$all[] as $a | $all[] | select(.normal == ($a.normal | map(0 - .)))
           | .edges - (.edges - $a.edges)] | length > 0 and add == []'
}

@test "no face collapses where brushes nearly meet, and no crack opens" {
    "$SOURCE_DIR/scripts/turn-map" "$TESTDATA/sample.map" --offset 3000.3 2000.7 0.1 >a.map
    play a
    no_face_collapses a.bsp
}

@test "the inside and outside of a liquid share no edge" {
    qbsp_fault water-edges
    sides_share_no_edge water-edges.bsp '*water'
    { room && prism '*slime' -32 32 0 0 64 16 16 64; } | world_with_player >a.map
    play a
    sides_share_no_edge a.bsp '*slime'
}

@test "a face behind a very thin leaf is marked by the leaf beyond it" {
    {
        room
        box -128 -128 -128 128 128 -127.98 hintskip | sed '7s/hintskip/hint/'
    } | world_with_player >a.map
    bsp-qbsp a
    geometry a.bsp faces | holds 'map(select(.texture == "floor").leaves) | unique == [[1, 2]]'
}

@test "a trigger of skip alone keeps its bounds, in every game" {
    { zigzag && box 0 0 0 32 32 32 skip | entity trigger_hurt; } >a.map
    for game in quake halflife quake2 quake3; do
        bsp-build -q --game=$game a.map -o a.bsp
        bsp_holds a.bsp '.models[1] == [1, 1, 1, 31, 31, 31]'
    done
}

@test "a model with no brush left has finite bounds, and gets a warning" {
    run -0 qbsp_fault empty-model
    [[ $output == *"entity 2 has no brush left, so its model *1 is empty"* ]]
    bsp_holds empty-model.bsp '.models[1] == [0, 0, 0, 0, 0, 0]'
    { zigzag && box 0 0 0 8 8 8 origin | entity func_door; } >a.map
    run -0 bsp-build a.map -o a.bsp
    [[ $output == *"its model *1 is empty"* ]]
    bsp_holds a.bsp '.models[1] == [0, 0, 0, 0, 0, 0]'
}

@test "a mesh with Y up stands upright, with its hulls and its portals" {
    bsp-build -q "$TESTDATA/faults/meshes/y-up-tower.obj" -o tower.bsp
    bsp_holds tower.bsp '.models[0] == [1, -31, 1, 31, -1, 511]'
    no_face_collapses tower.bsp
    [ "$(geometry tower.bsp solid 0 16 -16 535)" = '[true, true]' ]
    [ "$(geometry tower.bsp solid 0 16 -16 537)" = '[false, false]' ]
    [ "$(geometry tower.bsp solid 0 16 -49 -33)" = '[false, true]' ]

    zigzag >a.map
    bsp-build -q a.map -o a.glb
    bsp-build -q a.glb
    bsp-export -q a.bspz -o a.bsp
    bsp-export -q a.bspz -o a.prt
    bsp-qvis a
    [ "$(geometry a.bsp solid 0 -40 80 0)" = '[true, true]' ]
    [ "$(geometry a.bsp solid 0 -90 80 0)" = '[false, false]' ]
}

@test "a PRT2 never has as many clusters as leaves" {
    qbsp_fault equal-counts
    [[ $(head -3 equal-counts.prt | xargs) =~ ^PRT2\ ([0-9]+)\ ([0-9]+)$ ]]
    [ "${BASH_REMATCH[1]}" != "${BASH_REMATCH[2]}" ]
    bsp-qvis equal-counts

    # Of three clusters, detail fills one and splits another in two.
    {
        { room && box -128 -128 -128 128 128 -96 '*water' && box -128 -128 96 128 128 128 '*water'; } | entity worldspawn
        point info_player_start '0 0 0'
        { box -128 -128 -128 128 128 -96 rock && box 64 -128 -96 128 128 0 rock; } | entity func_detail
    } >a.map
    bsp-qbsp a
    [ "$(head -3 a.prt | xargs)" = 'PRT2 3 4' ]
    bsp-qvis a
    bsp-qbsp -forceprt1 a
    [ "$(head -1 a.prt)" = PRT1 ]
}

@test "a portal of over 64 corners is written in parts" {
    qbsp_fault round-portal
    awk '/\(/ && $1 > 64 { exit 1 }' round-portal.prt
    bsp-qvis round-portal

    read -ra circle < <(awk 'BEGIN { for (i = 0; i < 130; i++)
        printf "%f %f ", 100 * cos(i * 0.04833), 100 * sin(i * 0.04833); print "" }')
    { room && prism '*water' -128 -120 "${circle[@]}"; } | world_with_player >a.map
    bsp-build -q --splitter=first a.map -o a.prt
    awk '/\(/ { if ($1 > 64) exit 1; if ($1 > 40) triangles += $1 - 2 } END { exit triangles != 128 }' a.prt
}

@test "-wrbrushes lists brushes with their contents and oblique planes" {
    {
        {
            room
            box 0 0 0 8 8 8 clip
            prism '*lava' -128 -96 0 0 32 0 0 32
        } | world_with_player
        box 64 0 0 72 8 8 vine | entity func_detail_illusionary
        box 0 64 0 8 72 8 door | entity func_door
    } >a.map
    bsp-qbsp -wrbrushes a
    geometry a.bsp brushes | holds 'map([.model, .contents]) == [range(6) | [0, -2]] + [[0, -8], [0, -5], [1, -2]]
        and .[8].bounds == [0, 64, 0, 8, 72, 8] and .[7].bounds == [0, 0, -128, 32, 32, -96]
        and map(.planes[] | map(. * 100 | round)) == [[71, 71, 0, 2263]]'
    bsp-build -q --brush-list a.map -o b.bsp
    cmp a.bsp b.bsp
    bsp-qbsp -wrbrushesonly a
    bsp_holds a.bsp '.sizes.BRUSHLIST > 0 and .sizes.clipnodes == 8'
}

@test "a BSP29 that vanilla Quake cannot load gets a warning that names the limit" {
    box 0 0 0 8 8 8 wall | entity func_wall >model.map
    { zigzag && yes model.map | head -256 | xargs cat; } >a.map
    run -0 bsp-qbsp a
    [[ $output == *"257 models pass vanilla Quake's limit of 256 (MAX_MODELS)"* ]]
    run -0 bsp-qbsp -bsp2 a
    [[ $output != *vanilla* ]]
}

@test "-2psb, -maxedges and -noedgereuse take effect" {
    zigzag >a.map
    bsp-qbsp -2psb a
    [ "$(head -c4 a.bsp)" = 2PSB ]
    bsp-qvis a
    bsp-qbsp -maxedges 3 -noedgereuse a
    geometry a.bsp faces | holds 'all(.corners | length == 3) and (map(.edges[]) | length == (unique | length))'
    run -1 bsp-qbsp -maxedges 2 a
}

@test "worldspawn keys stand for flags, and a flag beats a key" {
    zigzag _bsp2 1 _subdivide 64 _wrbrushes 1 _forcegoodtree 1 _notex yes >a.map
    run -0 bsp-qbsp a
    [[ $output == *'ignoring the compiler setting "_forcegoodtree"'* ]]
    [[ $output == *'ignoring "_notex", which is not a number'* ]]
    bsp-build -q a.map -o b.bsp
    cmp a.bsp b.bsp
    zigzag >plain.map
    same_but_entities() {
        [ "$(lumps show a.bsp | jq '.sums | del(.entities)')" = "$(lumps show plain.bsp | jq '.sums | del(.entities)')" ]
    }
    bsp-qbsp -bsp2 -subdivide 64 -wrbrushes plain
    same_but_entities
    bsp-qbsp plain
    bsp-qbsp -nobsp2 -subdivide 240 -wrbrushes 0 a
    same_but_entities
}

@test "a rotate_* entity has bounds for any turn, unless it has an origin brush" {
    qbsp_fault rotate-bounds
    bsp_holds rotate-bounds.bsp '.models[1] == [-191, -191, -191, 191, 191, 191]'
    {
        zigzag
        point info_rotate '0 0 64' targetname hinge
        box -8 -8 -32 8 8 0 wall | entity rotate_object target hinge
        { box 0 0 0 64 8 8 wall && box -4 -4 -4 4 4 4 origin; } | entity rotate_object
    } >a.map
    bsp-build -q a.map -o a.bsp
    bsp_holds a.bsp '.models[1:] == [[-95, -95, -95, 95, 95, 95], [1, 1, 1, 63, 7, 7]]'
}

@test "a model collides only in the hulls of its _hulls" {
    qbsp_fault hulls
    [ "$(geometry hulls.bsp solid 1 0 0 32)" = '[false, true]' ]
    { zigzag && box 0 0 0 8 8 8 wall | entity func_wall _hulls 2; } >a.map
    bsp-qbsp a
    [ "$(geometry a.bsp solid 1 4 4 4)" = '[true, false]' ]
}

@test "a side with the texture bevel is not expanded, and what it covered still collides" {
    {
        room
        box -16 -16 -128 16 16 0 wall | sed '3s/wall/bevel/'
        box 0 -8 -128 8 8 -64 wall
    } | world_with_player >a.map
    bsp-qbsp a
    [ "$(geometry a.bsp solid 0 15 0 0)" = '[true, true]' ]
    [ "$(geometry a.bsp solid 0 17 0 0)" = '[false, false]' ]
    [ "$(geometry a.bsp solid 0 -31 0 0)" = '[true, true]' ]
    [ "$(geometry a.bsp solid 0 23 0 -64)" = '[true, true]' ]
    [ "$(geometry a.bsp solid 0 25 0 -64)" = '[false, true]' ]
    [ "$(geometry a.bsp solid 0 400 0 0)" = '[true, true]' ]
}

@test "_noambient silences its own brushes alone" {
    qbsp_fault noambient
    bsp-qvis noambient
    bsp_holds noambient.bsp '.ambients | add | add == 0'
    {
        { room && box 0 0 -128 64 64 -96 '*water'; } | world_with_player
        box -128 -128 120 128 128 128 sky1 | entity func_group _noambient 1
    } >a.map
    bsp-build -q --vis a.map -o a.bsp
    bsp_holds a.bsp '.ambients | unique == [[0, 0, 0, 0], [255, 0, 0, 0]]'
}
