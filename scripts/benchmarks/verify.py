#!/usr/bin/env python3
"""The time to verify a level against the time to build it."""

from harness import measure, print_table, real_maps


def main() -> None:
    rows = []
    for tree in ("solid", "sector"):
        times = {}
        for source in real_maps():
            build = measure("bsp-build", "-j1", f"--tree={tree}", source, "-o", "level.bspz")
            times[source.stem] = (build.cpu, measure("bsp-verify", "-j1", "level.bspz").cpu)
        building, verifying = map(sum, zip(*times.values()))
        ratio, name = max((verify / build, name) for name, (build, verify) in times.items())
        totals = [f"{building:.2f}", f"{verifying:.2f}", f"{verifying / building:.2f}"]
        rows.append([tree, *totals, f"{ratio:.2f} ({name})"])
    heading = ["tree", "build", "verify", "ratio", "worst ratio"]
    print_table("verify: CPU seconds over the real maps", heading, rows)

    rows = []
    for source in sorted(real_maps(), key=lambda path: -path.stat().st_size)[:3]:
        qbsp = measure("bsp-qbsp", "-threads", 1, "-nolog", source, "level.bsp").cpu
        alone = measure("bsp-verify", "-j1", "level.bsp").cpu
        held = measure("bsp-verify", "-j1", "level.bsp", "--source", source).cpu
        rows.append([source.stem, f"{qbsp:.3f}", f"{alone / qbsp:.2f}", f"{held / qbsp:.2f}"])
    title = "verify: CPU seconds of bsp-qbsp, and the time to verify its .bsp over that"
    print_table(title, ["map", "qbsp", "alone", "--source"], rows)


if __name__ == "__main__":
    main()
