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

# lump WAD NAME FILTER: the filter is true of the one lump with that name.
lump() {
    doom lumps "$1" | holds --slurp "map(select(.name == \"$2\")) | length == 1 and (.[0] | $3)"
}

names() {
    doom lumps "$1" | jq -r .name | xargs
}

@test "old GL lumps are dropped wherever they stand, but only a rebuilt level's" {
    bsp-build -q "$TESTDATA/doom/stale-gl-nodes.wad" -o out.wad
    [[ $(names out.wad) == *"REJECT BLOCKMAP" ]]
    doom write 2 doom >level.wad
    doom pack GL_MAP01 GL_VERT @level.wad gl_map01 GL_SEGS GL_PVS GL_MAP02 GL_VERT GL_LOGO >in.wad
    bsp-build -q in.wad -o out.wad
    [[ $(names out.wad) == "BEFORE MAP01 "*" BLOCKMAP AFTER GL_MAP02 GL_VERT GL_LOGO" ]]
    doom pack "@$TESTDATA/doom/stale-gl-nodes.wad" "@$TESTDATA/doom/empty-level.wad" >in.wad
    bsp-build -q --level=MAP02 in.wad -o same.wad
    cmp in.wad same.wad
}

@test "a REJECT of the wrong size becomes zeros, and one of the right size is kept" {
    run -0 bsp-build "$TESTDATA/doom/short-reject.wad" -o out.wad
    [[ $output == *"MAP01: dropping the old REJECT"* ]]
    lump out.wad REJECT '.size == 13 and .zero'
    bsp-build -q "$TESTDATA/doom/stale-gl-nodes.wad" -o out.wad
    lump out.wad REJECT '.size == 1 and .zero'
    rebuilt rooms doom --reject >/dev/null
    bsp-build -q out.wad -o again.wad
    lump again.wad REJECT '.zero | not'
    bsp-build -q --zero-reject out.wad -o again.wad
    lump again.wad REJECT '.size == 1 and .zero'
}

@test "a UDMF level loses its old tables, and may have a line without a side" {
    bsp-build -q "$TESTDATA/doom/udmf-old-tables.wad" -o out.wad
    [ "$(names out.wad)" = "MAP01 TEXTMAP ZNODES ENDMAP" ]
    run -0 bsp-build "$TESTDATA/doom/udmf-line-without-side.wad" -o out.wad
    [[ $output == *"warning: MAP01: skipping line 4, which has no side"* ]]
    lump out.wad ZNODES '.start == "XGLN"'
}

@test "a level without lines is copied, and the others are built" {
    doom pack "@$TESTDATA/doom/empty-level.wad" MAP03 THINGS MAP04 TEXTMAP ENDMAP >in.wad
    run -0 bsp-build in.wad -o out.wad
    [[ $output == *"MAP02: the level has no lines"*"MAP03: "*"MAP04: "*"1 level,"* ]]
    [ "$(names in.wad)" = "$(names out.wad)" ]
    doom check in.wad out.wad | holds --slurp 'length == 1 and .[0].segs == 4'
}

@test "vanilla nodes never start with the signature of extended ones" {
    bsp-build -q "$TESTDATA/doom/node-spells-xnod.wad" -o out.wad
    lump out.wad NODES '.size == 28 and (.start | test("^[XZ](NOD|GL[N23])") | not)'
    doom check "$TESTDATA/doom/node-spells-xnod.wad" out.wad | holds '.format == "vanilla"'
}

@test "--gl-lumps puts new GL nodes after the normal ones, which stay the same" {
    bsp-build -q "$TESTDATA/doom/stale-gl-nodes.wad" -o plain.wad
    bsp-build -q --gl-lumps "$TESTDATA/doom/stale-gl-nodes.wad" -o gl.wad
    [ "$(names gl.wad)" = "$(names plain.wad) GL_MAP01 GL_VERT GL_SEGS GL_SSECT GL_NODES" ]
    lump gl.wad GL_VERT '.start == "gNd2"'
    bsp-verify --json gl.wad | holds '.ok and any(.proved[]; .what == "convex, closed GL subsectors")'
    bsp-build -q gl.wad -o gl.wad
    cmp plain.wad gl.wad
}

@test "GL lumps move to version 5 for a large level, and to GL_LEVEL for a long name" {
    doom write 84 doom | sed 's/MAP01\x00\x00/BIGHALL/' >in.wad
    bsp-build -q --gl-lumps in.wad -o out.wad
    lump out.wad GL_VERT '.start == "gNd5"'
    lump out.wad GL_LEVEL '.size == 14'
    bsp-verify --json out.wad | holds '.ok and any(.proved[]; .what == "convex, closed GL subsectors")'
}

@test "the manual's configuration for Ultimate Doom Builder works on its .tmp files" {
    sed -n 's/^ *parameters = "\(.*\)";$/\1/p' "$SOURCE_DIR/man/bsp-doom.7.md" >parameters
    [ "$(wc -l <parameters)" = 2 ]
    while read -r line; do
        for dialect in doom udmf; do
            rm -f ./*.tmp
            doom write 2 $dialect >abcd1234.tmp
            line=${line//%FI/abcd1234.tmp}
            # shellcheck disable=SC2086 # Several arguments.
            run -0 bsp-build ${line//%FO/efgh5678.tmp}
            [[ ${output,,} != *error* ]]
            doom check abcd1234.tmp efgh5678.tmp | holds '.segs > 0'
        done
    done <parameters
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

@test "a level with too many lines, or too much text, is refused" {
    head -c $((14 * (1048576 + 1))) /dev/zero >lines
    doom pack MAP01 THINGS LINEDEFS=lines SIDEDEFS VERTEXES SECTORS >in.wad
    run -1 bsp-build in.wad -o out.wad
    [[ $output == *"MAP01: the level has more than the limit of 1048576 lines"* ]]
    # The file is sparse: its directory comes first, and TEXTMAP runs to its end.
    python3 - <<'PYTHON'
import struct
size = (256 << 20) + 1
with open("text.wad", "wb") as wad:
    wad.write(struct.pack("<4sII", b"PWAD", 3, 12))
    for name, length in (b"MAP01", 0), (b"TEXTMAP", size), (b"ENDMAP", 0):
        wad.write(struct.pack("<II8s", 60, length, name))
    wad.truncate(60 + size)
PYTHON
    run -1 bsp-build text.wad -o out.wad
    [[ $output == *"MAP01: TEXTMAP: the lump is larger than the limit of 256 MiB"* ]]
}

@test "Freedoom's levels all build" {
    [ -f /usr/share/games/doom/freedoom2.wad ] || skip "freedoom is not installed"
    run -0 bsp-build /usr/share/games/doom/freedoom{1,2}.wad -o out
    [[ $output == *"36 levels"*"32 levels"* ]]
    bsp-build -q --level=map01 --reject /usr/share/games/doom/freedoom2.wad -o one.wad
    doom check /usr/share/games/doom/freedoom2.wad one.wad |
        holds --slurp 'length == 1 and .[0].rejected > 0 and .[0].sight_lines > 500'
}
