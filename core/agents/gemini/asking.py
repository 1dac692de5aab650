"""Asking Gemini CLI one thing."""

from pathlib import Path

from memtend.core.agents.agent import Reply, Runner
from memtend.core.layouts.shared.agent_settings import as_count, json_objects, setting

# It overrules the user's own rules, which may allow a shell.
_POLICY = """
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
"""


def _arguments(scratch: Path, home: Path, schema: str) -> list[str]:
    policy = scratch / "policy.toml"
    policy.write_text(_POLICY, "utf-8")
    return [
        *("--skip-trust", "--approval-mode", "default", "--policy", str(policy)),
        *("--allowed-mcp-server-names", "none", "--extensions", "none", "-o", "json"),
    ]


def _read_reply(output: str, errors: str, scratch: Path) -> Reply:
    result = next(iter(json_objects(output) or json_objects(errors)), {})
    models = setting(result, "stats", "models")
    used = models.values() if isinstance(models, dict) else ()
    tokens = sum(as_count(setting(model, "tokens", "total"), 0) for model in used)
    failure = str(setting(result, "error", "message") or "")
    return Reply(str(result.get("response") or ""), tokens, failure=failure)


RUNNER = Runner(
    "Google",
    "It can read nothing else. It keeps a transcript, which a purge cannot reach.",
    _arguments,
    _read_reply,
    unset=("GEMINI_CLI_TRUST_WORKSPACE",),
)
