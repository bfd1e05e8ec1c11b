"""Calls the launchsim command, and returns its results as pandas frames.

The command is $LAUNCHSIM, or else build/launchsim of this repository, or else the one on PATH.
"""
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping, Sequence

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
STUDIES = ROOT / "scenarios" / "studies"
# The notebooks run at a size that takes seconds, unless LAUNCHSIM_SIZE=full.
FULL_SIZE = os.environ.get("LAUNCHSIM_SIZE") == "full"

File = str | os.PathLike[str]
Params = Mapping[str, object]


class LaunchsimError(RuntimeError):
    """Bad input or a defect of the simulator. A failed check is not an error: it is the result's `passed`."""


@dataclass(frozen=True)
class Sweep:
    rows: pd.DataFrame
    """One for each run."""
    summary: pd.DataFrame
    """The varied params, and `column`, `runs`, `mean`, `low_95` and `high_95`."""

    def estimates(self, column: str) -> pd.DataFrame:
        """One row of the summary for each combination."""
        return self.summary[self.summary["column"] == column].reset_index(drop=True)


@dataclass(frozen=True)
class Calibration:
    costs: dict[str, str]
    points: pd.DataFrame
    """The params, and `measured_s`, `predicted_s`, `held_out` and the relative `error`."""


def run(scenario: File, params: Params | None = None, seed: int | None = None) -> dict[str, Any]:
    """The whole result of one run."""
    seeded = [] if seed is None else [f"--seed={seed}"]
    result: dict[str, Any] = json.loads(_call("run", scenario, params, ["--json", *seeded]))
    return result


def jobs(result: Mapping[str, Any]) -> pd.DataFrame:
    """A run's Slurm jobs, by id."""
    return pd.DataFrame.from_dict(result["jobs"], orient="index").rename(index=int).sort_index()


def sweep(scenario: File, vary: Mapping[str, Iterable[object]], params: Params | None = None, seeds: int = 1,
          columns: Mapping[str, str] | None = None) -> Sweep:
    """Runs every combination of `vary`. `columns` maps the names of further columns to JSON Pointers."""
    options = [f"--vary={name}={','.join(map(_listed, values))}" for name, values in vary.items()]
    options += [f"--column={name}={pointer}" for name, pointer in (columns or {}).items()]
    with tempfile.TemporaryDirectory() as folder:
        rows, summary = Path(folder, "rows.csv"), Path(folder, "summary.csv")
        _call("sweep", scenario, params, [*options, f"--seeds={seeds}", f"--csv={rows}", f"--summary={summary}"])
        return Sweep(pd.read_csv(rows, dtype={"digest": str}), pd.read_csv(summary))


def calibrate(scenario: File, measured: File, profile: File, fit: Sequence[str] = (),
              params: Params | None = None) -> Calibration:
    """Fits costs to the CSV file `measured`, and writes them to `profile`."""
    options = [f"--measured={os.fspath(measured)}", f"--profile={os.fspath(profile)}"]
    _call("calibrate", scenario, params, options + [f"--fit={cost}" for cost in fit])
    return read_profile(profile)


def read_profile(profile: File) -> Calibration:
    document = json.loads(Path(profile).read_text())
    points = pd.DataFrame(document["points"])
    settings = pd.DataFrame([dict(each.split("=", 1) for each in row) for row in points.pop("settings")])
    points = settings.apply(_numbers_if_all_are).join(points)
    return Calibration(document["costs"], points.assign(error=points["predicted_s"] / points["measured_s"] - 1))


def _numbers_if_all_are(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    return column if numbers.isna().any() else numbers


def _text(value: object) -> str:
    return json.dumps(value) if value is None or isinstance(value, (bool, list, dict)) else str(value)


def _listed(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) and "," in value else _text(value)


def _call(subcommand: str, scenario: File, params: Params | None, options: Sequence[str]) -> str:
    built = ROOT / "build" / "launchsim"
    program = os.environ.get("LAUNCHSIM") or (str(built) if built.exists() else "launchsim")
    settings = [f"--set={name}={_text(value)}" for name, value in (params or {}).items()]
    done = subprocess.run([program, subcommand, os.path.abspath(scenario), *settings, *options],
                          capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise LaunchsimError(done.stderr.strip())
    return done.stdout
