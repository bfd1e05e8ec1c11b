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
    most_baselines: float = inf
    most_gib: float = inf


@dataclass
class Usage:
    status: int
    cpu_s: float
    gib: float


def measure(command: list[str]) -> Usage:
    """CPU time includes the command's children; memory is the peak of its largest process."""
    process = subprocess.Popen(command, cwd=HERE, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(process.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def measure_row(row: Row) -> Usage:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [word.replace("{scratch}", scratch) for word in shlex.split(row.arguments)]
        return measure([str(BUILD / "launchsim"), *arguments])


def report(row: Row, usage: Usage, baseline: Usage) -> bool:
    """Prints a line of the table, and returns whether the row is within its limits."""
    baselines = usage.cpu_s / baseline.cpu_s
    holds = usage.status == 0 and baselines <= row.most_baselines and usage.gib <= row.most_gib
    limits = [(row.most_baselines, "baselines"), (row.most_gib, "GiB")]
    remark = ", ".join(f"{limit} {unit}" for limit, unit in limits if limit != inf)
    if not holds:
        remark += f" FAILED with status {usage.status}" if usage.status else " EXCEEDED"
    print(f"| {row.name:36} | {usage.cpu_s:7.2f} | {baselines:9.3f} | {usage.gib:5.2f} | {remark} |", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="run only the rows whose names contain it")
    word = parser.parse_args().word
    rows = [Row(**row) for row in tomllib.loads((HERE / "benchmarks.toml").read_text())["row"] if word in row["name"]]
    if not rows:
        parser.error(f"no row's name contains '{word}'")
    subprocess.run([ROOT / "cmake/build.sh", "launchsim", "naive"], check=True, stdout=sys.stderr)

    baseline = measure([str(BUILD / "naive"), "1024", "64"])
    print(f"| {'Run':36} |   CPU s | Baselines |   GiB | Limit |\n|---|--:|--:|--:|---|")
    verdicts = [report(Row("naive.cpp 1,024 x 64", ""), baseline, baseline)]
    verdicts += [report(row, measure_row(row), baseline) for row in rows]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
