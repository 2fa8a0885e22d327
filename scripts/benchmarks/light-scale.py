#!/usr/bin/env python3
"""How bsp-light's time grows with a generated level, with and without a PVS, and on two threads."""

from harness import generate, measure, print_table, run, statistics

FLAGS = ["-extra4", "-bounce", "-dirt"]


def main() -> None:
    rows = []
    for brushes in 1000, 10000:
        source = generate("level.map", "make-level", brushes)
        run("bsp-build", source, "-o", "bare.bsp")
        run("bsp-build", "--vis", source, "-o", "level.bsp")
        costs = [
            measure("bsp-light", "-threads", 1, "level.bsp").cpu,
            measure("bsp-light", "-threads", 1, *FLAGS, "bare.bsp", runs=1).cpu,
        ]
        one, two = (measure("bsp-light", "-threads", n, *FLAGS, "level.bsp") for n in (1, 2))
        times = (f"{cost:.3f}" for cost in (*costs, one.cpu))
        rows.append([brushes, statistics("level.bsp")["faces"], *times, f"{one.wall / two.wall:.2f}"])
    heading = ["brushes", "faces", "no flags", "flags, no PVS", "flags", "two threads"]
    print_table(f"light-scale: CPU seconds, with {' '.join(FLAGS)} as the flags", heading, rows)


if __name__ == "__main__":
    main()
