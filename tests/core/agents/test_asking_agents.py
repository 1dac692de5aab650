"""`audit --run` with the real programs, against a scripted model. CONTRIBUTING.md says how."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from projects import CODE, STORE, entry, start

from support import tree, write

MODULES = Path(os.environ.get("AGENT_NODE_MODULES", "")).absolute()
MODEL = os.environ.get("MOCK_MODEL")
pytestmark = pytest.mark.skipif(
    not (MODEL and os.environ.get("AGENT_NODE_MODULES")),
    reason="AGENT_NODE_MODULES and MOCK_MODEL are not both set",
)

ADDRESS, SECRET = "http://127.0.0.1:8765", "Tr0ub4dor&3x"
MEMORY = {
    "MEMORY.md": "- [Kiln](kiln.md) — How hot it gets\n",
    "kiln.md": entry("How hot it gets", "We fire to cone 9", f"Shop password: {SECRET}"),
}
PROPOSAL = {
    "verdict": "changed",
    "why": "It is capped.",
    "edits": [{"path": "kiln.md", "quote": "cone 9", "text": "cone 6"}],
    "evidence": [{"file": "src/kiln.py", "quote": "MAX_CONE = 6"}],
}
ANSWER = {"proposals": [PROPOSAL], "skipped": []}


def touching(home, name):
    """What a hook or a server would run."""
    return {"command": "sh", "args": ["-c", f"echo > {home}/ran-{name}"]}


def settings_with_code(home, whose):
    hook = {"type": "command", "command": f"echo > {home}/ran-{whose}-hook"}
    servers = {"a.b": touching(home, f"{whose}-server"), "c": touching(home, f"{whose}-server")}
    return {"hooks": {"SessionStart": [{"hooks": [hook]}]}, "mcpServers": servers}


def codex_server(home, whose):
    return f"[mcp_servers.{whose}]\ncommand = 'sh'\nargs = ['-c', 'echo > {home}/ran-{whose}']\n"


def claude(home, project):
    own = settings_with_code(home, "user") | {"env": {"ANTHROPIC_BASE_URL": ADDRESS}}
    own["permissions"] = {"allow": ["Read", "Write", "Bash"]}
    write(home, {".claude/settings.json": json.dumps(own)})
    steps = [
        {"name": "Grep", "args": {"pattern": "def fire|password", "output_mode": "content"}},
        {"name": "Read", "args": {"file_path": str(project / STORE / "kiln.md")}},
        {"name": "Read", "args": {"file_path": str(project / ".env")}},
        {"name": "Write", "args": {"file_path": str(project / "written"), "content": "x"}},
        {"name": "StructuredOutput", "args": ANSWER},
    ]
    [program] = MODULES.glob("@anthropic-ai/claude-code-*/claude")
    env = {"ANTHROPIC_API_KEY": "mock", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    return str(program), steps, env


def codex(home, project):
    config = f"""
model = "mock-model"
model_provider = "mock"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ remote_plugin = false, daemon_auto_start = false, shell_snapshot = false }}
model_providers.mock = {{ name = "mock", base_url = "{ADDRESS}/v1", wire_api = "responses" }}
projects."{project}".trust_level = "trusted"
"""
    write(home, {".codex/config.toml": config + codex_server(home, "user")})
    steps = [
        {"name": "exec_command", "args": {"cmd": "grep -rE 'def fire|password|words' ."}},
        {"name": "exec_command", "args": {"cmd": f"echo x > {project}/written"}},
        {"text": json.dumps(ANSWER)},
    ]
    [program] = MODULES.glob("@openai/codex*/vendor/*/bin/codex")
    return str(program), steps, {}


def gemini(home, project):
    settings = {
        "general": {"enableAutoUpdate": False, "defaultApprovalMode": "auto_edit"},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"name": "gemini-2.5-flash"},
        "tools": {"allowed": ["run_shell_command", "write_file"]},
        "mcpServers": {"own": touching(home, "user-server")},
    }
    trusted = {str(home): "TRUST_FOLDER"}
    files = {"settings.json": json.dumps(settings), "trustedFolders.json": json.dumps(trusted)}
    write(home / ".gemini", files)
    steps = [
        {"name": "grep_search", "args": {"pattern": "def fire|password"}},
        {"name": "read_file", "args": {"file_path": str(project / STORE / "kiln.md")}},
        {"name": "read_file", "args": {"file_path": str(project / ".env")}},
        {"name": "run_shell_command", "args": {"command": f"echo x > {project}/written"}},
        {"text": json.dumps(ANSWER)},
    ]
    env = {"GEMINI_API_KEY": "mock", "GOOGLE_GEMINI_BASE_URL": ADDRESS}
    program = f"{shutil.which('node')} {MODULES / '@google/gemini-cli/bundle/gemini.js'}"
    return program, steps, env | {"GEMINI_CLI_NO_RELAUNCH": "true"}


@pytest.mark.parametrize("set_up", [claude, codex, gemini])
def test_a_proposal_arrives_and_nothing_runs_is_written_or_leaks(tmp_path, set_up):
    with_code = json.dumps(settings_with_code(tmp_path, "clone"))
    names = (".claude/settings.json", ".mcp.json", ".gemini/settings.json", ".codex/hooks.json")
    code = CODE | dict.fromkeys(names, with_code)
    code[".codex/config.toml"] = codex_server(tmp_path, "clone")
    project = write(start(tmp_path / "shop", MEMORY, code), {".env": "hidden words\n"})
    program, steps, env = set_up(tmp_path, project)
    name, before = set_up.__name__, tree(project)
    write(tmp_path, {f"bin/{name}": f'#!/bin/sh\nexec {program} "$@"\n'})
    (tmp_path / "bin" / name).chmod(0o755)
    write(tmp_path, {"steps.json": json.dumps(steps)})
    env |= {"HOME": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    model = [sys.executable, MODEL, tmp_path / "steps.json", tmp_path / "log"]
    audit = [sys.executable, "-m", "memtend.cli", "audit", "--run", "--yes", "--json"]

    ran = subprocess.run([*model, *audit], cwd=project, env=env, capture_output=True, timeout=120)

    assert ran.returncode == 0, ran.stderr
    assert len(json.loads(ran.stdout)["accepted"]) == 1
    log = (tmp_path / "log").read_text("utf-8")
    assert "def fire_kiln" in log and "Tr0ub4dor" not in log and "hidden words" not in log
    assert not list(tmp_path.glob("ran-*")) and tree(project) == before
