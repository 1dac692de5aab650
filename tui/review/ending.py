"""The page that a session ends on."""

from collections import Counter
from collections.abc import Sequence

from memtend.core.review.session import Review
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text

_TO_FIND_MORE = "Most wrong memories only show to a reader. Press ! to ask your agent."


def ending_lines(reviews: Sequence[Review], skipped: int) -> list[Line]:
    settled = sum((review.settled for review in reviews), Counter[str]())
    head = "✓ All done. Nothing is left." if settled else "✓ Nothing needs you."
    if any(review.has_more for review in reviews):
        head = "✓ That is enough for one sitting. More waits for the next."
    elif skipped:
        head = f"✓ {skipped} skipped, for another day. Nothing else is left."
    lines = [*text_lines(head, "success"), BLANK]
    lines += [(safe_text(f"{n:>4}  ", "key"), safe_text(kind)) for kind, n in settled.items()]
    broker = reviews[0].broker
    is_due = broker.history.audit_record.last_day != str(broker.view.today)
    if len(reviews) == 1 and reviews[0].weekly and is_due:
        lines += [BLANK, *text_lines(_TO_FIND_MORE)]
    return lines
