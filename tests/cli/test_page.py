"""The report pages, as Chromium draws them, and the other views of a run."""
import json
import os
import subprocess
import unittest
from typing import Any
from urllib.parse import unquote

from command import CommandTest

# It runs after the page's own scripts, and leaves its answer and any error of theirs as the whole document.
PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const click = (selector, words) =>
  all(selector).find(node => node.textContent.includes(words)).dispatchEvent(new MouseEvent("click"));
const answer = (() => { %s })();
document.body.textContent = "ANSWER" + encodeURIComponent(JSON.stringify({answer, errors})) + "ANSWER";
</script>"""
LISTENER = '<script>const errors = []; addEventListener("error", event => errors.push(event.message));</script>'
MARKUP = '</script><img src=x onerror="errors.push(1)"><!-- &amp;'


class Pages(CommandTest):
    def ask(self, page: str, script: str) -> Any:
        text = (self.folder / page).read_text()
        probed = self.folder / "probed.html"
        probed.write_text(text.replace("<main>", LISTENER + "<main>", 1) + PROBE % script)
        # Chromium's own sandbox does not start as root or in most containers.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        shown = subprocess.run(["chromium", "--headless", *as_root, "--disable-background-networking",
                                f"--user-data-dir={self.folder}/profile", "--dump-dom", probed.as_uri()],
                               capture_output=True, text=True, check=True, timeout=120).stdout
        reply = json.loads(unquote(shown.split("ANSWER")[1]))
        self.assertEqual(reply["errors"], [])
        return reply["answer"]

    def test_a_failure_is_drawn_and_leads_back_to_its_fault(self) -> None:
        self.launchsim("run", "node_dies", "--report", "run.html")
        page = self.ask("run.html", """
            const ticks = texts("#timeline .tick");
            all("#timeline button").at(-1).click();
            click("#milestones tr", "exited with 143");
            return {headline: texts("h1")[0], ticks, zoomed: texts("#timeline .tick"), causes: texts("#causes td"),
                    faults: texts("#timeline .fault title"), lanes: texts(".lane > text"),
                    phases: texts("#phases svg text"), messages: texts("#sequence text").join()};""")
        self.assertIn("exit code 143", page["headline"])
        self.assertEqual(page["faults"], ["fault crash: power_off, hosts n3"])
        self.assertEqual(page["lanes"][2], "n3")
        self.assertNotEqual(page["ticks"], page["zoomed"])
        self.assertEqual(page["phases"], ["Phases", "Critical path"])
        self.assertIn("SRUN_NODE_FAIL", page["messages"])
        self.assertEqual(page["causes"][1], "srun on login: exited with 143")
        self.assertIn("fault crash: power_off", page["causes"])

    def test_a_hang_has_its_wait_for_graph(self) -> None:
        self.launchsim("run", "hang", "--report", "run.html")
        page = self.ask("run.html", 'return [texts("#findings td"), texts("#waits g title"), texts("#waits .root")];')
        findings, boxes, roots = page
        self.assertIn("hang", findings)
        self.assertIn("srun on login", boxes[0])
        self.assertTrue(0 < len(roots) < len(boxes))

    def test_ten_thousand_nodes_fold_and_the_odd_one_comes_first(self) -> None:
        self.launchsim("run", "--nodes", "10000", "--cpus", "1", "--fault", "signal:n7777@20s signal=KILL command=job "
                       "ranks=7776", "--report", "run.html", "--", "srun", "-N10000", "sleep", "30")
        self.assertLess((self.folder / "run.html").stat().st_size, 5_000_000)
        lanes = self.ask("run.html", 'return texts(".lane > text");')
        self.assertEqual(lanes[2], "n7777")
        self.assertLess(len(lanes), 12)

    def test_a_scenarios_text_stays_text(self) -> None:
        path = self.scenario("a.json", description=MARKUP, cluster={"nodes": [{"names": "n[1-2]"}]},
                             programs={"app": [f"print {MARKUP}", "sleep 1s"]},
                             commands=[{"name": MARKUP, "run": "srun -N2 app"}],
                             faults=[{"name": MARKUP, "kind": "cut", "hosts": "n2", "at": "5s"}])
        self.launchsim("run", path, "--report", "run.html")
        headline, paragraphs, images = self.ask("run.html", 'return [texts("h1"), texts("p"), all("img").length];')
        self.assertTrue(headline[0].startswith(MARKUP))
        self.assertIn(MARKUP, paragraphs)
        self.assertEqual(images, 0)

    def test_a_sweep_has_a_point_for_each_combination(self) -> None:
        self.launchsim("sweep", "node_dies", "--vary", "timeout=30,100,300", "--csv", "a.csv", "--report", "sweep.html")
        heights = self.ask("sweep.html", 'return all("#chart circle").map(node => -node.getAttribute("cy"));')
        self.assertEqual(len(set(heights)), 3)
        self.assertEqual(heights, sorted(heights))

    def test_a_campaign_lists_its_failures_and_coverage(self) -> None:
        found = json.loads(self.launchsim("fuzz", "clean_launch", "--runs", "30", "--out", "found", "--json",
                                          "--report", "found/page.html", status=1).stdout)
        lines, bars = self.ask("found/page.html", 'return [texts("code"), all("#coverage svg g").length];')
        self.assertEqual(lines, [f"launchsim run {failure['scenario']}" for failure in found["failures"]])
        self.assertEqual(bars, len(found["coverage"]))

    def test_asking_for_a_page_changes_no_result(self) -> None:
        self.assertEqual(self.result("node_dies", "--report", "run.html"), self.result("node_dies"))


class Exports(CommandTest):
    def test_trace_events_have_every_event_with_whole_slices_and_arrows(self) -> None:
        result = self.result("node_dies", "--trace-events", "events.json")
        events = json.loads((self.folder / "events.json").read_text())["traceEvents"]

        def of(phase: str, key: str) -> list[Any]:
            return [event[key] for event in events if event["ph"] == phase]

        self.assertEqual(len(of("X", "ts") + of("i", "ts")), result["summary"]["events"])
        self.assertEqual(of("i", "name"), ["fault crash"])
        self.assertAlmostEqual(of("i", "ts")[0], result["faults"]["crash"]["fired_s"] * 1e6, places=2)
        self.assertTrue(set() < set(of("E", "tid")) <= set(of("B", "tid")))
        self.assertTrue(set() < set(of("f", "id")) <= set(of("s", "id")))
        self.assertLessEqual({"n3", "ctl0", "app rank 15"}, {arguments["name"] for arguments in of("M", "args")})

    def test_graphviz_reads_every_state_table(self) -> None:
        tables = self.launchsim("states").stdout.split()
        dot = "".join(self.launchsim("states", table).stdout for table in tables)
        laid_out = subprocess.run(["dot", "-Tplain"], input=dot, capture_output=True, text=True, check=True).stdout
        self.assertEqual(laid_out.count("\nstop\n"), len(tables))
        self.assertIn("edge RUNNING NODE_FAIL", laid_out)


if __name__ == "__main__":
    unittest.main()
