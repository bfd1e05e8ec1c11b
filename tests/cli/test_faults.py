import json
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from command import LAUNCHSIM, ROOT, SCENARIOS, CommandTest


class FaultsTest(CommandTest):
    def with_fault(self, **fault: Any) -> Path:
        return self.scenario("s.json", cluster={"nodes": [{"names": "n[1-2]"}]},
                             commands=[{"name": "job", "run": "srun -N2 sleep 5"}],
                             faults=[{"name": "f", "kind": "cut", "hosts": "n1", **fault}])

    def test_a_trigger_on_a_name_that_does_not_exist_is_bad_input(self) -> None:
        for after, message in (({"message": "REQUEST_LAUNCH_TASK"}, "'REQUEST_LAUNCH_TASKS'"),
                               ({"message": "REQUEST_PING", "to": "n3"}, "unknown host"),
                               ({"lifecycle": "slurm.jbo", "state": "RUNNING"}, "'slurm.job'"),
                               ({"lifecycle": "slurm.job", "state": "RUNING"}, "'RUNNING'"),
                               ({"lifecycle": "slurm.node", "state": "DOWN", "subject": "n9"}, "unknown host"),
                               ({"state": "DOWN"}, "needs 'lifecycle'"),
                               ({"started": "slurmstep"}, "'slurmstepd'"),
                               ({"fence": 1, "exited": "srun"}, "give one of"),
                               ({"fence": 1, "count": 1, "share": 1}, "either")):
            with self.subTest(after):
                self.assertIn(message, self.launchsim("run", self.with_fault(after=after), status=2).stderr)

    def test_a_fault_waits_for_half_the_nodes_to_enter_the_fence(self) -> None:
        events = self.trace(SCENARIOS / "studies/forwarder/crash.json")
        fault = next(event for event in events if event["kind"] == "fault")
        fences = [event for event in events if event["kind"] == "fence"]
        self.assertEqual(fault["cause"], fences[31]["id"])

    def test_explain_follows_a_silent_fault_to_the_exit_code(self) -> None:
        scenario = self.with_fault(kind="power_off", at=1)
        chain = json.loads(self.launchsim("explain", scenario, "--json").stdout)["explanation"][0]
        self.assertEqual((chain["fault"], chain["reaches"]), ("f", "job"))
        texts = [step["text"] for step in chain["steps"]]
        self.assertEqual(texts[0], "the fault 'f' (power_off) fires")
        self.assertIn("slurmctld sets n1 DOWN: Not responding", texts)
        self.assertTrue(texts[-1].startswith("exited with"), texts)
        rule = self.result(scenario)["commands"]["job"]["exit_rule"]
        self.assertIn(rule, self.launchsim("explain", scenario).stdout)

    def test_a_hung_login_is_put_down_to_its_fault(self) -> None:
        scenario = self.scenario("s.json", cluster={"nodes": [{"names": "n[1-3]"}]},
                                 commands=[{"name": "job", "run": "mpirun hostname"}],
                                 faults=[{"name": "stuck", "kind": "ssh_error", "error": "hang", "hosts": "n[2-3]"}])
        self.assertIn("the fault 'stuck'", self.result(scenario)["findings"][0]["text"])

    def test_lost_heartbeats_are_blamed_on_their_own_fault(self) -> None:
        line = "run --nodes 4 --fault power_off:n3@5s --fault heartbeat_loss:n1@5s --json -- srun -N4 sleep 600"
        findings = json.loads(self.launchsim(*line.split()).stdout)["findings"]
        self.assertEqual([each["fault"] for each in findings if each["kind"] == "healthy_node_down"], ["2"])

    def test_a_hang_names_what_holds_it_up(self) -> None:
        for line, cause in {
            "--fault 'signal@5s signal=SEGV ranks=3' -- srun --mpi=pmi2 -N4 -n8 mpi_work": "rank 3 of mpi_work",
            "--fault 'cut:n2@595s duration=10s' -- mpirun -np 16 mpi_work": "a connection that has failed",
            "-- srun -N8 mpi_hello": "a way to start job 1",
        }.items():
            with self.subTest(line):
                result = json.loads(self.launchsim("run", "--nodes", "4", "--json", *shlex.split(line)).stdout)
                self.assertIn(cause, result["findings"][0]["text"])

    def test_a_run_ends_although_one_node_after_another_misses_a_ping(self) -> None:
        scenario = self.scenario("s.json", cluster={"nodes": [{"names": "n[1-300]", "cpus": 16}]},
                                 slurm={"lines": ["SlurmdTimeout=300"]},
                                 faults=[{"name": "f", "kind": "loss", "hosts": "n[1-300]", "probability": 0.05}])
        result = self.result(scenario)
        self.assertIn("never_settles", [finding["kind"] for finding in result["findings"]])
        self.assertLess(result["ended_s"], 5 * 3600)

    def test_the_wait_graph_leads_from_the_command_to_the_root(self) -> None:
        graph = self.result(SCENARIOS / "hang.json")["commands"]["job"]["wait_graph"]
        reached = {0}
        for _ in graph["nodes"]:
            reached |= {to for start, to in graph["edges"] if start in reached}
        roots = [graph["nodes"][at] for at in reached if graph["nodes"][at]["root"]]
        self.assertEqual(roots, [{"who": "rank 5 of app on n3", "state": "has exited", "root": True}])

    def test_the_outlook_is_what_a_longer_run_does(self) -> None:
        scenario = json.loads((SCENARIOS / "faults/outlook.json").read_text())
        outlook = self.result(SCENARIOS / "faults/outlook.json")["commands"]["job"]["outlook"]
        del scenario["until"], scenario["expect"]
        job = self.result(self.scenario("whole.json", **scenario))["commands"]["job"]
        self.assertEqual((outlook["returns_s"], outlook["exit_code"]), (job["ended_s"], job["exit_code"]))
        self.assertIn("slurmctld", outlook["timer"])

    def test_cmake_registers_a_test_for_each_scenario(self) -> None:
        (self.folder / "cases").mkdir()
        shutil.copy(SCENARIOS / "hang.json", self.folder / "cases/a hang.json")
        self.with_fault(after={"exited": "slurmd"}).rename(self.folder / "cases/never_fires.json")
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.22)
            project(user NONE)
            enable_testing()
            add_executable(launchsim::launchsim IMPORTED)
            set_target_properties(launchsim::launchsim PROPERTIES IMPORTED_LOCATION "{LAUNCHSIM}")
            include("{ROOT}/cmake/LaunchsimScenarios.cmake")
            launchsim_add_scenario_tests(PATHS cases PREFIX launch/)
        """)
        subprocess.run(["cmake", "-G", "Ninja", "-B", "build"], cwd=self.folder, check=True, capture_output=True)
        log = subprocess.run(["ctest", "--test-dir", "build"], cwd=self.folder, capture_output=True, text=True).stdout
        self.assertRegex(log, r"launch/a hang.json \.+ +Passed")
        self.assertRegex(log, r"launch/never_fires.json \.+\*+Failed")


if __name__ == "__main__":
    unittest.main()
