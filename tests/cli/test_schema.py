import json
import unittest

from jsonschema import Draft7Validator

from command import ROOT, SCENARIOS, CommandTest


class Schema(CommandTest):
    def validator(self) -> Draft7Validator:
        schema = json.loads(self.launchsim("schema").stdout)
        Draft7Validator.check_schema(schema)
        return Draft7Validator(schema)

    def test_it_accepts_every_scenario(self) -> None:
        validator = self.validator()
        for path in SCENARIOS.rglob("*.json"):
            if not path.name.endswith(".schema.json"):
                with self.subTest(path.name):
                    validator.validate(json.loads(path.read_text()))

    def test_it_rejects_what_the_reader_rejects(self) -> None:
        validator = self.validator()
        for key, value in (("sed", 1), ("seed", "x"), ("faults", [{"name": "f", "kind": "start"}])):
            self.assertFalse(validator.is_valid({"version": 1, key: value}), key)

    def test_the_committed_copies_are_current(self) -> None:
        advice = "run: cmake --build build --target reference"
        self.assertTrue(self.launchsim("schema").stdout == (SCENARIOS / "scenario.schema.json").read_text(), advice)
        page = self.launchsim("schema", "--markdown").stdout
        self.assertTrue(page == (ROOT / "docs/reference.md").read_text(), advice)


if __name__ == "__main__":
    unittest.main()
