#!/usr/bin/env python3
"""Players with positions in floats, run through each real map by libbspz."""

import json

from harness import BUILD_DIR, print_table, real_maps, run

WALKERS = 200
FRAMES = 1800
KEYS = ("frames", "clip_contacts", "stuck", "escaped", "in_clip")

if __name__ == "__main__":
    run("make", "-C", BUILD_DIR, "walkers")
    rows = []
    for source in real_maps():
        run("bsp-build", source, "-o", "level.bspz")
        counts = json.loads(run(BUILD_DIR / "walkers", "level.bspz", WALKERS, FRAMES))
        rows.append([source.stem, *(counts[key] for key in KEYS)])
    print_table("walkers", ["map", *KEYS], rows)
