"""What a person can do without writing a file."""
import json
import os
import pty
import shlex
import subprocess
import unittest

from command import LAUNCHSIM, CommandTest


class OneLine(CommandTest):
    def job(self, line: str) -> dict[str, object]:
        return dict(json.loads(self.launchsim("run", "--json", *shlex.split(line)).stdout)["commands"]["job"])

    def test_the_command_keeps_its_own_options_and_quoting(self) -> None:
        job = self.job("""--nodes 2 --cpus 3 -- A='x y' srun -n6 --job-name "it's ${a}" --mpi=pmix mpi_hello""")
        self.assertEqual(shlex.split(str(job["run"])),
                         ["A=x y", "srun", "-n6", "--job-name", "it's ${a}", "--mpi=pmix", "mpi_hello"])
        self.assertEqual((job["exit_code"], job["placement"]), (0, {"n1": "0-2", "n2": "3-5"}))

    def test_a_program_can_differ_by_rank(self) -> None:
        job = self.job("--nodes 1 --program 'app=sleep 1s; exit 0' --program 'app:1=exit 7' -- srun -n2 app")
        self.assertEqual(job["exit_code"], 7)

    def test_a_saved_scenario_gives_the_same_run(self) -> None:
        first = self.launchsim("run", "--nodes", "4", "--seed", "9", "--fault", "power_off:n[2,4]@ready+2s count=4",
                               "--save", "a.json", "--json", "--", "srun", "-N4", "--mpi=pmi2", "mpi_work").stdout
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["faults"], [
            {"name": "1", "kind": "power_off", "hosts": "n[2,4]", "after": {"mark": "ready", "count": 4},
             "delay": "2s"}])
        self.assertEqual(self.launchsim("run", "a.json", "--json").stdout, first)

    def test_a_fault_on_ranks_needs_no_command(self) -> None:
        line = "run --nodes 2 --fault 'exit@1s ranks=1 code=9' --json -- srun -N2 sleep 5"
        self.assertEqual(json.loads(self.launchsim(*shlex.split(line)).stdout)["commands"]["job"]["exit_code"], 9)

    def test_ready_made_programs_work_in_a_wrapped_line(self) -> None:
        done = self.launchsim("run", "--nodes", "2", "--", "sbatch", "-N2", "--wrap", "srun --mpi=pmi2 mpi_hello")
        self.assertIn("COMPLETED", done.stdout)

    def test_each_subcommand_takes_an_example_by_name(self) -> None:
        for subcommand in ("test", "describe", "explain"):
            self.assertNotEqual(self.launchsim(subcommand, "clean_launch").stdout, "")

    def test_mistakes_are_named_and_nothing_is_saved(self) -> None:
        for line, words in {
            "-- srun hostname": "--nodes",
            "--nodes 0 -- srun hostname": "--nodes",
            "--nodes 2 --fault poweroff:n1 -- srun hostname": "did you mean 'power_off'?",
            "--nodes 2 --fault 'cut n1' -- srun hostname": "--fault cut n1: expected KEY=VALUE",
            "--nodes 2 --fault exec_error:n1 -- srun true": "--fault exec_error:n1: the key 'error' is missing; give",
            "--nodes 2 -- srun ./a.out": "--program",
            "--nodes 2 srun -N2 true": "after --",
            "--nodes 2 --program app -- srun app": "expected NAME=STEP",
            "--nodes 2 --trace ./a.json -- srun hostname": "two outputs",
        }.items():
            with self.subTest(line):
                self.assertIn(words, self.launchsim("run", "--save", "a.json", *shlex.split(line), status=2).stderr)
                self.assertEqual(list(self.folder.iterdir()), [])


class Conveniences(CommandTest):
    def test_every_example_runs_by_name_anywhere(self) -> None:
        names = [line.split()[0] for line in self.launchsim("examples").stdout.splitlines()]
        self.assertIn("node_dies", names)
        for name in names:
            with self.subTest(name):
                self.assertTrue(self.result(name)["passed"])
        self.assertIn("did you mean 'hang'?", self.launchsim("run", "hnag", status=2).stderr)

    def test_a_result_can_be_run_again(self) -> None:
        first = self.result("node_dies", "--seed", "5", "--set", "timeout=40")
        self.assertEqual(self.launchsim("--version").stdout, f"launchsim {first['version']}\n")
        (self.folder / "result.json").write_text(json.dumps(first))
        self.assertEqual(self.result("result.json"), first)

    def test_the_examples_in_the_help_run(self) -> None:
        for asked in (["--help"], ["run", "--help"], ["sweep", "--help"]):
            for line in self.launchsim(*asked).stdout.splitlines():
                if line.startswith("  launchsim "):
                    with self.subTest(line):
                        self.launchsim(*shlex.split(line)[1:])

    def test_bash_completes_subcommands_options_and_examples(self) -> None:
        script = self.launchsim("completion").stdout
        for typed, expected in {"sw": "sweep", "run --trace-": "--trace-events", "run node_di": "node_dies"}.items():
            call = f"COMP_WORDS=(launchsim {typed}); COMP_CWORD={len(typed.split())}; _launchsim; echo $COMPREPLY"
            self.assertEqual(subprocess.check_output(["bash", "-c", script + call], text=True).strip(), expected)

    def test_a_terminal_gets_colour_unless_no_color_is_set(self) -> None:
        for no_color in ("", "1"):
            screen, terminal = pty.openpty()
            subprocess.run([LAUNCHSIM, "run", self.scenario("a.json")], stdout=terminal, check=True,
                           env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color})
            self.assertEqual(b"\033[" in os.read(screen, 4096), not no_color)
            os.close(screen)
            os.close(terminal)


if __name__ == "__main__":
    unittest.main()
