"""Every agent and format that memtend knows."""

from memtend.core.agents import (
    claude,
    clawic,
    codex,
    copilot,
    crux,
    cursor,
    gemini,
    graph,
    hermes,
    openclaw,
    plain,
    tiered,
)
from memtend.core.agents.agent import Agent

# A folder is shown to them in this order, so one with surer signs goes first. Claude Code takes
# nearly any folder that has a MEMORY.md.
AGENTS: dict[str, Agent] = {
    agent.name: agent
    for agent in (
        crux.AGENT,
        tiered.AGENT,
        clawic.AGENT,
        codex.AGENT,
        graph.AGENT,
        openclaw.AGENT,
        hermes.AGENT,
        gemini.AGENT,
        claude.AGENT,
        plain.AGENT,
        cursor.AGENT,
        copilot.AGENT,
    )
}
LAYOUTS = [name for name, agent in AGENTS.items() if agent.layout]
WITH_RULES = sorted(name for name, agent in AGENTS.items() if agent.rules)


WITH_RUNNER = sorted(name for name, agent in AGENTS.items() if agent.runner)
