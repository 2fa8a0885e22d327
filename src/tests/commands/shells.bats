#!/usr/bin/env bats
# Meshes: closed shells enclose solid, and open ones are sheets.
load scenes

# cube LOW HIGH [inward]
cube() {
    for z in "$1" "$2"; do for y in "$1" "$2"; do for x in "$1" "$2"; do
        echo "v $x $y $z"
    done; done; done
    for face in '8 6 5 7' '4 3 1 2' '8 7 3 4' '6 2 1 5' '8 4 2 6' '7 5 1 3'; do
        read -r a b c d <<<"$face"
        if [ -n "${3-}" ]; then echo "f -$d -$c -$b -$a"; else echo "f -$a -$b -$c -$d"; fi
    done
}

# expect FILE SEALED [COORDINATE CONTENTS]...: at points on the diagonal, in both kinds of tree.
expect() {
    local points=("${@:3}") i
    for tree in sector solid; do
        bsp-build -q --tree=$tree "$1" -o a.bspz
        bsp-verify -q a.bspz
        [ "$(stat_of a.bspz sealed)" = "$2" ]
        for ((i = 0; i < ${#points[@]}; i += 2)); do
            [ "$(contents_at a.bspz "${points[i]}"{,,})" = "${points[i + 1]}" ]
        done
    done
}

@test "a shell that faces out is a solid, and one that faces in is a room" {
    cube 0 10 >out.obj
    expect out.obj true 5 solid 15 empty
    { cube 0 10 inward; cube 2 4; } >in.obj
    expect in.obj true 3 solid 5 empty 15 solid
}

@test "where solids overlap, the faces within them go" {
    { echo usemtl stone; cube 0 10; cube 5 15; cube 1 2; } >a.obj
    expect a.obj true 7 solid 12 solid 20 empty
    [ "$(area_of a.bspz stone)" = 1050 ]
}

@test "a solid given twice shows once" {
    { echo usemtl stone; cube 0 10; cube 0 10; } >a.obj
    expect a.obj true 5 solid
    [ "$(area_of a.bspz stone)" = 600 ]
}

@test "an open mesh encloses nothing" {
    cube 0 10 | sed '$d' >a.obj
    expect a.obj false 5 empty 15 empty
    [ "$(stat_of a.bspz faces)" = 5 ]
}

@test "a chain of nodes as long as the mesh needs no stack" {
    "$SOURCE_DIR/scripts/make-convex" 2000 >ball.obj
    ulimit -s 256
    bsp-build -q --splitter=weights ball.obj
    [ "$(stat_of ball.bspz depth_max)" = 2000 ]
    bsp-verify -q ball.bspz
}

@test "the auto rule cuts a convex mesh through the middle" {
    "$SOURCE_DIR/scripts/make-convex" 2000 >ball.obj
    bsp-build -q ball.obj
    bsp-verify -q ball.bspz
    (($(stat_of ball.bspz depth_max) < 500))
}
