"""The resource description: where it acts, and `describe`."""
import json
import unittest
from typing import Any

from command import SCENARIOS, CommandTest

DESCRIBED = SCENARIOS / "resources/described_cluster.json"


def cluster(**keys: Any) -> Any:
    resource = {"orte-rds-" + key.replace("_", "-"): value for key, value in keys.items()}
    return {"nodes": [{"names": "n[1-4]", "cpus": 2}], "resource": resource}


class Effects(CommandTest):
    def job(self, line: str, hardware: Any, steps: tuple[str, ...] = (), **members: Any) -> Any:
        path = self.scenario("s.json", cluster=hardware, programs={"app": steps},
                             commands=[{"name": "job", "run": line}], **members)
        return self.result(path)["commands"]["job"]

    def test_slow_cpus_lengthen_both_launchers(self) -> None:
        for line in ("mpirun app", "srun --mpi=pmix -n8 app"):
            fast, slow = (self.job(line, cluster(arch_cpu_speed=speed), ("mpi_init", "mpi_finalize"))["ended_s"]
                          for speed in (2600, 260))
            self.assertGreater(slow, 3 * fast, line)

    def test_bandwidth_and_rails_size_the_links(self) -> None:
        def loading(**keys: Any) -> Any:
            return self.job("mpirun app", cluster(fs_num_domains=1, **keys), ("load 1GB",))["ended_s"]
        one_rail = loading(arch_interconnect_max_bw=1000)
        self.assertAlmostEqual(one_rail, 32, delta=4)
        self.assertAlmostEqual(one_rail / loading(arch_interconnect_max_bw=1000, arch_interconnect_num_rails=2), 2, 1)
        one_slow_node = loading(arch_custom_node={"n2": {"orte-rds-arch-interconnect-max-bw": 100}})
        self.assertAlmostEqual(one_slow_node, 80, delta=10)

    def test_racks_are_switches_and_can_be_named_in_topology_conf(self) -> None:
        faults = [{"name": "cut", "kind": "cut", "switches": "rack1"}]
        job = self.job("mpirun app", cluster(comp_nodes_domain=3), faults=faults)
        self.assertEqual((job["exit_code"], job["first_error"]["host"]), (255, "n4"))
        topology = ["SwitchName=a Nodes=rack0", "SwitchName=b Nodes=rack1", "SwitchName=top Switches=a,b"]
        job = self.job("mpirun app", cluster(comp_nodes_domain=3), slurm={"topology": topology},
                       faults=[{**faults[0], "switches": "b"}])
        self.assertEqual(job["first_error"]["host"], "n4")

    def test_a_front_end_can_refuse_ssh(self) -> None:
        for allowed, code in ((True, 0), (False, 255)):
            path = self.scenario("s.json", cluster=cluster(fe_name="gate", fe_ssh=allowed),
                                 commands=[{"name": "job", "on": "n1", "run": "mpirun -H gate true"}])
            self.assertEqual(self.result(path)["commands"]["job"]["exit_code"], code)

    def test_process_limits_hold_even_when_oversubscribing(self) -> None:
        limited = cluster(max_procs_per_cpu=2)
        self.assertEqual(self.job("mpirun --oversubscribe -np 16 app", limited)["exit_code"], 0)
        self.assertIn("MAP_FAILED", self.job("mpirun --oversubscribe -np 17 app", limited)["job_states"])

    def test_the_allocator_says_whose_the_nodes_are(self) -> None:
        split = cluster(allocator="slurm", arch_custom_node={"n[1-2]": {"orte-rds-allocator": "hostfile"}})
        self.assertEqual(list(self.job("mpirun app", split)["placement"]), ["n1", "n2"])
        self.assertEqual(list(self.job("srun -N2 app", split)["placement"]), ["n3", "n4"])
        self.assertIn("ALLOC_FAILED", self.job("mpirun -H n3 app", split)["job_states"])

    def test_the_launcher_can_be_ssh_inside_a_job(self) -> None:
        for keys, status in (({}, 0), ({"launcher": "ssh"}, None)):
            job = self.job("sbatch -N2 batch", cluster(**keys), scripts={"batch": ["mpirun app", "sleep 1"]})
            self.assertEqual((job["mpirun"]["exit_code"], job["mpirun"]["step_exit_code"]), (0, status))

    def test_contradictions_are_refused(self) -> None:
        for keys, message in (({"arch_num_nodes": 5}, "is 5, but 4 nodes"),
                              ({"comp_domains": 1, "comp_nodes_domain": 2}, "does not fit 4 nodes"),
                              ({"arch_custom_node": {"n9": {}}}, "unknown host 'n9'"),
                              ({"arch_cpu_sped": 1}, "did you mean 'orte-rds-arch-cpu-speed'")):
            path = self.scenario("s.json", cluster=cluster(**keys))
            self.assertIn(message, self.launchsim("run", path, status=2).stderr)


class Describe(CommandTest):
    def test_a_custom_node_overrides_its_group_and_a_group_the_cluster(self) -> None:
        described = {entry["nodes"]: entry["keys"]
                     for entry in json.loads(self.launchsim("describe", DESCRIBED, "--json").stdout)}
        self.assertEqual(list(described), ["old[1-4]", "fast1", "fast2"])
        self.assertEqual([keys["orte-rds-name"] for keys in described.values()], ["pink"] * 3)
        self.assertEqual([keys["orte-rds-arch-mem-per-node"] for keys in described.values()], [256, 512, 512])
        self.assertEqual([keys.get("orte-rds-max-procs-per-node") for keys in described.values()], [None, None, 1])

    def test_a_pattern_chooses_keys(self) -> None:
        text = self.launchsim("describe", DESCRIBED, "orte-rds-arch-cpu*").stdout
        self.assertIn("orte-rds-arch-cpu-speed", text)
        self.assertNotIn("orte-rds-os", text)
        self.assertIn("unknown resource key", self.launchsim("describe", DESCRIBED, "orte-rds-ach*", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
