"""The server as a process of its own, spoken to by the SDK's client."""

import asyncio
import os
import sys

import pytest

from support import tree, write

sdk = pytest.importorskip("mcp", reason="The mcp extra is not installed.")
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def talk(*calls, options=(), name="test-agent", mode="auto"):
    """The tools' names, and each call's result. A function among the calls is run in its turn."""
    args = ["-m", "memtend.cli", "mcp", *options]
    server = sdk.StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
    who = sdk.types.Implementation(name=name, version="1")

    async def session():
        transport = sdk.stdio_client(server, errlog=sys.__stderr__)
        async with sdk.Client(transport, client_info=who, mode=mode) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return tools, [c() if callable(c) else await client.call_tool(*c) for c in calls]

    return asyncio.run(session())


@pytest.mark.parametrize(
    ("name", "mode", "actor"), [("test-agent", "auto", "test-agent"), ("user", "legacy", "agent")]
)
def test_writes_are_logged_reviewed_and_undone(store, ask, run, open_store, name, mode, actor):
    before = tree(store)
    tools, results = talk(
        ("add", {"entry": "ada-quill", "text": "Keeps bees"}),
        ("supersede", {"entry": "ada-quill", "fact": "keeps bees", "text": "Keeps doves"}),
        ("new", {"title": "Sunniva Rook", "folder": "people", "body": "Flies kites"}),
        ("capture", {"text": "The ferry is late"}),
        name=name,
        mode=mode,
    )
    assert tools == {"search", "context", "read", "capture", "new", "add", "supersede"}
    assert not any(result.is_error for result in results)
    sources = {fact["text"]: fact["source"] for fact in ask("show", "ada-quill")["facts"]}
    assert sources["Keeps doves"] == ask("show", "sunniva-rook")["facts"][0]["source"] == "inferred"
    assert [operation.actor for operation in open_store(store).log()] == [actor] * 4
    assert {"people/ada-quill.md", "people/sunniva-rook.md"} <= {c["path"] for c in ask("changes")}
    for _ in results:
        run("undo")
    assert tree(store) == before


def test_reading_sweeps_first_and_masks_secrets(store):
    entry = f"# Mast\n\n## Facts\n- 2026-01-05 · stated · The weathervane token is {SECRET}\n"
    tools, (_, *results, refused) = talk(
        lambda: write(store, {"people/mast.md": entry}),
        ("search", {"query": "weathervane"}),
        ("search", {"query": SECRET[:12], "literal": True}),
        ("context", {"query": "weathervane"}),
        ("read", {"entry": "mast"}),
        ("capture", {"text": "Anything"}),
        options=["--read-only"],
    )
    assert tools == {"search", "context", "read"} and refused.is_error
    for said in (result.model_dump_json() for result in results):
        assert "weathervane" in said and "people/mast.md" in said and SECRET[4:16] not in said


def test_refusals_give_the_cause_and_no_way_round(store, run, tmp_path):
    write(tmp_path, {"diary.md": "# Diary\n\n- The marzipan is hidden\n"})
    (store / "people/diary.md").symlink_to(tmp_path / "diary.md")
    run("purge", "Ada Quill", "--yes")
    before = tree(store)
    refusals = [
        ("looks like", "capture", {"text": f"Token {SECRET}"}),
        ("purged", "capture", {"text": "Ada Quill rang"}),
        ("no entry", "read", {"entry": "../diary.md"}),
        ("no entry", "read", {"entry": str(tmp_path / "diary.md")}),
        ("outside", "read", {"entry": "people/diary.md"}),
        ("outside", "add", {"entry": "people/diary.md", "text": "Found"}),
        ("outside", "new", {"title": "Stray", "folder": "../elsewhere"}),
    ]
    _, (hits, block, *results) = talk(
        *((tool, {"query": "marzipan"}) for tool in ("search", "context")),
        *(call[1:] for call in refusals),
    )
    assert hits.structured_content == {"hits": []} and "marzipan" not in block.content[0].text
    for (cause, *_), result in zip(refusals, results, strict=True):
        said = result.content[0].text
        assert result.is_error and cause in said
        assert not any(word in said for word in ("override", "lift", SECRET))
    assert tree(store) == before


def test_tombstones_cannot_be_edited(run, tmp_path):
    root = tmp_path / "memory"
    run("init", root, "--layout", "tiered")
    run("purge", "Orsolya Venn", "--yes", "--store", root)
    call = "add", {"entry": "privacy/tombstones.md", "text": "Void"}
    _, (result,) = talk(call, options=["--store", str(root)])
    assert result.is_error and "agents cannot change" in result.content[0].text


def test_without_the_sdk_help_works_and_the_error_is_clear(store, spawn):
    script = "import sys; sys.modules['mcp'] = None; from memtend.cli.main import main; main()"
    assert "over MCP" in spawn("--help", program=("-c", script)).communicate()[0]
    process = spawn("mcp", program=("-c", script))
    out, error = process.communicate()
    assert (process.returncode, out) == (3, "") and "`mcp` extra" in error
