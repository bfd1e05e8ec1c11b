import unittest
from typing import Any

from command import SCENARIOS, CommandTest

FILES = SCENARIOS / "site" / "files"
STAR = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="x" radical="1-3" suffix="" speed="1Gf" core="2" bw="1GBps" lat="50ms"/>
</platform>
"""


class SiteFiles(CommandTest):
    def refusal(self, **members: Any) -> str:
        return self.launchsim("run", self.scenario("s.json", **members), status=2).stderr

    def conf_refusal(self, text: str) -> str:
        (self.folder / "slurm.conf").write_text(text)
        return self.refusal(slurm={"file": "slurm.conf"})

    def job(self, line: str, **members: Any) -> Any:
        return self.result(self.scenario("s.json", commands=[{"name": "job", "run": line}], **members))

    def test_a_bad_line_is_refused_with_its_place(self) -> None:
        for line, message in [("SlurmctldHost={{ head }}", "marks a template"),
                              ("SlurmdTimout=5", "did you mean 'SlurmdTimeout'"),
                              ("KillWait=soon", "takes a whole number"),
                              ("RequeueExit=3", "slurm.leave_out"),
                              ("Include slurm.conf", "includes itself"),
                              ("Include /no/such/folder/x.conf", "slurm.paths"),
                              ("NodeName=n[1-9999999999]", "more than 2000000 hosts"),
                              ("NodeName=n1,n1", "listed twice"),
                              ("PartitionName=p Nodes=n9", "unknown host 'n9'")]:
            with self.subTest(line):
                self.assertRegex(self.conf_refusal(f"# a site\n{line}\n"), f"slurm.conf:2: .*{message}")

    def test_a_setting_can_be_left_out_knowingly(self) -> None:
        result = self.job("srun true", slurm={"lines": ["NodeName=n1", "RequeueExit=3"], "leave_out": ["RequeueExit"]})
        self.assertEqual(result["ignored"], ["slurm.conf RequeueExit (left out by the scenario)"])

    def test_paths_say_where_an_included_file_is(self) -> None:
        result = self.job("srun -p gpu -n8 true", slurm={
            "lines": ["Include /site/nodes.conf", "NodeSet=g Feature=gpu", "PartitionName=gpu Nodes=g"],
            "paths": {"/site": str(FILES)}})
        self.assertEqual(result["commands"]["job"]["placement"], {"r3n1": "0-3", "r3n2": "4-7"})

    def test_a_launch_is_forwarded_along_the_switches(self) -> None:
        def heads(route: str) -> set[str]:
            scenario = self.scenario("s.json", slurm={"file": str(FILES / "slurm.conf"), "lines": [route]},
                                     commands=[{"name": "job", "run": "srun -N8 true"}])
            return {event["to"] for event in self.trace(scenario)
                    if event.get("message") == "REQUEST_LAUNCH_TASKS" and event["process"] == "srun"}
        self.assertEqual(heads("RoutePlugin=route/topology"), {"r1n1", "r2n1", "r3n1"})
        self.assertEqual(len(heads("RoutePlugin=route/default")), 2)

    def test_a_loop_of_switches_is_refused(self) -> None:
        self.assertIn("form a loop", self.refusal(slurm={"topology": ["SwitchName=a Switches=b",
                                                                      "SwitchName=b Switches=a"]}))

    def test_a_platform_gives_the_hosts_and_their_links(self) -> None:
        (self.folder / "p.xml").write_text(STAR)
        job = self.job("srun -n6 true", cluster={"network": {"platform": "p.xml"}})["commands"]["job"]
        self.assertEqual(job["placement"], {"x1": "0-1", "x2": "2-3", "x3": "4-5"})
        self.assertGreater(job["ended_s"], 1)

    def test_a_bad_platform_is_bad_input(self) -> None:
        for text in ["", STAR[:120], STAR.replace("1GBps", "fast"), STAR.replace("1-3", "1-999999999"),
                     STAR.replace("/>", ' topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,2"/>')]:
            (self.folder / "p.xml").write_text(text)
            self.assertIn("p.xml: ", self.refusal(cluster={"network": {"platform": "p.xml"}}))

    def test_a_dump_gives_the_same_jobs_however_it_was_saved(self) -> None:
        def digest(text: str) -> Any:
            (self.folder / "jobs.txt").write_text(text, newline="")
            return self.result(self.scenario("s.json", cluster={"nodes": [{"names": "n[1-8]", "cpus": 4}]},
                                             workload={"file": "jobs.txt"}))["digest"]
        clean = (FILES / "jobs.sacct").read_text()
        for saved in ["\ufeff" + clean.replace("\n", "\r\n"), "March\n\n" + clean, clean.replace("|", ";"),
                      clean.replace("\n", "|\n"), clean.replace("01T", "01 "), clean.lower().replace("1t", "1T"),
                      "".join('"' + line.replace("|", '"|"') + '"\n' for line in clean.splitlines())]:
            self.assertEqual(digest(saved), digest(clean))

    def test_a_log_with_no_usable_row_says_why(self) -> None:
        (self.folder / "jobs.txt").write_text((FILES / "jobs.sacct").read_text().replace("2024-03-01T", "01/03/2024 "))
        self.assertIn("Submit is not a time such as", self.refusal(workload={"file": "jobs.txt"}))


if __name__ == "__main__":
    unittest.main()
