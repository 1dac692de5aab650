"""Our answers beside the agents' own, on generated files. CONTRIBUTING.md says how to run them."""

import json
import os
import random
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import pytest

from memtend.core.agents.claude.projects import memory_of
from memtend.core.agents.openclaw.limits import STARTUP_FILES
from memtend.core.agents.starts import loads
from support import write

MODULES = Path(os.environ.get("AGENT_NODE_MODULES", "")).absolute()
pytestmark = pytest.mark.skipif(
    not os.environ.get("AGENT_NODE_MODULES"), reason="AGENT_NODE_MODULES is not set"
)

WORDS = ["kiln", "glaze", "façade", "窯", "🔥", "must", "test", "<!-- cone -->", "@tray.md", "  "]
LEADS = ["", "", "- ", "## ", "1. ", "```"]
# It finds the cutting function by name, since a release's file and export names are generated.
CUT_WITH_OPENCLAW = """
import fs from "node:fs";
import { pathToFileURL } from "node:url";
const [file, files, options] = JSON.parse(fs.readFileSync(0, "utf8"));
const exported = Object.values(await import(pathToFileURL(file)));
const cut = exported.find((one) => one.name === "buildBootstrapContextFiles");
console.log(JSON.stringify(cut(files, options)));
"""


def run(*args, home, cwd, stdin=""):
    """Run a program with a scratch home folder, and none of our environment."""
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}
    command = list(map(str, args))
    ran = subprocess.run(command, input=stdin.encode(), cwd=cwd, env=env, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def prose(chance, most_lines):
    """Lines that each start and end with their number, so that a line that is cut shows."""
    end, lines = chance.choice(["\n", "\n", "\r\n"]), []
    for number in range(1, chance.randint(0, most_lines) + 1):
        words = " ".join(chance.choices(WORDS, k=chance.choice([1, 5, 12, 70])))
        line = f"{chance.choice(LEADS)}<{number} {words} {number}>"
        lines.append(line if chance.random() < 0.9 else "")
    return "".join(line + end for line in lines)


def assert_cut_is_what_is_missing(file, given):
    """Each line outside `cut` reaches the agent whole, and no line inside it does."""
    given = " ".join(given.split())
    for number, line in enumerate(file.path.read_text("utf-8").split("\n"), 1):
        if line.strip():
            is_cut = any(first <= number <= last for first, last in file.cut)
            assert (" ".join(line.split()) not in given) == is_cut, (file.path.name, number)


@pytest.mark.parametrize("seed", range(200))
def test_openclaw_cuts_what_we_say(tmp_path, seed):
    chance = random.Random(seed)
    each = chance.choice([20_000, 20_000, chance.randint(1, 300), chance.randint(300, 9_000)])
    total = chance.choice([60_000, 60_000, chance.randint(1, 900), chance.randint(900, 40_000)])
    names = [name for name in STARTUP_FILES if name == "MEMORY.md" or chance.random() < 0.8]
    texts = {name: prose(chance, chance.choice([5, 400])) for name in names}
    workspace = write(tmp_path / ".openclaw/workspace", texts)
    limits = {"bootstrapMaxChars": each, "bootstrapTotalMaxChars": total}
    write(workspace.parent, {"openclaw.json": json.dumps({"agents": {"defaults": limits}})})
    files = [
        {"name": n, "path": str(workspace / n), "content": texts.get(n), "missing": n not in texts}
        for n in STARTUP_FILES
        if n in texts or n in ("AGENTS.md", "SOUL.md", "IDENTITY.md")
    ]
    [module] = [
        path
        for path in (MODULES / "openclaw/dist").glob("bootstrap-*.mjs")
        if "function buildBootstrapContextFiles" in path.read_text("utf-8")
    ]
    asked = json.dumps([str(module), files, {"maxChars": each, "totalMaxChars": total}])

    answer = run(
        shutil.which("node"),
        "--input-type=module",
        "-e",
        CUT_WITH_OPENCLAW,
        home=tmp_path,
        cwd=tmp_path,
        stdin=asked,
    )

    theirs = {Path(one["path"]).name: one["content"] for one in answer}
    ours = loads("openclaw", workspace, tmp_path)
    assert {f.path.name: f.text for f in ours} == {name: theirs.get(name, "") for name in texts}
    for file in ours:
        assert_cut_is_what_is_missing(file, theirs.get(file.path.name, ""))


@pytest.mark.parametrize("seed", range(40))
def test_codex_prints_what_we_say(tmp_path, seed):
    chance = random.Random(seed)
    levels = [tmp_path / "work" / "/".join("abcd"[:depth]) for depth in range(5)]
    for folder in (tmp_path / ".codex", *levels):
        names = [n for n in ("AGENTS.md", "AGENTS.override.md", "TEAM.md") if chance.random() < 0.5]
        texts = [prose(chance, 20), prose(chance, 300), prose(chance, 300), "", " \n"]
        write(folder, {name: chance.choice(texts) for name in names})
    for marker in (".git/HEAD", ".root"):
        if chance.random() < 0.85:
            write(chance.choice(levels[:3]), {marker: "ref: refs/heads/main\n"})
    settings = [
        f"project_doc_max_bytes = {chance.choice([0, chance.randint(1, 9_000), 50_000])}\n",
        'project_doc_fallback_filenames = ["TEAM.md"]\n',
        'project_root_markers = [".root"]\n',
    ]
    config = "".join(line for line in settings if chance.random() < 0.4)
    if trust := chance.choice(["", "trusted", "trusted", "untrusted"]):
        config += f"[projects.'{chance.choice(levels)}']\ntrust_level = '{trust}'\n"
        write(chance.choice(levels), {".codex/config.toml": "project_doc_max_bytes = 700\n"})
    write(tmp_path / ".codex", {"config.toml": config})
    start = chance.choice(levels[2:])

    [program] = MODULES.glob("@openai/codex*/vendor/*/bin/codex")
    prompt = run(program, "debug", "prompt-input", "hi", home=tmp_path, cwd=start)

    texts = [part["text"] for message in prompt for part in message.get("content", [])]
    chain = "".join(text for text in texts if text.startswith("# AGENTS.md instructions"))
    theirs = chain.partition("<INSTRUCTIONS>\n")[2].removesuffix("\n</INSTRUCTIONS>")
    files = [file for file in loads("codex", start, tmp_path) if file.when == "always"]
    parts = ["\n\n".join(f.text for f in files if f.scope == one) for one in ("user", "project")]
    assert "\n\n--- project-doc ---\n\n".join(filter(None, parts)) == theirs
    for file in files:
        assert_cut_is_what_is_missing(file, file.text)


@pytest.fixture
def model():
    """A server on the loopback that keeps each request, and refuses it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_error(400)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def marked_tree(chance, home, names, imports):
    """Files that each hold their own mark, in and above a project. Some import others."""
    levels = [home / "work" / "/".join("abc"[:depth]) for depth in range(4)]
    levels[-1].mkdir(parents=True)
    write(chance.choice(levels[:2]), {".git/HEAD": "ref: refs/heads/main\n"})
    for number, (level, name) in enumerate(product(levels, names)):
        if chance.random() < 0.45:
            front = "---\npaths: src/**\n---\n" if "rules" in name and number % 3 == 0 else ""
            written = chance.choice(imports).format(f"part{number}.md")
            write(level, {name: f"{front}MARK{number}x\n\n{written}\n"})
            write((level / name).parent, {f"part{number}.md": f"MARK{number}part\n"})
    return levels


def assert_the_same_marks_arrive(agent, command, env, start, home, requests):
    env = {"HOME": str(home), "PATH": os.environ["PATH"], **env}
    subprocess.run(command, cwd=start, env=env, capture_output=True, input=b"", timeout=120)
    assert requests
    ours = "\n".join(file.text for file in loads(agent, start, home) if file.when == "always")
    theirs = re.sub(r"WARNING: MEMORY.md.*?\\n", "", "".join(requests))  # It quotes the cut line.
    assert set(re.findall(r"MARK\w+", ours)) == set(re.findall(r"MARK\w+", theirs))


@pytest.mark.parametrize("seed", range(16))
def test_claude_code_sends_what_we_say(tmp_path, model, seed):
    chance, (address, requests) = random.Random(seed), model
    names = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/r.md"]
    names = [*(names if seed % 4 else ()), "AGENTS.md"]
    imports = ["", "@{}", "See @./{}: it helps", "(see @{}).", "`@{}`", "<!-- @{} -->", "a@{}"]
    start = chance.choice(marked_tree(chance, tmp_path, names, imports)[1:])
    width, word = chance.choice([5, 100, 140]), chance.choice("e窯🔥")
    index = "".join(f"- {word * width} MARKrow{n}\n" for n in range(chance.choice([190, 230])))
    write(memory_of(start, tmp_path), {"MEMORY.md": index})
    write(tmp_path, {".claude/CLAUDE.md": "MARKuser\n"})
    env = {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_API_KEY": "none"}
    env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    [program] = MODULES.glob("@anthropic-ai/claude-code-*/claude")
    assert_the_same_marks_arrive("claude", [program, "-p", "hi"], env, start, tmp_path, requests)


@pytest.mark.parametrize("seed", range(8))
def test_gemini_cli_sends_what_we_say(tmp_path, model, seed):
    chance, (address, requests) = random.Random(seed), model
    levels = marked_tree(
        chance, tmp_path, ["GEMINI.md", "TEAM.md"], ["", "@./{}", "`@./{}`", "@{}"]
    )
    write(tmp_path, {"lib/GEMINI.md": "MARKlib\n", ".gemini/GEMINI.md": "MARKuser\n"})
    write(chance.choice(levels), {"top": ""})
    context = {"fileName": ["TEAM.md"], "memoryBoundaryMarkers": ["top"]}
    context["includeDirectories"] = [str(tmp_path / "lib")]
    settings = {
        "context": {name: value for name, value in context.items() if chance.random() < 0.5},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    trusted = {str(tmp_path): "TRUST_FOLDER"}
    files = {"settings.json": json.dumps(settings), "trustedFolders.json": json.dumps(trusted)}
    write(tmp_path / ".gemini", files)
    env = {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": address}
    env["GEMINI_CLI_NO_RELAUNCH"] = "true"
    program = MODULES / "@google/gemini-cli/bundle/gemini.js"
    command = [shutil.which("node"), program, "-m", "gemini-2.5-flash", "-p", "hi"]
    start = chance.choice(levels[1:])
    assert_the_same_marks_arrive("gemini", command, env, start, tmp_path, requests)
