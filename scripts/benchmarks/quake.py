#!/usr/bin/env python3
"""From a .map to a Quake .bsp with hulls, and then with a PVS, against qbsp and vis.

The peer's vis takes many minutes over the maps. It runs only with PEER_VIS=1, and never on
the maps for which reference.tsv has no time, or in which the peer's qbsp finds a leak.
"""

import os
import shutil
import struct
from pathlib import Path

from harness import measure, peer, print_table, real_maps, reference

FACES, CLIPNODES = 7, 9
RECORD_SIZES = {FACES: (20, 28), CLIPNODES: (8, 12)}


def counts(path: Path) -> list[float]:
    header = path.read_bytes()
    wide = header.startswith(b"BSP2")
    return [
        struct.unpack_from("<I", header, 8 + 8 * lump)[0] // sizes[wide]
        for lump, sizes in RECORD_SIZES.items()
    ]


def cells(name: str, figures: list[float]) -> list[str]:
    return [name] + [f"{x:.3f}" if isinstance(x, float) else str(x) for x in figures]


def table(title: str, heading: list[str], rows: dict[str, list[float]]) -> None:
    """A row has our columns, and then as many of the peer's if it ran. Each starts with a time."""
    totals = [sum(column) for column in zip(*rows.values())]
    lines = [cells(name, row) for name, row in {**rows, "all": totals}.items()]
    theirs = [f"peer's {name}" for name in heading] if len(totals) > len(heading) else []
    print_table(title, ["map", *heading, *theirs], lines)
    if theirs:
        print(f"{totals[len(heading)] / totals[0]:.1f} times as fast\n")


def main() -> None:
    qbsp = peer("qbsp")
    vis = peer("vis") if os.environ.get("PEER_VIS") else None
    hulls: dict[str, list[float]] = {}
    whole: dict[str, list[float]] = {}
    for source in real_maps():
        name, own, theirs = source.stem, Path("own.bsp"), Path(source.stem + ".bsp")
        shutil.copyfile(source, source.name)
        own_time = measure("bsp-qbsp", "-threads", 1, source.name, own).cpu
        hulls[name] = [own_time, *counts(own)]
        if qbsp:
            peer_time = measure(qbsp, source.name, runs=1).cpu
            hulls[name] += [peer_time, *counts(theirs)]
        leaks = qbsp and not theirs.with_suffix(".prt").exists()
        if not leaks and not reference()[name]["vis018_cpu_s"].startswith(">"):
            whole[name] = [own_time + measure("bsp-qvis", "-threads", 1, own).cpu]
            if vis:
                whole[name].append(peer_time + measure(vis, "-threads", 1, theirs, runs=1).cpu)

    table("quake: CPU seconds for a .bsp with hulls", ["s", "faces", "clipnodes"], hulls)
    table("quake: CPU seconds with a PVS too", ["s"], whole)


if __name__ == "__main__":
    main()
