import json
import signal
import subprocess
import time
import unittest

from command import LAUNCHSIM, SCENARIOS, CommandTest

NODE_DIES = SCENARIOS / "node_dies.json"


class Run(CommandTest):
    def test_a_failed_expectation_is_status_1(self) -> None:
        path = self.scenario("a.json", expect={"/seed": 2})
        self.assertIn("FAIL  /seed is 1, expected 2", self.launchsim("run", path, status=1).stdout)
        self.assertTrue(self.result(path, "--seed", "2")["passed"])

    def test_bad_arguments_are_status_2(self) -> None:
        self.scenario("a.json")
        for arguments, words in {
            "": "subcommand",
            "rnu a.json": "did you mean 'run'?",
            "run": "FILE",
            "run absent.json": "cannot read absent.json",
            "run .": "cannot read .",
            "run a.json --seed -1": "--seed",
            "run a.json --rank-actors some": "--rank-actors",
            "run a.json --set n=1": "unknown param 'n'",
            "run a.json --trace absent/trace": "cannot write absent/trace",
            "run a.json --trace ./a.json": "will not be overwritten",
        }.items():
            with self.subTest(arguments):
                done = self.launchsim(*arguments.split(), status=2)
                self.assertIn(words, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_bad_input_leaves_an_older_trace_alone(self) -> None:
        (self.folder / "trace").write_text("older")
        self.launchsim("run", self.scenario("a.json", unknown=1), "--trace", "trace", status=2)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"a.json", "trace"})
        self.assertEqual((self.folder / "trace").read_text(), "older")

    def test_output_that_cannot_be_written_is_an_error(self) -> None:
        with open("/dev/full", "w") as full:
            done = subprocess.run([LAUNCHSIM, "run", self.scenario("a.json")], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write", done.stderr)

    def test_an_interrupt_leaves_no_part_of_a_trace(self) -> None:
        line = "run --nodes 2000 --cpus 64 --trace trace -- mpirun mpi_hello"
        with subprocess.Popen([LAUNCHSIM, *line.split()], cwd=self.folder) as run:
            while run.poll() is None and not any(path.stat().st_size for path in self.folder.iterdir()):
                time.sleep(0.01)
            run.send_signal(signal.SIGTERM)
        self.assertEqual(run.returncode, -signal.SIGTERM)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_file_saved_on_windows_gives_the_same_result(self) -> None:
        saved = self.folder / "saved.json"
        saved.write_text(NODE_DIES.read_text(), encoding="utf-8-sig", newline="\r\n")
        self.assertEqual(self.result(saved), self.result(NODE_DIES))

    def test_the_trace_has_every_event_and_leads_from_the_exit_back_to_the_fault(self) -> None:
        events = self.trace(NODE_DIES)
        count = self.result(NODE_DIES)["summary"]["events"]
        self.assertEqual([event["id"] for event in events], list(range(1, count + 1)))
        self.assertTrue(all(event["origin"] <= event["id"] > event["cause"] for event in events))
        [event] = [event for event in events if event["kind"] == "exit" and event["process"] == "srun"]
        while event["kind"] != "fault" and event["origin"]:
            event = events[event["origin"] - 1]
        self.assertEqual(event.get("fault"), "crash")

    def test_any_text_survives_the_trace(self) -> None:
        name = 'a "b" \\ \n é'
        path = self.scenario("a.json", faults=[{"name": name, "kind": "cut", "hosts": "login", "at": "1.5s"}])
        [event] = self.trace(path)
        self.assertEqual((event["fault"], event["time_s"]), (name, 1.5))


class Determinism(CommandTest):
    SAMPLES = sorted(SCENARIOS.glob("conformance/*/*.json"))[::25] + [NODE_DIES]

    def assert_same_bytes(self, *arguments: str, under: tuple[str, ...] = ()) -> None:
        for sample in self.SAMPLES:
            with self.subTest(sample.name):
                members = json.loads(sample.read_text())
                path = self.scenario("a.json", **{**members, "expect": {}})
                first = self.launchsim("run", path, "--json", "--trace", "first")
                second = self.launchsim("run", path, "--json", "--trace", "second", *arguments, under=under)
                self.assertEqual(first.stdout, second.stdout)
                self.assertTrue((self.folder / "first").read_bytes() == (self.folder / "second").read_bytes())

    def test_address_randomisation_changes_no_byte(self) -> None:
        if subprocess.run(["setarch", "-R", "true"]).returncode != 0:
            self.skipTest("this system does not let a process turn address randomisation off")
        self.assert_same_bytes(under=("setarch", "-R"))

    def test_packing_ranks_changes_no_byte(self) -> None:
        self.assert_same_bytes("--rank-actors", "packed")


if __name__ == "__main__":
    unittest.main()
