#!/usr/bin/env bats
# bsp-query: its questions, its answers and its errors.
load common

# An empty cube from 0 to 8 each way, in solid.
room() {
    printf 'v %s\n' '0 0 0' '8 0 0' '8 8 0' '0 8 0' '0 0 8' '8 0 8' '8 8 8' '0 8 8' >room.obj
    printf 'f %s\n' '1 2 3 4' '8 7 6 5' '1 5 6 2' '2 6 7 3' '3 7 8 4' '4 8 5 1' >>room.obj
    bsp-build -q "$@" room.obj
}

# Usage: holds LEVEL QUESTION JQ_CONDITION
holds() {
    bsp-query "$1" <<<"$2" | tee /dev/stderr | jq -e "$3"
}

@test "every question has its answer in both kinds of tree" {
    for tree in solid sector; do
        room --tree=$tree
        holds room.bspz 'locate 4 4 4' '.contents == "empty" and .cluster == 0'
        holds room.bspz 'locate 4 4 9' '.contents == "solid" and .cluster == null'
        holds room.bspz 'visible 1 1 1 7 7 7' '.visible'
        holds room.bspz 'trace 1 1 1 7 7 7' '. == {hit: false, fraction: 1}'
        holds room.bspz 'trace 4 4 4 4 4 12' '.fraction == 0.5 and .normal == [0, 0, -1]'
        holds room.bspz 'trace 4 4 4 4 4 12 2' '.fraction == 0.25 and .stuck == false'
        holds room.bspz 'trace 2 2 1 6 6 1 1' '.hit == false'
        holds room.bspz 'trace 4 4 8 4 4 4' '.hit == false'
        holds room.bspz 'trace 4 4 9 4 4 4' '.fraction == 0 and .stuck'
        holds room.bspz 'collide 4 4 4 4' '.hit == false'
        holds room.bspz 'collide 1 4 4 3' '.depth == 2 and .normal == [1, 0, 0]'
        holds room.bspz 'collide -1 4 4 3' '.depth == 4 and .normal == [1, 0, 0]'
        holds room.bspz 'order 4 4 4' '.faces | sort == [range(6)]'
        holds room.bspz 'order 4 4 9' '.faces | length == 5'
        holds room.bspz 'view 4 4 4 8 4 4 60' '.faces | length == 1'
    done
}

@test "face numbers are those of bsp-dump" {
    room
    face=$(bsp-query room.bspz <<<'trace 4 4 4 4 12 4' | jq .face)
    bsp-dump --format=json room.bspz | jq -e ".faces[$face].points | all(.[1] == 8)"
}

@test "a bad line gets an error and the run goes on" {
    room
    printf '%s\n' 'hello' '' 'locate 1 2' 'locate 1 2 3 4' 'locate 1 2 nan' 'locate 1 2 1e999' \
        'locate 1,5 2 3' 'collide 1 2 3 -1' 'view 1 1 1 1 1 1 90' 'view 1 1 1 2 2 2 180' \
        $'\xff\e[2J' >questions
    printf 'locate\0 1 2 3\n\xef\xbb\xbfLocate\t4 4  4\r\nlocate 4 4 4' >>questions
    bsp-query room.bspz <questions >answers
    jq -se 'map(has("error")) == [range(12) | true] + [false, false]' answers
}

@test "an empty line, and lines that end in a bare carriage return, get their causes" {
    room
    printf ' \nlocate 4 4 4\rlocate 5 5 5\r' | bsp-query room.bspz >answers
    holds -s '(.[0].error | contains("empty")) and (.[1].error | contains("carriage return"))' <answers
}

@test "each answer is flushed before the next question comes" {
    room
    coproc bsp-query room.bspz 3>&-
    echo 'locate 4 4 4' >&"${COPROC[1]}"
    read -r -t 60 answer <&"${COPROC[0]}"
    kill "$COPROC_PID"
    [[ $answer == *empty* ]]
}

@test "a damaged file, a missing model and a full disk have their statuses" {
    room
    head -c 200 room.bspz >cut.bspz
    run -1 bsp-query cut.bspz </dev/null
    run -2 bsp-query --model=1 room.bspz </dev/null
    run -3 sh -c 'echo locate 1 1 1 | bsp-query room.bspz >/dev/full'
}

@test "a tree 10,000 deep answers on a small stack" {
    "$SOURCE_DIR/scripts/make-convex" 10002 --inward >ball.obj
    bsp-build -q --splitter=first ball.obj
    bsp-stat --json ball.bspz | jq -e '.depth_max >= 10000'
    ulimit -s 256
    printf '%s\n' 'locate 0 0 0' 'visible 0 0 0 9 9 9' 'trace 0 0 0 0 0 2e6' \
        'trace 0 0 0 0 0 2e6 5e5' 'collide 0 0 9e5 2e5' 'order 0 0 0' 'view 0 0 0 1 0 0 90' |
        bsp-query ball.bspz >answers
    jq -se '.[0].contents == "empty" and .[1].visible and (.[2].fraction * 100 | round) == 50 and
        (.[3].fraction * 100 | round) == 25 and (.[4].depth / 1e4 | round) == 10 and
        (.[5].faces | length) >= 10000 and (.[6].faces | length / 500 | floor) == 3' answers
    bsp-render -q ball.bspz --width=64 --height=64
}

@test "the queries agree with brute force on real maps" {
    need_shared
    [ -x "$BUILD_DIR/test-trace" ] || skip "the unit tests are not built"
    for level in solid:id1/e1m1 sector:id1/dm4 sector:librequake/lqdm1; do
        bsp-build -q --vis --tree="${level%:*}" "$SHARED/maps/${level#*:}.map" -o level.bspz
        TEST_LEVEL=level.bspz test-trace
        TEST_LEVEL=level.bspz test-order
    done
}

@test "--mask says what blocks, clip brushes included" {
    bsp-build -q "$TESTDATA/faults/maps/clip-wall.map" -o clip.bspz
    printf '%s\n' 'trace 56 64 32 456 64 32 16' 'collide 250 64 32 8' >questions
    bsp-query clip.bspz <questions | holds -s 'all(.hit | not)'
    for mask in solid,clip playerclip; do
        bsp-query --mask=$mask clip.bspz <questions | holds -s '.[0].fraction == 0.46 and .[1].depth == 2'
    done
    echo 'trace 300 960 128 300 960 0' | bsp-query --mask=water clip.bspz | holds '.fraction == 0.5'
    run -2 bsp-query --mask=solid,glass clip.bspz
}
