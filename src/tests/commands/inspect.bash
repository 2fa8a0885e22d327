# What the tests of bsp-stat and bsp-dump share.
load common

# holds FILTER [JQ_ARGUMENT]...: the filter is true of the JSON on the standard input.
holds() {
    jq --exit-status "$@" >/dev/null
}

build_sample() {
    bsp-build -q "$TESTDATA/sample.map" -o sample.bspz "$@"
}

# build_ball FACES [OPTION]...: its tree is a chain.
build_ball() {
    "$SOURCE_DIR/scripts/make-convex" "$@" >ball.obj
    bsp-build -q ball.obj
}

# Six brushes around one empty box.
write_room() {
    "$SOURCE_DIR/scripts/make-level" 6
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
