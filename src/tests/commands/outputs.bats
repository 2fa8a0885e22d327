#!/usr/bin/env bats
# How outputs are put in place: all or none, never over a newer file, and with no stale side file.
# shellcheck disable=SC2016 # The dollars are for jq.
load quake

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir work && cd work || return
    zigzag >a.map
}

need_strace() {
    strace -o /dev/null true 2>/dev/null || skip "strace cannot run here"
    export ASAN_OPTIONS=detect_leaks=0:${ASAN_OPTIONS-} # The leak checker cannot run when traced.
}

contents_of_folder() {
    find . -type f ! -name '*.log' -exec cksum {} + | sort -k3
}

# fail_each CALLS COMMAND...: makes each of the command's system calls of that kind fail in turn.
# Every run must fail and change nothing, or else give all that an undisturbed one does.
fail_each() {
    local before after failures=0 n
    before=$(contents_of_folder)
    cp -a . ../saved
    "${@:2}" >/dev/null
    after=$(contents_of_folder)
    [ "$before" != "$after" ]
    for ((n = 1; ; n++)); do
        find . -type f -delete && cp -a ../saved/. .
        if strace -o ../calls -e "trace=$1" -e "inject=$1:error=ENOSPC:when=$n" "${@:2}" &>/dev/null; then
            [ "$(contents_of_folder)" = "$after" ]
        elif [ "$(contents_of_folder)" = "$before" ]; then
            failures=$((failures + 1))
        else # Only the messages were lost.
            grep -q '^write(1,.*INJECTED' ../calls
            [ "$(contents_of_folder)" = "$after" ]
        fi
        grep -q INJECTED ../calls || break
    done
    find . -type f -delete && cp -a ../saved/. . && rm -r ../saved
    ((failures >= 3))
}

@test "a failure at any write, flush or rename leaves every earlier file" {
    need_strace
    room | world_with_player >b.map
    bsp-qbsp b.map a.bsp
    bsp-build -q b.map -o a.obj --depfile a.d
    printf 'QLIT\1\0\0\0' >a.lit
    for calls in write fsync /^rename; do
        fail_each $calls bsp-qbsp -threads 1 a.map
        fail_each $calls bsp-build -q -j1 a.map -o a.obj --depfile a.d
    done
}

@test "a file system that cannot flush is no failure" {
    need_strace
    strace -o /dev/null -e inject=fsync:error=EINVAL bsp-build -q -j1 a.map
    bsp-verify -q a.bspz
}

@test "the temporary files of a killed run are cleared by the next" {
    need_strace
    run strace -o /dev/null -e 'inject=/^rename:signal=KILL' bsp-qbsp -threads 1 a.map
    [[ -n $(find . -name '.bsp-*') && ! -e a.bsp ]]
    touch ".bsp-$$-0" .bsp-notes
    bsp-build -q a.map
    [ "$(echo .bsp-*)" = ".bsp-$$-0 .bsp-notes" ]
}

# Starts bsp-edit on a.bspz, and waits until it has read the level and made one move.
start_edit() {
    mkfifo ../lines ../answers
    bsp-edit a.bspz <../lines >../answers 2>../said &
    exec 7>../lines 8<../answers
    echo 'move crate 1 0 0' >&7
    read -r _ <&8
}

with_crate() {
    box 64 64 0 80 80 16 crate | entity func_group _tb_type _tb_group _tb_name crate _tb_id 1 >>a.map
    bsp-build -q --mobility crate=1 a.map
}

@test "of two edits in place, the one that read an older file fails" {
    with_crate
    start_edit
    echo 'move crate 0 8 0' | bsp-edit a.bspz
    cp a.bspz ../winner.bspz
    exec 7>&-
    local status=0
    wait $! || status=$?
    [[ $status == 3 && $(<../said) == *"changed after it was read"* ]]
    cmp a.bspz ../winner.bspz
}

@test "no racing edit is lost in silence" {
    with_crate
    local runs=() won=0
    for _ in {1..12}; do
        bsp-edit -j1 a.bspz <<<'move crate 0 0 4' &>/dev/null &
        runs+=($!)
    done
    for pid in "${runs[@]}"; do
        if wait "$pid"; then won=$((won + 1)); fi
    done
    ((won > 0))
    [ "$(contents_at a.bspz 72 72 $((4 * won + 1))) $(contents_at a.bspz 72 72 $((4 * won - 1)))" = "solid empty" ]
}

@test "bsp-vis does not write an old level over a fresh build" {
    bsp-qbsp a.map
    mv a.prt ../a.prt
    mkfifo a.prt
    bsp-vis -q a.bsp 2>../said &
    exec 7>a.prt # Returns when bsp-vis has read the .bsp, and waits for the portals.
    room | world_with_player >b.map
    bsp-build -q b.map -o b.bsp
    cp b.bsp a.bsp
    cat ../a.prt >&7
    exec 7>&-
    local status=0
    wait $! || status=$?
    [[ $status == 3 && $(<../said) == *"changed after it was read"* ]]
    cmp a.bsp b.bsp
}

@test "the owner and group are kept, and a dangling link is written through" {
    ln -s ../elsewhere.bspz a.bspz
    bsp-build -q a.map
    [[ -L a.bspz && -s ../elsewhere.bspz ]]
    chown 12345:23456 ../elsewhere.bspz 2>/dev/null || skip "only root may give a file away"
    bsp-build -q a.map
    [ "$(stat -Lc %u:%g a.bspz)" = 12345:23456 ]
}

@test "/dev/stdout takes the output alone, through a pipe and with >>" {
    bsp-build -q a.map
    bsp-build a.map -o /dev/stdout | cmp - a.bspz
    bsp-build --json a.map -o /dev/stdout | cmp - a.bspz
    bsp-export -q a.bspz -o a.bsp
    bsp-export -q a.bspz --format=bsp -o /dev/stdout | cmp - a.bsp
    bsp-render -q a.bspz -o a.png
    bsp-render a.bspz -o /dev/stdout | cmp - a.png
    bsp-vis a.bspz -o /dev/stdout | bsp-verify -q /dev/stdin
    echo first >dumps
    bsp-dump a.bspz -o /dev/stdout >>dumps
    { echo first && bsp-dump a.bspz; } | cmp - dumps
}

@test "whatever writes a .bsp leaves no side file of an earlier one" {
    room | world_with_player >b.map
    bsp-build -q b.map
    bsp-qbsp b.map
    for call in 'bsp-build b.map -o a.bsp' 'bsp-export b.bspz -o a.bsp' 'bsp-vis b.bsp -o a.bsp'; do
        bsp-qbsp a.map
        printf 'QLIT\1\0\0\0' | tee a.lit >a.lux
        read -ra words <<<"$call"
        "${words[@]}"
        [[ ! -e a.prt && ! -e a.lit && ! -e a.lux ]]
    done
}

@test "the light flags of fences are replaced on a repeat, and go with the fences" {
    box 64 64 -128 80 80 16 '{grate' | entity func_detail_fence >>a.map
    bsp-qbsp a.map
    bsp-qbsp a.map
    [ -s a.content.json ]
    zigzag >a.map
    bsp-qbsp a.map
    [ ! -e a.content.json ]
}

@test "a portal file of the same level stays" {
    bsp-build -q a.map
    bsp-export -q a.bspz -o a.prt
    bsp-export -q a.bspz -o a.bsp
    printf 'QLIT\1\0\0\0' >a.lit
    bsp-vis -q a.bsp
    [[ -e a.prt && -e a.lit ]]
}

@test "--format names the kind, for a batch and for any name" {
    cp a.map b.map
    bsp-build -q --format=bsp ./*.map -o deep/er/
    bsp-build -q a.map -o a.bsp
    cmp a.bsp deep/er/b.bsp
    bsp-build -q --format=bsp a.map -o a.tmp
    cmp a.bsp a.tmp

    cp "$TESTDATA/fuzz/doom/doom.wad" in.tmp
    bsp-build -q "$TESTDATA/fuzz/doom/doom.wad" -o d.wad
    for out in out.tmp out.tmp in.tmp; do
        bsp-build -q --format=wad in.tmp -o $out
        cmp d.wad $out
    done
}

@test "two inputs with one output are refused" {
    cp "$TESTDATA/edit/gem.obj" a.obj
    run -2 bsp-build a.map ./a.obj
    [[ $output == *"would both be written"* && ! -e a.bspz ]]
    run -2 bsp-build a.map -o x --depfile ./x
}

@test "bsp-qbsp and bsp-qvis keep a dot in a name" {
    mv a.map my.v2.map
    bsp-qbsp my.v2
    bsp-qvis my.v2
    [[ -s my.v2.bsp && -s my.v2.prt && -s my.v2.log && -s my.v2-vis.log && ! -e my.bsp ]]
}

@test "--json carries each message and the place of a leak" {
    open_room | world_with_player >open.map
    for _ in {1..8}; do point info_player_start '0 0 -136'; done >>a.map
    run -1 --separate-stderr bsp-build -q --json a.map open.map
    holds --slurp '(.[0] | .leak_at == null and (.messages | length) == 8 and
            all(.messages[]; .severity == "warning" and .file == "a.map" and .line > 1))
        and (.[1] | (.leak_at | length) == 3 and
            (.messages[0] | .severity == "error" and (.text | test("^leak"))))' <<<"$output"
}

@test "an export builds a sector tree again with the options that it had" {
    "$SOURCE_DIR/scripts/make-level" 100 >a.map
    cp "$TESTDATA/fuzz/doom/doom.wad" .
    for option in --splitter=first --balance=1; do
        bsp-build -q --tree=sector $option a.map
        bsp-export -q a.bspz -o exported.bsp
        bsp-build -q $option a.map -o direct.bsp
        cmp direct.bsp exported.bsp
    done
    bsp-build -q --splitter=first --level=MAP01 doom.wad
    bsp-export -q doom.bspz -o exported.wad
    bsp-build -q --splitter=first exported.wad -o direct.wad
    cmp direct.wad exported.wad
}
