"""Input past a limit is refused cheaply, and output that cannot be written is reported."""
import os
import subprocess
import unittest
from xml.etree import ElementTree

from command import LAUNCHSIM, CommandTest

# AddressSanitizer reserves terabytes of addresses, so it cannot run under this cap.
SANITIZED = b"__asan_init" in LAUNCHSIM.read_bytes()
CAPPED = ("prlimit", "--cpu=30") + (() if SANITIZED else (f"--as={1 << 30}",))
NODES = {"nodes": [{"names": "n[1-2]"}]}


class Limits(CommandTest):
    def assert_refused(self, words: str, *arguments: str) -> None:
        self.assertIn(words, self.launchsim("run", *arguments, status=2, under=CAPPED).stderr)

    def test_too_many_hosts(self) -> None:
        (self.folder / "slurm.conf").write_text("NodeName=a[1-9999]b[1-9999]c[1-9999]\n")
        self.scenario("a.json", cluster={"nodes": [{"names": "n[1-99999999999]"}]})
        self.scenario("b.json", slurm={"file": "slurm.conf"})
        self.scenario("c.json", cluster=NODES, commands=[{"name": "job", "run": "srun -w n[1-99999999999] true"}])
        for name in ("a.json", "b.json", "c.json"):
            self.assert_refused("more than 2000000 hosts", name)

    def test_a_million_open_brackets(self) -> None:
        for start in ("", '{"approximations": '):
            (self.folder / "a.json").write_text(start + "[" * 1_000_000)
            self.assert_refused("nested", "a.json")

    def test_an_include_loop(self) -> None:
        (self.folder / "a.conf").write_text("Include b.conf\n")
        (self.folder / "b.conf").write_text("Include a.conf\n")
        self.assert_refused("b.conf:1", "--slurm-conf", "a.conf", "--", "srun", "true")

    def test_a_file_without_end(self) -> None:
        self.assert_refused("64 MiB", "/dev/zero")

    def test_a_file_of_nothing_but_line_ends(self) -> None:
        (self.folder / "a.conf").write_text("\n" * 60_000_000)
        self.assert_refused("lines", "--slurm-conf", "a.conf", "--", "srun", "true")

    def test_too_many_events(self) -> None:
        self.assert_refused("more than 100 events", "node_dies", "--max-events", "100", "--trace", "trace")
        self.assertEqual(list(self.folder.iterdir()), [])


class Output(CommandTest):
    def test_a_file_that_runs_out_of_room_leaves_the_older_one(self) -> None:
        for option in ("--trace", "--trace-events", "--report"):
            with self.subTest(option):
                (self.folder / "out").write_text("older")
                done = self.launchsim("run", "node_dies", option, "out", status=2, under=("prlimit", "--fsize=10000"))
                self.assertIn("cannot write out", done.stderr)
                self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["older"])

    def test_a_full_disk_is_reported(self) -> None:
        self.assertIn("No space left", self.launchsim("run", "hang", "--report", "/dev/full", status=2).stderr)

    def test_a_closed_pipe_is_reported(self) -> None:
        for arguments in (["run", "hang"], ["run", "hang", "--json"], ["schema"], ["--help"]):
            with self.subTest(arguments):
                reader, writer = os.pipe()
                os.close(reader)
                done = subprocess.run([str(LAUNCHSIM), *arguments], stdout=writer, stderr=subprocess.PIPE, text=True)
                os.close(writer)
                self.assertEqual(done.returncode, 2)
                self.assertIn("Broken pipe", done.stderr)

    def test_markup_in_a_failure_stays_text_in_junit(self) -> None:
        markup = "]]><a b='c'>&amp;"
        self.scenario("a.json", description=markup, expect={"/description": ""})
        self.launchsim("test", "a.json", "--junit", "out.xml", status=1)
        [failure] = ElementTree.parse(self.folder / "out.xml").iter("failure")
        self.assertIn(markup, failure.attrib["message"])


if __name__ == "__main__":
    unittest.main()
