#!/usr/bin/env python3
"""Time and segs of the node builder against ZDBSP, on one thread."""

import shutil
import struct
from pathlib import Path

from harness import measure, print_table

SEG_SIZE = 12


def count_segs(wad: str) -> int:
    data = Path(wad).read_bytes()
    count, start = struct.unpack_from("<II", data, 4)
    entries = struct.iter_unpack("<4xI8s", data[start : start + 16 * count])
    return sum(int(size) // SEG_SIZE for size, name in entries if name.startswith(b"SEGS\0"))


def main() -> None:
    wads = sorted(Path("/usr/share/games/doom").glob("freedoom[12].wad"))
    if not wads or not shutil.which("zdbsp"):
        print("nodes: skipped, as it needs the packages freedoom and zdbsp\n")
        return
    rows = []
    for wad in wads:
        ours = measure("bsp-build", "-j1", wad, "-o", "ours.wad").cpu
        theirs = measure("zdbsp", "-o", "theirs.wad", wad).cpu
        segs = count_segs("ours.wad"), count_segs("theirs.wad")
        rows.append([wad.stem, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x", *segs])
    print_table("nodes: CPU seconds", ["WAD", "s", "ZDBSP s", "speed", "segs", "ZDBSP segs"], rows)


if __name__ == "__main__":
    main()
