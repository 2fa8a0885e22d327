#!/usr/bin/env bats
# One level of a WAD, compiled as a plan.
load scenes

FREEDOOM=/usr/share/games/doom/freedoom2.wad

# line FROM TO FRONT_SECTOR [BACK_SECTOR]: side n faces into sector n.
line() {
    echo "linedef { v1 = $1; v2 = $2; sidefront = $3; ${4:+sideback = $4;} }"
}

# A U: two arms, sectors 0 and 2, that stand on the corridor, sector 1.
u_level() {
    echo 'namespace = "zdoom"; thing { x = 32.0; y = 200.0; type = 1; angle = 270; }'
    printf 'vertex { x = %s.0; y = %s.0; }\n' 0 0 0 64 0 256 64 256 64 64 \
        192 64 192 256 256 256 256 64 256 0
    printf 'sidedef { sector = %s; texturemiddle = "BRICK"; }\n' 0 1 2
    printf 'sector { heightfloor = %s; heightceiling = %s; }\n' 0 128 -16 96 8 72
    local from=0
    for sector in 1 0 0 0 1 2 2 2 1 1; do
        line $from $(((from + 1) % 10)) $sector
        from=$((from + 1))
    done
    line 1 4 1 0
    line 8 5 2 1
}

u32() {
    printf '%b' "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8)) 0 0)"
}

# Wraps the UDMF text on the standard input as a.wad, whose one level is MAP01.
make_wad() {
    cat >textmap
    local size
    size=$(wc -c <textmap)
    {
        printf PWAD && u32 3 && u32 $((12 + size)) && cat textmap
        u32 12 && u32 0 && printf 'MAP01\0\0\0'
        u32 12 && u32 "$size" && printf 'TEXTMAP\0'
        u32 12 && u32 0 && printf 'ENDMAP\0\0'
    } >a.wad
}

# regions_at [X Y]...
regions_at() {
    printf 'locate %s %s 0\n' "$@" | bsp-query a.bspz | jq .region | xargs
}

@test "locate gives the sector, with every tree and rule" {
    u_level | make_wad
    for tree in sector solid; do for rule in first weights auto; do
        bsp-build -q --tree=$tree --splitter=$rule a.wad -o a.bspz
        bsp-verify -q a.bspz
        [ "$(regions_at 32 65 32 63 128 32 224 63 224 65 128 128)" = '0 1 1 1 2 null' ]
    done; done
}

@test "walls stop sight and movement, and two-sided lines stop neither" {
    u_level | make_wad
    bsp-build -q --vis a.wad --level=map01 -o a.bspz
    bsp-verify -q a.bspz
    printf '%s\n' 'visible 32 200 0 32 32 0' 'visible 32 200 0 224 200 0' \
        'trace 32 200 120 32 32 120' 'trace 32 200 -10 96 200 -10' | bsp-query a.bspz |
        holds --slurp '.[0].visible and (.[1].visible | not) and (.[2].hit | not) and .[3].hit'
}

@test "a gap in the walls is closed, with a warning" {
    u_level | grep -v 'v1 = 2;' | make_wad
    run -0 bsp-build a.wad -o a.bspz
    [[ $output == *'closed a gap in the walls from (64 256) to (0 256)'* ]]
    bsp-verify -q a.bspz
    [ "$(regions_at 32 250 32 260)" = '0 null' ]
}

@test "bsp-export writes the WAD that bsp-build would" {
    u_level | make_wad
    bsp-build -q a.wad -o a.bspz
    bsp-export -q --compress a.bspz -o exported.wad
    bsp-build -q --compress a.wad -o built.wad
    cmp exported.wad built.wad

    bsp-vis -q a.bspz
    bsp-export -q a.bspz -o exported.wad
    bsp-build -q --reject a.wad -o built.wad
    cmp exported.wad built.wad

    bsp-build -q "$SOURCE_DIR/testdata/h-plan.json" -o plan.bspz
    run -1 bsp-export plan.bspz -o plan.wad
    [[ $output == *'only a level that was compiled from a WAD'* ]]
    [ ! -e plan.wad ]
}

@test "a level of Freedoom verifies and is drawn" {
    [ -f $FREEDOOM ] || skip "Freedoom is not installed"
    run -2 bsp-build $FREEDOOM -o a.bspz
    [[ $output == *--level=MAP01* ]]
    bsp-build -q --vis $FREEDOOM --level=MAP01 -o a.bspz
    bsp-verify -q a.bspz
    [ "$(stat_of a.bspz sealed)" = true ]
    bsp-dump --json a.bspz | holds '.entities[0].message == "MAP01"'
    start=$(bsp-dump --json a.bspz | jq --raw-output '.entities[1].origin')
    echo "locate $start" | bsp-query a.bspz | holds '.contents == "empty"'
    bsp-render -q a.bspz -o a.png
}
