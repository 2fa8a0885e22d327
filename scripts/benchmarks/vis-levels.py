#!/usr/bin/env python3
"""bsp-vis on our own trees: the sight lines that it loses, and the faces that it leaves to draw."""

import json
import random
import subprocess
from pathlib import Path
from statistics import fmean

from harness import generate, measure, print_table, real_maps, run

SIGHT_LINES = 4_000_000
POINTS = 20_000  # In the level's box; those in solid do not count.


def open_clusters(points: list[list[float]]) -> list[int]:
    """The cluster of each random point that lies in the open."""
    spans = [(min(axis), max(axis)) for axis in zip(*points)]
    generator = random.Random(1)
    questions = "".join(
        "locate {} {} {}\n".format(*(generator.uniform(*span) for span in spans))
        for _ in range(POINTS)
    )
    answers = subprocess.check_output(["bsp-query", "level.bspz"], input=questions, text=True)
    places = map(json.loads, answers.splitlines())
    return [place["cluster"] for place in places if place["contents"] not in ("solid", "sky")]


def faces_seen() -> tuple[float, int]:
    """The mean over random open points, and the number of all faces."""
    level = json.loads(run("bsp-dump", "--json", "level.bspz"))
    faces: list[set[int]] = [set() for _ in level["clusters"]]
    for leaf in level["leaves"]:
        if leaf["cluster"] is not None:
            faces[leaf["cluster"]].update(leaf["faces"])
    pixels = Path("matrix.pbm").read_bytes().split(b"\n", 2)[2]
    width = (len(faces) + 7) // 8

    def count(cluster: int) -> int:
        row = pixels[cluster * width : (cluster + 1) * width]
        seen = (own for i, own in enumerate(faces) if row[i // 8] & 0x80 >> i % 8)
        return len(set[int]().union(*seen))

    clusters = open_clusters([point for face in level["faces"] for point in face["points"]])
    counts = {cluster: count(cluster) for cluster in set(clusters)}
    return fmean(counts[cluster] for cluster in clusters), len(level["faces"])


def faults(source: Path, tree: str) -> int:
    """Counts those of any kind, since the sight lines run only if there are no others."""
    run("bsp-build", "--vis", f"--tree={tree}", source, "-o", "level.bspz")
    command = ["bsp-verify", "--json", f"--sight-lines={SIGHT_LINES}", "level.bspz"]
    verdict = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return int(sum(verdict["counts"].values()))


def main() -> None:
    rows = []
    for source in real_maps():
        turned = generate("turned.map", "turn-map", source)
        lost = sum(faults(copy, tree) for copy in (turned, source) for tree in ("sector", "solid"))
        cost = measure("bsp-vis", "-j1", "level.bspz", "--matrix", "matrix.pbm")
        seen, total = faces_seen()
        figures = [f"{cost.cpu:.3f}", total, f"{seen:.0f}", f"{seen / total:.0%}"]
        rows.append([source.stem, *figures, lost])
    heading = ["map", "CPU s", "faces", "seen", "share", "faults"]
    print_table("vis-levels: faces seen from random open points", heading, rows)


if __name__ == "__main__":
    main()
