#!/usr/bin/env python3
"""The time to inspect a .bsp against the time to compile it, on the three largest real maps."""

from harness import measure, print_table, real_maps, run

COMMANDS = {
    "stat": ["bsp-stat"],
    "text": ["bsp-dump"],
    "json": ["bsp-dump", "--json"],
    "svg": ["bsp-dump", "--format=svg"],
    "hull": ["bsp-dump", "--hull=1"],
    "query": ["bsp-query"],
}


def main() -> None:
    rows = []
    for source in sorted(real_maps(), key=lambda path: -path.stat().st_size)[:3]:
        qbsp = measure("bsp-qbsp", "-threads", 1, "-nolog", source, "level.bsp").cpu
        run("bsp-qvis", "-fast", "-nolog", "level.bsp")
        ratios = (measure(*command, "level.bsp").cpu / qbsp for command in COMMANDS.values())
        rows.append([source.stem, f"{qbsp:.3f}", *(f"{ratio:.2f}" for ratio in ratios)])
    title = "inspection: CPU seconds of bsp-qbsp, and each tool's time over that"
    print_table(title, ["map", "qbsp", *COMMANDS], rows)


if __name__ == "__main__":
    main()
