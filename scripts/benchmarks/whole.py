#!/usr/bin/env python3
"""From a .map to a lit level, against qbsp, vis and light in turn, on five of the smaller maps."""

import shutil
from statistics import geometric_mean

from harness import SHARED, measure, peer, print_table, real_maps

MAPS = "dm4 dm6 e1m7 lq_e0m1 lqdm1".split()
FLAGS = "-extra4 -bounce -dirt"


def main() -> None:
    textures = str(SHARED / "textures")
    steps: dict[str, list[str]] = {"qbsp": ["-wadpath", textures], "vis": [], "light": FLAGS.split()}
    rows, speeds = [], []
    for source in (path for path in real_maps() if path.stem in MAPS):
        shutil.copyfile(source, source.name)
        options = ["-j1", "--vis", f"--light={FLAGS}", f"--wad-path={textures}"]
        own = measure("bsp-build", *options, source.name, "-o", "own.bsp").cpu
        theirs = []
        for step, flags in steps.items():
            if program := peer(step):
                theirs.append(measure(program, "-threads", 1, *flags, source.stem, runs=1).cpu)
        rows.append([source.stem, *(f"{time:.2f}" for time in (own, *theirs))])
        speeds.append(sum(theirs) / own)
    print_table("whole: CPU seconds", ["map", "ours", *steps][: len(rows[0])], rows)
    if all(speeds):
        print(f"{geometric_mean(speeds):.0f} times as fast, as a geometric mean\n")


if __name__ == "__main__":
    main()
