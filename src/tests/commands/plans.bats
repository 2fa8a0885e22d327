#!/usr/bin/env bats
# Plans: segments in JSON or OBJ, which become upright walls.
load scenes

ROOM='{"outline": [[0, 0], [9, 0], [9, 6], [0, 6]]}'

# plan WALL...: writes a.json, whose walls are 3 high.
plan() {
    local IFS=,
    echo "{\"top\": 3, \"walls\": [$*]}" >a.json
}

# The walls of h-plan.json. The argument is a printf format for a vertex, given its x and y.
h_as_obj() {
    # shellcheck disable=SC2046,SC2059
    printf "v $1\n" $(jq '.walls[0].outline[][]' "$TESTDATA/h-plan.json")
    echo "l $(seq -s ' ' 12) 1"
}

# prove FILE: builds a.bspz with every tree and rule.
prove() {
    for tree in sector solid; do for rule in first weights auto; do
        bsp-build -q --tree=$tree --splitter=$rule "$1" -o a.bspz
        bsp-verify -q a.bspz
    done; done
}

build_h() {
    bsp-build -q --tree=sector --splitter=weights "$@" -o h.bspz
    [ "$(stat_of h.bspz 'nodes, .sectors, .faces' | xargs)" = '4 5 14' ]
}

# sees FILE X Y Z X Y Z
sees() {
    echo "visible ${*:2}" | bsp-query "$1" | jq .visible
}

refused() {
    echo "$1" >a.json
    run -1 bsp-build a.json
    [[ $output == *"$2"* ]]
}

@test "the H has 4 nodes, 5 sectors and 14 pieces, as the manual shows them" {
    build_h "$TESTDATA/h-plan.json"
    diff <(bsp-dump h.bspz | tail -n +2) <(grep -A8 '^node 0' "$SOURCE_DIR/man/bsp-trees.7.md")
    bsp-dump -o h.svg h.bspz
    cmp h.svg "$SOURCE_DIR/man/h-plan.svg"
}

@test "the picture numbers the sectors, and its ticks point into them" {
    build_h "$TESTDATA/h-plan.json"
    bsp-dump -o h.svg h.bspz
    [ "$(sed -n '/id="numbers"/,/<.g>/s/.*>leaf \(.*\)<.text>/\1/p' h.svg | xargs)" = '0 1 2 3 4' ]
    # The leftmost tick runs 14 pixels to the right.
    sed -n '/id="facings"/,/<.g>/s/<path d="M\(.*\)".>/\1/p' h.svg | sort -n >ticks
    [ "$(wc -l <ticks)" = 14 ]
    [ "$(awk 'NR == 1 { printf "%.0f %.0f", $3 - $1, $4 - $2 }' ticks)" = '14 0' ]
}

@test "OBJ lines are a plan, whichever axis is up" {
    h_as_obj '%s %s 0' >z.obj
    build_h z.obj
    [ "$(contents_at h.bspz 6 4 1) $(contents_at h.bspz 6 1 1)" = 'empty solid' ]
    h_as_obj '%s 5 -%s' >y.obj
    build_h y.obj --up=z
    [ "$(contents_at h.bspz 6 6 -4) $(contents_at h.bspz 6 6 -1)" = 'empty solid' ]
    prove y.obj
}

@test "no sight passes over or under the walls" {
    for tree in sector solid; do
        bsp-build -q --tree=$tree --splitter=weights "$TESTDATA/h-plan.json" -o h.bspz
        bsp-vis -q h.bspz
        bsp-verify -q h.bspz
        [ "$(sees h.bspz 2 1 1 10 1 1) $(sees h.bspz 2 1 1 10 8 1)" = 'false true' ]
    done
}

@test "sight passes over a low wall, and not through a full one" {
    for case in '1 true' '3 false'; do
        plan "$ROOM" "{\"line\": [[4, 0], [4, 6], [4, 0]], \"top\": ${case% *}}"
        prove a.json
        bsp-vis -q a.bspz
        [ "$(sees a.bspz 1 1 2 8 1 2)" = "${case#* }" ]
    done
}

@test "a clockwise outline is a pillar, and a line is a sheet" {
    plan "$ROOM" '{"outline": [[4, 2], [4, 3], [5, 3.5], [5, 2], [4, 2]], "material": "oak"}' \
        '{"line": [[7, 1], [8, 4]]}'
    prove a.json
    [ "$(contents_at a.bspz 4.5 2.5 1) $(contents_at a.bspz 8 2 1)" = 'solid empty' ]
    [ "$(stat_of a.bspz 'sealed, .materials' | xargs)" = 'true 2' ]
    plan '{"line": [[0, 0], [9, 0], [9, 6], [0, 6]]}'
    prove a.json
    [ "$(stat_of a.bspz sealed) $(contents_at a.bspz 4 -1 1)" = 'false empty' ]
}

@test "outlines that cross at odd angles verify" {
    plan "$ROOM" '{"outline": [[7, 1], [13.1, 2.3], [11.7, 9.9]]}' \
        '{"outline": [[1, 1], [2.3, 7], [3.1, 0.7]]}' '{"line": [[5, 5], [6, 1]], "bottom": 1}'
    prove a.json
}

@test "a byte order mark and CRLF change nothing" {
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$TESTDATA/h-plan.json"; } >H.JSON
    build_h H.JSON
}

@test "a fault in JSON is named by its path" {
    refused '[]' 'the plan: expected an object'
    refused '{}' 'walls: missing; expected an array'
    refused '{"walls": []}' 'the plan has no walls'
    refused "{\"walls\": [$ROOM, {}]}" 'walls[1]: expected either "line" or "outline"'
    refused '{"walls": [{"outline": [[0, 0], [1, 1]]}]}' 'walls[0].outline: expected three points'
    refused '{"walls": [{"line": [[0, 0], [1, 1, 1]]}]}' 'walls[0].line[1]: expected a point'
    refused '{"walls": [{"line": [[0, "0"], [1, 1]]}]}' 'walls[0].line[0][1]: expected a number'
    refused '{"walls": [{"line": [[0, 0], [1e19, 1]]}]}' 'walls[0].line[1][0]: expected a number'
    refused "{\"top\": -1, \"walls\": [$ROOM]}" 'the plan: expected a top above the bottom'
    refused $'{"walls": [\n,]}' 'a.json:2: error: bad JSON'
    [ ! -e a.bspz ]
}

@test "a misspelt key gets a warning, and a null is no value" {
    plan "$ROOM" '{"line": [[1, 1], [2, 2]], "Top": 1, "outline": null, "bottom": null}'
    run -0 bsp-build a.json
    [[ $output == *'walls[1].Top: ignoring an unknown key'* ]]
}
