#!/usr/bin/env python3
"""The library's queries against Embree, brute force and the priority list, on one thread."""

import json
from statistics import geometric_mean

from harness import BUILD_DIR, print_table, real_maps, run

# A title, our measure, and the rival's.
CONTESTS = [
    ("line of sight, rtcOccluded1", "sight", "embree_sight"),
    ("  clear lines only", "clear", "embree_clear"),
    ("ray's first hit, rtcIntersect1", "first_hit", "embree_first_hit"),
    ("order, priority list", "order", "priority"),
    ("moving sphere, brute force", "sweep", "brute_sweep"),
    ("resting sphere, brute force", "collide", "brute_collide"),
    ("  with planes tested first", "collide", "shrewd_collide"),
]

Times = dict[str, dict[str, float]]  # Nanoseconds by map and then by measure.


def measure(tree: str) -> Times:
    times = {}
    for source in real_maps():
        run("bsp-build", f"--tree={tree}", source, "-o", "level.bspz")
        results = json.loads(run(BUILD_DIR / "bench-queries", "level.bspz"))
        if abs(results["sight"][1] - results["embree_sight"][1]) > 0.001:
            raise SystemExit(f"{source.stem}: Embree finds another share of the lines blocked")
        times[source.stem] = {name: values[0] for name, values in results.items()}
    return times


def report(tree: str, times: Times) -> None:
    def mean(name: str) -> float:
        return geometric_mean(level[name] for level in times.values())

    rows = []
    for title, ours, theirs in CONTESTS:
        ratios = [level[theirs] / level[ours] for level in times.values()]
        speeds = [f"{ratio:.2f}" for ratio in (geometric_mean(ratios), min(ratios))]
        rows.append([title, f"{mean(ours):.0f}", f"{mean(theirs):.0f}", *speeds])
    heading = ["query, rival", "ns", "rival ns", "speed", "worst"]
    print_table(f"queries: {tree} trees, geometric means over the real maps", heading, rows)
    name, largest = max(times.items(), key=lambda item: item[1]["faces"])
    print(f"{1e3 / mean('locate'):.1f} million locates a second")
    print(f"{largest['open'] / 1e6:.0f} ms to open {name}, of {largest['faces']} faces\n")


if __name__ == "__main__":
    real_maps()
    run("make", "-C", BUILD_DIR, "bench-queries")
    for kind in ("solid", "sector"):
        report(kind, measure(kind))
