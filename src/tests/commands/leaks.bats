#!/usr/bin/env bats
# Seeds, leaks and hairline cracks.
load scenes

# A room whose east wall has a slot from y = 32 to the given y, and from z = 0 to 32.
room_with_slot() {
    open_room
    box 128 -128 -128 144 32 128 wall
    box 128 "$1" -128 144 128 128 wall
    box 128 32 -128 144 "$1" 0 wall
    box 128 32 32 144 "$1" 128 wall
}

@test "a leak names the entity and the gap, and leaves the earlier output alone" {
    room_with_slot 64 | world_with_player >a.map
    echo earlier >a.bspz
    run -1 --separate-stderr bsp-build a.map
    # shellcheck disable=SC2154 # Set by run.
    [[ $stderr =~ ^a\.map:76:\ error:\ leak:.*info_player_start.*near\ \((128|144)\.0\ [345][0-9]\..\ [12]?[0-9]\..\) ]]
    [ "$(cat a.bspz)" = earlier ]
}

@test "the point file runs from the entity through the hole" {
    room_with_slot 64 | world_with_player >a.map
    run -1 bsp-build a.map -o out.bspz
    [ "$(head -n 1 out.pts)" = "-100.000 -100.000 -100.000" ]
    awk 'NF != 3 { exit 1 }
         $1 >= 128 && $1 <= 144 { within++; if ($2 <= 32 || $2 >= 64 || $3 <= 0 || $3 >= 32) exit 1 }
         $1 > 144 { outside++ }
         END { if (!within || !outside) exit 1 }' out.pts
}

@test "the entity nearest to the hole is the one named" {
    { room_with_slot 64 | world_with_player; point light '100 48 16'; } >a.map
    run -1 bsp-build a.map
    [[ $output == *"entity 2 (light)"* ]]
}

@test "mending the leak removes the point file" {
    open_room | world_with_player >a.map
    run -1 bsp-build a.map
    [ -s a.pts ]
    room | world_with_player >a.map
    bsp-build -q a.map
    [ ! -e a.pts ]
}

@test "--allow-leak writes the unfilled tree" {
    open_room | world_with_player >a.map
    run -0 bsp-build --allow-leak a.map
    [[ $output == *"warning: leak"* ]]
    compile a --allow-leak
    [ "$(stat_of a.bspz sealed)" = false ]
    [ "$(contents_at a.bspz 0 0 200)" = empty ]
    [ -s a.pts ]
}

@test "detail, liquids and doors do not seal" {
    for class in func_detail func_detail_wall func_detail_fence func_door; do
        { open_room | world_with_player; box 128 -128 -128 144 128 128 wall | entity $class; } >a.map
        run -1 bsp-build a.map
    done
    { open_room; box 128 -128 -128 144 128 128 '*water'; } | world_with_player >a.map
    run -1 bsp-build a.map
}

@test "an empty world leaks" {
    world_with_player </dev/null >a.map
    run -1 bsp-build a.map
    (($(sort -u a.pts | wc -l) >= 2))
}

@test "a hairline crack is closed with a warning, unless that is turned off" {
    room_with_slot 32.125 | world_with_player >a.map
    run -0 bsp-build a.map
    [[ $output == *"warning: closed a hairline crack, 0.12 wide, at (1"* ]]
    compile a
    [ "$(stat_of a.bspz sealed)" = true ]
    run -1 bsp-build --crack=0 a.map
}

@test "a slot wider than a crack leaks" {
    room_with_slot 32.25 | world_with_player >a.map
    run -1 bsp-build a.map
}

@test "entities that are no seeds cause no leak" {
    {
        room | world_with_player
        point light '0 0 144'
        point light '0 0 144.05'
        point light '0 0 500' _nofill 1
    } >a.map
    compile a
    [ "$(stat_of a.bspz sealed)" = true ]
}

@test "a player start on the floor is a seed" {
    { room | entity worldspawn; point info_player_start '0 0 -128'; } >a.map
    compile a
    [ "$(stat_of a.bspz sealed)" = true ]
}

@test "with no seed nothing is filled, and that is no leak" {
    { room | entity worldspawn; point info_player_start '0 0 -136'; } >a.map
    run -0 bsp-build a.map
    [[ $output == *"(info_player_start) at (0 0 -136) is in solid"*"not filled"* ]]
    compile a
    [ "$(stat_of a.bspz sealed)" = false ]
    [ ! -e a.pts ]
}

@test "an entity out in the void is reported as that, and a gap as a gap" {
    { room | world_with_player && point light '500 0 0'; } >a.map
    run -1 bsp-build --json a.map
    [[ $output == *"(light) at (500 0 0) stands out in the void"* && $output != *gap* ]]
    [[ $output == *'"leak_at": [500.0, 0.0, 0.0]'* ]]
    { room | entity worldspawn && point info_player_start '0 0 300'; } >a.map
    run -1 bsp-build a.map
    [[ $output == *"out in the void"* ]]
    open_room | world_with_player >a.map
    run -1 bsp-build a.map
    [[ $output == *"through a gap"* ]]
}

@test "-nofill says nothing of entities" {
    open_room | world_with_player >a.map
    run -0 bsp-qbsp -nofill a.map
    [[ $output != *entity* ]]
}
