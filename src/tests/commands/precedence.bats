#!/usr/bin/env bats
# Which contents and faces result where brushes meet. The answers are those of ericw-tools 2.0.
load quake

export PYTHONDONTWRITEBYTECODE=1

probe() {
    "$SOURCE_DIR/src/tests/quake/probe.py" a.bsp "$@"
}

# faces_are X Y Z TEXTURES
faces_are() {
    run -0 probe faces "$1" "$2" "$3"
    [ "$output" = "$4" ]
}

# prove: a.map into a.bsp, once bsp-verify has proved both kinds of tree.
prove() {
    compile a
    bsp-export -q a.bspz -o a.bsp
}

fault() {
    cp "$TESTDATA/faults/maps/$1.map" a.map
    cp "$TESTDATA/faults/maps/t.wad" .
    prove
}

# ramp X0 X1 MATERIAL: a wedge whose slope passes through (x, 20.5, 43.5).
ramp() {
    echo '{'
    printf "( %s ) ( %s ) ( %s ) $3 0 0 0 1 1\n" \
        "$1 0 0" "$1 1 0" "$1 0 1" "$2 0 0" "$2 0 1" "$2 1 0" \
        "0 0 0" "0 0 1" "1 0 0" "0 0 0" "1 0 0" "0 1 0" "0 0 64" "0 64 0" "1 0 64"
    echo '}'
}

# in_room: proves a room with the entities on the standard input.
in_room() {
    { room | world_with_player; cat; } >a.map
    prove
}

# ramps CLASS TEXTURE CLASS TEXTURE [KEY VALUE]: flush at x = 7. The key is the first one's.
ramps() {
    { ramp -32 16 "$2" | entity "$1" "${@:5}"; ramp 0 48 "$4" | entity "$3"; } | in_room
}

@test "every pair of kinds gives the table that ericw-tools gives" {
    "$SOURCE_DIR/src/tests/quake/pairs.py" map >a.map
    prove
    "$SOURCE_DIR/src/tests/quake/pairs.py" table a.bsp >ours
    grep -v '^#' "$TESTDATA/precedence.txt" | diff - ours
}

@test "_mirrorinside gives a model faces from within" {
    fault bmodel-mirrorinside
    faces_are 32 3 60 "$(probe faces 32 3 60 | sed -E 's/^([^ ]+).*/\1 \1/')"
    [ -n "$output" ]
    ramp -32 32 vine | entity func_door _mirrorinside 1 | in_room
    faces_are 7 20.5 43.5 'vine vine'
}

@test "_noclipfaces keeps the faces between a model's brushes" {
    fault bmodel-noclipfaces
    [ "$(probe faces 0 3 60 | wc -w)" = 2 ]
    { ramp -32 8 left; ramp 0 32 right; } | entity func_wall _noclipfaces 1 | in_room
    faces_are 8 10.3 11 left
    faces_are 0 10.3 11 right
    faces_are 7 20.5 43.5 right
}

@test "_noclipfaces on one brush keeps its neighbour's face too" {
    fault noclip-junction
    faces_are 0 3 60 'other {fence'
    ramps func_detail_illusionary vine func_detail_illusionary leaf _noclipfaces 1
    faces_are 0 10.3 11 leaf
    faces_are 16 10.3 11 vine
}

@test "_mirrorinside 0 makes a liquid one-sided" {
    fault liquid-mirror0
    faces_are 3 5 16 '*water'
    ramp -32 32 '*lava' | entity func_group _mirrorinside 0 | in_room
    faces_are 7 20.5 43.5 '*lava'
    [ "$(probe contents 0 7 10 11)" = lava ]
}

@test "illusionary detail never collides" {
    for name in detail-clip detail-sky; do
        fault $name
        [ "$(probe contents 1 0 0 40)" = empty ]
    done
    { ramp -32 0 clip; ramp 0 32 sky1; } | entity func_detail_illusionary | in_room
    [ "$(probe contents 2 -7 10 11) $(probe contents 1 7 10 11)" = 'empty empty' ]
    [ "$(probe contents 0 7 10 11)" = sky ]
}

@test "of solid and detail the later shows, unless _chop_order says otherwise" {
    for name in world-detail-flush chop-order; do
        fault $name
        faces_are 3 5 16 lamp
    done
    ramps func_group stone func_detail lamp
    faces_are 7 20.5 43.5 lamp
    ramps func_detail lamp func_group stone _chop 0
    faces_are 7 20.5 43.5 lamp
    ramps func_detail_fence grate func_group stone _chop_order 9
    faces_are 7 20.5 43.5 stone
}

@test "detail in sky shows, and is solid" {
    fault detail-in-sky
    faces_are 3 5 256 lamp
    [ "$(probe contents 0 3 5 258)" = solid ]
    ramps func_detail lamp func_group sky1
    faces_are 7 20.5 43.5 lamp
    [ "$(probe contents 0 7 10 11) $(probe contents 0 20 10 11)" = 'solid sky' ]
}

@test "see-through brushes that lie flush leave the faces of one" {
    fault water-fence-flush
    faces_are 3 5 32 '{fence'
    fault fence-illusionary-flush
    faces_are 3 5 32 '{fence'
    fault water-illusionary-flush
    faces_are 3 5 32 '*water *water'
    ramps func_detail_fence grate func_group '*slime'
    faces_are 7 20.5 43.5 grate
    faces_are 0 10.3 11 '*slime *slime'
    ramps func_group '*lava' func_detail_illusionary vine
    faces_are 7 20.5 43.5 '*lava *lava'
}

@test "a seam between two water brushes hides no face that lies in it" {
    {
        { ramp -32 0 '*water'; ramp 0 32 '*water'; } | entity func_group
        box 0 4 4 8 16 16 vine | entity func_detail_illusionary
    } | in_room
    faces_are 0 10.3 11 vine
}

@test "a visblocker is empty and two-sided, and blocks sight" {
    for name in visblocker-plain visblocker-water; do
        fault $name
        [ "$(probe contents 0 3 1 60)" = empty ]
        bsp-vis -q a.bspz
        printf 'visible 0 %s 60 0 %s 60\n' -200 200 200 -200 | bsp-query a.bspz |
            holds --slurp 'map(.visible) == [false, false]'
    done
    box -128 -128 0 128 128 16 sky1 | entity func_illusionary_visblocker | in_room
    faces_are 3.3 5 16 'sky1 sky1'
    box -128 -128 0 128 128 16 fog | entity func_illusionary_visblocker _mirrorinside 0 | in_room
    faces_are 3.3 5 16 fog
    bsp-vis -q a.bspz
    printf 'visible 0 0 %s 0 0 %s\n' 8 100 100 8 -100 100 | bsp-query a.bspz |
        holds --slurp 'map(.visible) == [false, false, false]'
}

@test "_omitbrushes leaves out an entity's brushes" {
    fault omitbrushes
    [ "$(probe contents 0 0 0 40)" = empty ]
    ramp -32 32 door | entity func_door _omitbrushes 1 | in_room
    bsp_holds a.bsp '(.models | length) == 1 and .entities[2].model == null'
}

@test "one hint side makes a brush empty, with a warning" {
    ramp -32 32 stone | sed '4s/stone/hint/' | entity func_group | in_room
    [ "$(probe contents 0 7 10 11)" = empty ]
    run -0 bsp-build a.map
    [[ $output == *'warning: '*'a hint face makes it empty'* ]]
}

@test "an alignment that is NaN or edge-on is reset, with a warning" {
    cp "$TESTDATA/faults/maps/"{nan.map,t.wad} .
    run -0 bsp-build nan.map -o a.bsp
    [[ $output == *'nan.map:'*'warning: '*'resetting a texture alignment'* ]]
    bsp_holds a.bsp '[.texinfos[] | select(.texture == "other") | .s[3], .t[3]] | unique == [0]'
    for alignment in '0 0 -nan(ind) 1 1' '[ 1 0 0 1.#QNAN ] [ 0 1 1 0 ] 0 1 1' \
        '[ 1 0 0 0 ] [ 0 1 1 0 ] 0 1 1'; do
        ramp -32 32 stone | sed "6s/0 0 0 1 1/$alignment/" | entity worldspawn >a.map
        run -0 bsp-build a.map
        [[ $output == *'a.map:8: warning: '*'resetting a texture alignment'* ]]
    done
}

@test "a side that repeats another's plane is named" {
    run -0 bsp-build "$TESTDATA/faults/maps/duplicate-plane.map" -o a.bspz
    [[ $output == *'warning: '*'duplicate plane: it repeats the face on line '* ]]
    ramp -32 32 stone | sed '6a ( 0 32 32 ) ( 0 40 24 ) ( 5 32 32 ) moss 0 0 0 1 1' |
        entity worldspawn >a.map
    run -0 bsp-build a.map
    [[ $output == *'a.map:9: warning: '*'repeats the face on line 8'* ]]
    [ "$(area_of a.bspz moss)" = 0 ]
}
