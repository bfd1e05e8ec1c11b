"""The commands, scenarios and links that the manual shows."""
import os
import re
import shutil
import subprocess
import unittest

from command import LAUNCHSIM, ROOT, SCENARIOS, CommandTest

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Status 1 is how a campaign says that it found something.
PREAMBLE = 'launchsim() { command launchsim "$@" || [[ $? == 1 && $1 == fuzz ]]; }\n'
# These have stages of their own in CI, or are benchmarks.
BUILDS = re.compile(r"^(cmake|tests/|scenarios/benchmarks/|ctest|bash \.ci)", re.M)


def blocks(text: str, language: str) -> list[str]:
    """A block that needs a cluster or takes long has a second word after its language, and is left out."""
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def anchors(text: str) -> set[str]:
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


class Manual(CommandTest):
    def test_the_commands_of_each_page_run_in_order(self) -> None:
        for page in PAGES:
            script = "".join(block for block in blocks(page.read_text(), "sh") if not BUILDS.search(block))
            if not script:
                continue
            with self.subTest(page.name):
                folder = self.folder / page.stem
                folder.mkdir()
                if page.stem != "tutorial":
                    shutil.copytree(SCENARIOS, folder / "scenarios")
                    (folder / "build").symlink_to(LAUNCHSIM.parent)
                done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", PREAMBLE + script], cwd=folder, text=True,
                                      env={**os.environ, "PATH": f"{LAUNCHSIM.parent}:{os.environ['PATH']}"},
                                      stdin=subprocess.DEVNULL, capture_output=True)
                self.assertEqual(done.returncode, 0, done.stdout[-1000:] + done.stderr)

    def test_whole_scenarios_pass(self) -> None:
        shown = [(page, text) for page in PAGES for text in blocks(page.read_text(), "json") if '"version"' in text]
        self.assertTrue(shown)
        for page, text in shown:
            with self.subTest(page.name):
                (self.folder / "shown.json").write_text(text)
                self.launchsim("run", "shown.json")

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target.read_text()))

    def test_the_readme_lists_every_page(self) -> None:
        readme = PAGES[0].read_text()
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])


if __name__ == "__main__":
    unittest.main()
