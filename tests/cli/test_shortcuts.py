"""Each shortcut against --exact, with seeded faults that fall inside the stretch that it shortens."""
import random
import unittest

from command import CommandTest

LAUNCH = ["pmi_init 1", "put addr 200B", "fence", "get addr neighbours", "sleep 1s", "pmi_finalize"]


def outcome_of(result):
    return ({name: (c["outcome"], c["exit_code"]) for name, c in result["commands"].items()},
            {name: (job["state"], job["exit_code"], job["restarts"]) for name, job in result["jobs"].items()},
            {name: (node["state"], node["flags"]) for name, node in result["nodes"].items()})


def times_of(result):
    return ([command["ended_s"] for command in result["commands"].values()] +
            [job["ended_s"] for job in result["jobs"].values()] +
            [node["down_s"] and node["down_s"] - result["faults"]["fault"]["fired_s"]
             for node in result["nodes"].values()])


class ShortcutTest(CommandTest):
    def compare(self, **members):
        """Returns the shortcuts that the default run took."""
        path = self.scenario("case.json", **members)
        short, exact = self.result(path), self.result(path, "--exact")
        self.assertEqual(exact["approximations"], [])
        self.assertEqual(outcome_of(short), outcome_of(exact))
        for approximate, true in zip(times_of(short), times_of(exact), strict=True):
            self.assertAlmostEqual(approximate or 0, true or 0, delta=0.01 * (true or 0))
        return set(short["approximations"])

    def test_a_fault_during_the_fence(self):
        draw = random.Random(1)
        faults = [{"kind": "power_off"}, {"kind": "cut", "duration": "3s"},
                  {"kind": "signal", "signal": "KILL", "process": "slurmstepd"},
                  {"kind": "signal", "signal": "STOP", "process": "slurmd"}]
        taken = set()
        for fault in faults:
            with self.subTest(fault):
                taken |= self.compare(
                    seed=draw.randrange(1000), cluster={"nodes": [{"names": "n[1-480]", "cpus": 10}]},
                    slurm={"lines": ["TreeWidth=24"]}, programs={"app": LAUNCH},
                    commands=[{"name": "job", "run": "srun --mpi=pmi2 -N480 --ntasks-per-node=4 app"}], until="1h",
                    faults=[{"name": "fault", "hosts": f"n{draw.randrange(1, 481)}", **fault,
                             "after": {"fence": 1, "count": draw.randrange(1, 480)}}])
        self.assertLessEqual({"rank_lookahead", "uncontended_small_messages", "queued_transfers",
                              "skipped_idle_ending"}, taken)

    def test_a_fault_among_quiet_heartbeats(self):
        draw = random.Random(2)
        for fault in [{"kind": "power_off"}, {"kind": "cut", "duration": "10min"},
                      {"kind": "partition"}, {"kind": "heartbeat_loss", "duration": "10min"},
                      {"kind": "signal", "signal": "KILL", "process": "slurmstepd"}]:
            with self.subTest(fault):
                self.assertIn("quiet_heartbeats", self.compare(
                    cluster={"nodes": [{"names": "n[1-100]"}]}, slurm={"lines": ["ReturnToService=2"]},
                    commands=[{"name": "job", "run": "sbatch -N10 --wrap='srun sleep 50000'"}], until="17h",
                    faults=[{"name": "fault", "hosts": f"n{draw.randrange(1, 11)}", **fault,
                             "at": draw.uniform(45000, 49000)}]))

    def test_a_fault_among_repeated_kills(self):
        draw = random.Random(3)
        for fault in [{"kind": "slow_host", "factor": 2}, {"kind": "power_off"},
                      {"kind": "signal", "signal": "STOP", "process": "slurmd", "duration": "2s"}]:
            with self.subTest(fault):
                self.assertIn("pruned_kills", self.compare(
                    cluster={"nodes": [{"names": "n[1-560]"}]}, programs={"app": ["pmi_init", "sleep 1h"]},
                    commands=[{"name": "job", "run": "srun --mpi=pmix -N560 app"}], until="20min",
                    faults=[{"name": "abort", "kind": "abort", "command": "job", "ranks": "7", "at": "5s"},
                            {"name": "fault", "hosts": f"n{draw.randrange(1, 561)}", **fault,
                             "at": draw.uniform(6.1, 6.2)}]))


if __name__ == "__main__":
    unittest.main()
