"""A decision applies to the statement that was judged, or lapses."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.core import Broker, retract, supersede
from memtend.core.audit.accepting import accept
from memtend.core.audit.answers import split_answer
from memtend.core.audit.deciding import undecided
from memtend.core.audit.propose import propose
from memtend.core.errors import Clash
from memtend.core.storage import disk
from memtend.core.storage.proposals import Edit, Proposal
from support import NOW, TODAY, examples, ref, text, write

PROOF = {"entry": "proof.md", "quote": "Moved"}


@pytest.fixture
def store(open_store):
    return lambda notes: open_store({"a.md": notes, "proof.md": "- Moved\n"}, "plain")


def send(broker, *edits, verdict="false"):
    value = {"verdict": verdict, "why": "It moved.", "edits": edits, "evidence": [PROOF]}
    intake = propose(broker, split_answer(json.dumps([value])))
    assert not intake.rejected
    return undecided(broker)


def change(quote, new=None, **more):
    return {"path": "a.md", "quote": quote, **({} if new is None else {"text": new}), **more}


def rewrite(broker, notes):
    write(broker.root, {"a.md": notes})
    broker.refresh()


@pytest.mark.parametrize(
    "later",
    [
        "- The app is on 8081\n- Never touch the proxy on 8080\n",
        "- Never touch the proxy on 8080\n",
        "- The app is no longer on 8080\n",
        "Once:\n- The app is on 8080\n",
        "## Staging\n- The app is on 8080\n",
    ],
)
def test_a_proposal_lapses_when_its_statement_is_not_as_it_was(store, later):
    broker = store("- The app is on 8080\n")
    (proposal,) = send(broker, change("8080", "8081"))
    rewrite(broker, later)
    assert undecided(broker) == []
    with pytest.raises(Clash):
        accept(broker.view, proposal)


def test_a_proposal_follows_its_statement_past_other_changes(store):
    broker = store("- The app is on 8080\n")
    send(broker, change("8080", "8081"))
    rewrite(broker, "- Never touch the proxy on 8080\r\n* The app is on 8080\r\n")
    broker.apply(accept(broker.view, *undecided(broker)))
    assert text(broker, "a.md") == "- Never touch the proxy on 8080\r\n* The app is on 8081\r\n"


@pytest.mark.parametrize(
    ("later", "waits"),
    [
        ("- A new line\n- The app is on 8080\n", True),
        ("- The app is on 8081\n- Never touch the proxy on 8080\n", False),
        ("- Never touch the proxy on 8080\n- The app is on 8081\n", False),
        ("- The app is on 8080\n- So is the proxy: 8080\n", False),
    ],
)
def test_a_proposal_of_version_1_waits_while_it_cannot_be_mistaken(store, later, waits):
    broker = store(later)
    old = Proposal("ab12", "false", "It moved.", (Edit("a.md", "8080", "8081", 1),), (), TODAY)
    state = broker.dirs.state_of(broker.root)
    edits = [{"path": "a.md", "quote": "8080", "text": "8081", "line": 1, "within": ""}]
    saved = {"version": 1, "proposals": [old._asdict() | {"edits": edits}]}
    write(state, {"proposals.json": json.dumps(saved)})
    assert len(undecided(broker)) == waits


def test_a_removal_that_was_asked_about_is_refused_once_the_line_has_changed(store):
    broker = store("- Run the script\n")
    asked = ref(broker.view, "a.md", "Run the script")
    rewrite(broker, "- Run the script only on the copy\n")
    with pytest.raises(Clash):
        retract(broker.view, "a.md", asked)


def test_a_doubt_and_a_removal_of_one_quote_are_two_proposals(store):
    broker = store("- The app is on 8080\n- Keep it short\n")
    (doubt,) = send(broker, change("The app is on 8080"), verdict="unsure")
    both = send(broker, change("The app is on 8080", ""))
    assert len({one.id for one in both}) == 2
    broker.apply(accept(broker.view, doubt))
    assert f"The app is on 8080   (stale {TODAY})" in text(broker, "a.md")


@pytest.mark.parametrize("new", ["ls | wc", "ls \\| wc"])
def test_a_pipe_does_not_split_a_cell(store, new):
    broker = store("| Job | Command |\n|---|---|\n| Count | du |\n")
    broker.apply(accept(broker.view, *send(broker, change("du", new))))
    assert text(broker, "a.md").endswith("| Count | ls \\| wc |\n")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_moment_applies_a_proposal_once(tmp_path):
    """It only adds, so it would fit a second time."""
    for number in range(100):
        root = write(tmp_path / str(number), {"a.md": "- Use npm\n", "proof.md": "- Moved\n"})
        with Broker.open(root, "plain", clock=lambda: NOW) as broker:
            send(broker, {"path": "a.md", "text": "Use yarn too"}, verdict="new")
        was_killed = _accept_in_a_child(root, number)
        with Broker.open(root, "plain", clock=lambda: NOW) as broker:
            for proposal in undecided(broker):
                broker.apply(accept(broker.view, proposal))
            assert text(broker, "a.md").count("Use yarn too") == 1
        if not was_killed:
            assert number > 3
            return
    pytest.fail("It never came to an end.")


def _accept_in_a_child(root, calls):
    """The child dies at a call of the disk's. Tell whether it did."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    left = [calls]

    def dying(real):
        def call(*args, **options):
            left[0] -= 1
            return os._exit(9) if left[0] < 0 else real(*args, **options)

        return call

    try:
        broker = Broker.open(root, "plain", clock=lambda: NOW)
        plan = accept(broker.view, *undecided(broker))
        for name in ("write", "append", "replace", "publish", "remove", "sync_folder"):
            setattr(disk, name, dying(getattr(disk, name)))
        broker.apply(plan)
    finally:
        os._exit(0)


@pytest.mark.parametrize(
    "answer", ["```json\n" * 12_000, json.dumps([0] * 20_000)], ids=["fences", "values"]
)
def test_a_flood_gets_one_short_refusal(store, answer):
    broker = store("- A line\n")
    ((_, reason),) = propose(broker, split_answer(answer)).rejected
    assert len(reason) < 300


# The judge knows each line by a number that memtend never sees, and by what it stands under.
WORDS = ["Use port 8080", "Use port 8080", "Avoid port 8080", "Use port 8080 too", "Back up"]
GROUPS = ["Always:", "Never:", "## Staging"]
OUTSIDE_EDITS = st.tuples(
    st.sampled_from(["add", "remove", "reword", "move", "regroup"]),
    st.integers(0, 20),
    st.integers(0, 20),
)


def as_file(groups):
    blocks = ("\n".join([title, *(f"- {words}" for _, words in lines)]) for title, lines in groups)
    return "\n\n".join(blocks) + "\n"


def edited(groups, kind, one, other):
    groups = [(title, list(lines)) for title, lines in groups]
    lines, target = groups[one % len(groups)][1], groups[other % len(groups)][1]
    at = other % len(lines)
    if kind == "add":
        lines.insert(other % (len(lines) + 1), (None, WORDS[one % len(WORDS)]))
    elif kind == "reword":
        lines[at] = lines[at][0], WORDS[one % len(WORDS)]
    elif kind == "regroup":
        groups[one % len(groups)] = "## Once" if one % len(groups) == 2 else "Once:", lines
    elif len(lines) > 1:
        line = lines.pop(at)
        if kind == "move":
            target.append(line)
    return groups


def places(groups):
    """Each line's number, words and title, in the order of the file."""
    return [(number, words, title) for title, lines in groups for number, words in lines]


def is_alone_in(lines, words, title):
    return [line[1:] for line in lines].count((words, title)) == 1


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return lambda: tmp_path_factory.mktemp("judged")


@examples(60)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), min_size=1, max_size=3),
    st.integers(0, 20),
    st.lists(OUTSIDE_EDITS, min_size=1, max_size=3),
    st.booleans(),
)
def test_after_any_outside_edit_a_decision_changes_its_own_statement_or_nothing(
    folders, texts, chosen, outside_edits, is_proposal
):
    groups = [
        (GROUPS[at], [((at, n), words) for n, words in enumerate(lines)])
        for at, lines in enumerate(texts)
    ]
    chosen %= len(places(groups))
    number, words, title = places(groups)[chosen]
    is_alone = is_alone_in(places(groups), words, title)
    root = write(folders(), {"a.md": as_file(groups), "proof.md": "- Moved\n"})
    with Broker.open(root, "plain", clock=lambda: NOW) as broker:
        fact = [f for f in broker.view.document("a.md").facts if f.lead][chosen]
        asked = ref(broker.view, "a.md", fact)
        (proposal,) = send(broker, change(words, "CHANGED", line=fact.line))
        for outside_edit in outside_edits:
            groups = edited(groups, *outside_edit)
        rewrite(broker, as_file(groups))
        with suppress(Clash):
            view = broker.view
            broker.apply(
                accept(view, proposal) if is_proposal else supersede(view, "a.md", asked, "CHANGED")
            )
        after = [line for line in text(broker, "a.md").splitlines() if line.startswith("- ")]
    now = places(groups)
    changed = [place for place, line in zip(now, after, strict=True) if line != f"- {place[1]}"]
    # A line that is equal in its words and its title, in the judged one's stead, cannot be told.
    assert [place[1:] for place in changed] in ([], [(words, title)])
    if is_alone and (number, words, title) in now and is_alone_in(now, words, title):
        assert changed == [(number, words, title)]  # Nor does it lapse without cause.
