"""The review goes by harm, and tidying is one question."""

from projects import choose, questions

from memtend.core import retract
from memtend.core.audit.propose import propose
from memtend.core.review.needs import Needs, needs_of
from memtend.core.review.session import Review
from support import write

LONG = "".join(f"- Line {n}\n" for n in range(210))
STORE = {
    "MEMORY.md": "- [Kiln](kiln.md)\n- [Keys](keys.md)\n" + LONG,
    "kiln.md": "- Fired on Mondays at six\n- Shelves are washed in May\n- See [it](gone.md)\n",
    "keys.md": "- Shop password: Tr0ub4dor&3x\n- See [that](lost.md)\n",
    "inbox/a.md": "- Buy clay\n",
}


def test_it_goes_by_harm_and_status_has_the_same_counts(open_store):
    broker = open_store(STORE, "claude")
    Review(broker).end()
    broker.apply(retract(broker.view, "kiln", "Mondays"))
    write(broker.root, {"kiln.md": STORE["kiln.md"], "keys.md": STORE["keys.md"] + "- Blue door\n"})
    edits = [{"path": "kiln.md", "quote": "Shelves are washed", "text": "Washed"}]
    propose(broker, [{"verdict": "shorter", "why": "Tighter.", "edits": edits}])
    assert [item.finding.rule for item in Review(broker).items()] == [
        *("secret", "came-back", "full", "proposal", "changed", "inbox", "tidying")
    ]
    assert needs_of(broker) == Needs(1, 1, 1, 1, 1, 1)


def test_one_key_leaves_all_tidying_and_only_what_is_new_is_asked_later(open_store):
    broker = open_store({"a.md": "[x](gone.md)\n", "b.md": "[y](lost.md)\n"}, "plain")
    review = Review(broker)
    review.settle([item for item in review.items() if item.finding.rule == "tidying"], mute=True)
    write(broker.root, {"c.md": "[z](away.md)\n"})
    assert [found.path for found in questions(broker, "Tidying")] == ["c.md"]


def test_a_full_file_that_is_left_is_asked_about_again_once_it_is_cut(open_store):
    broker = open_store({"MEMORY.md": "".join(LONG.splitlines(True)[:195])}, "claude")
    review = Review(broker)
    (item,) = [one for one in review.items() if one.finding.rule == "full"]
    review.settle([item], mute=True, dismissed=choose(broker, item.finding, "y").dismisses)
    review.end()
    assert list(Review(broker).items()) == []
    write(broker.root, {"MEMORY.md": LONG})
    broker.refresh()
    assert needs_of(broker).cut == 1 and next(Review(broker).items()).finding.rule == "full"


def test_a_sitting_says_when_more_waits(open_store):
    broker = open_store({f"n{n}.md": f"---\nstatus: done\n---\n- Pot {n}\n" for n in range(11)})
    review = Review(broker)
    assert sum(item.kind.title == "Finished" for item in review.items()) == 10 and review.has_more
