"""Any folder of markdown. That fits every folder, so it has no signs and is never guessed."""

from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout


def _layout() -> "type[Layout]":
    from memtend.core.agents.plain.layout import Plain

    return Plain


AGENT = Agent("plain", "Markdown", layout=_layout)
