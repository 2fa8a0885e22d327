#!/usr/bin/env python3
"""Sets every kind of brush against every other, and tabulates what a compiler made of them.

pairs.py map          prints the map, and writes pairs.wad for it
pairs.py table FILE   prints the table for a .bsp of that map

Brush A is a cube. Brush B first overlaps half of it, with their tops flush, and then stands against
it. A row has the contents of the overlap in hulls 0, 1 and 2, and then the faces at four places: on
the tops, on A's side within B, on B's side within A, and where they stand against each other. For
each place it has whose face looks along the axis, and whose against it.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lumps import make_wad
from probe import Bsp


class Kind(NamedTuple):
    name: str
    texture: str  # The brush's letter replaces a question mark.
    classname: str = "func_group"
    keys: str = ""


class Case(NamedTuple):
    model: str  # The keys of a brush entity, or "world".
    a: Kind
    b: Kind


MIRRORED = "_mirrorinside=1"
KEPT = "_noclipfaces=1"
TEXTURES = [
    Kind("solid", "wall?"),
    Kind("sky", "sky?"),
    Kind("water", "*water?"),
    Kind("slime", "*slime?"),
    Kind("lava", "*lava?"),
    Kind("clip", "clip"),
    Kind("skip", "skip"),
    Kind("hint", "hint"),
]
KINDS = [
    *TEXTURES,
    Kind("detail", "wall?", "func_detail"),
    Kind("detail-wall", "wall?", "func_detail_wall"),
    Kind("fence", "wall?", "func_detail_fence"),
    Kind("illusionary", "wall?", "func_detail_illusionary"),
    Kind("visblocker", "wall?", "func_illusionary_visblocker"),
    Kind("chop-order", "wall?", keys="_chop_order=1"),
    Kind("one-sided-water", "*water?", keys="_mirrorinside=0"),
    Kind("kept-water", "*water?", keys=KEPT),
    Kind("mirrored-fence", "wall?", "func_detail_fence", MIRRORED),
    Kind("kept-fence", "wall?", "func_detail_fence", KEPT),
    Kind("vines", "wall?", "func_detail_illusionary", f"{MIRRORED},{KEPT}"),
    Kind("illusionary-clip", "clip", "func_detail_illusionary"),
    Kind("illusionary-sky", "sky?", "func_detail_illusionary"),
]
CASES = [
    *(Case("world", a, b) for a, b in product(KINDS, KINDS)),
    *(Case(keys, a, b) for keys in ("plain", MIRRORED, KEPT) for a, b in product(TEXTURES, TEXTURES)),
    *(Case(f"_hulls={mask}", a, TEXTURES[0]) for mask in (2, 5) for a in TEXTURES),
]
A = (0, 0, 0, 64, 64, 64)
OVERLAPPING = (32, 0, 16, 96, 64, 64)
ABUTTING = (64, 0, 0, 128, 64, 64)
SPACING = 256
ACROSS = 11
REACH = 1664


def corner_of(index: int) -> tuple[int, ...]:
    return tuple((index // ACROSS**axis % ACROSS - ACROSS // 2) * SPACING for axis in range(3))


def moved(place: Sequence[float], index: int) -> list[float]:
    return [value + corner_of(index)[i % 3] for i, value in enumerate(place)]


def brush(box: Sequence[float], texture: str) -> str:
    text = "{\n"
    for axis, high in product(range(3), (0, 1)):
        points = [[box[axis + 3 * high] if i == axis else 0 for i in range(3)] for _ in range(3)]
        points[1 + high][(axis + 1) % 3] = points[2 - high][(axis + 2) % 3] = 1
        text += "".join(f"( {x} {y} {z} ) " for x, y, z in points) + f"{texture} 0 0 0 1 1\n"
    return text + "}\n"


def entity(classname: str, keys: str, brushes: str) -> str:
    pairs = [("classname", classname), *(key.split("=") for key in keys.split(",") if "=" in key)]
    return "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in pairs) + brushes + "}\n"


def entities() -> Iterator[str]:
    walls = ""
    for axis, low in product(range(3), (-REACH - 16, REACH)):
        box = [-REACH - 16] * 3 + [REACH + 16] * 3
        box[axis], box[axis + 3] = low, low + 16
        walls += brush(box, "room")
    yield entity("worldspawn", "wad=pairs.wad", walls)
    yield entity("info_player_start", "origin=1550 1550 1550", "")
    for index, (case, second) in enumerate(product(CASES, (OVERLAPPING, ABUTTING))):
        brushes = [
            (kind, brush(moved(box, index), kind.texture.replace("?", letter)))
            for kind, box, letter in ((case.a, A, "A"), (case.b, second, "B"))
        ]
        if case.model == "world":
            yield from (entity(kind.classname, kind.keys, text) for kind, text in brushes)
        else:
            yield entity("func_wall", case.model, "".join(text for _, text in brushes))


def owners(bsp: Bsp, model: int, point: Sequence[float], axis: int, buried: set[int]) -> str:
    """Faces that look into a detail wall are never seen, and a compiler may keep them or not."""
    faces = list(bsp.faces_at(model, point))
    letters = (
        "".join(name[-1].upper() for name, normal in faces if normal[axis] * way > 0)
        for way in (1, -1)
    )
    return "".join("." if way in buried else found or "-" for way, found in zip((1, -1), letters))


def rows(bsp: Bsp) -> Iterator[str]:
    first_model = 2 * sum(case.model == "world" for case in CASES) - 1
    for number, case in enumerate(CASES):
        index = 2 * number
        model, next_model = (max(index + i - first_model, 0) for i in (0, 1))
        a, b = (kind.name == "detail-wall" for kind in (case.a, case.b))
        places = [
            (model, moved((47.3, 30.1, 64), index), 2, {-1: a or b}),
            (model, moved((64, 30.1, 41.3), index), 0, {1: b, -1: a or b}),
            (model, moved((32, 30.1, 41.3), index), 0, {1: a or b, -1: a}),
            (next_model, moved((64, 30.1, 41.3), index + 1), 0, {1: b, -1: a}),
        ]
        words = [case.model, case.a.name, case.b.name]
        words += (bsp.contents(model, hull, moved((48, 32, 40), index)) for hull in range(3))
        for owner, point, axis, walls in places:
            words.append(owners(bsp, owner, point, axis, {way for way in walls if walls[way]}))
        yield " ".join(words)


def main() -> None:
    if sys.argv[1] == "map":
        names = {kind.texture.replace("?", letter) for kind in KINDS for letter in "AB"}
        Path("pairs.wad").write_bytes(make_wad(["room", *sorted(names)]))
        print("".join(entities()), end="")
    else:
        print("\n".join(rows(Bsp(sys.argv[2]))))


if __name__ == "__main__":
    main()
