import unittest
from xml.etree import ElementTree

from command import CommandTest


class Test(CommandTest):
    def test_it_lists_failures_and_exits_with_the_worst_status(self) -> None:
        (self.folder / "deep").mkdir()
        self.scenario("deep/good.json", expect={"/seed": 1})
        self.assertEqual(self.launchsim("test", ".").stdout, "1 of 1 scenarios passed\n")
        self.scenario("wrong.json", expect={"/seed": 2})
        self.assertEqual(self.launchsim("test", ".", status=1).stdout,
                         "FAIL ./wrong.json\n  /seed is 1, expected 2\n1 of 2 scenarios passed\n")
        self.scenario("bad.json", sed=1)
        self.assertIn("ERROR ./bad.json\n  ./bad.json:1: /sed: ", self.launchsim("test", ".", status=2).stdout)

    def test_finding_nothing_to_run_is_bad_input(self) -> None:
        self.assertIn("no .json file", self.launchsim("test", ".", status=2).stderr)
        self.assertIn("cannot read absent", self.launchsim("test", "absent", status=2).stderr)

    def test_junit_keeps_text_as_text(self) -> None:
        self.scenario('<a> & "b".json', expect={"/seed": "]]><x>"})
        self.scenario("good.json")
        self.launchsim("test", ".", "--junit", "out.xml", status=1)
        suite = ElementTree.parse(self.folder / "out.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures"), suite.get("errors")), ("2", "1", "0"))
        self.assertEqual(suite[0].get("name"), './<a> & "b".json')
        self.assertEqual(suite[0][0].get("message"), '/seed is 1, expected "]]><x>"')


if __name__ == "__main__":
    unittest.main()
