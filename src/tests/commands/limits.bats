#!/usr/bin/env bats
# A source just past one of the limits in bsp-sources(5) is refused, with the limit's value.
load scenes

# repeat COUNT LINE
repeat() {
    yes "$2" 2>/dev/null | head -n "$1"
}

# refused MESSAGE ARGUMENT...
refused() {
    run -1 bsp-build "${@:2}"
    [[ $output == *"$1"* ]]
}

# A patch of SIZE by SIZE control points, with 16 segments to each curve.
patch() {
    echo "{ patchDef3 { wall ( $1 $1 16 16 0 0 0 ) ("
    awk -v size="$1" 'BEGIN {
        for (x = 0; x < size; x++) {
            printf "("
            for (y = 0; y < size; y++)
                printf " ( %d %d 0 0 0 )", 8 * x, 8 * y
            print " )"
        }
    }'
    echo ') } }'
}

@test "each kind of source has a largest file" {
    for limit in map:512 obj:1024 json:64 glb:2048 gltf:2048 wad:2048; do
        name=a.${limit%:*} mib=${limit#*:}
        dd if=/dev/null of="$name" bs=1 seek=$((mib * 1024 * 1024 + 1))
        refused "$name: error: the file is larger than the limit of $mib MiB" "$name"
    done
}

@test "the sides of prefabs count toward a map's" {
    { echo '{ {'; repeat 4096 '( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1'; echo '} }'; } >part.map
    { echo '{ }'; repeat 513 '{ "classname" "misc_external_map" "_external_map" "part.map" }'; } >a.map
    refused "part.map:1: error: the map has more than the limit of 2097152 brush sides" a.map
}

@test "a map's last patch counts, at four sides a piece" {
    { echo '{'; patch 93; echo '}'; } >a.map
    refused "a.map:2: error: the map has more than the limit of 2097152 brush sides" a.map
}

@test "a map's items are counted across the parts that threads read" {
    half() {
        repeat 2097151 '""""'
        echo '{ ( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1 }'
    }
    { echo '{ "classname" "worldspawn"' && half && half && echo '}'; } >a.map
    for jobs in 1 3; do
        refused "limit of 4194304 entities, keys, brushes and patches" -j$jobs a.map
    done
}

@test "an OBJ face counts as the triangles that it makes" {
    { repeat 128 "f $(seq 16386 | tr '\n' ' ')"; echo 'f 1 2 3'; } >a.obj
    refused "a.obj:129: error: the file has more than the limit of 2097152 triangles" a.obj
}

@test "a plan's walls are counted, in OBJ and in JSON" {
    { repeat 64 "l $(seq 16385 | tr '\n' ' ')"; echo 'l 1 2'; } >a.obj
    refused "a.obj:65: error: the file has more than the limit of 1048576 walls" a.obj
    { echo '{"walls": [{"outline": ['; repeat 1048576 '[],'; echo '[]]}]}'; } >a.json
    refused "a.json: error: the plan has more than the limit of 1048576 walls" a.json
}

@test "the values in a glTF file are counted before they are parsed" {
    { echo '{"asset": {"version": "2.0"}, "extras": ['; repeat 16777213 0,; echo '0]}'; } >a.gltf
    refused "a.gltf: error: the JSON has more than the limit of 16777216 values" a.gltf
}

@test "a glTF mesh counts each time that it is placed" {
    # A strip that goes round the three corners of one triangle, and makes 4,096 triangles.
    printf '\0\0\0\0\0\0\0\0\0\0\200?\0\0\0\0\0\0\200?\0\0\0\0\0\0\200?\0\0\0\0\0\0\0\0' >a.bin
    printf '\0\1\2%.0s' {1..1366} >>a.bin
    jq -n '{asset: {version: "2.0"}, scenes: [{nodes: [range(513)]}], nodes: [range(513) | {mesh: 0}],
        meshes: [{primitives: [{attributes: {POSITION: 0}, indices: 1, mode: 5}]}],
        accessors: [{bufferView: 0, componentType: 5126, type: "VEC3", count: 3},
                    {bufferView: 0, byteOffset: 36, componentType: 5121, type: "SCALAR", count: 4098}],
        bufferViews: [{buffer: 0, byteLength: 4134}], buffers: [{uri: "a.bin", byteLength: 4134}]}' >a.gltf
    refused "2097152 triangles" a.gltf
}
