import pytest

from memtend.core import MemtendError, add, confirm, doubt, retract, supersede
from memtend.core.actions.echoes import find_echoes, with_echoes
from memtend.core.errors import Ambiguous, NotFound
from support import TODAY, text, tree

ADA = "people/ada-quill.md"
ROW = "- 2026-03-09 · stated · Workshop is on Tanner's Row"
PAST = f"(superseded {TODAY})"
NOTE = """\
# Kiln

The kiln is fired
on Mondays.

- Glaze is kept
  in the shed
  - under a cloth
- Clay is local

| Shelf | Holds |
|---|---|
| top | mugs |
| low | bowls |

```sh
fire --cone 6
```
"""
FORMS = ["fired on Mondays", "kept in the shed", "mugs", "--cone 6", "under a cloth"]


def touched(old):
    return old.replace("**Updated:** 2026-12-11", f"**Updated:** {TODAY}")


def test_add_puts_a_dated_fact_first(sample):
    old = text(sample, ADA)
    plan = sample.apply(add(sample.view, "Ada Quill", "Owns a press", source="observed"))
    new = f"## Facts\n- {TODAY} · observed · Owns a press\n"
    assert text(sample, ADA) == touched(old).replace("## Facts\n", new)
    assert not plan.preview


def test_supersede_keeps_the_old_fact_in_history(sample):
    old = touched(text(sample, ADA)).replace(f"{ROW}\n", "")
    sample.apply(supersede(sample.view, ADA, "TANNER", "Works at home"))
    old = old.replace("## Facts\n", f"## Facts\n- {TODAY} · stated · Works at home\n")
    assert text(sample, ADA) == old.replace("## History\n", f"## History\n{ROW}   {PAST}\n")


def test_doubt_confirm_and_retract(sample):
    old = touched(text(sample, ADA))
    line = "- 2025-04-14 · inferred · Hides a small heron in every compass rose"
    sample.apply(doubt(sample.view, ADA, "heron"))
    assert text(sample, ADA) == old.replace(line, f"{line}   (stale {TODAY})")
    sample.apply(confirm(sample.view, ADA, "heron"))
    checked = f"{line.replace('inferred', 'stated')}   (re-checked {TODAY})"
    assert text(sample, ADA) == old.replace(line, checked)
    sample.apply(retract(sample.view, ADA, "heron"))
    assert text(sample, ADA) == old.replace(f"{line}\n", "")


@pytest.mark.parametrize(
    ("fact", "old", "new", "history"),
    [
        (
            "fired on Mondays",
            "The kiln is fired\non Mondays.",
            "NEW",
            f"- The kiln is fired\n  on Mondays.   {PAST}",
        ),
        (
            "kept in the shed",
            "Glaze is kept\n  in the shed",
            "NEW",
            f"- Glaze is kept\n  in the shed   {PAST}",
        ),
        ("a cloth", "under a cloth", "NEW", f"- Glaze is kept in the shed: under a cloth   {PAST}"),
        ("mugs", "mugs", "NEW", f"- Shelf: top; Holds: mugs   {PAST}"),
        ("top", "mugs", "NEW", f"- Shelf: top; Holds: mugs   {PAST}"),
        ("--cone 6", "fire --cone 6", "NEW", f"\n```sh {PAST}\nfire --cone 6\n```"),
    ],
)
def test_supersede_each_form_of_fact_in_place(open_store, fact, old, new, history):
    broker = open_store({"kiln.md": NOTE})
    broker.apply(supersede(broker.view, "kiln", fact, new, history=True))
    assert text(broker, "kiln.md") == f"{NOTE.replace(old, new)}\n## History\n{history}\n"


@pytest.mark.parametrize(
    ("fact", "gone"),
    [
        ("fired on Mondays", "The kiln is fired\non Mondays.\n\n"),
        ("Clay", "- Clay is local\n"),
        ("mugs", "| top | mugs |\n"),
        ("--cone 6", "\n```sh\nfire --cone 6\n```\n"),
    ],
)
def test_retract_each_form_of_fact(open_store, fact, gone):
    broker = open_store({"kiln.md": NOTE})
    broker.apply(retract(broker.view, "kiln", fact))
    assert text(broker, "kiln.md") == NOTE.replace(gone, "")


@pytest.mark.parametrize("layout", ["plain", "clawic"])
@pytest.mark.parametrize("fact", FORMS)
def test_doubt_then_confirm_each_form_of_fact(open_store, fact, layout):
    broker = open_store({"kiln.md": NOTE}, layout)
    for action, note in ((doubt, f"(stale {TODAY})"), (confirm, f"(re-checked {TODAY})")):
        broker.apply(action(broker.view, "kiln", fact))
        now = text(broker, "kiln.md")
        assert now.replace(f"   {note}", "").replace(f" {note}", "") == NOTE != now


@pytest.mark.parametrize("layout", ["plain", "clawic"])
@pytest.mark.parametrize("new", ["a\nb", "a | b", "---", "## x", "```", "<!-- x", "- [ ] x"])
def test_awkward_text_stays_one_fact(open_store, layout, new):
    broker = open_store({"kiln.md": NOTE}, layout)
    count = len(broker.view.document("kiln.md").facts)
    broker.apply(add(broker.view, "kiln", new))
    for number, fact in enumerate(FORMS):
        broker.apply(supersede(broker.view, "kiln", fact, f"{new} {number}", history=True))
    doc = broker.view.document("kiln.md")
    assert sum(fact.state == "current" for fact in doc.facts) == count + 1
    assert {section.title for section in doc.sections} <= {"Kiln", "Facts", "History"}
    assert "| low | bowls |" in doc.lines
    assert len(doc.tables[0].rows) == 2


def test_retract_keeps_the_neighbours_apart(open_store):
    broker = open_store({"a.md": "Before.\n```\ncode\n```\nAfter.\n"})
    broker.apply(retract(broker.view, "a", "code"))
    assert text(broker, "a.md") == "Before.\n\nAfter.\n"


def test_a_pipe_stays_in_its_cell(open_store):
    broker = open_store({"kiln.md": NOTE})
    broker.apply(supersede(broker.view, "kiln", "mugs", "jugs|jars"))
    assert "| top | jugs\\|jars |\n" in text(broker, "kiln.md")


def test_superseding_a_middle_cell_keeps_the_others(sample):
    sample.apply(supersede(sample.view, "inks", "Brown", "Sepia"))
    assert "| Walnut | Sepia | Hachures | 2026-01-20 |\n" in text(sample, "collections/inks.md")


def test_superseding_a_cell_before_an_empty_one(open_store):
    table = "| A | B | C |\n|-|-|-|\n| one | two |  |\n"
    broker = open_store({"a.md": table})
    broker.apply(supersede(broker.view, "a", "two", "deux"))
    assert text(broker, "a.md").startswith(table.replace("two", "deux"))


def test_history_is_a_live_log_in_a_plain_store(open_store):
    broker = open_store({"log.md": "## History\n- Shipped v1\n"})
    broker.apply(supersede(broker.view, "log", "v1", "Shipped v2", history=True))
    assert text(broker, "log.md") == f"## History\n- Shipped v1   {PAST}\n- Shipped v2\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ends_survive(open_store, encoding):
    broker = open_store({"a.md": "# Café\r\n\r\n- one".encode(encoding)})
    broker.apply(add(broker.view, "a", "thé"))
    assert tree(broker.root) == {"a.md": "# Café\r\n\r\n- one\r\n- thé".encode(encoding)}


def test_refusals(sample):
    with pytest.raises(Ambiguous, match="--line"):
        retract(sample.view, ADA, "plate")
    with pytest.raises(NotFound):
        retract(sample.view, ADA, "chandlery")
    with pytest.raises(MemtendError, match="empty"):
        add(sample.view, ADA, " \n")
    with pytest.raises(MemtendError, match="not a source"):
        add(sample.view, ADA, "x", source="dreamt")
    assert b"Charges \xc2\xa3340" not in retract(sample.view, ADA, "plate", line=9).changes[0].after


ECHOING = {
    "MEMORY.md": "- [Deploys](deploys.md) — deploys run on Friday\n- [Tea](tea.md) — green\n",
    "deploys.md": "---\ndescription: Deploys run on Friday\n---\nDeploys run on Friday mornings.\n",
    "tea.md": "- Green, no milk\n- Remember deploys run on Friday mornings\n",
}


def echoes_of(view, new):
    plan = supersede(view, "deploys", "Friday", new) if new else retract(view, "deploys", "Friday")
    return find_echoes(view, plan, lambda text: ["tea.md"])


def test_supersede_mends_its_echoes_in_one_operation(open_store):
    broker, new = open_store(ECHOING), "Deploys run on Tuesday mornings."
    view, before = broker.view, tree(broker.root)
    echoes = echoes_of(view, new)
    assert [echo.place for echo in echoes] == ["description", "index", "fact"]
    broker.apply(with_echoes(view, supersede(view, "deploys", "Friday", new), echoes))
    assert text(broker, "MEMORY.md") == ECHOING["MEMORY.md"].replace("Friday", "Tuesday")
    for path in ("deploys.md", "tea.md"):
        assert text(broker, path).startswith(ECHOING[path].replace("Friday", "Tuesday"))
    broker.undo()
    assert tree(broker.root) == before


def test_retract_with_its_echoes_leaves_nothing(open_store):
    broker = open_store(ECHOING)
    view = broker.view
    broker.apply(with_echoes(view, retract(view, "deploys", "Friday"), echoes_of(view, "")))
    assert text(broker, "MEMORY.md") == "- [Deploys](deploys.md)\n- [Tea](tea.md) — green\n"
    assert not any(b"Friday" in data for data in tree(broker.root).values())


def test_an_echo_in_an_index_cell_is_mended_in_its_own_row(open_store):
    rows = "| Name | Role | File |\n|---|---|---|\n| Al | Ferry skipper | al.md |\n"
    rows += "| Bo | Ferry skipper | bo.md |\n"
    files = {"people/INDEX.md": rows, "people/al.md": "# Al\n", "people/bo.md": "- Ferry skipper\n"}
    broker = open_store(files, "clawic")
    view = broker.view
    fact = "Ferry skipper"
    echoes = find_echoes(view, supersede(view, "bo", fact, "Tug skipper"), lambda text: [])
    broker.apply(with_echoes(view, supersede(view, "bo", fact, "Tug skipper"), echoes))
    assert text(broker, "people/INDEX.md") == rows.replace("Bo | Ferry", "Bo | Tug")


@pytest.mark.parametrize("step", ["  ", "\t"])
def test_what_stood_under_a_retracted_item_takes_its_place(open_store, step):
    store = open_store({"a.md": f"- Tea\n- Gin\n{step}- dry\n{step * 2}- very\n- Rum\n"})
    store.apply(retract(store.view, "a", "Gin"))
    assert text(store, "a.md") == f"- Tea\n- dry\n{step}- very\n- Rum\n"


@pytest.mark.parametrize("form", ["**{}:** ", "[{}] ", "{}: ", "{} - "])
def test_a_date_keeps_the_form_that_it_was_written_in(open_store, form):
    old = f"- {form.format('2025-04-06')}Uses tabs"
    store = open_store({"a.md": f"{old}\n"})
    store.apply(confirm(store.view, "a", "tabs"))
    assert text(store, "a.md") == f"{old}   (re-checked {TODAY})\n"
    store.apply(supersede(store.view, "a", "tabs", "Uses spaces"))
    assert text(store, "a.md").startswith(f"- {form.format(TODAY)}Uses spaces\n")


def test_an_item_that_only_heads_a_list_is_replaced_whole_and_has_no_echoes(open_store):
    store = open_store({"a.md": "- **Kiln shelf care:**\n  - Kiln shelf care takes an hour\n"})
    head = "shelf care:"
    assert find_echoes(store.view, retract(store.view, "a", head), lambda text: []) == []
    store.apply(supersede(store.view, "a", "shelf care:", "Upkeep"))
    assert text(store, "a.md").startswith("- Upkeep\n  - Kiln")
