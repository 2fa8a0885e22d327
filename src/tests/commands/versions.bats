#!/usr/bin/env bats
# Files of every version of .bspz open, verify and answer as they did when they were written.
load common

VERSIONS=$TESTDATA/versions

rounded() {
    jq --compact-output 'walk(if type == "number" then (. * 1e4 | round) / 1e4 + 0 else . end)'
}

# answers_as_recorded FILE NAME: keys that later releases add to an answer do not count.
answers_as_recorded() {
    rounded <"$VERSIONS/$2.answers" >recorded
    bsp-query "$1" <"$VERSIONS/questions" | rounded >given
    [ "$(wc -l <given)" = "$(wc -l <recorded)" ]
    jq --null-input --exit-status --slurpfile recorded recorded --slurpfile given given \
        '[$recorded, $given] | transpose | all(.[1] + .[0] == .[1])'
}

@test "each stored file verifies, and answers as its release did" {
    local count=0 file
    for file in "$VERSIONS"/*.bspz; do
        bsp-verify -q "$file"
        answers_as_recorded "$file" "$(basename "$file" .bspz)"
        count=$((count + 1))
    done
    ((count >= 7))
}

@test "a version 1 file that is rewritten becomes version 2, and still verifies" {
    cp "$VERSIONS/1-solid.bspz" a.bspz
    chmod u+w a.bspz
    [ "$(od -An -tu1 -j8 -N1 a.bspz)" -eq 1 ]
    bsp-vis -q a.bspz
    [ "$(od -An -tu1 -j8 -N1 a.bspz)" -eq 2 ]
    bsp-verify -q a.bspz
    answers_as_recorded a.bspz 1-solid
}

@test "a version 1 file is edited by its own rules" {
    bsp-edit -q "$VERSIONS/1-mobile.bspz" -o a.bspz <<<'move crate 8 0 0'
    bsp-verify -q a.bspz
    bsp-edit -q "$VERSIONS/1-solid.bspz" -o b.bspz <<<'move #0 0 0 0'
    bsp-verify -q b.bspz
    answers_as_recorded b.bspz 1-solid
}

@test "a version 1 Doom level is exported again" {
    bsp-export -q "$VERSIONS/1-doom.bspz" -o a.wad
    bsp-build -q a.wad -o a.bspz
    answers_as_recorded a.bspz 1-doom
}
