#!/usr/bin/env bats
# bsp-light. The values of each kind of light are in src/tests/quake/lighting.py.
load common

cases() {
    PYTHONPATH=$SOURCE_DIR/scripts/benchmarks python3 -B "$SOURCE_DIR/src/tests/quake/lighting.py" "$1"
}

@test "lamps and surface lights follow their formulas" {
    cases Lamps
}

@test "suns and domes follow their formulas" {
    cases Sky
}

@test "minlight, dirt, bounce, smoothing and the filters follow their formulas" {
    cases Finishing
}

@test "models, fences, glass and channels cast their shadows" {
    cases Shadows
}

@test "there are no seams, leaks, black patches or hot spots" {
    cases Complaints
}

@test "styles, lumps, side files, warnings and refusals" {
    cases Files
}

@test "the bytes are the same for any threads and either kernel, and from bsp-build" {
    local flags=(-extra -bounce -dirt -lux -lightgrid -lightgrid_dist 96 96 96 -phong_angle 50)
    bsp-build -q --vis "$TESTDATA/sample.map" -o one.bsp
    cp one.bsp two.bsp
    cp one.texinfo.json two.texinfo.json
    bsp-light -threads 1 "${flags[@]}" one
    bsp-light -threads 3 -portable "${flags[@]}" two.bsp
    bsp-build -q --vis --light="${flags[*]}" "$TESTDATA/sample.map" -o three.bsp
    for kind in bsp lit lux; do
        cmp one.$kind two.$kind
        cmp one.$kind three.$kind
    done
}

@test "the PVS changes no light" {
    bsp-build -q --vis --light=-bounce "$TESTDATA/sample.map" -o with.bsp
    bsp-build -q --vis --light="-bounce -novisapprox" "$TESTDATA/sample.map" -o without.bsp
    cmp with.lit without.lit
}

@test "nor does a PVS in which detail gives hundreds of leaves one row" {
    { "$SOURCE_DIR/scripts/make-shape" props 30; echo '{ "classname" "light" "origin" "400 400 200" }'; } >a.map
    bsp-build -q --vis --light a.map -o with.bsp
    bsp-build -q --vis --light=-novisapprox a.map -o without.bsp
    bsp-stat --json with.bsp | holds '.leaves > 200 and any(.lumps[]; .name == "lighting" and .bytes > 1000)'
    cmp with.bsp without.bsp
}

@test "each of Quake's dialects is lit, and the others are refused" {
    cp "$TESTDATA"/bsp/*.bsp .
    chmod u+w ./*.bsp
    for dialect in bsp29 bsp2 2psb hexen2; do
        bsp-light -lit -minlight 9 $dialect.bsp
        [ -s $dialect.lit ]
    done
    cmp bsp29.lit bsp2.lit
    cmp bsp29.lit 2psb.lit
    run -1 bsp-light quake2.bsp
    [[ $output == *"only those of Quake and Hexen 2"* ]]
    cmp quake2.bsp "$TESTDATA/bsp/quake2.bsp"
}

@test "bsp-render draws a .bsp with its textures, lightmaps and .lit" {
    local view=(-q --width=64 --height=36)
    bsp-build -q "$TESTDATA/sample.map" -o keep.bsp
    bsp-render "${view[@]}" keep.bsp --colour=material -o flat.png
    bsp-render "${view[@]}" keep.bsp -o unlit.png
    bsp-light -nolights -sunlight 0 -sunlight2 0 -nodirt -gamma 1 -minlight 256 -minlight_color 1 1 1 keep.bsp
    bsp-render "${view[@]}" keep.bsp -o full.png
    bsp-light -litonly -nolights -minlight 256 -minlight_color 1 0 0 keep.bsp
    bsp-render "${view[@]}" keep.bsp -o red.png
    run -1 cmp flat.png unlit.png
    run -1 cmp full.png red.png
    truncate --size=99 keep.lit
    run -0 bsp-render --width=64 --height=36 keep.bsp -o stale.png
    [[ $output == *"ignoring the .lit"* ]]
    cmp full.png stale.png
}
