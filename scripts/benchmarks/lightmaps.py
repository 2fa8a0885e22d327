"""Reads the lightmaps of a BSP29 or BSP2 as an engine does, for the tests and the benchmarks."""

import math
import struct
from pathlib import Path

Point = tuple[float, ...]
Light = dict[int, list[float]]  # Red, green and blue, by style.
NO_STYLE, SOLID, LUXEL = 255, -2, 16


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(origin: Point, a: Point, b: Point) -> Point:
    u, v = ([x - o for x, o in zip(end, origin)] for end in (a, b))
    return tuple(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3))


class LitLevel:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        wide = data.startswith(b"BSP2")
        places = list(struct.iter_unpack("<2I", data[4:124]))
        lumps = [data[at : at + size] for at, size in places]
        self.entities = lumps[0]
        self.planes = list(struct.iter_unpack("<4f4x", lumps[1]))
        self.nodes = list(struct.iter_unpack("<3i32x" if wide else "<i2h16x", lumps[5]))
        self.texinfos = list(struct.iter_unpack("<8f4xi", lumps[6]))
        self.faces = list(struct.iter_unpack("<5i4Bi" if wide else "<2Hi2H4Bi", lumps[7]))
        self.leaves = list(struct.iter_unpack("<i40x" if wide else "<i24x", lumps[10]))
        self.world_faces = struct.unpack_from("<i", lumps[14], 60)[0]
        vertices = list(struct.iter_unpack("<3f", lumps[3]))
        edges = list(struct.iter_unpack("<2I" if wide else "<2H", lumps[12]))
        ends = [vertices[edges[abs(e)][e < 0]] for (e,) in struct.iter_unpack("<i", lumps[13])]
        self.corners = [ends[face[2] : face[2] + face[3]] for face in self.faces]

        self.bspx: dict[str, bytes] = {}
        end = max(at + size + 3 for at, size in places) // 4 * 4
        if data[end : end + 4] == b"BSPX":
            for i in range(data[end + 4]):
                name, at, size = struct.unpack_from("<24s2I", data, end + 8 + 32 * i)
                self.bspx[name.rstrip(b"\0").decode()] = data[at : at + size]
        self.grey = lumps[8]
        lit = path.with_suffix(".lit")
        self.colours = lit.read_bytes()[8:] if lit.exists() else None

    def normal(self, face: int) -> Point:
        plane, side = self.faces[face][:2]
        return tuple(-x if side else x for x in self.planes[plane][:3])

    def is_lit(self, face: int) -> bool:
        return not self.texinfos[self.faces[face][4]][8] & 1

    def is_solid(self, point: Point) -> bool:
        node = 0
        while node >= 0:
            plane, front, back = self.nodes[node]
            node = front if dot(self.planes[plane], point) > self.planes[plane][3] else back
        return bool(self.leaves[-1 - node][0] == SOLID)

    def faces_at(self, point: Point, normal: Point) -> list[int]:
        """Those that look that way and hold the point, perhaps on an edge."""
        return [
            face
            for face, ring in enumerate(self.corners)
            if dot(self.normal(face), normal) > 0.999 * math.hypot(*normal)
            and abs(dot(self.normal(face), point) - dot(self.normal(face), ring[0])) < 0.01
            and all(dot(cross(ring[i - 1], b, point), normal) < 0.01 for i, b in enumerate(ring))
        ]

    def light(self, face: int, point: Point) -> Light:
        texinfo, *styles, offset = self.faces[face][4:]
        sizes, taps = [], []
        for row in self.texinfos[texinfo][:4], self.texinfos[texinfo][4:8]:
            exact = [dot(row, corner) + row[3] for corner in self.corners[face]]
            rounded = struct.unpack(f"{len(exact)}f", struct.pack(f"{len(exact)}f", *exact))
            first = math.floor(min(rounded) / LUXEL)
            last = math.ceil(max(rounded) / LUXEL) - first
            place = min(max((dot(row, point) + row[3]) / LUXEL - first, 0), last)
            sizes.append(last + 1)
            taps.append([(int(place), 1 - place % 1), (min(int(place) + 1, last), place % 1)])
        found: Light = {}
        for layer, style in enumerate(styles):
            if style != NO_STYLE and offset >= 0:
                weights = [
                    (offset + (layer * sizes[1] + t) * sizes[0] + s, across * down)
                    for s, across in taps[0]
                    for t, down in taps[1]
                ]
                found[style] = [sum(w * self.luxel(i, c) for i, w in weights) for c in range(3)]
        return found

    def luxel(self, index: int, channel: int) -> int:
        return self.colours[3 * index + channel] if self.colours else self.grey[index]
