#!/usr/bin/env python3
"""What a second thread gains on the largest maps."""

from harness import measure, print_table, real_maps

LARGEST = 5
RUNS = 15  # The clock varies more than CPU time does.


def main() -> None:
    rows = []
    for source in sorted(real_maps(), key=lambda path: -path.stat().st_size)[:LARGEST]:
        one, two = (
            measure("bsp-build", jobs, source, "-o", "level.bspz", runs=RUNS).wall
            for jobs in ("-j1", "-j2")
        )
        rows.append([source.stem, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x"])
    print_table("threads: seconds by the clock", ["map", "-j1", "-j2", "speed"], rows)


if __name__ == "__main__":
    main()
