#!/usr/bin/env bats
# Where mobile objects lie in the tree, and how much of it an edit rebuilds.
# shellcheck disable=SC2016 # The dollars are for jq.
load edit

@test "an apple, a table and a car lie in the order of their effective mobilities" {
    # The apple is clear of the table, or the two would share a node.
    for tree in solid sector; do
        {
            box -32 -32 -64 32 32 -48 oak | group table 1 0 1
            box -4 -4 -47 4 4 -40 peel | group apple 2 1 2
            box -80 -60 -120 80 60 -90 steel | group car 3 0 3
        } | furnish --tree=$tree
        objects_hold '[.table, .apple | .effective_mobility] == [1, 3]
            and .table.depth < .apple.depth'

        edit 'reparent apple world'
        objects_hold '[.table, .apple | .effective_mobility] == [1, 2]
            and .table.depth < .apple.depth'

        edit 'reparent table car'
        objects_hold '[.table, .apple | .effective_mobility] == [4, 2]
            and .apple.depth < .car.depth and .apple.depth < .table.depth'
        [ "$(contents_at level.bspz 0 0 -44)" = solid ]
        [ "$(contents_at level.bspz 30 30 -50)" = solid ]
    done
}

@test "a parent carries its children, and no longer those that have left it" {
    {
        box -32 -32 -64 32 32 -48 oak | group table 1 0 1
        box 20 -4 -48 28 4 -40 peel | group apple 2 1 2
    } | furnish
    edit 'move table 0 0 64' 'rotate table 90 0 0'
    [ "$(contents_at level.bspz 0 24 20)" = solid ]
    edit 'scale table 2' 'reparent apple world' 'move table 0 0 -64'
    [ "$(contents_at level.bspz 7 55 39)" = solid ]
    [ "$(contents_at level.bspz 0 24 20)" = empty ]
    edit 'reparent apple table' 'remove table'
    objects_hold 'keys == [""]'
    [ "$(stat_of level.bspz nodes)" = 6 ]
}

@test "a node that loses a polygon stays while it has another" {
    # The sheets share a plane, and so one node.
    {
        printf 'o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n'
        printf 'o right\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf -3 -2 -1\n'
    } >level.obj
    bsp-build -q level.obj --mobility left=1 --mobility right=1
    edit 'remove left'
    holds '[.nodes_kept, .nodes_spliced, .nodes_rebuilt] == [1, 0, 0]' <answers
    [ "$(stat_of level.bspz nodes)" = 1 ]
}

@test "an emptied node with an empty side is spliced out, and what is below it is not rebuilt" {
    {
        box -96 -16 -16 -64 16 16 oak | group chest 1 0 1
        box 64 -8 -8 80 8 8 peel | group apple 2 0 2
    } | furnish --splitter=first
    objects_hold '.chest.depth < .apple.depth'
    edit 'remove chest'
    holds '[.nodes_spliced, .nodes_rebuilt] == [6, 0]' <answers
    [ "$(stat_of level.bspz nodes)" = 12 ]
}

# A hint across the middle of a beam cuts four of its sides.
beam_and_knife() {
    box -64 -8 -8 64 8 8 oak | group beam 1 0 2
    box -16 -100 -100 0 100 100 skip | sed '3s/skip/hint/' | group knife 2 0 1
}

@test "fragments are joined again when their splitter goes" {
    beam_and_knife | furnish
    objects_hold '.beam | [.surfaces, .fragments] == [6, 10]'
    edit 'remove knife'
    holds '[.fragments_rejoined, .nodes_rebuilt] == [4, 6]' <answers
    objects_hold '.beam | [.surfaces, .fragments] == [6, 6]'
}

@test "of several changed nodes on a path the highest is rebuilt, once" {
    {
        beam_and_knife
        box 16 -100 -100 32 100 100 skip | sed '3s/skip/hint/' | group saw 3 0 1
    } | furnish
    objects_hold '.beam.fragments == 14'
    edit 'remove knife; remove saw'
    holds '[.fragments_rejoined, .nodes_rebuilt] == [8, 6]' <answers
}

@test "an object sinks below its equals at its first change, and then leaves them alone" {
    {
        box -80 -16 -16 -48 16 16 oak | group west 1 0 1
        box 48 -24 -24 96 24 24 oak | group east 2 0 1
    } | furnish
    for pair in 'west east' 'east west'; do
        read -r mover other <<<"$pair"
        edit "move $mover 0 1 1"
        objects_hold ".$other.depth < .$mover.depth and .$other.fragments == 6"
        edit "move $mover 0 1 1" "move $mover 0 1 1"
        # The mover's own six sides, and the cuts that the other's planes make in them.
        own=$(($(stat_of level.bspz nodes) - 12))
        holds --slurp --argjson own "$own" 'all(.nodes_rebuilt == $own)' <answers
        objects_hold ".$other.fragments == 6"
    done
}

@test "helper geometry keeps furniture on either side from fragmenting the other" {
    furniture() {
        box -16 -80 -16 16 -48 16 oak | group chair 1 0 1
        box -120 32 -64 120 48 64 oak | group shelf 2 0 2
    }
    furniture | furnish --splitter=first
    edit 'rotate chair 20 10 0'
    objects_hold '.shelf.fragments > 6'
    edit 'rotate chair 5 0 0'
    holds '.nodes_rebuilt > 6' <answers

    for mobility in 0 1; do
        {
            furniture
            box -128 -16 -128 128 0 128 skip | sed '5s/skip/hint/' | group fence 3 0 $mobility
        } | furnish --splitter=first
        edit 'rotate chair 20 10 0' 'rotate chair 5 0 0'
        holds --slurp 'all(.nodes_rebuilt == 6 and .fragments_rejoined == 0)' <answers
        objects_hold '[.chair, .shelf, .fence | .fragments] == [6, 6, 0]'
        [ "$(stat_of level.bspz clusters)" = $((2 - mobility)) ]
        echo 'trace 100 -30 0 100 20 0 4' | bsp-query level.bspz | holds '.hit | not'
    done
}

@test "a mesh's helper material splits, and is neither drawn nor hit nor made detail" {
    {
        shell 8 8 8 -8 -8 -8
        printf 'o fence\nusemtl glass\nv 0 -8 -8\nv 0 8 -8\nv 0 0 8\nf -3 -2 -1\n'
    } >level.obj
    bsp-build -q level.obj --helper-material=glass --occluders=6
    bsp-stat --json level.bspz | holds '[.faces, .clusters, .parts.detail] == [10, 2, 0]'
    echo 'trace -1 0 0 1 0 0' | bsp-query level.bspz | holds '.hit | not'
    bsp-build -q level.obj --helper-material=glass --occluders=1
    bsp-stat --json level.bspz | holds '.parts.objects[] | select(.name == "fence").detail == 0'
}

@test "a mobile object is no occluder, and its triangles are not joined" {
    {
        shell 8 8 8 -8 -8 -8
        printf 'o screen\nv 0 -8 -8\nv 0 8 -8\nv 0 8 8\nv 0 -8 8\nf -4 -3 -2\nf -4 -2 -1\n'
    } >level.obj
    bsp-build -q level.obj
    objects_hold '.screen.surfaces == 1'
    bsp-build -q level.obj --mobility screen=1 --structure=screen
    objects_hold '.screen.surfaces == 2'
    bsp-stat --json level.bspz | holds '[.clusters, .parts.structure, .parts.detail] == [1, 6, 0]'
}

@test "a crate back at its start has the faces that it had" {
    furnish_sample
    before=$(bsp-stat --json level.bspz | jq -c '{faces, clusters, portals}')
    for _ in 1 2 3; do
        edit 'move barrel 33.3 -70 5' 'rotate barrel 120 0 0' 'move barrel -33.3 70 -5'
    done
    [ "$(bsp-stat --json level.bspz | jq -c '{faces, clusters, portals}')" = "$before" ]
}

@test "the manual's figures are those of the sample level" {
    grep -A6 '^table  benches' "$SOURCE_DIR/man/bsp-mobility.7.md" | tail -n +2 >stated
    [ "$(wc -l <stated)" = 6 ]
    while read -r table benches fences _; do
        bsp-build -q "$TESTDATA/sample.map" -o level.bspz \
            --mobility table="$table" --mobility benches="$benches"
        [ "$fences" = no ] || edit "add $TESTDATA/edit/fences.map"
        read -r nodes clusters < <(bsp-stat --json level.bspz | jq -r '"\(.nodes) \(.clusters)"')
        rebuilt=$(bsp-edit level.bspz <<<'rotate table 1 0 0' | jq .nodes_rebuilt)
        printf '%5s %8s %7s %8s %6s %9s\n' "$table" "$benches" "$fences" "$rebuilt" "$nodes" "$clusters"
    done <stated >measured
    diff stated measured
}
