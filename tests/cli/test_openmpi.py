"""mpirun's files, options and states, through the command."""
import json
import re
import unittest
from typing import Any

from command import ROOT, SCENARIOS, CommandTest

CLUSTER = {"nodes": [{"names": "n[1-3]", "cpus": 4}]}


def documented_states() -> dict[tuple[str, str], str]:
    """Lifecycle and state to the scenario that the manual names for it, or to "" if it is never set."""
    rows = re.findall(r"^\| (job|proc|app|node) \| (.*?) \|.*\|(.*)\|$", (ROOT / "docs/openmpi.md").read_text(), re.M)
    return {(f"orte.{kind}", state): "".join(re.findall(r"\(\.\./scenarios/(.*?)\)", scenario))
            for kind, states, scenario in rows for state in re.findall(r"[A-Z][A-Z_]+", states)}


class States(CommandTest):
    def test_the_manual_lists_every_state_with_its_number(self) -> None:
        manual = (ROOT / "docs/openmpi.md").read_text()
        header = (ROOT / "models/orte/states.h").read_text()
        declared = set()
        for kind, body in re.findall(r"enum class (\w+)State.*?\{(.*?)\}", header, re.S):
            for name, number in re.findall(r"(\w+) = (\w+)", body):
                declared.add((f"orte.{kind.lower()}", name.upper()))
                if name != "any":
                    self.assertRegex(manual, rf"\| {kind.lower()} \|[^|]*\b{name.upper()} {number}\b")
        self.assertEqual(set(documented_states()), declared)

    def test_each_state_is_reached_by_the_scenario_that_the_manual_names(self) -> None:
        states = documented_states()
        for scenario in sorted(set(states.values()) - {""}):
            events = [event for event in self.trace(SCENARIOS / scenario) if event["kind"] == "transition"]
            reached = {(event["lifecycle"], event[end]) for event in events for end in ("from", "to")}
            self.assertEqual({state for state in states if states[state] == scenario} - reached, set(), scenario)
        self.assertEqual({state for (_, state), scenario in states.items() if not scenario},
                         {"UNTERMINATED", "ERROR", "DYNAMIC", "ANY", "TERMINATE"})


class Inputs(CommandTest):
    def job(self, line: str, **members: Any) -> Any:
        path = self.scenario("s.json", cluster=CLUSTER, commands=[{"name": "job", "run": line}], **members)
        return self.result(path)["commands"]["job"]

    def refusal(self, line: str) -> str:
        path = self.scenario("s.json", cluster=CLUSTER, commands=[{"name": "job", "run": line}])
        return self.launchsim("run", path, status=2).stderr

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(text.encode())

    def test_hostfile_counts_slots_as_open_mpi_does(self) -> None:
        self.write("hosts", "\ufeff# ours\r\nn3 slots = 1 max_slots=2\r\n\r\nme@n1.example.org\r\nn2\r\nn2\r\n")
        self.assertEqual(self.job("mpirun --hostfile hosts true")["placement"], {"n3": "0", "n1": "1-4", "n2": "5-6"})
        crowded = self.job("mpirun --hostfile hosts --oversubscribe -np 13 true")["placement"]
        self.assertEqual(crowded["n3"], "0-1")

    def test_host_chooses_from_a_hostfile(self) -> None:
        self.write("hosts", "n1 slots=2\nn2 slots=2\n")
        self.assertEqual(self.job("mpirun --hostfile hosts -H n2:2 true")["placement"], {"n2": "0-1"})
        self.assertEqual(self.job("mpirun --hostfile hosts -H n3 true")["exit_code"], 1)

    def test_each_app_context_has_its_own_hosts(self) -> None:
        job = self.job("mpirun -H n2 -np 1 true : -H n1,n1 -np 2 true")
        self.assertEqual(job["placement"], {"n2": "0", "n1": "1-2"})

    def test_rankfile(self) -> None:
        self.write("ranks", "rank 0=n3 slot=0\nrank 2=n3 slot=1:0-2\nrank 1=+n1 slot=0\n")
        self.assertEqual(self.job("mpirun -H n1,n2,n3:2 -rf ranks true")["placement"], {"n2": "1", "n3": "0,2"})

    def test_the_line_overrides_the_environment_which_overrides_files(self) -> None:
        self.write("site.conf", "# policy\nrmaps_base_mapping_policy = ppr:1:node\n")
        self.write("tuned", "--mca rmaps_base_mapping_policy ppr:2:node\n")
        variable = "OMPI_MCA_rmaps_base_mapping_policy=ppr:3:node "
        for line, ranks in [("mpirun", "0"), ("mpirun --tune tuned", "0-1"), (variable + "mpirun --tune tuned", "0-2"),
                            (variable + "mpirun -N 4", "0-3")]:
            self.assertEqual(self.job(line + " true", openmpi={"file": "site.conf"})["placement"]["n1"], ranks, line)

    def test_mistakes_are_named_with_their_place(self) -> None:
        self.write("hosts", "n1\nn2 slot=2\n")
        self.write("ranks", "rank 0=n1 slot=0\nrank 0=n2 slot=0\n")
        for line, message in [("mpirun --hostfile hosts true", "hosts:2: unknown hostfile key 'slot'"),
                              ("mpirun -rf ranks true", "ranks:2: rank 0 is placed twice"),
                              ("mpirun --hostfile absent true", "absent"),
                              ("mpirun --oversubscibe true", "did you mean 'oversubscribe'"),
                              ("mpirun -H n[1-2] true", "without ranges"),
                              ("mpirun --mca routed_radix 0 true", "routed_radix takes a whole number from 1"),
                              ("mpirun --map-by nod true", "did you mean 'node'"),
                              ("mpirun -np 99999999999 true", "-np takes"),
                              ("mpirun -np 2", "needs a program")]:
            self.assertIn(message, self.refusal(line))

    def test_the_result_marks_what_was_not_recorded(self) -> None:
        self.assertEqual(self.job("mpirun --max-restarts 1 true")["mpirun"]["read_from_source_not_recorded"], [])
        marked = self.job("mpirun --mca orte_heartbeat_rate 1 true")["mpirun"]["read_from_source_not_recorded"]
        self.assertEqual(marked, ["orte_heartbeat_rate (Open MPI 1.3 to 1.6)"])


class Quirks(CommandTest):
    def fixed(self, recording: str, quirk: str) -> Any:
        members = json.loads((SCENARIOS / recording).read_text())
        del members["expect"]
        return self.result(self.scenario("fixed.json", **members, quirks={quirk: False}))["commands"]["job"]

    def test_each_fix_changes_the_recorded_outcome(self) -> None:
        for recording, quirk, code in [("conformance/orte/recovery_exit.json", "orte.failed_rank_never_ends", 0),
                                       ("conformance/orte/tolerant_signal.json", "orte.failed_rank_never_ends", 137),
                                       ("conformance/orte/link_cut_deep_leaf.json", "orte.lost_child_unreported", 205),
                                       ("conformance/orte/one_agent_at_a_time.json", "orte.live_agents_count", 0),
                                       ("openmpi/recorded/sigterm_during_abort.json", "orte.forced_exit_crashes", 1)]:
            self.assertEqual(self.fixed(recording, quirk)["exit_code"], code, recording)
        parallel = self.fixed("conformance/orte/teardown_tree_radix2.json", "orte.kill_delays_relay")
        self.assertAlmostEqual(parallel["phases_s"]["teardown"], 2, delta=0.1)


if __name__ == "__main__":
    unittest.main()
