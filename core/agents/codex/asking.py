"""Asking Codex one thing."""

import json
from pathlib import Path

from memtend.core.agents.agent import Reply, Runner
from memtend.core.agents.codex import own_folder
from memtend.core.layouts.shared.agent_settings import (
    as_count,
    json_objects,
    read_agent_settings,
    setting,
)
from memtend.core.storage.folder import read
from memtend.core.text.encoding import decode

_ANSWER = "answer.json"
_SWITCHED_OFF = ("memories", "hooks", "apps", "plugins")


def _arguments(scratch: Path, home: Path, schema: str) -> list[str]:
    """It gets no schema, since a strict one would have to require every field of every verdict."""
    # The user's servers, and the commands that their rules allow, would run outside the sandbox.
    servers = read_agent_settings(own_folder(home) / "config.toml").get("mcp_servers", {})
    off = ", ".join(f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in servers)
    settings = ('web_search="disabled"', "project_doc_max_bytes=0", "notify=[]")
    return [
        *("exec", "-s", "read-only", "--ephemeral", "--ignore-rules", "--skip-git-repo-check"),
        *(word for feature in _SWITCHED_OFF for word in ("--disable", feature)),
        *(word for one in (*settings, f"mcp_servers={{{off}}}") for word in ("-c", one)),
        *("-o", str(scratch / _ANSWER), "--json", "-"),
    ]


def _read_reply(output: str, errors: str, scratch: Path) -> Reply:
    tokens, failure = 0, ""
    for event in json_objects(output):
        for name in ("input_tokens", "output_tokens"):
            tokens += as_count(setting(event, "usage", name), 0)
        if event.get("type") == "turn.failed":
            failure = str(setting(event, "error", "message") or "Its turn failed.")
    return Reply(decode(read(scratch, _ANSWER) or b""), tokens, failure=failure)


RUNNER = Runner(
    "OpenAI",
    "It is pointed to nothing else, but its sandbox lets it read any file that you can.",
    _arguments,
    _read_reply,
)
