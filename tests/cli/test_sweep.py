import csv
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from command import LAUNCHSIM, SCENARIOS, CommandTest

# Stands in for sbatch: runs each task of the array here, and kills the second after one row the first time round.
SBATCH = f"""#!{sys.executable}
import os, pathlib, subprocess, sys
array = next(word for word in sys.argv if word.startswith("--array=")).split("=")[1]
with open("submitted", "a") as log:
    print(array, sys.argv[3], file=log)
print(7)
for part in array.split(","):
    for task in range(int(part.split("-")[0]), int(part.split("-")[-1]) + 1):
        subprocess.run(["sh", sys.argv[-1]], env=dict(os.environ, SLURM_ARRAY_TASK_ID=str(task)))
if array != "1":
    shard = pathlib.Path("out.csv.shards/2.shard")
    shard.write_text("".join(shard.read_text().splitlines(keepends=True)[:3]) + "5,2,")
"""


class Sweep(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.scenario("s.json", params={"nodes": 1, "step": "sleep 1s"},
                      cluster={"nodes": [{"names": "n[1-${nodes}]"}]}, programs={"app": ["${step}"]},
                      commands=[{"name": "job", "run": "srun -N${nodes} app"}], expect={"/commands/job/exit_code": 0})
        self.sweep = ["sweep", "s.json", "--vary", "nodes=1,2,3", "--seeds", "3"]

    def rows(self, name: str) -> list[dict[str, str]]:
        with open(self.folder / name, newline="") as stream:
            return list(csv.DictReader(stream))

    def single_run(self) -> bytes:
        self.launchsim(*self.sweep, "--jobs", "1", "--csv", "single.csv")
        return (self.folder / "single.csv").read_bytes()

    def test_a_row_is_what_run_gives_and_its_parts_add_up(self) -> None:
        self.single_run()
        rows = self.rows("single.csv")
        self.assertEqual([(row["nodes"], row["seed"]) for row in rows], [(n, s) for n in "123" for s in "123"])
        self.assertEqual(rows[5]["digest"], self.result("s.json", "--set", "nodes=2", "--seed", "3")["digest"])
        path = {name: float(cell) for name, cell in rows[5].items() if name.startswith("job_path_")}
        self.assertAlmostEqual(sum(path.values()), float(rows[5]["job_took_s"]))
        self.assertEqual(path["job_path_sleep_s"], 1)
        self.assertGreater(path["job_path_network_s"], 0)
        self.assertEqual(rows[5]["busiest_process"], "slurmstepd")

    def test_no_seed_stalls_a_healthy_launch(self) -> None:
        self.launchsim("sweep", SCENARIOS / "studies/scaling.json", "--set", "ranks_per_node=2", "--seeds", "12",
                       "--csv", "out.csv")
        self.assertLess(max(float(row["job_path_network_s"]) for row in self.rows("out.csv")), 0.01)

    def test_a_failed_check_is_a_row_and_status_1(self) -> None:
        self.launchsim("sweep", "s.json", "--vary", "step=exit 0,exit 4", "--csv", "out.csv", status=1)
        self.assertEqual([(row["passed"], row["job_exit_code"]) for row in self.rows("out.csv")],
                         [("true", "0"), ("false", "4")])

    def test_a_bad_value_is_refused_before_anything_is_written(self) -> None:
        done = self.launchsim("sweep", "s.json", "--vary", "step=exit 0,exti 4", "--csv", "out.csv", status=2)
        self.assertIn("with step=exti 4: ", done.stderr)
        self.assertEqual(os.listdir(self.folder), ["s.json"])

    def test_text_is_never_a_formula(self) -> None:
        self.launchsim("sweep", "s.json", "--set", 'step=print =1+1,"x"', "--column", "said=/commands/job/output/0",
                       "--csv", "out.csv")
        self.assertEqual(self.rows("out.csv")[0]["said"], "'=1+1,\"x\"")

    def test_the_summary_has_students_interval(self) -> None:
        self.launchsim(*self.sweep, "--column", "drawn=/seed", "--csv", "out.csv", "--summary", "summary.csv")
        drawn = next(row for row in self.rows("summary.csv") if row["column"] == "drawn")
        self.assertEqual((drawn["nodes"], drawn["runs"], drawn["mean"]), ("1", "3", "2"))
        self.assertAlmostEqual(float(drawn["high_95"]), 2 + 4.302653 / 3**0.5, places=5)

    def test_merged_shards_equal_a_single_run(self) -> None:
        for shard in "1234":
            self.launchsim(*self.sweep, "--shard", f"{shard}/4", "--csv", shard)
        self.launchsim("merge", "3", "1", "4", "2", "--csv", "out.csv")
        self.assertEqual((self.folder / "out.csv").read_bytes(), self.single_run())
        self.assertIn("shard 3/4 is missing", self.launchsim("merge", "1", "2", "4", "--csv", "x", status=2).stderr)
        self.assertIn("given twice", self.launchsim("merge", "1", "1", "--csv", "x", status=2).stderr)
        self.launchsim(*self.sweep, "--seed", "2", "--shard", "4/4", "--csv", "4")
        self.assertIn("another campaign", self.launchsim("merge", *"1234", "--csv", "x", status=2).stderr)

    def test_a_killed_sweep_resumes_with_no_row_lost_or_doubled(self) -> None:
        self.sweep[-1] = "15"
        partial = self.folder / "out.csv.partial"
        with subprocess.Popen([LAUNCHSIM, *self.sweep, "--jobs", "1", "--csv", "out.csv"], cwd=self.folder) as process:
            while process.poll() is None and not (partial.exists() and partial.read_text().count("\n") > 3):
                time.sleep(0.001)
            process.send_signal(signal.SIGKILL)
        self.assertFalse((self.folder / "out.csv").exists())
        partial.write_text(partial.read_text() + "9,half a row")
        self.assertIn("resuming", self.launchsim(*self.sweep, "--csv", "out.csv").stderr)
        self.assertEqual((self.folder / "out.csv").read_bytes(), self.single_run())
        self.assertFalse(partial.exists())

    def test_a_job_array_repeats_only_the_shard_that_died(self) -> None:
        sbatch = Path(self.folder, "sbatch")
        sbatch.write_text(SBATCH)
        sbatch.chmod(0o755)
        self.launchsim(*self.sweep, "--slurm", "3", "--sbatch-option=--time=5", "--csv", "out.csv",
                       under=["env", f"PATH={self.folder}:{os.environ['PATH']}"])
        self.assertEqual((self.folder / "submitted").read_text(), "0-2 --time=5\n1 --time=5\n")
        self.assertEqual((self.folder / "out.csv").read_bytes(), self.single_run())
        self.assertFalse((self.folder / "out.csv.shards").exists())


if __name__ == "__main__":
    unittest.main()
