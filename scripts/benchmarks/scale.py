#!/usr/bin/env python3
"""Very large levels and very deep trees."""

from harness import generate, measure, print_table, statistics

BRUSHES = (10_000, 100_000)
FACES = 20_000
SMALL_STACK = ("sh", "-c", 'ulimit -s 256 && exec "$@"', "sh")


def large_levels() -> None:
    rows = []
    times = []
    for brushes in BRUSHES:
        cost = measure("bsp-build", "-j1", generate("level.map", "make-level", brushes), runs=1)
        counts = statistics("level.bspz")
        times.append(cost.cpu)
        figures = [f"{cost.cpu:.2f}", f"{cost.cpu / times[0]:.1f}x", f"{cost.peak:.0f}"]
        rows.append([brushes, counts["nodes"], counts["faces"], *figures])
    heading = ["brushes", "nodes", "faces", "CPU s", "growth", "MiB"]
    print_table("scale: generated levels, on one thread", heading, rows)


def deep_trees() -> None:
    rows = []
    for facing in ("out", "in"):
        options = ["--inward"] if facing == "in" else []
        mesh = generate("ball.obj", "make-convex", FACES, *options)
        steps = [
            ["bsp-build", "-j1", str(mesh)],
            ["bsp-verify", "-j1", "ball.bspz"],
            ["bsp-dump", "--format=json", "ball.bspz"],
        ]
        costs = [measure(*SMALL_STACK, *step, runs=1) for step in steps]
        figures = [f"{cost.cpu:.2f}" for cost in costs] + [f"{max(c.peak for c in costs):.0f}"]
        rows.append([facing, statistics("ball.bspz")["depth_max"], *figures])
    heading = ["facing", "depth", "build s", "verify s", "dump s", "MiB"]
    print_table(f"scale: a convex mesh of {FACES} faces, on a 256 KiB stack", heading, rows)


if __name__ == "__main__":
    large_levels()
    deep_trees()
