#!/usr/bin/env bats
# What brushes do to one another, and what the tree makes of them.
load scenes

# crate_in CLASS [KEY VALUE]...: a room with a 64-unit crate of that class on its floor.
crate_in() {
    {
        room | world_with_player
        box 0 0 -128 64 64 -64 crate | entity "$@"
    } >a.map
    compile a
}

@test "only the inside of a room is left, in six faces" {
    room | world_with_player >a.map
    compile a
    [ "$(stat_of a.bspz faces)" = 6 ]
    [ "$(area_of a.bspz floor)" = 65536 ]
    [ "$(contents_at a.bspz 0 0 0)" = empty ]
    [ "$(contents_at a.bspz 0 0 500)" = solid ]
}

@test "a room is one sector with no nodes" {
    room | world_with_player >a.map
    bsp-build -q --tree=sector a.map
    bsp-stat --json a.bspz | holds '.nodes == 0 and .sectors == 1 and .faces == 6'
}

@test "of two faces in one place the later shows" {
    { room; box -64 -64 -144 0 0 -128 tile; } | world_with_player >a.map
    compile a
    [ "$(area_of a.bspz tile)" = 4096 ]
    [ "$(area_of a.bspz floor)" = 61440 ]
}

@test "faces that lie side by side are merged" {
    { open_room; box 128 -128 -128 144 0 128 wall; box 128 0 -128 144 128 128 wall; } |
        world_with_player >a.map
    compile a
    [ "$(stat_of a.bspz faces)" = 6 ]
}

@test "a corner on another face's edge becomes a vertex of that face" {
    { open_room; box 128 -128 -128 144 0 128 red; box 128 0 -128 144 128 128 blue; } |
        world_with_player >a.map
    compile a
    bsp-dump --format=json a.bspz |
        holds '.faces[] | select(.material == "floor") | .points | length == 5 and any(. == [128, 0, -128])'
}

@test "detail cuts the floor but not the clusters" {
    crate_in func_detail
    [ "$(stat_of a.bspz clusters)" = 1 ]
    [ "$(area_of a.bspz floor)" = 61440 ]
    [ "$(contents_at a.bspz 32 32 -100)" = solid ]
}

@test "a group is structure" {
    crate_in func_group
    (($(stat_of a.bspz clusters) > 1))
}

@test "a detail wall and a fence are solid, and leave the floor whole" {
    for class in func_detail_wall func_detail_fence; do
        crate_in $class
        [ "$(area_of a.bspz floor)" = 65536 ]
        [ "$(contents_at a.bspz 32 32 -100)" = solid ]
    done
}

@test "a detail wall removes a face that it covers wholly" {
    {
        { room; box 0 0 -144 32 32 -128 tile; } | world_with_player
        box -8 -8 -128 64 64 -64 crate | entity func_detail_wall
    } >a.map
    compile a
    [ "$(area_of a.bspz tile)" = 0 ]
}

@test "an illusionary brush is drawn but empty, and from within if asked" {
    crate_in func_detail_illusionary _mirrorinside 0
    [ "$(contents_at a.bspz 32 32 -100)" = empty ]
    [ "$(area_of a.bspz crate)" = 20480 ]
    crate_in func_detail_illusionary _mirrorinside 1
    [ "$(area_of a.bspz crate)" = 40960 ]
}

@test "a door is a model of its own" {
    crate_in func_door
    bsp-stat --json a.bspz | holds '.faces == 6 and .models == 2'
    [ "$(contents_at a.bspz 32 32 -100)" = empty ]
}

@test "a liquid has a surface on both sides, and the stronger one wins" {
    { room; box -128 -128 -128 128 128 0 '*water'; box 0 0 -128 64 64 -64 '*lava'; } |
        world_with_player >a.map
    compile a
    [ "$(area_of a.bspz '*water')" = 131072 ]
    [ "$(contents_at a.bspz -32 32 -100)" = water ]
    [ "$(contents_at a.bspz 32 32 -100)" = lava ]
}

@test "sky seals, and ends where its brush does" {
    room sky1 | world_with_player >a.map
    compile a
    [ "$(contents_at a.bspz 0 0 136)" = sky ]
    [ "$(contents_at a.bspz 0 0 150)" = solid ]
    [ "$(contents_at a.bspz 136 0 0)" = solid ]
}

@test "a clip brush is no part of the tree" {
    { room; box 0 0 -128 64 64 -64 clip; } | world_with_player >a.map
    compile a
    [ "$(stat_of a.bspz nodes)" = 6 ]
}

@test "a hint divides a room" {
    { room; box 0 -128 -128 8 128 128 hintskip | sed '2s/hintskip/hint/'; } | world_with_player >a.map
    compile a
    bsp-stat --json a.bspz | holds '.clusters == 2 and .portals == 1'
}

@test "a visblocker leaves no way to see into it" {
    {
        room | world_with_player
        box 0 -128 -128 8 128 128 veil | entity func_illusionary_visblocker
    } >a.map
    compile a --vis
    [ "$(contents_at a.bspz 4 0 0)" = empty ]
    echo 'visible -64 0 0 64 0 0' | bsp-query a.bspz | holds '.visible == false'
}

@test "a wedge that touches the floor only along its edge still seals" {
    {
        room
        echo '{'
        printf '( %s ) ( %s ) ( %s ) wedge 0 0 0 1 1\n' \
            '0 0 -128' '0 1 -128' '-1 0 -124' '0 0 -128' '1 0 -124' '0 1 -128' \
            '0 0 128' '0 1 128' '1 0 128' '0 -128 0' '0 -128 1' '1 -128 0' '0 128 0' '1 128 0' '0 128 1'
        echo '}'
    } | world_with_player >a.map
    compile a
    [ "$(area_of a.bspz floor)" = 32768 ]
    [ "$(contents_at a.bspz 100 0 -100)" = solid ]
}

@test "a brush with no volume, or no end, is skipped by name" {
    { room; box 0 0 0 0 64 64 flat; box 0 0 0 64 64 64 open | sed 7d; } | world_with_player >a.map
    run -0 bsp-build a.map
    [[ $output == *"a.map:51: warning: entity 0 (worldspawn), brush 6:"*"enclose nothing"* ]]
    [[ $output == *"a.map:59: warning: entity 0 (worldspawn), brush 7:"*"leave it open"* ]]
    [ "$(stat_of a.bspz faces)" = 6 ]
}

@test "a repeated warning is counted" {
    { room; for _ in {1..20}; do box 0 0 0 0 64 64 flat; done; } | world_with_player >a.map
    run -0 bsp-build a.map
    [ "$(grep -c warning <<<"$output")" = 6 ]
    [[ $output == *"(and 14 more like this)"* ]]
}

@test "every splitter rule gives a sound tree of the sample, turned or not" {
    cp "$TESTDATA/sample.map" .
    "$SOURCE_DIR/scripts/turn-map" sample.map >turned.map
    for rule in auto weights first; do
        for name in sample turned; do
            compile $name --splitter=$rule
            [ "$(stat_of $name.bspz sealed)" = true ]
        done
    done
}

@test "balance trades splits for depth" {
    "$SOURCE_DIR/scripts/make-level" 1000 >a.map
    bsp-build -q a.map --balance=0 -o few.bspz
    bsp-build -q a.map --balance=1 -o even.bspz
    bsp-stat --json few.bspz even.bspz |
        holds --slurp '.[0].splits < .[1].splits and .[0].depth_mean > .[1].depth_mean'
}
