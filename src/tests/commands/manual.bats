#!/usr/bin/env bats
# The manual against the tools: its transcripts give what they show, and it names every option.
# shellcheck disable=SC2016 # The backquotes are Markdown's.
load common

# Prints the lines of a page's code blocks that are marked `console`.
transcripts() {
    sed -n '/^```console$/,/^```$/{/^```/!p;}' "$1"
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
    for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/man/*.md; do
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
