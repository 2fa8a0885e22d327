#!/usr/bin/env python3
"""Says what a BSP29 or BSP2 file has at a point, without any of the compiler's code.

probe.py FILE faces X Y Z           the textures of the faces there, in any model, sorted
probe.py FILE contents HULL X Y Z   the world's contents
"""

import struct
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lumps import read

Point = Sequence[float]
CONTENTS = {-1: "empty", -2: "solid", -3: "water", -4: "slime", -5: "lava", -6: "sky"}
NEAR = 0.01


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def minus(a: Point, b: Point) -> Point:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def cross(a: Point, b: Point) -> Point:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


class Bsp:
    def __init__(self, path: str) -> None:
        dialect, lumps = read(Path(path).read_bytes())

        def records(name: str, narrow: str, wide: str = "") -> list[tuple[Any, ...]]:
            form = wide if wide and dialect == "bsp2" else narrow
            return list(struct.iter_unpack("<" + form, lumps[name]))

        self.planes = records("planes", "4f4x")
        self.vertices = records("vertices", "3f")
        self.nodes = records("nodes", "i2h12x2H", "3i24x2I")
        self.clipnodes = records("clipnodes", "i2h", "3i")
        self.leaves = records("leaves", "i24x", "i40x")
        self.faces = records("faces", "2Hi2H8x", "5i8x")
        self.edges = records("edges", "2H", "2I")
        self.surfedges = records("surfedges", "i")
        self.heads = records("models", "36x4i12x")
        lump = lumps["textures"]
        offsets = struct.unpack_from(f"<{struct.unpack_from('<I', lump)[0]}I", lump, 4)
        names = [lump[at : at + 16].split(b"\0")[0].decode() for at in offsets]
        self.textures = [names[index] for (index,) in records("texinfos", "32xi4x")]

    def height(self, plane: int, point: Point) -> float:
        return dot(self.planes[plane], point) - float(self.planes[plane][3])

    def contents(self, model: int, hull: int, point: Point) -> str:
        nodes = self.clipnodes if hull else self.nodes
        child = self.heads[model][hull]
        while child >= 0:
            child = nodes[child][1 if self.height(nodes[child][0], point) >= 0 else 2]
        return CONTENTS[child if hull else self.leaves[-1 - child][0]]

    def faces_at(self, model: int, point: Point) -> Iterator[tuple[str, Point]]:
        """Yields the texture and normal of each face that holds the point."""
        pending = [self.heads[model][0]]
        while pending:
            if (child := pending.pop()) < 0:
                continue
            plane, front, back, first, count = self.nodes[child]
            height = self.height(plane, point)
            if abs(height) > NEAR:
                pending.append(front if height > 0 else back)
                continue
            pending += [front, back]
            for _, side, start, corners, texinfo in self.faces[first : first + count]:
                normal = [-c if side else c for c in self.planes[plane][:3]]
                edges = self.surfedges[start : start + corners]
                ring = [self.vertices[self.edges[abs(edge)][edge < 0]] for (edge,) in edges]
                turns = (cross(minus(point, a), minus(b, a)) for a, b in zip(ring, ring[1:] + ring))
                if all(dot(turn, normal) >= 0 for turn in turns):
                    yield self.textures[texinfo], normal


def main() -> None:
    path, question, *words = sys.argv[1:]
    bsp = Bsp(path)
    point = [float(word) for word in words[-3:]]
    if question == "contents":
        print(bsp.contents(0, int(words[0]), point))
    else:
        found = (face for model in range(len(bsp.heads)) for face in bsp.faces_at(model, point))
        print(" ".join(sorted(texture for texture, _ in found)))


if __name__ == "__main__":
    main()
