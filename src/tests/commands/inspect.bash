# What the tests of bsp-stat and bsp-dump share.
load common

build_sample() {
    bsp-build -q "$TESTDATA/sample.map" -o sample.bspz "$@"
}

# build_ball FACES [OPTION]...: its tree is a chain.
build_ball() {
    "$SOURCE_DIR/scripts/make-convex" "$@" >ball.obj
    bsp-build -q --splitter=first ball.obj
}

# Six brushes around one empty box.
write_room() {
    "$SOURCE_DIR/scripts/make-level" 6
}

# The room and a door, with markup, a terminal escape and a coloured glyph in the names.
build_odd_names() {
    ODD=$'a<b>&amp;\\\e[31m\xe1'
    {
        write_room
        printf '{\n"classname" "%s"\n' "$ODD"
        box 64 64 64 96 96 96 $'<&\xe1'
        echo '}'
    } >"$ODD\".map"
    bsp-build -q "$ODD\".map" -o odd.bspz
}
