"""What the user docs show is there, and what is there is shown."""

import re

import click
import pytest

import memtend.core
from memtend.cli.main import main
from support import PROJECT

COMMANDS = (PROJECT / "docs/commands.md").read_text("utf-8")
MANUAL = "\n".join(page.read_text("utf-8") for page in (PROJECT / "docs").rglob("*.md"))


def options_of(command):
    names = {name for param in command.params for name in param.opts if name.startswith("--")}
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            names |= options_of(command.get_command(None, name))
    return names


def test_each_command_and_option_in_the_tables_exists():
    tables = COMMANDS[COMMANDS.index("## Stores") : COMMANDS.index("## Common options")]
    first_cells = re.findall(r"^\| (`.*?`) \| ", tables, re.MULTILINE)
    usages = [usage for cell in first_cells for usage in re.findall("`(.*?)`", cell)]
    assert len(usages) > 50
    for usage in usages:
        name = usage.split()[0]
        command = main if name == "memtend" else main.get_command(None, name)
        assert set(re.findall(r"--[\w-]+", usage)) <= options_of(command), usage


def test_each_option_is_on_some_page():
    assert options_of(main) - set(re.findall(r"--[\w-]+", MANUAL)) == set()


@pytest.mark.parametrize(
    "line",
    [
        *("info", "ls", "show ada-quill", "search engraver", "inbox", "check", "audit"),
        *("context engraver", "links ada-quill", "timeline"),
    ],
)
def test_the_json_has_the_fields_that_are_shown(ask, store, line):
    name, *arguments = line.split()
    (store / "people/loose.md").write_text("# Loose\n")
    shown = re.search(rf"^\| `{name}` \| `\[?\{{(.*?)\}}\]?`", COMMANDS, re.MULTILINE)[1]
    fields = set(re.sub(r": \[.*?\]", "", shown).split(", "))
    document = ask(name, *arguments, status=int(name == "check"))
    assert fields <= set(document[0] if isinstance(document, list) else document)


def test_the_python_api_has_the_members_that_are_shown(sample):
    page = (PROJECT / "docs/architecture.md").read_text("utf-8")
    plan = memtend.core.add(sample.view, "ada-quill", "Keeps bees")
    holders = {"`Broker`": sample, "A hit": sample.search("engraver")[0], "`Plan`": plan}
    holders |= {"A change": plan.changes[0], "`memtend.core`": memtend.core}
    for title, holder in holders.items():
        row = re.search(rf"^\| {title} \| (.*)", page, re.MULTILINE)[1]
        names = re.findall(r"`(\w+)[(`]", row)
        assert names and [name for name in names if not hasattr(holder, name)] == []
