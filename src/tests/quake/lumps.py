#!/usr/bin/env python3
"""Makes WADs and foreign .bsp files for the tests, and describes a .bsp as JSON.

lumps.py wad FILE NAME...      a WAD of 32 by 16 textures
lumps.py show FILE             what a .bsp holds
lumps.py recast FILE DIALECT   turns a BSP29 into halflife or quake2, with a BSPX lump
"""

import json
import re
import struct
import sys
import zlib
from pathlib import Path

QUAKE = (
    "entities planes textures vertices visibility nodes texinfos faces lighting clipnodes leaves "
    "marks edges surfedges models"
).split()
QUAKE2 = (
    "entities planes vertices visibility nodes texinfos faces lighting leaves marks leafbrushes "
    "edges surfedges models brushes brushsides pop areas areaportals"
).split()
MAGICS = {
    "bsp29": b"\x1d\0\0\0",
    "bsp2": b"BSP2",
    "halflife": b"\x1e\0\0\0",
    "quake2": b"IBSP\x26\0\0\0",
}
NODE = "<i2h16s"
LEAF = "<ii12s2H4B"


def make_wad(names: list[str]) -> bytes:
    body = directory = b""
    for name in names:
        miptex = struct.pack("<16s6I", name.encode(), 32, 16, 40, 552, 680, 712) + bytes(680)
        size = len(miptex)
        directory += struct.pack("<3IB3x16s", 12 + len(body), size, size, 0x44, name.encode())
        body += miptex
    return b"WAD2" + struct.pack("<2I", len(names), 12 + len(body)) + body + directory


def read(data: bytes) -> tuple[str, dict[str, bytes]]:
    dialect = next(name for name, magic in MAGICS.items() if data.startswith(magic))
    lumps = {}
    end = 0
    for i, name in enumerate(QUAKE2 if dialect == "quake2" else QUAKE):
        offset, size = struct.unpack_from("<2I", data, len(MAGICS[dialect]) + 8 * i)
        lumps[name] = data[offset : offset + size]
        end = max(end, (offset + size + 3) // 4 * 4)
    if data[end : end + 4] == b"BSPX":
        label, offset, size = struct.unpack_from("<24s2I", data, end + 8)
        lumps[label.rstrip(b"\0").decode()] = data[offset : offset + size]
    return dialect, lumps


def write(dialect: str, lumps: dict[str, bytes]) -> bytes:
    names = QUAKE2 if dialect == "quake2" else QUAKE
    head, body = MAGICS[dialect], b""
    start = len(head) + 8 * len(names)
    for lump in (lumps.get(name, b"") for name in names):
        head += struct.pack("<2I", start + len(body), len(lump))
        body += lump + bytes(-len(lump) % 4)
    extra = struct.pack("<4sI24s2I", b"BSPX", 1, b"RGBLIGHTING", start + len(body) + 40, 5)
    return head + body + extra + b"rgb!!"


def as_quake2(lumps: dict[str, bytes]) -> dict[str, bytes]:
    """Only the tree, with a cluster for each open leaf."""
    nodes = struct.iter_unpack(NODE, lumps["nodes"])
    leaves = enumerate(struct.iter_unpack(LEAF, lumps["leaves"]))
    return {
        "entities": lumps["entities"],
        "planes": lumps["planes"],
        "nodes": b"".join(struct.pack("<3i12s4x", *node) for node in nodes),
        "leaves": b"".join(struct.pack("<ihh12s8x", i == 0, i - 1, 0, old[2]) for i, old in leaves),
        "models": bytes(48),
    }


def describe_bsp29(lumps: dict[str, bytes]) -> dict[str, object]:
    lump = lumps["textures"]
    offsets = struct.unpack_from(f"<{struct.unpack_from('<I', lump)[0]}I", lump, 4)
    headers = [struct.unpack_from("<16sI", lump, offset) for offset in offsets]
    names = [name.rstrip(b"\0").decode() for name, _ in headers]
    return {
        "widths": {name: width for name, (_, width) in zip(names, headers)},
        "texinfos": [
            {"s": row[:4], "t": row[4:8], "texture": names[row[8]], "flags": row[9]}
            for row in struct.iter_unpack("<8f2i", lumps["texinfos"])
        ],
        "ambients": [leaf[5:] for leaf in struct.iter_unpack(LEAF, lumps["leaves"])],
        "models": [model[:6] for model in struct.iter_unpack("<6f40x", lumps["models"])],
    }


def describe(dialect: str, lumps: dict[str, bytes]) -> dict[str, object]:
    blocks = re.findall(r"{(.*?)}", lumps["entities"].decode("latin-1"), re.DOTALL)
    return {
        "dialect": dialect,
        "sizes": {name: len(lump) for name, lump in lumps.items()},
        "sums": {name: zlib.crc32(lump) for name, lump in lumps.items()},
        "entities": [dict(re.findall(r'"(.*?)" "(.*?)"', block)) for block in blocks],
        "visibility": list(lumps["visibility"]),
        **(describe_bsp29(lumps) if dialect == "bsp29" else {}),
    }


def main() -> None:
    command, name, *rest = sys.argv[1:]
    path = Path(name)
    if command == "wad":
        path.write_bytes(make_wad(rest))
    elif command == "show":
        print(json.dumps(describe(*read(path.read_bytes()))))
    else:
        lumps = read(path.read_bytes())[1]
        lumps["lighting"] = b"light"
        path.write_bytes(write(rest[0], as_quake2(lumps) if rest[0] == "quake2" else lumps))


if __name__ == "__main__":
    main()
