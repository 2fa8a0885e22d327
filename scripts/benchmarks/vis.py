#!/usr/bin/env python3
"""bsp-vis on real portal files: its speed beside ericw-tools' vis, and what it gains or loses.

VIS_PEER_LIMIT is the CPU seconds after which the peer is stopped, and counted as having finished.
"""

import json
import os
import resource
import signal
import struct
import subprocess
from pathlib import Path
from statistics import geometric_mean

from harness import BUILD_DIR, SHARED, check, measure, peer, print_table, real_maps, reference, run

PEER_LIMIT = int(os.environ.get("VIS_PEER_LIMIT", "600"))
SIGHT_LINES = 4_000_000
VARIANTS: list[list[str]] = [[], ["--portable"], ["--fast"]]


def stand_in_bsp(leaves: int) -> bytes:
    """A Quake .bsp with nothing but empty leaves, for the peer to store its result in."""
    version, lump_count = 29, 15
    entities, textures, leaf_lump, models = 0, 2, 10, 14
    lumps = [b""] * lump_count
    lumps[entities] = b"{\n}\n\0\0\0\0"
    lumps[textures] = bytes(4)
    lumps[leaf_lump] = struct.pack("<ii20x", -1, -1) * (leaves + 1)
    lumps[models] = struct.pack("<60xi", 1)  # A model with no faces would be taken for Hexen II's.
    header = struct.pack("<i", version)
    offset = 4 + 8 * lump_count
    for lump in lumps:
        header += struct.pack("<ii", offset, len(lump))
        offset += len(lump)
    return header + b"".join(lumps)


def time_peer(program: Path, portals: Path) -> float:
    """Runs once, since it is slow."""
    text = portals.read_text()
    Path(portals.name).write_text(text)
    level = Path(portals.name).with_suffix(".bsp")
    level.write_bytes(stand_in_bsp(int(text.split()[1])))
    command = [str(program), "-threads", "1", str(level)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    resource.prlimit(child.pid, resource.RLIMIT_CPU, (PEER_LIMIT, PEER_LIMIT))
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != -signal.SIGKILL:
        check(command, child.returncode, b"")
    return float(min(usage.ru_utime + usage.ru_stime, PEER_LIMIT))


def speed(files: list[Path]) -> None:
    program = peer("vis")
    rows = []
    ratios: list[list[float]] = []
    for portals in files:
        ours = [
            measure("bsp-vis", "-j1", *options, portals, "-o", "matrix.pbm").cpu
            for options in VARIANTS
        ]
        rows.append([portals.stem, *(f"{time:.3f}" for time in ours)])
        if program:
            theirs = time_peer(program, portals)
            ratios.append([theirs / time for time in ours[:2]])
            rows[-1] += [f"{theirs:.2f}", *(f"{ratio:.0f}x" for ratio in ratios[-1])]
    heading = ["map", "bsp-vis", "portable", "fast"]
    if program:
        heading += ["peer", "speed", "portable"]
        rows.append(["mean", *[""] * 4, *(f"{geometric_mean(r):.0f}x" for r in zip(*ratios))])
    print_table(f"vis: CPU seconds; the peer is stopped after {PEER_LIMIT}", heading, rows)


def count_pairs(portals: Path, *options: str) -> int:
    return int(json.loads(run("bsp-vis", "--json", *options, portals))["visible_pairs"])


def quality(files: list[Path]) -> None:
    run("make", "-C", BUILD_DIR, "prt-rays")
    rows = []
    for portals in files:
        fast = count_pairs(portals, "--fast", "-o", "matrix.pbm")
        pairs = count_pairs(portals, "-o", "matrix.pbm")
        rays = json.loads(run(BUILD_DIR / "prt-rays", portals, "matrix.pbm", SIGHT_LINES))
        theirs = reference()[portals.stem]["visible_pairs"]
        excess = f"{pairs / int(theirs) - 1:+.2%}" if theirs.isdigit() else "-"
        joined = f"{rays['joined'] / pairs:.0%}"
        rows.append([portals.stem, pairs, excess, joined, rays["lost"], f"{fast / pairs - 1:+.0%}"])
    heading = ["map", "pairs", "to peer", "joined", "lost", "fast"]
    print_table(f"vis: visible pairs, against {SIGHT_LINES} sight lines", heading, rows)


if __name__ == "__main__":
    portal_files = [SHARED / "portals" / f"{source.stem}.prt" for source in real_maps()]
    speed(portal_files)
    quality(portal_files)
