import re
import threading
from statistics import median

import pytest

from memtend.core import Broker
from memtend.core.review.kinds import INBOX
from memtend.core.review.session import Review
from memtend.tui.review.choice_list import ChoiceList
from memtend.tui.review.screen import ReviewScreen
from support import NOW, TODAY, text, tree, write

ADA, MARIT, NEW = "people/ada-quill.md", "people/marit-oake.md", "people/oren-vale.md"


def agent_works(user, sample):
    """One entry is changed, one deleted and one added, behind the browser's back."""
    changed = text(sample, ADA).replace(
        "## Facts\n", f"## Facts\n- {TODAY} · inferred · Eats eels\n"
    )
    write(sample.root, {ADA: changed, NEW: f"# Oren Vale\n\n- {TODAY} · stated · Mends nets\n"})
    (sample.root / MARIT).unlink()
    return user.sweep()


@pytest.fixture
def reviewed(sample):
    """The sample store after a first review, so that its own last week is no news."""
    Review(sample).end()
    sample.history.update_review_state(
        lambda review_state: review_state._replace(ended="2026-12-01", monthly="")
    )
    return sample


def asked(user):
    item = user.app.screen._queue.item
    return item and item.finding


def test_the_whole_review_takes_two_keys_or_fewer_for_the_median_item(browse, reviewed):
    marit, user = text(reviewed, MARIT), browse(reviewed, counts=True)
    count = re.search(r"(\d+) to review", agent_works(user, reviewed).screen)[1]
    assert f"1 of {count} " in user.press("w").screen
    counts, own = [], {"Deleted: Marit": "r", "Changed: Ada": "x", "Wren said": "x"}
    while found := asked(user):
        keys = [
            next((key for start, key in own.items() if found.message.startswith(start)), "enter")
        ]
        user.press(*keys)
        if found.members:
            user.press(*"y" * len(found.members))
        while not isinstance(user.app.screen, ReviewScreen):  # A diff, or a title and its folder.
            assert len(keys) < 5
            keys.append("enter")
            user.press("enter")
        assert asked(user) is not found
        counts.append(len(keys))
    assert len(counts) > 15
    assert median(counts) <= 2
    assert "All done. Nothing is left." in user.screen
    assert "10  Inbox" in user.screen

    files = tree(reviewed.root)
    assert not any(data.strip() for path, data in files.items() if path.startswith("inbox/2"))
    assert b"eels" not in files[ADA]
    assert b"away for the first week" in files[ADA]
    assert all(line in text(reviewed, MARIT) for line in marit.splitlines() if line[:2] == "- ")
    assert b"new window map" in files[MARIT]
    assert b"oren-vale.md" in files["people/INDEX.md"]
    assert f"Delivery day is Tuesday   (superseded {TODAY})" in text(
        reviewed, "orgs/fenwick-reed-paper.md"
    )
    assert b"300 copies" in files["projects/tide-atlas.md"].partition(b"## History")[2]
    assert f"re-checked {TODAY}".encode() in files["people/edwin-sallow.md"]
    assert "archive/projects/harbour-mural.md" in files
    header = user.press("enter").screen.split("\n")[0]
    assert "review due" not in header
    assert "changed" not in header
    assert reviewed.history.changes() == []


def test_it_resumes_where_it_was_left_after_a_restart(browse, reviewed, open_store):
    browse(reviewed).press("w").press("enter", "n", "escape")
    again = browse(open_store(reviewed.root)).press("w")
    assert asked(again).message.startswith("Pia Lindqvist")
    assert "skipped · Limpet Press" in again.screen
    assert again.done == 1


def test_snoozing_lasts_a_month_and_never_for_ever(browse, reviewed):
    before = tree(reviewed.root)
    browse(reviewed).press("w").press("z", "N", "escape")
    assert tree(reviewed.root) == before

    def first_asked(now):
        with Broker.open(reviewed.root, clock=lambda: now) as broker:
            return [item.finding.message[:3] for item in Review(broker).items(INBOX)][:2]

    assert first_asked(NOW) == ["Pia", "Wre"]
    assert first_asked(NOW.replace(year=2027)) == ["Ada", "Pia"]


def test_undo_takes_back_each_kind_of_decision(browse, reviewed):
    before, user = tree(reviewed.root), browse(reviewed).press("w")
    first = asked(user)
    user.press("enter", "z", "N", "n", "x")
    assert tree(reviewed.root) != before
    user.press(*"uuuuu")
    assert tree(reviewed.root) == before
    assert asked(user) is first
    assert user.done == 0
    assert not any(reviewed.history.review_state.muted.values())


def test_accept_all_keeps_additions_and_leaves_a_deletion_to_the_user(browse, reviewed):
    user = agent_works(browse(reviewed), reviewed).press("w")
    before = tree(reviewed.root)
    assert "accept all 2" in user.screen
    user.press("A")
    assert asked(user).message == "Deleted: Marit Oake"
    assert tree(reviewed.root) == before
    assert re.search("Changed +1", user.press("escape").screen)


def test_accept_all_counts_items_found_after_the_first_was_drawn(browse, reviewed, monkeypatch):
    user = agent_works(browse(reviewed), reviewed)
    drawn, show, items = threading.Event(), ChoiceList.show, Review.items

    def show_and_tell(choice_list, offers):
        show(choice_list, offers)
        if offers:
            drawn.set()

    def the_rest_come_late(*args, **options):
        for item in items(*args, **options):
            yield item
            assert drawn.wait(10)

    monkeypatch.setattr(ChoiceList, "show", show_and_tell)
    monkeypatch.setattr(Review, "items", the_rest_come_late)
    assert "accept all 2" in user.press("w").screen


def test_accept_all_mends_health_as_one_operation(browse, reviewed):
    for name in ("marit-oake", "edwin-sallow"):
        (reviewed.root / f"people/{name}.md").unlink()
    before, user = tree(reviewed.root), browse(reviewed).press("C")
    while asked(user).rule != "dead-row":
        user.press("n")
    user.press("A", "enter")
    assert "marit-oake" not in text(reviewed, "people/INDEX.md")
    assert "edwin-sallow" not in text(reviewed, "people/INDEX.md")
    user.press("u")
    assert tree(reviewed.root) == before


def test_a_second_look_at_health_neither_repeats_nor_doubles_an_item(browse):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    user = browse({"a.md": f"- {token}\n", "b.md": f"- Or {token}\n", "c.md": f"- {token} too\n"})
    user.press("C").press("y")
    write(user.browser.broker.root, {"d.md": "- Tea\n"})
    assert " of 3 " in user.sweep().press("n").screen and user.done == 1
    assert " of 3 " in user.press("u", "u").screen and user.done == 0


def test_a_skipped_change_is_still_news_after_the_review(browse):
    user = browse({"kit.md": "# Kit\n\n- Lives in Oban\n"})
    write(user.browser.broker.root, {"kit.md": "# Kit\n"})
    assert "1 skipped, for another day" in user.press("w").press("n").screen
    assert re.search("Changed +1", user.press("enter").screen)
    user.press("w").press("x")
    assert text(user.browser.broker, "kit.md") == "# Kit\n\n- Lives in Oban\n"


def test_a_small_screen_shows_every_choice(browse, reviewed):
    assert "x  drop" in browse(reviewed, (80, 24)).press("w").screen
