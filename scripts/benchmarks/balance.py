#!/usr/bin/env python3
"""How --balance trades splits for depth."""

from statistics import fmean

import harness


def main() -> None:
    rows = []
    for balance in ("0", "0.5", "1"):
        levels = []
        for source in harness.real_maps():
            harness.run("bsp-build", f"--balance={balance}", source, "-o", "level.bspz")
            levels.append(harness.statistics("level.bspz"))
        sums = [sum(level[key] for level in levels) for key in ("splits", "nodes", "faces")]
        means = [fmean(level[key] for level in levels) for key in ("depth_mean", "depth_max")]
        rows.append([balance, *sums, *(f"{mean:.1f}" for mean in means)])
    harness.print_table(
        "balance: counts summed and depths averaged over the real maps",
        ["balance", "splits", "nodes", "faces", "mean depth", "greatest depth"],
        rows,
    )


if __name__ == "__main__":
    main()
