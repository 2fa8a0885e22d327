#!/usr/bin/env python3
"""bsp-light against light, on the same .bsp with the same flags: speed, memory and agreement.

The peer takes over half an hour in all, so -extra4 runs on ten of the smaller maps only, and its
runs can be kept: see peer_runs.py.
"""

import math
import random
import shutil
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean

from harness import SHARED, Cost, measure, peer, print_table, real_maps, run
from lightmaps import LitLevel, cross
from peer_runs import kept

SMALLER = "dm1 dm4 dm5 dm6 e1m7 e1m8 lq_e0m1 lqdm1 lqdm7 lqdm13".split()
SETTINGS = {"": None, "-bounce -dirt": None, "-extra4 -bounce -dirt": SMALLER}
POINTS = 3000
DARK = [0.0] * 3


def difference(reference: LitLevel, other: LitLevel) -> tuple[float, float, float]:
    """The mean error, the percentage of errors over 16, and the ratio of brightness.

    A point's error is the greatest over its colours and styles. Points are spread by area over the
    world's lit faces, and those in solid are left out.
    """
    triangles = [
        (face, ring[0], ring[i - 1], ring[i])
        for face, ring in enumerate(reference.corners[: reference.world_faces])
        if reference.is_lit(face)
        for i in range(2, len(ring))
    ]
    areas = [math.hypot(*cross(a, b, c)) for _, a, b, c in triangles]
    chance = random.Random(0)
    errors, totals = [], [0.0, 0.0]
    for face, a, b, c in chance.choices(triangles, areas, k=POINTS):
        out, along = math.sqrt(chance.random()), chance.random()
        point = tuple(p + out * (q - p + along * (r - q)) for p, q, r in zip(a, b, c))
        if reference.is_solid(tuple(p + n / 2 for p, n in zip(point, reference.normal(face)))):
            continue
        theirs, ours = reference.light(face, point), other.light(face, point)
        pairs = [
            pair
            for style in {0, *theirs, *ours}
            for pair in zip(theirs.get(style, DARK), ours.get(style, DARK))
        ]
        errors.append(max(abs(x - y) for x, y in pairs))
        totals = [total + sum(column) for total, column in zip(totals, zip(*pairs))]
    return mean(errors), 100 * mean(e > 16 for e in errors), totals[1] / totals[0]


def compile_unlit(source: Path) -> None:
    """Makes unlit/level.bsp and its side files."""
    Path("unlit").mkdir(exist_ok=True)
    run("bsp-qbsp", "-nolog", "-wadpath", SHARED / "textures", source, "unlit/level.bsp")
    run("bsp-qvis", "-nolog", "unlit/level.bsp")


def measure_light(program: str | Path, flags: str, unlit: Path) -> Cost:
    """Makes lit/level.bsp."""
    shutil.rmtree("lit", ignore_errors=True)
    shutil.copytree(unlit, "lit")
    return measure(program, "-threads", 1, *flags.split(), "lit/level.bsp", runs=1)


def run_peer(light: Path, source: Path, flags: str) -> list[Cost]:
    compile_unlit(source)
    return [measure_light(light, flags, Path("unlit"))]


def row_of(source: Path, flags: str) -> list[float]:
    light = peer("light")
    if not light:
        compile_unlit(source)
        own = measure_light("bsp-light", flags, Path("unlit"))
        return [own.cpu, own.peak]

    # The unlit level is kept too, so both light the same one even after our compiler has changed.
    folder, (theirs,) = kept(source, [light], flags, partial(run_peer, light, source, flags))
    own = measure_light("bsp-light", flags, folder / "unlit")
    levels = LitLevel(folder / "lit/level.bsp"), LitLevel(Path("lit/level.bsp"))
    return [own.cpu, own.peak, theirs.cpu, theirs.peak, theirs.cpu / own.cpu, *difference(*levels)]


def main() -> None:
    heading = ["s", "MiB", "peer's s", "peer's MiB", "speed", "error", "% over 16", "brightness"]
    for flags, names in SETTINGS.items():
        sources = [source for source in real_maps() if not names or source.stem in names]
        rows = {source.stem: row_of(source, flags) for source in sources}
        columns = list(zip(*rows.values()))
        rows["mean"] = [
            geometric_mean(column) if title == "speed" else mean(column)
            for title, column in zip(heading, columns)
        ]
        lines = [[name, *(f"{x:.3f}" for x in row)] for name, row in rows.items()]
        print_table(f"light: {flags or 'no flags'}", ["map", *heading[: len(columns)]], lines)


if __name__ == "__main__":
    main()
