#!/usr/bin/env bats
# Real maps and meshes, which are not part of the package.
# shellcheck disable=SC2016 # The dollars are for jq.
# shellcheck disable=SC2030,SC2031 # check_case reads the status of its own run.
load scenes

seal_and_verify() {
    for tree in solid sector; do
        bsp-build -q --tree=$tree "$@" -o $tree
        bsp-verify -q $tree/*.bspz
        bsp-stat --json $tree/*.bspz | holds --slurp "length == $# and all(.sealed)"
    done
}

@test "the Quake maps seal and verify, with smaller trees than the reference" {
    need_shared
    seal_and_verify "$SHARED"/maps/{id1,librequake}/*.map
    read -r nodes faces portals < <(
        awk '{ n += $3; f += $4; p += $7 } END { print n, f, p }' "$SHARED/maps/reference.tsv")
    bsp-stat --json solid/*.bspz | holds --slurp "(map(.nodes) | add) <= $nodes and
        (map(.faces) | add) <= $faces and (map(.portals) | add) <= $portals"
}

@test "so do copies turned about two axes and moved off the grid" {
    need_shared
    for map in "$SHARED"/maps/{id1,librequake}/*.map; do
        "$SOURCE_DIR/scripts/turn-map" "$map" >"${map##*/}"
    done
    seal_and_verify ./*.map
}

@test "maps of other games, and meshes, compile and verify" {
    need_shared
    for tree in solid sector; do
        bsp-build -q --tree=$tree --allow-leak "$SHARED"/maps/other/*.map "$SHARED"/meshes/*.obj -o $tree
        bsp-verify -q $tree/*.bspz
    done
}

# check_case NAME [OPTION]...
check_case() {
    local name=$1 expected
    expected=$(jq --arg name "$name" '.[$name]' "$SHARED/cases/expected.json")
    run --separate-stderr bsp-build --vis "$SHARED/cases/$name.map" -o "$name.bspz" "${@:2}"
    # shellcheck disable=SC2154 # Set by run.
    holds --argjson status "$status" --arg stderr "$stderr" \
        '(.stderr // "") as $pattern | .exit == $status and ($stderr | test($pattern))' <<<"$expected"
    ((status == 0)) || return 0

    bsp-verify -q "$name.bspz"
    jq --raw-output '.ask // [] | .[][0]' <<<"$expected" | bsp-query "$name.bspz" |
        holds --slurp --argjson case "$expected" '[., $case.ask // []] | transpose | all(.[0] + .[1][1] == .[0] and .[0])'
    bsp-dump --format=json "$name.bspz" |
        holds --argjson case "$expected" '($case.materials // []) - [.faces[].material] == []'
    local twin key
    while read -r twin key; do
        [ "$(stat_of "$name.bspz" "$key")" = "$(stat_of "$twin.bspz" "$key")" ]
    done < <(jq --raw-output '.same_stat_as // [] | "\(.[0]) \(.[1:][])"' <<<"$expected")
}

@test "the cases from bug reports come out right" {
    need_shared
    for tree in solid sector; do
        for name in $(jq --raw-output 'keys_unsorted[]' "$SHARED/cases/expected.json"); do
            echo "$name, $tree"
            check_case "$name" --tree=$tree
        done
    done
}

@test "the H-shaped room has 4 nodes, 5 sectors and 14 faces" {
    need_shared
    bsp-build -q --tree=sector --splitter=weights "$SHARED/cases/h-room.obj" -o h.bspz
    bsp-verify -q h.bspz
    bsp-stat --json h.bspz | holds '[.nodes, .sectors, .faces] == [4, 5, 14]'
}
