#!/usr/bin/env bats
# The Windows programs under Wine, against the native ones. scripts/check-windows runs this.
# shellcheck disable=SC1003 # The backslashes are those of Windows paths.
load quake

setup() {
    [ -n "${WINDOWS_TOOLS-}" ] || skip "scripts/check-windows runs this"
    mkdir "$BATS_TEST_TMPDIR/Żółta łódź" && cd "$BATS_TEST_TMPDIR/Żółta łódź" || return
    zigzag >a.map
}

win() {
    wine "$WINDOWS_TOOLS/$1.exe" "${@:2}"
}

native() {
    "$@"
}

# compile_all RUNNER MAP: every stage, in a folder named after the runner.
compile_all() {
    local textures=$SHARED/textures
    mkdir -p "$1" && cd "$1" || return
    cp "$2" 'mój poziom.map'
    cp "$TESTDATA/sample.wad" .
    $1 bsp-build -q --vis 'mój poziom.map'
    $1 bsp-verify -q 'mój poziom.bspz'
    $1 bsp-qbsp -nolog -wadpath "$textures" 'mój poziom' >/dev/null
    $1 bsp-qvis -nolog 'mój poziom' >/dev/null
    $1 bsp-light -nolog -bounce -dirt 'mój poziom' &>/dev/null
    $1 bsp-verify -q 'mój poziom.bsp' --source 'mój poziom.map'
    $1 bsp-dump 'mój poziom.bsp' -o page.html
    $1 bsp-dump 'mój poziom.bspz' --json >tree.json
    $1 bsp-dump 'mój poziom.bspz' -o plan.svg
    $1 bsp-export -q 'mój poziom.bspz' -o mesh.obj
    $1 bsp-stat --json 'mój poziom.bspz' >statistics.json
    cd ..
}

same_bytes() {
    compile_all native "$1"
    compile_all win "$1"
    diff --brief --recursive native win
}

@test "the sample level compiles to the same bytes" {
    same_bytes "$TESTDATA/sample.map"
}

@test "so do real maps" {
    need_shared
    for map in id1/dm4 id1/e1m7 librequake/lq_e0m1; do
        same_bytes "$SHARED/maps/$map.map"
    done
}

@test "so do a mesh and a Doom level" {
    cp "$TESTDATA/import/features.gltf" "$TESTDATA/fuzz/doom/doom.wad" .
    for runner in native win; do
        $runner bsp-build -q --vis features.gltf doom.wad -o $runner
    done
    diff --brief --recursive native win
}

@test "paths may have a drive, backslashes and wildcards" {
    bsp-build -q a.map
    mkdir maps && cp a.map maps/b.map && cp a.map maps/c.map
    win bsp-build -q "Z:${PWD//\//\\}\\a.map" -o 'out\deep\'
    cmp a.bspz out/deep/a.bspz
    win bsp-build -q 'maps\*.map'
    [[ -s maps/b.bspz && -s maps/c.bspz ]]
    run -2 win bsp-build a.map '.\A.MAP'
}

@test "pipes are binary" {
    bsp-build -q a.map
    win bsp-build a.map -o /dev/stdout | cmp - a.bspz
    win bsp-verify -q /dev/stdin < <(cat a.bspz)
    cmp <(echo 'locate 0 0 0' | win bsp-query a.bspz) <(echo 'locate 0 0 0' | bsp-query a.bspz)
}

@test "a file that the engine holds open gets a clear message, and nothing changes" {
    cat >hold.c <<'END'
#include <stdio.h>
int main(void) { puts(fopen("a.bsp", "rb") ? "open" : "failed"); fflush(stdout); return getchar() != EOF; }
END
    x86_64-w64-mingw32-gcc-win32 hold.c -o hold.exe
    bsp-qbsp -nolog a.map
    cksum a.{bsp,prt} >before
    room | world_with_player >a.map
    coproc wine hold.exe
    read -r _ <&"${COPROC[0]}"
    run -1 win bsp-qbsp -nolog a.map
    [[ $output == *"a.bsp: error: cannot write: another program"* ]]
    cksum a.{bsp,prt} | diff before -
    local input=${COPROC[1]}
    exec {input}>&-
    wait
    win bsp-qbsp -nolog a.map
    [ -z "$(find . -name '.bsp-*')" ]
}

@test "Ctrl-C leaves every output whole and no temporary file" {
    for i in {1..300}; do ln a.map "$i.map"; done
    set -m # Or the shell would have a job in the background ignore the interrupt.
    wine "$WINDOWS_TOOLS/bsp-build.exe" -q ./*.map -o out &
    until [ -e out/1.bspz ] || ! kill -0 $!; do :; done
    kill -INT $!
    # Rarely Wine deadlocks on a lock of its own while it kills the threads. Then the program has
    # asked to end, and its first thread is a zombie.
    timeout 20 tail --pid=$! --sleep-interval=0.1 -f /dev/null || {
        local state
        read -r _ _ state _ <"/proc/$!/stat"
        kill -KILL $!
        [ "$state" = Z ]
    }
    run ! wait $!
    wait
    [[ -z $(find out -type f ! -name '*.bspz') && ! -e out/a.bspz ]]
    bsp-verify -q out/*.bspz
}

@test "the example builds against the library, and runs" {
    cp "$WINDOWS_TOOLS"/libbspz/* .
    x86_64-w64-mingw32-gcc-win32 -std=c11 -I. game.c -L. -lbspz -o game.exe
    bsp-build -q --vis game.map -o level.bspz
    wine game.exe level.bspz | grep 'ends at 960 64 28'
}
