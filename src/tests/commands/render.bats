#!/usr/bin/env bats
# bsp-render: its methods, colourings, counts and errors.
load common

setup_file() {
    bsp-build -q --vis "$TESTDATA/sample.map" -o "$BATS_FILE_TMPDIR/sample.bspz"
}

draw() {
    bsp-render "$BATS_FILE_TMPDIR/sample.bspz" --width=160 --height=90 "$@"
}

@test "the picture is a PNG of the size asked for" {
    draw -o out.png
    [ "$(od -An -tx1 -j1 -N3 out.png)" = ' 50 4e 47' ]
    [ "$(od -An -tu1 -j16 -N8 out.png | xargs)" = '0 0 0 160 0 0 0 90' ]
}

@test "the three methods give one picture, and culling does not change it" {
    draw -o tree.png
    for option in --order=priority --order=depth --no-cull; do
        draw -o other.png $option
        cmp tree.png other.png
    done
}

@test "the counts add up, and each kind of culling removes something" {
    draw -o out.png --json | jq -e '.back_facing > 0 and .outside_frustum > 0 and .painted > 0 and
        .outside_pvs > 0 and
        .faces == .back_facing + .outside_frustum + .outside_pvs + .clipped + .painted'
    draw -o out.png --json --order=priority | jq -e '.tests > .swaps and .swaps > 0 and .splits >= 0'
}

@test "each style and viewpoint gives another picture" {
    options=(--order=tree --colour=sector --colour=overdraw --edges --portals --fov=60 --model=1
        '--eye=1,2,90' '--look=1,2,90')
    for i in "${!options[@]}"; do
        draw -q -o "$i.png" "${options[i]}"
    done
    [ "$(cksum ./*.png | cut -d' ' -f1 | sort -u | wc -l)" = "${#options[@]}" ]
}

@test "wrong calls and damaged files leave no picture" {
    run -2 draw -o out.png --eye=1,2,nan
    run -2 draw -o out.png --eye=1,2,3 --look=1,2,3
    run -2 draw -o out.png --order=random
    run -2 draw -o out.png --model=99
    head -c 200 "$BATS_FILE_TMPDIR/sample.bspz" >cut.bspz
    run -1 bsp-render cut.bspz -o out.png
    [ ! -e out.png ]
}
