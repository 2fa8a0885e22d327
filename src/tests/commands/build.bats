#!/usr/bin/env bats
# bsp-build as a build script meets it: outputs, batches, depfiles and failures.
load scenes

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir work && cd work || return
    room | world_with_player >a.map
}

# Nothing but the map and its earlier output is in the folder.
only_earlier_output_is_left() {
    [ "$(echo .[!.]* ./*)" = ".[!.]* ./a.bspz ./a.map" ]
    cmp a.bspz ../earlier.bspz
}

build_earlier_output() {
    bsp-build -q a.map
    cp a.bspz ../earlier.bspz
    cp "$TESTDATA/sample.map" a.map
}

@test "the output is named after the input, or goes where -o says" {
    bsp-build -q a.map
    bsp-build -q a.map -o other.bspz
    bsp-build -q a.map -o new/
    cmp a.bspz other.bspz
    cmp a.bspz new/a.bspz
}

@test "wrong calls exit with 2" {
    for option in --tree=oak --splitter= --balance=1.5 --balance=0,5 --up=x -j-1 --nonsense; do
        run -2 bsp-build a.map "$option"
    done
    run -2 bsp-build
    run -2 bsp-build a.map -o ./a.map
    run -2 bsp-build a.map --depfile a.map
    mkdir b && cp a.map b
    run -2 bsp-build a.map b/a.map -o out
    [[ $output == *"would both be written to 'out/a.bspz'"* ]]
}

@test "a batch carries on after a failure and exits with the worst status" {
    head -n 5 a.map >cut.map
    run -1 bsp-build cut.map a.map -o out
    [[ $output == *"cut.map:"[0-9]*": error:"*"1 built, 1 failed"* ]]
    bsp-verify -q out/a.bspz
    run -3 bsp-build missing.map cut.map a.map -o out
}

@test "--json has a line for each input, in order" {
    open_room | world_with_player >b.map
    run -1 --separate-stderr bsp-build --json b.map a.map
    holds --slurp 'map([.input, .status, .leak]) == [["b.map", 1, true], ["a.map", 0, false]]' <<<"$output"
}

@test "the bytes do not depend on threads, folder or locale" {
    "$SOURCE_DIR/scripts/make-level" 1500 >plain.map
    "$SOURCE_DIR/scripts/turn-map" plain.map >a.map
    for tree in solid sector; do
        bsp-build -q --tree=$tree -j1 a.map -o 1.bspz
        bsp-build -q --tree=$tree -j2 "$PWD/a.map" -o 2.bspz
        (cd / && LC_ALL=de_DE.UTF-8 bsp-build -q --tree=$tree -j7 "$OLDPWD/a.map" -o "$OLDPWD/7.bspz")
        cmp 1.bspz 2.bspz
        cmp 1.bspz 7.bspz
    done
}

@test "make rebuilds a map when its prefab changes, whatever the names" {
    local prefab="odd #1 \$crate.map"
    box 0 0 0 8 8 8 crate | entity worldspawn >"$prefab"
    point misc_external_map '0 0 0' _external_map "$prefab" >>a.map
    # shellcheck disable=SC2016 # The dollars are for make.
    printf '%s\n' 'a.bspz: a.map' $'\t''bsp-build -q --depfile $@.d a.map' '-include a.bspz.d' >Makefile
    make
    touch -d '-2 hours' a.map "$prefab"
    touch -d '-1 hour' a.bspz
    make --question
    touch "$prefab"
    run -1 make --question
}

@test "the depfile of a .bsp lists its texture WADs" {
    { room | entity worldspawn wad stone.wad && point info_player_start '0 0 0'; } >a.map
    printf 'WAD2\0\0\0\0\x0c\0\0\0' >stone.wad
    bsp-build -q --depfile a.d a.map -o a.bsp
    [ "$(cat a.d)" = $'a.bsp: a.map stone.wad\nstone.wad:' ]
}

@test "a name that a depfile cannot hold is refused" {
    cp a.map $'two\nlines.map'
    run -1 bsp-build --depfile rules.d $'two\nlines.map'
    [[ $output == *'two\x0alines'* ]]
    [ ! -e rules.d ]
}

@test "a full disk leaves the earlier output whole" {
    build_earlier_output
    run -3 bash -c 'ulimit -f 1; exec bsp-build a.map'
    [[ $output == *"a.bspz: error: cannot write"* ]]
    only_earlier_output_is_left
}

@test "running out of memory leaves the earlier output whole" {
    (ulimit -v 65536 && bsp-build --version) &>/dev/null || skip "a sanitizer needs more address space"
    build_earlier_output
    "$SOURCE_DIR/scripts/make-level" 20000 >a.map
    for limit in 12000 24000 36000 48000 65536; do
        run -3 bash -c "ulimit -v $limit; exec bsp-build -j2 a.map"
        [[ $output == *"out of memory"* ]]
        only_earlier_output_is_left
    done
}

@test "an interrupt leaves every output whole and no temporary file" {
    for i in {1..100}; do ln a.map "$i.map"; done
    for attempt in {1..8}; do
        bsp-build -q -j4 ./*.map -o "$attempt" &
        until [ -e "$attempt/1.bspz" ] || ! kill -0 $!; do :; done
        kill -TERM $! || true
        wait $! || [ $? = 143 ]
        [ -z "$(find "$attempt" -type f ! -name '*.bspz')" ]
        bsp-verify -q "$attempt"/*.bspz
    done
}

@test "a symbolic link and the output's mode are kept" {
    bsp-build -q a.map -o real.bspz
    chmod 640 real.bspz
    ln -s real.bspz a.bspz
    bsp-build -q --tree=sector a.map
    [ -L a.bspz ]
    [ "$(stat -c %a real.bspz) $(stat_of real.bspz nodes)" = "640 0" ]
}
