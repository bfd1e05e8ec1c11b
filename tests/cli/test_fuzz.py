import json
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from command import LAUNCHSIM, SCENARIOS, CommandTest

SMALL = ("--set", "nodes=3", "--set", "cpus=2")


class FuzzTest(CommandTest):
    def fuzz(self, scenario: Path, *arguments: str, out: str = "out", status: int = 1) -> Any:
        return json.loads(self.launchsim("fuzz", scenario, *arguments, "--out", out, "--json", status=status).stdout)

    def narrowed(self, settings: dict[str, Any], **members: Any) -> Path:
        healthy = json.loads((SCENARIOS / "campaigns/srun_pmi2.json").read_text())
        return self.scenario("narrowed.json", **{**healthy, "fuzz": settings, **members})

    def files(self, folder: str) -> dict[str, str]:
        return {path.name: path.read_text() for path in (self.folder / folder).glob("*.json")}

    def test_a_short_campaign_on_each_launcher_finds_hangs_and_no_defect(self) -> None:
        for scenario in sorted((SCENARIOS / "campaigns").glob("*.json")):
            with self.subTest(scenario.name):
                result = self.fuzz(scenario, *SMALL, "--runs", "32", out=scenario.stem)
                self.assertIn("hang", {failure["kind"] for failure in result["failures"]})
                self.assertTrue(all(failure["confirmed"] for failure in result["failures"]))
                self.assertTrue(any(entry["unreached_states"] for entry in result["coverage"]))
                self.launchsim("test", scenario.stem)

    def test_a_failure_is_shrunk_to_one_fault_on_two_nodes(self) -> None:
        result = self.fuzz(self.narrowed({"kinds": ["exit"]}), "--set", "nodes=8", "--runs", "12")
        hang = next(failure for failure in result["failures"] if failure["cause"] == "a rank: has exited")
        shrunk = json.loads((self.folder / hang["scenario"]).read_text())
        self.assertEqual(shrunk["cluster"]["nodes"], [{"names": "n[1-2]", "cpus": 2}])
        self.assertEqual([fault["kind"] for fault in shrunk["faults"]], ["exit"])
        self.assertEqual(shrunk["expect"]["/commands/job/outcome"], "hung")

    def test_accepted_findings_are_no_failures(self) -> None:
        scenario = self.narrowed({"kinds": ["abort"], "accept": ["hidden_cause", "false_success"], "max_faults": 1})
        result = self.fuzz(scenario, *SMALL, "--runs", "10", status=0)
        self.assertEqual(result["failures"], [])
        self.assertGreater(result["faults_fired"], 0)

    def test_jobs_and_shards_change_nothing(self) -> None:
        scenario = self.narrowed({"kinds": ["exit", "reset"]})
        campaign = (*SMALL, "--runs", "64", "--seed", "5")
        alone = self.fuzz(scenario, *campaign, "--jobs", "1", out="a")
        for shard in ("1/2", "2/2"):
            self.launchsim("fuzz", scenario, *campaign, "--jobs", "3", "--shard", shard, "--out", "parts")
        self.launchsim("merge", "parts/1-of-2.shard", "parts/2-of-2.shard", "--csv", "rows.csv", status=2)
        merged = self.launchsim("merge", "parts/2-of-2.shard", "parts/1-of-2.shard", "--out", "b", "--json", status=1)
        self.assertEqual(json.loads(merged.stdout.replace('"b/', '"a/')), alone)
        self.assertEqual(self.files("a"), self.files("b"))

    def test_a_run_is_the_same_whichever_runs_its_process_did_before(self) -> None:
        # A fence this large enters SimGrid's flow solver, in those runs that reach it.
        scenario = self.narrowed({"kinds": ["exit", "exec_error"]}, programs={"app": [
            "pmi_init", *(f"put key{number} 1000B" for number in range(20)), "fence", "pmi_finalize"]})
        for jobs in ("1", "3"):
            self.launchsim("fuzz", scenario, *SMALL, "--runs", "40", "--jobs", jobs, "--shard", "1/1", "--out", jobs)
        self.assertEqual((self.folder / "1/1-of-1.shard").read_text(), (self.folder / "3/1-of-1.shard").read_text())

    def test_the_search_finds_what_an_exact_one_finds(self) -> None:
        for name in ("srun_pmi2", "mpirun"):
            with self.subTest(name):
                short, exact = (
                    [(failure["kind"], failure["cause"], failure["runs"]) for failure in self.fuzz(
                        SCENARIOS / f"campaigns/{name}.json", *SMALL, "--runs", "60", *more)["failures"]]
                    for more in ([], ["--exact"]))
                self.assertEqual(short, exact)

    def test_an_interrupted_campaign_keeps_its_failures_and_resumes(self) -> None:
        arguments = ("fuzz", self.narrowed({"kinds": ["exit"]}), *SMALL, "--runs", "600", "--jobs", "1", "--out", "out")
        journal = self.folder / "out/campaign.partial"
        with subprocess.Popen([LAUNCHSIM, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL) as campaign:
            while campaign.poll() is None and not (self.files("out") and journal.read_text().count("\n") > 2):
                time.sleep(0.001)
            campaign.send_signal(signal.SIGINT)
        self.launchsim("test", "out")
        self.assertIn("resuming", self.launchsim(*arguments, status=1).stderr)
        self.assertFalse(journal.exists())

    def test_a_failure_still_finds_the_files_that_its_scenario_names(self) -> None:
        (self.folder / "slurm.conf").write_text("KillWait=3\n")
        scenario = self.narrowed({"kinds": ["exit"]}, slurm={"file": "slurm.conf"}, description="Costs $${5}.")
        self.fuzz(scenario, *SMALL, "--runs", "8", out="deep/out")
        self.launchsim("test", "deep/out")

    def test_unknown_kinds_are_bad_input(self) -> None:
        for settings, nearest in (({"kinds": ["los"]}, "'loss'"), ({"accept": ["hnag"]}, "'hang'")):
            done = self.launchsim("fuzz", self.narrowed(settings), "--runs", "1", "--out", "out", status=2)
            self.assertIn(nearest, done.stderr)


if __name__ == "__main__":
    unittest.main()
