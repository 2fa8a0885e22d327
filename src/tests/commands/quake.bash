# What the tests of Quake's files share.
load scenes

lumps() {
    "$SOURCE_DIR/src/tests/quake/lumps.py" "$@"
}

geometry() {
    PYTHONDONTWRITEBYTECODE=1 "$SOURCE_DIR/src/tests/quake/geometry.py" "$@"
}

# qbsp_fault NAME [FLAG]...: a map of testdata/faults into NAME.bsp.
qbsp_fault() {
    bsp-qbsp "${@:2}" "$TESTDATA/faults/maps/$1.map" "$1.bsp"
}

# bsp_holds FILE FILTER
bsp_holds() {
    lumps show "$1" | holds "$2"
}

# play NAME [OPTION]...: NAME.map into NAME.bsp, which is then tried against the level.
play() {
    bsp-build -q "$1.map" "${@:2}"
    bsp-export -q "$1.bspz" -o "$1.bsp"
    quake-play "$1.bsp"
}

# A room with two screens, so that its ends cannot see each other. Arguments go to worldspawn.
zigzag() {
    {
        room
        box -48 -128 -128 -32 96 128 wall
        box 32 -96 -128 48 128 128 wall
    } | entity worldspawn "$@"
    point info_player_start '-100 -100 -100'
}
