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
