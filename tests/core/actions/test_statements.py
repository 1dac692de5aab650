"""A change takes only the statement that was named, and keeps its wrapper and its tail."""

import re

import pytest
from markdown_it import MarkdownIt

from memtend.core import (
    MemtendError,
    add,
    capture,
    confirm,
    delete,
    doubt,
    merge,
    retract,
    supersede,
)
from memtend.core.actions.echoes import find_echoes, with_echoes
from memtend.core.actions.extract import extract
from support import TODAY, text

PAST = f"   (superseded {TODAY})"
HISTORY = "\n\n## History\n"


@pytest.fixture
def change(open_store):
    """Run an action on a file with these lines, and give the file's text without its last end."""

    def run(lines, action, *args, layout="plain", path="notes/a.md"):
        broker = open_store({path: lines + "\n"}, layout)
        history = {"history": True} if action is supersede else {}
        run.warnings = broker.apply(action(broker.view, path, *args, **history)).warnings
        return text(broker, path).removesuffix("\n")

    return run


@pytest.mark.parametrize(
    ("before", "named", "after"),
    [
        ("Has a cat\n§\nLives in Leeds", "cat", "Lives in Leeds"),
        ("Has a cat\n§\nLives in Leeds", "Leeds", "Has a cat"),
        ("a\n§\nHas a cat\nand a dog\n§\nb", "cat", "a\n§\nb"),
        ("scope: firmware\napplies_to: this repo", "firmware", "applies_to: this repo"),
        ("Settings\nscope: a\nkeep: b", "scope", "Settings\nkeep: b"),
        ("type:: tool\nfuel:: propane", "propane", "type:: tool"),
        ("- Kiln\n  fuel:: gas\n  size:: 3", "gas", "- Kiln\n  size:: 3"),
        ("[g]: a.md\n[h]: b.md\n[i]: c.md", "b.md", "[g]: a.md\n[i]: c.md"),
        ("[^a]: One\n  more\n[^b]: Two", "One", "[^b]: Two"),
        (
            "> [!warning] Hot\n> Wear gloves\n> Stand back",
            "gloves",
            "> [!warning] Hot\n> Stand back",
        ),
        ("> [!warning] Hot\n> Wear gloves", "Hot", "> [!warning]\n> Wear gloves"),
        ("A\n\n> [!note] Hot\n\nB", "Hot", "A\n\nB"),
        ("> - one\n>   - inner\n> - two", "one", "> - inner\n> - two"),
        ("> one\n>\n> two\n>\n> three", "two", "> one\n>\n> three"),
        ("A\n\n> one\n>\n> two\n\nB", "two", "A\n\n> one\n\nB"),
        ("> one\n- item\n> two", "item", "> one\n\n> two"),
        ("<details>\n\n- one\n- two\n</details>", "two", "<details>\n\n- one\n</details>"),
        ("<summary>More</summary>\n- one", "More", "<summary></summary>\n- one"),
        ("Steps:\n1. one\n2. two", "one", "Steps:\n\n2. two"),
        ("- Steps:\n  1. one\n  2. two", "one", "- Steps:\n  1. two"),
        ("1. one\n\nThen.\n\n1. two", "Then", "1. one\n\n<!-- -->\n\n1. two"),
        ("- Tea\n\nNever:\n- gin\n- rum", "Never", "- Tea"),
        ("- Tea\n\nNever:\n- gin\n\nMilk is fine.", "gin", "- Tea\n\nMilk is fine."),
        ("Status: active\n- Tea", "Status", "- Tea"),
        ("Prose\n- item\n---", "item", "Prose\n\n---"),
        ("- Cone six\n  id:: 6650aa\n- Next", "Cone", "- Next"),
    ],
)
def test_retract(change, before, named, after):
    assert change(before, retract, named) == after


@pytest.mark.parametrize("layout", ["clawic", "claude", "graph", "tiered"])
def test_a_separator_parts_facts_in_any_layout(change, layout):
    assert change("Has a cat\n§\nLives in Leeds", retract, "cat", layout=layout).endswith("Leeds")


@pytest.mark.parametrize(
    ("before", "after", "past"),
    [
        (
            "> [!warning] Hot\n> Old rule\n> Stand back",
            "> [!warning] Hot\n> New\n> Stand back",
            "- Hot: Old rule",
        ),
        ("> [!tip]- Old title\n> Body", "> [!tip]- New\n> Body", "- Old title"),
        ("> > 1. Old\n> > 2. Next", "> > 1. New\n> > 2. Next", "- Old"),
        ("> Old words, which\n> go on\n> Next", "> New\n> Next", "- Old words, which\n  go on"),
        ("- > Old", "- > New", "- > Old"),
        ("- ## Old", "- ## New", "- ## Old"),
        (
            "<details>\n<summary>Old</summary>\n</details>",
            "<details>\n<summary>New</summary>\n</details>",
            "- Old",
        ),
        ("**A:** Old  \n**B:** Kept", "**A:** New  \n**B:** Kept", "- **A:** Old"),
        ("**A:** Old\\\n**B:** Kept", "**A:** New\\\n**B:** Kept", "- **A:** Old"),
        ("- Old<br>", "- New<br>", "- Old"),
        ("- Old ^c6", "- New ^c6", "- Old"),
        (f"- Old ^c6   (stale {TODAY})", "- New ^c6", "- Old"),
        ("- Old\n  id:: 6650aa", "- New\n  id:: 6650aa", "- Old"),
        ("> Old\n^c6", "> New\n^c6", "- Old"),
        (
            "- Old [score=0.8 avg=1] <!-- trigger: x --> <!-- importance: 6 -->",
            "- New [score=0.8 avg=1] <!-- trigger: x --> <!-- importance: 6 -->",
            "- Old",
        ),
        ("scope: Old\nkeep: b", "scope: New\nkeep: b", "- scope: Old"),
        ("fuel:: Old", "fuel:: New", "- fuel:: Old"),
        ("[g]: Old\n[h]: b", "[g]: New\n[h]: b", "- \\[g]: Old"),
        ("- [habit] Old #baking #rye", "- [habit] New #baking #rye", "- Old"),
        ("- [habit] Old #baking (since May)", "- [habit] New #baking", "- Old (since May)"),
        ("- Old news go in #general", "- New", "- Old news go in #general"),
        ("- [WIP] Old", "- New", "- [WIP] Old"),
    ],
)
def test_supersede(change, before, after, past):
    assert change(before, supersede, "Old", "New") == after + HISTORY + past + PAST


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "1. Run\n   ```sh\n   old\n   ```\n2. Wait",
            "1. Run\n   ```sh\n   a\n\n     b\n   ```\n2. Wait",
        ),
        ("- ```\n  old\n  ```", "- ```\n  a\n\n    b\n  ```"),
        ("> ```\n> old\n> ```", "> ```\n> a\n>\n>   b\n> ```"),
    ],
)
def test_code_stays_in_its_list_item_or_quote(change, before, after):
    assert change(before, supersede, "old", "a\n\n  b").partition(HISTORY)[0] == after


@pytest.mark.parametrize(
    "tail", [" ^c6", "\n  id:: 6650aa", " [score=0.8] <!-- trigger: kiln -->", "  ", " <br>"]
)
def test_a_note_goes_before_the_tail(change, tail):
    doubted = change(f"- Cone six{tail}", doubt, "Cone")
    assert doubted == f"- Cone six   (stale {TODAY}){tail}"
    assert change(doubted, confirm, "Cone") == f"- Cone six   (re-checked {TODAY}){tail}"


def test_the_tail_is_no_part_of_the_words_that_are_compared(change):
    change("- Cone six <!-- trigger: kiln --> ^c6", add, "cone six")
    assert "said that already" in change.warnings[0]


def test_a_clawic_fact_keeps_its_id_and_a_quoted_one_its_place(change):
    old = "## Facts\n- 2026-02-01 · stated · A\n- 2026-01-03 · stated · Old\n  id:: 66"
    new = f"## Facts\n- {TODAY} · stated · New\n  id:: 66\n- 2026-02-01 · stated · A"
    assert change(old, supersede, "Old", "New", layout="clawic").partition(HISTORY)[0] == new
    quoted = change("## Facts\n> - A\n> - Old", supersede, "Old", "New", layout="clawic")
    assert quoted.partition(HISTORY)[0] == "## Facts\n> - A\n> - New"


@pytest.mark.parametrize(
    ("before", "added", "after"),
    [
        (
            "## Observations\n- [habit] A\n\n## Relations\n- uses [[Rye]]",
            "B",
            "## Observations\n- [habit] A\n- [note] B\n\n## Relations\n- uses [[Rye]]",
        ),
        (
            "# Starter\n\n## Relations\n- uses [[Rye]]",
            "[habit] B #rye",
            "# Starter\n\n## Observations\n- [habit] B #rye\n\n## Relations\n- uses [[Rye]]",
        ),
        ("## Observations\n- A heron", "B", "## Observations\n- A heron\n- B"),
    ],
)
def test_a_fact_is_added_to_a_basic_memory_note_as_an_observation(change, before, added, after):
    assert change(before, add, added) == after


@pytest.mark.parametrize("typed", ["2026-11-01 · observed · ", "1 Nov 2026 (Observed) "])
def test_a_typed_stamp_is_used_and_not_doubled(change, open_store, typed):
    stamped = "- 2026-11-01 · observed · Has a press"
    later, earlier = "- 2026-12-01 · stated · A", "- 2026-01-01 · stated · B"
    facts = f"## Facts\n{later}\n{earlier}"
    added = change(facts, add, f"{typed}Has a press", layout="clawic")
    assert added == f"## Facts\n{later}\n{stamped}\n{earlier}"
    replaced = change(facts, supersede, "B", f"{typed}Has a press", layout="clawic")
    assert replaced.startswith(f"## Facts\n{later}\n{stamped}\n")
    (captured,) = capture(open_store({}).view, f"{typed}Has a press").changes
    assert captured.after.decode() == stamped + "\n"


def test_a_date_that_opens_a_sentence_is_no_stamp(change):
    added = change("## Facts", add, "2027-03-01: the lease ends", layout="clawic")
    assert added == f"## Facts\n- {TODAY} · stated · 2027-03-01: the lease ends"


@pytest.mark.parametrize(
    ("before", "action", "args", "is_told"),
    [
        ("Has a cat. Lives in Leeds.", retract, ["cat"], True),
        ("Has a cat\nLives in Leeds", retract, ["cat"], True),
        ("- Has a cat; lives in Leeds", supersede, ["cat", "Has a dog"], True),
        ("```\ncat a\nls Leeds\n```", supersede, ["cat", "dog"], True),
        ("猫がいる。Leeds に住む。", retract, ["猫"], True),
        ("Has a cat. Lives in Leeds.", supersede, ["cat", "Has a dog. Lives in Leeds."], False),
        ("Has a cat. Lives in Leeds.", retract, ["Has a cat. Lives in Leeds"], False),
        (f"- Has a cat in Leeds.   (stale {TODAY})", retract, ["cat"], False),
    ],
)
def test_a_change_says_so_if_it_takes_more_than_was_named(change, before, action, args, is_told):
    change(before, action, *args)
    assert ["Leeds" in warning for warning in change.warnings] == ([True] if is_told else [])


@pytest.mark.parametrize("layout", ["plain", "clawic"])
@pytest.mark.parametrize("heading", ["", "## Facts\n"])
@pytest.mark.parametrize("led", ["Allowed:\n- nuts", "Allowed:\n\n- nuts", "**Allowed:**\n- nuts"])
def test_a_new_fact_is_no_member_of_a_lead_ins_list(open_store, layout, heading, led):
    files = {
        "n/a.md": f"# A\n\nA diet.\n\n{heading}{led}\n",
        "n/b.md": "- 2026-01-03 · Hates figs\n",
    }
    broker = open_store(files, layout)
    broker.apply(add(broker.view, "a", "Hates milk"))
    broker.apply(extract(broker.view, "b", "figs", "a"))
    after = text(broker, "n/a.md")
    lists = re.findall(r"<ul>.*?</ul>", MarkdownIt().render(after), re.DOTALL)
    assert f"{led}\n" in after
    assert sorted(("nuts" in one, "milk" in one, "figs" in one) for one in lists) == [
        (False, True, True),
        (True, False, False),
    ]


TASK = "- TODO Fire\n  SCHEDULED: <2026-01-05 Mon>\n  :LOGBOOK:\n  CLOCK: [2026-01-04]\n  :END:"


@pytest.mark.parametrize(
    ("before", "live"),
    [
        (TASK, TASK.replace("TODO Fire", "Glaze")),
        ("- [/] Fire 📅 2026-01-05", "- [/] Glaze 📅 2026-01-05"),
    ],
)
def test_a_tasks_state_and_dates_stay_on_the_live_line(change, before, live):
    assert change(before, supersede, "Fire", "Glaze").startswith(live + HISTORY)


def test_a_note_goes_before_a_tasks_dates(change):
    assert change(TASK, doubt, "Fire") == TASK.replace("Fire", f"Fire   (stale {TODAY})")


def test_a_blocks_properties_keep_its_bullet(change):
    assert change("- Kiln\n- Glaze\n  colour:: blue", retract, "Glaze") == "- Kiln\n- colour:: blue"


@pytest.mark.parametrize("lines", ['[g]: http://x.org "T"', "$$\nx.org = 1\n$$"])
def test_a_note_that_would_break_its_line_is_refused(change, lines):
    with pytest.raises(MemtendError, match="which a note would break"):
        change(lines, doubt, "x.org")


def test_the_name_of_a_wide_row_does_not_say_which_cell_has_changed(change):
    table = "| Host | Port | Owner |\n|---|---|---|\n| beta | 81 | Bo |"
    with pytest.raises(MemtendError, match="not the cell that has changed"):
        change(table, supersede, "beta", "gamma")


def test_a_bullet_moves_with_its_lead_in(open_store):
    broker = open_store({"a.md": "Forbidden:\n- nuts\n- eggs\n", "b.md": "Allowed:\n- rice\n"})
    for food in ("nuts", "eggs"):
        broker.apply(extract(broker.view, "a", food, "b"))
    assert text(broker, "b.md") == "Allowed:\n- rice\n\nForbidden:\n- nuts\n- eggs\n"


def test_a_field_that_a_merge_leaves_over_joins_no_lead_ins_list(open_store):
    note = "---\nphone: {}\n---\n{}\n"
    broker = open_store({"a.md": note.format(1, "Forbidden:\n- nuts"), "b.md": note.format(2, "")})
    broker.apply(merge(broker.view, "a", "b", into="a"))
    assert text(broker, "a.md").endswith("- Other phone: 2\n\nForbidden:\n- nuts\n")


def test_a_rule_that_opens_with_a_link_is_no_row(open_store):
    index = "- [Kiln](kiln.md) — the big one\n- [Kiln](kiln.md) must never pass 1200 C.\n"
    broker = open_store({"MEMORY.md": index, "kiln.md": "# Kiln\n"}, "claude")
    broker.apply(delete(broker.view, "kiln"))
    assert text(broker, "MEMORY.md") == "- Kiln must never pass 1200 C.\n"


def test_a_retraction_takes_only_its_own_clause_from_a_summary(open_store):
    entry = "---\ndescription: Port is 80. Never reboot on Fridays.\n---\n- Port is 80\n- Other\n"
    row = "- [K](k.md) — Port is 80, and never reboot on Fridays\n"
    broker = open_store({"MEMORY.md": row, "k.md": entry}, "claude")
    plan = retract(broker.view, "k", "Port is")
    broker.apply(with_echoes(broker.view, plan, find_echoes(broker.view, plan, broker.related)))
    assert "description: Never reboot on Fridays.\n" in text(broker, "k.md")
    assert text(broker, "MEMORY.md") == "- [K](k.md) — never reboot on Fridays\n"


def test_an_index_line_that_names_the_file_without_a_link_is_an_echo(open_store):
    files = {"MEMORY.md": "- Deploys on Fridays, see deploy.md\n", "deploy.md": "- On Fridays\n"}
    broker = open_store(files, "gemini")
    plan = supersede(broker.view, "deploy", "Fridays", "On Mondays", in_place=True)
    broker.apply(with_echoes(broker.view, plan, find_echoes(broker.view, plan, broker.related)))
    assert text(broker, "MEMORY.md") == "- Deploys on Mondays, see deploy.md\n"
