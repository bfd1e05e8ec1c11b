"""Unmodified MPICH and libpmi2 programs as ranks, and the care taken of real processes."""
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from command import LAUNCHSIM, ROOT, CommandTest

CLIENTS = ROOT / "tests/pmi/clients"
# Leaves the ids of itself and of a child of its own in pids.RANK, and waits.
LINGER = "sleep 600 & echo $$ $! > new.$SLURM_PROCID; mv new.$SLURM_PROCID pids.$SLURM_PROCID; wait"


def is_alive(pid: str) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


class RealProcesses(CommandTest):
    def compile(self, compiler: str, name: str, *flags: str) -> list[str]:
        subprocess.run([compiler, "-o", self.folder / name, CLIENTS / f"{name}.c", *flags], check=True)
        return [f"./{name}"]

    def launch(self, argv: list[str], line: str, **members: Any) -> Path:
        commands = [{"name": "job", "run": line}, *members.pop("commands", [])]
        return self.scenario("real.json", cluster={"nodes": [{"names": "n[1-3]", "cpus": 2}]},
                             programs={"app": {"exec": argv}}, commands=commands, **members)

    def job(self, argv: list[str], line: str, **members: Any) -> Any:
        result = self.result(self.launch(argv, line, **members), "--allow-exec")
        self.assertFalse(result["repeatable"])
        return result["commands"]["job"]

    def lingerers(self, ranks: int) -> list[str]:
        deadline = time.monotonic() + 60
        while len(files := list(self.folder.glob("pids.*"))) < ranks and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(len(files), ranks)
        return [pid for file in files for pid in file.read_text().split()]

    def assert_all_end(self, pids: list[str]) -> None:
        deadline = time.monotonic() + 20
        while any(map(is_alive, pids)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(list(filter(is_alive, pids)), [])

    def test_mpich_reduces_and_aborts(self) -> None:
        hello = self.compile("mpicc.mpich", "mpi_hello")
        line = "UCX_TLS=self,sm srun --mpi=pmi2 -N3 --ntasks-per-node=2 app"
        job = self.job(hello, line)
        self.assertEqual(job["exit_code"], 0, job["output"])
        greetings = sorted(each for each in job["output"] if each.startswith("hello"))
        self.assertEqual(greetings, [f"hello from rank {rank} of 6, sum 15" for rank in range(6)])
        self.assertEqual(self.job(hello, line + " 3 42")["exit_code"], 137)

    def test_libpmi2_uses_every_command(self) -> None:
        exercise = self.compile("cc", "pmi2_exercise", "-lpmi2")
        job = self.job(exercise, "srun --mpi=pmi2 -N2 -n4 app all")
        self.assertEqual((job["exit_code"], sorted(job["output"])), (0, [f"rank {rank} ok" for rank in range(4)]))

    def test_nothing_runs_unasked(self) -> None:
        refusal = self.launchsim("run", self.launch(["touch", "ran"], "srun app"), status=2)
        self.assertIn("--allow-exec", refusal.stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_missing_file_is_bad_input(self) -> None:
        refusal = self.launchsim("run", self.launch(["./absent"], "srun app"), "--allow-exec", status=2)
        self.assertIn("/programs/app", refusal.stderr)

    def test_status_and_output_come_back(self) -> None:
        job = self.job(["sh", "-c", r"printf 'a\377\nb'; exit 7"], "srun app")
        self.assertEqual((job["exit_code"], job["output"][:2]), (7, ["a\ufffd", "b"]))
        self.assertEqual(self.job(["sh", "-c", "kill -USR2 $$"], "srun app")["exit_code"], 128 + signal.SIGUSR2)

    def test_a_simulated_signal_reaches_the_process(self) -> None:
        job = self.job(["sh", "-c", "trap 'exit 5' USR1; sleep 30 & wait"], "srun app",
                       commands=[{"name": "poke", "run": "scancel -s USR1 1.0", "at": "1s"}])
        self.assertEqual(job["exit_code"], 5)

    def test_a_rank_left_in_the_fence_is_a_hang(self) -> None:
        script = ("(( PMI_RANK )) && exit; echo cmd=init pmi_version=1 pmi_subversion=1 >&$PMI_FD; read -u $PMI_FD; "
                  "echo cmd=barrier_in >&$PMI_FD; read -u $PMI_FD")
        self.assertEqual(self.job(["bash", "-c", script], "srun --mpi=pmi2 -N2 app")["outcome"], "hung")

    def test_no_process_outlives_the_run(self) -> None:
        self.assertEqual(self.job(["sh", "-c", LINGER], "srun -n2 app", until="1s")["outcome"], "running")
        self.assert_all_end(self.lingerers(2))

    def test_no_process_outlives_the_tool(self) -> None:
        scenario = self.launch(["sh", "-c", LINGER], "srun -n2 app")
        for ending in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen([LAUNCHSIM, "run", scenario, "--allow-exec"], start_new_session=True,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as tool:
                try:
                    pids = self.lingerers(2)
                finally:
                    os.killpg(tool.pid, ending)
            self.assert_all_end(pids)
            for file in self.folder.glob("pids.*"):
                file.unlink()


if __name__ == "__main__":
    unittest.main()
