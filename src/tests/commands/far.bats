#!/usr/bin/env bats
# Meshes and plans in survey coordinates keep their shape, and crossed outlines are named.
# shellcheck disable=SC2016 # The dollars are for jq.
load scenes

MESHES=$TESTDATA/faults/meshes
NEAR='def near($wanted): . - $wanted | fabs < 1e-5;'

# proved FILE [OPTION]...: into a.bspz.
proved() {
    for tree in sector solid; do
        bsp-build -q --tree=$tree "$@" -o a.bspz
        bsp-verify -q a.bspz
    done
}

# tetrahedron X Y Z: its legs are 0.3 long. Coordinates are whole, and not negative.
tetrahedron() {
    printf 'o gem\nv %s.1 %s.1 %s.1\nv %s.4 %s.1 %s.1\nv %s.1 %s.4 %s.1\nv %s.1 %s.1 %s.4\n' \
        "$@" "$@" "$@" "$@"
    printf 'f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n'
}

@test "a surveyed wall starts where the file says" {
    proved "$MESHES/survey.obj" --up=z
    [ "$(contents_at a.bspz 500003 5400001.699 1)" = empty ]
    [ "$(contents_at a.bspz 500003 5400001.701 1)" = solid ]
    echo 'trace 500003 5400001 1 500003 5400002 1' | bsp-query a.bspz |
        holds "$NEAR"'.fraction | near(0.7)'
    bsp-dump --format=json a.bspz | holds "$NEAR"'any(.faces[].points[][1]; near(5400001.7))'
    bsp-export -q a.bspz -o a.obj
    grep '^v ' a.obj | cut -d' ' -f3 | holds --slurp "$NEAR"'any(near(5400001.7))'
}

@test "a far plan's pillar has volume, and hides what is behind it" {
    proved "$MESHES/far-plan.json" --vis
    [ "$(contents_at a.bspz 500005 5400002.05 1)" = solid ]
    [ "$(contents_at a.bspz 500005 5400002.15 1)" = empty ]
    echo 'trace 500005 5400001 1 500005 5400003 1 0.5' | bsp-query a.bspz |
        holds "$NEAR"'.fraction | near(0.25)'
    sed 's/50000//g; s/540000//g' "$MESHES/far-plan.json" >near.json
    bsp-build -q --vis near.json
    [ "$(stat_of a.bspz pvs)" = "$(stat_of near.bspz pvs)" ]
    [ "$(bsp-dump --format=svg a.bspz | grep -c '<path\|<line')" = \
        "$(bsp-dump --format=svg near.bspz | grep -c '<path\|<line')" ]
}

@test "a small far mesh can be traced and edited" {
    tetrahedron 90000000 70000 3000000 >far.obj
    proved far.obj --mobility=gem=1
    echo 'trace 90000000.2 70000.2 3000001.1 90000000.2 70000.2 3000000.1' | bsp-query a.bspz |
        holds '.fraction - 0.9 | fabs < 1e-3'
    bsp-edit -q a.bspz -o b.bspz <<<'move gem 0.25 0 0'
    bsp-verify -q b.bspz
    [ "$(contents_at b.bspz 90000000.15 70000.15 3000000.15)" = empty ]
    [ "$(contents_at b.bspz 90000000.4 70000.15 3000000.15)" = solid ]
    bsp-edit -q a.bspz -o c.bspz <<<'move gem -500 0 0'
    bsp-verify -q c.bspz
    [ "$(contents_at c.bspz 89999500.15 70000.15 3000000.15)" = solid ]
}

@test "a far level is moved to fit a .bsp, with a warning" {
    sed -E 's/\[(50000.),(540000.)(\.1)?\]/[\100,\200]/g; s/"top":3/"top":300/' \
        "$MESHES/far-plan.json" >a.json
    run -0 bsp-build a.json -o a.bsp
    [[ $output == *'too far away for a .bsp, so (50000896 540000256 0) becomes its zero'* ]]
    [ "$(contents_at a.bsp -800 -200 50)" = empty ]
    [ "$(contents_at a.bsp -900 -200 50)" = solid ]
}

@test "an outline that crosses itself gets a warning with the place" {
    run -0 bsp-build "$MESHES/bowtie.json" -o a.bspz
    [[ $output == *'warning: walls[0].outline crosses itself at (2 2)'* ]]
    printf 'v 0 0 0\nv 6 0 0\nv 6 0 4\nv 3 0 4\nv 3 0 -2\nv 0 0 -2\nl 1 2 3 4 5 6 1\n' >a.obj
    run -0 bsp-build a.obj
    [[ $output == *'a.obj:7: warning: the line crosses itself at (3 0)'* ]]
    run -0 bsp-build "$TESTDATA/h-plan.json" -o a.bspz
    [[ $output != *crosses* ]]
}
