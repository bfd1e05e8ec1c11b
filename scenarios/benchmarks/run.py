#!/usr/bin/env python3
"""Builds launchsim and the baseline, naive.cpp, and times the rows of benchmarks.toml beside it.

One baseline is the CPU time of naive.cpp at 1,024 nodes of 64 ranks. Exits 1 if a row fails or is over its limits.
"""
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from math import inf
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"


@dataclass
class Row:
    name: str
    arguments: str
    status: int = 0
    size: int = 0
    most_baselines: float = inf
    most_gib: float = inf


@dataclass
class Usage:
    status: int
    cpu_s: float
    gib: float


def measure(command: list[str]) -> Usage:
    """CPU time includes the command's children; memory is the peak of its largest process."""
    process = subprocess.Popen(command, cwd=HERE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(process.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def measure_once(row: Row, size: int) -> Usage:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [word.format(scratch=scratch, size=size) for word in shlex.split(row.arguments)]
        return measure([str(BUILD / "launchsim"), *arguments])


def measure_row(row: Row, size: int = 0) -> Usage:
    """A run of under a second is at the mercy of the machine, so it gets the median of five."""
    usages = [measure_once(row, size)]
    if usages[0].cpu_s < 1:
        usages += [measure_once(row, size) for _ in range(4)]
    return sorted(usages, key=lambda usage: usage.cpu_s)[len(usages) // 2]


def report(row: Row, usage: Usage, baseline: Usage) -> bool:
    """Prints a line of the table, and returns whether the row is within its limits."""
    baselines = usage.cpu_s / baseline.cpu_s
    holds = usage.status == row.status and baselines <= row.most_baselines and usage.gib <= row.most_gib
    limits = [(row.most_baselines, "baselines"), (row.most_gib, "GiB")]
    remark = ", ".join(f"{limit} {unit}" for limit, unit in limits if limit != inf)
    if not holds:
        remark += f" FAILED with status {usage.status}" if usage.status != row.status else " EXCEEDED"
    print(f"| {row.name:36} | {usage.cpu_s:7.2f} | {baselines:9.3f} | {usage.gib:5.2f} | {remark} |", flush=True)
    return holds


def report_growth(row: Row) -> bool:
    """Prints a line of the second table, and returns whether both runs ended as they should."""
    small, large = measure_row(row, row.size), measure_row(row, 10 * row.size)
    ended_well = small.status == large.status == row.status
    ratio = f"{large.cpu_s / small.cpu_s:5.1f}" if ended_well else "FAILED"
    print(f"| {row.name:36} | {row.size:4} | {small.cpu_s:5.2f} | {large.cpu_s:5.2f} | {ratio} |", flush=True)
    return ended_well


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="run only the rows whose names contain it")
    word = parser.parse_args().word
    tables = tomllib.loads((HERE / "benchmarks.toml").read_text())
    rows, growths = ([Row(**row) for row in tables[key] if word in row["name"]] for key in ("row", "growth"))
    if not rows and not growths:
        parser.error(f"no row's name contains '{word}'")
    subprocess.run([ROOT / "cmake/build.sh", "launchsim", "naive"], check=True, stdout=sys.stderr)

    baseline = measure([str(BUILD / "naive"), "1024", "64"])
    print(f"| {'Run':36} |   CPU s | Baselines |   GiB | Limit |\n|---|--:|--:|--:|---|")
    verdicts = [report(Row("naive.cpp 1,024 x 64", ""), baseline, baseline)]
    verdicts += [report(row, measure_row(row), baseline) for row in rows]
    if growths:
        print("\n| Run | Size | CPU s | At ten times the size | Ratio |\n|---|--:|--:|--:|--:|")
    verdicts += [report_growth(row) for row in growths]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
