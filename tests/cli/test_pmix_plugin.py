"""The PMIx plugin's benchmarks and mpi.conf."""
import unittest
from typing import Any

from command import SCENARIOS, CommandTest


class PmixPlugin(CommandTest):
    def tables(self, **params: str | int) -> Any:
        settings = [word for name, value in params.items() for word in ("--set", f"{name}={value}")]
        return self.result(SCENARIOS / "pmi/fence_benchmark.json", *settings)["commands"]["job"]["benchmarks"]

    def fence_time(self, fence: str, power: int) -> float:
        # The first size also pays for the nodes' staggered starts and their connections.
        return float(self.tables(fence=fence, low=power - 1, high=power)[fence][-1]["mean_s"])

    def test_the_tree_wins_for_small_payloads_and_the_ring_for_large_ones(self) -> None:
        self.assertLess(self.fence_time("tree", 1), self.fence_time("ring", 1))
        self.assertGreater(self.fence_time("tree", 15), self.fence_time("ring", 15))

    def test_ucx_is_faster_than_tcp(self) -> None:
        tcp, ucx = (self.tables(fence="bruck", ucx=ucx)["ping_pong"][-1]["mean_s"] for ucx in ("no", "yes"))
        self.assertLess(ucx, tcp / 2)

    def straggler(self, mpi_conf: str, prefix: str = "", status: int = 0) -> Any:
        (self.folder / "slurm.conf").write_text("TreeWidth=2\n")
        (self.folder / "mpi.conf").write_text(mpi_conf)
        steps = ["pmi_init", "put card 8B", "fence", "pmi_finalize"]
        return self.launchsim("run", self.scenario(
            "straggler.json", cluster={"nodes": [{"names": "n[1-2]", "cpus": 1}]}, slurm={"file": "slurm.conf"},
            programs={"app": {"0": steps, "1": ["sleep 20s", *steps]}},
            commands=[{"name": "job", "run": f"{prefix} srun --mpi=pmix -N2 app"}]), status=status)

    def test_mpi_conf_yields_to_the_environment_and_that_to_pmix_env(self) -> None:
        conf = "# site\r\npmixtimeout=5 PMIxCollFence=tree\r\nPMIxDebug=0\r\n"
        self.assertIn("a tree fence has timed out", self.straggler(conf).stdout)
        self.assertIn("exit code 0", self.straggler(conf, "SLURM_PMIX_TIMEOUT=60").stdout)
        forced = self.straggler('PMIxEnv="A=b;SLURM_PMIX_TIMEOUT=5"', "SLURM_PMIX_TIMEOUT=60")
        self.assertIn("a ring fence has timed out", forced.stdout)

    def test_a_bad_mpi_conf_is_refused_with_its_line(self) -> None:
        self.assertRegex(self.straggler("\nPMIxTimeOuts=5", status=2).stderr, "mpi.conf:2: .*'PMIxTimeout'")
        self.assertIn("yes or no", self.straggler("PMIxDirectConn=maybe", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
