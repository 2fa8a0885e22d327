#!/usr/bin/env python3
"""The size of the trees against those of ericw-tools 2.0."""

from harness import print_table, real_maps, reference, run, statistics

KEYS = ("nodes", "faces", "portals")


def main() -> None:
    maps = real_maps()
    theirs = reference()
    counts = {}
    for source in maps:
        run("bsp-build", source, "-o", "level.bspz")
        ours = statistics("level.bspz")
        counts[source.stem] = [n for key in KEYS for n in (ours[key], int(theirs[source.stem][key]))]
    counts["all"] = [sum(column) for column in zip(*counts.values())]

    rows = []
    for name, pairs in counts.items():
        rows.append([name])
        for count, other in zip(pairs[::2], pairs[1::2]):
            rows[-1] += [str(count), str(other), f"{count / other - 1:+.0%}"]
    heading = ["map"] + [word for key in KEYS for word in (key, "ref", "by")]
    print_table("trees: the world's counts against reference.tsv", heading, rows)


if __name__ == "__main__":
    main()
