#!/usr/bin/env python3
"""From a .map to a lit level, against qbsp, vis and light in turn, on five of the smaller maps."""

import shutil
from pathlib import Path
from statistics import geometric_mean

from harness import SHARED, Cost, measure, peer, print_table, real_maps
from peer_runs import kept

MAPS = "dm4 dm6 e1m7 lq_e0m1 lqdm1".split()
FLAGS = "-extra4 -bounce -dirt"
TEXTURES = str(SHARED / "textures")
STEPS: dict[str, list[str]] = {"qbsp": ["-wadpath", TEXTURES], "vis": [], "light": FLAGS.split()}


def times_of_peer(source: Path) -> list[float]:
    """Empty if there is no peer."""
    programs = [program for step in STEPS if (program := peer(step))]

    def run_peer() -> list[Cost]:
        shutil.copyfile(source, source.name)
        return [
            measure(program, "-threads", 1, *flags, source.stem, runs=1)
            for program, flags in zip(programs, STEPS.values())
        ]

    return [cost.cpu for cost in kept(source, programs, FLAGS, run_peer)[1]]


def main() -> None:
    rows, speeds = [], []
    for source in (path for path in real_maps() if path.stem in MAPS):
        shutil.copyfile(source, source.name)
        options = ["-j1", "--vis", f"--light={FLAGS}", f"--wad-path={TEXTURES}"]
        own = measure("bsp-build", *options, source.name, "-o", "own.bsp").cpu
        theirs = times_of_peer(source)
        rows.append([source.stem, *(f"{time:.2f}" for time in (own, *theirs))])
        speeds.append(sum(theirs) / own)
    print_table("whole: CPU seconds", ["map", "ours", *STEPS][: len(rows[0])], rows)
    if all(speeds):
        print(f"{geometric_mean(speeds):.0f} times as fast, as a geometric mean\n")


if __name__ == "__main__":
    main()
