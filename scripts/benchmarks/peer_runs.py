"""Keeps the peer's slow runs, with their files, in the folder that PEER_CACHE names.

Without that variable they are kept only until the benchmark ends.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

from harness import Cost

COSTS = "costs.json"


def kept(
    source: Path, programs: Sequence[Path], flags: str, work: Callable[[], list[Cost]]
) -> tuple[Path, list[Cost]]:
    """Does the work in an empty folder, unless that was done for the same map, programs and flags.

    Returns the folder and the costs.
    """
    digest = hashlib.sha256(flags.encode())
    for path in source, *programs:
        digest.update(path.read_bytes())
    cache = Path(os.environ.get("PEER_CACHE", "peer")).resolve()
    folder = cache / f"{source.stem}-{digest.hexdigest()[:16]}"
    if not (folder / COSTS).exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with chdir(folder):
            Path(COSTS).write_text(json.dumps([asdict(cost) for cost in work()]))
    return folder, [Cost(**cost) for cost in json.loads((folder / COSTS).read_text())]
