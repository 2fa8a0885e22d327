# Loaded by every command test. The tools are on the PATH, and each test starts in an empty folder.
# shellcheck disable=SC2034
bats_require_minimum_version 1.5.0

TESTDATA=$SOURCE_DIR/testdata
SHARED=${BSP_SHARED:-$SOURCE_DIR/../shared}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Real maps are not ours to ship, so the tests that use them skip when they are absent.
need_shared() {
    [ -d "$SHARED/maps" ] || skip "no real inputs at $SHARED"
}

# holds FILTER [JQ_ARGUMENT]...: the filter is true of the JSON on the standard input.
holds() {
    jq --exit-status "$@" >/dev/null
}

# box X0 Y0 Z0 X1 Y1 Z1 MATERIAL
box() {
    echo '{'
    printf "( %s ) ( %s ) ( %s ) $7 0 0 0 1 1\n" \
        "$1 0 0" "$1 1 0" "$1 0 1" "$4 0 0" "$4 0 1" "$4 1 0" \
        "0 $2 0" "0 $2 1" "1 $2 0" "0 $5 0" "1 $5 0" "0 $5 1" \
        "0 0 $3" "1 0 $3" "0 1 $3" "0 0 $6" "0 1 $6" "1 0 $6"
    echo '}'
}
