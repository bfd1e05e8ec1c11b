"""`batched_gets` and `bundled_ring` against exact runs, with seeded faults inside the stretch that they shorten."""
import random
import unittest
from typing import Any

from command import CommandTest


class Shortcuts(CommandTest):
    def compare(self, shortcut: str, **members: Any) -> Any:
        scenario = self.scenario("differential.json", until="40s", **members)
        quick, exact = self.result(scenario), self.result(scenario, "--exact")
        self.assertEqual((quick["approximations"], exact["approximations"]), ([shortcut], []))
        self.assertEqual(quick["jobs"]["1"]["state"], exact["jobs"]["1"]["state"])
        ours, theirs = quick["commands"]["job"], exact["commands"]["job"]
        self.assertEqual((ours["outcome"], ours["exit_code"]), (theirs["outcome"], theirs["exit_code"]))
        times = [(ours["ended_s"], theirs["ended_s"])]
        times += [(quick["marks"]["out"][end], exact["marks"]["out"][end]) for end in ("first_s", "last_s")]
        for approximate, true in times:
            self.assertEqual(approximate is None, true is None)
            self.assertAlmostEqual(approximate or 0, true or 0, delta=0.01 * (true or 0))
        return exact

    def check(self, shortcut: str, mpi: str, nodes: int, per_node: int, steps: list[str], seeds: list[int]) -> None:
        members = {
            "cluster": {"nodes": [{"names": f"n[1-{nodes}]", "cpus": per_node}]},
            "programs": {"app": steps},
            "commands": [{"name": "job", "run": f"srun --mpi={mpi} -N{nodes} --ntasks-per-node={per_node} app"}]}
        marks = self.compare(shortcut, **members)["marks"]
        begin, end = marks["in"]["last_s"], marks["out"]["first_s"]
        self.assertLess(begin, end)
        for seed in seeds:
            draw = random.Random(seed)
            at = begin + draw.uniform(0.1, 0.9) * (end - begin)
            where = {"hosts": f"n{draw.randint(1, nodes)}", "at": at}
            stepd = {"kind": "signal", "process": "slurmstepd", **where}
            faults = [
                [{**stepd, "signal": "STOP"}, {**stepd, "signal": "CONT", "at": at + 2}],
                [{"kind": "cut", **where}, {"kind": "heal", **where, "at": at + 1}],
                [{"kind": "power_off", **where}],
                [{**stepd, "signal": "KILL"}]][seed % 4]
            with self.subTest(seed=seed):
                named = [{"name": f"fault{index}", **fault} for index, fault in enumerate(faults)]
                self.compare(shortcut, faults=named, **members)

    def test_batched_gets(self) -> None:
        steps = ["pmi_init", "put card 8B", "fence", "mark in", "get card all", "mark out", "fence", "pmi_finalize"]
        self.check("batched_gets", "pmi2", 64, 8, steps, [0, 1, 2, 3])

    def test_bundled_ring(self) -> None:
        steps = ["pmi_init", "put card 64B", "sleep 200ms", "mark in", "fence", "mark out", "barrier", "pmi_finalize"]
        self.check("bundled_ring", "pmix", 720, 1, steps, [0, 2])  # an exact run takes about ten seconds


if __name__ == "__main__":
    unittest.main()
