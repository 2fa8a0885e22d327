#!/usr/bin/env bats
# bsp-vis, on levels and on portal files.
load inspect

PORTALS=$TESTDATA/portals

# Five rooms in a row, the third of whose four slits is out of line: no line passes it and both of
# its neighbours.
assert_row_of_rooms() {
    cmp "$1" <(printf 'P4\n5 5\n\xe0\xf0\xf8\x78\x38')
}

# refused SED_SCRIPT MESSAGE: what the script makes of a portal file is bad input.
refused() {
    sed "$1" "$PORTALS/clusters.prt" >bad.prt
    run -1 bsp-vis bad.prt --matrix bad.pbm
    [[ $output == "bad.prt:$2"* ]]
    [ ! -e bad.pbm ]
}

pairs() {
    bsp-stat --json "$1" | jq .visible_pairs
}

@test "every kind of portal file gives the same picture" {
    for kind in quake clusters leaf-list quake3 vhlt; do
        bsp-vis -q "$PORTALS/$kind.prt" --matrix "$kind.pbm"
        assert_row_of_rooms "$kind.pbm"
    done
    sed 1d "$PORTALS/quake.prt" >half-life.prt
    bsp-vis -q half-life.prt --matrix half-life.pbm
    assert_row_of_rooms half-life.pbm
    bsp-vis --json "$PORTALS/quake.prt" -o out.pbm |
        holds '.clusters == 5 and .portals == 4 and .visible_pairs == 19'
    assert_row_of_rooms out.pbm
}

@test "a portal file may be saved as editors save it" {
    { printf '\xef\xbb\xbf' && sed 's/PRT/prt/; s/ /\t /g; s/$/\r\n\r/' "$PORTALS/clusters.prt"; } >ODD.PRT
    bsp-vis -q ODD.PRT -o odd.pbm
    assert_row_of_rooms odd.pbm
}

@test "a damaged portal file is refused at its line" {
    refused '1s/2/9/' "1: error: expected PRT1, PRT2 or PRT1-AM, but found 'PRT9'"
    refused '3s/5/100000/' '3: error: the number of clusters must be'
    refused '6s/^4 1 2/4 1 5/' '6: error: a cluster number must be a whole number from 0 to 4, not 5'
    refused '6s/^4/2/' '6: error: a number of corners must be'
    refused '6s/^4/5/' "6: error: expected '(', but the line ends"
    refused '6s/^4/3/' '6: error: expected the end of the line'
    refused '7s/40/nan/' '7: error: a coordinate is NaN'
    refused '7s/40/4,0/' "7: error: expected a coordinate, but found '4,0'"
    refused '7q' '8: error: expected a number of corners, but the file ends'
    refused '10s/2/1/' '10: error: leaf 1 is already in cluster 0'
    refused '13a 6 -1' '14: error: expected no more than the counts'
}

@test "a level gets a PVS that passes bsp-verify, in both kinds of tree, turned or not" {
    "$SOURCE_DIR/scripts/turn-map" "$TESTDATA/sample.map" >turned.map
    for source in "$TESTDATA/sample.map" turned.map; do
        for tree in solid sector; do
            bsp-build -q --tree=$tree "$source" -o level.bspz
            bsp-vis -q level.bspz
            bsp-verify -q level.bspz
            bsp-stat --json level.bspz | holds '.visible_pairs < 0.7 * .clusters * .clusters'
        done
    done
}

@test "the bytes depend on neither threads, instructions, the tool nor an earlier PVS" {
    build_sample
    bsp-vis -q -j1 sample.bspz -o one.bspz
    bsp-vis -q -j3 --portable sample.bspz -o three.bspz
    cmp one.bspz three.bspz
    bsp-vis -q --fast sample.bspz
    bsp-vis -q sample.bspz
    cmp one.bspz sample.bspz
    build_sample --vis
    cmp one.bspz sample.bspz
}

@test "--fast is looser, still safe, and recorded" {
    build_sample --vis
    bsp-vis -q --fast sample.bspz -o fast.bspz
    (($(pairs fast.bspz) > $(pairs sample.bspz)))
    bsp-verify -q fast.bspz
    bsp-dump --meta fast.bspz | holds '.vis == {fast: true, opaque_liquids: false}'
    bsp-vis -q --thorough fast.bspz -o thorough.bspz
    bsp-dump --meta thorough.bspz | holds '.vis.thorough'
}

@test "liquids are seen through unless asked otherwise" {
    {
        printf '{\n"classname" "worldspawn"\n'
        box -80 -80 -16 80 80 0 rock && box -80 -80 128 80 80 144 rock
        box -80 -80 0 -64 80 128 rock && box 64 -80 0 80 80 128 rock
        box -64 -80 0 64 -64 128 rock && box -64 64 0 64 80 128 rock
        box -64 -64 0 64 64 64 '*water'
        printf '}\n{\n"classname" "info_player_start"\n"origin" "0 0 96"\n}\n'
    } >pool.map
    bsp-build -q --vis pool.map
    echo 'visible 0 0 96 0 0 32' | bsp-query pool.bspz | holds '.visible'
    bsp-vis -q --opaque-liquids pool.bspz
    echo 'visible 0 0 96 0 0 32' | bsp-query pool.bspz | holds '.visible == false'
    bsp-verify -q pool.bspz
    run -2 bsp-vis --opaque-liquids "$PORTALS/quake.prt"
}

@test "a leak is refused, and an unsealed level is not" {
    { printf '{\n"classname" "worldspawn"\n' && box 0 0 0 64 64 64 rock && echo '}'; } >open.map
    bsp-build -q --vis open.map
    bsp-verify -q open.bspz
    bsp-stat --json open.bspz | holds '(.sealed | not) and .visible_pairs > .clusters'

    printf '{\n"classname" "info_player_start"\n"origin" "32 32 96"\n}\n' >>open.map
    bsp-build -q --allow-leak open.map
    cp open.bspz before.bspz
    run -1 bsp-vis open.bspz
    [[ $output == 'open.bspz: error: the map leaks from (32 32 96)'*.pts* ]]
    run -1 bsp-build --allow-leak --vis open.map
    cmp open.bspz before.bspz
}

@test "a run that fails leaves its state, and the next resumes to the same result" {
    build_sample
    bsp-vis -q sample.bspz -o straight.bspz
    run -3 bsp-vis --save-every=0 sample.bspz -o out.bspz --matrix missing/out.pbm
    cp out.bspz.vis-state kept

    run -0 bsp-vis sample.bspz -o out.bspz
    [[ $output == 'out.bspz.vis-state: note: resuming at '* ]]
    cmp out.bspz straight.bspz
    [ ! -e out.bspz.vis-state ]

    cp kept fast.bspz.vis-state
    run -0 bsp-vis --fast sample.bspz -o fast.bspz
    [[ $output == *'starting afresh'* ]]
    (($(pairs fast.bspz) > $(pairs straight.bspz)))
}

@test "a picture never replaces the input or the output" {
    cp "$PORTALS/quake.prt" .
    run -2 bsp-vis quake.prt -o quake.prt
    run -2 bsp-vis quake.prt --matrix quake.prt
    cmp quake.prt "$PORTALS/quake.prt"
    build_sample
    run -2 bsp-vis sample.bspz -o out.bspz --matrix out.bspz
}

@test "bsp-stat's figures agree with the matrix and with bsp-query" {
    build_sample
    bsp-stat --json sample.bspz | holds '.seen == null'
    bsp-vis -q sample.bspz
    bsp-stat --json --top=2 sample.bspz >stat.json
    holds '(.seen.clusters.mean - .visible_pairs / .clusters / .clusters | fabs) < 1e-4 and
        (.seen.faces.worst - .seen.widest[0].faces / .faces | fabs) < 1e-4 and
        .seen.faces.mean < .seen.faces.worst and .seen.widest[0].faces >= .seen.widest[1].faces' <stat.json
    jq -r '.seen.widest[0].at | "locate \(.[0]) \(.[1]) \(.[2])"' stat.json | bsp-query sample.bspz |
        holds ".cluster == $(jq '.seen.widest[0].cluster' stat.json)"
    bsp-stat sample.bspz | grep -q 'widest views'
}

@test "bsp-dump shades what an eye cannot see" {
    build_sample
    eye=$(bsp-dump --json sample.bspz |
        jq -r '[.entities[] | select(.classname == "info_player_start")][0].origin | gsub(" "; ",")')
    run -2 bsp-dump --eye="$eye" -o plan.svg sample.bspz
    bsp-vis -q sample.bspz
    bsp-dump --eye="$eye" -o plan.svg sample.bspz
    grep -q 'class="eye"' plan.svg
    hidden=$(grep 'id="hidden"' plan.svg | tr -cd z | wc -c)
    ((hidden > 0 && hidden < $(grep -c '<title>leaf' plan.svg)))
    run -2 bsp-dump --eye=9999,0,0 -o plan.svg sample.bspz
    run -2 bsp-dump --eye="$eye" sample.bspz
}

@test "real portal files lose no sight line, and are as tight as the reference" {
    need_shared
    for map in dm4 e1m7 lq_e0m1 lqdm7; do
        limit=$(awk -v map=$map '$1 == map { print $8 * 1.015 }' "$SHARED/maps/reference.tsv")
        bsp-vis --json "$SHARED/portals/$map.prt" -o map.pbm | holds ".visible_pairs <= $limit"
        prt-rays "$SHARED/portals/$map.prt" map.pbm 100000 | holds '.lost == 0 and .joined > 10000'
    done
}
