#!/usr/bin/env python3
"""From a .map to a Quake .bsp with hulls, and then with a PVS, against qbsp and vis.

The peer's vis takes many minutes over the maps. It runs only with PEER_VIS=1, and never on
the maps for which reference.tsv has no time.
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
    rows["all"] = [sum(column) for column in zip(*rows.values())]
    print_table(title, ["map", *heading], [cells(name, row) for name, row in rows.items()])


def main() -> None:
    qbsp = peer("qbsp")
    vis = peer("vis") if os.environ.get("PEER_VIS") else None
    hulls: dict[str, list[float]] = {}
    whole: dict[str, list[float]] = {}
    for source in real_maps():
        name, level = source.stem, Path(source.stem + ".bsp")
        shutil.copyfile(source, source.name)
        hulls[name] = [measure("bsp-qbsp", "-threads", 1, source.name).cpu, *counts(level)]
        if qbsp:
            peer_time = measure(qbsp, source.name, runs=1).cpu
            hulls[name] += [peer_time, *counts(level)]
        if not reference()[name]["vis018_cpu_s"].startswith(">"):
            whole[name] = [measure("bsp-build", "-j1", "--vis", source.name, "-o", "own.bsp", runs=1).cpu]
            if vis:
                whole[name].append(peer_time + measure(vis, "-threads", 1, level, runs=1).cpu)

    own = ["s", "faces", "clipnodes"]
    theirs = ["qbsp s", "faces", "clipnodes"] if qbsp else []
    table("quake: CPU seconds for a .bsp with hulls, and what it holds", own + theirs, hulls)
    table("quake: CPU seconds with a PVS too", ["s"] + (["qbsp + vis s"] if vis else []), whole)


if __name__ == "__main__":
    main()
