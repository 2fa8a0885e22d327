#!/usr/bin/env bats
# The flags that change how a map is read, in bsp-qbsp, in bsp-build and as worldspawn keys.
load quake

textures_of() {
    lumps show "$1" | jq --raw-output '.widths | keys - ["floor", "roof", "wall"] | join(" ")'
}

# Arguments go to worldspawn.
all_kinds_of_detail() {
    zigzag "$@"
    box 0 0 0 8 8 8 a | entity func_detail
    box 0 16 0 8 24 8 b | entity func_detail_wall
    box 0 32 0 8 40 8 c | entity func_detail_fence
    box 0 48 0 8 56 8 d | entity func_detail_illusionary
    box 0 64 0 8 72 8 skip | entity func_group
}

@test "-omitdetail and its kin, -nodetail and -noskip" {
    all_kinds_of_detail >a.map
    for case in omitdetail: 'omitdetailwall:a c d' 'omitdetailfence:a b d' \
        'omitdetailillusionary:a b c' 'noskip:a b c d skip'; do
        bsp-qbsp "-${case%:*}" a
        [ "$(textures_of a.bsp)" = "${case#*:}" ]
    done
    bsp-qbsp -nodetail a
    [ "$(head -1 a.prt)" = PRT1 ]
    bsp-build -q --omit-detail=wall --omit-detail=fence a.map -o a.bsp
    [ "$(textures_of a.bsp)" = 'a d' ]

    all_kinds_of_detail _omitdetail 1 >a.map
    bsp-build -q a.map -o a.bsp
    [ "$(textures_of a.bsp)" = '' ]
    bsp-qbsp -noomitdetail a
    [ "$(textures_of a.bsp)" = 'a b c d' ]
}

@test "-bmodelcontents lets a brush entity hold water" {
    { zigzag && box 0 0 0 8 8 8 '*water' | entity func_water; } >a.map
    bsp-qbsp a
    [ "$(geometry a.bsp solid 1 4 4 4)" = '[true, true]' ]
    bsp-qbsp -bmodelcontents -wrbrushes a
    [ "$(geometry a.bsp solid 1 4 4 4)" = '[false, false]' ]
    geometry a.bsp brushes | holds '.[-1] | .model == 1 and .contents == -3'
}

@test "-notriggermodels gives triggers their bounds as keys" {
    {
        zigzag
        { box 0 0 0 8 8 8.5 trigger && box -16 0 0 0 24 8 trigger; } | entity trigger_once
        box 0 0 0 8 8 8 door | entity func_door
    } >a.map
    bsp-qbsp -notriggermodels a
    bsp_holds a.bsp '(.models | length) == 2 and .entities[2:] == [
        {classname: "trigger_once", mins: "-16 0 0", maxs: "8 24 8.5"},
        {classname: "func_door", model: "*1"}]'
    bsp-build -q --no-trigger-models a.map -o b.bsp
    cmp a.bsp b.bsp
}

@test "-add appends a map, whose world joins the world" {
    mkdir maps
    open_room | world_with_player >maps/a.map
    {
        box 128 -128 -128 144 128 128 patch | entity worldspawn message other
        box 0 0 0 8 8 8 door | entity func_door origin nowhere
    } >maps/more.map
    run -0 bsp-qbsp -leaktest -add more.map maps/a
    [[ $output == *'ignoring "origin"'*'(maps/more.map:'* ]]
    [ "$(textures_of maps/a.bsp)" = 'door patch' ]
    bsp_holds maps/a.bsp '.entities | map(.classname) == ["worldspawn", "info_player_start", "func_door"]'
    bsp-build -q --add=maps/more.map maps/a.map -o b.bspz
    bsp-verify -q b.bspz
    run -1 bsp-qbsp -add absent.map maps/a
    [[ $output == *absent.map* ]]
}

@test "worldspawn can ask for the leak test, and for opaque water" {
    { open_room | entity worldspawn _leaktest 1 && point info_player_start '0 0 0'; } >a.map
    run -1 bsp-qbsp a
    bsp-qbsp -noleaktest a
    { room && box -128 -128 -128 128 128 -64 '*water'; } | entity worldspawn _transwater 0 >a.map
    point info_player_start '0 0 0' >>a.map
    bsp-qbsp a
    [ "$(xargs <a.prt)" = 'PRT1 2 0' ]
    bsp-build -q --vis a.map
    [ "$(stat_of a.bspz visible_pairs)" = 2 ]
}
