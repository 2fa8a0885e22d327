# The inspection tools on .bsp files and WADs. testdata/bsp was compiled by ericw-tools.
# shellcheck disable=SC2016 # The dollars are for jq.
load quake

BSPS=$TESTDATA/bsp

# ask QUESTION ARGUMENT...
ask() {
    echo "$1" | bsp-query "${@:2}"
}

@test "every dialect is told by its contents, and has the counts that bspinfo gives" {
    for dialect in bsp29 bsp2 2psb hexen2 hexen2-bsp2 hexen2-2psb halflife; do
        cp "$BSPS/$dialect.bsp" level.bspz
        bsp-stat --json level.bspz | holds --arg dialect "$dialect" '
            (.lumps | map({(.name): .records}) | add) as $n
            | .format == $dialect and .models == 4 and .entities == 6 and .portals == null
              and [$n.vertices, $n.nodes, $n.faces, $n.leaves, $n.marksurfaces] == [105, 35, 97, 31, 117]
              and .nodes == 17 and .leaves == 18 and .limits.faces.used == 97'
    done
    bsp-stat --json "$BSPS/quake2.bsp" | holds '.format == "quake2" and .brushes == 14'
}

@test "a .bsp has the figures of the .bspz that it was exported from" {
    bsp-build -q "$BSPS/rooms.map" -o a.bspz
    bsp-vis -q a.bspz
    bsp-export -q a.bspz -o a.bsp
    bsp-stat --json a.bspz a.bsp | holds --slurp '
        map({nodes, sectors, clusters, visible_pairs, models, depth_max}) | .[0] == .[1]'
    run -0 bsp-stat a.bsp "$BSPS/bsp29.bsp" a.bspz
    [[ ${lines[0]} == *clipnodes* && ${lines[2]} == *" 383 "*bsp29* && ${#lines[@]} -eq 4 ]]
}

@test "queries answer from the file's tree and PVS, with its numbers" {
    for file in "$BSPS"/{bsp29,quake2}.bsp; do
        ask 'locate -60 0 0' "$file" | holds '.contents == "solid"'
        ask 'visible -100 -100 0 100 -100 0' "$file" | holds '.visible == false'
        ask 'visible -100 -100 0 -100 100 0' "$file" | holds '.visible'
        ask 'trace -96 -100 -100 0 -100 -100 8' "$file" >hit.json
        bsp-dump --json "$file" | holds --slurpfile hit hit.json '
            $hit[0].fraction == 0.25 and (.faces[$hit[0].face]
            | .record == $hit[0].face and .plane.normal == [-1, 0, 0] and .plane.distance == 64)'
    done
    ask 'locate 100 100 -120' "$BSPS/bsp29.bsp" | holds '.contents == "water" and .leaf == 2'
    ask 'locate -60 0 0' "$BSPS/bsp29.bsp" | holds '.leaf == 0'
}

@test "a wall that is not drawn still stops a trace" {
    { room && box 0 -128 -128 16 128 128 skip; } | world_with_player >a.map
    bsp-qbsp a
    ask 'trace -100 0 0 100 0 0' a.bsp | holds '.fraction == 0.5 and .face == null'
}

@test "a hull shows the clip brush that the drawn tree lacks" {
    local file=$BSPS/bsp29.bsp walk='trace -100 0 -100 -100 120 -100'
    ask "$walk" "$file" | holds '.hit == false'
    ask "$walk" --hull=1 "$file" >hit.json
    bsp-dump --json --hull=1 "$file" | holds --slurpfile hit hit.json '
        $hit[0].fraction == 0.4
        and (.nodes[] | select(.node == $hit[0].clipnode).plane) == {normal: [0, 1, 0], distance: 48}'
    ask 'locate -124 0 0' --hull=1 "$file" | holds '.contents == "solid" and .leaf == null'
    run -2 bsp-dump --hull=3 "$file"
    bsp-dump --hull=5 --world "$BSPS/hexen2.bsp" | grep -q '^clipnode '
}

@test "a dump can be the world alone, or the entities alone" {
    [ "$(bsp-dump --depth=1 "$BSPS/bsp29.bsp" | grep -c '^model')" -eq 4 ]
    [ "$(bsp-dump --depth=1 --world "$BSPS/bsp29.bsp" | grep -c '^model')" -eq 1 ]
    bsp-dump --json --model=2 "$BSPS/bsp29.bsp" |
        holds '.root == null and (.models | map([.model, (.faces | length)])) == [[2, 6]]'
    run -2 bsp-dump --model=4 "$BSPS/bsp29.bsp"
    bsp-dump --entities "$BSPS/bsp29.bsp" >a.ent
    grep -qx '"model" "\*3"' a.ent
    [ "$(wc -c <a.ent)" -eq 355 ]
}

@test "a hull opens however often its clipnodes are shared" {
    "$SOURCE_DIR/scripts/make-shape" terrain 300 >hills.map
    bsp-build -q hills.map -o hills.bsp
    bsp-stat --json --hull=2 hills.bsp |
        holds '.nodes < 8 * (.lumps[] | select(.name == "clipnodes").records)'
    ask 'locate 300 300 20' --hull=2 hills.bsp | holds '.contents == "solid"'
}

@test "a small plan has the graph's labels and colours" {
    bsp-dump -o a.svg "$BSPS/bsp29.bsp"
    bsp-dump --world -o a.dot "$BSPS/bsp29.bsp"
    local splitter sector
    splitter=$(sed -n 's/.*"node 9\\n.* color="\(#[0-9a-f]*\)".*/\1/p' a.dot)
    sector=$(sed -n 's/.*"leaf 9\\n.*fillcolor="\(#[0-9a-f]*\)".*/\1/p' a.dot)
    grep -q "fill: $splitter\">node 9</text>" a.svg
    grep -q "fill=\"$sector\".*<title>leaf 9," a.svg
    grep -q '>leaf 9</text>' a.svg
}

@test "a .bsp's tree paints what a depth buffer paints" {
    for order in tree depth; do
        bsp-render -q --width=64 --height=48 --eye=-101,-99,-7 --look=-20,131,3 --order=$order \
            "$BSPS/bsp2.bsp" -o $order.png
    done
    cmp tree.png depth.png
}

@test "a WAD's level shows its stored nodes" {
    cp "$TESTDATA"/fuzz/inspect/rooms.wad a.wad
    bsp-stat --json a.wad | holds '.format == "doom" and .node_format == "vanilla" and .clusters == null
        and .nodes * 28 == (.lumps[] | select(.name == "NODES").bytes)'
    bsp-stat --json --gl-nodes a.wad | holds '.node_format | startswith("glBSP")'
    bsp-dump --json a.wad | holds '.root.node == (.nodes | length) - 1'
    ask 'locate 32 32 0' a.wad | holds '.region == 0 and .contents == "empty"'
    ask 'trace 32 32 8 -32 32 8' a.wad | holds '.fraction == 0.5 and .normal == [1, 0, 0]'
    run -1 bsp-stat --level=NONE a.wad
    run -2 bsp-stat --hull=1 a.wad
}

@test "a Quake 3 file has triangles, patches and brushes" {
    local file=$TESTDATA/fuzz/inspect/quake3.bsp
    bsp-stat --json "$file" | holds '.format == "quake3" and .faces == 2 and .visible_pairs == 3'
    bsp-dump --json "$file" | holds '(.faces | length) == 20 and all(.faces[]; .plane.normal[2] > 0)'
    ask 'locate 8 8 8' "$file" | holds '.contents == "water" and .cluster == 0'
    ask 'visible -8 8 8 8 8 8' "$file" | holds '.visible == false'
    ask 'trace 16 8 32 16 8 -32' "$file" | holds '.fraction == 0.5'
    ask 'order 0 0 500' "$file" | holds '.faces | sort == [range(20)]'
}

@test "a damaged file gets the lump, the record and the cause" {
    cp "$BSPS/bsp29.bsp" a.bsp
    local nodes
    nodes=$(od -An -tu4 -j44 -N4 a.bsp)
    printf '\377' | dd of=a.bsp bs=1 seek=$((nodes + 2 * 24)) conv=notrunc status=none
    for tool in bsp-stat bsp-dump bsp-query bsp-render; do
        run -1 $tool a.bsp </dev/null
        [[ $output == *"nodes, record 2: plane 255 is out of range: there are 62" ]]
    done
}

@test "a .bsp's textures become a WAD, which replaces no larger one" {
    bsp-export "$BSPS/bsp29.bsp" -o rooms.wad
    bsp-export "$BSPS/bsp29.bsp" -o rooms.wad
    cp "$BSPS/rooms.map" .
    bsp-qbsp rooms
    bsp_holds rooms.bsp '.widths == {wall: 16, floor: 16, roof: 16, "*water": 16}'
    bsp-export "$BSPS/halflife.bsp" -o half-life.wad
    [ "$(head -c4 half-life.wad)" = WAD3 ]

    lumps wad mine.wad wall precious
    run -2 bsp-export "$BSPS/bsp29.bsp" -o mine.wad
    [[ $output == *precious* ]]
    run -1 bsp-export "$BSPS/quake2.bsp" -o none.wad
    run -2 bsp-export "$BSPS/bsp29.bsp" -o a.obj
}
