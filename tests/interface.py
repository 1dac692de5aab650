"""Describing what programs and stored data rely on, as lists of plain strings.

`released.json` is this description of the released version. Something that is added to memtend
adds strings, and something that goes or changes takes one away.
"""

import asyncio
import inspect
import json
import shlex
import shutil
from unittest.mock import patch

import click
from click.testing import CliRunner

import memtend.core
from memtend.cli.main import main
from support import PROJECT, write

# By store. They run in this order, each with --json, and some are meant to fail.
COMMANDS = {
    "clawic": """
        info
        ls
        stores
        show ada-quill
        show ada-quill --as-of 2026-01-01
        show nobody
        show june-marlow
        show --bogus
        search engraver
        search engraver --literal
        search engraver --all
        context engraver
        links ada-quill
        timeline ada-quill
        inbox
        review
        check
        check --fix --yes
        snapshot
        new "Sunniva Rook" --in people --body "Charges £340 a plate, lettering included"
        new "Sunniva Rook" --in people
        add ada-quill "Keeps bees" --dry-run
        add ada-quill "Keeps bees"
        capture "The ferry is late"
        sort "ferry is late" --into ferry-board
        set ada-quill type=person
        edit tobias-fenn --stdin
        doubt ada-quill heron
        confirm ada-quill heron
        supersede ada-quill "£340" "Charges £360 a plate" --dry-run
        retract ada-quill "£340"
        extract ada-quill heron --into lettering
        mv inkline knowledge/ --dry-run
        mv inkline knowledge/ --yes
        merge b-tessel bruno-tessel --yes
        archive harbour-mural
        restore regatta-map
        rm pocket-globe
        rm pocket-globe --yes
        log
        log 1
        undo
        redo
        import vault --in people --duplicates skip --yes
        sync workspace
        export copy.json
        purge "Corvin Blake" --dry-run
        purge "Corvin Blake" --yes
        add ada-quill "Knows Corvin Blake"
        lift "Corvin Blake"
    """,
    "crux": """
        reinforce freeze-the-clock
        promote show-the-tide
        demote freeze-the-clock
    """,
    "tiered": """
        approve decisions "Recipes bring"
        define plug "A seedling sold in its cell"
        wiki index
        wiki compile "Wren Alder"
        wiki audit "Basket page: 62 of 100"
        wiki retire wren-alder --force --yes
    """,
    "project/notes": """
        distill
        distill tongs "Use tongs"
        distill tongs "Use tongs" --flag
        distill tongs "Use tongs" --skill kiln-care --rule "Lift what is hot with a tool" --yes
    """,
    "new": "init new",
}
# Stores change with the project, so the fields that only some stores bring out are provoked here.
EXTRA_FILES = {
    "clawic/people/loose.md": "# Loose\n\nSee [[nowhere]].\n",
    "project/notes/tongs.md": "- Use tongs to lift any pot that is still hot from the kiln\n",
    "vault/Ada Quill.md": "# Ada Quill\n\n- Rows on Sundays\n",
    "vault/Bo Tarn.md": "# Bo Tarn\n\n- Mends nets\n",
    "workspace/MEMORY.md": "# Memory\n\n- The tide turns at six\n",
    "workspace/memory/2026-12-01.md": "- Oiled the press\n",
    "project/.agents/skills/.keep": "",
}


def describe_commands(command=main, path="memtend"):
    """Each command, with its options, their choices, and its arguments in their order."""
    yield path
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.params:
        if isinstance(param, click.Argument):
            names = [f"argument {arguments.index(param) + 1}"]
            is_repeatable = param.nargs == -1
        else:
            kind = "" if param.is_flag else " VALUE"
            names = [name + kind for name in (*param.opts, *param.secondary_opts)]
            is_repeatable = param.multiple
        for name in names:
            yield f"{path} {name}"
            if is_repeatable:
                yield f"{path} {name}: repeatable"
            if not param.required:
                yield f"{path} {name}: optional"
            for choice in getattr(param.type, "choices", ()):
                yield f"{path} {name}: {choice}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from describe_commands(command.get_command(context, name), f"{path} {name}")


def describe_json(folder):
    """The fields of each command's JSON. `folder` is the working directory and the home folder."""
    shutil.copytree(PROJECT / "sample-store", folder / "clawic")
    for layout in ("crux", "tiered"):
        shutil.copytree(PROJECT / "cli/samples" / layout, folder / layout)
    shutil.copytree(folder / "clawic", folder / "Clawic/data/memory")  # For `stores` to find.
    write(folder, EXTRA_FILES)
    for store, lines in COMMANDS.items():
        for line in lines.strip().splitlines():
            yield from _describe_run(line.strip(), store)
    write(folder, {"clawic/people/loose.md": "# Changed by an agent\n"})
    for line in ("changes", "changes --diff"):
        yield from _describe_run(line, "clawic")


def _describe_run(line, store):
    words = [*shlex.split(line), "--json"]
    result = CliRunner().invoke(main, words, "# Tobias Fenn\n", env={"MEMTEND_STORE": store})
    document = json.loads(result.stdout)
    if isinstance(document, dict) and "error" in document:
        yield f"{line}: status {result.exit_code}, code {document['error']['code']}"
    for field in _fields(document, ""):
        yield f"{line}: {field}"


def _fields(value, path):
    if isinstance(value, dict):
        for name, item in value.items():
            yield f"{path}.{name}"
            yield from _fields(item, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{path}[]")


def describe_mcp(root):
    """Each tool, with its arguments and their choices."""
    from mcp.server.mcpserver import MCPServer

    with patch.object(MCPServer, "run", autospec=True) as run:
        CliRunner().invoke(main, ["mcp", "--store", str(root)])
    (server,) = run.call_args.args
    for tool in asyncio.run(server.list_tools()):
        required = tool.input_schema.get("required", [])
        yield f"{tool.name} requires {sorted(required)}"
        for name, schema in tool.input_schema["properties"].items():
            yield f"{tool.name} {name}"
            for choice in schema.get("enum", ()):
                yield f"{tool.name} {name}: {choice}"


def describe_python(broker):
    """The public names, and the members of what a Broker hands out. It needs a hit for `kiln`."""
    for name in memtend.core.__all__:
        yield from _describe_member(name, getattr(memtend.core, name))
    plan = memtend.core.add(broker.view, "kiln", "Is hot")
    objects = {
        "Broker": broker,
        "Broker.past": broker.past,
        "Broker.past.agenda": broker.past.agenda,
        "Broker.past.snapshot()": broker.past.snapshot(),
        "Broker.home": broker.home,
        "Hit": broker.search("kiln")[0],
        "Plan": broker.apply(plan),
        "Change": plan.changes[0],
        "Operation": broker.log()[0],
        "MemtendError": memtend.core.MemtendError("No."),
    }
    inherited = {*dir(tuple), *dir(Exception)}
    for owner, value in objects.items():
        for name in set(dir(value)) - inherited:
            if not name.startswith("_") or name in ("__enter__", "__exit__"):
                yield from _describe_member(f"{owner}.{name}", getattr(value, name))
        for position, name in enumerate(getattr(value, "_fields", ())):
            yield f"{owner}[{position}] is {name}"


def _describe_member(name, value):
    """A call that worked goes on working while each of these strings stays."""
    yield name
    if not callable(value):
        return
    required = []
    for position, parameter in enumerate(inspect.signature(value).parameters.values()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name} takes any {parameter.kind.description}"
            continue
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} at {position}"
        yield f"{name} takes {parameter.name}"
        if parameter.default is parameter.empty:
            required.append(parameter.name)
        elif not callable(parameter.default):
            yield f"{name} has {parameter.name}={parameter.default!r}"
    yield f"{name} requires {required}"
