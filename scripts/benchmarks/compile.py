#!/usr/bin/env python3
"""Time and memory of bsp-build against qbsp, on one thread."""

import shutil
from collections.abc import Sequence

from harness import Argument, Cost, measure_in_turn, peer, print_table, real_maps

RUNS = 7


def row(name: str, costs: Sequence[Cost]) -> list[str]:
    cells = [name]
    for cost in costs:
        cells += [f"{cost.cpu:.3f}", f"{cost.peak:.1f}"]
    if len(costs) == 2:
        ours, theirs = costs
        cells += [f"{theirs.cpu / ours.cpu:.1f}x", f"{ours.peak / theirs.peak:.0%}"]
    return cells


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(sum(c.cpu for c in costs), sum(c.wall for c in costs), max(c.peak for c in costs))


def main() -> None:
    qbsp = peer("qbsp")
    programs: list[list[Argument]] = [["bsp-build", "-j1"]]
    if qbsp:
        programs.append([qbsp, "-noclip"])
    sources = real_maps()
    for source in sources:
        shutil.copyfile(source, source.name)  # qbsp writes its log beside the map.
    costs = iter(measure_in_turn([[*p, s.name] for s in sources for p in programs], RUNS))
    results = {source.stem: [next(costs) for _ in programs] for source in sources}
    results["all"] = [total(column) for column in zip(*results.values())]
    print_table(
        "compile: CPU seconds and peak MiB; the last row has the sum and the greatest",
        ["map", "s", "MiB"] + (["qbsp s", "qbsp MiB", "speed", "memory"] if qbsp else []),
        [row(name, costs) for name, costs in results.items()],
    )


if __name__ == "__main__":
    main()
