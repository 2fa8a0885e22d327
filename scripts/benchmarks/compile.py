#!/usr/bin/env python3
"""Time and memory of bsp-build against qbsp, on one thread."""

import shutil
from collections.abc import Sequence

from harness import Cost, measure, peer, print_table, real_maps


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
    results = {}
    for source in real_maps():
        shutil.copyfile(source, source.name)  # qbsp writes its log beside the map.
        results[source.stem] = [measure("bsp-build", "-j1", source.name)]
        if qbsp:
            results[source.stem].append(measure(qbsp, "-noclip", source.name))
    results["all"] = [total(column) for column in zip(*results.values())]
    print_table(
        "compile: CPU seconds and peak MiB; the last row has the sum and the greatest",
        ["map", "s", "MiB"] + (["qbsp s", "qbsp MiB", "speed", "memory"] if qbsp else []),
        [row(name, costs) for name, costs in results.items()],
    )


if __name__ == "__main__":
    main()
