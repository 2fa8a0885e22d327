#!/usr/bin/env python3
"""How time and memory grow when each shape of scripts/make-shape is made ten times as large."""

from harness import Cost, generate, measure, print_table, run, statistics

LEAST_TIME = 0.05  # Shorter times are mostly the start of the process, and count as this.
JOBS = [
    ("props", 400, "build"),
    ("crates", 200, ".bsp"),
    ("pipes", 20, ".bsp"),
    ("column", 200, "build"),
    ("column", 200, ".bsp"),
    ("disc", 800, "build"),
    ("star", 800, "build"),
    ("balls", 10, "build"),
    ("arena", 100, ".bsp"),
    ("copies", 500, "verify"),
    ("corridor", 240, "vis"),
    ("terrain", 400, "vis"),
    ("arena", 100, "vis"),
]


def cost_of(shape: str, count: int, job: str, runs: int) -> tuple[Cost, int]:
    """With the amount of work that the time is divided by: for vis, the visible pairs."""
    extension = "obj" if shape in ("disc", "star", "balls") else "map"
    source = generate(f"{shape}{count}.{extension}", "make-shape", shape, count)
    level = source.with_suffix(".bsp" if job == ".bsp" else ".bspz")
    build = ["bsp-build", "-j1", str(source), "-o", str(level)]
    if job in ("build", ".bsp"):
        return measure(*build, runs=runs), 1
    run(*build)
    cost = measure(f"bsp-{job}", "-j1", level, runs=runs)
    return cost, statistics(level)["visible_pairs"] if job == "vis" else 1


def row(shape: str, count: int, job: str) -> list[object]:
    small, small_work = cost_of(shape, count, job, 3)
    large, large_work = cost_of(shape, 10 * count, job, 1)
    time = max(large.cpu, LEAST_TIME) / large_work / (max(small.cpu, LEAST_TIME) / small_work)
    figures = [f"{small.cpu:.2f}", f"{large.cpu:.2f}", f"{time:.1f}x"]
    figures += [f"{small.peak:.0f}", f"{large.peak:.0f}", f"{large.peak / small.peak:.1f}x"]
    return [shape, count, job, *figures]


if __name__ == "__main__":
    heading = ["shape", "count", "job", "s", "10x s", "growth", "MiB", "10x MiB", "growth"]
    title = "growth: on one thread; for vis, of the time for each visible pair"
    print_table(title, heading, [row(*job) for job in JOBS])
