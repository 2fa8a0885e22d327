# What the tests of bsp-edit share.
# shellcheck disable=SC2016 # The dollars are for jq.
load scenes

# group NAME ID PARENT_ID MOBILITY: its brushes come from the standard input.
group() {
    entity func_group _tb_type _tb_group _tb_name "$1" _tb_id "$2" _tb_group "$3" _mobility "$4"
}

# Compiles level.bspz from a room and the groups on the standard input.
furnish() {
    {
        room | world_with_player
        cat
    } >level.map
    bsp-build -q level.map "$@"
}

furnish_sample() {
    bsp-build -q "$TESTDATA/sample.map" -o level.bspz --mobility table=1 --mobility jug=1 \
        --mobility crates=1 --mobility barrel=2 "$@"
}

# edit LINE...: changes level.bspz, which must then verify. The answers go to the file 'answers'.
edit() {
    printf '%s\n' "$@" | bsp-edit level.bspz >answers
    bsp-verify -q level.bspz
}

# objects_hold FILTER: true of level.bspz's objects, by name.
objects_hold() {
    bsp-stat --json level.bspz | holds ".objects | INDEX(.name) | $1"
}

# shell X0 Y0 Z0 X1 Y1 Z1: a closed OBJ box. It faces inward if the corners are swapped.
shell() {
    printf 'v %s\n' "$1 $2 $3" "$4 $2 $3" "$4 $5 $3" "$1 $5 $3" \
        "$1 $2 $6" "$4 $2 $6" "$4 $5 $6" "$1 $5 $6"
    printf 'f %s\n' '-8 -5 -6 -7' '-4 -3 -2 -1' '-8 -7 -3 -4' '-7 -6 -2 -3' '-6 -5 -1 -2' \
        '-5 -8 -4 -1'
}
