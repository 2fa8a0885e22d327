#!/usr/bin/env bats
# bsp-build as a node builder. doom.py reads what it writes as an engine would.
load common

doom() {
    python3 "$BATS_TEST_DIRNAME/doom.py" "$@"
}

# rebuilt SHAPE DIALECT [OPTION]...: prints the facts about the level, having checked it.
rebuilt() {
    doom write "$1" "$2" >in.wad
    bsp-build -q in.wad -o out.wad "${@:3}"
    doom check in.wad out.wad
}

@test "every rule and dialect gives sound nodes" {
    for rule in auto weights first; do
        rebuilt 6 doom --splitter=$rule | holds '.format == "vanilla"'
    done
    rebuilt 6 hexen | holds '.format == "vanilla"'
    rebuilt 6 udmf | holds '.format == "XGL3" and .unpaired == 0'
}

@test "each format can be asked for" {
    rebuilt 6 doom --nodes=extended | holds '.format == "XNOD"'
    rebuilt 6 doom --compress | holds '.format == "ZNOD"'
    rebuilt 6 doom --nodes=gl | holds '.format == "XGLN" and .unpaired == 0'
    rebuilt 6 hexen --nodes=gl --compress | holds '.format == "ZGLN"'
}

@test "a level past vanilla's limits gets extended nodes, with a warning" {
    doom write 84 doom >in.wad
    run -0 bsp-build in.wad -o out.wad
    [[ $output == *"MAP01: writing extended nodes"*"32767 segs"* ]]
    grep -q XNOD out.wad
}

@test "a level may span the whole 16-bit range" {
    rebuilt vast doom | holds '.segs >= 10'
    doom locate out.wad 0 4000 | holds '.sector == 1'
    doom locate out.wad 32760 -32760 | holds '.sector == 0'
}

@test "rebuilding changes nothing the second time, even in place and with other threads" {
    for dialect in doom udmf; do
        rebuilt 6 $dialect -j1 >/dev/null
        cp out.wad again.wad
        bsp-build -q -j3 again.wad -o again.wad
        cmp out.wad again.wad
    done
}

@test "a self-referencing sector stays within its lines" {
    rebuilt self doom >/dev/null
    doom locate out.wad 128 128 | holds '.sector == 1'
    for place in '90 128' '166 128' '128 90' '128 166'; do
        # shellcheck disable=SC2086 # Two coordinates.
        doom locate out.wad $place | holds '.sector == 0'
    done
}

@test "the sector of a polyobject is one subsector" {
    rebuilt polyobject hexen --balance=1 >/dev/null
    for x in 8 1016; do for y in 8 1016; do
        doom locate out.wad $x $y
    done; done | holds --slurp 'unique | length == 1 and .[0].sector == 99'
}

@test "REJECT hides what walls hide, and no sight line" {
    rebuilt rooms doom | holds '.rejected == 0'
    rebuilt rooms doom --reject | holds '.rejected == 2'
    rebuilt unclosed doom --reject | holds '.rejected == 0'
    rebuilt 8 doom --reject | holds '.rejected > 0 and .sight_lines > 1000'
}

@test "a damaged WAD is refused by level, lump and cause" {
    doom write 2 doom >good.wad
    echo earlier >out.wad
    # The first line follows the header, the lump BEFORE and one thing.
    { head -c 25 good.wad; printf '\377\177'; tail -c +28 good.wad; } >in.wad
    run -1 bsp-build in.wad -o out.wad
    [[ $output == *"MAP01: LINEDEFS: line 0 names vertex 32767"* ]]
    head -c -20 good.wad >in.wad
    run -1 bsp-build in.wad -o out.wad
    [[ $output == *"cut short"* ]]
    doom write 2 udmf | sed 's/v2=1;/v2=1 /' >in.wad
    run -1 bsp-build in.wad -o out.wad
    [[ $output == *"MAP01: TEXTMAP: line 19:"*"';'"* ]]
    run -1 bsp-build good.wad --level=E1M1 -o out.wad
    [ "$(cat out.wad)" = earlier ]
}

@test "Freedoom's levels all build" {
    [ -f /usr/share/games/doom/freedoom2.wad ] || skip "freedoom is not installed"
    run -0 bsp-build /usr/share/games/doom/freedoom{1,2}.wad -o out
    [[ $output == *"36 levels"*"32 levels"* ]]
    bsp-build -q --level=map01 --reject /usr/share/games/doom/freedoom2.wad -o one.wad
    doom check /usr/share/games/doom/freedoom2.wad one.wad |
        holds --slurp 'length == 1 and .[0].rejected > 0 and .[0].sight_lines > 500'
}
