"""What the benchmarks share.

scripts/bench runs each executable script of this folder in an empty folder of its own, with the
tools on the PATH.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = str | int | Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ["BUILD_DIR"])
SHARED = Path(os.environ["BSP_SHARED"])
RUNS = 3


@dataclass(frozen=True)
class Cost:
    cpu: float  # Seconds, user plus system.
    wall: float
    peak: float  # MiB resident.


def peer(program: str) -> Path | None:
    """One of ericw-tools' programs, if scripts/bench was given their folder."""
    folder = os.environ.get("PEER_DIR")
    return Path(folder) / program if folder else None


def real_maps() -> list[Path]:
    """Ends the benchmark, without failing, if they are absent."""
    maps = [
        path
        for folder in ("id1", "librequake")
        for path in sorted((SHARED / "maps" / folder).glob("*.map"))
    ]
    if not maps:
        print(f"{Path(sys.argv[0]).stem}: skipped, as there are no real maps in {SHARED}\n")
        sys.exit(0)
    return maps


def reference() -> dict[str, dict[str, str]]:
    """The rows of reference.tsv, by map and then by column."""
    text = (SHARED / "maps" / "reference.tsv").read_text()
    heading, *rows = (line.split("\t") for line in text.splitlines())
    return {row[0]: dict(zip(heading, row)) for row in rows}


def check(command: Sequence[Argument], status: int, messages: bytes) -> None:
    if status != 0:
        ending = messages[-2000:].decode(errors="replace")
        sys.exit(f"{shlex.join(map(str, command))} ended with status {status}\n{ending}")


def run(*command: Argument) -> bytes:
    """Returns the standard output. A failure ends the benchmark."""
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    check(command, done.returncode, done.stderr)
    return done.stdout


def generate(output: str, script: str, *arguments: Argument) -> Path:
    """Saves what one of the generators in scripts/ writes."""
    Path(output).write_bytes(run(SOURCE_DIR / "scripts" / script, *arguments))
    return Path(output)


def statistics(level: Argument) -> dict[str, Any]:
    return dict(json.loads(run("bsp-stat", "--json", level)))


def time_once(command: Sequence[Argument], stdin: Path = Path(os.devnull)) -> Cost:
    """Leaves the peak at 0, as a child of Python inherits Python's own."""
    with stdin.open("rb") as source, tempfile.TemporaryFile() as messages:
        words = [str(word) for word in command]
        start = time.perf_counter()
        child = subprocess.Popen(words, stdin=source, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        check(command, child.returncode, messages.read())
        return Cost(usage.ru_utime + usage.ru_stime, wall, 0)


def measure_once(command: Sequence[Argument], stdin: Path = Path(os.devnull)) -> Cost:
    """GNU time finds the peak, and adds about a millisecond."""
    with tempfile.NamedTemporaryFile() as peak:
        cost = time_once(["time", "--format=%M", f"--output={peak.name}", *command], stdin)
        return Cost(cost.cpu, cost.wall, int(peak.read()) / 1024)


def least(costs: Sequence[Cost]) -> Cost:
    return Cost(min(c.cpu for c in costs), min(c.wall for c in costs), max(c.peak for c in costs))


def measure(*command: Argument, runs: int = RUNS, stdin: Path = Path(os.devnull)) -> Cost:
    """The least times and the greatest peak of several runs. A failure ends the benchmark."""
    return least([measure_once(command, stdin) for _ in range(runs)])


def measure_in_turn(commands: Sequence[Sequence[Argument]], runs: int) -> list[Cost]:
    """As `measure`, but each run goes through all the commands, so that a few seconds in which the
    machine is slow cannot spoil every run of one of them."""
    rounds = [[measure_once(command) for command in commands]]
    rounds += [[time_once(command) for command in commands] for _ in range(runs - 1)]
    return [least(costs) for costs in zip(*rounds)]


def print_table(title: str, heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """The first column stands to the left and the rest to the right."""
    lines = [list(heading)] + [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(title)
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:]))
        print(first.ljust(widths[0]), *cells, sep="  ")
    print(flush=True)
