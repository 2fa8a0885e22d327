#!/usr/bin/env bats
# bsp-edit: changes to a level, full builds, and bad lines.
# shellcheck disable=SC2016 # The dollars are for jq.
load edit

@test "a bad line gets its number and status 1, and nothing is written" {
    furnish_sample
    cp level.bspz before.bspz
    while IFS='|' read -r line reason; do
        for output in level.bspz new.bspz; do
            run -1 --separate-stderr bsp-edit level.bspz -o $output <<<$'move jug 1 0 0\n\n'"$line"
            # shellcheck disable=SC2154 # run sets it.
            [[ $stderr == "<stdin>:3: error: "*"$reason"* ]]
        done
        cmp level.bspz before.bspz
        [ ! -e new.bspz ]
    done <<'END'
move ghost 1 2 3|no object is named 'ghost'
move #99 1 2 3|no object is named '#99'
remove table; move jug 1 2 3|no object is named 'jug'
reparent table jug|cycle of parents
reparent jug jug|cycle of parents
reparent jug ghost|no object is named 'ghost'
scale jug 0|above zero
scale jug -1|above zero
scale jug 1e-9|too small
move jug 1e9 0 0|out of range
move jug 1,5 0 0|'1,5' is no number
move jug nan 0 0|'nan' is no number
move jug 1 2|move takes NAME DX DY DZ
mobility jug -1|whole number
mobility jug 0.5|whole number
remove "jug|quote is not closed
jump jug|'jump' is no change
add absent.map|absent.map: cannot open
END
}

@test "changes as people save them give the same level" {
    furnish_sample
    printf 'move jug 1 2 3\nrotate table 30 0 0\n' | bsp-edit level.bspz -o clean.bspz >clean.json
    printf '\xef\xbb\xbf# Tidy up.\r\n\r\n\tMOVE\t"jug"  +1 2.0 3e0 \r\nRotate table 30 0 0;' |
        bsp-edit level.bspz -o saved.bspz >saved.json
    cmp clean.bspz saved.bspz
    cmp clean.json saved.json
    echo 'move jug 1 2 3' | iconv -t UTF-16 >wide.txt
    run -1 bsp-edit level.bspz <wide.txt
    [[ $output == *"not UTF-16"* ]]
    run -1 bsp-edit level.bspz <<<$'# Tidy up.\rmove jug 1 2 3\r'
    [[ $output == *"carriage return"* ]]
}

@test "if the answers cannot be written, neither is the level" {
    [ -w /dev/full ] || skip "no /dev/full"
    furnish_sample
    run -3 sh -c 'echo "move jug 1 2 3" | bsp-edit level.bspz -o new.bspz >/dev/full'
    [[ $output == *"cannot write the standard output: No space left"* && ${#lines[@]} == 1 ]]
    [ ! -e new.bspz ]
}

@test "the result does not depend on the number of threads" {
    furnish_sample
    for jobs in 1 3; do
        printf 'rotate table 30 0 0\nmove throne 8 0 0\nscale barrel 2\n' |
            bsp-edit -j$jobs level.bspz -o $jobs.bspz
    done
    cmp 1.bspz 3.bspz
}

@test "an edit to a mobile object or to detail keeps the portals and the PVS" {
    furnish_sample --vis
    sight() { bsp-dump --json level.bspz | jq -c .portals && stat_of level.bspz visible_pairs; }
    before=$(sight)
    edit 'move table 40 0 0' 'remove barrel' "add $TESTDATA/edit/crate.map" 'move #1 0 0 1'
    holds --slurp 'map(.full_build) == [false, false, false, true] and all(.pvs_dropped | not)' \
        <answers
    [ "$(sight)" = "$before" ]
}

@test "an edit to the structure makes new portals and drops the PVS with a message" {
    furnish_sample --vis
    portals=$(stat_of level.bspz portals)
    run -0 bsp-edit level.bspz <<<'remove throne'
    [[ $output == *'"pvs_dropped": true'*"PVS was dropped"* ]]
    bsp-verify -q level.bspz
    bsp-stat --json level.bspz | holds ".visible_pairs == null and .sealed and .portals < $portals"
    bsp-vis -q level.bspz
    bsp-verify -q level.bspz
}

@test "an edit that opens a leak is refused, and leaves the way out" {
    {
        open_room | world_with_player
        box 128 -128 -128 144 128 128 wall | group east 1 0 0
    } >level.map
    bsp-build -q level.map
    cp level.bspz before.bspz
    run -1 bsp-edit level.bspz <<<'move east 0 0 32'
    [[ $output == "<stdin>:1: error: level.map:"*leak*info_player_start* ]]
    cmp level.bspz before.bspz
    [[ $(head -n 1 level.pts) == '-100.000 -100.000 -100.000' ]]

    edit 'move east 0 0 32; move east 0 0 -32; move east -16 0 0'
    [ ! -e level.pts ]
    [ "$(contents_at level.bspz 120 0 0)" = solid ]
}

@test "every tool sees the edited scene" {
    for tree in solid sector; do
        box -16 -16 -16 16 16 16 crate | group crate 1 0 1 | furnish --tree=$tree
        bsp-render level.bspz -o before.png --eye -100,0,0 --look 0,0,0
        edit 'move crate 64 0 0'
        bsp-vis -q level.bspz
        bsp-verify -q level.bspz
        printf '%s\n' 'locate 0 0 0' 'locate 64 0 0' 'trace -16 0 0 112 0 0' 'collide 44 0 0 8' |
            bsp-query level.bspz | holds --slurp '[.[0, 1].contents, .[2].fraction, .[3].depth]
                == ["empty", "solid", 0.5, 4]'

        # The same room, built with the crate already there.
        mv level.bspz edited.bspz
        box 48 -16 -16 80 16 16 crate | group crate 1 0 1 | furnish --tree=$tree
        for name in level edited; do
            bsp-render $name.bspz -o $name.png --eye -100,0,0 --look 0,0,0
        done
        cmp level.png edited.png
        run -1 cmp -s before.png edited.png

        bsp-export -q edited.bspz -o edited.obj
        grep -q '^v 80 16 16$' edited.obj
        for format in obj glb; do
            bsp-export -q edited.bspz -o edited.$format
        done
        bsp-build -q edited.obj -o again.bspz --up=z
        [ "$(contents_at again.bspz 64 0 0) $(contents_at again.bspz 0 0 0)" = 'solid empty' ]
    done
}

@test "an added object whose name is taken gets another" {
    furnish </dev/null
    add="add $TESTDATA/edit/crate.map"
    edit "$add" "$add; move crate.2 64 0 0" "add $TESTDATA/edit/gem.obj; move gem 0 64 0"
    holds --slurp 'map(.added) == [["crate"], ["crate.2"], ["gem"]]' <answers
    for place in '0 0 0' '64 0 0' '0 64 0'; do
        # shellcheck disable=SC2086
        [ "$(contents_at level.bspz $place)" = solid ]
    done
}

@test "namesakes are told apart by number" {
    {
        box -48 -16 -16 -16 16 16 oak | group 'old chest' 1 0 1
        box 16 -16 -16 48 16 16 oak | group 'old chest' 2 0 1
    } | furnish
    run -1 bsp-edit level.bspz <<<'remove "old chest"'
    [[ $output == *"2 objects are named 'old chest'"*"#1"* ]]
    edit 'remove #1' 'move "old chest" 0 0 64'
    [ "$(contents_at level.bspz 32 0 64) $(contents_at level.bspz -32 0 0)" = 'solid empty' ]
}

@test "a closed mesh with T-junctions stays solid however it is turned" {
    # One side of the block is in three strips, which cannot be joined.
    {
        shell 50 50 50 -50 -50 -50
        echo 'o block'
        shell -9 -9 -9 9 9 9 | grep -v 'f -4 -3 -2 -1'
        printf 'v %s 9\n' '-2 -9' '-2 9' '5 -9' '5 9'
        printf 'usemtl %s\nf %s\n' a '-8 -4 -3 -5' b '-4 -2 -1 -3' c '-2 -7 -6 -1'
    } >level.obj
    for mobility in 0 1; do
        bsp-build -q level.obj --mobility block=$mobility
        for _ in 1 2 3; do
            edit 'rotate block 17 29 41; move block 0.1 0.2 0.3'
            [ "$(contents_at level.bspz 0 0 0) $(contents_at level.bspz 30 0 0)" = 'solid empty' ]
        done
    done
}

@test "a mesh keeps its viewpoints, detail and two-way faces through a full build" {
    {
        echo 'o room'
        shell 8 8 8 -8 -8 -8
        echo 'o cellar'
        shell 8 -10 8 -8 -20 -8
        echo 'o statue'
        shell -1 -1 -1 1 1 1
        echo 'o chest'
        shell 3 3 3 4 4 4
    } >level.obj
    printf 'o %s\nv %s -8 -8\nv %s 8 -8\nv %s 8 8\nv %s -8 8\nf -4 -3 -2 -1\n' \
        curtain -5 -5 -5 -5 'statue of gauze' 6 6 6 6 >more.obj
    bsp-build -q level.obj --viewpoint=0,5,0 --detail='statue*' --two-way --mobility chest=1
    [ "$(contents_at level.bspz 0 -15 0)" = solid ]

    edit 'move statue 0 1 0' 'mobility chest 0' 'add more.obj'
    holds --slurp 'all(.full_build)' <answers
    [ "$(contents_at level.bspz 0 -15 0) $(contents_at level.bspz 0 5 0)" = 'solid empty' ]
    [ "$(contents_at level.bspz 0 1.5 0) $(contents_at level.bspz 3.5 3.5 3.5)" = 'solid solid' ]
    bsp-stat --json level.bspz | holds '.parts.objects | map(select(.detail > 0).name) | sort
        == ["statue", "statue of gauze"]'
    bsp-dump --json level.bspz | holds '.portals | all(.open_from_front == .open_from_back)'
}

@test "a shell that an edit opens and closes is solid again" {
    {
        echo 'o tub'
        shell -4 -4 -4 4 4 4 | sed '$i o lid'
        echo 'o stone'
        shell 6 6 6 7 7 7
    } >level.obj
    bsp-build -q level.obj --detail=stone
    edit 'move lid -1 0 0'
    [ "$(contents_at level.bspz 0 0 0)" = empty ]
    edit 'move lid 1 0 0'
    [ "$(contents_at level.bspz 0 0 0)" = solid ]
}

@test "plans and Doom levels are refused" {
    for source in h-plan.json fuzz/doom/doom.wad; do
        bsp-build -q "$TESTDATA/$source" -o level.bspz
        run -1 bsp-edit level.bspz <<<'move #0 1 0 0'
        [[ $output == "level.bspz: error: a plan or a Doom level cannot be edited"* ]]
    done
    run -1 bsp-build "$TESTDATA/h-plan.json" -o level.bspz --mobility hall=1
    [[ $output == *"nothing in a plan or a Doom level can be mobile"* ]]
}

@test "bsp-stat and bsp-dump show objects, mobilities and fragments" {
    furnish_sample
    edit 'move table 0 0 8'
    bsp-stat --json level.bspz >stat.json
    bsp-dump --json level.bspz | holds --slurpfile stat stat.json '
        (.objects | map(.name) | index("jug")) as $jug
        | .objects == $stat[0].objects
        and (.objects[$jug] | [.mobility, .effective_mobility, .transform[2]] == [1, 2, [0, 0, 1, 8]])
        and .objects[$jug].fragments == ([.faces[] | select(.object == $jug).fragments[]] | length)
        and $stat[0].fragments == ([.faces[].fragments[]] | length)'
    for tool in bsp-stat bsp-dump; do
        $tool level.bspz | grep -E '^ +#4 +1 +2 +[0-9]+ +[0-9]+ +[0-9]+  jug, in table$'
    done
    bsp-dump level.bspz | grep -E 'node [0-9]+, .* of jug$'
}
