#!/usr/bin/env bats
# libbspz as it is installed: its header, its symbols, and the example built against it.
load common

setup_file() {
    local stage=$BATS_FILE_TMPDIR/stage
    make -C "$BUILD_DIR" DESTDIR="$stage" install-libLTLIBRARIES install-includeHEADERS \
        install-pkgconfigDATA >/dev/null
    PKG_CONFIG_PATH=$(dirname "$(find "$stage" -name bspz.pc)")
    export PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR=$stage LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}
}

# build SOURCE PROGRAM: against the installed library.
build() {
    local linking=() compiler flags
    [ -e "$LD_LIBRARY_PATH/libbspz.so" ] || linking=(--static)
    read -ra compiler <<<"${TEST_CC:-cc}"
    read -ra flags < <(pkg-config --cflags --libs "${linking[@]}" bspz)
    "${compiler[@]}" -Wall -Wextra -Werror "$1" "${flags[@]}" -o "$2"
}

# compiler_symbols PROGRAM: its functions that come from a library of the compiler.
compiler_symbols() {
    comm -12 <(functions_in "$1") \
        <(functions_in --extern-only "$BUILD_DIR"/.libs/lib{dynamic,formats,pipeline,targets,tree,vis}.a)
}

functions_in() {
    nm --defined-only "$@" | awk '$2 ~ /[Tt]/ && $3 ~ /^bsp_/ { print $3 }' | sort -u
}

@test "the example of release 0.1 builds unchanged, and slides through the sample" {
    build "$TESTDATA/library/walk-0.1.c" walk
    bsp-build -q "$TESTDATA/sample.map" -o sample.bspz
    ./walk sample.bspz >path

    # It never sinks in, it is mostly against something, and it keeps moving.
    sed 's/.*/collide & 15.99/' path | bsp-query sample.bspz | jq -se 'length == 400 and all(.hit | not)'
    sed 's/.*/collide & 16.01/' path | bsp-query sample.bspz | jq -se 'map(select(.hit)) | length > 200'
    [ "$(sort -u path | wc -l)" -gt 150 ]
}

@test "the example plays its level" {
    build "$SOURCE_DIR/src/example/game.c" game
    bsp-build -q "$SOURCE_DIR/src/example/game.map" -o game.bspz
    ./game game.bspz | diff - <(printf '%s\n' 'the player steps up to '{16,32,48} \
        'the door gate opens' 'the crate meets a clip brush' 'the player ends at 960 64 28')
}

@test "no walker in floats sticks, escapes or passes a clip brush" {
    for map in sample faults/maps/clip-wall; do
        bsp-build -q "$TESTDATA/$map.map" -o a.bspz
        walkers a.bspz 10 1800 >result
        holds '.stuck + .escaped + .in_clip == 0 and .frames == 36000 and .distance > .frames' <result
    done
    holds '.clip_contacts > 100' <result
}

@test "a program that only opens and queries, linked statically, holds none of the compiler" {
    [ ! -e "$LD_LIBRARY_PATH/libbspz.so" ] || skip "the library is shared"
    build "$TESTDATA/library/query-only.c" query
    bsp-build -q "$TESTDATA/sample.map" -o sample.bspz
    [ "$(./query sample.bspz)" = hit ]
    compiler_symbols query | diff /dev/null -

    printf '#include <bspz.h>\nint main(void) { return bspz_compile("a", "b", 0, 0); }' >compile.c
    build compile.c compile
    [ "$(compiler_symbols compile | wc -l)" -gt 100 ]
}

@test "the header compiles as C++" {
    command -v c++ || skip "no C++ compiler"
    read -ra flags < <(pkg-config --cflags bspz)
    c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror "${flags[@]}" -c -x c++ - -o main.o \
        <<<$'#include <bspz.h>\nint main() { bspz_close(nullptr); }'
    nm main.o | grep -q ' bspz_close$'
}

@test "the shared library exports its header and needs only zlib and jansson" {
    library=$LD_LIBRARY_PATH/libbspz.so
    [ -e "$library" ] || skip "no shared library"
    diff <(nm -D --defined-only "$library" | cut -d' ' -f3 | sort) \
        <(grep -oP '^\w.*\Kbspz_\w+(?=\()' "$SOURCE_DIR/src/include/bspz.h" | sort)
    objdump -p "$library" | grep NEEDED >needed
    run -1 grep -Ev ' (lib(c|m|pthread|z|jansson)\.so|ld-)' needed
}
