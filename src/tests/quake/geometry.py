#!/usr/bin/env python3
"""Describes the geometry of a BSP29 as JSON, without using our own decoder.

geometry.py FILE faces             each face's texture, normal, corners and edges
geometry.py FILE textures          each texture's size and first pixel
geometry.py FILE brushes           the BSPX lump BRUSHLIST
geometry.py FILE solid MODEL X Y Z whether hulls 1 and 2 are solid at a point
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

from lumps import LEAF, read

Lumps = dict[str, bytes]
SOLID = -2


def records(lumps: Lumps, name: str, layout: str) -> list[tuple[Any, ...]]:
    return list(struct.iter_unpack(layout, lumps[name]))


def textures(lumps: Lumps) -> list[dict[str, object]]:
    lump = lumps["textures"]
    found: list[dict[str, object]] = []
    for offset in struct.unpack_from(f"<{struct.unpack_from('<I', lump)[0]}I", lump, 4):
        name, width, height, start = struct.unpack_from("<16s3I", lump, offset)
        pixel = lump[offset + start] if start else None
        found.append({"name": name.rstrip(b"\0").decode(), "size": [width, height], "pixel": pixel})
    return found


def faces(lumps: Lumps) -> list[dict[str, object]]:
    planes = records(lumps, "planes", "<3f8x")
    vertices = records(lumps, "vertices", "<3f")
    edges = records(lumps, "edges", "<2H")
    surfedges = [edge for (edge,) in records(lumps, "surfedges", "<i")]
    texinfos = records(lumps, "texinfos", "<8f2i")
    marks = [face for (face,) in records(lumps, "marks", "<H")]
    marked = [marks[leaf[3] : leaf[3] + leaf[4]] for leaf in records(lumps, "leaves", LEAF)]
    names = [texture["name"] for texture in textures(lumps)]
    found: list[dict[str, object]] = []
    for number, face in enumerate(records(lumps, "faces", "<2HI2H8x")):
        plane, side, first, count, texinfo = face
        own = surfedges[first : first + count]
        found.append(
            {
                "texture": names[texinfos[texinfo][8]],
                "t": texinfos[texinfo][4:7],
                "normal": [-term if side else term for term in planes[plane]],
                "corners": [vertices[edges[abs(edge)][edge < 0]] for edge in own],
                "edges": [abs(edge) for edge in own],
                "leaves": [leaf for leaf, held in enumerate(marked) if number in held],
            }
        )
    return found


def brushes(lumps: Lumps) -> list[dict[str, object]]:
    lump, at = lumps["BRUSHLIST"], 0
    found: list[dict[str, object]] = []
    while at < len(lump):
        version, model, brush_count, planes_left = struct.unpack_from("<4I", lump, at)
        at += 16
        for _ in range(brush_count):
            *bounds, contents, count = struct.unpack_from("<6fhH", lump, at)
            planes = list(struct.iter_unpack("<4f", lump[at + 28 : at + 28 + 16 * count]))
            found.append({"model": model, "bounds": bounds, "contents": contents, "planes": planes})
            at += 28 + 16 * count
            planes_left -= count
        assert (version, planes_left) == (1, 0)
    return found


def solid(lumps: Lumps, model: int, point: list[float]) -> list[bool]:
    planes = records(lumps, "planes", "<4f4x")
    clipnodes = records(lumps, "clipnodes", "<i2h")
    answers = []
    for node in records(lumps, "models", "<40x2i16x")[model]:
        while node >= 0:
            *normal, distance = planes[clipnodes[node][0]]
            node = clipnodes[node][1 + (sum(a * b for a, b in zip(normal, point)) < distance)]
        answers.append(node == SOLID)
    return answers


def main() -> None:
    name, command, *rest = sys.argv[1:]
    lumps = read(Path(name).read_bytes())[1]
    if command == "solid":
        print(json.dumps(solid(lumps, int(rest[0]), [float(text) for text in rest[1:]])))
    else:
        describe = {"faces": faces, "textures": textures, "brushes": brushes}[command]
        print(json.dumps(describe(lumps)))


if __name__ == "__main__":
    main()
