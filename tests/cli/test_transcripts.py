"""Replays what real clients and Slurm 22.05.8 said to each other, byte for byte, against the simulated server."""
import json
import sys
import unittest
from pathlib import Path
from typing import Any

from command import ROOT, CommandTest

TRANSCRIPTS = ROOT / "tests/pmi/transcripts"
REPLAY = ROOT / "tests/pmi/clients/replay.py"

# The order between ranks was not recorded, and these depend on it. See replay.py for the form.
ORDER = {
    "init-mixed-versions": [[1, 0, 0, 1]],
    "pmi2-edge-duplicates-across-nodes": [[0, 6, 1, 6]],
    "pmi2-edge-length-too-long": [[0, 4, 1, 3], [1, 4, 0, 4], [0, 6, 1, 5]],
}
# The simulated srun has no arbitrary distribution.
NOT_REPLAYED = {"libpmi2-mapping-arbitrary"}


class Transcripts(CommandTest):
    def replay(self, path: Path) -> None:
        recording: dict[str, Any] = json.loads(path.read_text())
        prefix = "".join(f"{name}={value} " for name, value in recording["launch_env"].items())
        player = {"exec": [sys.executable, "-IS", str(REPLAY), str(path), json.dumps(ORDER.get(path.stem, []))]}
        scenario = self.scenario(
            "replay.json", cluster={"nodes": [{"names": "n[1-4]", "cpus": 16}]},
            slurm={"lines": ["SelectType=select/cons_tres", "SelectTypeParameters=CR_CPU",
                             f"FirstJobId={recording['env']['PMI_JOBID'].split('.')[0]}"]},
            programs={"raw": player, "child": player},
            commands=[{"name": "job", "run": f"{prefix}{recording['launch']} raw"}])
        job = self.result(scenario, "--allow-exec")["commands"]["job"]

        self.assertEqual([each.read_text() for each in self.folder.glob("difference-*")], [])
        # The recorded client that got 142 ended itself with SIGALRM.
        status = recording["srun_exit_code"]
        self.assertEqual(job["exit_code"], 0 if status == 142 else status, job["output"])
        if status != 137:
            ranks = len(recording["per_rank"]) + len(recording.get("spawned", []))
            self.assertEqual(len(list(self.folder.glob("finished-*"))), ranks)

    def test_every_transcript(self) -> None:
        paths = sorted(TRANSCRIPTS.glob("*.json"))
        self.assertEqual(len(paths), 57)
        for path in paths:
            if path.stem not in NOT_REPLAYED:
                with self.subTest(path.stem):
                    self.setUp()
                    self.replay(path)


if __name__ == "__main__":
    unittest.main()
