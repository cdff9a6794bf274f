"""Runs the example, and holds real traffic against the schema. `.ci/bindings` sets it up."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"
SCHEMA = json.loads((DOCS / "protocol.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)


def output_of(arguments: list[str], typed: str = "") -> str:
    ran = subprocess.run(arguments, input=typed, capture_output=True, encoding="utf-8", check=True)
    return ran.stdout


class Example(unittest.TestCase):
    def test_the_hosts_battle_decides_the_raid(self) -> None:
        for order, ending in [
            ("hold", "We held the ford, and took three cows.\n[cattle: 23]\n"),
            ("charge", "They drove off eight cows.\n[cattle: 12]\n"),
        ]:
            printed = output_of([sys.executable, str(HERE / "raid.py")], f"7\n1\n{order}\n")
            opening = "[cattle: 20]\nTwelve riders are at the ford.\n"
            menu = "  1. Fight.\n  2. Pay them.\n> "
            self.assertEqual(printed, f"{opening}{menu}{menu}12 foes! Charge or hold? {ending}")


class Schema(unittest.TestCase):
    def assert_all_fit(self, lines: list[str]) -> None:
        self.assertGreater(len(lines), 50)
        for line in lines:
            VALIDATOR.validate(json.loads(line))

    def test_it_is_a_schema(self) -> None:
        Draft202012Validator.check_schema(SCHEMA)

    def test_every_line_of_the_manual_fits(self) -> None:
        page = (DOCS / "protocol.md").read_text(encoding="utf-8")
        lines = [line.removeprefix("> ") for line in page.splitlines()]
        self.assert_all_fit([line for line in lines if line.startswith('{"')])

    def test_every_reply_of_the_c_library_fits(self) -> None:
        self.assert_all_fit(output_of([os.environ["THORP_C_HOST"]]).splitlines())

    def test_every_kind_of_value_fits(self) -> None:
        value: list[object] = [None, True, 1, 0.5, "@asa", {"debts": [[]]}]
        VALIDATOR.validate({"command": "answer", "value": value})

    def test_what_the_engine_refuses_does_not_fit(self) -> None:
        lines: list[dict[str, object]] = [
            {"command": "fly"},
            {"command": "run"},
            {"command": "answer"},
            {"command": "undo", "steps": 3},
            {"command": "act", "text": "take", "item": "blade"},
            {"event": "text", "text": 3},
        ]
        self.assertEqual([line for line in lines if VALIDATOR.is_valid(line)], [])
