# What the tests of bsp-build share: small maps, and questions about what they compile to.
# shellcheck disable=SC2016 # The dollars are for jq.
load common

# Walls 16 thick around the space from -128 to 128, but for the east one.
open_room() {
    box -144 -144 -144 144 144 -128 floor
    box -144 -144 128 144 144 144 "${1:-roof}"
    box -144 -144 -128 -128 144 128 wall
    box -128 -144 -128 144 -128 128 wall
    box -128 128 -128 144 144 128 wall
}

room() {
    open_room "$@"
    box 128 -128 -128 144 128 128 wall
}

# entity CLASS [KEY VALUE]...: its brushes come from the standard input.
entity() {
    printf '{\n"classname" "%s"\n' "$1"
    shift
    (($# == 0)) || printf '"%s" "%s"\n' "$@"
    cat
    echo '}'
}

point() {
    entity "$1" origin "$2" "${@:3}" </dev/null
}

# The world's brushes come from the standard input.
world_with_player() {
    entity worldspawn
    point info_player_start '-100 -100 -100'
}

# compile NAME [OPTION]...: builds NAME.map as both kinds of tree, the solid one last, and has
# bsp-verify prove each.
compile() {
    for tree in sector solid; do
        bsp-build -q "$1.map" --tree=$tree "${@:2}"
        bsp-verify -q "$1.bspz"
    done
}

# contents_at FILE X Y Z
contents_at() {
    echo "locate $2 $3 $4" | bsp-query "$1" | jq --raw-output .contents
}

# stat_of FILE KEY
stat_of() {
    bsp-stat --json "$1" | jq ".$2"
}

# area_of FILE MATERIAL: of the world's drawn faces, which must be upright or level.
area_of() {
    bsp-dump --format=json "$1" | jq --arg material "$2" '
        def area: [., .[1:] + .[:1]] | transpose
            | map(.[0] as [$a, $b, $c] | .[1] as [$x, $y, $z]
                  | $b * $z - $c * $y + $c * $x - $a * $z + $a * $y - $b * $x)
            | add / 2 | fabs;
        [.faces[] | select(.material == $material) | .points | area] | add // 0'
}
