#!/usr/bin/env python3
"""How bsp-light's time grows when a generated level has ten times the faces and lights."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import generate, measure, print_table, run

FLAGS = ["-extra4", "-bounce", "-dirt"]
BAY, HEIGHT = 256, 256


def box(low: Sequence[int], high: Sequence[int], texture: str = "wall") -> str:
    sides = []
    for corner, step in (low, 1), (high, -1):
        for axis in range(3):
            ends = [[x + (i == (axis + turn) % 3) for i, x in enumerate(corner)] for turn in (1, 2)]
            points = "".join("( %d %d %d ) " % tuple(point) for point in (corner, *ends[::step]))
            sides.append(f"{points}{texture} 0 0 0 1 1\n")
    return "{\n" + "".join(sides) + "}\n"


def entity(classname: str, brushes: str = "", /, **keys: object) -> str:
    pairs = "".join(f'"{k}" "{v}"\n' for k, v in dict(keys, classname=classname).items())
    return "{\n" + pairs + brushes + "}\n"


def hall(bays: int, furnish: Callable[[int, int], str], *others: str) -> Path:
    """One square room, with the same entities in each bay."""
    side = round(math.sqrt(bays))
    size = [side * BAY, side * BAY, HEIGHT]
    walls = ""
    for axis in range(3):
        for start in -16, size[axis]:
            spans = [(start, start + 16) if i == axis else (-16, size[i] + 16) for i in range(3)]
            walls += box([low for low, _ in spans], [high for _, high in spans])
    middles = range(BAY // 2, side * BAY, BAY)
    Path("level.map").write_text(
        entity("worldspawn", walls)
        + entity("info_player_start", origin="32 32 32")
        + "".join([*others, *(furnish(x, y) for x in middles for y in middles)])
    )
    return Path("level.map")


def crate(x: int, y: int, classname: str = "func_detail") -> str:
    return entity(classname, box((x + 32, y + 32, 0), (x + 80, y + 80, 64)), _shadow=1)


def lamp(x: int, y: int, **keys: object) -> str:
    return entity("light", origin=f"{x} {y} 160", **keys)


def panel(x: int, y: int) -> str:
    return entity("func_detail", box((x - 16, y - 16, 248), (x + 16, y + 16, HEIGHT), "glow"))


def dim_lamp(x: int, y: int) -> str:
    return lamp(x, y, delay=2, light=60)


def rooms(bays: int) -> Path:
    return generate("level.map", "make-level", 5 * bays)


def hall_of_models(bays: int) -> Path:
    return hall(bays, lambda x, y: crate(x, y, "func_wall") + lamp(x, y))


GLOW = lamp(32, 32, _surface="glow", _surface_radiosity=1, light=500)
# Each makes a level of about that many bays. The flags are for bsp-qbsp.
SHAPES: dict[str, tuple[Callable[[int], Path], str]] = {
    "rooms": (rooms, ""),
    "rooms, no PVS": (rooms, ""),
    "hall, lamps": (lambda n: hall(n, lambda x, y: crate(x, y) + lamp(x, y)), ""),
    "hall, delay 2": (lambda n: hall(n, lambda x, y: crate(x, y) + dim_lamp(x, y)), ""),
    "hall, glowing faces": (lambda n: hall(n, lambda x, y: crate(x, y) + panel(x, y), GLOW), ""),
    "hall, models": (hall_of_models, ""),
    "hall, one floor": (hall_of_models, "-subdivide 0"),
}


def cpu_seconds(*flags: str) -> float:
    """A short run is repeated, as it is the less certain."""
    command = "bsp-light", "-threads", "1", *flags, "level.bsp"
    first = measure(*command, runs=1).cpu
    return first if first > 1 else min(first, measure(*command).cpu)


def main() -> None:
    rows = []
    for name, (make, flags) in SHAPES.items():
        plain, full = [], []
        for bays in 196, 1960:
            run("bsp-qbsp", "-noclip", "-bsp2", *flags.split(), make(bays))
            if name == "rooms":
                run("bsp-qvis", "level.bsp")
            plain.append(cpu_seconds())
            full.append(cpu_seconds(*FLAGS))
        rows.append([name])
        for small, large in plain, full:
            rows[-1] += [f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}"]
    heading = ["level", "small", "large", "ratio", "small, flags", "large, flags", "ratio"]
    print_table(f"light-scale: CPU seconds, with {' '.join(FLAGS)} as the flags", heading, rows)

    run("bsp-build", "--vis", rooms(400), "-o", "level.bsp")
    one, two = (measure("bsp-light", "-threads", n, *FLAGS, "level.bsp").wall for n in (1, 2))
    print(f"two threads are {one / two:.2f} times as fast as one\n")


if __name__ == "__main__":
    main()
