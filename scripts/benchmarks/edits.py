#!/usr/bin/env python3
"""A crate moved through each real map, against building that map, on one thread."""

import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from harness import BUILD_DIR, SOURCE_DIR, print_table, real_maps, run

PLACES = 200
LONG_RUN = 100_000
CRATE = SOURCE_DIR / "testdata" / "edit" / "crate.map"

Figures = dict[str, Any]


def measure(source: Path, edits: int) -> Figures:
    return dict(json.loads(run(BUILD_DIR / "bench-edits", source, CRATE, edits)))


def speed(figures: Figures, edit: str) -> float:
    return float(figures["build"] / figures[edit])


def row(name: str, figures: Figures) -> list[object]:
    return [
        name,
        f"{figures['nodes']:.0f}",
        f"{100 * figures['median_rebuilt'] / figures['nodes']:.2f}%",
        f"{figures['build'] * 1e3:.0f}",
        f"{figures['median_edit'] * 1e6:.0f}",
        f"{speed(figures, 'median_edit'):.0f}",
        f"{speed(figures, 'mean_edit'):.0f}",
    ]


def main() -> None:
    sources = {source.stem: source for source in real_maps()}
    run("make", "-C", BUILD_DIR, "bench-edits")
    maps = {name: measure(source, PLACES) for name, source in sources.items()}
    by_size = sorted(maps, key=lambda name: int(maps[name]["nodes"]))
    shown = [by_size[0], by_size[len(by_size) // 2], by_size[-1]]
    shown.append(min(maps, key=lambda name: speed(maps[name], "mean_edit")))

    keys = ("nodes", "median_rebuilt", "build", "median_edit", "mean_edit")
    means = {key: geometric_mean(figures[key] for figures in maps.values()) for key in keys}
    rows = [row(name, maps[name]) for name in dict.fromkeys(shown)]
    print_table(
        "edits: the smallest, middle and largest real maps, and the least favourable",
        ["map", "nodes", "rebuilt", "build ms", "edit us", "speed", "by mean"],
        [*rows, row(f"all {len(maps)}", means)],
    )
    restored = sum(figures["faces"][0] == figures["faces"][1] for figures in maps.values())
    print(f"The face count is what it was in {restored} of {len(maps)} maps")

    long_run = measure(sources[shown[1]], LONG_RUN)
    early, late = long_run["peaks"]
    print(
        f"{shown[1]}: {early:.1f} MiB after {LONG_RUN // 10} edits, {late:.1f} after {LONG_RUN}, "
        f"at a mean of {long_run['mean_edit'] * 1e6:.0f} us\n"
    )


if __name__ == "__main__":
    main()
