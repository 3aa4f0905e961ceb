"""The page's files, as far as they can be checked without a browser."""

import json
import re

from scripts.web_files import WEB, web_files


def test_the_generated_files_have_not_drifted():
    files = web_files()
    assert {path: path.read_text(encoding="utf-8") for path in files} == files


def test_the_rules_have_no_typed_commands():
    rules = json.loads(web_files()[WEB / "generated/rules.json"])
    assert rules["vabanque"]["Chips"].startswith("In turn, put one chip on any table. You have")
    assert rules["riffifi"]["Play"].startswith("On your turn, play any card face up. Only one")
    typed = r"\b(start|chip|raise|cheat|bluff) [A-L]\b|\b(walk|red) \d\b"
    assert re.findall(typed, json.dumps(rules)) == []


def imported_by(path, found):
    for name in re.findall(r'(?m)^(?:import .*|\}) from "(.+)";$', path.read_text("utf-8")):
        if (module := (path.parent / name).resolve()) not in found:
            found.add(module)
            imported_by(module, found)
    return found


def test_the_first_screen_preloads_just_the_modules_that_it_needs():
    html = (WEB / "index.html").read_text(encoding="utf-8")
    preloaded = re.findall(r'"modulepreload" href="/static/(.+)"', html)
    assert {(WEB / name).resolve() for name in preloaded} == imported_by(WEB / "main.js", set())
