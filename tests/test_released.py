"""Nothing that was released goes: additions pass, and removals fail.

`released.json` was made by running `interface.py` on the released code. Never take a line from it.
"""

import json

import click
import pytest

import interface
from memtend.core.layouts.registry import LAYOUTS
from memtend.core.review.kinds import WEEKLY
from memtend.tui import keys
from support import PROJECT

RELEASED = json.loads((PROJECT / "tests/released.json").read_bytes())


def missing(part, described):
    assert RELEASED[part]
    return sorted(set(RELEASED[part]) - set(described))


def test_commands_options_and_arguments():
    assert missing("commands", interface.describe_commands()) == []


def test_json_fields(tmp_path):
    assert missing("json", interface.describe_json(tmp_path)) == []


def test_mcp_tools(tmp_path):
    pytest.importorskip("mcp", reason="The mcp extra is not installed.")
    (tmp_path / "store").mkdir()
    assert missing("mcp", interface.describe_mcp(tmp_path / "store")) == []


def test_python_api(open_store):
    assert missing("python", interface.describe_python(open_store({"kiln.md": "# Kiln\n"}))) == []


def test_names_that_are_stored():
    all_keys = (*keys.MOVING, *keys.BROWSING, *keys.SEARCHING)
    assert missing("key ids", [key.id for key in all_keys]) == []
    assert missing("review kinds", [kind.title for kind in WEEKLY]) == []
    assert missing("layouts", LAYOUTS) == []


def test_an_added_option_passes_and_a_lost_one_does_not(monkeypatch):
    search = interface.main.get_command(None, "search")
    kept = [param for param in search.params if "--literal" not in param.opts]
    monkeypatch.setattr(search, "params", [*kept, click.Option(["--new"])])
    assert missing("commands", interface.describe_commands()) == [
        "memtend search --literal",
        "memtend search --literal: optional",
    ]
