#!/usr/bin/env bats
# bsp-stat on a .bspz, as text and as JSON.
# shellcheck disable=SC2016 # The dollars are for jq.
load inspect

@test "one room has the counts that can be worked out" {
    write_room >room.map
    bsp-build -q room.map
    bsp-stat --json room.bspz | holds '
        {nodes, leaves, sectors, faces, depth_max, clusters, portals, sealed, visible_pairs, brushes}
        == {nodes: 6, leaves: 7, sectors: 1, faces: 6, depth_max: 6, clusters: 1, portals: 0,
            sealed: true, visible_pairs: null, brushes: 6}'
}

@test "the depth and balance of a chain" {
    build_ball 100
    # Leaves at depths 1 to 100, and 100 again. At best 27 would be at depth 6 and 74 at depth 7.
    bsp-stat --json ball.bspz | holds '.depth_max == 100 and .depth_mean == 50.99 and .balance == 0.132'
}

@test "the counts agree with the dump, for both kinds of tree" {
    for tree in solid sector; do
        build_sample --tree=$tree
        bsp-stat --json sample.bspz >stat.json
        bsp-dump --json sample.bspz | holds --slurpfile stat stat.json '
            {tree, nodes: .nodes | length, leaves: .leaves | length, faces: .faces | length,
             sectors: .leaves | map(select(.contents != "solid")) | length,
             clusters: .clusters | length, portals: .portals | length}
            == ($stat[0] | {tree, nodes, leaves, faces, sectors, clusters, portals})'
    done
}

@test "faces that are not drawn are not counted" {
    write_room | sed 's/ roof / skip /' >room.map
    bsp-build -q room.map
    bsp-stat --json room.bspz | holds '.faces == 5'
}

@test "visible_pairs counts the bits of the PVS" {
    build_sample
    bsp-vis -q sample.bspz --matrix sample.pbm
    bits=$(python3 -c 'import sys
print(int.from_bytes(sys.stdin.buffer.read().split(b"\n", 2)[2], "big").bit_count())' <sample.pbm)
    bsp-stat --json sample.bspz | holds ".visible_pairs == $bits and .visible_pairs > .clusters"
}

@test "a post is the costliest brush, and its place the costliest area" {
    {
        write_room
        printf '{\n"classname" "func_detail"\n'
    } >post.map
    line=$(($(wc -l <post.map) + 1))
    {
        box 72 72 72 80 80 80 post
        echo '}'
    } >>post.map
    for tree in solid sector; do
        bsp-build -q post.map --tree=$tree
        bsp-stat --json --top=1 post.bspz | holds --argjson line "$line" '
            (.costly_brushes | length == 1 and (.[0] | .nodes >= 5 and .file == "post.map"
                and .line == $line and .what == "entity 3 (func_detail), brush 0"))
            and (.costly_areas[0] | .nodes >= 5 and (.min | max) <= 72 and (.max | min) >= 80)'
    done
}

@test "a mesh's nodes are charged to its object" {
    build_ball 20
    bsp-stat --json ball.bspz | holds '.costly_brushes | map([.nodes, .what]) == [[20, "polygons of ball"]]'
}

@test "the chunks make up all of the file but its directory" {
    build_sample
    bsp-stat --json sample.bspz | holds --argjson size "$(wc -c <sample.bspz)" '
        .bytes == $size and ($size - (.chunks | map(.stored) | add) | . > 0 and . < 1024)'
}

@test "one file gives a page, and several a table" {
    build_sample
    build_ball 20
    run -0 bsp-stat sample.bspz
    [[ ${lines[0]} == "sample.bspz: solid tree of sample.map, sealed, "* ]]
    [[ $output == *"costliest brushes"*"sample.map:"*"costliest areas"*META* ]]
    run -0 bsp-stat sample.bspz ball.bspz
    [ ${#lines[@]} -eq 3 ]
    [[ ${lines[2]} == "     20      20      20 "*" ball.bspz" ]]
}

@test "a bad file does not stop the others, and the worst status wins" {
    build_sample
    head -c 2000 sample.bspz >short.bspz
    run -1 --separate-stderr bsp-stat --json short.bspz sample.bspz
    [ ${#lines[@]} -eq 1 ]
    # shellcheck disable=SC2154
    [[ $stderr == "short.bspz: error: "* ]]
    run -3 bsp-stat absent.bspz short.bspz sample.bspz
    run -2 bsp-stat --top=many sample.bspz
}

@test "names stay text" {
    build_odd_names
    cp odd.bspz "$ODD"
    bsp-stat --json "$ODD" | holds '.file == "a<b>&amp;\\\u001b[31m\u00e1"'
    run -0 bsp-stat "$ODD"
    [[ $output == *'\x1b[31m'* && $output != *$'\e'* ]]
}
