#!/usr/bin/env bats
# The small inputs of testdata/cases, modelled on public bug reports against other compilers.
#
# expected.json gives, for each case: `exit`, the status of bsp-build; `stderr`, a regular expression
# that its messages match; `ask`, pairs of a bsp-query line and fields of its answer; `materials`
# that occur on faces; and `same_stat_as`, another case and the bsp-stat keys that must equal its own.
# shellcheck disable=SC2016 # The dollars are for jq.
# shellcheck disable=SC2030,SC2031 # check_case reads the status of its own run.
load scenes

# check_case NAME [OPTION]...
check_case() {
    local name=$1 expected
    expected=$(jq --arg name "$name" '.[$name]' "$TESTDATA/cases/expected.json")
    run --separate-stderr bsp-build --vis "$TESTDATA/cases/$name.map" -o "$name.bspz" "${@:2}"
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
    for tree in solid sector; do
        for name in $(jq --raw-output 'keys_unsorted[]' "$TESTDATA/cases/expected.json"); do
            echo "$name, $tree"
            check_case "$name" --tree=$tree
        done
    done
}

@test "the H-shaped room has 4 nodes, 5 sectors and 14 faces" {
    bsp-build -q --tree=sector --splitter=weights "$TESTDATA/cases/h-room.obj" -o h.bspz
    bsp-verify -q h.bspz
    bsp-stat --json h.bspz | holds '[.nodes, .sectors, .faces] == [4, 5, 14]'
}
