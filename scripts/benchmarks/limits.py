#!/usr/bin/env python3
"""Time and memory of inputs just under the limits that the manual states."""

import base64
import math
import struct
from collections.abc import Callable, Iterable
from pathlib import Path

from harness import generate, measure, print_table, run, statistics

MIB = 1 << 20
SIDES = TRIANGLES = 1 << 21
WALLS = 1 << 20
TRIANGLE = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)


def written(name: str, parts: Iterable[bytes]) -> Path:
    with open(name, "wb") as file:
        file.writelines(parts)
    return Path(name)


def shape(name: str, count: int, extension: str = "map") -> Callable[[], Path]:
    return lambda: generate(f"{name}.{extension}", "make-shape", name, count)


def keys() -> Path:
    """Fills the file's size and its number of items together."""
    entity = b'{\n"classname" "light"\n"origin" "64 64 64"\n"message" "' + b"x" * 440 + b'"\n}\n'
    return written("keys.map", [shape("arena", 3)().read_bytes(), entity * ((1 << 20) - 16)])


def vertices() -> Path:
    return written("vertices.obj", [b"v 1 0 0\nv 0 1 0\nf 1 2 3\n", b"v 0 0 0\n" * (128 * MIB - 4)])


def squares() -> list[list[tuple[int, int]]]:
    across = math.isqrt(WALLS // 4)
    places = [(96 * x - 24576, 96 * y - 24576) for x in range(across) for y in range(across)]
    return [[(x, y), (x, y + 64), (x + 64, y + 64), (x + 64, y)] for x, y in places]


def plan() -> Path:
    walls = ",".join(f'{{"outline": {[list(point) for point in ring]}}}' for ring in squares())
    return written("plan.json", [f'{{"top": 64, "walls": [{walls}]}}'.encode()])


def udmf() -> Path:
    text = ['namespace = "zdoom";']
    for number, ring in enumerate(squares()):
        text.append('sector { texturefloor = "F"; textureceiling = "C"; heightceiling = 64; }')
        text.append(f"sidedef {{ sector = {number}; }}")
        for i, (x, y) in enumerate(ring):
            ends = f"v1 = {4 * number + i}; v2 = {4 * number + (i + 1) % 4};"
            text.append(f"vertex {{ x = {x}; y = {y}; }}")
            text.append(f"linedef {{ {ends} sidefront = {number}; }}")
    lump = "\n".join(text).encode().ljust(256 * MIB)
    entries = [(0, b"MAP01"), (len(lump), b"TEXTMAP"), (0, b"ENDMAP")]
    directory = b"".join(struct.pack("<ii8s", 12, size, name) for size, name in entries)
    return written("udmf.wad", [struct.pack("<4sii", b"PWAD", 3, 12 + len(lump)), lump, directory])


def gltf_text(buffer: bytes, extras: bytes = b"0") -> bytes:
    return (
        b'{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],'
        b'"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],'
        b'"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],'
        b'"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{%s}], "extras": [%s]}'
    ) % (buffer, extras)


def gltf(size: int, values: int) -> Path:
    uri = b"data:application/octet-stream;base64," + base64.b64encode(TRIANGLE.ljust(size))
    buffer = b'"byteLength": %d, "uri": "%s"' % (size, uri)
    return written("large.gltf", [gltf_text(buffer, b"{}," * (values // 2) + b"0")])


def glb() -> Path:
    size = 2047 * MIB
    text = gltf_text(b'"byteLength": %d' % size).ljust(1024)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON")
    binary = [struct.pack("<I4s", size, b"BIN"), TRIANGLE.ljust(size)]
    return written("large.glb", [head, text, *binary])


SOURCES: dict[str, Callable[[], Path]] = {
    "brush sides: rooms": lambda: generate("rooms.map", "make-level", 320_000),
    "brush sides: props": shape("props", SIDES // 10 - 4),
    "brush sides: pipes": shape("pipes", SIDES // 512 - 1),
    "sides of one brush": shape("column", 4094),
    "items and size of a map": keys,
    "triangles: rooms": lambda: generate("rooms.obj", "make-mesh", 2_000_000),
    "triangles: balls": shape("balls", TRIANGLES // 960, "obj"),
    "corners of a face": shape("star", 32768, "obj"),
    "size of an OBJ": vertices,
    "walls of a plan": plan,
    "lines and size of UDMF": udmf,
    "values in JSON": lambda: gltf(36, (1 << 24) - 100),
    "size of JSON": lambda: gltf(767 * MIB, 0),
    "size of a .glb": glb,
}


def main() -> None:
    rows = []
    for name, make in SOURCES.items():
        source = make()
        cost = measure("bsp-build", "-j1", source, "-o", "level.bspz", runs=1)
        rows.append([name, f"{cost.cpu:.1f}", f"{cost.peak:.0f}"])
        source.unlink()
    for name, make in {
        "rooms": lambda: generate("rooms.map", "make-level", 84_000),
        "pillars": shape("arena", 8000),
    }.items():
        run("bsp-build", make(), "-o", "level.bspz")
        cost = measure("bsp-vis", "-j1", "level.bspz", runs=1)
        clusters = statistics("level.bspz")["clusters"]
        rows.append([f"vis: {clusters} clusters, {name}", f"{cost.cpu:.1f}", f"{cost.peak:.0f}"])
    print_table("limits: on one thread", ["limit", "CPU s", "MiB"], rows)


if __name__ == "__main__":
    main()
