#!/usr/bin/env bats
# The shapes of scripts/make-shape, just large enough to take the paths that keep them fast.
load scenes

shape() {
    "$SOURCE_DIR/scripts/make-shape" "$1" "$2" >"$3"
}

@test "crowded floors and brushes with many sides are proved right" {
    for shape in "props 120" "column 300" "copies 40" "crates 60"; do
        shape "${shape% *}" "${shape#* }" shape.map
        bsp-build -q shape.map
        bsp-verify -q shape.bspz
    done
}

@test "a brush with very many sides is cut through, so its trees stay shallow" {
    shape column 600 column.map
    bsp-build -q column.map
    bsp-stat --json column.bspz | holds '.depth_max < 300'
    bsp-verify -q column.bspz
    bsp-export -q column.bspz -o column.bsp
    bsp-stat --json --hull=1 column.bsp | holds '.depth_max < 300'
    bsp-verify -q --source=column.map column.bsp
}

@test "faces with many corners are proved right" {
    for shape in disc star; do
        shape "$shape" 150 shape.obj
        bsp-build -q shape.obj
        bsp-verify -q shape.bspz
    done
}

@test "closed balls are solid" {
    shape balls 3 balls.obj
    bsp-build -q balls.obj
    bsp-verify -q balls.bspz
    bsp-stat --json balls.bspz | holds '.sealed'
}

@test "a box slides along curved patches" {
    shape pipes 3 pipes.map
    bsp-build -q pipes.map
    bsp-export -q pipes.bspz -o pipes.bsp
    quake-play pipes.bsp
}

@test "no sight is lost along a corridor of hundreds of clusters" {
    shape corridor 400 corridor.map
    bsp-build -q --vis corridor.map
    bsp-verify -q corridor.bspz
}

@test "no sight is lost among pillars, where chains of portals are long" {
    shape arena 100 arena.map
    bsp-build -q arena.map
    bsp-vis -q arena.bspz -o vector.bspz
    bsp-verify -q vector.bspz
    bsp-vis -q --portable arena.bspz
    cmp arena.bspz vector.bspz
}
