#!/usr/bin/env bats
# The gate for writes: each writing tool against each kind of existing file.
# shellcheck disable=SC2030,SC2031 # Each helper reads the status of its own run.
load quake

# The inputs of the commands below in in/, and in old/ a file of each kind.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir in old
    zigzag >in/a.map
    cp "$TESTDATA/fuzz/doom/doom.wad" in/d.wad
    bsp-build -q in/a.map
    bsp-qbsp -nolog in/a.map >/dev/null

    room | world_with_player >old/map.map
    cp "$TESTDATA/edit/gem.obj" old/users_obj.obj
    cp "$TESTDATA/fuzz/gltf/features.glb" old/users_glb.glb
    cp "$TESTDATA/import/features.gltf" old/gltf.gltf
    cp "$TESTDATA/h-plan.json" old/plan.json
    cp "$TESTDATA/fuzz/wad/textures.wad" old/textures.wad
    cp "$TESTDATA/fuzz/doom/hexen.wad" old/users_wad.wad
    printf '\0\1\2' >old/unknown.bin
    bsp-build -q old/users_wad.wad -o old/wad.wad
    bsp-build -q old/map.map -o old/bspz.bspz --vis --depfile old/depfile.d
    for kind in bsp prt obj glb; do bsp-export -q old/bspz.bspz -o "old/$kind.$kind"; done
    for kind in json svg; do bsp-dump old/bspz.bspz -o "old/$kind.$kind"; done
    bsp-render -q old/bspz.bspz -o old/png.png --width=8 --height=8
    bsp-vis -q old/prt.prt -o old/pbm.pbm
    rm old/bsp.*.json old/obj.mtl
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/in/* .
}

# refuses FILE COMMAND...: with 2 and a reason, and the file stays as it was.
refuses() {
    local status=0 before
    before=$(cksum <"$1")
    "${@:2}" </dev/null >said 2>&1 || status=$?
    [[ $status == 2 && $(<said) == *error:* && $(cksum <"$1") == "$before" ]] ||
        { echo "${*:2}: exit $status over $1: $(<said)" && false; }
}

# writes KIND COMMAND...: the command takes the output's name last. It may replace only an earlier
# output of its own kind: told by the contents when the name is its own, and by the name otherwise.
writes() {
    local kind=$1 old name
    local own=("$BATS_FILE_TMPDIR/old/$kind".*)
    local out=out.${own[0]##*.}
    shift
    for old in "$BATS_FILE_TMPDIR"/old/*; do
        name=${old##*/}
        cp "$old" "$name"
        if [[ ${name%.*} == "$kind" ]]; then
            "$@" "$name" </dev/null >/dev/null
            run -1 cmp -s "$old" "$name"
            continue
        fi
        refuses "$name" "$@" "$name"
        # Under its own extension, what cannot be recognised counts as a damaged output.
        [[ $name == unknown.bin && $kind != @(obj|glb) ]] && continue
        cp "$old" "$out"
        refuses "$out" "$@" "$out"
    done
    rm "$out"
    "$@" "$out" </dev/null >/dev/null
    cp "$out" first
    "$@" "$out" </dev/null >/dev/null
    cmp first "$out"
}

# bsp-build and bsp-export write another kind under that kind's name, so they are told which.
@test "bsp-build replaces only its own kind of output" {
    for kind in bspz bsp prt obj glb; do
        writes $kind bsp-build -q a.map --format=$kind -o
    done
    writes wad bsp-build -q d.wad --format=wad -o
    writes depfile bsp-build -q a.map -o b.bspz --depfile
}

@test "so does bsp-export" {
    for kind in bsp obj; do
        writes $kind bsp-export -q a.bspz --format=$kind -o
    done
}

@test "so do bsp-vis and bsp-edit" {
    writes bspz bsp-vis -q a.bspz -o
    writes bsp bsp-vis -q a.bsp -o
    writes pbm bsp-vis -q a.prt --matrix
    writes bspz bsp-edit a.bspz -o
}

@test "so do bsp-dump and bsp-render" {
    writes json bsp-dump a.bspz --format=meta -o
    writes png bsp-render -q a.bspz --width=9 --height=9 -o
}

@test "so does bsp-qbsp" {
    for old in map.map bspz.bspz textures.wad prt.prt; do
        cp "$BATS_FILE_TMPDIR/old/$old" .
        refuses $old bsp-qbsp a.map $old
        cp $old out.bsp
        refuses out.bsp bsp-qbsp a.map out.bsp
        [ ! -e out.log ]
    done
    bsp-qbsp -force a.map out.bsp
    bsp-qbsp a.map out.bsp
    bsp-qvis out && bsp-qvis out
}

@test "a slip of the shell destroys no source" {
    cp a.map b.map
    refuses a.map bsp-build -o ./*.map
    refuses a.map bsp-build --depfile ./*.map
    cp a.map c.map
    refuses a.map bsp-build -o ./*.map
    refuses b.map bsp-qbsp a.map b.map
    cp "$TESTDATA/edit/gem.obj" a.obj && cp a.obj b.obj
    refuses a.obj bsp-build -o ./*.obj
    cp "$TESTDATA/fuzz/doom/hexen.wad" c.wad
    refuses c.wad bsp-build -o ./*.wad
    : >empty.map
    refuses empty.map bsp-build --format=bsp a.map -o empty.map
}

@test "no file that the run reads is replaced, through any link" {
    bsp-export -q a.bspz -o ours.obj
    ln -s ours.obj soft.obj
    ln ours.obj hard.obj
    for name in ours.obj soft.obj hard.obj; do
        refuses ours.obj bsp-build ours.obj -o $name
        [[ $(<said) == *"this run reads it"* ]]
    done
    refuses ours.obj bsp-build --format=obj ours.obj
    mkdir out && ln -s ../ours.obj out/a.obj
    refuses ours.obj bsp-build --format=obj a.map ours.obj -o out
    ln -sf a.map a.bspz
    refuses a.map bsp-build a.map
    ln -s a.prt picture.pbm
    refuses a.prt bsp-vis a.bsp --matrix picture.pbm
}

@test "the source of a level is kept, also after an edit or under another name" {
    cp "$TESTDATA/edit/gem.obj" scan.obj
    cp "$TESTDATA/h-plan.json" p.json
    bsp-build -q scan.obj p.json d.wad --level=MAP01
    refuses scan.obj bsp-export scan.bspz -o scan.obj
    refuses p.json bsp-dump p.bspz -o p.json
    refuses d.wad bsp-export d.bspz -o d.wad
    echo '# edited' >>scan.obj
    echo >>p.json
    refuses scan.obj bsp-export scan.bspz -o scan.obj
    refuses p.json bsp-dump p.bspz -o p.json

    # Our own outputs are sources too, once a level is built from them.
    bsp-export -q scan.bspz -o ours.obj
    bsp-build -q ours.obj
    mv ours.obj renamed.obj
    refuses renamed.obj bsp-export ours.bspz -o renamed.obj
    bsp-build -q d.wad -o d.wad
    bsp-build -q d.wad --level=MAP01
    printf '\x55' | dd of=d.wad bs=1 seek=12 conv=notrunc status=none
    touch -d '+1 minute' d.wad
    refuses d.wad bsp-export d.bspz -o d.wad
}

@test "an export may have the source's name in another folder" {
    cp "$TESTDATA/edit/gem.obj" scan.obj
    bsp-build -q scan.obj d.wad --level=MAP01 -o out/
    for nodes in vanilla vanilla gl vanilla; do
        bsp-export -q out/scan.bspz -o out/scan.obj
        bsp-export -q out/d.bspz -o out/d.wad --nodes=$nodes
    done
}

@test "a side file that is not ours is neither replaced nor removed" {
    printf 'newmtl wall\nmap_Kd wall.png\n' >b.mtl
    refuses b.mtl bsp-export a.bspz -o b.obj
    [ ! -e b.obj ]
    for side in prt log texinfo.json; do
        echo 'my notes' >b.$side
        refuses b.$side bsp-qbsp a.map b.bsp
        [ ! -e b.bsp ]
        rm b.$side
    done
    echo 'my notes' | tee b.{pts,lit,texinfo,prt,bsp.vis-state} >/dev/null
    bsp-build -q --vis a.map -o b.bsp
    [ "$(cat b.{pts,lit,texinfo,prt,bsp.vis-state} | wc -l)" = 5 ]
    open_room | world_with_player >b.map
    refuses b.pts bsp-build b.map
    printf '\x89PNG\r\n\x1a\n\0\0\0\rIHDR' >a.png
    refuses a.png bsp-render a.bspz
    rm a.png
    bsp-render -q a.bspz && bsp-render -q a.bspz
}

@test "beside a mesh a .pts is a point cloud" {
    cp "$TESTDATA/edit/gem.obj" .
    echo '1.000 2.000 3.000' >gem.pts
    bsp-build -q gem.obj
    bsp-build -q gem.obj -o gem.bsp
    echo 'move #0 1 0 0' | bsp-edit -q gem.bspz
    [ -s gem.pts ]
}

@test "--force replaces what would be refused" {
    cp a.map b.map
    bsp-build -q --force a.map -o b.map
    cmp b.map a.bspz
    echo 'newmtl mine' >b.mtl && echo 'Ns 5' >>b.mtl
    bsp-export -q --force a.bspz -o b.obj
    run -1 grep mine b.mtl
}

@test "a name that promises another format is refused" {
    for call in 'bsp-vis a.bspz -o n.bsp' 'bsp-vis a.prt -o n.bsp' 'bsp-vis a.bsp -o n.bspz' \
        'bsp-edit a.bspz -o n.bsp' 'bsp-build a.map -o n.gltf' 'bsp-build a.map -o n.map' \
        'bsp-render a.bspz -o n.jpg' 'bsp-dump a.bspz -o n.png' 'bsp-dump --json a.bspz -o n.svg' \
        'bsp-vis a.bspz --matrix n.png' 'bsp-build a.map --depfile n.bspz'; do
        read -ra words <<<"$call"
        run -2 "${words[@]}" </dev/null
        [[ $output == *"the name says"* && $(echo n.*) == 'n.*' ]]
    done
}

@test "an option that does not apply is named" {
    for call in 'bsp-build a.map --bsp2' 'bsp-build a.map --up=z' 'bsp-build a.map --reject' \
        'bsp-build a.map --splitter=first --balance=1' 'bsp-build d.wad -o e.wad --weld=1' \
        'bsp-export a.bspz -o e.obj --compress' 'bsp-export a.bspz -o e.prt --shapes=solids' \
        'bsp-dump a.bspz --meta --depth=1'; do
        read -ra words <<<"$call"
        run -0 "${words[@]}"
        [[ $output == *"warning: ignoring ${words[-1]%=*}, which is only for"* ]]
    done
    run -0 bsp-build a.map d.wad --level=MAP01 --weld=0 -o both/
    [[ $output != *ignoring* ]]
}
