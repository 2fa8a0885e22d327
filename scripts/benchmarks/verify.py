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


if __name__ == "__main__":
    main()
