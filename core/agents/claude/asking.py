"""Asking Claude Code one thing."""

import json
from pathlib import Path

from memtend.core.agents.agent import Reply, Runner
from memtend.core.agents.claude import own_folder
from memtend.core.layouts.shared.agent_settings import as_count, as_strings, json_objects, setting

_DOLLARS_FOR_A_SLICE = 2
_COUNTS = ("input", "cache_creation_input", "cache_read_input", "output")


def _arguments(scratch: Path, home: Path, schema: str) -> list[str]:
    # `--restricted` ignores the user's settings too, where some keep their provider and model.
    settings = own_folder(home) / "settings.json"
    return [
        *("-p", "--safe-mode", "--restricted", "--strict-mcp-config"),
        *(("--settings", str(settings)) if settings.is_file() else ()),
        *("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--no-session-persistence"),
        *("--max-budget-usd", str(_DOLLARS_FOR_A_SLICE)),
        *("--output-format", "json", "--json-schema", schema),
    ]


def _read_reply(output: str, errors: str, scratch: Path) -> Reply:
    result = (json_objects(output) or [{}])[-1]
    tokens = sum(as_count(setting(result, "usage", f"{name}_tokens"), 0) for name in _COUNTS)
    cost, said = result.get("total_cost_usd"), str(result.get("result") or "")
    reply = Reply(said, tokens, cost if isinstance(cost, int | float) else 0.0)
    if result.get("subtype") == "error_max_budget_usd":
        return reply._replace(failure=f"It reached the budget of ${_DOLLARS_FOR_A_SLICE} a slice.")
    if result.get("is_error"):
        listed = " ".join(as_strings(result.get("errors")))
        return reply._replace(failure=said or listed or str(result.get("subtype")))
    if answer := result.get("structured_output"):
        return reply._replace(text=json.dumps(answer))
    return reply


RUNNER = Runner("Anthropic", "It can read nothing else.", _arguments, _read_reply)
