"""Runs the launchsim that $LAUNCHSIM names, in a folder of the test's own."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Sequence

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = ROOT / "scenarios"
LAUNCHSIM = Path(os.environ.get("LAUNCHSIM", ROOT / "build/launchsim")).resolve()


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def launchsim(self, *arguments: str | Path, status: int = 0,
                  under: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([*under, LAUNCHSIM, *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        return done

    def result(self, *arguments: str | Path, status: int = 0) -> Any:
        return json.loads(self.launchsim("run", *arguments, "--json", status=status).stdout)

    def scenario(self, name: str, **members: Any) -> Path:
        path = self.folder / name
        path.write_text(json.dumps({"version": 1, **members}))
        return path

    def trace(self, *arguments: str | Path) -> list[Any]:
        self.launchsim("run", *arguments, "--trace", "trace.jsonl")
        return [json.loads(line) for line in (self.folder / "trace.jsonl").read_text().splitlines()]
