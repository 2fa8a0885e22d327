#!/usr/bin/env python3
"""bsp-vis on very large levels, and on two threads."""

from harness import SHARED, generate, measure, print_table, real_maps, run, statistics

BRUSHES = (4_700, 45_000)  # For about 10,000 and 100,000 portals.
SLOWEST = 4


def large_levels() -> None:
    rows = []
    for brushes in BRUSHES:
        run("bsp-build", generate("level.map", "make-level", brushes))
        cost = measure("bsp-vis", "-j1", "level.bspz", "-o", "seen.bspz", runs=1)
        counts = statistics("seen.bspz")
        sizes = [counts[key] for key in ("portals", "clusters", "visible_pairs")]
        rows.append([*sizes, f"{cost.cpu:.2f}", f"{cost.peak:.0f}"])
    heading = ["portals", "clusters", "pairs", "CPU s", "MiB"]
    print_table("vis-scale: generated levels, on one thread", heading, rows)


def threads() -> None:
    def seconds(name: str, jobs: str, runs: int) -> float:
        portals = SHARED / "portals" / f"{name}.prt"
        return measure("bsp-vis", jobs, portals, "-o", "matrix.pbm", runs=runs).wall

    rows = []
    names = sorted((source.stem for source in real_maps()), key=lambda n: -seconds(n, "-j1", 1))
    for name in names[:SLOWEST]:
        one, two = seconds(name, "-j1", 5), seconds(name, "-j2", 5)
        rows.append([name, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x"])
    print_table("vis-scale: seconds by the clock", ["map", "-j1", "-j2", "speed"], rows)


if __name__ == "__main__":
    large_levels()
    threads()
