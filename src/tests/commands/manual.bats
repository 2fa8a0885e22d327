#!/usr/bin/env bats
# The manual against the tools: its examples work, and it names every option.
# shellcheck disable=SC2016 # The backquotes are Markdown's.
load common

PAGES=("$SOURCE_DIR"/README.md "$SOURCE_DIR"/man/*.md)

# Prints the lines of a page's code blocks that are marked `console`.
transcripts() {
    sed -n '/^```console$/,/^```$/{/^```/!p;}' "$1"
}

# extract LANGUAGE: writes each code block that is marked so to blocks/PAGE-LINE.LANGUAGE.
extract() {
    mkdir -p blocks
    awk -v language="$1" '
        $0 == "```" { file = "" }
        file { print >file }
        $0 == "```" language {
            depth = split(FILENAME, parts, "/")
            file = "blocks/" parts[depth] "-" FNR "." language
        }' "${PAGES[@]}"
}

# Makes a folder with the files that the examples take for granted.
make_stand_ins() {
    mkdir -p "$1/maps"
    ln -s "$TESTDATA" "$1/testdata"
    cp "$TESTDATA/sample.map" "$1/level.map"
    cp "$TESTDATA/sample.wad" "$1/level.wad"
    cp "$TESTDATA/cases/leak.map" "$1"
    cp "$TESTDATA"/cases/{bend,room}.map "$1/maps"
    cp "$TESTDATA/bsp/bsp29.bsp" "$1/other.bsp"
    cp "$TESTDATA/fuzz/doom/doom.wad" "$1/doom2.wad"
    bsp-build -q --vis "$1/level.map" "$1"/maps/*.map
    bsp-export -q "$1/level.bspz" -o "$1/level.bsp"
    bsp-build -q "$TESTDATA/import/shapes.obj" -o "$1/scene.glb"
}

# Runs each "$ " line of the standard input, and prints it followed by its output.
replay() {
    local line
    while IFS= read -r line; do
        [[ $line == '$ '* ]] || continue
        echo "$line"
        bash -c "${line:2}" </dev/null 2>&1 || echo "[exit status $?]"
    done
}

@test "the transcripts in the manual print what it shows" {
    local page shown actual count=0
    for page in "${PAGES[@]}"; do
        shown=$(transcripts "$page")
        [ -n "$shown" ] || continue
        mkdir "${page##*/}"
        ln -s "$TESTDATA" "${page##*/}/testdata"
        actual=$(cd "${page##*/}" && replay <<<"$shown")
        # "..." in the manual stands for any text.
        [[ $actual =~ ^$(sed 's/[][\\.*^$+?(){}|]/\\&/g; s/\\\.\\\.\\\./.*/g' <<<"$shown")$ ]] ||
            diff -u --label "$page" --label actual <(echo "$shown") <(echo "$actual")
        count=$((count + 1))
    done
    ((count >= 2))
}

@test "each shell example that starts with one of the tools succeeds" {
    local block count=0
    extract sh
    make_stand_ins stand-ins
    for block in "$PWD"/blocks/*.sh; do
        [[ $(<"$block") == @(bsp-|echo)* ]] || continue
        echo "${block##*/}"
        cp -RP stand-ins "${block##*/}"
        (cd "${block##*/}" && bash -eo pipefail "$block" </dev/null)
        count=$((count + 1))
    done
    ((count >= 15))
}

@test "the example makefile builds each map once" {
    extract make
    cp "$TESTDATA"/cases/{bend,room}.map .
    make -f blocks/*.make
    bsp-verify -q bend.bspz room.bspz
    make --question -f blocks/*.make
}

@test "the example plans compile and verify" {
    extract json
    bsp-build blocks/*.json -o plans/ 2>messages
    [ ! -s messages ]
    bsp-verify -q plans/*.bspz
}

@test "the C in the manual agrees with bspz.h" {
    local compiler
    extract c
    read -ra compiler <<<"${TEST_CC:-cc}"
    "${compiler[@]}" -fsyntax-only -Wall -Wextra -Werror -I"$SOURCE_DIR/src/include" \
        -include bspz.h blocks/*.c
}

@test "each option in a tool's help is in its manual page, or in one that it links to" {
    local page tool option pages missing=0
    for page in "$SOURCE_DIR"/man/*.1.md; do
        tool=$(basename "$page" .1.md)
        mapfile -t pages < <(grep -o '[a-z_-]*\.[157]\.md' "$page" | sed "s|^|${page%/*}/|")
        "$tool" --help >help
        while read -r option; do
            grep -qF -e "$option" -e "${option/#-no/-}" "$page" "${pages[@]}" || {
                echo "$tool $option is not in the manual"
                missing=1
            }
        done < <(grep -oP '^ +(-\w, )?\K--?[a-z][a-z0-9_-]+' help | grep -Evx -e '--?(help|version)')
    done
    ((missing == 0))
}
