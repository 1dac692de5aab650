"""Asking for an entry, one that exists or a new one, or for one of its facts."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Pick
from memtend.core.plan import Plan
from memtend.core.text.names import fold
from memtend.core.view import View
from memtend.tui.diffs import Line
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.new_entry import ask_new_entry
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose
from memtend.tui.screens.lists import Option, Picker


async def related_entries(context: FlowContext, text: str) -> list[str]:
    """The entries that are most about this text, best first."""
    view, paths = context.broker.view, await asyncio.to_thread(context.broker.related, text)
    return [path for path in paths if (card := view.card(path)) and card.role == "entry"][:12]


def entry_options(
    view: View, first: Iterable[str] = (), without: str | None = None
) -> list[Option[str]]:
    rank = {path: i for i, path in enumerate(dict.fromkeys(first))}
    cards = [c for c in view.cards.values() if c.role == "entry" and c.digest and c.path != without]
    cards.sort(key=lambda card: (rank.get(card.path, len(rank)), fold(card.title)))
    return [Option(card.path, card.title, card.path) for card in cards]


async def ask_for_pick(
    context: FlowContext, view: View, title: str, picks: Sequence[Pick], about: Sequence[Line] = ()
) -> Answer | None:
    if not picks:
        raise MemtendError("There is no fact to choose.")
    docs = list(view.documents({ref.path for pick in picks for ref in pick.answer.refs}))

    def shown(text: str) -> str:
        return prose(mask_secrets(text, *docs)).plain

    options = [Option(pick.answer, shown(pick.label), shown(pick.detail)) for pick in picks]
    return await context.app.ask(Picker(title, options, about, wide=True))


async def with_new_entry(
    context: FlowContext,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
    about: Sequence[Line] = (),
    title: str = "",
    folder: str = "",
) -> Plan | None:
    """Ask for the title and folder of an entry whose content comes from elsewhere."""
    return await ask_new_entry(
        context,
        lambda entry, qualifier: attempt(Answer(entry.title, entry.folder, qualifier)),
        about=about,
        title=title,
        folder=folder,
        name_only=True,
    )
