#!/usr/bin/env python3
"""Writes small WADs, and checks rebuilt ones as an engine would read them.

doom.py write SHAPE DIALECT    a WAD of one level, on the standard output
doom.py check OLD NEW          checks every level, and prints a line of JSON for each
doom.py things A B             the things that two WADs' nodes put in different sectors
doom.py lumps WAD              the name, size and first bytes of each lump, as JSON
doom.py pack NAME=FILE...      a WAD of those lumps; a bare NAME is empty, and @WAD is all of a WAD's
doom.py locate WAD X Y         the subsector and sector of a point of MAP01
"""

import json
import math
import random
import struct
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path

Point = tuple[float, float]
Lumps = list[tuple[str, bytes]]
Line = tuple[Point, Point, int, int]  # Its ends, and the sectors on its right and left, or -1.
Seg = tuple[Point, Point, int, int]  # Its ends, its line or -1, and the side.

MADE = {"VERTEXES", "SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP", "ZNODES"}
LEVEL_LUMPS = MADE | {"THINGS", "LINEDEFS", "SIDEDEFS", "SECTORS", "BEHAVIOR", "TEXTMAP", "ENDMAP"}
LEAF = 1 << 31


def ring(points: list[Point], right: int, left: int = -1) -> list[Line]:
    return [(a, b, right, left) for a, b in zip(points, points[1:] + points[:1])]


def square(x: float, y: float, size: float) -> list[Point]:
    """Clockwise, so that its lines face inward."""
    return [(x, y), (x, y + size), (x + size, y + size), (x + size, y)]


def pillars(count: int) -> list[Line]:
    """A hall of crooked pillars and of triangular steps, each step a sector."""
    chance = random.Random(count)
    lines = ring(square(0, 0, 128 * count), 0)
    for cell in range(count * count):
        x, y = 128 * (cell % count), 128 * (cell // count)
        corners: list[Point] = [
            (x + dx + chance.randint(0, 30), y + dy + chance.randint(0, 30))
            for dx, dy in ((8, 8), (48, 88), (88, 8))
        ]
        lines += ring(corners, 1 + cell // 2, 0) if cell % 2 else ring(corners[::-1], 0)
    return lines


def shape(name: str) -> tuple[list[Line], list[tuple[Point, int]]]:
    """The lines, and the things with their types."""
    things: list[tuple[Point, int]] = [((4, 4), 1)]
    rooms = ring(square(0, 0, 256), 0) + ring(square(512, 0, 256), 1)
    if name == "vast":
        corners: list[Point] = [(-32768, -32768), (-32768, 32767), (32767, 32767), (32767, -32768)]
        return ring(corners, 0) + ring([(-32000, -31999), (0, 9000), (32001, 32003)], 1, 0), things
    if name == "rooms":
        return rooms, things
    if name == "unclosed":
        return rooms[:2] + rooms[3:4] + rooms[5:], things
    if name == "overlap":
        step = ring(square(96, 96, 64), 1, 0)
        return ring(square(0, 0, 256), 0) + step + step[:1], things
    if name == "self":
        return ring(square(0, 0, 256), 0) + ring(square(96, 96, 64), 1, 1), things
    if name == "polyobject":
        start_room = ring(square(4, 4, 1016), 99, 0)
        far = [((a[0] + 1100, a[1]), (b[0] + 1100, b[1]), r, l) for a, b, r, l in pillars(8)]
        near = [((a[0] - 1100, a[1]), (b[0] - 1100, b[1]), r, l) for a, b, r, l in pillars(8)]
        return near + start_room + far, [((1200, 4), 9300), ((512, 512), 9301)]
    return pillars(int(name)), things


def pack_wad(lumps: Lumps) -> bytes:
    body, directory = b"", b""
    for name, data in lumps:
        directory += struct.pack("<II8s", 12 + len(body), len(data), name.encode())
        body += data
    return struct.pack("<4sII", b"PWAD", len(lumps), 12 + len(body)) + body + directory


def write(name: str, dialect: str) -> bytes:
    lines, things = shape(name)
    points = {p: i for i, p in enumerate(dict.fromkeys(p for line in lines for p in line[:2]))}
    sectors = range(1 + max(line[2] for line in lines))  # Side i belongs to sector i.
    lumps: Lumps
    if dialect == "udmf":
        text = ['namespace = "zdoom"; /* A\ncomment. */']
        text += [f"vertex {{ x = {x + 0.25}; Y = {y}; }} // }}" for x, y in points]
        text += [
            f"linedef {{ v1={points[a]}; v2={points[b]}; sidefront={r}; sideback={l}; }}"
            for a, b, r, l in lines
        ]
        text += [f'sidedef {{ sector = {i}; comment = "}}\\";"; }} sector {{ }}' for i in sectors]
        text += [f"thing {{ x = {x}; y = {y}; type = {kind}; }}" for (x, y), kind in things]
        lumps = [("TEXTMAP", "\r\n".join(text).encode()), ("ENDMAP", b"")]
    else:
        thing, line = ("<2xhh4xH8x", "<HH8xhh") if dialect == "hexen" else ("<hh2xH2x", "<HH6xhh")
        lumps = [
            ("THINGS", b"".join(struct.pack(thing, *at, kind) for at, kind in things)),
            ("LINEDEFS", b"".join(struct.pack(line, points[a], points[b], *s) for a, b, *s in lines)),
            ("SIDEDEFS", b"".join(struct.pack("<28xH", i) for i in sectors)),
            ("VERTEXES", b"".join(struct.pack("<hh", *at) for at in points)),
            ("SECTORS", struct.pack("<hh22x", 0, 128) * len(sectors)),
        ] + [("BEHAVIOR", b"ACS\0")] * (dialect == "hexen")
    return pack_wad([("BEFORE", b"one"), ("MAP01", b""), *lumps, ("AFTER", b"two")])


def read_wad(path: str) -> Lumps:
    data = Path(path).read_bytes()
    count, start = struct.unpack_from("<II", data, 4)
    entries = struct.iter_unpack("<II8s", data[start : start + 16 * count])
    return [(name.split(b"\0")[0].decode(), data[at : at + size]) for at, size, name in entries]


def levels(lumps: Lumps) -> dict[str, dict[str, bytes]]:
    found: dict[str, dict[str, bytes]] = {}
    for (marker, _), (name, data) in zip(lumps, lumps[1:]):
        if name in ("THINGS", "TEXTMAP"):
            level = found[marker] = {}
        if name in LEVEL_LUMPS:
            level[name] = data
    return found


@dataclass
class Level:
    vertices: list[Point] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    things: list[Point] = field(default_factory=list)
    format: str = "vanilla"
    subsectors: list[list[Seg]] = field(default_factory=list)
    partners: list[int] = field(default_factory=list)
    nodes: list[tuple[float, ...]] = field(default_factory=list)

    def locate(self, at: Point) -> int:
        child = len(self.nodes) - 1 if self.nodes else LEAF
        while not child & LEAF:
            x, y, dx, dy, *_, right, left = self.nodes[child]
            child = int(right if (at[1] - y) * dx < dy * (at[0] - x) else left)
        return child - LEAF

    def sector_at(self, at: Point) -> int:
        _, _, line, side = self.subsectors[self.locate(at)][0]
        return self.lines[line][3] if side else self.lines[line][2]


def read_geometry(lumps: dict[str, bytes]) -> Level:
    if "TEXTMAP" in lumps:  # Only as `write` spells it.
        rows = lumps["TEXTMAP"].decode().replace(";", " ").replace("=", " ").splitlines()
        words = [row.split() for row in rows]
        vertices = [(float(w[3]), float(w[5])) for w in words if w[0] == "vertex"]
        numbers = [[int(n) for n in w[3:10:2]] for w in words if w[0] == "linedef"]
        return Level(vertices, [(vertices[a], vertices[b], r, l) for a, b, r, l in numbers])
    thing, line = ("<2xhh14x", "<HH8xHH") if "BEHAVIOR" in lumps else ("<hh6x", "<HH6xHH")
    vertices = [(x, y) for x, y in struct.iter_unpack("<hh", lumps["VERTEXES"])]
    sector = {i: s for i, (s,) in enumerate(struct.iter_unpack("<28xH", lumps["SIDEDEFS"]))}
    lines = [
        (vertices[a], vertices[b], sector.get(r, -1), sector.get(l, -1))
        for a, b, r, l in struct.iter_unpack(line, lumps["LINEDEFS"])
    ]
    return Level(vertices, lines, [(x, y) for x, y in struct.iter_unpack(thing, lumps["THINGS"])])


def read_extended(level: Level, lump: bytes) -> None:
    level.format = lump[:4].decode()
    data, at = zlib.decompress(lump[4:]) if lump[:1] == b"Z" else lump[4:], 4

    def table(layout: str) -> list[tuple[int, ...]]:
        nonlocal at
        start = at + 4
        at = start + struct.unpack_from("<I", data, at)[0] * struct.calcsize(layout)
        return list(struct.iter_unpack(layout, data[start:at]))

    kind = level.format[1:]
    assert struct.unpack_from("<I", data)[0] == len(level.vertices)
    vertices = level.vertices + [(x / 65536, y / 65536) for x, y in table("<ii")]
    counts = table("<I")
    segs = table("<IiiB" if kind in ("GL2", "GL3") else "<IiHB")
    scale = 65536 if kind == "GL3" else 1
    nodes = table("<4i8h2I" if kind == "GL3" else "<12h2I")
    level.nodes = [(*(n / scale for n in node[:4]), *node[4:]) for node in nodes]
    assert at == len(data)
    first = 0
    for (count,) in counts:
        own, first = segs[first : first + count], first + count
        ends = [seg[1] for seg in own] if kind == "NOD" else [seg[0] for seg in own[1:] + own[:1]]
        level.subsectors.append(
            [(vertices[s[0]], vertices[e], -1 if s[2] == 65535 else s[2], s[3]) for s, e in zip(own, ends)]
        )
    level.partners = [] if kind == "NOD" else [seg[1] for seg in segs]


def read_level(lumps: dict[str, bytes]) -> Level:
    level = read_geometry(lumps)
    if "ZNODES" in lumps or not lumps["SEGS"]:
        read_extended(level, lumps.get("ZNODES") or lumps["NODES"] or lumps["SSECTORS"])
        return level
    segs = [
        (level.vertices[a], level.vertices[b], line, side)
        for a, b, line, side in struct.iter_unpack("<HH2xHH2x", lumps["SEGS"])
    ]
    level.subsectors = [segs[i : i + n] for n, i in struct.iter_unpack("<HH", lumps["SSECTORS"])]
    level.nodes = [
        (*node[:12], *(c ^ 0x8000 | LEAF if c & 0x8000 else c for c in node[12:]))
        for node in struct.iter_unpack("<12h2H", lumps["NODES"])
    ]
    return level


def height(a: Point, b: Point, at: Point) -> float:
    """How far to the right of the line from a to b."""
    return ((at[0] - a[0]) * (b[1] - a[1]) - (at[1] - a[1]) * (b[0] - a[0])) / math.dist(a, b)


def check_segs(level: Level) -> None:
    slack = 0.71 if level.format == "vanilla" else 0.001
    lengths = {(i, s): 0.0 for i, line in enumerate(level.lines) for s in (0, 1) if line[2:][s] >= 0}
    for segs in level.subsectors:
        assert segs[0][2] >= 0
        for a, b, line, side in segs:
            if line >= 0:
                start, end = level.lines[line][:2][:: -1 if side else 1]
                assert max(abs(height(start, end, a)), abs(height(start, end, b))) <= slack
                assert all(height(start, end, at) >= -slack for seg in segs for at in seg[:2])
                along = (b[0] - a[0]) * (end[0] - start[0]) + (b[1] - a[1]) * (end[1] - start[1])
                lengths[line, side] += along / math.dist(start, end)
    for (line, _), length in lengths.items():
        assert abs(length - math.dist(*level.lines[line][:2])) < 0.01, f"line {line}"

    flat = [seg for segs in level.subsectors for seg in segs]
    for i, partner in enumerate(level.partners):
        assert partner < 0 or (level.partners[partner] == i and flat[partner][:2] == flat[i][1::-1])

    pending: list[tuple[int, list[tuple[tuple[float, ...], int]]]] = [(len(level.nodes) - 1, [])]
    while pending and level.nodes:
        child, above = pending.pop()
        if not child & LEAF:
            node = level.nodes[child]
            pending += [(int(node[12 + side]), [*above, (node, side)]) for side in (0, 1)]
            continue
        for at in {at for seg in level.subsectors[child - LEAF] if seg[2] >= 0 for at in seg[:2]}:
            for (x, y, dx, dy, *boxes), side in above:
                top, bottom, left, right = boxes[4 * side : 4 * side + 4]
                assert left <= at[0] <= right and bottom <= at[1] <= top
                assert height((x, y), (x + dx, y + dy), at) * (1 - 2 * side) >= -slack


def check_blockmap(level: Level, lump: bytes) -> None:
    words = struct.unpack(f"<hh{len(lump) // 2 - 2}H", lump)
    for i, (a, b, *_) in enumerate(level.lines):
        for step in range(8):
            x, y = ((a[k] + (b[k] - a[k]) * step / 7 - words[k]) / 128 + 1e-9 for k in (0, 1))
            start = words[4 + int(y) * words[2] + int(x)] + 1
            assert i in words[start : words.index(65535, start)]


def count_sight_lines(level: Level, reject: bytes, sector_count: int) -> int:
    """Fails if one is rejected."""
    chance = random.Random(1)
    walls = [line[:2] for line in level.lines if min(line[2:]) < 0]
    spots = []
    for segs in level.subsectors:
        for a, b, line, side in segs:
            if line >= 0 and math.dist(a, b) > 4:
                t, away = chance.uniform(0.3, 0.7), 1 / math.dist(a, b)
                at = (a[0] + (b[0] - a[0]) * t + (b[1] - a[1]) * away, a[1] + (b[1] - a[1]) * t - (b[0] - a[0]) * away)
                if level.subsectors[level.locate(at)] is segs:
                    spots.append((at, level.lines[line][2:][side]))
    clear = 0
    for _ in range(20000):
        (p, here), (q, there) = chance.choice(spots), chance.choice(spots)
        if p != q and not any(
            height(p, q, a) * height(p, q, b) <= 0 and height(a, b, p) * height(a, b, q) <= 0
            for a, b in walls
        ):
            bit = here * sector_count + there
            assert not reject[bit // 8] >> bit % 8 & 1, f"{p} sees {q}"
            clear += 1
    return clear


def kept(lumps: Lumps) -> Lumps:
    return [(name, data) for name, data in lumps if name not in MADE and not name.startswith("GL_")]


def check(old_path: str, new_path: str) -> None:
    old, new = read_wad(old_path), read_wad(new_path)
    assert kept(old) == kept(new)
    before = levels(old)
    for name, lumps in levels(new).items():
        if lumps == before[name] and old != new:
            continue
        level = read_level(lumps)
        assert level.lines == read_geometry(before[name]).lines
        check_segs(level)
        if lumps.get("BLOCKMAP"):
            check_blockmap(level, lumps["BLOCKMAP"])
        reject = lumps.get("REJECT", b"")
        computed = any(reject) and reject != before[name].get("REJECT")
        sector_count = len(lumps.get("SECTORS", b"")) // 26
        facts = {
            "level": name,
            "format": level.format,
            "segs": sum(map(len, level.subsectors)),
            "unpaired": sum(
                partner < 0 and (line < 0 or min(level.lines[line][2:]) >= 0)
                for partner, (_, _, line, _) in zip(level.partners, sum(level.subsectors, []))
            ),
            "rejected": int.from_bytes(reject, "little").bit_count(),
            "sight_lines": count_sight_lines(level, reject, sector_count) if computed else None,
        }
        print(json.dumps(facts))


def compare_things(one_path: str, other_path: str) -> None:
    others = levels(read_wad(other_path))
    for name, lumps in levels(read_wad(one_path)).items():
        one, other = read_level(lumps), read_level(others[name])
        for at in one.things:
            if one.sector_at(at) != other.sector_at(at):
                near = [(abs(height(a, b, at)), i) for i, (a, b, *_) in enumerate(one.lines)
                        if a != b and math.dist(a, at) + math.dist(at, b) < math.dist(a, b) + 0.5]
                cause = f"{min(near)[0]:.2f} from line {min(near)[1]}" if near else "off any line"
                print(name, at, one.sector_at(at), other.sector_at(at), cause)


def named_lumps(spec: str) -> Lumps:
    name, _, path = spec.partition("=")
    return read_wad(spec[1:]) if spec[0] == "@" else [(name, Path(path).read_bytes() if path else b"")]


if __name__ == "__main__":
    command, *arguments = sys.argv[1:]
    if command == "write":
        sys.stdout.buffer.write(write(*arguments))
    elif command == "lumps":
        for name, data in read_wad(arguments[0]):
            start = data[:4].decode("latin-1")
            print(json.dumps({"name": name, "size": len(data), "start": start, "zero": not any(data)}))
    elif command == "pack":
        sys.stdout.buffer.write(pack_wad([lump for spec in arguments for lump in named_lumps(spec)]))
    elif command == "locate":
        only = read_level(levels(read_wad(arguments[0]))["MAP01"])
        spot = (float(arguments[1]), float(arguments[2]))
        print(json.dumps({"subsector": only.locate(spot), "sector": only.sector_at(spot)}))
    else:
        {"check": check, "things": compare_things}[command](*arguments)
