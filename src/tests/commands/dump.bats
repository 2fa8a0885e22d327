#!/usr/bin/env bats
# bsp-dump on a .bspz, in each of its formats.
# shellcheck disable=SC2016 # The dollars are for jq.
load inspect

# count FILE XPATH
count() {
    xmllint --xpath "count($2)" "$1"
}

# The area, in the level's units squared, that a plan gives to what is not solid.
open_area() {
    python3 - "$1" <<'END'
import re, sys
svg = open(sys.argv[1]).read()
pixels, units = map(float, re.search(r'v8h([\d.]+)v-8.*>([\d.e+]+)</text>', svg).groups())
area = 0.0
for path in re.findall(r' d="M(.*?)z"', svg.split('id="sectors"')[1].split("</g>")[0]):
    xs, ys = ([float(n) for n in path.split()[axis::2]] for axis in (0, 1))
    area += abs(sum(xs[i - 1] * ys[i] - xs[i] * ys[i - 1] for i in range(len(xs)))) / 2
print(area * (units / pixels) ** 2)
END
}

@test "text has a line for each model, node and leaf" {
    build_sample
    expected=$(bsp-dump --json sample.bspz | jq '[., .models[] | 1 + (.nodes + .leaves | length)] | add')
    run -0 bsp-dump sample.bspz
    [[ ${lines[expected]} == "  object mobility"* ]]
    [ "${lines[0]}" = "model 0, the world of sample.map" ]
    [[ ${lines[2]} == "+ "* && $output == *", water, cluster "*"model 1, func_door"* ]]
}

@test "JSON faces run counter-clockwise in their planes, and each is held once" {
    for tree in solid sector; do
        build_sample --tree=$tree
        bsp-dump --format=json sample.bspz >dump.json
        holds '
            def dot(a; b): a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
            def cross(a; b): [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
            all(.faces[]; . as {$points, $plane}
                | all($points[]; dot(.; $plane.normal) - $plane.distance | fabs < 1e-6)
                and ([range($points | length) | dot(cross($points[. - 1]; $points[.]); $plane.normal)] | add > 0))
            and ([(if .tree == "solid" then .nodes else .leaves end)[].faces[]] | sort) == [range(.faces | length)]
        ' dump.json
    done
}

@test "JSON keeps the door, the entities and the groups" {
    build_sample
    bsp-dump --json sample.bspz | holds '
        (.models | length) == 1 and .entities[.models[0].entity].classname == "func_door"
        and (.models[0].faces | map(.material)) == [range(6) | "door"]
        and all(.faces[]; .material != "door")
        and .objects[.objects[] | select(.name == "jug").parent].name == "table"'
}

@test "face numbers pass over faces that are not drawn" {
    write_room | sed 's/ floor / skip /' >room.map
    bsp-build -q room.map
    bsp-dump --json room.bspz | holds '[.nodes[].faces[]] == [range(5)] and (.faces | length) == 5'
}

@test "--node and --depth choose a subtree" {
    build_ball 20
    bsp-dump --json --node=5 --depth=2 ball.bspz |
        holds '.root == {node: 5} and (.nodes | map(.node)) == [5, 6, 7] and (.leaves | length) == 2'
    run -0 bsp-dump --node=5 --depth=2 ball.bspz
    [ ${#lines[@]} -eq 6 ]
    [[ $output == *"node 7, "*", 14 leaves below"* ]]
    run -2 bsp-dump --node=20 ball.bspz
    [[ $output == *"no node 20"* ]]
}

@test "--meta shows the metadata alone" {
    build_sample
    bsp-dump --meta sample.bspz | holds '.source.name == "sample.map"'
}

@test "Graphviz reads the graph, and finds every node, leaf and arrow" {
    build_ball 20
    bsp-dump ball.bspz -o ball.dot
    dot -Tplain ball.dot >layout
    [ "$(grep -c '^node ' layout)" -eq 42 ]
    [ "$(grep -c '^edge ' layout)" -eq 41 ]
}

@test "the plan of a room with a pillar has the right area, in both kinds of tree" {
    {
        printf '{\n"classname" "worldspawn"\n'
        box -16 -16 -16 272 144 0 floor
        box -16 -16 128 272 144 144 roof
        box -16 0 0 0 128 128 wall
        box 256 0 0 272 128 128 wall
        box -16 -16 0 272 0 128 wall
        box -16 128 0 272 144 128 wall
        box 64 32 0 128 96 64 pillar
        printf '}\n{\n"classname" "info_player_start"\n"origin" "32 32 32"\n}\n'
    } >room.map
    for tree in solid sector; do
        bsp-build -q room.map --tree=$tree
        bsp-dump room.bspz -o low.svg
        bsp-dump room.bspz --height=64 -o high.svg
        open_area low.svg | holds '. - (256 * 128 - 64 * 64) | fabs < 20'
        open_area high.svg | holds '. - 256 * 128 | fabs < 20'
    done
}

@test "the plan of the sample has every layer, and no leak" {
    build_sample
    bsp-dump --format=svg --height=56 sample.bspz >plan.svg
    for layer in shadow floors sectors splitters portals walls models; do
        [ "$(count plan.svg "//*[@id='$layer']/*")" -ge 4 ]
    done
    [ "$(count plan.svg "//*[@id='leak']")" -eq 0 ]
}

@test "a leak is drawn and listed" {
    write_room | sed 's/ roof / clip /' >room.map
    bsp-build -q --allow-leak room.map
    bsp-dump room.bspz -o plan.svg
    [ "$(count plan.svg "//*[@id='leak']")" -eq 1 ]
    bsp-dump --json room.bspz | holds '.leak | length >= 2'
}

@test "a plan is cut across the up axis" {
    # A room of 4 by 2 by 1, facing in.
    printf 'v %s\n' {0,4}\ {0,2}\ {0,1} >room.obj
    printf 'f %s\n' '1 3 4 2' '5 6 8 7' '1 2 6 5' '3 7 8 4' '1 5 7 3' '2 4 8 6' >>room.obj
    bsp-build -q room.obj --up=y -o y.bspz
    bsp-build -q room.obj --up=z -o z.bspz
    bsp-dump y.bspz -o y.svg
    bsp-dump z.bspz -o z.svg
    open_area y.svg | holds '. - 4 | fabs < 0.01'
    open_area z.svg | holds '. - 8 | fabs < 0.01'
}

@test "a deep tree needs little stack, and its dumps grow in proportion" {
    build_ball 4000 --inward
    for format in text json dot svg; do
        (ulimit -s 256 && bsp-dump ball.bspz -o "ball.$format")
        [ "$(wc -c <"ball.$format")" -lt $((4000 * 800)) ]
    done
    grep -q '\[4000\] leaf' ball.text
    holds '.nodes | length == 4000' ball.json
}

@test "names stay text in every format" {
    build_odd_names
    for format in text json dot svg meta; do
        bsp-dump odd.bspz -o "odd.$format"
        run -1 grep -q $'\e' "odd.$format"
    done
    holds '.models[0].faces[0].material == "<&\u00e1"' odd.json
    shown='a<b>&amp;\\x1b[31má".map'
    [[ $(xmllint --xpath 'string(/*)' odd.svg) == *"$shown"* ]]
    [[ $(dot -Tsvg odd.dot | xmllint --nonet --xpath 'string(/*)' -) == *"$shown"* ]]
}

@test "a failure leaves the earlier output, and has the right status" {
    build_sample
    echo earlier >plan.svg
    head -c 2000 sample.bspz >short.bspz
    run -1 bsp-dump short.bspz -o plan.svg
    run -2 bsp-dump sample.bspz --height=1e9 -o plan.svg
    [ "$(cat plan.svg)" = earlier ]
    run -2 bsp-dump sample.bspz --format=png
    run -2 bsp-dump sample.bspz --height=0
    run -2 bsp-dump sample.bspz -o sample.bspz
    run -3 bash -c 'bsp-dump sample.bspz >/dev/full'
}

# scripts/check-explorer opens the pages in a browser.
@test "every kind of file gives an explorer page, and the same one each time" {
    bsp-build -q --vis "$TESTDATA/sample.map" -o sample.bspz
    for file in sample.bspz "$TESTDATA"/bsp/{bsp29,halflife,hexen2,quake2}.bsp; do
        bsp-dump "$file" -o page.html
        bsp-dump --format=html "$file" | cmp - page.html
        grep -q '^<script id="payload" [^>]*>eJ' page.html
    done
}
