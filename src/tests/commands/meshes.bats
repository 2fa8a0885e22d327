#!/usr/bin/env bats
# Open meshes: detail, sight, viewpoints, and the way out to OBJ and glTF and back.
# shellcheck disable=SC2016 # The dollars are for jq.
load scenes

# box_mesh LOW HIGH [inward]: corners are "X Y Z".
box_mesh() {
    local low high
    read -ra low <<<"$1"
    read -ra high <<<"$2"
    for z in "${low[2]}" "${high[2]}"; do for y in "${low[1]}" "${high[1]}"; do
        printf "v %s $y $z\n" "${low[0]}" "${high[0]}"
    done; done
    for face in '8 6 5 7' '4 3 1 2' '8 7 3 4' '6 2 1 5' '8 4 2 6' '7 5 1 3'; do
        read -r a b c d <<<"$face"
        if [ -n "${3-}" ]; then echo "f -$d -$c -$b -$a"; else echo "f -$a -$b -$c -$d"; fi
    done
}

# A closed hall, parted at x = 10 by a sheet that faces the west half, which holds a crate.
hall() {
    echo o hall
    box_mesh '0 0 0' '20 4 4' inward
    printf 'o curtain\nv 10 0 0\nv 10 0 4\nv 10 4 4\nv 10 4 0\nf -4 -3 -2 -1\no crate\n'
    box_mesh '5 0 1' '6 1 2'
}

# proven FILE [OPTION]...: builds a.bspz with its PVS as both kinds of tree, the solid one last.
proven() {
    for tree in sector solid; do
        bsp-build -q --vis --tree=$tree -o a.bspz "$@"
        bsp-verify -q a.bspz
    done
}

sees() {
    echo "visible $1 $2" | bsp-query a.bspz | jq .visible
}

# glb_json FILE
glb_json() {
    head -c $((20 + $(od -An -tu4 -j12 -N4 "$1"))) "$1" | tail -c +21
}

counts() {
    bsp-stat --json "$1" | jq -c '[.nodes, .faces, .clusters, .portals, .parts.structure]'
}

@test "a sheet blocks sight from its front, or with --two-way from both sides" {
    hall >a.obj
    proven a.obj
    [ "$(sees '2 2 2' '15 2 2') $(sees '15 2 2' '2 2 2')" = "false true" ]
    proven a.obj --two-way
    [ "$(sees '2 2 2' '15 2 2') $(sees '15 2 2' '2 2 2')" = "false false" ]
}

@test "no sight line slips between two planes that doubles cannot tell apart" {
    # The fourth corner is 2^-48 off the plane of the others.
    printf 'v %s\n' '0 0 0' '16000000 0 1' '16000001 15999998 2' '0 15999999 1' >a.obj
    printf 'f %s\n' '1 2 3' '1 3 4' >>a.obj
    box_mesh '4e6 4e6 -4e6' '12e6 12e6 4e6' inward >>a.obj
    proven a.obj
    [ "$(sees '7e6 8e6 1e6' '7e6 8e6 -1e6') $(sees '7e6 8e6 -1e6' '7e6 8e6 1e6')" = "false true" ]
}

@test "names overrule the choice, the last one winning, and bsp-stat tells of it" {
    hall >a.obj
    proven a.obj --detail='c*' --structure=crate
    [ "$(sees '2 2 2' '15 2 2')" = true ]
    [ "$(stat_of a.bspz 'parts.objects | map(.detail) | join(" ")')" = '"0 1 0"' ]
    bsp-stat a.bspz | grep 'detail 1 of 1 in curtain'
    run -0 bsp-build a.obj --detail=nothing
    [[ $output == *"no object or material is called 'nothing'"* ]]
}

@test "with a closed prop as detail, all stays solid and the walls still block sight" {
    hall >a.obj
    proven a.obj --detail=crate
    [ "$(contents_at a.bspz 5.5 0.5 1.5) $(contents_at a.bspz 5 -1 2)" = "solid solid" ]
    [ "$(sees '2 2 2' '15 2 2')" = false ]
}

@test "viewpoints drop what cannot be reached" {
    hall >a.obj
    for option in --two-way --detail=crate; do
        proven a.obj --viewpoint=2,2,2 $option
        [ "$(contents_at a.bspz 15 2 2) $(stat_of a.bspz sealed)" = "solid true" ]
    done
    proven a.obj --viewpoint=15,2,2
    [ "$(contents_at a.bspz 2 2 2)" = empty ]

    { box_mesh '0 0 0' '4 4 4' | sed 9d; printf 'v -9 0 -9\nv -9 0 30\nv 30 0 -9\nf -3 -2 -1\n'; } >b.obj
    proven b.obj --viewpoint=6,2,2
    [ "$(contents_at a.bspz 6 2 2) $(stat_of a.bspz sealed)" = "empty false" ]
    run -1 bsp-build a.obj --viewpoint=5.5,0.5,1.5
    [[ $output == *"the viewpoint (5.5 0.5 1.5) is in solid"* ]]
    run -1 bsp-build a.obj --viewpoint=1e9,0,0
}

@test "walls are joined and kept, and furniture is set aside" {
    "$SOURCE_DIR/scripts/make-mesh" 4000 >a.obj
    proven a.obj --occluders=24
    [ "$(stat_of a.bspz 'parts.materials[0] | .structure + .detail < 200')" = true ]
    [ "$(stat_of a.bspz 'parts.materials[1] | .detail > 100 * .structure')" = true ]
    [ "$(bsp-stat --json a.bspz | jq '.clusters < 100')" = true ]
    bsp-build -q --vis -j1 --occluders=24 a.obj -o b.bspz
    cmp a.bspz b.bspz
}

@test "unasked, a warren's furniture is set aside, and most of it is culled" {
    "$SOURCE_DIR/scripts/make-mesh" 32000 >a.obj
    bsp-build -q --vis a.obj
    [ "$(stat_of a.bspz 'parts.materials[1] | .detail > 20 * .structure')" = true ]
    [ "$(sees '4 2 4' '28 2 20') $(sees '4 2 4' '6 2 6')" = "false true" ]
}

@test "where too much is in sight to search, the bound still loses no line" {
    "$SOURCE_DIR/scripts/make-mesh" 4000 >a.obj
    bsp-build -q --auto-detail=none a.obj
    bsp-vis -q --fast a.bspz
    bsp-verify -q a.bspz
    [ "$(stat_of a.bspz 'clusters > 1500')" = true ]
    [ "$(bsp-stat --json a.bspz | jq '.visible_pairs < .clusters * .clusters')" = true ]
    bsp-vis -q --fast --portable -j1 a.bspz -o b.bspz
    cmp a.bspz b.bspz

    bsp-build -q --auto-detail=none --two-way a.obj
    bsp-vis -q --fast a.bspz
    bsp-verify -q a.bspz
}

@test "--auto-detail=all takes a map's posts, but not the peg in its wall" {
    {
        open_room
        box 128 -128 -128 144 128 96 wall
        box 128 -128 96 144 96 128 wall
        box 128 96 96 144 128 128 peg
        box 0 0 -128 16 16 128 post
    } | world_with_player >a.map
    compile a --auto-detail=all
    [ "$(stat_of a.bspz 'parts.materials | map(select(.detail > 0).name) | join(" ")')" = '"post"' ]
}

@test "one scene gives the same counts as OBJ, .glb and .gltf, whatever its buffer is called" {
    { box_mesh '0 0 0' '20 4 4' inward; box_mesh '5 0 1' '6 1 2'; } >hall.obj
    bsp-build -q hall.obj
    bsp-export hall.bspz -o a.obj
    bsp-export hall.bspz -o b.glb
    mkdir 'my files'
    tail -c +$((29 + $(od -An -tu4 -j12 -N4 b.glb))) b.glb >'my files/данные 1.bin'
    glb_json b.glb | jq '.buffers[0].uri = "my%20files/данные 1.bin"' >c.gltf
    bsp-build -q a.obj b.glb c.gltf --depfile=deps
    [ "$(counts a.bspz)" = "$(counts b.bspz)" ]
    [ "$(counts a.bspz)" = "$(counts c.bspz)" ]
    grep данные deps

    mkdir inner
    cp c.gltf inner
    ln -s '../my files' inner
    run -1 bsp-build inner/c.gltf
    [[ $output == *"buffers[0].uri: "*"is outside the folder"* ]]
}

@test "a map comes back closed from both formats, with Y up in glTF" {
    { room; box -128 -128 -128 0 -64 0 step; } | entity worldspawn >a.map
    point info_player_start '50 50 50' >>a.map
    bsp-build -q a.map
    bsp-export a.bspz -o b.obj
    bsp-export a.bspz -o c.glb
    bsp-build -q b.obj c.glb
    grep 'newmtl step' b.mtl
    [ "$(contents_at b.bspz -9 -99 -9) $(contents_at b.bspz -9 -9 -99)" = "solid empty" ]
    [ "$(contents_at c.bspz -9 -9 99) $(contents_at c.bspz -9 -99 -9)" = "solid empty" ]
    [ "$(area_of b.bspz step)" = "$(area_of a.bspz step)" ]
}

@test "assimp reads the faces of both formats" {
    command -v assimp >/dev/null || skip "assimp is not installed"
    box_mesh '0 0 0' '2 2 2' >a.obj
    bsp-build -q a.obj
    for file in b.obj b.glb; do
        bsp-export a.bspz -o $file
        assimp info $file | grep -E '^Faces: +12$'
    done
}

@test "solids, sectors and portals" {
    box_mesh '0 0 0' '2 2 2' >a.obj
    for tree in sector solid; do
        bsp-build -q --tree=$tree a.obj
        bsp-export a.bspz --shapes=solids -o b.obj
        bsp-build -q b.obj
        [ "$(area_of b.bspz solid) $(contents_at b.bspz 1 1 1)" = "24 solid" ]
    done
    bsp-export a.bspz --shapes=sectors -o b.obj
    [ "$(grep -c '^o sector' b.obj)" = "$(stat_of a.bspz sectors)" ]
    bsp-export a.bspz --shapes=portals -o b.obj
    [ "$(grep -c '^f' b.obj)" = "$(stat_of a.bspz portals)" ]
    run -2 bsp-export a.bspz --model=1 -o b.obj
}
