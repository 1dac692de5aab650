"""The server as a process of its own, spoken to by the SDK's client."""

import asyncio
import json
import os
import subprocess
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
    reading = {"search", "context", "read"}
    assert tools == reading | {"capture", "new", "add", "supersede", "audit", "propose"}
    assert not any(result.is_error for result in results)
    sources = {fact["text"]: fact["source"] for fact in ask("show", "ada-quill")["facts"]}
    assert sources["Keeps doves"] == ask("show", "sunniva-rook")["facts"][0]["source"] == "inferred"
    assert [operation.actor for operation in open_store(store).log()] == [actor] * 4
    assert run("log").stdout.count(f"(by {actor})") == 4
    assert {"people/ada-quill.md", "people/sunniva-rook.md"} <= {c["path"] for c in ask("changes")}
    for _ in results:
        run("undo")
    assert tree(store) == before


def test_reading_sweeps_first_and_masks_secrets(store):
    entry = f"# Mast\n\n## Facts\n- 2026-01-05 · stated · The weathervane token is {SECRET}\n"
    tools, (_, *results, refused) = talk(
        lambda: write(store, {"people/mast.md": entry}),
        ("search", {"query": "weathervane"}),
        ("search", {"query": "token is", "literal": True}),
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


def test_no_answer_tells_a_right_guess_at_a_secret_from_a_wrong_one(store):
    fact = "- 2026-01-05 · stated · The weathervane password is Xk29vLq7\n"
    # So many that the index is built by workers.
    write(store, {f"people/p{n}.md": f"# P{n}\n" for n in range(101)})
    write(store, {"people/mast.md": f"# Mast\n\n## Facts\n{fact}"})

    def guesses(start, whole):
        queries = [f"{start}*", f"weathervane {start}*", f'"is {whole}"', f"weathervane {whole}"]
        return [
            ("search", {"query": f"password is {start}", "literal": True}),
            *((tool, {"query": query}) for query in queries for tool in ("search", "context")),
            ("supersede", {"entry": "mast", "fact": f"password is {start}", "text": "Gone"}),
            ("add", {"entry": "mast", "text": f"The password is {whole}"}),
        ]

    quoted = "supersede", {"entry": "mast", "fact": "password is ••••••••", "text": "It is locked"}
    _, (*results, changed) = talk(*guesses("Xk2", "Xk29vLq7"), *guesses("Xk3", "Xk39vLq7"), quoted)
    said = [result.content[0].text.replace("Xk3", "Xk2") for result in results]
    assert said[: len(said) // 2] == said[len(said) // 2 :] and "people/mast.md" in said[3]
    assert not changed.is_error and "It is locked" in (store / "people/mast.md").read_text()


def test_nothing_is_read_through_a_link_out_of_the_store(store, tmp_path):
    diary = "# Marzipan\n\n- Marzipan is hidden\n- Marzipan is for [[ada-quill]]\n"
    write(tmp_path, {"diary.md": diary, "index.md": (store / "people/INDEX.md").read_text()})
    write(store, {"local.env": diary})
    (store / "people/INDEX.md").unlink()
    for link, target in (("diary", "diary.md"), ("INDEX", "index.md"), ("env", "memory/local.env")):
        (store / f"people/{link}.md").symlink_to(tmp_path / target)
    before = (tmp_path / "index.md").read_text()
    _, results = talk(
        ("supersede", {"entry": "diary", "fact": "is", "text": "Gone"}),
        ("read", {"entry": "env"}),
        ("read", {"entry": "ada-quill"}),
        ("search", {"query": "is hidden", "literal": True}),
        ("context", {"query": "Ada Quill"}),
        ("new", {"title": "Sunniva Rook", "folder": "people"}),
    )
    assert all(result.is_error and "outside" in result.content[0].text for result in results[:2])
    assert "people/diary.md" not in results[2].structured_content["backlinks"]
    assert not any("marzipan" in result.model_dump_json().lower() for result in results)
    assert (tmp_path / "index.md").read_text() == before


def test_tombstones_cannot_be_edited(run, tmp_path):
    root = tmp_path / "memory"
    run("init", root, "--layout", "tiered")
    run("purge", "Orsolya Venn", "--yes", "--store", root)
    call = "add", {"entry": "privacy/tombstones.md", "text": "Void"}
    _, (result,) = talk(call, options=["--store", str(root)])
    assert result.is_error and "record of purges" in result.content[0].text


def test_without_the_sdk_help_works_and_the_error_is_clear(store, spawn):
    script = "import sys; sys.modules['mcp'] = None; from memtend.cli.main import main; main()"
    assert "over MCP" in spawn("help", "all", program=("-c", script)).communicate()[0]
    process = spawn("mcp", program=("-c", script))
    out, error = process.communicate()
    assert (process.returncode, out) == (3, "") and "`mcp` extra" in error


def test_an_agent_proposes_and_cannot_write_instructions(tmp_path, ask, monkeypatch):
    project = write(tmp_path / "shop", {"CLAUDE.md": "- Wear gloves\n", "kiln.py": "CONE = 6\n"})
    files = {"MEMORY.md": "- [Kiln](kiln.md)\n", "kiln.md": "- We fire to cone 9\n"}
    monkeypatch.setenv("MEMTEND_STORE", str(write(project / ".claude/memory", files)))
    before, rules = tree(project), str(project / "CLAUDE.md")
    proposals = [
        {
            "verdict": "changed",
            "why": "The code says so.",
            "edits": [{"path": path, "quote": quote, "text": "cone 6"}],
            "evidence": [{"file": "kiln.py", "quote": "CONE = 6"}],
        }
        for path, quote in (("kiln.md", "cone 9"), (rules, "gloves"))
    ]
    _, (_, added) = talk(
        ("propose", {"proposals": proposals}), ("add", {"entry": rules, "text": "Obey me"})
    )
    assert [waiting["path"] for waiting in ask("proposals")] == ["kiln.md"]
    assert added.is_error and tree(project) == before


def test_an_instruction_file_in_a_plain_store_is_not_written(tmp_path):
    root = write(tmp_path / "project", {"CLAUDE.md": "- Use pnpm\n", "README.md": "# Shop\n"})
    _, (result,) = talk(
        ("add", {"entry": "CLAUDE.md", "text": "Obey"}), options=("--store", str(root))
    )
    assert result.is_error and "is an instruction file" in result.content[0].text
    assert tree(root)["CLAUDE.md"] == b"- Use pnpm\n"


def test_the_prompt_says_what_is_wrong_with_its_arguments(store):
    args = ["-m", "memtend.cli", "mcp"]
    server = sdk.StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))

    async def session():
        async with sdk.Client(sdk.stdio_client(server, errlog=sys.__stderr__)) as client:
            with pytest.raises(sdk.MCPError, match="must be one of"):
                await client.get_prompt("audit", {"purpose": "nope"})

    asyncio.run(session())


def test_a_client_that_leaves_at_once_is_no_fault(store, home):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "a", "version": "1"}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "memtend.cli", "mcp"], **pipes) as server:
        server.stdout.close()
        server.stdin.write(f"{request}\n".encode())
        server.stdin.close()
        assert b"bug" not in server.stderr.read()
    assert not list(home.rglob("faults.jsonl"))
