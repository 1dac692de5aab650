"""Taking archived notes out of `memory/`, where the agent's search still finds them."""

from collections.abc import Iterator

from memtend.core.agents.openclaw.files import ARCHIVE, OLD_ARCHIVE
from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, no_change
from memtend.core.text.names import counted, is_within
from memtend.core.text.ref import at_place
from memtend.core.view import View


def findings(context: CheckContext) -> Iterator[Finding]:
    paths = _still_searched(context.view)
    if paths:
        message = f"The agent's search still finds {counted(len(paths), 'note')} in {OLD_ARCHIVE}/"
        summary = f"Move {OLD_ARCHIVE}/ to {ARCHIVE}/"
        move = repair_choice(f"move to {ARCHIVE}/", summary, _move_out, safe=False)
        choices = (move._replace(asks="consent"), no_change("y", "leave it so"))
        yield Finding(
            "archive-in-reach", at_place(paths[0]), message, choices=choices, about="archive"
        )


def _still_searched(view: View) -> list[str]:
    return sorted(path for path in view.cards if is_within(path, OLD_ARCHIVE))


def _move_out(draft: Draft) -> None:
    for path in _still_searched(draft):
        draft.move(path, ARCHIVE + path.removeprefix(OLD_ARCHIVE))
