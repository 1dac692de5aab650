"""The page that a session ends on."""

from memtend.core.broker import Broker
from memtend.core.review.session import Review
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text

_TO_FIND_MORE = "Most wrong memories only show to a reader. Press ! to ask your agent."


def ending_lines(broker: Broker, review: Review, skipped: int) -> list[Line]:
    settled = +review.settled
    left = f"{skipped} skipped, for another day." if skipped else "Nothing is left."
    head = f"✓ All done. {left}" if settled or skipped else "✓ Nothing needs you."
    lines = [*text_lines(head, "success"), BLANK]
    lines += [(safe_text(f"{n:>4}  ", "key"), safe_text(kind)) for kind, n in settled.items()]
    if review.weekly and broker.history.audit_record.last_day != str(broker.view.today):
        lines += [BLANK, *text_lines(_TO_FIND_MORE)]
    return lines
