#!/usr/bin/env bats
# Real maps and meshes, which are not part of the package.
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
