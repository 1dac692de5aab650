"""Ten times the input takes about ten times the work, counted in calls and not in seconds."""

import sys
from itertools import count

import pytest

from memtend.core import merge, sort
from memtend.core.check_context import check_context
from memtend.core.review.inbox import inbox_findings
from support import TODAY, write


def calls_in(work):
    calls = count()
    sys.setprofile(lambda frame, event, argument: next(calls))
    try:
        work()
    finally:
        sys.setprofile(None)
    return next(calls)


def review_inbox(broker):
    return list(inbox_findings(check_context(broker)))


@pytest.mark.parametrize(
    ("layout", "path", "work"),
    [
        ("plain", f"inbox/{TODAY}.md", review_inbox),
        ("openclaw", f"memory/{TODAY}.md", review_inbox),
        ("plain", f"inbox/{TODAY}.md", lambda broker: sort(broker.view, "cone 7 now", "kiln")),
        ("plain", "oven.md", lambda broker: merge(broker.view, "kiln", "oven")),
    ],
)
def test_work_grows_in_step_with_the_facts(open_store, tmp_path, layout, path, work):
    def calls(size):
        lines = "".join(f"- The kiln is at cone {n} now\n" for n in range(size))
        kiln = "# Kiln\n\n- Is old\n"
        if path == "oven.md":
            kiln += lines.replace("cone", "shelf")
        files = {path: lines, "memory/kiln.md": kiln}
        broker = open_store(write(tmp_path / str(size), files), layout)
        broker.update_index()
        return calls_in(lambda: work(broker))

    calls(10)  # It loads what is imported on first use.
    assert calls(300) < 12 * calls(30)


def test_the_topic_filter_leaves_out_what_is_not_on_a_topic(open_store):
    paths = ("kiln.md", "INDEX.md", "inbox/a.md", f"{TODAY}.md")
    broker = open_store(dict.fromkeys(paths, "- Glaze is:topical\n"))
    assert [hit.path for hit in broker.search("is:topic glaze")] == ["kiln.md"]
    assert len(broker.search("is:topical")) == len(paths)
