#!/usr/bin/env bats
# What a glTF file means to the compiler, and what a .glb keeps. scripts/check-gltf goes further,
# with rays, Khronos's validator and three.js.
# shellcheck disable=SC2016 # The dollars are for jq.
load scenes
load quake

MESHES=$TESTDATA/faults/meshes

glb_json() {
    head -c $((20 + $(od -An -tu4 -j12 -N4 "$1"))) "$1" | tail -c +21
}

# variant NAME FILTER: a changed copy of one of the meshes, as a.gltf.
variant() {
    jq "$2" "$MESHES/$1.gltf" >a.gltf
}

drawn_materials() {
    bsp-dump --format=json "$1" | jq -r '[.faces[].material] | unique | join(" ")'
}

ray_hits() {
    echo "trace $2 $3" | bsp-query "$1" | jq .hit
}

@test "all but the buffer comes out as it went in, and numbers keep their spelling" {
    for name in attributes mask collider hidden-node skin double-sided-cube; do
        bsp-build -q --vis "$MESHES/$name.gltf" -o a.glb
        diff <(jq -S 'del(.buffers)' "$MESHES/$name.gltf") \
            <(glb_json a.glb | jq -S 'del(.buffers, .extras, .nodes[].extras.bsp_chunk)
                | del(.nodes[].extras | select(. == {}))')
    done
    sed 's/"hp": *3/"hp": 18446744073709551615, "a\\"}": [1.0, 0.1]/' "$MESHES/attributes.gltf" >a.gltf
    bsp-build -q --vis a.gltf -o a.glb
    grep -aF '"hp":18446744073709551615,"a\"}":[1.0,0.1]' a.glb
}

@test "images and further buffers move into the file, unless they lie outside the folder" {
    mkdir model
    printf '\x89PNG mine' >model/a.png
    printf '\x89PNG secret' >b.png
    variant attributes '.images = [{uri: "a.png"}, {uri: "../b.png"}] | .extras = "note"
        | .buffers += .buffers | .bufferViews[0].buffer = 1'
    mv a.gltf model
    run -0 bsp-build model/a.gltf -o a.glb --depfile=deps
    [[ $output == *"images[1] stays a link: '../b.png' is outside"* ]]
    grep -a mine a.glb
    run -1 grep -a secret a.glb
    grep a.png deps
    glb_json a.glb | holds '(.buffers | length) == 1 and .images[0].mimeType == "image/png"
        and .images[1].uri == "../b.png" and .extras.source == "note"'
    bsp-build -q a.glb
    [ "$(contents_at a.bspz 0 0 0)" = solid ]
}

@test "bsp-export does the same with the source, and otherwise says what is missing" {
    cp "$MESHES/attributes.gltf" a.gltf
    bsp-build -q --vis a.gltf -o built.glb
    bsp-build -q --vis a.gltf
    bsp-export a.bspz --source=a.gltf -o exported.glb
    cmp built.glb exported.glb
    run -0 bsp-export a.bspz -o exported.glb
    [[ $output == *"without the source's"*normals*"--source=a.gltf"* ]]
    run -1 bsp-export a.bspz --source="$MESHES/mask.gltf" -o exported.glb
    [[ $output == *"is not the a.gltf that the level was compiled from"* ]]
    echo 'move Door 1 0 0' | bsp-edit -q a.bspz
    run -1 bsp-export a.bspz --source=a.gltf -o exported.glb
    [[ $output == *"no longer those of its source"* ]]
}

@test "a source whose buffer has changed is refused" {
    jq -r '.buffers[0].uri' "$MESHES/attributes.gltf" | cut -d, -f2 | base64 -d >a.bin
    variant attributes '.buffers[0].uri = "a.bin"'
    bsp-build -q a.gltf
    head -c "$(wc -c <a.bin)" /dev/zero | dd of=a.bin conv=notrunc count=1 bs=12 status=none
    run -1 bsp-export a.bspz --source=a.gltf -o a.glb
    [[ $output == *"its buffers have changed"* ]]
}

@test "a collider collides, and neither shows nor hides" {
    for name in Statue-colonly statue_ConvColOnly.001 UCX_Statue_00; do
        variant collider ".nodes[1].name = \"$name\""
        bsp-build -q --vis a.gltf
        bsp-verify -q a.bspz
        [ "$(drawn_materials a.bspz) $(ray_hits a.bspz '0.1 0.2 5' '0.1 0.2 0.95')" = "red true" ]
    done
    variant collider '.nodes[1].name = "colonly"'
    bsp-build -q a.gltf
    [ "$(drawn_materials a.bspz)" = collider ]
}

@test "a hidden node, with all below it, neither shows nor blocks" {
    for filter in . '.nodes += [.nodes[1] | del(.extensions, .translation)] | .nodes[1].children = [2]
        | del(.nodes[1].mesh) | .extensionsRequired = .extensionsUsed'; do
        variant hidden-node "$filter"
        bsp-build -q a.gltf
        [ "$(stat_of a.bspz faces) $(ray_hits a.bspz '4 0 5' '4 0 -5')" = "6 false" ]
    done
}

@test "a double-sided cube is solid, unless it holds something" {
    bsp-build -q "$MESHES/double-sided-cube.gltf" -o a.bspz
    bsp-verify -q a.bspz
    [ "$(contents_at a.bspz 0 0 0) $(stat_of a.bspz faces)" = "solid 6" ]
    for node in '{name: "Spawn"}' '{mesh: 0, scale: [0.1, 0.1, 0.1], translation: [0.5, 0, 0]}'; do
        variant double-sided-cube ".nodes += [$node] | .scenes[0].nodes += [1]"
        bsp-build -q a.gltf
        bsp-verify -q a.bspz
        [ "$(contents_at a.bspz 0 0 0)" = empty ]
    done
    [ "$(contents_at a.bspz 0.5 0 0)" = solid ]
}

@test "a skinned mesh ignores its node's transform, which its children keep" {
    variant skin '.nodes += [{mesh: 0}] | .nodes[0].children = [2]'
    bsp-build -q a.gltf
    [ "$(ray_hits a.bspz '0.2 0.2 1' '0.2 0.2 -1') $(ray_hits a.bspz '100.2 0.2 1' '100.2 0.2 -1')" = "true true" ]
    bsp-build -q "$MESHES/skin.gltf" -o a.bspz
    [ "$(ray_hits a.bspz '100.2 0.2 1' '100.2 0.2 -1')" = false ]
}

@test "what a variant or an animation pointer may open blocks no sight" {
    for filter in '.animations = [{channels: [{target: {extensions:
            {KHR_animation_pointer: {pointer: "/nodes/0/translation"}}}}]}]' \
        '.meshes[0].primitives[0].extensions.KHR_materials_variants.mappings = [{material: 1}]'; do
        variant attributes "$filter"
        bsp-build -q a.gltf
        [ "$(stat_of a.bspz clusters)" = 1 ]
    done
}

@test "the refusal of a Draco file says how to decompress it" {
    variant attributes '.extensionsRequired = ["KHR_draco_mesh_compression"]'
    run -1 bsp-build a.gltf
    [[ $output == *"decompress the file with: npx @gltf-transform/cli copy"* ]]
}

@test "--exclude leaves objects and materials out of the compile, but not out of the .glb" {
    variant attributes '.nodes[2].children = [1] | .scenes[0].nodes = [0, 2]'
    for name in glass Window 'Spawn*'; do
        bsp-build -q a.gltf --exclude="$name"
        [ "$(drawn_materials a.bspz)" = red ]
    done
    bsp-build -q --vis a.gltf --exclude=glass -o a.glb
    glb_json a.glb | holds '.nodes[1].mesh == 1'
    run -1 bsp-build a.gltf --exclude='*' --exclude=nothing
    [[ $output == *"is called 'nothing'"*"all the geometry is excluded"* ]]

    { box 0 0 -128 16 16 0 post; room; } | world_with_player >a.map
    compile a --exclude=post
    [ "$(drawn_materials a.bspz)" = "floor roof wall" ]
}

@test "an OBJ keeps its triangles, normals, colours and materials" {
    printf '\x89PNG mine' >'red brick.png'
    printf '%s\r\n' 'newmtl brick' 'map_Kd red brick.png' 'newmtl glass' 'Kd 0 0.5 1' 'd 0.25' >a.mtl
    printf '%s\n' 'mtllib a.mtl' 'v 0 0 0 1 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'vn 0 0 2' 'vt 0 0' \
        'o Wall' 'usemtl brick' 'f 1/1/1 2/1/-1 3/1/1 4/1/1' 'o Pane' 'usemtl glass' 'f 4 3 2' >a.obj
    bsp-build -q --vis --detail=glass a.obj -o a.glb
    glb_json a.glb | holds '[.nodes[].name] == ["Wall", "Pane"] and .images[0].name == "red brick.png"
        and [.meshes[].primitives[].attributes | keys] == [["COLOR_0", "NORMAL", "POSITION", "TEXCOORD_0"], ["POSITION"]]
        and [.accessors[.meshes[].primitives[].indices].count] == [6, 3]
        and .materials[1].pbrMetallicRoughness.baseColorFactor == [0, 0.5, 1, 0.25]'
    run -0 bsp-build --vis a.obj -o a.glb
    [[ $output == *"'glass' was compiled as blocking sight"* ]]
    glb_json a.glb | holds '.materials[1].alphaMode == "OPAQUE"'
}

# materials_of MTLLIB: the colours of a triangle of the material "a" and one of "b".
materials_of() {
    printf '%s\n' "mtllib $1" 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' 'usemtl a' 'f 1 2 3' \
        'usemtl b' 'f 1 3 4' >a.obj
    bsp-build a.obj -o a.glb >/dev/null 2>warnings
    glb_json a.glb | jq -c '[.materials[].pbrMetallicRoughness.baseColorFactor]'
}

@test "material libraries are read as programs write them" {
    mkdir sub
    printf '\x89PNG mine' >'sub/red brick.png'
    printf '%s\n' 'newmtl a' 'KD 1 0 0.5# pink' 'd 1' 'Tr 1' >'my first.MTL'
    printf '%s\r' 'newmtl b' 'Tr 0.75' 'map_Kd ".\red brick.png"' >sub/b.mtl
    [ "$(materials_of 'my first.MTL "sub\b.mtl" # both')" = '[[1,0,0.5,1],[1,1,1,0.25]]' ]
    glb_json a.glb | holds '.images[0].name == "red brick.png"'
    run -1 grep material warnings
}

@test "what a material library spoils or lacks gets a warning" {
    printf '%s\n' 'newmtl a' 'Kd 0.5' 'Kd 0 0,5 1' 'Kd 0 1' 'd -halo 0.5' >a.mtl
    [ "$(materials_of a.mtl)" = '[[0.5,0.5,0.5,1],[0.8,0.8,0.8,1]]' ]
    [[ $(<warnings) == *"a.mtl:3: "*"ignoring Kd"*"a.mtl:5: "*"ignoring d"*"'b' is in no library"* ]]
    : >a.mtl
    materials_of a.mtl
    grep -q 'a.mtl: warning: it defines no material' warnings
}

@test "an OBJ in a stream names no material library, since none is written" {
    bsp-build -q "$TESTDATA/sample.map" -o a.bspz
    bsp-export -q a.bspz -o a.obj
    grep -qx 'mtllib a.mtl' a.obj
    bsp-export -q a.bspz --format=obj -o /dev/stdout | diff - <(grep -v ^mtllib a.obj)
}

@test "a map has its textures, and its entities and mobile objects as nodes" {
    mkdir wads
    lumps wad wads/base.wad wall floor roof '{vine' '*water' door trigger
    {
        { room; box -128 64 -128 128 128 -96 '*water'; } | entity worldspawn wad base.wad
        point info_player_start '-100 -90 -80' angle 180
        box 0 0 -128 16 16 0 door | entity func_door targetname gate
        box 32 0 -128 48 16 0 trigger | entity trigger_once
        box 64 0 -128 80 16 0 '{vine' | entity func_detail_fence
        box -64 0 -128 -32 32 -96 door | entity func_group _tb_name crate _mobility 1
    } >a.map
    bsp-build --vis a.map -o a.glb --wad-path=wads
    glb_json a.glb >a.json
    holds '[.nodes[].name][:5] == ["worldspawn", "info_player_start", "gate", "trigger_once", "crate"]
        and .nodes[1].translation == [-100, -80, 90] and .nodes[1].rotation == [0, 1, 0, 0]
        and .nodes[2].extras.classname == "func_door" and .nodes[4].extras == {mobility: 1}
        and .accessors[.meshes[.nodes[4].mesh].primitives[0].indices].count == 36
        and (.images | length) == 7 and all(.meshes[].primitives[]; .attributes.NORMAL)' <a.json
    holds '.materials | map({(.name): .alphaMode}) | add
        | [.wall, .["{vine"], .["*water"], .trigger] == ["OPAQUE", "MASK", "BLEND", "MASK"]' <a.json
    bsp-build -q a.map -o a.glb --model=1
    glb_json a.glb | holds '[.nodes[].name] == ["gate"]'
}

@test "chunks stay within --chunks, and are the same for any number of threads" {
    "$SOURCE_DIR/scripts/make-mesh" 4000 >a.obj
    bsp-build -q --vis --occluders=24 a.obj
    for chunks in 0 3; do
        bsp-export a.bspz --source=a.obj --chunks=$chunks -o $chunks.glb
        calls[chunks]=$(glb_json $chunks.glb | jq '[.meshes[].primitives[]] | length')
    done
    ((calls[3] > calls[0] && calls[3] <= calls[0] + 3))
    bsp-export a.bspz --source=a.obj --chunks=3 -j1 -o again.glb
    cmp 3.glb again.glb
}
