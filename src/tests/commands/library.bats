#!/usr/bin/env bats
load common

setup_file() {
    local stage=$BATS_FILE_TMPDIR/stage
    make -C "$BUILD_DIR" DESTDIR="$stage" install-libLTLIBRARIES install-includeHEADERS \
        install-pkgconfigDATA >/dev/null
    PKG_CONFIG_PATH=$(dirname "$(find "$stage" -name bspz.pc)")
    export PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR=$stage LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}
}

@test "the example builds against the installed library and slides through the sample" {
    linking=()
    [ -e "$LD_LIBRARY_PATH/libbspz.so" ] || linking=(--static)
    read -ra compiler <<<"${TEST_CC:-cc}"
    read -ra flags < <(pkg-config --cflags --libs "${linking[@]}" bspz)
    "${compiler[@]}" -Wall -Wextra -Werror "$SOURCE_DIR/src/example/walk.c" "${flags[@]}" -o walk
    bsp-build -q "$TESTDATA/sample.map" -o sample.bspz
    ./walk sample.bspz >path

    # It never sinks in, it is mostly against something, and it keeps moving.
    sed 's/.*/collide & 15.99/' path | bsp-query sample.bspz | jq -se 'length == 400 and all(.hit | not)'
    sed 's/.*/collide & 16.01/' path | bsp-query sample.bspz | jq -se 'map(select(.hit)) | length > 200'
    [ "$(sort -u path | wc -l)" -gt 150 ]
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
