#!/usr/bin/env bats
# Levels into .bsp and .prt files.
# shellcheck disable=SC2016,SC2154 # The dollars are for jq, and bats sets stderr.
load quake

@test "the sample plays: faces, both hulls, slides and sight" {
    cp "$TESTDATA/sample.map" .
    play sample --vis
    bsp_holds sample.bsp '.dialect == "bsp29" and .sizes.visibility > 0'
}

@test "so does a copy turned off the grid" {
    "$SOURCE_DIR/scripts/turn-map" "$TESTDATA/sample.map" >turned.map
    play turned --vis
}

@test "quake-play notices a missing hull and a PVS that hides too much" {
    zigzag >a.map
    bsp-build -q a.map
    bsp-qbsp -noclip a
    run -1 quake-play a.bsp
    [[ $output == *"a hull is open in solid"* ]]
    bsp-qbsp a
    printf 'PRT1\n%s\n0\n' "$(sed -n 2p a.prt)" >none.prt
    mv none.prt a.prt
    bsp-vis -q a.bsp
    run -1 quake-play a.bsp
    [[ $output == *"the PVS hides"* ]]
}

@test "one call, two calls and any number of threads give the same bytes" {
    bsp-build -q -j1 --vis "$TESTDATA/sample.map" -o one.bsp
    bsp-build -q --vis "$TESTDATA/sample.map" -o sample.bspz
    cp "$TESTDATA/sample.wad" .
    bsp-export -q -j3 sample.bspz -o two.bsp
    cmp one.bsp two.bsp
}

@test "a sector tree is rebuilt as a solid one, with its PVS" {
    bsp-build -q --vis "$TESTDATA/sample.map" -o solid.bsp
    bsp-build -q --vis --tree=sector "$TESTDATA/sample.map" -o sample.bspz
    cp "$TESTDATA/sample.wad" .
    bsp-export -q sample.bspz -o sector.bsp
    cmp solid.bsp sector.bsp
}

@test "clip brushes, fences and submodels collide; liquids and illusions do not" {
    {
        {
            room
            box -20 -20 -128 20 20 -60 clip
            box 60 60 -128 128 128 -90 '*water1'
        } | world_with_player
        box -128 40 -128 0 48 0 '{grate' | entity func_detail_fence
        box 60 -128 -128 100 -60 -100 bush | entity func_detail_illusionary
        {
            box 0 0 0 16 16 16 door
            box 0 0 16 16 16 80 clip
        } | entity func_door
        box 0 0 0 8 8 8 clip | entity func_wall
    } >a.map
    play a --vis
    bsp_holds a.bsp '.models[1:] == [[1, 1, 1, 15, 15, 79], [1, 1, 1, 7, 7, 7]]'
    holds 'any(. == ["WINDOW"])' <a.content.json
}

@test "faces are drawn within a fence that fills whole clusters" {
    {
        zigzag
        box -48 -128 -128 128 128 128 '{grate' | entity func_detail_fence
    } >a.map
    play a --vis
    bsp-export a.bspz -o a.prt
    bsp-vis -q a.bsp
    quake-play a.bsp
}

@test "a room too small for a monster, and one that leaks, still have hulls" {
    {
        box -40 -40 -48 40 40 -40 wall
        box -40 -40 40 40 40 48 wall
        box -48 -40 -40 -24 40 40 wall
        box 24 -40 -40 48 40 40 wall
        box -40 -48 -40 40 -24 40 wall
        box -40 24 -40 40 48 40 wall
    } | entity worldspawn >small.map
    point info_player_start '0 0 0' >>small.map
    play small
    open_room | world_with_player >open.map
    play open --allow-leak
    run -1 bsp-export open.bspz -o open.prt
    [[ $output == *leaks* && ! -e open.prt ]]
}

@test "a face with very many neighbours is split for the engine" {
    {
        room
        for ((x = -120; x < 100; x += 2)); do
            box $x -128 -128 $((x + 1)) -127 -120 "tooth$((x % 4))"
        done
    } | world_with_player >a.map
    play a
}

@test "a mesh gets hulls from its polygons, whatever its unit" {
    for size in 2 300; do
        printf 'v %s\n' "0 0 0" "$size 0 0" "0 $size 0" "0 0 $size" >a.obj
        printf 'f %s\n' '1 3 2' '1 2 4' '1 4 3' '2 3 4' >>a.obj
        bsp-build -q --up=z a.obj
        bsp-export -q a.bspz -o a.bsp
        quake-play a.bsp
    done
}

@test "entities lose groups and editor keys, and gain their models" {
    {
        room | entity worldspawn _tb_def builtin message 'say \"hi\" now'
        point info_player_start '0 0 -100'
        box 0 0 0 8 8 8 wall | entity func_group _tb_type _tb_group _tb_id 1
        box 16 0 0 24 8 8 wall | entity func_door _tb_group 1 model stale
    } >a.map
    run -0 --separate-stderr bsp-build a.map -o a.bsp
    [[ $stderr == *"cannot load a quote"* ]]
    bsp_holds a.bsp '.entities == [{classname: "worldspawn", message: "say \u0027hi\u0027 now"},
        {classname: "info_player_start", origin: "0 0 -100"},
        {classname: "func_door", model: "*1"}]'
}

@test "a texture stays in place on a model with an origin brush" {
    {
        room | world_with_player
        {
            box 32 48 0 64 80 32 door
            box 40 56 8 56 72 24 origin
        } | entity func_rotating
    } >a.map
    bsp-build -q a.map -o a.bsp
    bsp_holds a.bsp '.texinfos | any(.texture == "door" and .s == [1, 0, 0, 48] and
        .t == [0, -1, 0, -64])'
}

@test "an editor's rounding errors stay out of texture alignments" {
    room | sed '/floor/s/0 0 0 1 1$/[ 1 6.1e-17 0 1e-7 ] [ -2e-16 -1 0 0.5 ] 0 1 1/' |
        world_with_player >a.map
    bsp-build -q a.map -o a.bsp
    bsp_holds a.bsp '.texinfos | map(select(.texture == "floor") | .s + .t)
        == [[1, 0, 0, 0, 0, -1, 0, 0.5]]'
}

@test "textures come from the WADs, with whole animations, and each missing one is named" {
    mkdir wads
    lumps wad wads/base.wad WALL floor +0lamp +2lamp +alamp unused
    {
        room
        box 0 0 0 8 8 8 +0LAMP
        for i in 1 2 3 4 5 6; do box $((i * 16)) 0 0 $((i * 16 + 8)) 8 8 lost$i; done
    } | entity worldspawn wad 'C:\quake\base.wad; gone.wad' >a.map
    run -0 --separate-stderr bsp-build a.map -o a.bsp --wad-path='nowhere;wads'
    for name in gone.wad roof +1lamp lost{1..6}; do
        [[ $stderr == *"unable to find "*" $name"* ]]
    done
    bsp_holds a.bsp '.widths | .wall == 32 and .["+2lamp"] == 32 and .["+alamp"] == 32 and
        .["+1lamp"] == 64 and .roof == 64 and .unused == null'
    run -0 bsp-build a.map -o a.bsp
    [[ $output == *"texture lost6"* && $output != *"more like this"* ]]
}

@test "a damaged WAD is refused, and the .bsp stays as it was" {
    lumps wad whole.wad wall floor
    zigzag wad a.wad >a.map
    echo earlier >a.bsp
    for size in 0 11 700 1500; do
        head -c $size whole.wad >a.wad
        run -1 bsp-build a.map -o a.bsp
        [[ $output == "a.wad: error: "*WAD* ]]
    done
    [ "$(cat a.bsp)" = earlier ]
}

@test "light keys on detail reach the .texinfo.json, and keep flush faces apart" {
    {
        room sky1 | world_with_player
        box 0 0 -128 32 32 -96 rock | entity func_detail _phong 1 _mincolor '1 0.5 0'
        box 32 0 -128 64 32 -96 rock | entity func_detail _shadow -1
    } >a.map
    echo '0 1' >a.texinfo && echo '{}' >a.content.json
    bsp-build -q a.map -o a.bsp
    [[ ! -e a.texinfo && ! -e a.content.json ]]
    lumps show a.bsp | holds --slurpfile looks a.texinfo.json '
        [.texinfos | to_entries[] | .value + {look: $looks[0]["\(.key)"]}]
        | (map(select(.texture == "rock" and .t == [0, -1, 0, 0]).look) | sort
           == ([{phong_angle: 89, minlight_color: [255, 127, 0]}, {no_shadow: true}] | sort))
          and all((.flags == 1) == (.texture == "sky1"))'
}

@test "sky and water are heard only where they are seen" {
    {
        {
            room
            box -48 -128 -128 -32 96 128 wall
            box 32 -96 -128 48 128 128 wall
            box -128 -128 -128 -96 -96 -120 '*water1'
            box 96 96 120 128 128 128 sky1
        } | entity worldspawn
        point info_player_start '0 0 0'
    } >a.map
    bsp-build -q --vis a.map -o a.bsp
    bsp_holds a.bsp '.ambients | any(. == [255, 0, 0, 0]) and any(. == [0, 255, 0, 0])'
}

@test "BSP2 comes by itself, with a note, when BSP29 cannot hold the level" {
    {
        room
        box 40000 0 0 40064 64 64 far
    } | entity worldspawn >a.map
    run -0 --separate-stderr bsp-build a.map -o a.bsp
    [[ $stderr == *"writing BSP2"* ]]
    bsp_holds a.bsp '.dialect == "bsp2"'
    play a
    run -1 bsp-qbsp -noallowupgrade a
}

@test "a texture scale that would need millions of faces is refused at its line" {
    room | sed '/floor/s/1 1$/0.0001 0.0001/' | world_with_player >a.map
    run -1 bsp-build -q a.map -o a.bsp
    [[ $output == a.map:*"larger scale"* && ! -e a.bsp ]]
}

@test "bsp-export wants an output whose format it knows" {
    bsp-build -q "$TESTDATA/sample.map" -o a.bspz
    run -2 bsp-export a.bspz
    run -2 bsp-export a.bspz -o a.txt
    [[ $output == *.bsp*.prt* ]]
}

@test "real maps play" {
    need_shared
    for map in id1/e1m1 librequake/lq_e0m1 librequake/lqdm1; do
        cp "$SHARED/maps/$map.map" .
        play "${map#*/}" --vis
    done
}
