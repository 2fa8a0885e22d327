#!/usr/bin/env python3
"""The PVS of meshes against rays, large meshes, and maps that go through OBJ and back."""

import json
import random
from pathlib import Path
from typing import Any

from harness import (
    BUILD_DIR,
    SHARED,
    SOURCE_DIR,
    generate,
    measure,
    print_table,
    real_maps,
    run,
    statistics,
)

TRIANGLES = (100_000, 1_000_000)
ROUND_TRIPS = ("dm4", "e1m1", "e1m4")
VIEWS = 500
RAYS = 1_000_000


def chunked(mesh: Path) -> list[object]:
    """The .glb of mesh.bspz, against culling face by face from the same eyes."""
    checks = SOURCE_DIR / "src" / "tests" / "gltf"
    sight = json.loads(
        run(BUILD_DIR / "bench-sight", "--rays=0", "--samples=0", "--eyes=400", "mesh.bspz")
    )
    Path("eyes.json").write_text(json.dumps(sight["eyes"]))
    run("bsp-export", "mesh.bspz", f"--source={mesh}", "-o", "mesh.glb")
    sizes = json.loads(run("node", checks / "keeps.js", mesh, "mesh.glb"))
    rays = json.loads(run("node", checks / "rays.js", "mesh.glb", RAYS, "eyes.json"))
    return [
        mesh.name,
        f"{sizes['source']['drawCalls']} to {sizes['drawCalls']}",
        f"{sizes['source']['bytes'] / 1e6:.2f} to {sizes['bytes'] / 1e6:.2f}",
        f"{rays['culled']:.0%}",
        f"{1 - sight['kept'] / sight['faces']:.0%}",
        rays["lost"],
    ]


def real_meshes() -> None:
    chunks = []
    run("make", "-C", BUILD_DIR, "bench-sight")
    rows = []
    for mesh in sorted(path for path in SHARED.glob("meshes/*") if path.suffix in (".obj", ".glb")):
        cost = measure("bsp-build", "-j1", "--vis", mesh, "-o", "mesh.bspz", runs=1)
        run("bsp-verify", "mesh.bspz")
        chunks.append(chunked(mesh))
        sight = json.loads(run(BUILD_DIR / "bench-sight", "mesh.bspz"))
        rows.append(
            [
                mesh.name,
                f"{cost.cpu:.1f}",
                sight["faces"],
                statistics("mesh.bspz")["clusters"],
                f"{1 - sight['kept'] / sight['faces']:.0%}",
                f"{sight['kept'] / sight['found']:.2f}",
                f"{sight['drawn'] / sight['found']:.2f}",
                sight["wrongly_culled"],
            ]
        )
    heading = ["mesh", "CPU s", "faces", "clusters", "culled", "kept/found", "drawn/found", "lost"]
    print_table("meshes: the PVS against rays", heading, rows)
    heading = ["mesh", "draw calls", "MB", "triangles culled", "faces culled", "lost"]
    print_table("meshes: as .glb, in chunks", heading, chunks)


def large_meshes() -> None:
    rows = []
    times = []
    for triangles in TRIANGLES:
        mesh = generate("rooms.obj", "make-mesh", triangles)
        cost = measure("bsp-build", "-j1", "--vis", mesh, runs=1)
        times.append(cost.cpu)
        figures = [f"{cost.cpu:.1f}", f"{cost.cpu / times[0]:.1f}x", f"{cost.peak:.0f}"]
        rows.append([mesh.read_text().count("\nf "), statistics("rooms.bspz")["clusters"], *figures])
    heading = ["triangles", "clusters", "CPU s", "growth", "MiB"]
    print_table("meshes: generated rooms, with the PVS", heading, rows)


def ask(level: str, questions: list[str]) -> list[dict[str, Any]]:
    Path("questions").write_text("".join(f"{line}\n" for line in questions))
    answers = run("sh", "-c", 'bsp-query "$1" <questions', "sh", level)
    return [json.loads(line) for line in answers.splitlines()]


def views_in_open_space(level: str, mesh: Path) -> list[str]:
    lines = [line.split() for line in mesh.read_text().splitlines() if line.startswith("v ")]
    axes = [[float(line[axis]) for line in lines] for axis in (1, 2, 3)]
    spans = [(min(axis), max(axis)) for axis in axes]
    lot = random.Random(0)
    points = [" ".join(f"{lot.uniform(*span):.2f}" for span in spans) for _ in range(50 * VIEWS)]
    places = ask(level, [f"locate {point}" for point in points])
    eyes = [point for point, place in zip(points, places) if place["contents"] == "empty"]
    return [f"view {eye} {lot.choice(points)} 90" for eye in eyes[:VIEWS]]


def round_trips() -> None:
    rows = []
    for source in (path for path in real_maps() if path.stem in ROUND_TRIPS):
        run("bsp-build", "--vis", source, "-o", "brushes.bspz")
        run("bsp-export", "brushes.bspz", "-o", "again.obj")
        cost = measure("bsp-build", "-j1", "--vis", "--up=z", "again.obj", runs=1)
        views = views_in_open_space("brushes.bspz", Path("again.obj"))
        drawn = [
            sum(len(answer["faces"]) for answer in ask(level, views)) / len(views)
            for level in ("brushes.bspz", "again.bspz")
        ]
        figures = [f"{drawn[0]:.0f}", f"{drawn[1]:.0f}", f"{drawn[1] / drawn[0]:.2f}"]
        rows.append([source.stem, f"{cost.cpu:.1f}", *figures])
    heading = ["map", "CPU s", "as brushes", "as a mesh", "ratio"]
    print_table("meshes: faces in a view, before and after a trip through OBJ", heading, rows)


if __name__ == "__main__":
    large_meshes()
    real_meshes()
    round_trips()
