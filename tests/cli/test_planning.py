import csv
import json
import unittest

from command import SCENARIOS, CommandTest

STUDIES = SCENARIOS / "studies"


class Streams(CommandTest):
    def test_every_second_of_a_restarted_job_has_one_use(self) -> None:
        for seed in "123":
            result = self.result(STUDIES / "spares.json", "--seed", seed, "--set", "window=6h", "--set", "job_nodes=4",
                                 "--set", "nodes=5", "--set", "time_to_failure=exponential 6h", "--set", "repair=1h")
            job = result["jobs"]["1"]
            self.assertGreater(job["restarts"], 0)
            self.assertAlmostEqual(sum(job["time_s"].values()), 6 * 3600 - result["workload"]["wait_s"]["max"], delta=1)

    def test_a_restarted_job_carries_on_from_its_last_whole_checkpoint(self) -> None:
        result = self.result(self.scenario(
            "s.json", cluster={"nodes": [{"names": "n[1-3]"}]}, workload={},
            commands=[{"name": "job", "run": "sbatch -N2 --wrap 'srun work 1000s every 100s takes 10s'"}],
            faults=[{"name": "f", "kind": "power_off", "hosts": "n2", "at": 250}]))
        job = result["jobs"]["1"]
        self.assertEqual((job["state"], job["restarts"]), ("COMPLETED", 1))
        last = job["steps"][-1]
        self.assertAlmostEqual(last["ended_s"] - last["started_s"], 800 + 7 * 10, delta=1)
        self.assertAlmostEqual(job["time_s"]["useful"], 1000, delta=1)
        self.assertEqual(job["time_s"]["checkpoints"], 90)
        self.assertAlmostEqual(job["time_s"]["lost_work"], 30, delta=4)
        self.assertAlmostEqual(job["time_s"]["detection"], result["nodes"]["n2"]["down_s"] - 250, delta=1)

    def test_the_shortcuts_of_a_long_stream_change_no_state_and_hardly_any_time(self) -> None:
        scenario = self.scenario("s.json", cluster={"nodes": [{"names": "n[1-4]"}]}, workload={
            "generate": {"jobs": 101, "nodes": "uniform 1 3", "run_time": "uniform 5s 20s", "load": 0.3}})
        usual, exact = self.result(scenario), self.result(scenario, "--exact")
        self.assertIn("uncontended_small_messages", usual["approximations"])
        self.assertEqual(exact["approximations"], [])
        for number, job in exact["jobs"].items():
            self.assertEqual(usual["jobs"][number]["state"], job["state"])
            self.assertAlmostEqual(usual["jobs"][number]["ended_s"] / job["ended_s"], 1, delta=0.01)

    def test_a_job_that_sbatch_refuses_is_counted_with_the_reason(self) -> None:
        result = self.result(self.scenario(
            "s.json", cluster={"nodes": [{"names": "n1"}]},
            workload={"generate": {"jobs": 2, "run_time": 5}, "sbatch": "sbatch -p absent --wrap true"}))
        self.assertEqual((result["workload"]["submitted"], result["workload"]["rejected"]), (2, 2))
        self.assertRegex(result["ignored"][0], "2 of the workload's jobs: .*partition")


class Calibrate(CommandTest):
    SCENARIO = STUDIES / "calibration" / "slurm-2003.json"
    LAUNCH = {key: value for key, value in json.loads(SCENARIO.read_text()).items() if key != "costs"}

    def test_it_recovers_the_cost_that_made_the_measurements(self) -> None:
        start = self.scenario("start.json", **self.LAUNCH)
        truth = self.scenario("truth.json", **self.LAUNCH, costs={"slurm.srun_message": "9ms"})
        times = {nodes: self.result(truth, "--set", f"nodes={nodes}")["commands"]["job"]["ended_s"]
                 for nodes in (1, 2, 4, 16)}
        (self.folder / "m.csv").write_text("Nodes;Seconds\n" + "".join(f"{n};{s}\n" for n, s in times.items()))
        self.launchsim("calibrate", start, "--measured", "m.csv", "--fit", "slurm.srun_message",
                       "--profile", "mine.json")
        profile = json.loads((self.folder / "mine.json").read_text())
        self.assertEqual([point["held_out"] for point in profile["points"]], [False, False, False, True])
        self.assertLess(profile["errors"]["worst_held_out"], 0.02)

        user = self.scenario("user.json", **self.LAUNCH, profile="mine.json")
        for nodes, beyond in [(4, False), (16, True)]:
            result = self.result(user, "--set", f"nodes={nodes}")
            self.assertAlmostEqual(result["commands"]["job"]["ended_s"] / times[nodes], 1, delta=0.02)
            self.assertEqual(result["profile"]["extrapolated"], beyond)

    def test_the_2003_profile_predicts_the_sizes_that_it_never_saw(self) -> None:
        scenario = self.scenario("s.json", **self.LAUNCH, profile="slurm-2003")
        for nodes, measured in [(512, 2.2), (950, 3.734)]:
            result = self.result(scenario, "--set", f"nodes={nodes}")
            self.assertAlmostEqual(result["commands"]["job"]["ended_s"] / measured, 1, delta=0.25)
            self.assertTrue(result["profile"]["extrapolated"])

    def test_the_default_profile_is_near_every_recorded_launch(self) -> None:
        with open(STUDIES / "calibration/recorded.csv", newline="") as stream:
            rows = list(csv.DictReader(stream.readlines()[1:]))
        for row in rows:
            settings = [f"--set={name}={row[name]}" for name in ("command", "on", "nodes", "megahertz")]
            job = self.result(STUDIES / "calibration/recorded.json", *settings)["commands"]["job"]
            self.assertAlmostEqual(job["ended_s"] / float(row["seconds"]), 1, delta=0.3, msg=row)

    def test_bad_measurements_are_refused_with_their_line(self) -> None:
        for text, message in [("nodes,seconds\n1,fast\n", "m.csv:2: seconds is 'fast'"),
                              ("nodes,seconds\n1,0,5\n", "m.csv:2: this row has 3 cells"),
                              ("node,seconds\n1,1\n", "did you mean 'nodes'")]:
            (self.folder / "m.csv").write_text(text)
            done = self.launchsim("calibrate", self.SCENARIO, "--measured", "m.csv", "--profile", "p.json", status=2)
            self.assertIn(message, done.stderr)
            self.assertFalse((self.folder / "p.json").exists())


if __name__ == "__main__":
    unittest.main()
