"""Any folder of markdown. That fits every folder, so it has no signs and is never guessed."""

from memtend.core.agents.agent import Agent, lazy

AGENT = Agent("plain", "Markdown", layout=lazy("plain.layout:Plain"))
