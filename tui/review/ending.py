"""The page that a session ends on."""

import shlex

from memtend.core.broker import Broker
from memtend.core.review.session import Review
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text


def ending_lines(broker: Broker, review: Review, skipped: int) -> list[Line]:
    settled = +review.settled
    left = f"{skipped} skipped, for another day." if skipped else "Nothing is left."
    head = f"✓ All done. {left}" if settled or skipped else "✓ Nothing needs you."
    lines = [*text_lines(head, "success"), BLANK]
    lines += [(safe_text(f"{n:>4}  ", "key"), safe_text(kind)) for kind, n in settled.items()]
    return [*lines, *_about_audit(broker)] if review.weekly else lines


def _about_audit(broker: Broker) -> list[Line]:
    store = broker.dirs.abbreviate(broker.root)
    rest = store.removeprefix("~")
    if shlex.quote(rest) != rest:  # Within quotes, the shell would not expand the tilde.
        store = shlex.quote(str(broker.root))
    adds = (
        "Most wrong memories only show when they are read beside the code, which these checks "
        "cannot do. Your own agent can. Run this, and its corrections will wait for you here:"
    )
    return [
        BLANK,
        *text_lines("To find more", "heading"),
        *text_lines(adds, ""),
        BLANK,
        ("  ", safe_text(f'claude "$(memtend audit --store {store})"', "code")),
        BLANK,
        *text_lines("Any coding agent will do in the place of claude."),
    ]
